package checks

import (
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// fastDiagonal finds movement that is faster on a diagonal.
//
// For example, right and up each add the whole speed, which makes 1.41 times that.
//
// It lets pass a dash, and sliding along a wall.
var fastDiagonal = check{
	Info: Info{
		Name:  "fast-diagonal",
		Finds: "A body goes at one speed along x, along y, and along both at once, which makes diagonals 1.41 times as fast.",
		Cure:  "Normalise the direction from the keys before multiplying it by the speed.",
		Hint:  true,
	},
	needs: []need{needPositions, needColliders},
	start: func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&diagonalCheck{pass: p}).endFrame} },
}

const (
	// paceFrames at one speed tell a pace from speeding up.
	paceFrames = 5
	// paceFit is the part by which two speeds may differ and be the same, for rounding and uneven frames.
	paceFit = 0.05
	// mostPaces bounds the speeds that are remembered for each direction, such as a walk, a run and a dash.
	mostPaces = 4
)

type diagonalCheck struct {
	*pass
	walkers perEntity[walker]
	lastDt  float64
}

type walker struct {
	streak
	paces *paces
}

// paces are the steady speeds that a body has kept, in units a second on each axis.
type paces struct {
	x, y      []float64
	diagonals []diagonal
	reported  bool
}

type diagonal struct {
	world.Moment
	speed float64
	body  world.Body
	by    vec
}

func (c *diagonalCheck) endFrame() {
	for _, e := range c.Moved {
		if !c.isSteady(e) || c.Dt == 0 || c.lastDt == 0 {
			continue
		}
		by := e.Travel()
		off := by.Sub(e.LastTravel().Scale(c.Dt / c.lastDt))
		if limit := paceFit * paceFit * by.Dot(by); off.Dot(off) < limit {
			if w := c.walkers.of(e); w.extend(c.Tick) == paceFrames-1 {
				c.note(e, w, by)
			}
		}
	}
	c.lastDt = c.Dt
}

func (c *diagonalCheck) note(e *entity, w *walker, by vec) {
	// Sliding along a wall, or the edge of the screen, makes a straight move of a diagonal one.
	if len(c.EncounterOf(e).Walls) > 0 || e.IsKnocked() || c.WholeOf(e) != e || !e.Velocity.IsZero() && e.Velocity.Unit().Dot(by.Unit()) < world.Parallel {
		return
	}
	if w.paces == nil {
		w.paces = &paces{}
	}
	p, x, y := w.paces, math.Abs(by.X)/c.Dt, math.Abs(by.Y)/c.Dt
	switch {
	case y == 0 && len(p.x) < mostPaces && !hasSpeed(p.x, x):
		p.x = append(p.x, x)
	case x == 0 && len(p.y) < mostPaces && !hasSpeed(p.y, y):
		p.y = append(p.y, y)
	case isSameSpeed(x, y) && len(p.diagonals) < mostPaces && !slices.ContainsFunc(p.diagonals, func(d diagonal) bool { return isSameSpeed(d.speed, x) }):
		p.diagonals = append(p.diagonals, diagonal{c.Writer(e.Moves), x, e.Body, by})
	}
	for _, d := range p.diagonals {
		if !p.reported && hasSpeed(p.x, d.speed) && hasSpeed(p.y, d.speed) && !hasSpeed(slices.Concat(p.x, p.y), math.Sqrt2*d.speed) {
			p.reported = true
			c.add(func() Finding { return c.describe(e, d) })
		}
	}
}

func isSameSpeed(a, b float64) bool { return math.Abs(a-b) < paceFit*a }

func hasSpeed(speeds []float64, speed float64) bool {
	return slices.ContainsFunc(speeds, func(s float64) bool { return isSameSpeed(s, speed) })
}

func (c *diagonalCheck) describe(e *entity, d diagonal) Finding {
	message := fmt.Sprintf("%s goes at %s along x or along y, but at %s on a diagonal, which is 1.41 times as fast.",
		c.Name(e.ID), text.Number(d.speed), text.Number(math.Sqrt2*d.speed))
	from, by := d.body.Middle(), d.by.Unit().Scale(2*d.body.Side)
	return finding(d.Moment, message, Evidence{Outlines: []world.Body{d.body}, Arrows: []Arrow{
		{From: from, By: by, Label: "diagonal", Wrong: true}, {From: from, By: vec{X: by.X}, Label: "straight"},
	}}, e)
}
