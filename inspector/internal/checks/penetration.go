package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

const (
	penetrationFrames = 3
	// healing is the most of its depth that an overlap keeps from one frame to the next while a solver is working it out.
	healing = 0.97
)

var penetration = check{
	Info: Info{
		Name:  "penetration",
		Finds: "A collider ends 3 frames in a row inside a solid by over a tenth of its own smaller side, and is not on its way out.",
		Cure:  "Move the body by the whole MTV, resolve solids after every other push, and do not spawn bodies inside walls.",
	},
	needs: needWalls,
	start: func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&penetrationCheck{pass: p}).endFrame} },
}

type penetrationCheck struct {
	*pass
	stays perEntity[*stay]
}

// A stay is a run of frames that a body ended inside solids, described as it was in the first.
type stay struct {
	streak
	cause       world.Moment
	body, solid world.Body
	wall        world.Wall
	// depth is the latest, and stuck counts the frames in a row in which it was not healing.
	depth float64
	stuck int
}

func (c *penetrationCheck) endFrame() {
	for _, n := range c.Encounters() {
		if x := c.deepest(n); x != nil {
			c.extend(n.Body, x)
		}
	}
}

func (c *penetrationCheck) deepest(n world.Encounter) (found *world.Wall) {
	e := n.Body
	limit := c.Tolerances.Penetration * e.Side
	for x := range n.Stopping() {
		if x.Depth() <= limit || e.Dead || found != nil && x.Depth() <= found.Depth() || c.isFixture(e, x.Solid) {
			continue
		}
		// Rounding gets only a little leeway at the limit, or a game whose numbers happen to be round would have a much higher one.
		if noise := c.PairNoise(&e.Body, &x.Solid.Body); x.Depth() > max(noise, limit+min(noise, limit/50)) {
			found = x
		}
	}
	return found
}

// isFixture reports a thing such as a torch or a trigger zone, which was set into a wall on purpose.
func (c *penetrationCheck) isFixture(e, solid *entity) bool {
	return !e.HasVelocity && !e.EverMoved && !c.Collided(e, solid)
}

func (c *penetrationCheck) extend(e *entity, x *world.Wall) {
	s := *c.stays.of(e)
	// Skipped frames may hide a way out and back, unless neither of the two has moved.
	if s == nil || s.isBroken(c.Tick) || c.AfterGap && s.stuck < penetrationFrames && len(e.Moves)+len(x.Solid.Moves) > 0 {
		s = &stay{cause: c.cause(e, x), body: e.Body, solid: wallOutline(x), wall: *x, depth: x.Depth()}
		*c.stays.of(e) = s
	}
	// Through a one-way platform, going deeper is the way out.
	leaving := x.Depth() < healing*s.depth || !x.B.OneWay.IsZero() && healing*x.Depth() > s.depth
	if s.extend(c.Tick); leaving && s.stuck < penetrationFrames {
		s.stuck = 0
	}
	s.depth = x.Depth()
	if s.stuck++; s.stuck >= penetrationFrames && s.cause.System != tape.StepEdit {
		c.report(alone(e), func() Finding { return c.describe(e, s) })
	}
}

// cause returns the step that did most to put the body inside: a move of either, or else what made or changed one of them.
func (c *penetrationCheck) cause(e *entity, x *world.Wall) world.Moment {
	step, most := -1, 0.0
	for _, changed := range [...]*entity{e, x.Solid} {
		if changed.Born == c.Tick {
			step = max(step, changed.BirthStep)
		} else if changed.Reshaped == c.Tick && changed.AlteredStep < len(c.Steps) {
			step = max(step, changed.AlteredStep)
		}
	}
	if step >= 0 {
		most = x.GapAt(world.OffsetBefore(e, x.Solid, 0)).Depth()
	}
	for _, l := range world.Legs(e, x.Solid, nil) {
		if deeper := x.GapAt(l.To).Depth() - x.GapAt(l.From).Depth(); deeper > most || step < 0 {
			step, most = l.Step, deeper
		}
	}
	for _, changed := range [...]*entity{e, x.Solid} {
		if step < 0 && changed.Jumped == c.Tick {
			step = min(changed.AlteredStep, c.StepNow())
		}
	}
	if step < 0 && c.Stated.System != "" {
		return c.Stated
	}
	return c.MomentOf(max(step, 0))
}

func (c *penetrationCheck) describe(e *entity, s *stay) Finding {
	when, depth := "ended the frame", s.wall.Depth()
	if s.cause == c.Stated {
		when = "was already"
	}
	message := fmt.Sprintf("%s %s %s deep in %s, %.0f%% of its own size, and was still inside %s later.",
		c.Name(e.ID), when, text.Number(depth), c.wallName(&s.wall), 100*depth/s.body.Side, text.Count(int(s.frames)-1, "frame"))
	return finding(s.cause, message, Evidence{
		Outlines: []world.Body{s.body, s.solid},
		Arrows:   []Arrow{{From: s.body.Middle(), By: s.wall.MTV(), Label: "the way out"}},
	}, e, s.wall.Solid)
}
