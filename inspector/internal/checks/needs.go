package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

// A need returns the thing that a recording lacks, or "" if it has it.
type need func(*world) string

func lacking(w *world, needs []need) string {
	for _, n := range needs {
		if lacks := n(w); lacks != "" {
			return lacks
		}
	}
	return ""
}

func needRole(what string, role roles.Role) need {
	return func(w *world) string {
		if w.lens.Knows(role) {
			return ""
		}
		return fmt.Sprintf("%s (the role %s, looked for at %s)", what, role, text.Quote(w.lens.Path(role)))
	}
}

func needEvent(what string, kind roles.EventKind) need {
	return func(w *world) string {
		if w.lens.KnowsEvent(kind) {
			return ""
		}
		return what
	}
}

var (
	needPositions   = needRole("positions", roles.Position)
	needSolids      = needRole("solids", roles.Solid)
	needProjectiles = needRole("projectiles", roles.Projectile)
	needVelocities  = needRole("velocities", roles.Velocity)
	needKnockbacks  = needRole("knockback velocities", roles.KnockbackVelocity)
	needTimers      = needRole("knockback timers", roles.KnockbackTime)
	needCollisions  = needEvent("Collision events", roles.Collision)
	needDamage      = needEvent("Damaged events", roles.Damaged)
)

func needColliders(w *world) string {
	if w.lens.Knows(roles.Radius) {
		return ""
	}
	return needRole("colliders", roles.Size)(w)
}

func needMTVs(w *world) string {
	if w.seen.contact && !w.seen.mtv {
		return "mtv field in its Collision events"
	}
	return ""
}

func needReporter(w *world) string {
	for _, s := range w.systems {
		if s.reports {
			return ""
		}
	}
	return "system that reports overlaps as Collision events"
}

func needEvents(w *world) string {
	for _, layout := range w.cursor.Recording().Layouts() {
		if layout.IsEvent {
			return ""
		}
	}
	return "events"
}
