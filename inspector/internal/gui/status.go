//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/internal/text"
)

func (w *window) drawStatusBar() {
	drawBar("##status", imgui.DirDown, ui.Em(1.6), ui.V(ui.Em(0.55), ui.Em(0.3)), func() {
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
	})
}

func (w *window) status() (ui.Color, string) {
	switch {
	case w.Mode() == debugger.Live:
		return ui.Changed, "You are playing: " + steeringHelp + "."
	case w.Awaiting != "":
		return ui.Plain, w.Awaiting
	case w.Notice != "":
		return ui.Plain, strings.TrimSpace(w.Notice + " " + w.gameStatus())
	case w.gameStatus() != "":
		return ui.Changed, w.gameStatus()
	case !w.Ready():
		return ui.Dim, "F1 lists every key."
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
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, ui.V(0, 0)) // or it would push the next text down
	imgui.ProgressBarV(float32(job.Fraction()), ui.V(ui.Em(7), ui.Em(1)), " ")
	imgui.PopStyleVar()
	imgui.SameLine()
	if ui.Link(ui.Accent, "Cancel", "Stop this work") {
		job.Cancel()
	}
}
