package checks

import (
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
)

// mostSamples bounds how many different filters a census tells apart.
const mostSamples = 256

// A census records which kinds of data were seen, so that a report can say which checks could not run.
type census struct {
	positions, colliders, projectiles, collisions, mtvs bool
	// solids and movers hold one body for each filter that blocks, or can be blocked.
	solids, movers map[world.Filter]sample
}

type sample struct {
	entity *entity
	shape  *world.Shape
}

func (c *census) countChanges(w *world.World) {
	for _, e := range w.Changed() {
		if e.Born == w.Tick || e.Jumped == w.Tick {
			c.count(e)
		}
	}
	for i := 0; i < len(w.Contacts) && !c.mtvs; i++ {
		if k := &w.Contacts[i]; !k.Engine {
			c.collisions, c.mtvs = true, k.HasMTV
		}
	}
}

func (c *census) count(e *entity) {
	c.positions, c.projectiles = c.positions || e.Placed, c.projectiles || e.Projectile
	if e.Collider == nil {
		return
	}
	if !c.colliders {
		c.colliders, c.solids, c.movers = true, map[world.Filter]sample{}, map[world.Filter]sample{}
	}
	samples, kinds := c.movers, []*world.Collider{e.Collider}
	if e.Solid {
		samples = c.solids
	}
	if e.Tiles != nil {
		kinds = e.Tiles.Kinds
	}
	for _, kind := range kinds {
		for _, s := range kind.Shapes {
			if _, known := samples[s.Filter]; !known && !s.Disabled && (!s.Sensor || e.Projectile) && len(samples) < mostSamples {
				samples[s.Filter] = sample{e, s}
			}
		}
	}
}

// meetsSolid reports whether a rule for layers and masks lets a mover meet any solid.
func (c *census) meetsSolid(rule world.Rule, mover sample) bool {
	for _, solid := range c.solids {
		a, b := world.Body{Collider: &world.Collider{}}, world.Body{Collider: &world.Collider{}, Solid: true}
		if rule.Meet(a, mover.shape, b, solid.shape) {
			return true
		}
	}
	return false
}

// unseen lists the movers that meet no solid under a rule, in the order of their ids.
func (c *census) unseen(rule world.Rule) (movers []sample) {
	for _, mover := range c.movers {
		if !c.meetsSolid(rule, mover) {
			movers = append(movers, mover)
		}
	}
	slices.SortFunc(movers, func(a, b sample) int { return a.entity.ID.Compare(b.entity.ID) })
	return movers
}
