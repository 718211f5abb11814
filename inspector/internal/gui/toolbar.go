//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/internal/tape"
)

var speeds = []float64{1.0 / 16, 1.0 / 8, 1.0 / 4, 1.0 / 2, 1, 2, 4, 8, 16}

func (w *window) changeSpeed(by int) {
	w.Speed = speeds[min(max(slices.Index(speeds, w.Speed)+by, 0), len(speeds)-1)]
}

func speedName(speed float64) string {
	if speed < 1 {
		return fmt.Sprintf("1/%g×", 1/speed)
	}
	return fmt.Sprintf("%g×", speed)
}

// toolbar is the transport, beside the menus.
type toolbar struct {
	focus, editing bool
	position       string
}

func (t *toolbar) draw(w *window) {
	a, top := &w.actions, (imgui.WindowHeight()-imgui.FrameHeight())/2
	x := imgui.ItemRectMax().X + ui.Em(0.6)
	place := func(gap float32, item func()) {
		imgui.SetCursorPos(ui.V(x+ui.Em(gap), top))
		item()
		x = imgui.ItemRectMax().X
	}
	icon := func(gap float32, act *action, icon ui.Icon) {
		place(gap, func() { act.iconButton(icon, ui.Plain, "") })
	}
	play, reverse := ui.Pause, ui.Play.Mirrored()
	if w.Mode() == debugger.Paused || w.Mode() == debugger.Reversing {
		play = ui.Play
	}
	if w.Mode() == debugger.Reversing {
		reverse, play = ui.Pause, ui.Pause
	}
	icon(0, a.start, ui.ToEnd.Mirrored())
	icon(0.15, a.frameBack, ui.ByFrame.Mirrored())
	icon(0.15, a.systemBack, ui.BySystem.Mirrored())
	icon(0.5, a.reverse, reverse)
	place(0.15, func() { a.play.iconButton(play, ui.Accent, "") })
	icon(0.5, a.systemOn, ui.BySystem)
	icon(0.15, a.frameOn, ui.ByFrame)
	icon(0.15, a.end, ui.ToEnd)
	place(0.7, func() { t.drawSpeed(w) })
	if !w.Ready() {
		return
	}
	ui.Draw(ui.V(x+ui.Em(1), top+ui.Em(0.2)), ui.Dim, "frame")
	place(1.4+ui.Width("frame")/ui.Em(1), func() { t.drawPosition(w) })

	branchWidth, liveWidth := min(ui.Em(15), imgui.WindowWidth()/7), ui.Em(6.6)
	right := imgui.WindowWidth() - liveWidth - ui.Em(1.2)
	// In a narrow window the step matters more than the branch, which the title and the Branches panel also name.
	hasBranch := right-branchWidth-x > ui.Em(12)
	if hasBranch {
		right -= branchWidth
	}
	ui.Draw(ui.V(x+ui.Em(0.6), top+ui.Em(0.2)), ui.Plain, ui.Fit(whereInFrame(w.Cursor()), right-x-ui.Em(0.6)))
	x = right
	if hasBranch {
		place(0, func() { t.drawBranches(w, branchWidth) })
	}
	place(0.5, func() {
		words := "Play live"
		if _, running := w.Branch().Running(); w.Mode() == debugger.Live || running && w.Mode() == debugger.Tailing {
			words = "Recording"
		}
		a.takeOver.iconButton(ui.Record, ui.Bad, words)
	})
}

func whereInFrame(c *tape.Cursor) string {
	switch step := c.Step(); {
	case step.IsFresh():
		return "the state at the start"
	case step.System == tape.StepEdit:
		return "after your edit"
	case c.EndsFrame():
		return "end of frame"
	default:
		return "after " + step.System
	}
}

func (t *toolbar) drawSpeed(w *window) {
	ui.Combo("Speed", speedName(w.Speed), ui.Em(4.9), "Speed  (- and =)", func() {
		for _, speed := range speeds {
			if ui.Choice(speedName(speed), speed == w.Speed) {
				w.Speed = speed
			}
		}
	})
}

func (t *toolbar) drawPosition(w *window) {
	if !t.editing {
		t.position = strconv.FormatInt(w.Cursor().Frame(), 10)
	}
	if t.focus {
		w.Pause()
		imgui.SetKeyboardFocusHere()
		t.focus = false
	}
	if ui.Field("Go to frame", "", &t.position, max(ui.Em(4.5), ui.Width(t.position)+ui.Em(1.2)), w.actions.goTo.tip()...) {
		w.JumpToText(t.position, func(err error) { w.Notice = ui.Sentence(err) + "." })
	}
	t.editing = imgui.IsItemActive()
}

func (t *toolbar) drawBranches(w *window, width float32) {
	ui.Combo("Branch", w.Branch().Name, width, "The branch on show  (V for the next)", func() {
		for _, b := range w.Branches() {
			if ui.Choice(b.Name, b == w.Branch()) {
				w.Switch(b)
			}
		}
	})
}
