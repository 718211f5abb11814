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
}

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

// KnockIn reads an entity's knockback from any state, given the length of a frame.
func (r *Reader) KnockIn(state *tape.State, slot tape.Slot, dt float64) (k Knock) {
	k.Knockback, k.Running = r.Lens.Knockback(state, slot)
	k.Running = k.Running && k.Velocity.Finite() && (!k.Timed || r.CountsResidue || k.Left > timerResidue*dt)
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

// readKnock takes a knockback that is given, as at a birth or by an edit, for a new one.
func (w *World) readKnock(state *tape.State, e *Entity, given bool) {
	now := w.KnockIn(state, e.Slot, w.Dt)
	if now.Running == e.IsKnocked() && (!now.Running || now.Knockback == e.Knock.Knockback) {
		return
	}
	if e.Knock == nil {
		e.Knock = &Knock{}
	}
	k, was := e.Knock, *e.Knock
	w.KnockChanges = append(w.KnockChanges, KnockChange{e, was})
	if k.Running = now.Running; !k.Running {
		k.Ended = w.Tick
		w.knocked.Remove(e.Slot)
		return
	}
	k.Knockback = now.Knockback
	w.knocked.Add(e.Slot)
	switch {
	case !was.Running || now.Left > was.Left || given:
		k.Renewed = w.Tick
	case now.Left < was.Left:
		k.Fell, k.Fall, w.KnockClock = w.Tick, was.Left-now.Left, w.Steps[w.StepNow()].System
	}
}
