package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

const jitterFrames = 6

var jitter = check{
	Info: Info{
		Name:  "jitter",
		Finds: "The end-of-frame position reverses direction on 6 frames in a row.",
		Cure:  "Something overshoots: measure each overlap again before correcting it, and stop a chaser short of its target.",
	},
	needs: []need{needPositions, needColliders},
	start: func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&jitterCheck{pass: p}).endFrame} },
}

type jitterCheck struct {
	*pass
	shakes perEntity[shake]
}

// A shake is a run of frames on which a body turned back.
type shake struct {
	streak
	first world.Moment
}

func (c *jitterCheck) endFrame() {
	for _, e := range c.Moved {
		now, last := e.Travel(), e.LastTravel()
		if now.Dot(last) >= 0 || !c.isSteady(e) || e.Jumped == c.Tick-1 {
			continue
		}
		// Printing few decimals never makes a steady move turn back.
		least := max(c.Tolerances.Jitter*e.Side, world.FloatNoise(&e.Body))
		if min(now.Dot(now), last.Dot(last)) <= least*least || c.followsInput(e) {
			continue
		}
		s := c.shakes.of(e)
		if s.isBroken(c.Tick) {
			s.first = c.Writer(e.Moves)
		}
		if s.extend(c.Tick) >= jitterFrames {
			c.report(alone(e), func() Finding { return c.describe(e, s.first) })
		}
	}
}

// followsInput reports a turn that the player may have asked for, since a trembling hand is not the game's jitter.
func (c *jitterCheck) followsInput(e *entity) bool {
	return c.InputChanged+1 >= c.Tick && (!e.HasVelocity || e.Velocity.Dot(e.VelocityBefore(0)) <= 0 && len(e.Steers) > 0)
}

func (c *jitterCheck) describe(e *entity, first world.Moment) Finding {
	turn := e.Before(0)
	message := fmt.Sprintf("%s shook back and forth by about %s, turning round on %s in a row.",
		c.Name(e.ID), text.Number((e.Travel().Len()+e.LastTravel().Len())/2), text.Count(jitterFrames, "frame"))
	return finding(first, message, Evidence{
		Path:     []vec{turn.Middle().Sub(e.LastTravel()), turn.Middle(), e.Middle()},
		Outlines: []world.Body{turn, e.Body},
	}, e)
}
