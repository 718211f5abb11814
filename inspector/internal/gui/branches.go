//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// branchList shows the runs that are open, and where the compared two first part.
type branchList struct {
	difference debugger.Query[differenceKey, query.Difference]
}

type differenceKey struct {
	a, b                 *debugger.Branch
	revisionA, revisionB int
}

// compare keeps the difference up to date, and reports whether there is one to show.
func (l *branchList) compare(w *window) bool {
	a := w.Branch()
	b, _ := w.Ghost()
	if b == nil {
		return false
	}
	known := l.difference.For.a == a && l.difference.For.b == b && l.difference.Err == nil
	// A difference stays the first however much the runs grow; running out of frames does not.
	if d := l.difference.Answer; known && !d.Equal && d.Kind != query.DifferentFrames || w.Mode() == debugger.Live || w.Mode() == debugger.Tailing && known {
		return known
	}
	key := differenceKey{a, b, a.Recording.Revision(), b.Recording.Revision()}
	l.difference.Ask(w.Session, key, "Comparing", func(ctx context.Context, progress tape.Progress) (query.Difference, error) {
		return query.Diff(ctx, a.Recording, b.Recording, query.DiffOptions{}, progress)
	})
	return known
}

func (l *branchList) needsDifference(w *window) error {
	if ghost, _ := w.Ghost(); ghost == nil {
		return errors.New("compare with another branch or file first")
	} else if !l.compare(w) {
		return errors.New("the runs are still being compared")
	} else if l.difference.Answer.Equal {
		return errors.New("the two runs are the same")
	}
	return nil
}

// sides says which run is which in a difference's sentence.
func sides(w *window) string {
	ghost, _ := w.Ghost()
	return fmt.Sprintf(`A is "%s", and B is "%s", the ghosts.`, w.Branch().Name, ghost.Name)
}

func (l *branchList) showDifference(w *window) {
	w.ShowDifference(l.difference.Answer)
	w.Notice += " " + sides(w)
}

func (l *branchList) draw(w *window) {
	a := &w.actions
	a.difference.button()
	second := a.undo
	if w.Game().Linked() {
		second = a.runAgain
	}
	for _, next := range []*action{a.compare, second} {
		ui.Flow(next.name)
		next.button()
	}
	ui.Child("list", ui.V(0, 0), func() {
		if l.compare(w) {
			d := l.difference.Answer
			ui.Wrapped(ui.Plain, d.Explanation)
			ui.Wrapped(ui.Dim, strings.Join(append([]string{sides(w)}, d.Notes...), " "))
		}
		ui.Table("branches", 0, []float32{-1, ui.Em(8.5), ui.Em(5.5), ui.Em(4.5), ui.Em(4.6), ui.Em(2.7)}, func() {
			all := slices.Clone(w.Branches())
			for i := range ui.Rows(len(all), -1) {
				drawBranch(w, all[i])
			}
		})
		if len(w.Branches()) == 1 {
			ui.Hint("Edit a field, drag a body, switch a rule or play live, and the new run is listed here. The original stays as it is.")
		}
	})
}

func drawBranch(w *window, b *debugger.Branch) {
	if ui.Row(b == w.Branch()) {
		w.Switch(b)
	}
	forked := b.Path
	if origin, at := b.Origin(); origin != nil {
		forked = fmt.Sprintf("Forked from %s in frame %d", origin.Name, at.Frame)
	}
	ui.Tip(b.Name, forked, "Click to show it  (V for the next)")
	ui.Fitted(ui.Plain, b.Name)
	frames, _ := b.Recording.Frames()
	imgui.TableNextColumn()
	ui.Fitted(ui.Dim, frames.String())
	imgui.TableNextColumn()
	if len(b.Findings) > 0 {
		ui.Fitted(ui.Bad, text.Count(len(b.Findings), "finding"))
	} else if b.Checked() {
		ui.Fitted(ui.Good, "no findings")
	}
	imgui.TableNextColumn()
	if b.Unsaved {
		ui.Fitted(ui.Changed, "not saved")
	}
	imgui.TableNextColumn()
	if b != w.Branch() {
		ghost, _ := w.Ghost()
		drawn := ghost == b
		imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, ui.V(0, 0))
		if ui.Checkbox("Ghosts", &drawn, "Draw this run over the one on show") {
			w.Compare(nil)
			if drawn {
				w.Compare(b)
			}
		}
		imgui.PopStyleVar()
	}
	imgui.TableNextColumn()
	if len(w.Branches()) > 1 && ui.Link(ui.Accent, "Close", "Close this branch") {
		w.askAbout(slices.DeleteFunc(w.Unsaved(), func(other *debugger.Branch) bool { return other != b }), func() { w.Discard(b) })
	}
}
