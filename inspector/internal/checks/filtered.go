package checks

import (
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
)

// filteredOut finds a body that goes through a solid because of a filter.
//
// For example, a door is put on a new layer, and the player's mask is never given it.
//
// It lets pass projectiles, and what its excuses name.
var filteredOut = check{
	Info: Info{
		Name:  "filtered-out",
		Finds: "A body that other solids stop goes through one, because of layers, masks, groups or a list of tested pairs.",
		Cure:  "Add the solid's layer to the body's mask (and the other way round, in most engines), or list the pair.",
		Hint:  true,
	},
	needs:   []need{needPositions, needColliders, needSolids},
	excuses: []*Excuse{ghost, switchedMask},
	start: func(p *pass) world.Hooks {
		return world.Hooks{EndFrame: (&filterCheck{pass: p, told: map[filteredPair]bool{}}).endFrame}
	},
}

var (
	ghost        = &Excuse{"ghost", "No solid has ever stopped it."}
	switchedMask = &Excuse{"switched-mask", "Such a solid stopped it before its mask changed, as for a dash or a drop through a platform."}
)

// mostFilters bounds the kinds of solid that one body is remembered to have been stopped by.
const mostFilters = 8

type filterCheck struct {
	*pass
	bodies perEntity[*filterRecord]
	told   map[filteredPair]bool
}

type filterRecord struct {
	stoppedBy []world.Filter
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
		r := *c.bodies.of(n.Body)
		if r == nil {
			r = &filterRecord{}
			*c.bodies.of(n.Body) = r
		}
		for x := range c.Touching(n) {
			if len(r.stoppedBy) < mostFilters && !slices.Contains(r.stoppedBy, x.B.Shape.Filter) {
				r.stoppedBy = append(r.stoppedBy, x.B.Shape.Filter)
			}
		}
		for i := range n.Walls {
			if x := &n.Walls[i]; isFiltered(x.Excluded) {
				c.consider(n.Body, x, r)
			}
		}
	}
}

func isFiltered(x world.Exclusion) bool {
	return x == world.Unlisted || x == world.Grouped || x == world.Masked
}

func (c *filterCheck) consider(e *entity, x *world.Wall, r *filterRecord) {
	pair := filteredPair{x.A.Shape.Filter, x.B.Shape.Filter, e.Kind, x.Solid.Kind}
	if c.told[pair] || x.Open || x.A.Part != e.Main || len(e.Moves) == 0 {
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
	// A group names the few bodies that are to be spared, so being in one does not make a ghost.
	inGroup := x.Excluded == world.Grouped
	f.judge = func() verdict { return verdict{excuse: c.given(ghost, len(r.stoppedBy) == 0 && !inGroup)} }
	switched := c.given(switchedMask, x.Excluded != world.Unlisted && slices.Contains(r.stoppedBy, pair.solid))
	c.reportUnless(switched, both(e, x.Solid), func() Finding { return f })
	c.told[pair] = switched == nil && (inGroup || len(r.stoppedBy) > 0)
}

func bits(set uint64) string {
	if set == math.MaxUint64 {
		return "all"
	}
	return fmt.Sprintf("%#x", set)
}
