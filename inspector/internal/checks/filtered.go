package checks

import (
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
)

var filteredOut = check{
	Info: Info{
		Name:  "filtered-out",
		Finds: "A body that other solids stop goes through one, because of layers, masks, groups or a list of tested pairs.",
		Cure:  "Add the solid's layer to the body's mask (and the other way round, in most engines), or list the pair.",
		Hint:  true,
	},
	needs: []need{needPositions, needColliders, needSolids},
	start: func(p *pass) world.Hooks {
		return world.Hooks{EndFrame: (&filterCheck{pass: p, told: map[filteredPair]bool{}}).endFrame}
	},
}

// mostFilters bounds the kinds of solid that one body is remembered to have been stopped by.
const mostFilters = 8

type filterCheck struct {
	*pass
	bodies perEntity[filterRecord]
	told   map[filteredPair]bool
}

type filterRecord struct {
	stoppedBy []world.Filter
	// held waits for some solid to stop the body, as one that nothing stops is a ghost.
	held     *Finding
	heldPair filteredPair
}

// A filteredPair stands for all the pairs that miss each other for the same reason.
type filteredPair struct {
	body, solid         world.Filter
	bodyKind, solidKind uint64
}

func (c *filterCheck) endFrame() {
	for _, n := range c.Encounters() {
		if n.Body.Projectile || !c.isSteady(n.Body) {
			continue
		}
		r := c.bodies.of(n.Body)
		for x := range c.Touching(n) {
			if len(r.stoppedBy) < mostFilters && !slices.Contains(r.stoppedBy, x.B.Shape.Filter) {
				r.stoppedBy = append(r.stoppedBy, x.B.Shape.Filter)
			}
		}
		for i := range n.Walls {
			if x := &n.Walls[i]; r.held == nil && x.Excluded >= world.Unlisted {
				c.consider(n.Body, x, r)
			}
		}
		if r.held != nil && len(r.stoppedBy) > 0 {
			if !c.told[r.heldPair] {
				c.add(func() Finding { return *r.held })
			}
			c.told[r.heldPair], r.held = true, nil
		}
	}
}

func (c *filterCheck) consider(e *entity, x *world.Wall, r *filterRecord) {
	pair := filteredPair{x.A.Shape.Filter, x.B.Shape.Filter, e.Kind, x.Solid.Kind}
	// A mask that has changed since such a solid stopped the body is a dash, or a drop through a platform.
	switched := x.Excluded != world.Unlisted && slices.Contains(r.stoppedBy, pair.solid)
	if c.told[pair] || switched || x.Open || x.A.Part != e.Main || len(e.Moves) == 0 {
		return
	}
	if deepest := x.Closest(world.OffsetBefore(e, x.Solid, 0), e.Position.Sub(x.Solid.Position)); -deepest.Gap <= c.Tolerances.Graze*e.Side {
		return
	}
	why := fmt.Sprintf("it has layer %s and mask %s, and the solid layer %s and mask %s", bits(pair.body.Layer), bits(pair.body.Mask), bits(pair.solid.Layer), bits(pair.solid.Mask))
	switch x.Excluded {
	case world.Grouped:
		why = fmt.Sprintf("both are in group %d", pair.body.Group)
	case world.Unlisted:
		why = "the game does not test this pair"
	}
	f := finding(c.Writer(e.Moves), fmt.Sprintf("%s went into %s, though other solids stop it: %s.", c.Name(e.ID), c.wallName(x), why),
		Evidence{Path: e.Path(), Outlines: []world.Body{e.Body, wallOutline(x)}}, e, x.Solid)
	r.held, r.heldPair = &f, pair
}

func bits(set uint64) string {
	if set == math.MaxUint64 {
		return "all"
	}
	return fmt.Sprintf("%#x", set)
}
