package checks

import (
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/value"
)

// doubleHit finds one attack that counts more than once.
//
// For example, a sword does not remember whom it has struck, and hurts in each of the 13 frames of its swing.
//
// It lets pass a swing that hurts several victims once each, a new touch of something that lasts, and what its excuses name.
var doubleHit = check{
	Info: Info{
		Name:  "double-hit",
		Finds: "One projectile hurts more than once, or one swing or one unbroken overlap hurts the same victim more than once.",
		Cure:  "Mark a projectile as spent at its first hit, and skip spent ones: it is not destroyed until later.",
	},
	needs:   []need{needDamage},
	excuses: []*Excuse{pooled, overTime},
	start: func(p *pass) world.Hooks {
		shots, swings := &hitCheck{pass: p, hits: map[*entity]*hit{}}, &swingCheck{pass: p}
		return world.Hooks{EndFrame: func() {
			shots.endFrame()
			swings.endFrame()
		}}
	},
}

var pooled = &Excuse{"pooled", "It was switched off or teleported between its hits, as a projectile from a pool is."}

type hitCheck struct {
	*pass
	hits map[*entity]*hit // by projectile
}

// A hit is a projectile's first.
type hit struct {
	victim   value.ID
	frame    int64
	tick     world.Tick
	reported bool
}

func (c *hitCheck) endFrame() {
	for _, d := range c.Damage {
		shot := c.attackerOf(d)
		if shot == nil || !shot.Projectile {
			continue
		}
		switch first := c.hits[shot]; {
		case first == nil:
			c.hits[shot] = &hit{victim: d.Victim, frame: c.Frame, tick: c.Tick}
		case c.given(pooled, first.tick != c.Tick && shot.Jumped >= first.tick) != nil:
			c.addUnless(pooled, func() Finding { return c.describe(shot, first, d) })
			c.hits[shot] = &hit{victim: d.Victim, frame: c.Frame, tick: c.Tick}
		case !first.reported:
			first.reported = true
			c.add(func() Finding { return c.describe(shot, first, d) })
		}
	}
	for _, e := range c.Died {
		delete(c.hits, e)
	}
}

// attackerOf minds that the id may have gone to another entity later in the frame.
func (c *hitCheck) attackerOf(d world.Damage) *entity {
	e := c.Entity(d.Source)
	if e != nil && e.Born == c.Tick && e.BirthStep > d.Step {
		if i := slices.IndexFunc(c.Died, func(dead *entity) bool { return dead.ID == d.Source }); i >= 0 {
			return c.Died[i]
		}
	}
	return e
}

func (c *hitCheck) describe(shot *entity, first *hit, d world.Damage) Finding {
	when := "in the same frame"
	if first.frame != c.Frame {
		when = fmt.Sprintf("in frame %d", first.frame)
	}
	ids, earlier, now := []value.ID{shot.ID}, "something", "something"
	if first.victim != value.None {
		ids, earlier = append(ids, first.victim), c.Name(first.victim)
	}
	if d.Victim != value.None {
		now = c.Name(d.Victim)
		if d.Victim == first.victim {
			earlier = "it"
		} else {
			ids = append(ids, d.Victim)
		}
	}
	message := fmt.Sprintf("%s damaged %s, having already damaged %s %s.", c.Name(shot.ID), now, earlier, when)
	evidence := outlines(shot, c.Entity(first.victim))
	if d.Victim != first.victim {
		evidence = outlines(shot, c.Entity(first.victim), c.Entity(d.Victim))
	}
	f := finding(c.MomentOf(d.Step), message, evidence)
	f.Entities = ids
	return f
}
