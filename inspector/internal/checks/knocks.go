package checks

import (
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A knock is an entity's knockback, or its latest.
type knock struct {
	roles.Knockback
	running bool
	// ended, fell and renewed are when it last stopped, counted down, and was started or wound back.
	ended, fell, renewed tick
	// fall is how much the timer last fell by.
	fall float64
}

// A knockChange is a write by the current step to a knockback that was running.
type knockChange struct {
	slot slot
	was  knock
}

// knocks follows every entity's knockback.
type knocks struct {
	all     []knock // by slot
	running tape.Bits
	changes []knockChange
	// clock is the system that last counted a timer down.
	clock *system
}

func (k *knocks) of(s slot) knock {
	if int(s) < len(k.all) {
		return k.all[s]
	}
	return knock{}
}

func (k *knocks) forget(s slot) {
	if int(s) < len(k.all) {
		k.all[s] = knock{}
		k.running.Remove(s)
	}
}

func (w *world) readKnock(s slot) {
	// residue is the part of a frame that rounding may leave on a timer that has run out.
	const residue = 1e-3
	now, running := w.lens.Knockback(w.cursor.State(), s)
	running = running && now.Velocity.Finite() && (!now.Timed || now.Left > residue*w.dt)
	ks := &w.knocks
	was := ks.of(s)
	if running == was.running && (!running || now == was.Knockback) {
		return
	}
	if was.running {
		ks.changes = append(ks.changes, knockChange{s, was})
	}
	ks.all = cover(ks.all, len(w.entities))
	k := &ks.all[s]
	if k.running = running; !running {
		k.ended = w.tick
		ks.running.Remove(s)
		return
	}
	k.Knockback = now
	ks.running.Add(s)
	switch {
	case !was.running || now.Left > was.Left || !w.blamable:
		k.renewed = w.tick
	case now.Left < was.Left:
		k.fell, k.fall, ks.clock = w.tick, was.Left-now.Left, w.steps[w.stepIndex()].system
	}
}

// knockArrow draws a knockback as the distance that it has still to go.
func knockArrow(from vec, k roles.Knockback, label string, wrong bool) Arrow {
	return Arrow{From: from, By: k.Velocity.Scale(k.Left), Label: label, Wrong: wrong}
}
