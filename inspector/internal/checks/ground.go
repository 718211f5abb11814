package checks

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

// falseGround finds a ground flag that is wrong for long enough to matter.
//
// For example, on_ground is cleared only by jumping, so a player who walks off a ledge can jump in mid-air.
//
// It lets pass a body that stands on something that was not recorded, and so does not fall, and what its excuses name.
var falseGround = check{
	Info: Info{
		Name:  "false-ground",
		Finds: "grounded is true while the body falls and touches nothing, for longer than coyote time, or false for half a second while it rests on a floor.",
		Cure:  "Clear the flag before each move, and set it only when a floor stops the body. Give coyote time a timer of its own.",
	},
	needs:   wallsAnd(needRole("grounded flags", roles.Grounded)),
	excuses: []*Excuse{coyoteTime, dead, climbing},
	start:   func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&groundCheck{pass: p}).endFrame} },
}

var coyoteTime = &Excuse{"coyote-time", "The flag was cleared within a fifth of a second, and games allow a late jump for that long."}

const (
	// coyoteSeconds is longer than games give, which is about a tenth of a second.
	coyoteSeconds = 0.2
	// restSeconds outlasts a landing's animation, or the wind-up of a jump.
	restSeconds = 0.5
	// leastGains of speed tell gravity from setting off.
	leastGains = 3
)

type groundCheck struct {
	*pass
	falls watchlist[falseFall]
	rests perEntity[spell]
	near  []*entity
}

// A falseFall is a run of frames in which a body fell freely with its flag set.
type falseFall struct {
	began  world.Moment
	from   world.Body
	frames int
	// gains counts those in which it gained speed.
	gains    int
	reported bool
}

func (c *groundCheck) endFrame() {
	if !c.Lens.Knows(roles.Grounded) {
		return
	}
	for _, e := range c.Moved {
		if c.falls.of(e) == nil && c.fallsGrounded(e) {
			c.falls.put(e, falseFall{began: c.Writer(e.Moves), from: e.Before(0)})
		}
	}
	c.falls.keepIf(c.followFall)
	for _, n := range c.Encounters() {
		c.considerRest(n)
	}
}

func (c *groundCheck) fallsGrounded(e *entity) bool {
	// A steady descent may be down a slope or on a lift that was not recorded, but only a fall begins by gaining speed.
	drop, last := -e.Travel().Dot(c.Up), -e.LastTravel().Dot(c.Up)
	if drop <= 0 || drop <= last && c.falls.of(e) == nil || !c.isSteady(e) || e.Solid || !c.Value(roles.Grounded, e).Truthy() {
		return false
	}
	// One that goes down with no velocity is being carried, as by a cutscene.
	if e.HasVelocity && e.Velocity.IsZero() {
		return false
	}
	// A game that snaps to the floor counts it from a little way off.
	reach := c.Tolerances.Graze * e.Side
	c.near = c.In(e.Area().Grown(reach), c.near[:0])
	return !slices.ContainsFunc(c.near, func(other *entity) bool {
		g, touches := world.Nearest(&e.Body, &other.Body, reach, nil)
		return other != e && touches && !world.Related(&e.Body, &other.Body) && (g.Depth() > 0 && !g.B.Shape.Sensor || g.Normal.Dot(c.Up) > world.Aslant)
	})
}

func (c *groundCheck) followFall(e *entity, s *falseFall) bool {
	describe := func() Finding {
		message := fmt.Sprintf("%s fell %s, touching nothing for %s, while its ground flag was true.",
			c.Name(e.ID), text.Number(s.from.Position.Sub(e.Position).Dot(c.Up)), text.Count(s.frames, "frame"))
		return finding(s.began, message, Evidence{Path: []vec{s.from.Middle(), e.Middle()}, Outlines: []world.Body{s.from, e.Body}}, e)
	}
	if !c.fallsGrounded(e) {
		if s.frames >= overlapFrames && float64(s.frames)*c.Dt <= coyoteSeconds && !e.Dead {
			c.addUnless(c.given(coyoteTime, true), describe)
		}
		return false
	}
	s.frames++
	if e.Travel().Dot(c.Up) < e.LastTravel().Dot(c.Up) {
		s.gains++
	}
	// In a game seen from above, a body that walks south has a flag and touches nothing.
	isFall := (s.gains >= leastGains || c.ConductOf(e).Stopped) && !slices.ContainsFunc(c.Inputs(), func(in world.Input) bool { return in.Way.Dot(c.Up) < 0 })
	if !s.reported && isFall && float64(s.frames)*c.Dt > coyoteSeconds && s.from.Position.Sub(e.Position).Dot(c.Up) > e.Side {
		s.reported = true
		c.addUnless(cmp.Or(c.given(dead, c.IsDying(e)), c.given(climbing, c.IsClimbing(e))), describe)
	}
	return true
}

// considerRest wants a body that walks or presses down, since one that is paused or switched off keeps whatever flag it had.
func (c *groundCheck) considerRest(n world.Encounter) {
	e := n.Body
	flag := c.Value(roles.Grounded, e)
	if !flag.Exists() || flag.Truthy() || !c.isSteady(e) || len(e.Moves)+len(e.Steers) == 0 || math.Abs(e.Travel().Dot(c.Up)) > c.Still(&e.Body) {
		return
	}
	for x := range c.Touching(n) {
		if x.Normal.Dot(c.Up) < world.Parallel || x.Depth() > c.Skin(&e.Body) || !c.ConductOf(e).Kind.Falls {
			continue
		}
		s := c.rests.of(e)
		if s.add(c.Tick, cmp.Or(c.given(dead, c.IsDying(e)), c.given(climbing, c.IsClimbing(e)))) {
			s.first = c.Now()
		}
		if excuse, lasted := s.lasted(int(restSeconds / c.UsualDt())); lasted {
			c.reportUnless(excuse, alone(e), func() Finding {
				message := fmt.Sprintf("%s stood on %s for %s while its ground flag was false.", c.Name(e.ID), c.wallName(x), text.Count(int(s.frames), "frame"))
				return hint(finding(s.first, message, Evidence{Outlines: []world.Body{e.Body, wallOutline(x)}}, e))
			})
		}
		return
	}
}
