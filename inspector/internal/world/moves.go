package world

import (
	"math"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A Write is one step's change to a position or a velocity.
type Write struct {
	Step     int
	From, To Vec
}

// By returns the difference that it made.
func (m Write) By() Vec { return m.To.Sub(m.From) }

// written adds to a frame's writes, of which a step has at most one.
func written(writes []Write, step int, from, to Vec) []Write {
	if last := len(writes) - 1; last >= 0 && writes[last].Step == step {
		writes[last].To = to
		return writes
	}
	// Filling it in where it lies spares a copy, for every move of every body.
	writes = append(writes, Write{})
	added := &writes[len(writes)-1]
	added.Step, added.From, added.To = step, from, to
	return writes
}

func before(writes []Write, step int, now Vec) Vec {
	for i := len(writes) - 1; i >= 0 && writes[i].Step >= step; i-- {
		now = writes[i].From
	}
	return now
}

func (w *World) move(e *Entity, to Vec, edit bool) {
	if to == e.Position {
		return
	}
	if len(e.Moves) == 0 {
		w.Moved, e.starts = append(w.Moved, e), plane.Bounds{Min: e.Position, Max: e.Position}
	}
	if edit {
		e.Jumped = w.Tick
	}
	step := w.StepNow()
	if len(e.Moves) == 0 || e.Moves[len(e.Moves)-1].Step != step {
		w.MovedNow, e.starts = append(w.MovedNow, e), e.starts.With(e.Position)
	}
	e.Moves, e.Position, e.EverMoved = written(e.Moves, step, e.Position, to), to, true
	e.travel = to.Sub(e.Moves[0].From)
	w.Steps[step].Moves = true
	w.space.touch(e, w.Tick)
}

func (w *World) steer(e *Entity, to Vec) {
	if to == e.Velocity {
		return
	}
	if len(e.Steers) == 0 {
		w.Steered = append(w.Steered, e)
	}
	step := w.StepNow()
	e.Steers, e.Velocity = written(e.Steers, step, e.Velocity, to), to
	w.Steps[step].Steers = true
}

// PositionBefore returns where the entity was as a step of this frame began.
func (e *Entity) PositionBefore(step int) Vec { return before(e.Moves, step, e.Position) }

// VelocityBefore returns the velocity that it had as a step of this frame began.
func (e *Entity) VelocityBefore(step int) Vec { return before(e.Steers, step, e.Velocity) }

// Before returns its body at PositionBefore.
func (e *Entity) Before(step int) Body { return e.At(e.PositionBefore(step)) }

// MovedBy returns its displacement by the steps from first to last.
func (e *Entity) MovedBy(first, last int) Vec {
	return e.PositionBefore(last + 1).Sub(e.PositionBefore(first))
}

// Travel returns its displacement in this frame so far.
func (e *Entity) Travel() Vec { return e.travel }

// LastTravel returns its displacement in the frame before.
func (e *Entity) LastTravel() Vec { return e.lastTravel }

// lastStride returns the first of its moves in the frame before. That shows its pace where a wall undid the move.
func (e *Entity) lastStride() Vec {
	if len(e.LastMoves) == 0 {
		return Vec{}
	}
	return e.LastMoves[0].By()
}

// Path returns the points that its middle has been at in this frame.
func (e *Entity) Path() []Vec {
	path := []Vec{e.Before(0).Middle()}
	for _, m := range e.Moves {
		path = append(path, e.At(m.To).Middle())
	}
	return path
}

// positions holds all that it has had in this frame.
func (e *Entity) positions() plane.Bounds {
	if len(e.Moves) == 0 {
		return plane.Bounds{Min: e.Position, Max: e.Position}
	}
	return e.starts.With(e.Position)
}

// SweptArea holds its body all along this frame's path.
func (e *Entity) SweptArea() plane.Bounds {
	all := e.positions()
	if e.Collider == nil {
		return all
	}
	return plane.Bounds{Min: all.Min.Add(e.Bounds.Min), Max: all.Max.Add(e.Bounds.Max)}
}

// Writer names the last step among some writes that is no edit, or failing that Now.
func (w *World) Writer(writes []Write) Moment {
	for i := len(writes) - 1; i >= 0; i-- {
		if m := w.MomentOf(writes[i].Step); m.System != tape.StepEdit {
			return m
		}
	}
	return w.Now()
}

// A Leg is one step's part of a body's path, as offsets from another body.
type Leg struct {
	Write
	// Own is how far the first body itself moved.
	Own Vec
}

// Legs appends a leg for each step of this frame that moved a or b, in order.
func Legs(a, b *Entity, legs []Leg) []Leg {
	atA, atB, movesA, movesB := a.PositionBefore(0), b.PositionBefore(0), a.Moves, b.Moves
	next := func(moves []Write) int {
		if len(moves) == 0 {
			return math.MaxInt
		}
		return moves[0].Step
	}
	for len(movesA)+len(movesB) > 0 {
		l := Leg{Write: Write{Step: min(next(movesA), next(movesB)), From: atA.Sub(atB)}}
		if next(movesA) == l.Step {
			l.Own, atA, movesA = movesA[0].By(), movesA[0].To, movesA[1:]
		}
		if next(movesB) == l.Step {
			atB, movesB = movesB[0].To, movesB[1:]
		}
		l.To = atA.Sub(atB)
		legs = append(legs, l)
	}
	return legs
}

// Drift returns how far an entity's velocity and its knockback would each carry it in this frame.
func (w *World) Drift(e *Entity) (own, knocked Vec) {
	if k := e.Knock; k != nil && k.Throw == nil && (k.Running || k.Ended == w.Tick) {
		knocked = k.Velocity
	}
	return e.Velocity.Scale(w.Dt), knocked.Scale(w.Dt)
}

// isCarriedByVelocity reports whether a move that a step of this frame made is what the entity's velocities make.
// The step may have used the velocity that it found, or the one that it left.
func (w *World) isCarriedByVelocity(e *Entity, step int, by Vec) bool {
	_, knocked := w.Drift(e)
	noise := w.Noise(&e.Body)
	for _, velocity := range [...]Vec{{}, e.VelocityBefore(step), e.VelocityBefore(step + 1)} {
		if own := velocity.Scale(w.Dt); Resembles(by, own, noise) || Resembles(by, own.Add(knocked), noise) {
			return true
		}
	}
	return false
}

// OffsetBefore returns a's position less b's, as a step of this frame began.
func OffsetBefore(a, b *Entity, step int) Vec {
	return a.PositionBefore(step).Sub(b.PositionBefore(step))
}
