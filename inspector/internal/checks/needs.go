package checks

import (
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A sight is what the checks have been able to see of a recording.
type sight struct {
	*world.World
	*census
}

// A need returns the thing that a recording lacks, or "" if it has it.
type need func(sight) string

func (s sight) lacking(needs []need) string {
	for _, n := range needs {
		if lacks := n(s); lacks != "" {
			return lacks
		}
	}
	return ""
}

// warnings says where the checks were blind in a way that a setting can fix.
func (s sight) warnings() []string {
	if lacks := s.lacking(needWalls); lacks != "" && s.Cursor.Placed() {
		return append([]string{"the checks could not see bodies meet walls: the recording has no " + lacks}, s.Problems...)
	}
	for _, mover := range s.unseen(s.Rule) {
		if s.Rule == world.Both && mover.entity.EverMoved && s.meetsSolid(world.Mover, mover) {
			return append([]string{fmt.Sprintf(`the checks could not see %s meet any solid: its mask has a solid's layer, but no solid's mask has its own. %s`,
				s.Name(mover.entity.ID), `If one direction is enough in this engine, set filter to "either" or "mover"`)}, s.Problems...)
		}
	}
	return slices.Clone(s.Problems)
}

func (s sight) unless(has bool, what string, role roles.Role) string {
	if has {
		return ""
	}
	return fmt.Sprintf("%s (the role %s, looked for at %s)", what, role, text.Quote(s.Lens.Path(role)))
}

func needRole(what string, role roles.Role) need {
	return func(s sight) string { return s.unless(s.Lens.Knows(role), what, role) }
}

func needEvent(what string, kind roles.EventKind) need {
	return func(s sight) string {
		if s.Lens.KnowsEvent(kind) {
			return ""
		}
		return what
	}
}

var (
	needVelocities = needRole("velocities", roles.Velocity)
	needKnockbacks = needRole("knockback velocities", roles.KnockbackVelocity)
	needTimers     = needRole("knockback timers", roles.KnockbackTime)
	needCollisions = needEvent("Collision events", roles.Collision)

	needWalls = []need{needPositions, needColliders, needSolids, needMeetings}
)

// wallsAnd is needWalls and some more.
func wallsAnd(more ...need) []need { return slices.Concat(needWalls, more) }

func needDamage(s sight) string {
	if s.InfersDamage() {
		return ""
	}
	return needEvent("Damaged events or health", roles.Damaged)(s)
}

func needPositions(s sight) string { return s.unless(s.positions, "positions", roles.Position) }

func needColliders(s sight) string { return s.unless(s.colliders, "colliders", roles.Size) }

func needSolids(s sight) string { return s.unless(len(s.solids) > 0, "solids", roles.Solid) }

func needProjectiles(s sight) string { return s.unless(s.projectiles, "projectiles", roles.Projectile) }

func needMeetings(s sight) string {
	switch {
	case len(s.movers) == 0:
		return "collider that is neither solid nor a sensor"
	case len(s.unseen(s.Rule)) == len(s.movers):
		return fmt.Sprintf(`body whose layer and mask let it meet a solid (the setting filter is %q; it may be "both", "either" or "mover")`, s.Rule)
	}
	return ""
}

func needMTVs(s sight) string {
	if s.collisions && !s.mtvs {
		return "mtv field in its Collision events"
	}
	return ""
}

func needReporter(s sight) string {
	if s.AnyReports() {
		return ""
	}
	return "system that reports overlaps as Collision events"
}

func needEvents(s sight) string {
	if slices.ContainsFunc(s.Cursor.Recording().Layouts(), func(l *value.Layout) bool { return l.IsEvent }) {
		return ""
	}
	return "events"
}

func needArtOrParts(s sight) string {
	return s.unless(s.Lens.Knows(roles.Art) || s.Lens.Knows(roles.TilesDrawn) || s.Lens.Knows(roles.Owner), "art", roles.Art)
}

func needArtOrHealth(s sight) string {
	return s.unless(s.Lens.Knows(roles.Visible) || s.Lens.Knows(roles.Health), "art", roles.Art)
}
