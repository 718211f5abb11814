package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

var badMTV = check{
	Info: Info{
		Name:  "bad-mtv",
		Finds: "A reported MTV does not part the pair, or is longer than the shortest that does.",
		Cure:  "On each axis the depth is the sum of the half sizes less the distance between the centres. Take the least, pointing from b to a.",
	},
	needs: []need{needPositions, needColliders, needCollisions, needMTVs},
	start: func(w *world, l *log) hooks { return hooks{endFrame: (&mtvCheck{w, l}).endFrame} },
}

type mtvCheck struct {
	*world
	log *log
}

func (c *mtvCheck) endFrame() {
	for i := range c.contacts.doubts {
		if d := &c.contacts.doubts[i]; c.isBad(d) && c.log.begins(both(d.bodyA.ID, d.bodyB.ID)) {
			c.log.add(func() Finding { return c.describe(d) })
		}
	}
}

func (c *mtvCheck) isBad(d *doubt) bool {
	if !d.hasMTV || d.swept || !d.mtv.Finite() || !c.judgeable(d.a, &d.bodyA, d.step) || !c.judgeable(d.b, &d.bodyB, d.step) {
		return false
	}
	right, _ := d.bodyA.MTV(&d.bodyB)
	if right.Len() <= c.pairNoise(&d.bodyA, &d.bodyB) {
		return false // whether they met at all is for phantom-contact to say
	}
	slop := c.tolerance(&d.bodyA, &d.bodyB) + c.mtvs.quantum(min(d.bodyA.SmallerSide(), d.bodyB.SmallerSide()))
	switch {
	case d.stated:
	case c.steps[d.step].moves:
		if c.afterGap || !c.onlyResolved(d, slop) {
			return false
		}
		slop *= 2 // it may have moved them by as much again before it looked
	case fits(placedAt(d.bodyA, d.bodyA.Center.Add(c.foreseen(d.a, d.b, d.step))), &d.bodyB, d.mtv, slop):
		return false
	}
	return !fits(d.bodyA, &d.bodyB, d.mtv, slop) && !c.avoidsSeam(d, right, slop)
}

// remaining is how deep a still is in b after a move.
func remaining(a roles.Body, b *roles.Body, move vec) float64 {
	a.Center = a.Center.Add(move)
	left, _ := a.MTV(b)
	return left.Len()
}

// fits accepts any of several equally short moves.
func fits(a roles.Body, b *roles.Body, mtv vec, slop float64) bool {
	return remaining(a, b, mtv) <= slop && mtv.Len() <= remaining(a, b, vec{})+slop
}

// onlyResolved reports whether a step that moves bodies can be trusted to have measured
// this pair where it found them: it is the first pair of each, and nothing but the response moved them.
func (c *mtvCheck) onlyResolved(d *doubt, slop float64) bool {
	if c.entities[d.a].firstContact != d.index && !d.bodyA.Solid || c.entities[d.b].firstContact != d.index && !d.bodyB.Solid {
		return false
	}
	parted := c.movedBetween(d.a, d.step, d.step).Sub(c.movedBetween(d.b, d.step, d.step))
	if parted.Dot(d.mtv) <= 0 {
		return false
	}
	if parted.Sub(d.mtv).Len() <= slop {
		return true
	}
	// Later pairs hide how far this one was parted, so it must be clear that neither had a move of its own to make.
	first, _ := c.runOf(d.step)
	return first == d.step && (c.touchedAgain(d, d.a) || c.touchedAgain(d, d.b)) && c.isStill(d.a, d.step) && c.isStill(d.b, d.step)
}

func (c *mtvCheck) touchedAgain(d *doubt, s slot) bool {
	return !c.entities[s].Solid && c.otherShoves(s, d.mtv) > c.tolerance(&d.bodyA, &d.bodyB)
}

// isStill reports whether an entity has no motion of its own, or had made it before a step.
func (c *mtvCheck) isStill(s slot, step int32) bool {
	e := &c.entities[s]
	own, known := c.velocity(s)
	resting := known && own == vec{} && !c.knocks.of(s).running && e.strode == 0
	return resting || e.Solid && e.lastMove == 0 || c.drifted(s, c.movedBetween(s, 0, step-1))
}

// avoidsSeam excuses a longer MTV where the shortest leads into a neighbouring tile.
func (c *mtvCheck) avoidsSeam(d *doubt, right vec, slop float64) bool {
	body, solid, at := &d.bodyA, &d.bodyB, d.b
	if body.Solid {
		body, solid, at, right = solid, body, d.a, right.Scale(-1)
	}
	if !solid.Solid || remaining(d.bodyA, &d.bodyB, d.mtv) > slop {
		return false
	}
	_, covered := c.coveredBy(at, right, body, body.Center.Sub(solid.Center))
	return covered
}

func (c *mtvCheck) describe(d *doubt) Finding {
	right, _ := d.bodyA.MTV(&d.bodyB)
	fault := fmt.Sprintf("which is %s longer than it need be", text.Number(d.mtv.Len()-right.Len()))
	if left := remaining(d.bodyA, &d.bodyB, d.mtv); left > d.mtv.Len()-right.Len() || left > c.tolerance(&d.bodyA, &d.bodyB) {
		fault = fmt.Sprintf("which leaves them overlapping by %s", text.Number(left))
	}
	message := fmt.Sprintf("The MTV of %s against %s was reported as %v, %s; the right one is %v.",
		c.name(d.bodyA.ID), c.name(d.bodyB.ID), d.mtv, fault, right)
	return c.momentOf(d.step).finding(message, Evidence{
		Outlines: []roles.Body{d.bodyA, d.bodyB},
		Arrows: []Arrow{
			{From: d.bodyA.Center, By: d.mtv, Label: "reported MTV", Wrong: true},
			{From: d.bodyA.Center, By: right, Label: "right MTV"},
		},
	}, d.bodyA.ID, d.bodyB.ID)
}
