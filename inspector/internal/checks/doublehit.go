package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

var doubleHit = check{
	Info: Info{
		Name:  "double-hit",
		Finds: "One projectile is the source of more than one Damaged.",
		Cure:  "Mark a projectile as spent at its first hit, and skip spent ones: it is not destroyed until later.",
	},
	needs: []need{needProjectiles, needDamage},
	start: func(w *world, l *log) hooks {
		c := &hitCheck{world: w, log: l, hits: map[value.ID]*hit{}}
		return hooks{afterStep: c.afterStep, endFrame: c.endFrame}
	},
}

type hitCheck struct {
	*world
	log  *log
	hits map[value.ID]*hit // by projectile
}

// A hit is a projectile's first.
type hit struct {
	victim   value.ID
	frame    int64
	tick     tick
	reported bool
}

func (c *hitCheck) afterStep() {
	for _, life := range c.step.Born {
		delete(c.hits, life.ID)
	}
	for _, event := range c.contacts.damage {
		source, victim := c.lens.Source(event), c.lens.Subject(event)
		if !c.isProjectile(source) {
			continue
		}
		switch first := c.hits[source]; {
		case first == nil || c.recycled(source, first):
			c.hits[source] = &hit{victim: victim, frame: c.frame, tick: c.tick}
		case !first.reported:
			first.reported = true
			c.log.add(func() Finding { return c.describe(source, first, victim) })
		}
	}
}

// isProjectile leaves one that died in an earlier frame to stale-entity.
func (c *hitCheck) isProjectile(id value.ID) bool {
	if s, alive := c.cursor.State().Slot(id); alive {
		return c.lens.Is(roles.Projectile, c.cursor.State(), s)
	}
	g, ok := c.graves.find(id)
	return ok && g.projectile && g.when.pos.Frame == c.frame
}

// recycled reports a projectile from a pool, which has been switched off or teleported since its hit.
func (c *hitCheck) recycled(id value.ID, first *hit) bool {
	s, ok := c.find(id)
	return ok && first.tick != c.tick && c.entities[s].jumped >= first.tick
}

func (c *hitCheck) endFrame() {
	for id := range c.hits {
		if _, alive := c.cursor.State().Slot(id); !alive {
			delete(c.hits, id)
		}
	}
}

func (c *hitCheck) describe(source value.ID, first *hit, victim value.ID) Finding {
	when := "in the same frame"
	if first.frame != c.frame {
		when = fmt.Sprintf("in frame %d", first.frame)
	}
	entities, earlier, now := []value.ID{source}, "something", "something"
	if first.victim != value.None {
		entities, earlier = append(entities, first.victim), c.name(first.victim)
	}
	if victim != value.None {
		if now = c.name(victim); victim == first.victim {
			earlier = "it"
		} else {
			entities = append(entities, victim)
		}
	}
	message := fmt.Sprintf("%s damaged %s, having already damaged %s %s.", c.name(source), now, earlier, when)
	return c.now().finding(message, c.outlines(entities...), entities...)
}
