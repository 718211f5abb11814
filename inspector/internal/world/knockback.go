package world

import (
	"iter"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

var knockRoles = roles.SetOf(roles.KnockbackVelocity, roles.KnockbackTime)

// A Knock is a knockback, as it is now or was when it ended.
type Knock struct {
	roles.Knockback
	Running bool
	// Ended, Fell and Renewed are when it last stopped, counted down, and was started or wound back.
	Ended, Fell, Renewed Tick
	// Fall is how much the timer last fell by.
	Fall float64
	// Throw is set for one that the game keeps in no field of its own, and so is followed by how the body moves.
	Throw *Throw
}

// HasTimeLeft is false for a timer on which only rounding has left a trace, though that buys the body one more move.
func (k *Knock) HasTimeLeft(dt float64) bool { return !k.Timed || k.Left > timerResidue*dt }

// A KnockChange is a write to an entity's knockback.
type KnockChange struct {
	Entity *Entity
	Was    Knock
}

// Knockbacks is what a world knows of knockbacks as a whole.
type Knockbacks struct {
	// KnockChanges lists the current step's.
	KnockChanges []KnockChange
	// KnockClock is the system that last counted a timer down, or nil.
	KnockClock *System
	knocked    tape.Bits
}

// Knocked yields the entities that are under knockback.
func (w *World) Knocked() iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		for slot := range w.knocked.All() {
			if !yield(w.entities[slot]) {
				return
			}
		}
	}
}

// IsKnocked reports whether the entity is under knockback.
func (e *Entity) IsKnocked() bool { return e.Knock != nil && e.Knock.Running }

// KnockIn reads an entity's knockback from its own fields, in any state.
func (r *Reader) KnockIn(state *tape.State, slot tape.Slot) (k Knock) {
	k.Knockback, k.Running = r.Lens.Knockback(state, slot)
	k.Running = k.Running && k.Velocity.Finite()
	return k
}

// Replaces reports whether k is a new knockback, rather than the old one
// counting down, fading, sliding along a wall or being bent a little.
func (k *Knock) Replaces(old *Knock) bool {
	if !k.Running || !old.Running {
		return k.Running
	}
	was, now := old.Velocity, k.Velocity
	turned := !was.IsZero() && now.Sub(was).Len() > knockBend*was.Len() && now.Dot(was) < Parallel*now.Dot(now)
	return turned || k.Timed && k.Left > old.Left*(1+twoUlps)
}

func (w *World) endKnock(e *Entity) {
	e.Knock.Running, e.Knock.Ended = false, w.Tick
	w.knocked.Remove(e.Slot)
}

// readKnock takes a knockback that is given, as at a birth or by an edit, for a new one.
func (w *World) readKnock(state *tape.State, e *Entity, given bool) {
	now := w.KnockIn(state, e.Slot)
	if !now.Running && e.IsKnocked() && e.Knock.Throw != nil {
		return
	}
	if now.Running == e.IsKnocked() && (!now.Running || now.Knockback == e.Knock.Knockback) {
		return
	}
	if e.Knock == nil {
		e.Knock = &Knock{}
	}
	k, was := e.Knock, *e.Knock
	w.KnockChanges = append(w.KnockChanges, KnockChange{e, was})
	w.noteKnock(e)
	if !now.Running {
		w.endKnock(e)
		return
	}
	k.Knockback, k.Running, k.Throw = now.Knockback, true, nil
	w.knocked.Add(e.Slot)
	if !given && now.Replaces(&was) {
		w.hits.begun = append(w.hits.begun, begun{victim: e, step: w.StepNow(), velocity: now.Velocity})
	}
	switch {
	case !was.Running || now.Left > was.Left || given:
		k.Renewed = w.Tick
	case now.Left < was.Left:
		k.Fell, k.Fall, w.KnockClock = w.Tick, was.Left-now.Left, w.Steps[w.StepNow()].System
	}
}
