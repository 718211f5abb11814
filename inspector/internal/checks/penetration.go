package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

const penetrationFrames = 3

var penetration = check{
	Info: Info{
		Name:  "penetration",
		Finds: "A collider ends 3 frames in a row inside a solid by over a tenth of its own smaller side.",
		Cure:  "Move the body by the whole MTV, resolve solids after every other push, and do not spawn bodies inside walls.",
	},
	needs: []need{needPositions, needColliders, needSolids},
	start: func(w *world, l *log) hooks {
		c := &penetrationCheck{world: w, log: l, stays: map[uint32]*stay{}}
		return hooks{endFrame: c.endFrame}
	},
}

type penetrationCheck struct {
	*world
	log   *log
	stays map[uint32]*stay // by life
}

// A stay is a run of frames that a body ended inside solids, described as it was in the first.
type stay struct {
	moment
	body, solid roles.Body
	frames      int
	last        tick
	reported    bool
}

func (c *penetrationCheck) endFrame() {
	for _, meeting := range c.walls.encounters {
		if solid, ok := c.deepestSolid(meeting); ok {
			c.extend(meeting.body, solid)
		}
	}
	for life, s := range c.stays {
		if s.last != c.tick {
			delete(c.stays, life)
		}
	}
}

func (c *penetrationCheck) deepestSolid(meeting encounter) (found slot, ok bool) {
	e := &c.entities[meeting.body]
	if e.dead {
		return 0, false
	}
	most := c.options.Penetration * e.side
	for _, s := range meeting.solids {
		solid := &c.entities[s]
		d := depth(e.shape, e.Center.Sub(solid.Center), solid.shape)
		if d > most && c.isDeep(d, e, solid) && !c.isFixture(meeting.body, s) {
			found, most, ok = s, d, true
		}
	}
	return found, ok
}

// isDeep wants a depth that rounding alone cannot make. It gives only a little leeway at
// the limit, or a game whose numbers happen to be round would have a much higher one.
func (c *penetrationCheck) isDeep(depth float64, e, solid *entity) bool {
	noise, limit := c.pairNoise(&e.Body, &solid.Body), c.options.Penetration*e.side
	return depth > noise && depth > limit+min(noise, limit/50)
}

// isFixture reports a thing such as a torch or a trigger zone, which was set into a wall on purpose.
func (c *penetrationCheck) isFixture(body, solid slot) bool {
	_, mobile := c.velocity(body)
	return !mobile && !c.entities[body].everMoved && !c.contacts.names(body, solid)
}

func (c *penetrationCheck) extend(body, solid slot) {
	e := &c.entities[body]
	s := c.stays[e.life]
	// Skipped frames may hide a way out and back, unless neither of the two has moved.
	if s == nil || c.afterGap && !s.reported && (e.lastMove != 0 || c.entities[solid].lastMove != 0) {
		s = &stay{moment: c.lastMover(body), body: e.Body, solid: c.entities[solid].Body}
		c.stays[e.life] = s
	}
	s.last = c.tick
	if s.frames++; s.frames == penetrationFrames {
		s.reported = true
		c.log.add(func() Finding { return c.describe(s) })
	}
}

func (c *penetrationCheck) describe(s *stay) Finding {
	out, _ := s.body.MTV(&s.solid)
	message := fmt.Sprintf("%s ended the frame %s deep in %s, %.0f%% of its own size, and was still inside %s later.",
		c.name(s.body.ID), text.Number(out.Len()), c.name(s.solid.ID), 100*out.Len()/s.body.SmallerSide(), text.Count(penetrationFrames-1, "frame"))
	return s.finding(message, Evidence{
		Outlines: []roles.Body{s.body, s.solid},
		Arrows:   []Arrow{{From: s.body.Center, By: out, Label: "the way out"}},
	}, s.body.ID, s.solid.ID)
}
