// Package meter makes the frame meter of one entity: lanes of spans that show, frame by frame,
// the input, its state, its hitboxes, its invincibility, its footing and its hits.
package meter

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Kind is what a lane shows. Lanes are listed in this order.
type Kind uint8

// The kinds.
const (
	Input Kind = iota
	State
	Hitbox
	Invincible
	Ground
	Dealt
	Taken
	Pinned
)

// A Span is a run of frames in which a lane showed the same.
type Span struct {
	tape.Range
	Text string
	// Missing is set for a press that did not start the state that the button otherwise does, and names that state.
	Missing string
}

// Frames returns the span's length.
func (s Span) Frames() int64 { return s.To - s.From + 1 }

// A Lane is one row of the meter.
type Lane struct {
	Kind  Kind
	Name  string
	Spans []Span
	// Buttons are the names under which an Input is recorded, and is empty for an axis.
	Buttons []string
}

// A Meter follows one entity through a recording that may still be growing.
// One goroutine may call Extend while others read the lanes.
type Meter struct {
	recording *tape.Recording
	entity    value.ID
	pinned    []string
	world     *world.World

	mu    sync.Mutex
	lanes []*Lane
	// shown caches Lanes until the next frame is read.
	shown []Lane
}

// mostLanes bounds those of one kind.
const mostLanes = 24

// New returns a meter that has read nothing yet. A part stands for its owner. Pinned names more fields to give lanes.
func New(r *tape.Recording, entity value.ID, pinned []string) *Meter {
	return &Meter{recording: r, entity: entity, pinned: slices.Clone(pinned)}
}

// Extend reads on to the current end of the recording.
func (m *Meter) Extend(ctx context.Context, progress tape.Progress) error {
	if m.world == nil {
		m.world = world.Open(m.recording.Cursor())
		m.world.Hooks = world.Hooks{Restated: m.endFrame, EndFrame: m.endFrame}
	}
	c := m.world.Cursor
	for ctx.Err() == nil && c.Next() {
		m.world.Advance()
		if frames, ok := m.recording.Frames(); ok && c.EndsFrame() {
			m.world.EndFrame()
			progress.Report(c.Frame()-frames.From, frames.To-frames.From)
		}
	}
	return cmp.Or(ctx.Err(), c.Err())
}

func (m *Meter) endFrame() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.shown = nil
	m.readInput()
	if e := m.world.Entity(m.entity); e != nil {
		owner := m.world.OwnerOf(e)
		m.readStates(owner)
		m.readBody(owner)
		m.readHits(owner)
	}
	for _, path := range m.pinned {
		if v := m.world.Cursor.Get(m.entity, path); isWorthShowing(v) {
			m.mark(Pinned, path, wordOf(v))
		} else {
			m.lane(Pinned, path)
		}
	}
}

// isWorthShowing leaves a gap for false and zero, so that a timer or a flag reads as a span.
func isWorthShowing(v value.Value) bool {
	number, isNumber := v.Float()
	return v.Exists() && (v.Kind() != value.Bool || v.Truthy()) && (!isNumber || number != 0)
}

func wordOf(v value.Value) string {
	if word, isText := v.Text(); isText {
		return text.Clean(word)
	}
	if v.Kind() == value.Bool {
		return ""
	}
	return v.Brief()
}

// lane returns nil if there are too many of the kind.
func (m *Meter) lane(kind Kind, name string) *Lane {
	count := 0
	for _, l := range m.lanes {
		if l.Kind == kind && l.Name == name {
			return l
		} else if l.Kind == kind {
			count++
		}
	}
	if count >= mostLanes {
		return nil
	}
	m.lanes = append(m.lanes, &Lane{Kind: kind, Name: name})
	return m.lanes[len(m.lanes)-1]
}

// mark fills the current frame in a lane.
func (m *Meter) mark(kind Kind, name, words string) *Lane {
	l, frame := m.lane(kind, name), m.world.Frame
	if l == nil {
		return nil
	}
	last := len(l.Spans) - 1
	switch {
	case last >= 0 && l.Spans[last].To == frame:
	case last >= 0 && l.Spans[last].To == frame-1 && l.Spans[last].Text == words:
		l.Spans[last].To = frame
	default:
		l.Spans = append(l.Spans, Span{Range: tape.Range{From: frame, To: frame}, Text: words})
	}
	return l
}

func (m *Meter) readStates(e *world.Entity) {
	if e.Dead {
		return
	}
	for _, component := range m.world.Cursor.State().Components(e.Slot).Fields() {
		for _, field := range component.Value.Fields() {
			if roles.IsStateVariable(field.Name) && !field.Value.IsNested() && wordOf(field.Value) != "" {
				m.mark(State, text.Clean(field.Name), wordOf(field.Value))
			}
		}
	}
}

func (m *Meter) readBody(e *world.Entity) {
	w := m.world
	for _, part := range w.PartsOf(e) {
		if name := text.Clean(w.OwnLabelOf(part)); part.IsLive() {
			m.mark(Hitbox, cmp.Or(name, "part"), "")
		}
	}
	if e.Collider != nil && !e.IsSensor() {
		for _, s := range e.Shapes {
			if s.Sensor && !s.Disabled {
				m.mark(Hitbox, cmp.Or(text.Clean(s.Name), "sensor"), "")
			}
		}
	}
	if w.IsInvincible(e) {
		m.mark(Invincible, "invincible", "")
	}
	if w.IsGrounded(e) {
		m.mark(Ground, "ground", "")
	}
}

func (m *Meter) readHits(e *world.Entity) {
	w := m.world
	for _, d := range w.Damage {
		source, victim := w.Entity(d.Source), w.Entity(d.Victim)
		amount := ""
		if d.Inferred {
			amount = ", " + text.Number(d.Amount)
		}
		if source != nil && w.OwnerOf(source) == e {
			m.mark(Dealt, "hits dealt", "on "+w.Name(d.Victim)+amount)
		}
		switch {
		case victim == nil || w.OwnerOf(victim) != e:
		case source == nil:
			m.mark(Taken, "hits taken", "hit"+amount)
		default:
			m.mark(Taken, "hits taken", "by "+w.Name(d.Source)+amount)
		}
	}
}

// Lanes returns all that has been read so far. Do not change it.
func (m *Meter) Lanes() []Lane {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.shown != nil {
		return m.shown
	}
	for _, l := range m.lanes {
		m.shown = append(m.shown, Lane{l.Kind, l.Name, slices.Clone(l.Spans), slices.Clone(l.Buttons)})
	}
	m.shown = mergeTwins(m.shown)
	slices.SortStableFunc(m.shown, func(a, b Lane) int { return cmp.Compare(a.Kind, b.Kind) })
	markIgnoredPresses(m.shown)
	return m.shown
}
