package checks

import (
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

const rattleFrames = 4

var rattle = check{
	Info: Info{
		Name:  "rattle",
		Finds: "A body's velocity is reversed on 4 frames in a row, each of which it ends inside a solid.",
		Cure:  "Reflect a velocity only while it points into the solid, and push the body clear in the same step.",
	},
	needs: wallsAnd(needVelocities),
	start: func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&rattleCheck{pass: p}).endFrame} },
}

type rattleCheck struct {
	*pass
	rattles perEntity[shake]
}

func (c *rattleCheck) endFrame() {
	for _, n := range c.Encounters() {
		e := n.Body
		reversal, ok := c.reversal(e)
		if !ok || !c.isSteady(e) {
			continue
		}
		for x := range n.Stopping() {
			if x.Depth() > c.Slop(&e.Body, &x.Solid.Body) {
				c.extend(e, x, reversal)
				break
			}
		}
	}
}

// reversal finds the write that left one part of a velocity turned round, at much the same speed.
func (c *rattleCheck) reversal(e *entity) (world.Write, bool) {
	for _, axis := range axes {
		was, now := e.VelocityBefore(0).Dot(axis), e.Velocity.Dot(axis)
		slower, faster := min(math.Abs(was), math.Abs(now)), max(math.Abs(was), math.Abs(now))
		if was*now >= 0 || 2*slower < faster || slower*c.Dt <= c.Tolerances.Jitter*e.Side {
			continue
		}
		for _, w := range slices.Backward(e.Steers) {
			if w.From.Dot(axis)*now <= 0 {
				return w, true
			}
		}
	}
	return world.Write{}, false
}

func (c *rattleCheck) extend(e *entity, x *world.Wall, reversal world.Write) {
	s := c.rattles.of(e)
	// A player who turns on every frame, sunk a little into the floor, is not rattling.
	if c.InputChanged == c.Tick && x.Depth() < c.Tolerances.Penetration*e.Side {
		return
	}
	if s.isBroken(c.Tick) {
		s.first = c.MomentOf(reversal.Step)
	}
	if s.extend(c.Tick) < rattleFrames {
		return
	}
	c.report(alone(e), func() Finding {
		message := fmt.Sprintf("%s rattled %s deep in %s: %s turned its velocity from %v to %v and back, on %s in a row.",
			c.Name(e.ID), text.Number(x.Depth()), c.wallName(x), s.first.Actor(), reversal.From, reversal.To, text.Count(rattleFrames, "frame"))
		return finding(s.first, message, Evidence{
			Outlines: []world.Body{e.Body, wallOutline(x)},
			Arrows:   []Arrow{velocityArrow(e, reversal.From, "before", true), velocityArrow(e, reversal.To, "after", true), {From: e.Middle(), By: x.MTV(), Label: "the way out"}},
		}, e, x.Solid)
	})
}
