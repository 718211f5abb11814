package world

import (
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

// An Outcome is what came of an overlap. A later one outranks an earlier.
type Outcome uint8

// The outcomes.
const (
	NoOverlap Outcome = iota
	Unheard
	Handled
	// Spent is one of the two being destroyed, with no harm to the other, as a coin or a shot that hits a wall is.
	Spent
	Hurt
	Killed
)

// A Result is the outcome of a pair's overlap in one frame.
type Result struct {
	Outcome
	// Step is where it happened, and Subject who heard, was hurt or was destroyed. They are set from Handled up.
	Step    int
	Subject *Entity
	// Heard is the game's handler or test that ran for the pair, if one did, and Damage the hit.
	Heard  *Heard
	Damage *Damage
}

// overlapped reports whether two bodies overlapped at any step of this frame, whatever their filters.
func (w *World) overlapped(a, b *Entity) bool {
	if a.Collider == nil || b.Collider == nil || !a.SweptArea().Touches(b.SweptArea()) {
		return false
	}
	near, ok := w.Approach(a, b, nil)
	return ok && !near.Passing && near.Depth() > 0
}

// ResultOf follows a pair through this frame. Engines tell of an overlap a frame late, so the two need not overlap any more.
func (w *World) ResultOf(a, b *Entity) (r Result) {
	_, touched := w.touchedInFrame(a, b)
	if w.overlapped(a, b) {
		r.Outcome = Unheard
	}
	if i := slices.IndexFunc(w.Heard, func(h Heard) bool { return h.isOf(a, b) }); i >= 0 {
		r = Result{Outcome: Handled, Step: w.Heard[i].Step, Subject: w.Heard[i].Listener, Heard: &w.Heard[i]}
	}
	for c := range w.Between(a, b) {
		if r.Outcome < Handled && (!c.Engine || !a.IsSensor() && !b.IsSensor()) {
			r = Result{Outcome: Handled, Step: int(c.Step), Subject: c.A}
		}
	}
	for _, e := range [...]*Entity{a, b} {
		if e.Dead && (touched || r.Outcome >= Handled) {
			r.Outcome, r.Step, r.Subject = Spent, e.Death.Step, e
		}
	}
	for _, pair := range [...][2]*Entity{{a, b}, {b, a}} {
		victim := w.OwnerOf(pair[0])
		if d := w.damageBy(pair[1], victim); d != nil {
			r.Outcome, r.Step, r.Subject, r.Damage = Hurt, d.Step, victim, d
			if victim.Dead || victim.HasHealth && victim.Health <= 0 {
				r.Outcome = Killed
			}
		}
	}
	return r
}

// damageBy finds this frame's hit on a victim by a source, or by the source's owner.
func (w *World) damageBy(source, victim *Entity) *Damage {
	for i := range w.Damage {
		d := &w.Damage[i]
		if d.Victim == victim.ID && d.Source != value.None && (d.Source == source.ID || d.Source == source.Whole()) {
			return d
		}
	}
	return nil
}

// Touched reports whether a body touched another in this frame, or was about to as it was destroyed.
func (w *World) Touched(a, b *Entity) bool {
	_, touched := w.touchedInFrame(a, b)
	return touched
}

// IsInvincible reports whether the game says that an entity, or its owner, cannot be hurt now.
func (w *World) IsInvincible(e *Entity) bool {
	for _, holder := range [...]*Entity{e, w.OwnerOf(e)} {
		protection := w.Value(roles.Invulnerable, holder)
		left, isTimer := protection.Float()
		if isTimer && left > 0 || !isTimer && protection.Truthy() {
			return true
		}
	}
	return false
}

// IsLive reports whether an entity has a shape that is enabled, and that can see or be seen.
func (e *Entity) IsLive() bool {
	if e.Collider == nil || e.Dead {
		return false
	}
	s := e.AnyShape()
	return s != nil && !s.Disabled && s.Layer|s.Mask != 0
}
