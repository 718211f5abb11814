package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

const stickFrames = 5

var wallStick = check{
	Info: Info{
		Name:  "wall-stick",
		Finds: "For 5 frames a body heads both into a solid and along its face, where the way is free, and does not move.",
		Cure:  "Remove only the part of the move, and of the velocity, that points into the solid. In a physics engine, give the body's sides no friction.",
		Hint:  true,
	},
	needs: needWalls,
	start: func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&stickCheck{pass: p}).endFrame} },
}

type stickCheck struct {
	*pass
	sticks perEntity[shake]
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
		if x, along := c.holder(n); x != nil {
			c.extend(e, x, along)
		}
	}
}

// holder finds a wall that the body tried to move both into and along, with the part of the move that was along it.
func (c *stickCheck) holder(n world.Encounter) (*world.Wall, vec) {
	e, still := n.Body, c.Still(&n.Body.Body)
	c.tries = append(c.tries[:0], e.Velocity.Scale(c.Dt))
	for _, w := range e.Steers {
		c.tries = append(c.tries, w.To.Scale(c.Dt))
	}
	if len(e.Moves) > 1 {
		c.tries = append(c.tries, e.Moves[0].By())
	}
	for x := range n.Stopping() {
		for _, try := range c.tries {
			into := -try.Dot(x.Normal)
			along := try.Add(x.Normal.Scale(into))
			if into > still && along.Len() > still/2 && x.Distance <= into+still && !c.isFooting(e, x) && !c.roundsAway(e, along) &&
				c.isFreeToMove(e, along.Unit(), max(2*c.Skin(&e.Body), 2*along.Len())) && !c.bodyInTheWay(e, along.Unit(), &c.near) {
				return x, along
			}
		}
	}
	return nil, vec{}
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

func (c *stickCheck) extend(e *entity, x *world.Wall, along vec) {
	s := c.sticks.of(e)
	if s.isBroken(c.Tick) {
		if s.first = c.Writer(e.Moves); len(e.Moves) == 0 {
			s.first = c.Writer(e.Steers)
		}
	}
	if s.extend(c.Tick) < stickFrames {
		return
	}
	c.report(alone(e), func() Finding {
		message := fmt.Sprintf("%s stuck to %s for %s: it was also heading %s a frame along the face, where the way was free.",
			c.Name(e.ID), c.wallName(x), text.Count(stickFrames, "frame"), text.Number(along.Len()))
		return finding(s.first, message, Evidence{
			Outlines: []world.Body{e.Body, wallOutline(x)}, Arrows: []Arrow{{From: e.Middle(), By: along.Unit().Scale(e.Side), Label: "the free way"}},
		}, e, x.Solid)
	})
}
