package checks

import (
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// seamSnag finds a body that catches on the join between two solids.
//
// For example, a box that has sunk a little into a floor of tiles is pushed back by the side of the next tile.
//
// It lets pass a dead stop that the engine did not put down to that face, and what its excuses name.
var seamSnag = check{
	Info: Info{
		Name:  "seam-snag",
		Finds: "A collider is pushed back by, or stops dead at, a face of a solid that a neighbouring solid covers.",
		Cure:  "Resolve the largest overlap first and measure the others again, or merge the tiles, or ignore faces that a neighbour covers.",
	},
	needs:   needWalls,
	excuses: []*Excuse{otherPush},
	start:   func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&seamCheck{pass: p}).endFrame} },
}

var (
	otherPush = &Excuse{"other-push", "An open face, as in a corner, or another body sends it the same way."}
)

// deadStop is the part of its speed below which a body has stopped dead.
const deadStop = 0.1

type seamCheck struct {
	*pass
	legs []world.Leg
	near []*entity
}

// A snag is a step that left a body flush with one face of a wall.
type snag struct {
	wall   *world.Wall
	step   int
	normal vec
	// push is how far it moved the body back, or 0 if it only stopped it.
	push float64
	// end is where it left the body, as an offset from the solid.
	end vec
}

func (c *seamCheck) endFrame() {
	c.crossings()
	for _, n := range c.Encounters() {
		e := n.Body
		if len(n.Walls) < 2 || e.Jumped == c.Tick {
			continue
		}
		stopped := c.stoppedDead(e)
		for x := range n.Stopping() {
			if x.Solid.Reshaped == c.Tick || x.Solid.Jumped == c.Tick {
				continue
			}
			if stopped {
				c.judge(n, c.findStop(e, x))
			}
			if e.Reshaped != c.Tick {
				c.findPushes(n, x)
			}
		}
	}
}

func (c *seamCheck) judge(n world.Encounter, s snag) {
	if s.wall == nil {
		return
	}
	if cover, covered := c.Cover(n.Body, s.wall, s.normal, s.end); covered {
		c.reportUnless(c.given(otherPush, c.explained(n, s)), alone(n.Body), func() Finding { return c.describe(n.Body, &cover, s) })
	}
}

func (c *seamCheck) findPushes(n world.Encounter, x *world.Wall) {
	e := n.Body
	told := c.Met(e, x.Solid)
	if !told && x.LeastDistance(e) >= 0 { // nothing says that it was ever inside
		return
	}
	c.legs = world.Legs(e, x.Solid, c.legs[:0])
	if len(c.legs) < 2 && !told {
		return
	}
	for i := range x.B.Faces {
		normal := x.B.Faces[i].Normal
		s := c.seenPush(e, x, normal)
		if s.wall == nil && told {
			s = c.reportedPush(e, x, normal)
		}
		c.judge(n, s)
	}
}

// seenPush looks for a step that moved the body back out through a face.
func (c *seamCheck) seenPush(e *entity, x *world.Wall, normal vec) snag {
	wentIn := false
	for i := range c.legs {
		l := &c.legs[i]
		if push := l.Own.Dot(normal); push > 0 {
			s := snag{x, l.Step, normal, push, l.To}
			cameOut := c.isFlush(e, s) && x.DepthAt(l.From) > 0
			if cameOut && (c.toldTo(e, x, normal, l.Step) != nil || wentIn && !c.isOwnMove(e, l.Step)) {
				return s
			}
		}
		wentIn = wentIn || l.By().Dot(normal) < 0
	}
	return snag{}
}

// reportedPush is for a step that moves and resolves at once, where only the event shows that there was a push.
func (c *seamCheck) reportedPush(e *entity, x *world.Wall, normal vec) snag {
	told := c.toldTo(e, x, normal, c.StepNow())
	if told == nil || told.Engine || !c.Steps[told.Step].Moves {
		return snag{}
	}
	_, last := c.RunOf(int(told.Step))
	if s := (snag{x, int(told.Step), normal, told.MTV.Len(), world.OffsetBefore(e, x.Solid, last+1)}); c.isFlush(e, s) {
		return s
	}
	return snag{}
}

// toldTo finds a contact, no later than a step, that sends the body along a normal.
func (c *seamCheck) toldTo(e *entity, x *world.Wall, normal vec, step int) *world.Contact {
	for told := range c.Between(e, x.Solid) {
		if int(told.Step) <= step && !told.Swept && told.MTVOf(e).Dot(normal) > world.Parallel*told.MTV.Len() {
			return told
		}
	}
	return nil
}

func (c *seamCheck) isFlush(e *entity, s snag) bool {
	if math.Abs(s.wall.Along(s.normal, s.end)) > s.push/4 {
		return false
	}
	noise := c.PairNoise(&e.Body, &s.wall.Solid.Body)
	if s.normal.X == 0 || s.normal.Y == 0 { // printing few decimals never makes up a push along an axis
		noise = min(noise, c.Quantum(&e.Body)/2+world.FloatNoise(&e.Body)+world.FloatNoise(&s.wall.Solid.Body))
	}
	return s.push > max(noise, c.Tolerances.Slop*e.Side/4)
}

