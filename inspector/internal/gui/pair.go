//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"context"
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/why"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// pairQuestion is why the selection and one other entity did or did not collide. It lapses when the selection changes.
type pairQuestion struct {
	asked         bool
	first, second value.ID
	query         debugger.Query[pairKey, why.Meeting]
}

type pairKey struct {
	whyKey
	other value.ID
}

// choose takes a click on an entity, or on nothing: it selects that, or with Shift asks about it and the selection.
func (w *window) choose(id value.ID) {
	selected, ok := w.selectedEntity()
	w.pair.asked = ok && id != value.None && id != selected && imgui.CurrentIO().KeyShift()
	if !w.pair.asked {
		w.Selected = id
		return
	}
	w.pair.first, w.pair.second = selected, id
	w.dock.show(whyPanelTitle)
}

// meeting returns the answer, if it is ready.
func (p *pairQuestion) meeting(w *window) (*why.Meeting, bool) {
	p.asked = p.asked && p.first == w.Selected
	if !p.asked || w.Mode() != debugger.Paused {
		return nil, false
	}
	key := pairKey{w.whyKey(p.first), p.second}
	answers := w.Ask()
	ready := p.query.Ask(w.Session, key, "", func(ctx context.Context, _ tape.Progress) (why.Meeting, error) {
		return answers.WhyMet(ctx, key.id, key.other, key.frame)
	})
	return &p.query.Answer, ready && p.query.Err == nil
}

func (p *pairQuestion) draw(w *window) {
	meeting, ready := p.meeting(w)
	if !p.asked || w.Mode() != debugger.Paused {
		return
	}
	ui.Wrapped(ui.Dim, "With "+w.nameOf(p.second)+":")
	switch {
	case ready:
		imgui.SameLine()
		ui.Text(ui.Changed, string(meeting.Reason))
		if meeting.Outcome != why.NoOutcome {
			imgui.SameLine()
			ui.Text(ui.Dim, "and "+string(meeting.Outcome))
		}
		ui.Wrapped(ui.Plain, meeting.Message)
		if meeting.Source != "" {
			ui.Wrapped(ui.Accent, "Handler: "+meeting.Source)
		}
		if c := meeting.Closest; c != nil && ui.Link(ui.Accent, fmt.Sprintf("Go to frame %d, where they came closest", c.Frame), "Ask the same there") {
			w.Jump(tape.EndOf(c.Frame))
		}
		if meeting.Nearest != nil && ui.Button("Plot depth", "Pin how deep this pair overlaps under Plots") {
			w.plots.pinDepth(w, p.first, p.second)
		}
		for _, ray := range meeting.Rays {
			ui.Wrapped(ui.Plain, ray.Message)
			drawSources(w, ray.Source)
		}
	case p.query.Busy():
		ui.Hint("Measuring…")
	default:
		ui.Hint(ui.Sentence(p.query.Err) + ".")
	}
	imgui.Separator()
}
