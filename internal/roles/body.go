package roles

import (
	"math"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// Vec is a point or vector of a recorded game.
type Vec = plane.Vec

// Bits reads Layer or Mask, which is all ones where there is none.
func (l *Lens) Bits(r Role, s *tape.State, slot tape.Slot) uint64 {
	if n, ok := l.Value(r, s, slot).Integer(); ok {
		return n
	}
	return math.MaxUint64
}

// A Knockback is a push that an entity is under.
type Knockback struct {
	Velocity Vec
	// Left is the time left, if Timed.
	Left  float64
	Timed bool
}

// Knockback reads an entity's running knockback. A game that keeps the fields
// on every entity has none while the timer, or failing that the velocity, is zero.
func (l *Lens) Knockback(s *tape.State, slot tape.Slot) (k Knockback, running bool) {
	k.Velocity, _ = l.Vector(KnockbackVelocity, s, slot)
	k.Left, k.Timed = l.Number(KnockbackTime, s, slot)
	if k.Timed {
		return k, k.Left > 0
	}
	return k, k.Velocity != Vec{}
}