// stoppedDead reports whether a body that was under way has lost nearly all of its move, or of its velocity.
func (c *seamCheck) stoppedDead(e *entity) bool {
	last := e.LastTravel()
	least := deadStop * last.Dot(last)
	stopped := e.Travel().Dot(last) < least || e.HasVelocity && e.Velocity.Dot(last)*c.Dt < least && len(e.Steers) > 0
	return stopped && !c.AfterGap && last.Len() > c.Noise(&e.Body)
}

// findStop looks at the face that lies in the body's way. Since a player may stop anywhere, the
// engine must have named that face, or have taken away a velocity that the game gave in this frame.
func (c *seamCheck) findStop(e *entity, x *world.Wall) snag {
	way, offset, skin := e.LastTravel().Unit(), e.Position.Sub(x.Solid.Position), c.Skin(&e.Body)
	face, ok := x.B.FaceTowards(way.Neg())
	if !ok || face.Normal.Dot(way) > -world.Facing || x.Distance > skin || math.Abs(x.Along(face.Normal, offset)) > skin {
		return snag{}
	}
	if told := c.toldTo(e, x, face.Normal, c.StepNow()); told != nil && told.Engine {
		return snag{x, int(told.Step), face.Normal, 0, offset}
	}
	for i := 1; i < len(e.Steers); i++ {
		given, taken := e.Steers[i-1], e.Steers[i]
		urged := -given.By().Dot(face.Normal)*c.Dt > c.Still(&e.Body) && given.To.Dot(face.Normal) < 0
		if urged && c.Steps[taken.Step].Moves && taken.To.Dot(face.Normal) > deadStop*given.To.Dot(face.Normal) && x.Depth() > 0 {
			return snag{x, taken.Step, face.Normal, 0, offset}
		}
	}
	return snag{}
}

// explained reports whether something else may have pushed the body that way: an open face, as in a corner, or another body.
func (c *seamCheck) explained(n world.Encounter, s snag) bool {
	e := n.Body
	end := s.wall.Solid.PositionBefore(s.step + 1).Add(s.end)
	for other := range n.Stopping() {
		reach := 2 * c.Slop(&e.Body, &other.Solid.Body)
		if s.push == 0 {
			reach = c.Skin(&e.Body)
		}
		// Both where the push ended and where it began, since one push may clear several faces.
		for _, at := range [...]vec{end, end.Sub(s.normal.Scale(s.push))} {
			offset := at.Sub(other.Solid.PositionBefore(s.step + 1))
			if g := other.GapAt(offset); other != s.wall && g.Distance < reach && g.Normal.Dot(s.normal) > world.Aslant {
				if _, covered := c.Cover(e, other, g.Normal, offset); !covered {
					return true
				}
			}
		}
	}
	return c.bumped(e, s) || slices.ContainsFunc(c.crossings(), func(x crossing) bool { return x.body == e })
}

// bumped reports whether a body that is not solid sends this one the same way.
func (c *seamCheck) bumped(e *entity, s snag) bool {
	for k := range c.ContactsOf(e) {
		if !k.Other(e).Solid && (!k.HasMTV || k.MTVOf(e).Dot(s.normal) > 0) {
			return true
		}
	}
	if s.push > 0 {
		return false
	}
	return c.bodyInTheWay(e, s.normal.Neg(), &c.near)
}

func (c *seamCheck) describe(e *entity, cover *world.Wall, s snag) Finding {
	when, push := c.MomentOf(s.step), s.normal.Scale(s.push)
	caught := e.At(s.wall.Solid.PositionBefore(s.step + 1).Add(s.end).Sub(push))
	how := fmt.Sprintf("%s pushed it %s out of a face that is covered", when.Actor(), text.Number(s.push))
	arrow := Arrow{From: caught.Middle(), By: push, Label: "push", Wrong: true}
	fix := ""
	if s.push == 0 {
		how = fmt.Sprintf("it was going %s a frame, and %s stopped it dead against a face that is covered", text.Number(e.LastTravel().Len()), when.Actor())
		arrow.By, arrow.Label = e.LastTravel().Neg(), "stopped"
		fix = "Merge the tiles into one shape or a chain, or round off the body's corners."
	}
	f := finding(when, fmt.Sprintf("%s caught on the seam between %s and %s: %s.", c.Name(e.ID), c.wallName(cover), c.wallName(s.wall), how), Evidence{
		Path: e.Path(), Outlines: []world.Body{caught, wallOutline(s.wall), wallOutline(cover)}, Arrows: []Arrow{arrow},
	}, e, s.wall.Solid, cover.Solid)
	if c.Engine() == world.UnknownEngine {
		f.Cure = fix
	}
	return f
}
