package checks

import (
	"cmp"
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// jitter finds a body that shakes on the spot.
//
// For example, an enemy steps 3 towards a player who is 1 away, overshoots, and steps back, in every frame.
//
// It lets pass what has no collider, such as a camera, a zigzag that turns by a right angle or less, and what its excuses name.
var jitter = check{
	Info: Info{
		Name:  "jitter",
		Finds: "The end-of-frame position reverses direction on 6 frames in a row.",
		Cure:  "Something overshoots: measure each overlap again before correcting it, and stop a chaser short of its target.",
	},
	needs:   []need{needPositions, needColliders},
	excuses: []*Excuse{followsInput, subPixel},
	start:   func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&jitterCheck{pass: p}).endFrame} },
}

var subPixel = &Excuse{"sub-pixel", "It is a sensor that belongs to nobody, such as debris, and shakes by less than a quarter of a pixel."}

const (
	// jitterFrames is a tenth of a second, from which a shake can be seen.
	jitterFrames = 6
	// faintShake is too little to see, in pixels.
	faintShake = 0.25
	// leastSprite is in pixels too. A smaller body suggests a game that counts in tiles or metres.
	leastSprite = 3
)

type jitterCheck struct {
	*pass
	shakes perEntity[spell]
}

func (c *jitterCheck) endFrame() {
	for _, e := range c.Moved {
		now, last := e.Travel(), e.LastTravel()
		if now.Dot(last) >= 0 || !c.isSteady(e) || e.Jumped == c.Tick-1 {
			continue
		}
		// Printing few decimals never makes a steady move turn back.
		least := max(c.Tolerances.Jitter*e.Side, world.FloatNoise(&e.Body))
		if min(now.Dot(now), last.Dot(last)) <= least*least {
			continue
		}
		// A part that shakes only because its owner does is judged as the owner.
		if whole := c.WholeOf(e); whole != e && whole.Collider != nil && world.Resembles(now, whole.Travel(), least) {
			continue
		}
		s := c.shakes.of(e)
		if s.add(c.Tick, c.given(followsInput, c.FollowsInput(now, last))) {
			s.first = c.Writer(e.Moves)
		}
		if excuse, lasted := s.lasted(jitterFrames); lasted {
			c.reportUnless(cmp.Or(excuse, c.given(subPixel, c.isFaint(e))), alone(e), func() Finding { return c.describe(e, s.first) })
		}
	}
}

// isFaint leaves out the bodies that play, since a sprite that is drawn at whole pixels can make a flicker of the least shake.
func (c *jitterCheck) isFaint(e *entity) bool {
	isSubPixel := e.Travel().Len() < faintShake && e.Side >= leastSprite
	return isSubPixel && e.IsSensor() && !e.IsPart && !e.HasHealth && c.IsRealGame()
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
