package checks

import (
	"fmt"
	"math"

	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

var phantomContact = check{
	Info: Info{
		Name:  "phantom-contact",
		Finds: "A Collision names a pair that neither overlaps nor crossed.",
		Cure:  "Confirm each broad-phase pair with the exact shapes at their current positions, and check that the game and its roles agree on the anchor.",
	},
	needs: []need{needPositions, needColliders, needCollisions},
	start: func(w *world, l *log) hooks { return hooks{endFrame: (&phantomCheck{world: w, log: l}).endFrame} },
}

type phantomCheck struct {
	*world
	log   *log
	route []leg
}

func (c *phantomCheck) endFrame() {
	for i := range c.contacts.doubts {
		if d := &c.contacts.doubts[i]; c.isPhantom(d) && c.log.begins(both(d.bodyA.ID, d.bodyB.ID)) {
			c.log.add(func() Finding { return c.describe(d) })
		}
	}
}

func (c *phantomCheck) isPhantom(d *doubt) bool {
	slop := c.tolerance(&d.bodyA, &d.bodyB)
	if within(&d.bodyA, &d.bodyB, slop) || !c.judgeable(d.a, &d.bodyA, d.step) || !c.judgeable(d.b, &d.bodyB, d.step) {
		return false
	}
	if d.swept || !d.stated && (c.steps[d.step].moves || c.steps[d.step].steers) {
		// The step may have had them anywhere within their reach when it looked.
		if c.afterGap || within(&d.bodyA, &d.bodyB, slop+c.reach(d, d.a)+c.reach(d, d.b)) {
			return false
		}
	}
	return !c.met(d, d.bodyA.Shape(d.bodyA.Center).Grown(float32(slop)), d.bodyB.Shape(d.bodyB.Center))
}

// within reports whether two bodies are no further apart than a margin. It errs towards yes at the corners of a box.
func within(a, b *roles.Body, margin float64) bool {
	_, overlap := geom.MTV(a.Shape(a.Center).Grown(float32(margin)), b.Shape(a.Center))
	return overlap || math.IsNaN(margin*0)
}

// reach is how far from where it was seen a body can have been during a step.
func (c *phantomCheck) reach(d *doubt, s slot) float64 {
	first, last := c.runOf(d.step)
	own, knocked := c.drift(s)
	e := &c.entities[s]
	reach := c.movedBetween(s, first, last).Len() + own.Len() + knocked.Len()
	if !e.Solid {
		reach += c.otherShoves(s, d.mtv)
	}
	if e.strode == c.tick-1 { // its velocity may have been spent on this very contact
		reach = max(reach, e.stride.Len())
	}
	return reach
}

// met reports whether the two ran into each other on any reading of the frame's moves.
func (c *phantomCheck) met(d *doubt, a, b geom.Shape) bool {
	hits := func(from, to vec) bool {
		_, hit := sweep(a, from, to, b)
		return hit
	}
	offsetBefore := func(step int32) vec { return c.centerBefore(d.a, step).Sub(c.centerBefore(d.b, step)) }
	first, last := c.runOf(d.step)
	start, here := offsetBefore(0), offsetBefore(d.step)
	if !d.stated && depth(a, offsetBefore(first), b) > 0 || hits(start, here) || hits(start, offsetBefore(last+1)) {
		return true
	}
	c.route = c.legs(d.a, d.b, c.route)
	for _, l := range c.route {
		if hits(l.from, l.to) {
			return true
		}
	}
	// A system that runs before the moves can only look ahead, or back at the last frame's.
	// A pair that it reported then has been dealt with, though.
	looksBack := start == here && c.contacts.lastFrame.get(pairOf(d.a, d.b)) == 0
	return hits(here, here.Add(c.foreseen(d.a, d.b, d.step))) ||
		looksBack && hits(start.Sub(c.lastStride(d.a)).Add(c.lastStride(d.b)), start)
}

func (c *phantomCheck) lastStride(s slot) vec {
	if e := &c.entities[s]; e.strode == c.tick-1 {
		return e.stride
	}
	return vec{}
}

func (c *phantomCheck) describe(d *doubt) Finding {
	when := c.momentOf(d.step)
	message := fmt.Sprintf("%s and %s were %s apart and had not crossed, yet %s reported a Collision between them.",
		c.name(d.bodyA.ID), c.name(d.bodyB.ID), text.Number(gap(&d.bodyA, &d.bodyB)), when.actor())
	evidence := Evidence{Outlines: []roles.Body{d.bodyA, d.bodyB}}
	if d.hasMTV && d.mtv.Finite() {
		evidence.Arrows = []Arrow{{From: d.bodyA.Center, By: d.mtv, Label: "reported MTV", Wrong: true}}
	}
	return when.finding(message, evidence, d.bodyA.ID, d.bodyB.ID)
}

// gap is the distance between two bodies that do not overlap. The nearest points include a corner or a circle's rim.
func gap(a, b *roles.Body) float64 { return min(gapFromCorners(a, b), gapFromCorners(b, a)) }

func gapFromCorners(a, b *roles.Body) float64 {
	shape, axes := a.Shape(b.Center), faces(b)
	points := shape.Corners()
	if shape.IsCircle() {
		points = [4]geom.Vec{shape.Center(), shape.Center(), shape.Center(), shape.Center()}
	}
	least := math.Inf(1)
	for _, corner := range points {
		p := roles.VecOf(corner)
		outside := vec{X: max(math.Abs(p.Dot(axes[0]))-b.Size.X/2, 0), Y: max(math.Abs(p.Dot(axes[1]))-b.Size.Y/2, 0)}
		least = min(least, outside.Len()-a.Radius-b.Radius)
	}
	return least
}
