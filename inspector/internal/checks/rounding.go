package checks

import (
	"fmt"
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// roundingBias finds whole-number positions that make one direction faster.
//
// For example, a speed of 1.5 is rounded down to 1 going right, and to -2 going left.
//
// It lets pass rounding towards zero, and a game that keeps the remainder.
var roundingBias = check{
	Info: Info{
		Name:  "rounding-bias",
		Finds: "At one speed, a body with whole-number positions goes a unit a frame faster one way than the other.",
		Cure:  "Keep the position as a fraction and round only to draw, or carry the remainder over to the next frame.",
	},
	needs: []need{needPositions, needVelocities},
	start: func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&biasCheck{pass: p}).endFrame} },
}

// biasFrames of one stride rule out a game that carries the remainder over.
const biasFrames = 8

// axes are those along which a game rounds.
var axes = [...]vec{{X: 1}, {Y: 1}}

type biasCheck struct {
	*pass
	walkers watchlist[[len(axes)]walk]
}

// A walk is what a body has done along one axis: its present stride, and the latest long one each way.
type walk struct {
	now, back, forth stride
	reported         bool
}

// A stride is a run of frames with one velocity and one move.
type stride struct {
	velocity, move float64
	frames         int
	// first is the step that made the first move, if it was not zero.
	first world.Moment
	from  world.Body
}

func isWhole(v vec) bool { return v.X == math.Trunc(v.X) && v.Y == math.Trunc(v.Y) }

func (c *biasCheck) endFrame() {
	for _, list := range [...][]*entity{c.Moved, c.Steered} {
		for _, e := range list {
			if e.Placed && isWhole(e.Position) && !isWhole(e.Velocity.Scale(c.Dt)) && c.walkers.of(e) == nil {
				c.walkers.put(e, [len(axes)]walk{})
			}
		}
	}
	c.walkers.keepIf(func(e *entity, walks *[len(axes)]walk) bool {
		if e.Dead || !isWhole(e.Position) {
			return false
		}
		for i, axis := range axes {
			c.extend(e, &walks[i], axis)
		}
		return true
	})
}

func (c *biasCheck) extend(e *entity, w *walk, axis vec) {
	s, ok := c.strideOf(e, axis)
	if !ok || s.velocity != w.now.velocity || s.move != w.now.move || s.first.System != w.now.first.System {
		w.now = s
	}
	w.now.frames++
	if !ok || w.now.frames != biasFrames || w.reported {
		return
	}
	if s.velocity > 0 {
		w.forth = w.now
	} else {
		w.back = w.now
	}
	if w.forth.velocity == -w.back.velocity && math.Abs(w.forth.move+w.back.move) == 1 &&
		(w.forth.first.System == w.back.first.System || w.forth.move*w.back.move == 0) {
		w.reported = true
		c.add(func() Finding { return c.describe(e, w, axis) })
	}
}

// strideOf finds this frame's move along an axis, if it is the velocity's with a fraction rounded away.
func (c *biasCheck) strideOf(e *entity, axis vec) (stride, bool) {
	const leastFraction = 0.02 // of a unit; any less may be the noise of a whole number
	s := stride{velocity: e.Velocity.Dot(axis), from: e.Before(0)}
	exact := s.velocity * c.Dt
	if math.Abs(exact-math.Round(exact)) < leastFraction || e.Jumped == c.Tick || c.AfterGap {
		return stride{}, false
	}
	for _, m := range e.Moves {
		if by := m.By().Dot(axis); by != 0 && math.Abs(by-exact) < 1 {
			s.move, s.first = by, c.MomentOf(m.Step)
			return s, true
		}
	}
	// Less than a unit may come to nothing, but so does a move that something blocks.
	return s, math.Abs(exact) < 1 && e.Travel().Dot(axis) == 0 && e.Collider != nil && c.isFreeToMove(e, axis.Scale(math.Copysign(1, exact)), 1)
}

func (c *biasCheck) describe(e *entity, w *walk, axis vec) Finding {
	shown := w.forth
	if shown.move == 0 || w.back.move != 0 && w.back.first.Pos.Before(shown.first.Pos) {
		shown = w.back
	}
	message := fmt.Sprintf("At a speed of %s, %s should go %s a frame, but %s moved it %s a frame one way and %s the other.",
		text.Number(w.forth.velocity), c.Name(e.ID), text.Number(w.forth.velocity*c.Dt), shown.first.Actor(), text.Number(w.forth.move), text.Number(0-w.back.move))
	arrow := func(s stride) Arrow {
		return Arrow{From: shown.from.Middle(), By: axis.Scale(s.move * biasFrames), Label: text.Count(biasFrames, "frame"), Wrong: true}
	}
	return finding(shown.first, message, Evidence{Outlines: []world.Body{shown.from}, Arrows: []Arrow{arrow(w.forth), arrow(w.back)}}, e)
}
