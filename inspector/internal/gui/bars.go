//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

func (w *window) drawMenuBar() {
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, ui.V(ui.Em(0.5), ui.Em(0.6)))
	open := imgui.BeginMainMenuBar()
	imgui.PopStyleVar()
	if !open {
		return
	}
	a := &w.actions
	ui.Menu("File", w.drawFileMenu)
	ui.Menu("Edit", func() {
		menuItems(a.undo, nil, a.takeOver, a.spawn, a.remove, a.copy, nil, a.shrink, a.makeTest, a.verify)
	})
	ui.Menu("Go", func() {
		menuItems(slices.Concat(a.groups[0].actions, []*action{nil}, a.groups[1].actions, []*action{a.nextBranch})...)
	})
	ui.Menu("View", func() {
		menuItems(slices.Concat([]*action{a.fit, a.closeUp, a.track, nil}, a.overlays, []*action{a.whyArrows, a.legend, nil, a.reset})...)
	})
	ui.Menu("Help", func() { menuItems(a.keyHelp) })
	w.toolbar.draw(w)
	imgui.EndMainMenuBar()
}

func (w *window) drawFileMenu() {
	a := &w.actions
	menuItems(a.open)
	ui.Menu("Open recent", func() {
		for _, path := range w.settings.Recent {
			if ui.MenuItem(path, "", false, nil, "") {
				w.Drop([]string{path})
			}
		}
		if len(w.settings.Recent) == 0 {
			ui.Text(ui.Dim, "Files that you open or save are listed here.")
		}
	})
	if len(w.program.Gallery) > 0 {
		ui.Menu("Gallery of bugs", func() {
			for _, example := range w.program.Gallery {
				if ui.MenuItem(example.Name, "", false, nil, example.About) {
					w.openExample(example)
				}
			}
		})
	}
	menuItems(a.demo, nil, a.follow, a.compare, nil, a.save, a.export, nil, a.quit)
}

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

// toolbar is the transport, which shares the menu bar.
type toolbar struct {
	focus, editing bool
	position       string
}

func (t *toolbar) draw(w *window) {
	a, top := &w.actions, (imgui.WindowHeight()-imgui.FrameHeight())/2
	x := imgui.CursorPosX() + ui.Em(1)
	// A menu bar aligns its items for text; these are centred in it instead.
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
	right := imgui.WindowWidth() - branchWidth - liveWidth - ui.Em(1.2)
	ui.Draw(ui.V(x+ui.Em(0.6), top+ui.Em(0.2)), ui.Plain, ui.Fit(whereInFrame(w.Cursor()), right-x-ui.Em(1.2)))
	x = right
	place(0, func() { t.drawBranches(w, branchWidth) })
	place(0.5, func() {
		words := "Play live"
		if w.Mode() == debugger.Live {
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
		if err := w.JumpToText(t.position); err != nil {
			w.Notice = ui.Sentence(err) + "."
		}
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

func (w *window) drawStatusBar() {
	imgui.PushStyleColorU32(imgui.ColWindowBg, ui.Canvas)
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, ui.V(ui.Em(0.55), ui.Em(0.3)))
	const flags = imgui.WindowFlagsNoScrollbar | imgui.WindowFlagsNoScrollWithMouse | imgui.WindowFlagsNoSavedSettings
	open := imgui.InternalBeginViewportSideBar("##status", imgui.MainViewport(), imgui.DirDown, ui.Em(1.6), flags)
	imgui.PopStyleVar()
	imgui.PopStyleColor()
	if open {
		job := w.slowJob()
		summary := w.summary()
		room := ui.Width(summary)
		if job != nil {
			room = ui.Width(job.Title) + ui.Em(12)
		}
		c, message := w.status()
		ui.Text(c, ui.Fit(message, imgui.ContentRegionAvail().X-room-ui.Em(1.5)))
		if message != "" {
			ui.Tip(message, "Click to copy")
		}
		if imgui.IsItemClicked() {
			imgui.SetClipboardText(message)
		}
		imgui.SameLineV(imgui.WindowWidth()-room-ui.Em(0.6), 0)
		if job != nil {
			drawJob(job)
		} else {
			ui.Text(ui.Dim, summary)
		}
	}
	imgui.End()
}

func (w *window) status() (ui.Color, string) {
	switch {
	case w.Mode() == debugger.Live:
		return ui.Changed, "You are playing: " + steeringHelp + "."
	case w.Notice != "":
		return ui.Plain, w.Notice
	case w.Mode() == debugger.Tailing:
		return ui.Dim, "Following " + w.Followed + ". Rewind at any time; End catches up again."
	}
	return ui.Dim, "Space plays. Left and Right step a frame, Up and Down a system. F1 lists every key."
}

func (w *window) summary() string {
	if !w.Ready() {
		return ""
	}
	r := w.Branch().Recording
	frames, _ := r.Frames()
	summary := fmt.Sprintf("%s  ·  %v  ·  %s Hz", text.Count(w.Cursor().State().Len(), "entity"), frames, text.Number(r.Meta().Rate()))
	if w.Branch().Unsaved {
		summary += "  ·  not saved"
	}
	return summary
}

// slowJob returns a job that has run long enough to be worth showing; quick ones would only flicker.
func (w *window) slowJob() *debugger.Job {
	for _, job := range slices.Backward(w.Jobs()) {
		if job.Title != "" && time.Since(job.Started) > 150*time.Millisecond {
			return job
		}
	}
	return nil
}

func drawJob(job *debugger.Job) {
	ui.Text(ui.Plain, job.Title)
	imgui.SameLine()
	imgui.ProgressBarV(float32(job.Fraction()), ui.V(ui.Em(7), ui.Em(1)), " ")
	imgui.SameLine()
	if ui.Link(ui.Accent, "Cancel", "Stop this work") {
		job.Cancel()
	}
}
