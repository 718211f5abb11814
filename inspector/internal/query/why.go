package query

import (
	"context"
	"encoding/json"
	"fmt"
	"math"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A MoveKind says what lies behind a move.
type MoveKind string

// The kinds of move.
const (
	ByKnockback MoveKind = "knockback"
	ByVelocity  MoveKind = "velocity"
	ByPush      MoveKind = "push"
	ByTeleport  MoveKind = "teleport"
	ByEdit      MoveKind = "edit"
	// ByOther is a move that nothing in the recording accounts for but its system.
	ByOther MoveKind = "other"
)

// A Link is one clause of an explanation, and the moment that shows it.
type Link struct {
	Text string
	Pos  tape.Pos
	// Event is the event that the clause is about, or nil.
	Event *Event
}

// A Move is one step's share of an entity's displacement.
type Move struct {
	Pos    tape.Pos
	System string
	// From is the entity's centre before the step.
	From, Delta roles.Vec
	Kind        MoveKind
	// Causes are the events behind the move, nearest first.
	Causes []Event
	// Inferred is set when the game named no cause, and Causes holds the frame's collisions instead.
	Inferred bool
	// Links tell the story, from the move itself back to its earliest cause.
	Links []Link
}

// A Motion is how one entity moved in one frame, and why.
type Motion struct {
	Entity value.ID
	Frame  int64
	// Moves are in order, and their deltas add up to Total.
	Moves []Move
	Total roles.Vec
	// Summary is a sentence about the whole frame.
	Summary string
	// Life tells of the entity's birth or death in this frame.
	Life []Link
}

// Why explains an entity's displacement in one frame. It fails if the entity does not exist at any time in the frame.
func Why(ctx context.Context, r *tape.Recording, id value.ID, frame int64) (Motion, error) {
	start := tape.Pos{Frame: frame, Step: -1}
	w, err := newWalker(ctx, r, start, nil)
	if err == nil {
		err = w.Seek(start) // unlike the walker, it refuses a frame that is not there
	}
	if err != nil {
		return Motion{}, err
	}
	m := Motion{Entity: id, Frame: frame}
	if !w.measure(&m) && w.seek(tape.EndOf(frame)) {
		if life := w.life(id); w.err() == nil {
			return Motion{}, fmt.Errorf("the entity does not exist %s: %s", inFrame(frame), life.Sentence)
		}
	}
	for i := range m.Moves {
		if w.seek(m.Moves[i].Pos) {
			w.explain(id, &m.Moves[i])
		}
	}
	return m, w.err()
}

// A sample is what bears on an entity's movement, in one state.
type sample struct {
	alive, placed    bool
	center, velocity roles.Vec
	knockback        knockback
}

func (w *walker) sample(s *tape.State, id value.ID) sample {
	slot, alive := s.Slot(id)
	if !alive {
		return sample{}
	}
	body, placed := w.lens.Body(s, slot)
	velocity, _ := w.lens.Vector(roles.Velocity, s, slot)
	return sample{true, placed, body.Center, velocity, knockbackIn(w.lens, s, slot)}
}

// around samples an entity before and after the current step.
func (w *walker) around(id value.ID) (before, after sample) {
	if !w.Step().IsFresh() {
		w.Before(func(s *tape.State) { before = w.sample(s, id) })
	}
	return before, w.sample(w.State(), id)
}

// measure walks through the frame, from its start, and reports whether the entity exists in it.
func (w *walker) measure(m *Motion) (exists bool) {
	name, placed := "", false
	for more := true; more && w.Pos().Frame <= m.Frame; more = w.next() {
		if now := w.sample(w.State(), m.Entity); now.alive {
			exists, placed, name = true, placed || now.placed, w.name(m.Entity)
		}
		step := w.Step()
		if step.Frame < m.Frame || step.IsFresh() || !touches(w.Cursor, m.Entity) {
			continue
		}
		switch before, after := w.around(m.Entity); {
		case !before.alive && after.placed:
			m.Life = append(m.Life, Link{Text: actor(step.System) + " created it at " + after.center.String(), Pos: step.Pos})
		case !before.alive:
			m.Life = append(m.Life, Link{Text: actor(step.System) + " created it", Pos: step.Pos})
		case !after.alive:
			m.Life = append(m.Life, Link{Text: actor(step.System) + " destroyed it", Pos: step.Pos})
		case before.placed && after.placed && !sameVec(before.center, after.center):
			move := Move{Pos: step.Pos, System: step.System, From: before.center, Delta: after.center.Sub(before.center)}
			m.Moves, m.Total = append(m.Moves, move), m.Total.Add(move.Delta)
		}
	}
	switch {
	case !placed:
		m.Summary = name + " has no position (" + text.Clean(w.lens.Path(roles.Position)) + ")"
	case len(m.Moves) == 0:
		m.Summary = name + " did not move"
	case m.Total == roles.Vec{}:
		m.Summary = name + " ended where it began"
	default:
		m.Summary = name + " moved " + direction(m.Total)
	}
	m.Summary += " " + inFrame(m.Frame) + "."
	return exists
}

func sameNumber(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

func sameVec(a, b roles.Vec) bool { return sameNumber(a.X, b.X) && sameNumber(a.Y, b.Y) }

// actor names a step as the subject of a sentence.
func actor(system string) string {
	switch {
	case tape.IsSystem(system):
		return text.Clean(system)
	case system == tape.StepEdit:
		return "An edit"
	case system == tape.StepOutside:
		return "Code outside any system"
	}
	return "The game"
}

// direction words a displacement as the viewport shows it, with y pointing down.
func direction(d roles.Vec) string {
	along := func(x float64, negative, positive string) string {
		if x < 0 {
			return text.Number(-x) + " " + negative
		}
		return text.Number(x) + " " + positive
	}
	horizontal, vertical := along(d.X, "left", "right"), along(d.Y, "up", "down")
	switch {
	case !d.Finite():
		return "by " + d.String()
	case d.Y == 0:
		return horizontal
	case d.X == 0:
		return vertical
	}
	return horizontal + " and " + vertical
}

func vectorValue(v roles.Vec) value.Value {
	return value.OfList(value.OfFloat64(v.X), value.OfFloat64(v.Y))
}

// MarshalJSON writes a move as the why command prints it.
func (m Move) MarshalJSON() ([]byte, error) {
	causes, story := make([]value.Value, len(m.Causes)), make([]string, len(m.Links))
	for i, e := range m.Causes {
		causes[i] = e.Object(true)
	}
	for i, link := range m.Links {
		story[i] = link.Text
	}
	return json.Marshal(struct {
		System   string        `json:"system"`
		Delta    value.Value   `json:"delta"`
		Causes   []value.Value `json:"causes"`
		From     value.Value   `json:"from"`
		Kind     MoveKind      `json:"kind"`
		Inferred bool          `json:"inferred"`
		Story    []string      `json:"story"`
	}{m.System, vectorValue(m.Delta), causes, vectorValue(m.From), m.Kind, m.Inferred, story})
}

// MarshalJSON writes the form that the why command prints.
func (m Motion) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Moves   []Move      `json:"moves"`
		Entity  string      `json:"entity"`
		Frame   int64       `json:"frame"`
		Total   value.Value `json:"total"`
		Message string      `json:"message"`
	}{append([]Move{}, m.Moves...), m.Entity.String(), m.Frame, vectorValue(m.Total), m.Summary})
}
