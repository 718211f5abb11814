package checks

import (
	"cmp"
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
)

// This file holds the excuses that several checks share: ways in which games let a body into a solid on purpose.

var (
	dead         = &Excuse{"dead", "It has died, and games let the dead fall through the level."}
	deathFall    = &Excuse{"death-fall", "Just after meeting another body it hopped straight up, and then dropped straight through, as on dying."}
	climbing     = &Excuse{"climbing", "It is on a ladder: the game says so, or a body that otherwise falls went straight up or down at a steady pace."}
	neverBlocked = &Excuse{"never-blocked", "No solid has ever stopped it, and its kind goes through them time after time, as smoke does."}
	putAway      = &Excuse{"put-away", "It has stopped and is no longer drawn, as with a shot that has hit and waits in its pool."}
	followsInput = &Excuse{"follows-input", "It turns as the player's input does."}
)

const (
	// climbFrames of a steady pace tell a climb from the top of a jump.
	climbFrames = 3
	// deathFallSeconds is the longest that a death's pause, hop and fall take.
	deathFallSeconds = 4
	// largestKiller is in lengths of the victim.
	largestKiller = 4
)

// A course is the recent path of a body along gravity, for telling a climb or a death from a fault.
type course struct {
	// steady is the run of frames in which it went straight up or down at one pace.
	steady streak
	// gained is when it last sped up on its way down. The steady pace that follows at once is its top falling speed.
	gained   world.Tick
	isTopped bool
	// met is when it last touched another body before it hopped, and upright whether it has since gone only up and down.
	met, hopped world.Tick
	upright     bool
}

// followCourses is for the few bodies of a real game. A scene or a trace says what it means.
func (p *pass) followCourses() {
	const mostFollowed = 512
	if len(p.Moved) > mostFollowed || !p.IsRealGame() {
		return
	}
	for _, e := range p.Moved {
		if e.Collider != nil && !e.Solid && !e.IsSensor() && !e.Dead {
			p.followCourse(e, p.shared.courses.of(e))
		}
	}
}

func (p *pass) followCourse(e *entity, c *course) {
	travel, last, still := e.Travel(), e.LastTravel(), p.Still(&e.Body)
	isUpright := math.Abs(travel.Cross(p.Up)) <= still
	if isUpright && travel.Sub(last).Len() <= p.Noise(&e.Body) && travel.Len() > still && travel.Len() < p.Tolerances.Graze*e.Side {
		if c.steady.last+1 != p.Tick {
			c.isTopped = c.gained+1 == p.Tick
		}
		c.steady.extend(p.Tick)
	}
	if drop, lastDrop := -travel.Dot(p.Up), -last.Dot(p.Up); lastDrop > still && drop > lastDrop+p.Noise(&e.Body) {
		c.gained = p.Tick
	}
	hops := isUpright && travel.Dot(p.Up) > still && last.Dot(p.Up) <= still
	switch {
	case hops && c.met != 0 && float64(p.Tick-c.met)*p.Dt <= 1:
		c.hopped, c.upright = p.Tick, true
	case !isUpright:
		c.upright = false
	}
	for _, other := range p.OthersIn(e.Area().Grown(p.Skin(&e.Body)), nil) {
		// A zone that is far larger, as for music or the camera, kills nobody.
		isZone := other.Collider != nil && other.IsSensor() && other.Bounds.LongerSide() > largestKiller*e.Bounds.LongerSide()
		if other != e && other.Collider != nil && !isZone && p.WholeOf(other) != e && other.Area().Touches(e.Area().Grown(p.Skin(&e.Body))) {
			c.met = p.Tick
		}
	}
}

// letInByState returns the excuse, if there is one, for a body that is going into a solid in this frame.
func (p *pass) letInByState(e *entity) *Excuse {
	c := p.shared.courses.of(e)
	climbsSteadily := c.steady.last+1 >= p.Tick && c.steady.frames >= climbFrames && !c.isTopped && p.ConductOf(e).Kind.Falls
	dropsAfterHop := c.upright && float64(p.Tick-c.hopped)*p.Dt <= deathFallSeconds && e.Travel().Dot(p.Up) < 0
	return cmp.Or(
		p.given(dead, p.IsDying(e)),
		p.given(climbing, p.IsClimbing(e) || climbsSteadily),
		p.given(deathFall, dropsAfterHop),
	)
}

// isPutAway leaves out the player and what has health, since those may only be blinking after a hit.
func (p *pass) isPutAway(e *entity) bool {
	isIdle := e.Art != nil && !e.Art.Visible && e.HasVelocity && e.Velocity.IsZero()
	return isIdle && !e.HasHealth && !p.IsNamed(e, roles.PlayerNoun)
}

// unlessNeverBlocked has a finding judged again as the recording shows what solids do to such a body.
func (p *pass) unlessNeverBlocked(f Finding, e *entity) Finding {
	conduct := p.ConductOf(e)
	f.judge = func() verdict { return p.learnt(neverBlocked, conduct.IsNeverBlocked()) }
	return f
}
