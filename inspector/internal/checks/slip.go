package checks

import (
	"fmt"
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// platformSlip finds a rider that follows its platform a frame late.
//
// For example, the player is carried before the platform has moved, and so slides whenever that turns.
//
// It lets pass a rider that walks, and a slip too small to see.
var platformSlip = check{
	Info: Info{
		Name:  "platform-slip",
		Finds: "A rider moves just as its platform did a frame earlier, through 3 changes of the platform's speed.",
		Cure:  "Move platforms before their riders, and carry each rider by this frame's move.",
	},
	needs: needWalls,
	start: func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&slipCheck{pass: p}).endFrame} },
}

const (
	// slipFrames of a changing speed tell a lag from a coincidence.
	slipFrames = 3
	// slipFit is how closely the rider must match the platform's last move, as a part of how much that has changed.
	slipFit = 0.05
)

type slipCheck struct {
	*pass
	rides perEntity[*ride]
}

// A ride is a run of frames on one platform. Moves along its face and across it are judged apart, since gravity may keep up with one of them.
type ride struct {
	streak
	platform *entity
	lags     [2]lag
}

// A lag counts the frames that tell the platform's last move from its present one, since the rider last did otherwise.
type lag struct {
	frames   int
	first    world.Moment
	furthest float64
	evidence Evidence
}

func (c *slipCheck) endFrame() {
	for _, n := range c.Encounters() {
		for x := range n.Stopping() {
			e, platform := n.Body, x.Solid
			if platform.EverMoved && c.isSteady(e) && c.isSteady(platform) &&
				x.Distance <= c.Skin(&e.Body)+math.Abs(platform.Travel().Dot(x.Normal)) {
				c.extend(e, x)
				break
			}
		}
	}
}

func (c *slipCheck) extend(e *entity, x *world.Wall) {
	r := *c.rides.of(e)
	if r == nil || r.platform != x.Solid || r.isBroken(c.Tick) {
		r = &ride{platform: x.Solid}
		*c.rides.of(e) = r
	}
	r.extend(c.Tick)
	noise := 2 * c.Noise(&e.Body)
	for i, axis := range [...]vec{x.Normal.Perp(), x.Normal} {
		l := &r.lags[i]
		own, now, last := e.Travel().Dot(axis), x.Solid.Travel().Dot(axis), x.Solid.LastTravel().Dot(axis)
		change := math.Abs(now - last)
		if math.Abs(own-last) > noise+slipFit*change {
			*l = lag{}
			continue
		}
		l.furthest = max(l.furthest, math.Abs(now))
		if change > 2*noise {
			l.frames++
			if l.frames == 1 {
				l.first, l.evidence = c.Writer(e.Moves), Evidence{Outlines: []world.Body{e.Body, wallOutline(x)}, Arrows: []Arrow{
					{From: e.Middle(), By: e.Travel(), Label: "rider", Wrong: true}, {From: x.Solid.Middle(), By: x.Solid.Travel(), Label: "platform"},
				}}
			}
		}
		// An engine's solver may leave a rider behind by less than anyone can see.
		if l.frames >= slipFrames && l.furthest > c.Skin(&e.Body) {
			c.report(alone(e), func() Finding {
				message := fmt.Sprintf("%s rode %s a frame late: %s moved it as the platform had moved the frame before, which put it up to %s out of place.",
					c.Name(e.ID), c.Name(x.Solid.ID), l.first.Actor(), text.Number(l.furthest))
				return finding(l.first, message, l.evidence, e, x.Solid)
			})
		}
	}
}
