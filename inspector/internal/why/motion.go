// Package why answers in sentences why an entity moved or stopped, and why two did or did not collide.
// It only words what package world has worked out, so it agrees with the checks and the view.
package why

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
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
	// ByPlatform is a move that matches that of a body which it touches, or of its owner.
	ByPlatform MoveKind = "platform"
	ByTeleport MoveKind = "teleport"
	ByEdit     MoveKind = "edit"
	// ByOther is a move that nothing in the recording accounts for but its system.
	ByOther MoveKind = "other"
)

// A Link is one clause of an explanation, and the moment that shows it.
type Link struct {
	Text string
	Pos  tape.Pos
	// Event is the event that the clause is about, or nil.
	Event *query.Event
	// Sources are the lines of the game's code behind it, such as "player.gd:41".
	Sources []string
}

func linkTo(e query.Event, words string) Link { return Link{words, e.Pos, &e, sourceList(e.Source)} }

// ShortSource drops the folders from a line of code, as in "player.gd:41".
func ShortSource(source string) string {
	return text.Clean(source[strings.LastIndexAny(source, `/\`)+1:])
}

// String gives the sources too.
func (l Link) String() string {
	if len(l.Sources) == 0 {
		return l.Text
	}
	return l.Text + "  [" + text.Clean(strings.Join(l.Sources, ", ")) + "]"
}

// A Move is one step's share of an entity's displacement.
type Move struct {
	Pos    tape.Pos
	System string
	// From is the entity's centre before the step.
	From, Delta plane.Vec
	Kind        MoveKind
	// Causes are the events behind the move, nearest first.
	Causes []query.Event
	// Inferred is set when the game named no cause, and Causes holds the contacts that fit the move instead.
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
	Total plane.Vec
	// Summary is a sentence about the whole frame.
	Summary string
	// Notes tell of the entity's birth or death in this frame, in order.
	Notes []Link
	// Holds are what stands in its way, if it did not move.
	Holds []Hold
	// Remarks tell what else bears on it: a velocity that was cut, its rays, and what the game drew and logged.
	Remarks []Link
}

// Moved explains an entity's displacement in one frame. It fails if the entity does not exist at any time in the frame.
func Moved(ctx context.Context, r *tape.Recording, id value.ID, frame int64) (Motion, error) {
	w, err := newWorldWalker(ctx, r, frame)
	if err != nil {
		return Motion{}, err
	}
	tracer, err := query.NewWalker(ctx, r, w.Pos(), nil)
	if err != nil {
		return Motion{}, err
	}
	m := Motion{Entity: id, Frame: frame}
	for s := newStory(w.world, id); w.advanceIn(frame); s = newStory(w.world, id) {
		if move, moved := s.explain(tracer); moved {
			m.Moves, m.Total = append(m.Moves, move), m.Total.Add(move.Delta)
		}
	}
	w.world.SkipTo(frame)
	e := w.world.Entity(id)
	if e == nil && w.Return(tape.EndOf(frame)) {
		if life := w.Life(id); w.Failure() == nil {
			return Motion{}, fmt.Errorf("the entity does not exist %s: %s", query.InFrame(frame), life.Sentence)
		}
	}
	if err := cmp.Or(w.Failure(), tracer.Failure()); err != nil {
		return Motion{}, err
	}
	m.addLives(w.world)
	m.summarise(w.world, e)
	m.explainStop(w.world, e)
	m.tellAnnotations(w.world)
	return m, nil
}

// addLives tells of the births and deaths of the entity's id, which a game may use again within a frame.
func (m *Motion) addLives(w *world.World) {
	note := func(step int, words string) {
		at := w.MomentOf(step)
		m.Notes = append(m.Notes, Link{Text: actor(at) + words, Pos: at.Pos})
	}
	reused := ""
	for _, e := range w.Died {
		if e.ID == m.Entity {
			note(e.Death.Step, " destroyed it")
			reused = " a new entity with its id"
		}
	}
	for _, e := range w.Born {
		if e.ID != m.Entity {
			continue
		}
		words := " created" + cmp.Or(reused, " it")
		if e.Dead {
			words = " created it"
		}
		if e.Placed {
			words += " at " + e.PositionBefore(0).String()
		}
		note(e.BirthStep, words)
	}
}

func (m *Motion) summarise(w *world.World, e *world.Entity) {
	slices.SortStableFunc(m.Notes, func(a, b Link) int { return a.Pos.Compare(b.Pos) })
	what := "moved " + direction(m.Total, w.Up)
	switch {
	case !hasPosition(e):
		what = "has no position (" + text.Clean(w.Lens.Path(roles.Position)) + ")"
	case len(m.Moves) == 0:
		what = "did not move"
	case m.Total.IsZero():
		what = "ended where it began"
	}
	m.Summary = w.Name(e.ID) + " " + what + " " + query.InFrame(m.Frame) + "."
}

// hasPosition is true of a position that is not finite, too.
func hasPosition(e *world.Entity) bool { return e.Placed || !world.InWorld(e.Position) }

// actor names a step as the subject of a sentence.
func actor(at world.Moment) string {
	name := at.Actor()
	if tape.IsSystem(at.System) {
		return name
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

// direction words a displacement as the viewport shows it.
func direction(d, up plane.Vec) string {
	along := func(x float64, negative, positive string) string {
		if x < 0 {
			return text.Number(-x) + " " + negative
		}
		return text.Number(x) + " " + positive
	}
	horizontal, vertical := along(d.X, "left", "right"), along(d.Dot(up), "down", "up")
	// What rounding leaves on the other axis is no part of the move.
	const dust = 1e-6
	switch {
	case !d.Finite():
		return "by " + d.String()
	case math.Abs(d.Y) <= dust*math.Abs(d.X):
		return horizontal
	case math.Abs(d.X) <= dust*math.Abs(d.Y):
		return vertical
	}
	return horizontal + " and " + vertical
}

func vectorValue(v plane.Vec) value.Value {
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
		Sources  []string      `json:"sources,omitempty"`
	}{m.System, vectorValue(m.Delta), causes, vectorValue(m.From), m.Kind, m.Inferred, story, m.Links[0].Sources})
}

// MarshalJSON writes the form that the why command prints.
func (m Motion) MarshalJSON() ([]byte, error) {
	var notes []string
	for _, link := range slices.Concat(m.Notes, m.Remarks) {
		notes = append(notes, link.Text)
	}
	return json.Marshal(struct {
		Moves   []Move      `json:"moves"`
		Entity  string      `json:"entity"`
		Frame   int64       `json:"frame"`
		Total   value.Value `json:"total"`
		Message string      `json:"message"`
		HeldBy  []Hold      `json:"heldBy,omitempty"`
		Notes   []string    `json:"notes,omitempty"`
	}{append([]Move{}, m.Moves...), m.Entity.String(), m.Frame, vectorValue(m.Total), m.Summary, m.Holds, notes})
}

// MarshalJSON writes a hold as the why command prints it.
func (h Hold) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Entity  string         `json:"entity"`
		Normal  value.Value    `json:"normal"`
		Face    [2]value.Value `json:"face"`
		Message string         `json:"message"`
	}{h.By.String(), vectorValue(h.Normal), [2]value.Value{vectorValue(h.Face[0]), vectorValue(h.Face[1])}, h.Text})
}
