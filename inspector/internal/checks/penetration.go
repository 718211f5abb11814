package checks

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// penetration finds a body that stays inside a solid.
//
// For example, a game pushes a crate out of the wall before the player pushes the crate, so the crate ends every frame in the wall.
//
// It lets pass an overlap that is shrinking, as a solver's does, and what its excuses name.
var penetration = check{
	Info: Info{
		Name:  "penetration",
		Finds: "A collider ends 3 frames in a row inside a solid by over a tenth of its own smaller side, and is not on its way out.",
		Cure:  "Move the body by the whole MTV, resolve solids after every other push, and do not spawn bodies inside walls.",
	},
	needs:   needWalls,
	excuses: []*Excuse{inset, neverBlocked, setInLevel, dead, deathFall, climbing, putAway},
	start:   func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&penetrationCheck{pass: p}).endFrame} },
}

var (
	inset      = &Excuse{"inset", "Its whole kind goes just so far into solids on that side, as feet that sink into grass or a head that overlaps a wall do."}
	setInLevel = &Excuse{"set-in-level", "It has never moved, as with a torch or a shelf that was set into a wall."}
)

const (
	// penetrationFrames leaves a game that resolves at the start of the next frame time to do so.
	penetrationFrames = 3
	// healing is the most of its depth that an overlap keeps from one frame to the next while a solver is working it out.
	healing = 0.97
	// roundingShare is the most by which rounding may raise the limit, or a game whose numbers happen to be round would have a much higher one.
	roundingShare = 0.02
	// mostDepths bounds what is kept of one stay, to compare with insets.
	mostDepths = 16
)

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
	// deepest holds how it lay in each wall, but for those that another outdoes on every side.
	deepest []world.Depths
	// excuse holds for the rest of the stay, as a body may stop half way up a ladder.
	excuse *Excuse
}

func (c *penetrationCheck) endFrame() {
	for _, n := range c.Encounters() {
		if x := c.deepest(n); x != nil {
			c.extend(n, x)
		}
	}
}

func (c *penetrationCheck) isTooDeep(e *entity, x *world.Wall) bool {
	limit := c.Tolerances.Penetration * e.Side
	if x.Depth() <= limit {
		return false
	}
	noise := c.PairNoise(&e.Body, &x.Solid.Body)
	return x.Depth() > max(noise, limit+min(noise, roundingShare*limit))
}

func (c *penetrationCheck) deepest(n world.Encounter) (found *world.Wall) {
	for x := range n.Stopping() {
		if !n.Body.Dead && (found == nil || x.Depth() > found.Depth()) && c.isTooDeep(n.Body, x) {
			found = x
		}
	}
	return found
}

func (c *penetrationCheck) extend(n world.Encounter, x *world.Wall) {
	e := n.Body
	s := *c.stays.of(e)
	// Skipped frames may hide a way out and back, unless neither of the two has moved.
	mayHaveLeft := s != nil && c.AfterGap && s.stuck < penetrationFrames && len(e.Moves)+len(x.Solid.Moves) > 0
	if s == nil || s.isBroken(c.Tick) || mayHaveLeft {
		s = &stay{cause: c.cause(e, x), body: e.Body, solid: wallOutline(x), wall: *x, depth: x.Depth()}
		*c.stays.of(e) = s
	}
	s.extend(c.Tick)
	// Through a one-way platform, going deeper is the way out.
	leaving := x.Depth() < healing*s.depth || !x.B.OneWay.IsZero() && healing*x.Depth() > s.depth
	if leaving && s.stuck < penetrationFrames {
		s.stuck = 0
	}
	s.depth = x.Depth()
	s.stuck++
	if len(e.Moves)+len(x.Solid.Moves) > 0 || s.frames == 1 {
		c.noteDepths(n, s)
	}
	if s.excuse == nil && s.stuck <= penetrationFrames {
		s.excuse = c.letInByState(e)
	}
	if s.stuck >= penetrationFrames && s.cause.System != tape.StepEdit {
		excuse := cmp.Or(s.excuse, c.given(setInLevel, c.isFixture(e, x.Solid)), c.given(putAway, c.isPutAway(e)))
		c.reportUnless(excuse, alone(e), func() Finding { return c.describe(e, s) })
	}
}

