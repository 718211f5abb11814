//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/hunt"
	"github.com/hitstop-go/hitstop/inspector/internal/view"
	"github.com/hitstop-go/hitstop/internal/text"
)

// huntPanel starts and stops a hunt, and lists its bugs.
type huntPanel struct {
	until, player string
	hideCoverage  bool
}

func (w *window) huntAction() *action {
	return &action{
		name: "Hunt", help: "Play the game in the background to find bugs, or stop that", key: imgui.KeyH,
		blocked: func() error {
			if w.isHunting() {
				return nil
			}
			return w.CanHunt()
		},
		run: func() {
			w.dock.show(huntPanelTitle)
			if w.isHunting() {
				w.Hunting.Job.Cancel()
			} else {
				w.StartHunt(strings.TrimSpace(w.hunts.until), strings.TrimSpace(w.hunts.player))
			}
		},
	}
}

func (w *window) isHunting() bool { return w.Hunting != nil && w.Hunting.Job != nil }

// coverage is what the viewport paints.
func (p *huntPanel) coverage(w *window) view.Coverage {
	if w.Hunting == nil || p.hideCoverage {
		return view.Coverage{}
	}
	return w.Hunting.Coverage
}

func (p *huntPanel) count(w *window) int {
	if w.Hunting == nil {
		return 0
	}
	return len(w.Hunting.Bugs)
}

func (p *huntPanel) draw(w *window) {
	a, label := w.actions.hunt, "Start hunting"
	if w.isHunting() {
		label = "Stop hunting"
	}
	a.control(func(tip ...string) bool { return ui.Button(label, tip...) })
	imgui.BeginDisabledV(w.isHunting())
	imgui.SameLine()
	entered := ui.Field("Until", "until a condition is true (optional)", &p.until, -ui.Em(15), `Ask whether this can ever happen, as in label == "player" && Transform.position.y > 600`)
	imgui.SameLine()
	entered = ui.Field("Steered", "player (optional)", &p.player, ui.Em(8), "An id or a label. Without one, the player is what answers to input") || entered
	imgui.EndDisabled()
	if entered && a.reason() == nil {
		a.run()
	}
	shown := !p.hideCoverage
	imgui.SameLine()
	ui.Checkbox("Coverage", &shown, "Paint what was reached, and where each bug is, over the viewport")
	p.hideCoverage = !shown
	ui.Child("list", ui.V(0, 0), func() { p.drawResults(w) })
}

func (p *huntPanel) drawResults(w *window) {
	h := w.Hunting
	switch {
	case h == nil && w.CanHunt() != nil:
		ui.Hint(ui.Sentence(w.CanHunt()))
		return
	case h == nil:
		ui.Hint("A hunt explores the level by inputs alone. Each bug is listed here and as a branch, and is shrunk when the search is over.")
		return
	case w.isHunting():
		ui.Wrapped(ui.Changed, h.String())
	default:
		ui.Wrapped(ui.Plain, h.Summary())
	}
	ui.Table("bugs", 0, []float32{ui.Em(9), ui.Em(7), -1}, func() {
		for i := range ui.Rows(len(h.Bugs), -1) {
			drawBug(w, h.Bugs[i])
		}
	})
}

func drawBug(w *window, bug hunt.Bug) {
	b, note := w.BranchOf(bug), text.Count(bug.Frames, "frame")
	if ui.Row(b == w.Branch()) && b != nil {
		w.Compare(nil)
		w.Switch(b)
		w.ShowFinding(bug.Finding)
	}
	switch {
	case b == nil && bug.Unconfirmed && w.isHunting():
		note = "confirming"
	case b == nil:
		note = "closed"
	case bug.Unrepeatable:
		note = "would not repeat"
	}
	ui.Tip(bug.Name(), bug.Finding.Message, "Click to show it")
	ui.Fitted(ui.Bad, bug.Name())
	imgui.TableNextColumn()
	ui.Fitted(ui.Dim, note)
	imgui.TableNextColumn()
	ui.Fitted(ui.Plain, bug.Finding.Message)
}
