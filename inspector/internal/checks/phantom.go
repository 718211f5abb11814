package checks

import (
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// phantomContact finds a reported collision between bodies that are apart.
//
// For example, the game tests bounding circles, or positions from the frame before.
//
// It lets pass pairs that touch or crossed, and what its excuses name.
var phantomContact = check{
	Info: Info{
		Name:  "phantom-contact",
		Finds: "A Collision names a pair that neither overlaps nor crossed.",
		Cure:  "Confirm each broad-phase pair with the exact shapes at their current positions, and check that the game and its roles agree on the anchor.",
	},
	needs:   []need{needPositions, needColliders, needCollisions},
	excuses: []*Excuse{withinReach},
	start:   func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&phantomCheck{pass: p}).endFrame} },
}

var (
	withinReach = &Excuse{"within-reach", "The step also moves bodies, and may have brought the two together before it tested them."}
)

type phantomCheck struct {
	*pass
	legs []world.Leg
}

func (c *phantomCheck) endFrame() {
	for d := range c.disputed() {
		if slop := c.Slop(&d.a, &d.b); !d.isWithin(slop) && c.canJudge(d) && !c.met(d, slop) {
			c.reportUnless(c.given(withinReach, c.mayHaveMet(d, slop)), both(d.A, d.B), func() Finding { return c.describe(d) })
		}
	}
}

// mayHaveMet reports a step that moves bodies, and so may have had the two anywhere within their reach when it looked.
func (c *phantomCheck) mayHaveMet(d *dispute, slop float64) bool {
	step := c.Steps[d.step]
	hidesWhere := d.Swept || !d.Stated && (step.Moves || step.Steers)
	return hidesWhere && (c.AfterGap || d.isWithin(slop+c.reach(d, d.A)+c.reach(d, d.B)))
}

func (d *dispute) isWithin(margin float64) bool {
	// Games that test bounds, or one axis at a time, reach that much further at a corner.
	_, near := world.Nearest(&d.a, &d.b, math.Sqrt2*margin, nil)
	return near || math.IsNaN(margin*0)
}

// reach is how far from where it was seen a body can have been during a step.
func (c *phantomCheck) reach(d *dispute, e *entity) float64 {
	own, knocked := c.Drift(e)
	reach := e.MovedBy(c.RunOf(d.step)).Len() + max(own.Len(), e.VelocityBefore(d.step).Len()*c.Dt) + knocked.Len()
	if !e.Solid {
		reach += c.OtherPushes(e, d.MTV)
	}
	return max(reach, e.LastTravel().Len()) // its velocity may have been spent on this very contact
}

// met reports whether the two ran into each other on any reading of the frame's moves.
func (c *phantomCheck) met(d *dispute, slop float64) bool {
	hits := func(from, to vec) bool {
		first, hit := world.Sweep(&d.a, from, to, &d.b, slop, nil)
		parting := first.Time == 0 && to.Sub(from).Dot(first.Normal) > 0
		if hit && parting {
			_, hit = world.Sweep(&d.a, to, to, &d.b, slop, nil)
		}
		return hit
	}
	before := func(step int) vec { return world.OffsetBefore(d.A, d.B, step) }
	first, last := c.RunOf(d.step)
	start, here := before(0), before(d.step)
	if !d.Stated && hits(before(first), before(first)) || hits(start, here) || hits(start, before(last+1)) {
		return true
	}
	c.legs = world.Legs(d.A, d.B, c.legs[:0])
	if slices.ContainsFunc(c.legs, func(l world.Leg) bool { return hits(l.From, l.To) }) {
		return true
	}
	// A system that runs before the moves can only look ahead, or back at the last frame's.
	// A pair that it reported then has been dealt with, though.
	looksBack := start == here && !c.MetLastFrame(d.A, d.B)
	return hits(here, here.Add(c.foreseen(d))) || looksBack && hits(start.Sub(d.A.LastTravel()).Add(d.B.LastTravel()), start)
}

func (c *phantomCheck) describe(d *dispute) Finding {
	when := c.MomentOf(d.step)
	g, _ := world.Nearest(&d.a, &d.b, math.Inf(1), nil)
	message := fmt.Sprintf("%s and %s were %s apart and had not crossed, yet %s reported a Collision between them.",
		c.NameOf(d.A.ID, g.A), c.NameOf(d.B.ID, g.B), text.Number(g.Distance), when.Actor())
	evidence := Evidence{Outlines: []world.Body{d.a.Only(g.A), d.b.Only(g.B)}}
	if d.HasMTV && d.MTV.Finite() {
		evidence.Arrows = []Arrow{{From: evidence.Outlines[0].Middle(), By: d.MTV, Label: "reported MTV", Wrong: true}}
	}
	return finding(when, message, evidence, d.A, d.B)
}
