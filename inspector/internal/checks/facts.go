package checks

import (
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

// This file holds the questions that several checks ask about a body.

// isSteady reports whether an entity has a collider, and a path in this frame that can be judged.
func (p *pass) isSteady(e *entity) bool {
	return e.Collider != nil && !e.Dead && !e.Piled && e.Jumped != p.Tick && e.Born != p.Tick && !p.AfterGap
}

// isOwnMove reports whether the world puts a step's move down to the body's velocity or its knockback.
func (p *pass) isOwnMove(e *entity, step int) bool {
	m := p.MoveOf(e, step)
	return m.IsOwn() && m.Fit != world.Shorter && m.Fit != world.Partly
}

func (p *pass) wasTeleported(e *entity) bool {
	return slices.ContainsFunc(e.Moves, func(m world.Write) bool { return p.MoveOf(e, m.Step).Cause == world.Teleport })
}

// hits counts this frame's Damaged events for a victim.
func (p *pass) hits(victim *entity) int {
	s := p.shared
	if s.hitsTick != p.Tick {
		s.hitsTick, s.hits = p.Tick, map[value.ID]int{}
		for _, d := range p.Damage {
			s.hits[d.Victim]++
		}
	}
	return s.hits[victim.ID]
}

func (p *pass) isHurt(e *entity) bool { return p.hits(e) > 0 }

// health is infinite for an entity that has none.
func (p *pass) health(e *entity) float64 {
	if hp, ok := p.Value(roles.Health, e).Float(); ok {
		return hp
	}
	return math.Inf(1)
}

// isFreeToMove reports whether a body could go some way without getting deeper into a wall.
func (p *pass) isFreeToMove(e *entity, way vec, distance float64) bool {
	there := e.Moved(way.Scale(distance))
	var room [8]*entity
	for _, solid := range p.SolidsNear(e, there.Area(), room[:0]) {
		then, _ := world.Nearest(&there, &solid.Body, 0, p.Rule.Block)
		if then.Depth() <= distance/4 {
			continue
		}
		now, _ := world.Nearest(&e.Body, &solid.Body, 0, p.Rule.Block)
		if then.Depth() > now.Depth()+distance/4 {
			return false
		}
	}
	return true
}

// bodyInTheWay reports whether a body that is not solid touches an entity on one side, and can block it.
func (p *pass) bodyInTheWay(e *entity, way vec, near *[]*entity) bool {
	skin := p.Skin(&e.Body)
	blocks := func(other *entity) bool {
		g, touches := world.Nearest(&e.Body, &other.Body, skin, p.Rule.Block)
		return other != e && touches && g.Normal.Dot(way) < -world.Aslant
	}
	// In a crowd it is nearly always one that the game has named, which spares indexing all that move.
	for k := range p.ContactsOf(e) {
		if other := k.Other(e); !other.Solid && !other.Dead && blocks(other) {
			return true
		}
	}
	*near = p.OthersIn(e.Area().Grown(skin), (*near)[:0])
	return slices.ContainsFunc(*near, blocks)
}
