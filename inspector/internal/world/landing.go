package world

import (
	"math"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Landing is where a knockback ends if nothing pushes it aside.
type Landing struct {
	// Reach is the way still to go, and Blocked is set if a solid cuts that short.
	Reach   Vec
	Blocked bool
}

// The switches by which a game on ecs says that a knockback's last step is cut to the time left, and that solids stop it.
const (
	clampRule = "Setup.rules.clampKnockback"
	sweepRule = "Setup.rules.sweep"
)

// LandingOf foretells the end of a running knockback that has a timer.
func (w *World) LandingOf(e *Entity) Landing {
	seconds := e.Knock.Left
	if !w.Cursor.Get(value.World, clampRule).Truthy() {
		seconds = w.Dt * ticksLeft(seconds, w.Dt, w.Value(roles.KnockbackTime, e).Kind() == value.Float32)
	}
	move := e.Knock.Velocity.Scale(seconds)
	if e.Collider == nil || !InWorld(move) || !w.Cursor.Get(value.World, sweepRule).Truthy() {
		return Landing{Reach: move}
	}
	return w.slide(e, move)
}

// ticksLeft counts down in the game's own precision, since rounding decides
// whether there is one more tick: 0.1 s at 60 Hz lasts seven.
func ticksLeft(left, dt float64, single bool) (ticks float64) {
	const mostCounted = 1000
	if left > mostCounted*dt {
		return math.Ceil(left / dt)
	}
	for ; left > 0; ticks++ {
		if single {
			left = float64(float32(left) - float32(dt))
		} else {
			left -= dt
		}
	}
	return ticks
}

// slide stops a move at a solid, and takes the rest along its face.
func (w *World) slide(e *Entity, move Vec) (l Landing) {
	const mostSlides = 3
	// Sinking in a little keeps a body that rests against a wall from catching on it.
	sink := 1e-4 * e.Side
	solids := w.SolidsIn(e.Area().Grown(move.Len()), nil)
	for range mostSlides {
		first := Pass{Time: 1}
		for _, solid := range solids {
			from := e.Position.Add(l.Reach).Sub(solid.Position)
			if hit, ok := Sweep(&e.Body, from, from.Add(move), &solid.Body, -sink, w.Rule.Block); ok && hit.Time < first.Time && move.Dot(hit.Normal) < 0 {
				first = hit
			}
		}
		l.Reach = l.Reach.Add(move.Scale(first.Time)).Add(first.Normal.Scale(sink))
		if first.Time == 1 {
			break
		}
		along := first.Normal.Perp()
		move, l.Blocked = along.Scale(move.Dot(along)*(1-first.Time)), true
	}
	if l.Blocked && l.Reach.Len() < 2*sink {
		l.Reach = Vec{}
	}
	return l
}
