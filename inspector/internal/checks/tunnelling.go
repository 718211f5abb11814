package checks

import (
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

// tunnelling finds a body that is on one side of a wall in one frame, and on the other in the next.
//
// For example, a bullet that flies 60 a frame meets a wall that is 8 thick.
//
// It lets pass a graze, a cut corner, a move that is undone in the same frame, and what its excuses name.
var tunnelling = check{
	Info: Info{
		Name:  "tunnelling",
		Finds: "A collider passes through a solid, or a projectile through a body, and the game reports no collision between them.",
		Cure:  "Sweep the move against solids, or split it into steps shorter than the thinnest wall.",
	},
	needs:   needWalls,
	excuses: []*Excuse{teleport, dropThrough, noticed, destroyed, outran, neverBlocked, dead, deathFall, climbing},
	start:   func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&tunnellingCheck{pass: p}).endFrame} },
}

var (
	outran = &Excuse{"outran", "Its target moved on ahead of it in the same frame, so a game that tests once a frame sees no hit."}
)

type tunnellingCheck struct {
	*pass
	near []*entity
}

func (c *tunnellingCheck) endFrame() {
	c.reportCrossings(describeTunnelling, tunnelled, permitted)
	for _, e := range c.Moved {
		if e.Projectile && !e.Solid && e.Collider != nil && !e.Dead && !e.Piled && e.Jumped != c.Tick && !c.AfterGap {
			c.followShot(e)
		}
	}
}

func describeTunnelling(p *pass, c *crossing) Finding {
	how := ", when"
	if c.began != p.Tick {
		how = ", and was inside it for only one frame:"
	}
	message := fmt.Sprintf("%s passed through %s, %s%s %s carried it %s in one step, and the game reported no collision between them.",
		p.Name(c.body.ID), p.wallName(&c.wall), c.thickness(), how, c.carrier.Actor(), text.Number(c.carrier.By().Len()))
	return finding(c.carrier.Moment, message, c.evidence(&c.carrier, p.Tick), c.body, c.wall.Solid)
}

// followShot looks for bodies that a projectile was on one side of, and then on the other.
func (c *tunnellingCheck) followShot(shot *entity) {
	if shot.Travel().Len() <= shot.Side {
		return
	}
	c.near = c.OthersIn(shot.SweptArea(), c.near[:0])
	for _, target := range c.near {
		if target.Projectile || world.Related(&shot.Body, &target.Body) || !c.isSteady(target) || target.Piled {
			continue
		}
		if leg, ok := c.skipped(shot, target); ok {
			c.reportUnless(c.given(outran, !c.crossedInLine(shot, target)), both(shot, target), func() Finding { return c.describeShot(shot, target, leg) })
		}
	}
}

// skipped finds the leg on which a shot went right through a body, if the two overlapped at no step and nothing was reported.
func (c *tunnellingCheck) skipped(shot, target *entity) (through world.Leg, ok bool) {
	if c.Met(shot, target) {
		return through, false
	}
	meet, overlaps := c.Rule.Meet, func(offset vec) bool {
		return depthAfter(offset.Sub(shot.Position.Sub(target.Position)), shot.Body, target.Body) > 0
	}
	for _, l := range world.Legs(shot, target, nil) {
		if overlaps(l.From) || overlaps(l.To) {
			return through, false
		}
		// A cut corner is as deep as the shot is wide, so the depth must be a good part of the target as well.
		deepest, near := world.Closest(&shot.Body, l.From, l.To, &target.Body, 0, meet)
		if near && deepest.Depth() > c.Tolerances.Graze*(shot.Side+target.Side) && !l.Own.IsZero() {
			through, ok = l, true
		}
	}
	hasHit := c.MetLastFrame(shot, target) || slices.ContainsFunc(c.Damage, func(d world.Damage) bool { return d.Source == shot.ID })
	return through, ok && !hasHit
}

// crossedInLine reports whether the two meet on the straight way from where they began the frame to where they ended it.
func (c *tunnellingCheck) crossedInLine(shot, target *entity) bool {
	_, meets := world.Sweep(&shot.Body, world.OffsetBefore(shot, target, 0), shot.Position.Sub(target.Position), &target.Body, 0, c.Rule.Meet)
	return meets
}

func (c *tunnellingCheck) describeShot(shot, target *entity, l world.Leg) Finding {
	when := c.MomentOf(l.Step)
	message := fmt.Sprintf("%s passed through %s, which is %s thick, when %s carried it %s in one step: they never overlapped, and the game reported no contact.",
		c.Name(shot.ID), c.Name(target.ID), text.Number(target.Main.Extent(l.By().Unit())), when.Actor(), text.Number(l.Own.Len()))
	f := finding(when, message, Evidence{
		Path: shot.Path(), Outlines: []world.Body{shot.Before(0), shot.Body, target.Body},
		Arrows: []Arrow{{From: shot.Before(l.Step).Middle(), By: l.Own, Label: when.Actor(), Wrong: true}},
	}, shot, target)
	f.Cure = "Sweep a projectile against bodies as well as solids, or cast a ray along its move."
	// Without masks, nothing says that the shot was meant to hit this body and not to pass its friends, or a trigger.
	f.Hint = target.IsSensor() || !c.Lens.Knows(roles.Mask)
	return f
}
