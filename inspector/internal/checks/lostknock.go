package checks

import (
	"cmp"
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
)

// lostKnockback finds a knockback that never moves its victim.
//
// For example, a hit sets the velocity, and the input code sets it again before the next move.
//
// It lets pass a knockback that a later hit replaces, and what its excuses name.
var lostKnockback = check{
	Info: Info{
		Name:  "lost-knockback",
		Finds: "A hit sets a velocity or a knockback, and it is overwritten before it has moved the body.",
		Cure:  "Skip the code that sets the velocity while the knockback lasts, or keep the knockback in a vector of its own and add the two.",
	},
	needs:   []need{needPositions, needColliders, needDamage, needVelocities},
	excuses: []*Excuse{cornered, dead},
	start: func(p *pass) world.Hooks {
		c := &lostCheck{pass: p}
		return world.Hooks{AfterStep: c.afterStep}
	},
}

var cornered = &Excuse{"cornered", "A solid or another body stood in the way of the knockback."}

// leastCarried is the part of one frame's knockback below which it has not moved the body.
const leastCarried = 0.5

type lostCheck struct {
	*pass
	blows watchlist[blow]
	near  []*entity
}

// A blow is a knockback that has yet to move its victim.
type blow struct {
	set      world.Moment
	tick     world.Tick
	velocity vec
	from     world.Body
}

func (c *lostCheck) afterStep() {
	c.blows.keepIf(c.follow)
	if len(c.Damage) == 0 && len(c.KnockChanges) == 0 && !c.Lens.HasIdentities() {
		return
	}
	for _, e := range c.KnockbacksBegun() {
		k := e.Knock
		if k == nil || !k.Running || e.Collider == nil || k.Throw == nil || k.Throw.Began != c.MomentOf(c.StepNow()) {
			continue
		}
		// Only the body's own velocity can be overwritten by the code that steers it.
		if e.Velocity == k.Velocity && e.MovedBy(c.StepNow(), c.StepNow()).Dot(k.Velocity) <= 0 {
			c.blows.put(e, blow{set: k.Throw.Began, tick: c.Tick, velocity: k.Velocity, from: e.Body})
		}
	}
}

func (c *lostCheck) follow(e *entity, b *blow) bool {
	way := b.velocity.Unit()
	carried := e.Position.Sub(b.from.Position).Dot(way)
	if e.Dead || e.Collider == nil || e.Jumped >= b.tick || carried > leastCarried*b.velocity.Len()*c.Dt {
		return false
	}
	if e.Velocity.Dot(way) > leastCarried*b.velocity.Len() {
		return float64(c.Tick-b.tick)*c.Dt < world.BriefLife
	}
	isCornered := !c.isFreeToMove(e, way, max(b.velocity.Len()*c.Dt, 2*c.Skin(&e.Body))) || c.bodyInTheWay(e, way, &c.near)
	c.addUnless(cmp.Or(c.given(cornered, isCornered), c.given(dead, c.IsDying(e))), func() Finding {
		when := c.Now()
		message := fmt.Sprintf("%s was hit in frame %d, and %s set its velocity to %v. %s set it to %v before it had moved the body.",
			c.Name(e.ID), b.set.Pos.Frame, b.set.Actor(), b.velocity, when.Actor(), e.Velocity)
		return finding(when, message, Evidence{
			Outlines: []world.Body{e.Body},
			Arrows:   []Arrow{velocityArrow(e, b.velocity, "the lost knockback", false), velocityArrow(e, e.Velocity, when.Actor(), true)},
		}, e)
	})
	return false
}
