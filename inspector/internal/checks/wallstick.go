package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// wallStick finds a body that hangs on a wall where it should slide.
//
// For example, a game undoes the whole of a move that ends in a wall, so holding right against it stops a fall.
//
// It lets pass a corner, a body in the way, and what its excuses name.
var wallStick = check{
	Info: Info{
		Name:  "wall-stick",
		Finds: "For 5 frames a body heads both into a solid and along its face, where the way is free, and does not move.",
		Cure:  "Remove only the part of the move, and of the velocity, that points into the solid. In a physics engine, give the body's sides no friction.",
		Hint:  true,
	},
	needs:   needWalls,
	excuses: []*Excuse{friction, rounding},
	start:   func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&stickCheck{pass: p}).endFrame} },
}

var (
	friction = &Excuse{"friction", "It stands on a floor or a slope, where friction or the edge of the screen may hold it."}
	rounding = &Excuse{"rounding", "The game keeps or prints too few decimals to show so small a change."}
)

// stickFrames is long enough for a player to feel.
const stickFrames = 5

type stickCheck struct {
	*pass
	sticks perEntity[spell]
	near   []*entity
	tries  []vec
}

func (c *stickCheck) endFrame() {
	for _, n := range c.Encounters() {
		e := n.Body
		paused := len(c.Moved)+len(e.Steers) == 0 && c.FirstContact(e) == nil
		if paused || !c.isSteady(e) || e.Travel().Len() > c.Still(&e.Body)/4 {
			continue
		}
		if x, along, excuse := c.holder(n); x != nil {
			c.extend(e, x, along, excuse)
		}
	}
}

// holder finds a wall that the body tried to move both into and along, with the part of the move that was along it.
// It prefers one that has no excuse.
func (c *stickCheck) holder(n world.Encounter) (wall *world.Wall, free vec, excuse *Excuse) {
	e, still := n.Body, c.Still(&n.Body.Body)
	c.tries = append(c.tries[:0], e.Velocity.Scale(c.Dt))
	for _, w := range e.Steers {
		c.tries = append(c.tries, w.To.Scale(c.Dt))
	}
	if len(e.Moves) > 1 {
		c.tries = append(c.tries, e.Moves[0].By())
	}
	c.tries = slices.Compact(c.tries)
	for x := range n.Stopping() {
		for _, try := range c.tries {
			into := -try.Dot(x.Normal)
			along := try.Add(x.Normal.Scale(into))
			if into <= still || along.Len() <= still/2 || x.Distance > into+still || !c.hasRoom(e, along) {
				continue
			}
			wall, free = x, along
			excuse = cmp.Or(c.given(friction, c.isFooting(e, x)), c.given(rounding, c.roundsAway(e, along)))
			if excuse == nil {
				return wall, free, nil
			}
		}
	}
	return wall, free, excuse
}

func (c *stickCheck) hasRoom(e *entity, along vec) bool {
	return c.isFreeToMove(e, along.Unit(), 2*max(c.Skin(&e.Body), along.Len())) && !c.bodyInTheWay(e, along.Unit(), &c.near)
}

// isFooting reports a floor or a slope. Friction or the edge of the screen may hold a body there, unless a contact plainly undid its move.
func (c *stickCheck) isFooting(e *entity, x *world.Wall) bool {
	undone := len(e.Moves) == 2 && c.Collided(e, x.Solid) && e.Moves[0].By().Cross(c.Up) != 0
	return x.Normal.Dot(c.Up) > world.Aslant && !undone
}

// roundsAway reports a move that whole-number positions may have lost.
func (c *stickCheck) roundsAway(e *entity, along vec) bool {
	return len(e.Moves) == 0 && c.Quantum(&e.Body) >= 0.01 && isWhole(e.Position) && along.Len() < 1 && e.Side > 1 && !e.Velocity.IsZero()
}

func (c *stickCheck) extend(e *entity, x *world.Wall, along vec, given *Excuse) {
	s := c.sticks.of(e)
	if s.add(c.Tick, given) {
		s.first = c.Writer(e.Moves)
		if len(e.Moves) == 0 {
			s.first = c.Writer(e.Steers)
		}
	}
	excuse, lasted := s.lasted(stickFrames)
	if !lasted {
		return
	}
	c.reportUnless(excuse, alone(e), func() Finding {
		message := fmt.Sprintf("%s stuck to %s for %s: it was also heading %s a frame along the face, where the way was free.",
			c.Name(e.ID), c.wallName(x), text.Count(stickFrames, "frame"), text.Number(along.Len()))
		return finding(s.first, message, Evidence{
			Outlines: []world.Body{e.Body, wallOutline(x)}, Arrows: []Arrow{{From: e.Middle(), By: along.Unit().Scale(e.Side), Label: "the free way"}},
		}, e, x.Solid)
	})
}
