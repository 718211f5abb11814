package checks

import (
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
)

var overTime = &Excuse{"over-time", "What hurt it lasts, and hurts on a timer or only a little in each frame, as fire or an enemy's touch does."}

// slowestRepeat is the most frames between hits that are too quick for any timer to be behind them.
const slowestRepeat = 2

// swingCheck finds, for double-hit, a source other than a projectile that hurts one victim again.
type swingCheck struct {
	*pass
	strikes []*strike
}

// A strike is the hits of one source on one victim, in one swing or one unbroken overlap.
type strike struct {
	source, victim *entity
	// live is when the source was made or switched on, and first and last are its hits.
	live, first, last world.Tick
	frame             int64
	repeated          bool
	// found is kept while a source that outlasts a swing would excuse it.
	found *Finding
}

func (c *swingCheck) endFrame() {
	for _, d := range c.Damage {
		source, victim := c.Entity(d.Source), c.Entity(d.Victim)
		if source != nil && victim != nil && source != victim && !source.Projectile && source.Collider != nil {
			c.hit(source, victim, d)
		}
	}
	c.strikes = slices.DeleteFunc(c.strikes, c.isOver)
}

func liveSince(e *entity) world.Tick { return max(e.Born, e.Jumped) }

func (c *swingCheck) isSwing(s *strike) bool {
	return s.source.IsSensor() && s.live > c.Began() && float64(c.Tick-s.live)*c.Dt <= world.BriefLife
}

func (c *swingCheck) isOver(s *strike) bool {
	if !s.source.IsLive() || s.victim.Dead || liveSince(s.source) != s.live {
		return true
	}
	if c.isSwing(s) {
		return false
	}
	c.excuseLater(s.found, overTime)
	s.found = nil
	return !c.touchesAnyPart(s.source, s.victim)
}

func (c *swingCheck) hit(source, victim *entity, d world.Damage) {
	i := slices.IndexFunc(c.strikes, func(s *strike) bool { return s.source == source && s.victim == victim && s.live == liveSince(source) })
	if i < 0 {
		c.strikes = append(c.strikes, &strike{source: source, victim: victim, live: liveSince(source), first: c.Tick, last: c.Tick, frame: c.Frame})
		return
	}
	s := c.strikes[i]
	// A drain that is meant takes a part of a point in each frame, or very little of the whole.
	const mostDrained = 0.02
	isDrain := d.Amount != math.Trunc(d.Amount) || d.Inferred && d.Amount <= mostDrained*victim.Health
	isRapid := c.Tick-s.last <= slowestRepeat && !isDrain
	s.last = c.Tick
	if s.repeated {
		return
	}
	s.repeated = true
	f := c.addUnless(c.given(overTime, !isRapid && !c.isSwing(s)), func() Finding { return c.describe(s, d) })
	if !isRapid {
		s.found = f
	}
}

func (c *swingCheck) describe(s *strike, d world.Damage) Finding {
	within := "one unbroken overlap"
	if c.isSwing(s) {
		within = "one swing"
	}
	message := fmt.Sprintf("%s hurt %s again in %s, having hurt it in frame %d.", c.Name(s.source.ID), c.Name(s.victim.ID), within, s.frame)
	f := finding(c.MomentOf(d.Step), message, outlines(s.source, s.victim), s.source, s.victim)
	f.Cure = "Keep a list of whom each swing has hit, and skip them. For a lasting touch, give the victim invincibility frames."
	f.Hint = !c.isSwing(s)
	return f
}
