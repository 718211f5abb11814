//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/meter"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// frameMeter draws the selection's lanes against the timeline's axis, and lets a press be dragged to another frame.
type frameMeter struct {
	// pinned are the paths of fields that have lanes. They carry over to the next selection.
	pinned   []string
	meter    *meter.Meter
	meterFor meterKey
	upkeep   debugger.Upkeep
	dragged  *draggedPress
}

type meterKey struct {
	marks  *query.Marks // one for each branch, renewed when the roles change
	entity value.ID
	pinned string
}

type draggedPress struct {
	lane string
	held tape.Range
	// grabbedAt is the time under the pointer as the drag began.
	grabbedAt float64
}

// laneHeight is in Em.
const laneHeight = 1.3

var laneColors = [...]ui.Color{
	meter.Input: ui.Accent, meter.State: ui.Dim, meter.Hitbox: ui.Changed, meter.Invincible: ui.Plain,
	meter.Ground: ui.Good, meter.Dealt: ui.Changed, meter.Taken: ui.Bad, meter.Pinned: ui.Knockback,
}

func (m *frameMeter) pin(w *window, path string) {
	if !slices.Contains(m.pinned, path) {
		m.pinned = append(m.pinned, path)
	}
	w.dock.show(meterPanel)
}

func (m *frameMeter) draw(w *window) {
	id, selected := w.selectedEntity()
	if !selected {
		ui.Hint("Select a body to see the input, its state, its hitboxes and its hits, frame by frame.")
		return
	}
	if key := (meterKey{w.Branch().Marks, id, strings.Join(m.pinned, "\n")}); key != m.meterFor {
		m.upkeep.Stop()
		m.meterFor, m.meter = key, w.Ask().Meter(id, m.pinned)
	}
	m.upkeep.Keep(w.Session, "Reading the frame meter", m.meter.Extend)
	lanes := m.meter.Lanes()
	if len(lanes) == 0 {
		ui.Hint("This body has no state, hitboxes or hits so far. Click a field in the Inspector and choose Pin it as a lane.")
		return
	}
	r, top := w.ruler(imgui.WindowPos().X, imgui.WindowPos().X+imgui.WindowWidth()), imgui.CursorScreenPos().Y
	for i, l := range lanes {
		imgui.PushIDInt(int32(i))
		m.drawLane(w, r, l, top+float32(i)*ui.Em(laneHeight))
		imgui.PopID()
	}
	// The line is faint, as it runs over the spans' words.
	if x := r.x(w.now()); x >= r.left-1 && x <= r.left+r.width+1 {
		imgui.WindowDrawList().AddRectFilled(ui.V(x, top), ui.V(x+1, top+float32(len(lanes))*ui.Em(laneHeight)), ui.Fade(ui.Accent, 170))
	}
}

func (m *frameMeter) drawLane(w *window, r ruler, l meter.Lane, top float32) {
	row := lane{top + 1, top + ui.Em(laneHeight) - 1}
	m.drawName(l, top)
	imgui.SetCursorScreenPos(ui.V(r.left, top))
	imgui.InvisibleButtonV("lane", ui.V(r.width, ui.Em(laneHeight)), anyMouseButton)
	ui.Name("Lane " + l.Name)
	imgui.SetItemKeyOwner(imgui.KeyMouseWheelY)
	imgui.WindowDrawList().AddRectFilled(ui.V(r.left, row.top), ui.V(r.left+r.width, row.bottom), ui.Canvas)
	imgui.PushClipRect(ui.V(r.left, top), ui.V(r.left+r.width, top+ui.Em(laneHeight)), true)
	pointed := drawSpans(r, l, row)
	m.interact(w, r, l, row, pointed)
	imgui.PopClipRect()
}

func (m *frameMeter) drawName(l meter.Lane, top float32) {
	imgui.SetCursorScreenPos(ui.V(imgui.WindowPos().X+ui.Em(0.55), top+ui.Em(0.08)))
	if l.Kind != meter.Pinned {
		ui.Text(ui.Dim, ui.Fit(l.Name, ui.Em(gutter-0.8)))
		ui.Tip(l.Name)
		return
	}
	field := l.Name[strings.LastIndex(l.Name, ".")+1:]
	if ui.Link(ui.Knockback, ui.Fit(text.Clean(field), ui.Em(gutter-0.8)), text.Clean(l.Name), "Click to remove this lane") {
		m.pinned = slices.DeleteFunc(m.pinned, func(path string) bool { return path == l.Name })
	}
}

// spanEdges gives a span at least enough width to be seen and pointed at.
func spanEdges(r ruler, frames tape.Range) (left, right float32) {
	left = r.x(float64(frames.From))
	return left, max(r.x(float64(frames.To)+1)-1, left+ui.Em(0.2))
}

