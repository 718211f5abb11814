package world

import (
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Throw is a knockback in a game that has no field for it: a hit sets the victim's own velocity, or simply moves it.
type Throw struct {
	Began Moment
	// Source is what hit the victim, or value.None.
	Source value.ID
	// Initial is the velocity that it began with.
	Initial Vec
	// Inferred is false if the game declared it.
	Inferred bool

	tick Tick
	// byVelocity is set if the victim's velocity shows it. Otherwise only its moves do.
	byVelocity bool
}

// A blow is a hit whose victim may yet be thrown.
type blow struct {
	victim *Entity
	source value.ID
	tick   Tick
	step   int
	// pace is how far the victim went in the frame before, and stride the first of its moves then.
	pace, stride Vec
	// away is the direction from the source, if that is known.
	away Vec
}

// A begun is a knockback that a step of this frame started.
type begun struct {
	victim   *Entity
	step     int
	velocity Vec
	declared bool
}

func (w *World) awaitThrow(victimID, sourceID value.ID) {
	victim := w.Entity(victimID)
	if victim == nil || victim.Collider == nil {
		return
	}
	b := blow{victim: victim, source: sourceID, tick: w.Tick, step: w.StepNow(), pace: victim.LastTravel(), stride: victim.lastStride()}
	if source := w.Entity(sourceID); source != nil {
		b.away = victim.Before(b.step).Middle().Sub(w.OwnerOf(source).Middle()).Unit()
	}
	if victim.blow == nil {
		victim.blow = &blow{}
		w.hits.struck = append(w.hits.struck, victim.blow)
	}
	*victim.blow = b
}

// forgetBlows stops waiting for those that are settled.
func (w *World) forgetBlows(isSettled func(*blow) bool) {
	w.hits.struck = slices.DeleteFunc(w.hits.struck, func(b *blow) bool {
		if isSettled(b) {
			b.victim.blow = nil
		}
		return b.victim.blow == nil
	})
}

// reportKnockback takes the game's word for one. It needs following only if the victim has no field for it.
func (w *World) reportKnockback(event tape.Event) {
	victim := w.Entity(w.Lens.Subject(event))
	if victim == nil || victim.Dead || !w.Lens.HasIdentities() && w.Lens.Knows(roles.KnockbackVelocity) {
		return
	}
	velocity, _ := vectorOf(event.Fields().Member("velocity"))
	w.hits.begun = append(w.hits.begun, begun{victim: victim, step: w.StepNow(), velocity: velocity, declared: true})
	if velocity.IsZero() || !velocity.Finite() || w.Value(roles.KnockbackVelocity, victim).Exists() {
		return
	}
	source, named := event.Fields().Member("other").ID()
	if !named {
		source = value.None
	}
	w.throw(victim, &Throw{Source: source, Initial: velocity})
}

func (w *World) throw(victim *Entity, t *Throw) {
	t.Began, t.tick = w.MomentOf(w.StepNow()), w.Tick
	w.noteKnock(victim)
	*victim.Knock = Knock{Knockback: roles.Knockback{Velocity: t.Initial}, Running: true, Renewed: w.Tick, Throw: t}
	w.knocked.Add(victim.Slot)
	if !slices.Contains(w.hits.thrown, victim) {
		w.hits.thrown = append(w.hits.thrown, victim)
	}
}

// followThrows sees what the step that has just been read did to the victims of recent hits.
func (w *World) followThrows() {
	for _, e := range w.hits.thrown {
		if k := e.Knock; k.Running && k.Throw != nil && k.Throw.byVelocity && k.Velocity != e.Velocity {
			w.carryOn(e, e.Velocity)
		}
	}
	w.forgetBlows(func(b *blow) bool {
		if b.victim.Dead || b.victim.Collider == nil || b.victim.Knock != nil && b.victim.Knock.Renewed >= b.tick {
			return true
		}
		t := &Throw{Source: b.source, Inferred: true}
		t.Initial, t.byVelocity = w.suddenVelocity(b)
		if !t.byVelocity {
			t.Initial = w.suddenMove(b)
		}
		if t.Initial.IsZero() {
			return false
		}
		w.throw(b.victim, t)
		w.hits.begun = append(w.hits.begun, begun{victim: b.victim, step: w.StepNow(), velocity: t.Initial})
		return true
	})
}

// isSudden reports whether a change of velocity sends a body off, as against gravity, friction, or being stopped.
// A gentler one will do if it leads straight away from what hit.
func (w *World) isSudden(b *blow, from, to Vec) bool {
	least, change := w.Skin(&b.victim.Body)/w.Dt, to.Sub(from)
	if change.Unit().Dot(b.away) > Facing {
		least /= 2
	}
	return to.Finite() && change.Len() > least && to.Dot(change.Unit()) > least
}

// suddenVelocity returns one that was set with the hit, or by the end of the next frame.
func (w *World) suddenVelocity(b *blow) (Vec, bool) {
	if w.Tick > b.tick+1 || w.Value(roles.KnockbackVelocity, b.victim).Exists() {
		return Vec{}, false
	}
	for _, steer := range slices.Backward(b.victim.Steers) {
		// A handler may set the velocity just before another lowers the health.
		withHit := w.Tick == b.tick && steer.Step >= b.step-1
		// A frame later, only a velocity that leads away tells itself from the victim's own steering.
		isLate := w.Tick > b.tick && (b.away.IsZero() || steer.To.Unit().Dot(b.away) > Aslant)
		if (withHit || isLate) && w.isSudden(b, steer.From, steer.To) && steer.To == b.victim.Velocity {
			return steer.To, true
		}
	}
	return Vec{}, false
}

// suddenMove returns the speed of a move away from the source, which the step made and no velocity accounts for.
func (w *World) suddenMove(b *blow) Vec {
	e, step := b.victim, w.StepNow()
	by := e.MovedBy(step, step)
	// A weapon may reach past the victim's middle, so to turn right round with the hit will do as well.
	recoils := by.Dot(b.away) > 0 || w.Tick <= b.tick+1 && by.Unit().Dot(b.pace.Unit()) < -Facing
	if !recoils || e.Jumped == w.Tick || w.Value(roles.KnockbackVelocity, e).Exists() || w.isSteeredOff(b, by) {
		return Vec{}
	}
	move := w.MoveOf(e, step)
	if move.isOutOfSolid() || e.HasVelocity && (w.Tick > b.tick+1 || move.Cause != Unexplained) {
		return Vec{}
	}
	velocity := by.Scale(1 / w.Dt)
	if w.isSudden(b, b.pace.Scale(1/w.Dt), velocity) && w.isSudden(b, b.stride.Scale(1/w.Dt), velocity) {
		return velocity
	}
	return Vec{}
}

// isSteeredOff reports a player who sets off just after a hit because a key has gone down. One who was going that way already does not.
func (w *World) isSteeredOff(b *blow, by Vec) bool {
	leadsThere := func(in Input) bool { return in.Way.Dot(by.Unit()) > Facing }
	setsOff := w.InputChanged >= b.tick && b.stride.Dot(by) <= 0
	return setsOff && w.IsNamed(b.victim, roles.PlayerNoun) && slices.ContainsFunc(w.Inputs(), leadsThere)
}

// carryOn gives a throw the velocity that its body now has, or ends it if that is spent.
func (w *World) carryOn(e *Entity, velocity Vec) {
	const mostlyUp = 0.95
	initial := e.Knock.Throw.Initial
	// Gravity soon turns the upward part round, so the part across it is the one to follow.
	if rise := initial.Dot(w.Up); rise > 0 && rise < mostlyUp*initial.Len() {
		initial = initial.Sub(w.Up.Scale(rise))
	}
	w.noteKnock(e)
	if velocity.Dot(initial) > spentThrow*initial.Dot(initial) {
		e.Knock.Velocity = velocity
	} else {
		w.endKnock(e)
	}
}

func (w *World) endFrameOfThrows() {
	w.forgetBlows(func(b *blow) bool {
		hasMovedOn := w.Tick > b.tick && len(b.victim.Moves) > 0
		return hasMovedOn || w.Tick >= b.tick+longestHitPause
	})
	w.hits.thrown = slices.DeleteFunc(w.hits.thrown, func(e *Entity) bool {
		k := e.Knock
		if e.Dead || !k.Running || k.Throw == nil {
			return true
		}
		age := w.Tick - k.Throw.tick
		isPaused := len(w.Moved) == 0 && age < longestHitPause
		if age >= longestThrow {
			w.endKnock(e)
		} else if !k.Throw.byVelocity && age > 0 && !isPaused {
			w.carryOn(e, e.Travel().Scale(1/w.Dt))
		}
		return !k.Running
	})
}
