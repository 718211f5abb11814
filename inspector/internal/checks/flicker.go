package checks

import (
	"fmt"
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

// groundedFlicker finds a ground flag that goes off and on while the body rests.
//
// For example, gravity is applied only in the air, so every other frame finds no floor, and a jump in that frame is lost.
//
// It lets pass real hops, however small.
var groundedFlicker = check{
	Info: Info{
		Name:  "grounded-flicker",
		Finds: "The grounded flag changes 6 times while the body rests on a solid.",
		Cure:  "Apply gravity on the ground too, so that every frame finds the floor, or probe a little way below the feet.",
	},
	needs: wallsAnd(needRole("grounded flags", roles.Grounded)),
	start: func(p *pass) world.Hooks {
		c := &flickerCheck{pass: p}
		return world.Hooks{AfterStep: c.afterStep, EndFrame: c.endFrame}
	},
}

const (
	// flickerChanges is three times off and on, which no walk over a bump makes.
	flickerChanges = 6
	// flickerGap is the most frames between two changes of one flicker.
	flickerGap = 20
)

type flickerCheck struct {
	*pass
	rests perEntity[rest]
	// writer is the latest step to write any grounded flag.
	writer world.Moment
}

// A rest is a run of frames in which a body lay on a solid at one height.
type rest struct {
	streak
	grounded bool
	changes  int
	changed  world.Tick
	first    world.Moment
}

func (c *flickerCheck) afterStep() {
	changes := c.Cursor.Step().Changes
	for i := range changes {
		if c.Lens.PlayedBy(changes[i].Layout).Has(roles.Grounded) {
			c.writer = c.Now()
		}
	}
}

func (c *flickerCheck) endFrame() {
	if !c.Lens.Knows(roles.Grounded) {
		return
	}
	for _, n := range c.Encounters() {
		if floor := c.restsOn(n); floor != nil {
			c.extend(n.Body, floor)
		}
	}
}

// restsOn takes any side of a solid for a floor, since gravity may point anywhere.
func (c *flickerCheck) restsOn(n world.Encounter) *world.Wall {
	e := n.Body
	if !c.isSteady(e) {
		return nil
	}
	still := c.Still(&e.Body) * e.Bounds.LongerSide() / e.Side
	for x := range c.Touching(n) {
		// Hopping beside a wall is no rest.
		move := e.Travel().Sub(x.Solid.Travel())
		if math.Abs(move.Dot(x.Normal)) <= still && math.Abs(move.Dot(c.Up)) <= still {
			return x
		}
	}
	return nil
}

func (c *flickerCheck) extend(e *entity, floor *world.Wall) {
	r, grounded := c.rests.of(e), c.Value(roles.Grounded, e).Truthy()
	if r.extend(c.Tick) == 1 || r.changed+flickerGap < c.Tick {
		r.changes = 0
	}
	if r.frames > 1 && grounded != r.grounded {
		r.changes++
		if r.changes == 1 {
			r.first = c.writer
		}
		r.changed = c.Tick
	}
	r.grounded = grounded
	if r.changes < flickerChanges {
		return
	}
	c.report(alone(e), func() Finding {
		message := fmt.Sprintf("%s rested on %s at one height, yet its grounded flag changed %d times in %s.",
			c.Name(e.ID), c.wallName(floor), r.changes, text.Count(int(c.Frame-r.first.Pos.Frame)+1, "frame"))
		return finding(r.first, message, Evidence{Outlines: []world.Body{e.Body, wallOutline(floor)}}, e, floor.Solid)
	})
}