// drawSpans returns the one under the pointer, if any.
func drawSpans(r ruler, l meter.Lane, row lane) (pointed *meter.Span) {
	first := sort.Search(len(l.Spans), func(i int) bool { return l.Spans[i].To >= r.firstFrame() })
	mouse, drawnTo := imgui.MousePos().X, float32(0)
	for i := first; i < len(l.Spans) && l.Spans[i].From <= r.lastFrame(); i++ {
		s := &l.Spans[i]
		left, right := spanEdges(r, s.Range)
		if right < drawnTo+1 && s.Missing == "" {
			continue // it would hide behind the one before
		}
		drawnTo = right
		room := r.left + r.width
		if i+1 < len(l.Spans) {
			room = min(room, r.x(float64(l.Spans[i+1].From)))
		}
		drawSpan(l.Kind, s, i%2 == 0, row, [3]float32{max(left, r.left), right, room})
		if mouse >= left-ui.Em(0.2) && mouse <= right+ui.Em(0.2) && (pointed == nil || mouse >= left) {
			pointed = s
		}
	}
	return pointed
}

// drawSpan is given its left and right edges, and how far right there is room for words that do not fit inside.
func drawSpan(kind meter.Kind, s *meter.Span, isEven bool, row lane, x [3]float32) {
	left, right, room := x[0], x[1], x[2]
	color, alpha := laneColors[kind], uint8(110)
	length := fmt.Sprintf("%df", s.Frames())
	choices := []string{strings.TrimSpace(s.Text + " " + length), s.Text, length}
	switch {
	case s.Missing != "":
		color, choices = ui.Bad, []string{"no " + s.Missing}
	case kind == meter.Dealt || kind == meter.Taken:
		choices = []string{s.Text}
	case s.Text != "" && s.Frames() == 1:
		choices = []string{s.Text}
	}
	if right-left < ui.Em(1) {
		alpha = 255
	} else if isEven && (kind == meter.State || kind == meter.Pinned) {
		alpha = 70
	}
	imgui.WindowDrawList().AddRectFilled(ui.V(left, row.top), ui.V(right, row.bottom), ui.Fade(color, alpha))
	pad, y := ui.Em(0.25), (row.top+row.bottom-ui.Em(1))/2
	for _, words := range choices {
		if words != "" && ui.Width(words)+2*pad <= right-left {
			ui.Draw(ui.V(left+pad, y), ui.Plain, words)
			return
		}
	}
	if right+ui.Width(choices[0])+2*pad <= room {
		ui.Draw(ui.V(right+pad, y), color, choices[0])
	}
}

func (m *frameMeter) interact(w *window, r ruler, l meter.Lane, row lane, pointed *meter.Span) {
	r.navigate()
	isLeftDown, at := imgui.IsMouseDown(imgui.MouseButtonLeft), r.timeAt(imgui.MousePos().X)
	isPress := pointed != nil && len(l.Buttons) > 0 && w.CanRerun() == nil
	if imgui.IsItemActivated() && isLeftDown && isPress {
		m.dragged = &draggedPress{l.Name, pointed.Range, at}
	}
	switch {
	case m.dragged != nil && m.dragged.lane == l.Name && l.Kind == meter.Input:
		m.drag(w, r, l, row, int64(math.Round(at-m.dragged.grabbedAt)))
	case imgui.IsItemActive() && isLeftDown:
		r.scrub(w)
	case imgui.IsItemActive():
	case pointed != nil:
		ui.Tip(describeSpan(l, pointed, isPress)...)
	default:
		ui.Tip("Drag to scrub. The wheel zooms, and a right drag pans, as on the timeline.")
	}
}

func describeSpan(l meter.Lane, s *meter.Span, canDrag bool) []string {
	lines := []string{strings.TrimSuffix(l.Name+": "+s.Text, ": "), fmt.Sprintf("%s, from frame %d", text.Count(int(s.Frames()), "frame"), s.From)}
	if s.Missing != "" {
		lines = append(lines, fmt.Sprintf("Other presses start the state %s, and this one did not.", s.Missing))
	}
	if canDrag {
		lines = append(lines, "Drag it to another frame to run the game again with the press there.")
	}
	return lines
}

func (m *frameMeter) drag(w *window, r ruler, l meter.Lane, row lane, by int64) {
	held := m.dragged.held
	if imgui.IsMouseDown(imgui.MouseButtonLeft) {
		left, right := spanEdges(r, tape.Range{From: held.From + by, To: held.To + by})
		imgui.WindowDrawList().AddRectFilled(ui.V(left, row.top), ui.V(right, row.bottom), ui.Fade(ui.Plain, 170))
		ui.Tooltip(fmt.Sprintf("Press %s in frame %d (%+d)", l.Name, held.From+by, by))
		return
	}
	m.dragged = nil
	if by == 0 {
		w.Jump(tape.EndOf(held.From))
		return
	}
	w.MovePress(l, held, by)
}
