package checks

import (
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// rattle finds a body that is caught in a solid, with its velocity turned round in every frame.
//
// For example, a ball goes 3 into a paddle, is reflected, is still inside a frame later, and is reflected back in.
//
// It lets pass turning round along a floor that the body has only sunk into, and what its excuses name.
var rattle = check{
	Info: Info{
		Name:  "rattle",
		Finds: "A body's velocity is reversed on 4 frames in a row, each of which it ends inside a solid.",
		Cure:  "Reflect a velocity only while it points into the solid, and push the body clear in the same step.",
	},
	needs:   wallsAnd(needVelocities),
	excuses: []*Excuse{followsInput},
	start:   func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&rattleCheck{pass: p}).endFrame} },
}

// rattleFrames is two trips in and out, since one may be a bounce in a corner.
const rattleFrames = 4

type rattleCheck struct {
	*pass
	rattles perEntity[spell]
}

func (c *rattleCheck) endFrame() {
	for _, n := range c.Encounters() {
		e := n.Body
		if len(e.Steers) == 0 || !c.isSteady(e) {
			continue
		}
		for x := range n.Stopping() {
			if x.Depth() == 0 || x.Depth() <= c.Slop(&e.Body, &x.Solid.Body) {
				continue
			}
			reversal, reversed := c.reversal(e, x.Normal)
			// A paddle's end reflects along the face that the ball came in by, which need not be the nearest.
			if !reversed && x.Depth() > c.Skin(&e.Body) {
				reversal, reversed = c.reversal(e, x.Normal.Perp())
			}
			if reversed {
				c.extend(e, x, reversal)
				break
			}
		}
	}
}

// reversal finds the write that left a velocity turned round along a direction, at no less than half the speed and no more than twice.
func (c *rattleCheck) reversal(e *entity, along vec) (world.Write, bool) {
	was, now := e.VelocityBefore(0).Dot(along), e.Velocity.Dot(along)
	slower, faster := min(math.Abs(was), math.Abs(now)), max(math.Abs(was), math.Abs(now))
	if was*now >= 0 || 2*slower < faster || slower*c.Dt <= c.Tolerances.Jitter*e.Side {
		return world.Write{}, false
	}
	for _, w := range slices.Backward(e.Steers) {
		if w.From.Dot(along)*now <= 0 {
			return w, true
		}
	}
	return world.Write{}, false
}

func (c *rattleCheck) extend(e *entity, x *world.Wall, reversal world.Write) {
	s := c.rattles.of(e)
	if s.add(c.Tick, c.given(followsInput, c.FollowsInput(reversal.To, reversal.From))) {
		s.first = c.MomentOf(reversal.Step)
	}
	excuse, lasted := s.lasted(rattleFrames)
	if !lasted {
		return
	}
	c.reportUnless(excuse, alone(e), func() Finding {
		message := fmt.Sprintf("%s rattled %s deep in %s: %s turned its velocity from %v to %v and back, on %s in a row.",
			c.Name(e.ID), text.Number(x.Depth()), c.wallName(x), s.first.Actor(), reversal.From, reversal.To, text.Count(rattleFrames, "frame"))
		return finding(s.first, message, Evidence{
			Outlines: []world.Body{e.Body, wallOutline(x)},
			Arrows: []Arrow{
				velocityArrow(e, reversal.From, "before", true), velocityArrow(e, reversal.To, "after", true),
				{From: e.Middle(), By: x.MTV(), Label: "the way out"},
			},
		}, e, x.Solid)
	})
}
