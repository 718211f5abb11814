//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// systemList shows the frame's steps in order, with the switches for systems and rules.
type systemList struct{ revealed moment }

// A systemRow is a system of the game, or a step of this frame that is not one.
type systemRow struct {
	tape.System
	// steps is empty if it did not run.
	steps []int
	nanos int64
}

// systemRows merges the steps that the frame has with the systems that it does not.
// A system that has several steps, as for each sprite, is one row where it first ran.
func systemRows(systems []tape.System, steps []tape.StepHead) (rows []systemRow) {
	next, places := 0, map[string]int{}
	listIdle := func(end int) {
		for ; next < end; next++ {
			if !slices.ContainsFunc(steps, func(head tape.StepHead) bool { return head.System == systems[next].Name }) {
				rows = append(rows, systemRow{System: systems[next]})
			}
		}
	}
	for step, head := range steps {
		if i, listed := places[head.System]; listed {
			rows[i].steps = append(rows[i].steps, step)
			rows[i].nanos += head.Nanos
			continue
		}
		row := systemRow{tape.System{Name: head.System}, []int{step}, head.Nanos}
		if i := slices.IndexFunc(systems, func(s tape.System) bool { return s.Name == head.System }); i >= 0 {
			listIdle(i)
			row.System = systems[i]
		}
		places[head.System] = len(rows)
		rows = append(rows, row)
	}
	listIdle(len(systems))
	return rows
}

func (l *systemList) draw(w *window) {
	c := w.Cursor()
	setup := target.SetupFrom(c.Get(value.World, target.SetupResource))
	drawRules(w, setup.Rules)
	systems := w.Branch().Recording.Meta().Systems
	rows := systemRows(systems, c.FrameSteps())
	current := slices.IndexFunc(rows, func(r systemRow) bool { return slices.Contains(r.steps, c.Pos().Step) })
	reveal := -1
	if l.revealed != w.moment() && !c.EndsFrame() {
		reveal = current
	}
	l.revealed = w.moment()
	ui.Child("list", ui.V(0, 0), func() {
		ui.Table("systems", 0, []float32{ui.Em(1), -1, ui.Em(3.2)}, func() {
			for i := range ui.Rows(len(rows), reveal) {
				drawSystem(w, rows[i], i == current, len(rows[i].steps) > 0 && rows[i].steps[0] > c.Pos().Step, !slices.Contains(setup.Disabled, rows[i].Name))
				if i > 0 && rows[i].Phase != rows[i-1].Phase && rows[i].Phase != "" && rows[i-1].Phase != "" {
					y := imgui.ItemRectMin().Y - ui.Em(0.1)
					imgui.WindowDrawList().PushClipRectV(imgui.WindowPos(), imgui.WindowPos().Add(imgui.WindowSize()), false)
					imgui.WindowDrawList().AddLine(ui.V(imgui.WindowPos().X, y), ui.V(imgui.WindowPos().X+imgui.WindowWidth(), y), ui.Rule)
					imgui.WindowDrawList().PopClipRect()
				}
			}
		})
		if len(systems) == 0 {
			ui.Hint("This game marks no systems, so each frame is one step. Mark them to see which one moved a body.")
		}
	})
}

func drawRules(w *window, rules []target.SwitchRule) {
	if len(rules) == 0 {
		return
	}
	imgui.BeginDisabledV(w.CanRun() != nil)
	for i, rule := range rules {
		if i > 0 {
			ui.Flow(rule.Name)
		}
		imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, ui.V(0, 0))
		if ui.Checkbox(rule.Name, &rule.On, "Switch the rule "+rule.Name+" from this moment on, and re-run on a new branch", ui.Sentence(w.CanRun())) {
			w.Edit(rule)
		}
		imgui.PopStyleVar()
	}
	imgui.EndDisabled()
	imgui.Separator()
}

func drawSystem(w *window, row systemRow, current, toCome, on bool) {
	ran := len(row.steps) > 0
	if ui.Row(current) && ran {
		// Each click goes on to its next step.
		next := (slices.Index(row.steps, w.Cursor().Pos().Step) + 1) % len(row.steps)
		w.Jump(tape.Pos{Frame: w.Cursor().Frame(), Step: row.steps[next]})
	}
	detail := ""
	if row.Phase != "" {
		detail = fmt.Sprintf("Priority %d, %s phase", row.Priority, row.Phase)
	}
	if ran {
		ui.Tip(row.Name, detail, "Click to stand just after it  (Up and Down)")
	} else {
		ui.Tip(row.Name, detail, "It has no step in this frame")
	}
	if tape.IsSystem(row.Name) && w.Branch().Recording.Meta().Game != "" {
		imgui.BeginDisabledV(w.CanRun() != nil)
		if ui.Tick("Switch "+row.Name, &on, "Switch "+row.Name+" from this moment on, and re-run on a new branch", ui.Sentence(w.CanRun())) {
			w.Edit(target.SwitchSystem{Name: row.Name, On: on})
		}
		imgui.EndDisabled()
	}
	c := ui.Plain
	if !ran {
		c = ui.Faint
	} else if toCome {
		c = ui.Dim
	}
	imgui.TableNextColumn()
	room := imgui.ContentRegionAvail().X
	ui.Fitted(c, row.Name)
	if phase := shortPhase(row.Phase, room-ui.Width(row.Name)-ui.Em(0.4)); phase != "" {
		imgui.SameLineV(0, 0)
		ui.RightAligned(ui.Faint, phase)
	}
	imgui.TableNextColumn()
	if row.nanos <= 0 && len(row.steps) > 1 {
		ui.RightAligned(ui.Dim, fmt.Sprint("×", len(row.steps)))
		return
	}
	ui.RightAligned(ui.Dim, duration(row.nanos))
}

// shortPhase gives as much of a phase's name as fits beside the system's.
func shortPhase(phase string, room float32) string {
	if phase == "simulation" {
		phase = "sim"
	}
	if ui.Width(phase) > room {
		return ""
	}
	return phase
}

func duration(nanos int64) string {
	switch {
	case nanos <= 0:
		return ""
	case nanos < 10_000:
		return fmt.Sprintf("%.1f µs", float64(nanos)/1e3)
	case nanos < 1_000_000:
		return fmt.Sprintf("%d µs", nanos/1000)
	case nanos < 10_000_000:
		return fmt.Sprintf("%.1f ms", float64(nanos)/1e6)
	}
	return fmt.Sprintf("%d ms", nanos/1_000_000)
}
