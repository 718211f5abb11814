//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/query/condition"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// breakpointList takes a condition, to stop on or to search for.
type breakpointList struct {
	typed        string
	focus        bool
	selectedOnly bool
	problem      error
	problemIn    string

	searched *debugger.Breakpoint
	matches  debugger.Query[matchesKey, []condition.Match]
}

type matchesKey struct {
	cursor     *tape.Cursor
	breakpoint *debugger.Breakpoint
}

func (l *breakpointList) compile(w *window) *debugger.Breakpoint {
	var entities []value.ID
	if id, ok := w.selectedEntity(); ok && l.selectedOnly {
		entities = append(entities, id)
	}
	b, err := w.Compile(l.typed, entities...)
	l.problem, l.problemIn = err, l.typed
	return b
}

func (l *breakpointList) draw(w *window) {
	if l.focus {
		imgui.SetKeyboardFocusHere()
		l.focus = false
	}
	add := ui.Field("Condition", `Health.hp < 10 && has("Knockback")`, &l.typed, -ui.Em(19.5), w.actions.breakpoint.tip()...)
	field := imgui.ItemRectMin().Add(imgui.CurrentStyle().FramePadding())
	imgui.SameLine()
	if ui.Button("Break", "Stop playing, either way, at the system that makes it true  (Enter)") || add {
		if b := l.compile(w); b != nil {
			w.AddBreakpoint(b)
			l.typed = ""
		}
	}
	imgui.SameLine()
	if ui.Button("Find all", "List every step at which it becomes true") {
		l.searched = l.compile(w)
	}
	imgui.SameLine()
	ui.Checkbox("Selection only", &l.selectedOnly, "Watch only the selected entity")
	if l.problem != nil && l.problemIn == l.typed {
		l.drawProblem(field)
	}
	ui.Child("list", ui.V(0, 0), func() {
		l.drawBreakpoints(w)
		if l.searched != nil {
			l.drawMatches(w)
		} else if len(w.Breakpoints) == 0 {
			ui.Hint(`Type a condition to stop on or to search for. Others: event("Died"), changed(Health.hp), ` +
				`added("Knockback"), removed("Knockback"), length(Velocity.linear) > 200.`)
		}
	})
}

// drawProblem underlines the place of the mistake in the text box.
func (l *breakpointList) drawProblem(field imgui.Vec2) {
	if mistake := (*condition.Error)(nil); errors.As(l.problem, &mistake) {
		typed := []rune(l.typed)
		x := field.X + ui.Width(string(typed[:min(max(mistake.Column-1, 0), len(typed))]))
		imgui.WindowDrawList().AddRectFilled(ui.V(x, field.Y+ui.Em(1)), ui.V(x+ui.Em(0.7), field.Y+ui.Em(1.15)), ui.Bad)
	}
	ui.Wrapped(ui.Bad, ui.Sentence(l.problem))
}

func (l *breakpointList) drawBreakpoints(w *window) {
	removed := -1
	ui.Table("breakpoints", 0, []float32{ui.Em(1), -1, ui.Em(3.9), ui.Em(2.3), ui.Em(3.5), ui.Em(4.2), ui.Em(3.8)}, func() {
		for i := range ui.Rows(len(w.Breakpoints), -1) {
			b := w.Breakpoints[i]
			ui.Tick("Enabled", &b.Enabled, "Whether playing stops here")
			words := b.Condition.String()
			for _, id := range b.Entities {
				words += "   for " + w.nameOf(id)
			}
			imgui.TableNextColumn()
			ui.Fitted(ui.Plain, words)
			imgui.TableNextColumn()
			if ui.Link(ui.Accent, "Previous", "Go back to where it last became true") {
				w.RunTo(b, false)
			}
			imgui.TableNextColumn()
			if ui.Link(ui.Accent, "Next", "Go on to where it next becomes true") {
				w.RunTo(b, true)
			}
			imgui.TableNextColumn()
			if ui.Link(ui.Accent, "List all", "List every step at which it becomes true") {
				l.searched = b
			}
			imgui.TableNextColumn()
			if ui.Link(ui.Accent, "Assert…", "Make it a check that fails whenever this comes true") {
				w.askToAssert(b.Condition.String())
			}
			imgui.TableNextColumn()
			if ui.Link(ui.Accent, "Remove", "Remove this breakpoint") {
				removed = i
			}
		}
	})
	if removed >= 0 {
		w.Breakpoints = slices.Delete(w.Breakpoints, removed, removed+1)
	}
}

func (l *breakpointList) drawMatches(w *window) {
	r, b := w.Branch().Recording, l.searched
	if !l.matches.Ask(w.Session, matchesKey{w.Cursor(), b}, "Searching", func(ctx context.Context, progress tape.Progress) ([]condition.Match, error) {
		return condition.Find(ctx, r, b.Condition, condition.Search{Entities: b.Entities}, progress)
	}) {
		ui.Hint("Searching…")
		return
	}
	matches := l.matches.Answer
	if l.matches.Err != nil {
		ui.Hint(ui.Sentence(l.matches.Err))
	} else {
		ui.Hint(fmt.Sprintf("%s becomes true %s.", b.Condition, text.Count(len(matches), "time")))
	}
	ui.Table("matches", 0, []float32{ui.Em(5.5), ui.Em(9), -1}, func() {
		for i := range ui.Rows(len(matches), -1) {
			m := matches[i]
			if ui.Row(m.Pos == w.Cursor().Pos() && (m.Entity == w.Selected || m.Entity == value.None)) {
				w.Show(m.Pos, m.Entity)
				w.ShowMatch(b, m)
			}
			ui.Tip("Click to go there")
			ui.Fitted(ui.Plain, fmt.Sprintf("frame %d", m.Pos.Frame))
			imgui.TableNextColumn()
			ui.Fitted(ui.Dim, m.System)
			imgui.TableNextColumn()
			ui.Fitted(ui.Plain, m.Name)
		}
	})
}
