//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"context"
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/view"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// whyPanel tells which systems moved the selection in this frame, and because of what.
type whyPanel struct {
	query   debugger.Query[whyKey, query.Motion]
	hovered bool
}

type whyKey struct {
	cursor *tape.Cursor
	id     value.ID
	frame  int64
	steps  int // a live frame may still be growing
	roles  string
}

// motion returns the explanation, if it is ready.
func (p *whyPanel) motion(w *window) (query.Motion, bool) {
	id, ok := w.selectedEntity()
	if !ok || w.Mode() != debugger.Paused {
		return query.Motion{}, false
	}
	c, r := w.Cursor(), w.Branch().Recording
	key := whyKey{c, id, c.Frame(), len(c.FrameSteps()), fmt.Sprint(r.Meta().Roles)}
	ready := p.query.Ask(w.Session, key, "", func(ctx context.Context, _ tape.Progress) (query.Motion, error) {
		return query.Why(ctx, r, id, key.frame)
	})
	return p.query.Answer, ready && p.query.Err == nil
}

// legs returns the moves up to the cursor, as arrows.
func (p *whyPanel) legs(w *window) (legs []view.Leg) {
	motion, ok := p.motion(w)
	for _, move := range motion.Moves {
		if ok && !w.Cursor().Pos().Before(move.Pos) {
			legs = append(legs, view.Leg{Label: text.Clean(move.System), From: move.From, By: move.Delta})
		}
	}
	return legs
}

// wasPushed reports whether the arrows would lie over the selection's MTV. They then wait for the pointer to be on this panel.
func (p *whyPanel) wasPushed(w *window) bool {
	motion, _ := p.motion(w)
	return slices.ContainsFunc(motion.Moves, func(m query.Move) bool {
		return len(m.Causes) > 0 && m.Causes[0].Pos.Frame == motion.Frame && len(m.Causes[0].Entities) == 2
	})
}

func (p *whyPanel) draw(w *window) {
	p.hovered = imgui.IsWindowHovered()
	id, selected := w.selectedEntity()
	motion, ready := p.motion(w)
	switch {
	case !selected:
		ui.Hint("Select an entity to see which systems moved it in this frame, and because of what.")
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
func drawStory(w *window, motion query.Motion) {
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
}

func drawMove(w *window, move query.Move) {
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

func drawLink(w *window, c ui.Color, link query.Link) {
	if !ui.Link(c, link.Text, fmt.Sprintf("Go to frame %d", link.Pos.Frame)) {
		return
	}
	if link.Event == nil {
		w.Jump(link.Pos)
		return
	}
	w.Show(link.Pos, link.Event.Entities...)
	w.Notice = fmt.Sprintf("Frame %d: %s", link.Pos.Frame, link.Event.Description)
}
