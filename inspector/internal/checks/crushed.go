package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// crushed finds a body that is left with no room between two solids.
//
// For example, a lift comes down on the player, and the game does nothing about it.
//
// It lets pass a body that is moved aside, one-way platforms, and what its excuses name.
var crushed = check{
	Info: Info{
		Name:  "crushed",
		Finds: "A moving solid presses a body into another solid, and the body is neither hurt nor moved aside.",
		Cure:  "Decide what a crush does: stop or turn the solid, slide the body out sideways, or destroy it. No push can satisfy both solids.",
	},
	needs:   needWalls,
	excuses: []*Excuse{harmed},
	start:   func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&crushCheck{pass: p}).endFrame} },
}

var (
	harmed = &Excuse{"harmed", "The game hurt it, destroyed it or put it elsewhere."}
)

// crushFrames gives a game time to answer a crush.
const crushFrames = 3

type crushCheck struct {
	*pass
	crushes watchlist[crush]
	near    []*entity
}

// A crush is a run of frames in which a body had too little room between two solids.
type crush struct {
	streak
	first       world.Moment
	press, back world.Wall
	evidence    Evidence
	// lack is the most room that it has lacked, and health what it had at first.
	lack, health float64
	harmed       bool
}

func (c *crushCheck) endFrame() {
	for _, n := range c.Encounters() {
		if c.isSteady(n.Body) {
			c.measure(n)
		}
	}
	c.crushes.keepIf(func(e *entity, s *crush) bool {
		s.harmed = s.harmed || e.Dead || e.Jumped == c.Tick || c.isHurt(e) || c.health(e) < s.health
		// A fast press is over in a frame or two, and the frame after shows whether the game had an answer.
		poppedOut := s.last != c.Tick && s.lack > 2*c.Tolerances.Graze*s.evidence.Outlines[0].Side
		if (s.frames >= crushFrames && s.last == c.Tick) || poppedOut {
			c.reportUnless(c.given(harmed, s.harmed), alone(e), func() Finding { return c.describe(e, s) })
		}
		return s.last == c.Tick
	})
}

// measure asks whether the way out of one solid leads straight into another.
func (c *crushCheck) measure(n world.Encounter) {
	e, least := n.Body, c.Tolerances.Penetration*n.Body.Side
	for x := range n.Stopping() {
		if x.Depth() <= least/2 || !x.B.OneWay.IsZero() {
			continue
		}
		out := e.Moved(x.MTV())
		c.near = c.SolidsIn(out.Area(), c.near[:0])
		for _, other := range c.near {
			g, _ := world.Nearest(&out, &other.Body, 0, c.Rule.Block)
			if other != x.Solid && g.Normal.Dot(x.Normal) < -world.Facing && g.B.OneWay.IsZero() && g.Depth() > least+c.PairNoise(&out, &other.Body) {
				c.extend(e, *x, world.Wall{Gap: g, Solid: other}, g.Depth())
				return
			}
		}
	}
}

func (c *crushCheck) extend(e *entity, press, back world.Wall, lack float64) {
	s := c.crushes.of(e)
	if s == nil {
		inwards := func(x world.Wall) float64 { return x.Solid.Travel().Dot(x.Normal) }
		if inwards(back) > inwards(press) {
			press, back = back, press
		}
		if inwards(press)+inwards(back) <= 0 || !c.isSteady(press.Solid) {
			return
		}
		s = c.crushes.put(e, crush{first: c.Writer(press.Solid.Moves), press: press, back: back, health: c.health(e), evidence: Evidence{
			Outlines: []world.Body{e.Body, wallOutline(&press), wallOutline(&back)},
			Arrows:   []Arrow{{From: e.Middle(), By: press.Normal.Scale(e.Side), Label: "pressed", Wrong: true}},
		}})
	}
	s.extend(c.Tick)
	s.lack = max(s.lack, lack)
}

func (c *crushCheck) describe(e *entity, s *crush) Finding {
	message := fmt.Sprintf("%s was pressed into %s by %s, which %s went on moving until the gap was %s too narrow for it.",
		c.Name(e.ID), c.wallName(&s.back), c.wallName(&s.press), s.first.Actor(), text.Number(s.lack))
	return finding(s.first, message, s.evidence, e, s.press.Solid, s.back.Solid)
}
