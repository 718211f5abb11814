//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"context"
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/view"
	"github.com/hitstop-go/hitstop/inspector/internal/why"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// whyPanel tells which systems moved the selection in this frame, and because of what.
type whyPanel struct {
	query   debugger.Query[whyKey, why.Motion]
	hovered bool
}

type whyKey struct {
	recording *tape.Recording
	id        value.ID
	frame     int64
	steps     int // a live frame may still be growing
	roles     string
}

func (w *window) whyKey(id value.ID) whyKey {
	c, r := w.Cursor(), w.Branch().Recording
	return whyKey{r, id, c.Frame(), len(c.FrameSteps()), fmt.Sprint(r.Meta().Roles)}
}

// motion returns the explanation, if it is ready.
func (p *whyPanel) motion(w *window) (why.Motion, bool) {
	id, ok := w.selectedEntity()
	if !ok || w.Mode() != debugger.Paused {
		return why.Motion{}, false
	}
	key, answers := w.whyKey(id), w.Ask()
	ready := p.query.Ask(w.Session, key, "", func(ctx context.Context, _ tape.Progress) (why.Motion, error) {
		return answers.WhyMoved(ctx, id, key.frame)
	})
	return p.query.Answer, ready && p.query.Err == nil
}

// legs returns the moves up to the cursor, as arrows.
func (p *whyPanel) legs(w *window) []view.Leg {
	if motion, ok := p.motion(w); ok {
		return view.LegsOf(&motion, w.Cursor().Pos())
	}
	return nil
}

// wasPushed reports whether the arrows would lie over the selection's MTV. They then wait for the pointer to be on this panel.
func (p *whyPanel) wasPushed(w *window) bool {
	motion, _ := p.motion(w)
	return slices.ContainsFunc(motion.Moves, func(m why.Move) bool {
		return len(m.Causes) > 0 && m.Causes[0].Pos.Frame == motion.Frame && len(m.Causes[0].Entities) == 2
	})
}

func (p *whyPanel) draw(w *window) {
	p.hovered = imgui.IsWindowHovered()
	w.pair.draw(w)
	id, selected := w.selectedEntity()
	motion, ready := p.motion(w)
	switch {
	case !selected:
		ui.Hint("Select an entity to see which systems moved it in this frame, and because of what. Then Shift-click another to see why the two did not collide.")
	case w.Mode() != debugger.Paused:
		ui.Hint("Pause to see why it moved.")
	case !ready && !p.query.Busy():
		ui.Hint(ui.Sentence(p.query.Err) + ".")
	case !ready && (motion.Entity != id || p.query.Err != nil):
		ui.Hint("Tracing it back…")
	default:
		ui.Wrapped(ui.Dim, motion.Summary)
		drawStory(w, motion)
	}
}

// drawStory tells the moves, the birth and the death in the order in which they happened.
func drawStory(w *window, motion why.Motion) {
	life := motion.Notes
	for _, move := range motion.Moves {
		for ; len(life) > 0 && life[0].Pos.Before(move.Pos); life = life[1:] {
			drawLink(w, ui.Plain, life[0])
		}
		drawMove(w, move)
	}
	for _, link := range life {
		imgui.Spacing()
		drawLink(w, ui.Plain, link)
	}
	for _, hold := range motion.Holds {
		imgui.Spacing()
		drawLink(w, ui.Plain, hold.Link)
	}
	for _, link := range motion.Remarks {
		imgui.Spacing()
		drawLink(w, ui.Dim, link)
	}
}

func drawMove(w *window, move why.Move) {
	imgui.Spacing()
	for i, link := range move.Links {
		if i == 0 {
			drawLink(w, ui.Plain, link)
			continue
		}
		imgui.Indent()
		drawLink(w, ui.Accent, link)
		imgui.Unindent()
	}
}

func drawLink(w *window, c ui.Color, link why.Link) {
	clicked := ui.Link(c, link.Text, fmt.Sprintf("Go to frame %d", link.Pos.Frame))
	drawSources(w, link.Sources...)
	if !clicked {
		return
	}
	if link.Event == nil {
		w.Jump(link.Pos)
		return
	}
	w.Show(link.Pos, link.Event.Entities...)
	w.Notice = fmt.Sprintf("Frame %d: %s", link.Pos.Frame, link.Event.Description)
}

// drawSources shows lines of the game's code after the last item. A click opens one in the user's editor, or else copies it.
func drawSources(w *window, sources ...string) {
	for _, source := range sources {
		if source == "" {
			continue
		}
		words, tip := why.ShortSource(source), "Click to open it in your editor, and right-click to copy it"
		if debugger.Editor() == "" {
			tip = "Click to copy it. With EDITOR set, a click opens it."
		}
		ui.Flow(words)
		clicked := ui.Link(ui.Good, words, text.Clean(source), tip)
		if clicked && debugger.Editor() != "" {
			w.OpenInEditor(source, func(err error) { w.Notice = "Cannot open " + words + ": " + err.Error() + "." })
		} else if clicked || imgui.IsItemClickedV(imgui.MouseButtonRight) {
			w.copy(words, source)
		}
	}
}
