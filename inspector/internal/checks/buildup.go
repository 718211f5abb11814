package checks

import (
	"fmt"
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// speedBuildup finds a velocity that goes on growing while a solid holds the body.
//
// For example, gravity is added on the ground and never cleared, so walking off a ledge drops the player like a stone.
//
// It lets pass a steady press on the floor, and what its excuses name.
var speedBuildup = check{
	Info: Info{
		Name:  "speed-buildup",
		Finds: "A velocity grows into a solid for 10 frames while the body stays put, and is then let loose or goes on growing.",
		Cure:  "When a solid stops a body, take the part of its velocity that points into the solid away as well.",
	},
	needs:   wallsAnd(needVelocities),
	excuses: []*Excuse{topSpeed, unusedVelocity},
	start:   func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&buildupCheck{pass: p}).endFrame} },
}

var (
	topSpeed = &Excuse{"top-speed", "It was only running at a wall, at a speed that had stopped growing."}
	// Games run a death's animation on the velocity of a body that they no longer move.
	unusedVelocity = &Excuse{"unused-velocity", "It had also stood still while its velocity led away from the solid, so the game was not moving it by that."}
)

const (
	// buildupFrames of growth are a fault once the speed is let loose, and endlessFrames are one by themselves.
	buildupFrames = 10
	endlessFrames = 60
	// released is the part of the stored speed at which a body must leave.
	released = 0.7
)

type buildupCheck struct {
	*pass
	buildups watchlist[buildup]
	// unmoved counts, for a body that stands still, the frames in which its velocity led away from a solid that it touched.
	unmoved watchlist[int]
}

// A buildup is a run of frames in which a solid held a body whose speed into it never fell.
type buildup struct {
	first world.Moment
	body  world.Body
	wall  world.Wall
	// start and speed are into the solid. grew is when the speed last did, and growth on how many frames.
	start, speed float64
	// whole is the length of the velocity when it began.
	whole      float64
	held, grew world.Tick
	growth     int
}

func (c *buildupCheck) endFrame() {
	for _, n := range c.Encounters() {
		if e := n.Body; !e.Velocity.IsZero() && c.isSteady(e) {
			c.measure(n)
		}
	}
	c.unmoved.keepIf(func(e *entity, _ *int) bool { return !e.Dead && e.Travel().IsZero() })
	c.buildups.keepIf(func(e *entity, b *buildup) bool {
		switch {
		case b.growth < buildupFrames:
		case b.held == c.Tick && b.growth >= endlessFrames:
			unmoved := c.unmoved.of(e)
			c.reportUnless(c.given(unusedVelocity, unmoved != nil && *unmoved >= buildupFrames), alone(e), func() Finding { return c.describe(e, b, "") })
		case b.held != c.Tick && c.isLetLoose(e, b):
			// Running at a wall reaches the top speed and stays there, which does no harm once the body is past it.
			levelledOff := b.grew < b.held && c.SideOf(b.wall.Normal) != world.Below
			c.reportUnless(c.given(topSpeed, levelledOff), alone(e), func() Finding {
				return c.describe(e, b, fmt.Sprintf(" Once free, in frame %d, it moved %s at once.", c.Frame, text.Number(-e.Travel().Dot(b.wall.Normal))))
			})
			return false
		}
		// A body can clear an edge in one frame, and start to fall in the next.
		return b.held+1 >= c.Tick
	})
}

func (c *buildupCheck) measure(n world.Encounter) {
	e, b := n.Body, c.buildups.of(n.Body)
	var holder *world.Wall
	for x := range c.Touching(n) {
		stays := math.Abs(e.Travel().Sub(x.Solid.Travel()).Dot(x.Normal)) <= c.Still(&e.Body)
		if stays && e.Velocity.Dot(x.Normal) < 0 && (holder == nil || b != nil && x.Normal.Dot(b.wall.Normal) > world.Parallel) {
			holder = x
		}
	}
	if holder == nil {
		c.noteUnmoved(n)
		return
	}
	speed := c.speedInto(e, holder)
	switch {
	case b != nil && holder.Normal.Dot(b.wall.Normal) <= world.Parallel:
		// The wall beside a ledge is not what held it.
	case b == nil || speed < b.speed:
		c.buildups.put(e, buildup{first: c.Writer(e.Steers), body: e.Body, wall: *holder, start: speed, speed: speed, whole: e.Velocity.Len(), held: c.Tick})
	case speed > b.speed && (speed-b.start)*c.Dt > c.Noise(&e.Body):
		b.speed, b.held, b.grew = speed, c.Tick, c.Tick
		// A chaser that only turns to face the solid stores nothing up.
		isFaster := (e.Velocity.Len()-b.whole)*c.Dt > c.Noise(&e.Body)
		if isFaster && (len(holder.Solid.Moves) == 0 || speed*c.Dt > 2*holder.Solid.Travel().Len()) {
			b.growth++
		}
	default:
		b.held = c.Tick
	}
}

// speedInto leaves out a run along a slope, whose velocity many engines keep level.
func (c *buildupCheck) speedInto(e *entity, wall *world.Wall) float64 {
	speed := -e.Velocity.Dot(wall.Normal)
	slides := e.Travel().Sub(wall.Solid.Travel()).Len() > c.Still(&e.Body)
	if !slides || c.SideOf(wall.Normal) != world.Below {
		return speed
	}
	return min(speed, max(-e.Velocity.Dot(c.Up)*c.Up.Dot(wall.Normal), 0))
}

func (c *buildupCheck) noteUnmoved(n world.Encounter) {
	e, isLeaving := n.Body, false
	if !e.Travel().IsZero() {
		return
	}
	for x := range c.Touching(n) {
		isLeaving = isLeaving || e.Velocity.Dot(x.Normal)*c.Dt > c.Still(&e.Body)
	}
	if !isLeaving {
		return
	}
	if c.unmoved.of(e) == nil {
		c.unmoved.put(e, 0)
	}
	*c.unmoved.of(e)++
}

func (c *buildupCheck) isLetLoose(e *entity, b *buildup) bool {
	if !c.isSteady(e) {
		return false
	}
	return -e.Travel().Dot(b.wall.Normal) > max(released*b.speed*c.Dt, c.Skin(&e.Body))
}

func (c *buildupCheck) describe(e *entity, b *buildup, outcome string) Finding {
	message := fmt.Sprintf("%s stayed put against %s while its speed into it grew from %s to %s, over %s.%s",
		c.Name(e.ID), c.wallName(&b.wall), text.Number(b.start), text.Number(b.speed), text.Count(b.growth, "frame"), outcome)
	return finding(b.first, message, Evidence{
		Outlines: []world.Body{b.body, wallOutline(&b.wall)},
		Arrows:   []Arrow{{From: b.body.Middle(), By: b.wall.Normal.Scale(-b.speed * c.Dt), Label: "a frame at the stored speed", Wrong: true}},
	}, e, b.wall.Solid)
}
