package checks

import (
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

var seamSnag = check{
	Info: Info{
		Name:  "seam-snag",
		Finds: "A collider is pushed out along a face of a solid that a neighbouring solid covers.",
		Cure:  "Resolve the largest overlap first and measure the others again, or merge the tiles, or ignore faces that a neighbour covers.",
	},
	needs: []need{needPositions, needColliders, needSolids},
	start: func(w *world, l *log) hooks { return hooks{endFrame: (&seamCheck{world: w, log: l}).endFrame} },
}

type seamCheck struct {
	*world
	log   *log
	route []leg
}

// A snag is a push that left a body flush with one face of a solid.
type snag struct {
	step   int32
	normal vec
	push   float64
	// end is where the push left the body, as an offset from the solid.
	end vec
}

func (c *seamCheck) endFrame() {
	for _, meeting := range c.walls.encounters {
		if e := &c.entities[meeting.body]; len(meeting.solids) > 1 && e.jumped != c.tick && e.turned != c.tick {
			c.inspect(meeting)
		}
	}
}

func (c *seamCheck) inspect(meeting encounter) {
	e := &c.entities[meeting.body]
	for _, solid := range meeting.solids {
		if box := &c.entities[solid]; box.Radius > 0 || box.turned == c.tick || box.jumped == c.tick {
			continue
		}
		c.route = c.legs(meeting.body, solid, c.route)
		for _, normal := range faces(&c.entities[solid].Body) {
			s, ok := c.seenPush(meeting.body, solid, normal)
			if !ok {
				s, ok = c.reportedPush(meeting.body, solid, normal)
			}
			if !ok {
				continue
			}
			neighbour, covered := c.coveredBy(solid, normal, &e.Body, s.end)
			if covered && !c.explained(meeting, solid, s) && c.log.begins(alone(e.ID)) {
				c.log.add(func() Finding { return c.describe(meeting.body, solid, neighbour, s) })
			}
		}
	}
}

// seenPush looks for a step that moved the body back out through a face.
func (c *seamCheck) seenPush(body, solid slot, normal vec) (snag, bool) {
	wentIn := false
	for i := range c.route {
		l := &c.route[i]
		s := snag{l.step, normal, l.own.Dot(normal), l.to}
		if s.push > 0 && c.isFlush(body, solid, s) && depth(c.entities[body].shape, l.from, c.entities[solid].shape) > 0 {
			if _, told := c.toldTo(body, solid, normal, l.step); told || wentIn && !c.drifted(body, l.own) {
				return s, true
			}
		}
		wentIn = wentIn || l.by().Dot(normal) < 0
	}
	return snag{}, false
}

// reportedPush is for a step that moves and resolves at once, where only the event shows that there was a push.
func (c *seamCheck) reportedPush(body, solid slot, normal vec) (snag, bool) {
	told, ok := c.toldTo(body, solid, normal, c.stepIndex())
	if !ok || !c.steps[told.step].moves {
		return snag{}, false
	}
	_, last := c.runOf(told.step)
	s := snag{told.step, normal, told.mtv.Len(), c.centerBefore(body, last+1).Sub(c.centerBefore(solid, last+1))}
	return s, c.isFlush(body, solid, s)
}

// toldTo finds a Collision, no later than a step, whose MTV sends the body along normal.
func (c *seamCheck) toldTo(body, solid slot, normal vec, step int32) (*contact, bool) {
	const parallel = 0.99
	for told := range c.contacts.between(body, solid) {
		if told.step <= step && !told.swept && told.mtvOf(body).Dot(normal) > parallel*told.mtv.Len() {
			return told, true
		}
	}
	return nil, false
}

func (c *seamCheck) isFlush(body, solid slot, s snag) bool {
	e, box := &c.entities[body], &c.entities[solid]
	gap := math.Abs(s.end.Dot(s.normal) - float64(e.shape.Reach(s.normal.Geom())+box.shape.Reach(s.normal.Geom())))
	noise := c.pairNoise(&e.Body, &box.Body)
	if box.Rotation == 0 { // printing few decimals never makes up a push along an axis
		noise = min(noise, c.positions.quantum(e.side)/2+floatNoise(&e.Body)+twoUlps*box.Size.Len())
	}
	return gap <= s.push/4 && s.push > max(noise, c.options.Slop*e.side/4)
}

// explained reports whether something else may have pushed the body that way: an open face, as in a corner, or another body.
func (c *seamCheck) explained(meeting encounter, solid slot, s snag) bool {
	const aslant = 0.05
	e := &c.entities[meeting.body]
	end := c.centerBefore(solid, s.step+1).Add(s.end)
	for _, other := range meeting.solids {
		wall := &c.entities[other]
		reach := e.shape.Grown(float32(2 * c.tolerance(&e.Body, &wall.Body)))
		// Both where the push ended and where it began, since one push may clear several faces.
		for _, at := range [...]vec{end, end.Sub(s.normal.Scale(s.push))} {
			offset := at.Sub(c.centerBefore(other, s.step+1))
			mtv, touches := geom.MTV(reach.At(offset.Geom()), wall.shape)
			if normal := roles.VecOf(mtv.Unit()); touches && other != solid && normal.Dot(s.normal) > aslant {
				if _, covered := c.coveredBy(other, normal, &e.Body, offset); !covered {
					return true
				}
			}
		}
	}
	return c.bumped(meeting.body, s) || slices.ContainsFunc(c.walls.crossings, func(x crossing) bool { return x.body == meeting.body })
}

// bumped reports whether a contact with a body that is not solid sends this one the same way.
func (c *seamCheck) bumped(body slot, s snag) bool {
	e := &c.entities[body]
	return e.touched == c.tick && slices.ContainsFunc(c.contacts.list[e.firstContact:], func(k contact) bool {
		return (k.a == body || k.b == body) && !c.entities[k.a].Solid && !c.entities[k.b].Solid && (!k.hasMTV || k.mtvOf(body).Dot(s.normal) > 0)
	})
}

func (c *seamCheck) describe(body, solid, neighbour slot, s snag) Finding {
	e, box, cover := &c.entities[body], &c.entities[solid], &c.entities[neighbour]
	when, push := c.momentOf(s.step), s.normal.Scale(s.push)
	from := c.centerBefore(solid, s.step+1).Add(s.end).Sub(push)
	message := fmt.Sprintf("%s caught on the seam between %s and %s: %s pushed it %s out of a face that is covered.",
		c.name(e.ID), c.name(cover.ID), c.name(box.ID), when.actor(), text.Number(s.push))
	return when.finding(message, Evidence{
		Path:     c.path(body),
		Outlines: []roles.Body{placedAt(e.Body, from), box.Body, cover.Body},
		Arrows:   []Arrow{{From: from, By: push, Label: "push", Wrong: true}},
	}, e.ID, box.ID, cover.ID)
}