// isFixture tells a thing that is meant to stay put from a body that is stuck, which has a velocity or is reported to collide.
func (c *penetrationCheck) isFixture(e, solid *entity) bool {
	// An engine gives a velocity to every body of some classes, whether or not the game ever moves it.
	isInert := !e.HasVelocity || c.IsRealGame() && e.Velocity.IsZero() && e.Born <= solid.Born+1
	return isInert && !e.EverMoved && !c.Collided(e, solid)
}

func (c *penetrationCheck) noteDepths(n world.Encounter, s *stay) {
	for x := range n.Stopping() {
		if !c.isTooDeep(n.Body, x) {
			continue
		}
		depths := c.DepthsIn(n.Body, x)
		// Only the sides by which it could be an inset matter.
		for i, d := range depths {
			if d > world.DeepestInset*n.Body.Bounds.LongerSide() {
				depths[i] = math.Inf(1)
			}
		}
		if slices.ContainsFunc(s.deepest, func(known world.Depths) bool { return isNoDeeper(depths, known) }) {
			continue
		}
		s.deepest = slices.DeleteFunc(s.deepest, func(known world.Depths) bool { return isNoDeeper(known, depths) })
		if len(s.deepest) < mostDepths {
			s.deepest = append(s.deepest, depths)
		}
	}
}

func isNoDeeper(a, b world.Depths) bool {
	return a[0] <= b[0] && a[1] <= b[1] && a[2] <= b[2] && a[3] <= b[3]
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
		most = x.DepthAt(world.OffsetBefore(e, x.Solid, 0))
	}
	for _, l := range world.Legs(e, x.Solid, nil) {
		if deeper := x.DepthAt(l.To) - x.DepthAt(l.From); deeper > most || step < 0 {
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
	f := finding(s.cause, message, Evidence{
		Outlines: []world.Body{s.body, s.solid},
		Arrows:   []Arrow{{From: s.body.Middle(), By: s.wall.MTV(), Label: "the way out"}},
	}, e, s.wall.Solid)
	conduct, skin := c.ConductOf(e), c.Skin(&s.body)
	// A game that reports the overlap itself, or a solid that moves into the body, shows that this is no inset.
	mayBeInset := !c.Collided(e, s.wall.Solid) && !s.wall.Solid.EverMoved
	f.judge = func() verdict {
		v := c.learnt(neverBlocked, conduct.IsNeverBlocked())
		if mayBeInset {
			v = v.or(c.asInset(conduct.Kind, s.deepest, skin))
		}
		return v
	}
	return f
}

// asInset weighs whether a kind's insets account for all the ways that a body lay in walls.
func (p *pass) asInset(kind *world.Kind, deepest []world.Depths, skin float64) verdict {
	evidence := world.GoodEvidence
	for _, depths := range deepest {
		evidence = min(evidence, kind.Explains(depths, skin))
	}
	v := p.learnt(inset, evidence)
	if v.excuse != nil && kind.Label != "" {
		v.roles = map[string]string{roles.InsetPrefix + kind.Label: insetSetting(kind)}
	}
	return v
}

// insetSetting gives the left, top, right and bottom.
func insetSetting(kind *world.Kind) string {
	sure := func(side world.Side) string {
		if limit, evidence := kind.Inset(side); evidence == world.GoodEvidence {
			return text.Number(limit)
		}
		return "0"
	}
	return fmt.Sprintf("%s %s %[1]s %[3]s", sure(world.Beside), sure(world.Above), sure(world.Below))
}
