package checks

import (
	"cmp"
	"fmt"
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// hiddenCollider finds a body that is gone for the player, and still in the way.
//
// For example, a dead troll is only hidden, so it goes on stopping arrows.
//
// It lets pass a body that meets only things that are not drawn either, as off the screen, and what its excuses name.
var hiddenCollider = check{
	Info: Info{
		Name:  "hidden-collider",
		Finds: "A body that is no longer drawn, or is dead, still stops a shot, hurts or blocks.",
		Cure:  "Remove the body, or switch its collider off, when it dies or is hidden. Hiding the sprite does not.",
	},
	needs:   []need{needPositions, needColliders, needArtOrHealth},
	excuses: []*Excuse{neverDrawn, blinking, drawnOnce},
	start: func(p *pass) world.Hooks {
		return world.Hooks{EndFrame: (&hiddenCheck{pass: p, hidden: map[world.Tick]int{}}).endFrame}
	},
}

var (
	neverDrawn = &Excuse{"never-drawn", "It has never been drawn, as with an invisible wall or a trigger."}
	drawnOnce  = &Excuse{"drawn-once", "Much of the scenery stopped being drawn with it, as when a game keeps the level in one picture."}
	blinking   = &Excuse{"blinking", "It was hidden or died only a moment ago, as in a flash after a hit, or a death's animation."}
)

// blinkSeconds outlasts a flash, and corpseSeconds the animation of a death.
const blinkSeconds, corpseSeconds = 0.25, 1

// playsOn stands for the tick of a death that the game took no notice of.
const playsOn = math.MaxUint32

type hiddenCheck struct {
	*pass
	// fell holds when each body's health ran out.
	fell perEntity[world.Tick]
	near []*entity
	// hidden counts the solids that stopped being drawn in a frame.
	hidden map[world.Tick]int
}

func (c *hiddenCheck) endFrame() {
	for _, d := range c.Damage {
		victim := c.Entity(d.Victim)
		if victim == nil {
			continue
		}
		// One from a pool dies more than once.
		wasAlive := *c.fell.of(victim) == 0 || victim.Health+d.Amount > 0
		if victim.HasHealth && victim.Health <= 0 && wasAlive {
			*c.fell.of(victim) = c.Tick
		}
		if source := c.Entity(d.Source); source != nil && !source.Projectile {
			c.consider(source, victim, "hurt", c.MomentOf(d.Step))
		}
	}
	for _, e := range c.Moved {
		// Some games play on below zero health.
		if e.HasHealth && e.Health <= 0 && float64(c.Tick-*c.fell.of(e))*c.Dt > corpseSeconds {
			*c.fell.of(e) = playsOn
		}
	}
	for _, shot := range c.Died {
		if shot.Projectile && shot.Collider != nil && shot.Death.System != tape.StepEdit {
			c.considerShot(shot)
		}
	}
	if !c.Lens.Knows(roles.Visible) {
		return
	}
	for _, n := range c.Encounters() {
		for x := range c.Touching(n) {
			if isHeld := n.Body.Travel().Dot(x.Normal) >= -c.Still(&n.Body.Body); isHeld && n.Body.EverMoved && x.Solid.Tiles == nil {
				c.consider(x.Solid, n.Body, "blocked", c.Now())
			}
		}
	}
}

// considerShot looks at what a shot was spent on, if it touched only one body.
func (c *hiddenCheck) considerShot(shot *entity) {
	c.near = c.In(shot.Area().Grown(shot.LastTravel().Len()+c.Skin(&shot.Body)), c.near[:0])
	var target *entity
	for _, other := range c.near {
		if other == shot || !other.IsLive() || other.Projectile || !c.Touched(shot, other) {
			continue
		}
		if target != nil && target.Whole() != other.Whole() {
			return
		}
		target = other
	}
	if target != nil {
		c.consider(target, shot, "stopped", shot.Death.Moment)
	}
}

func (c *hiddenCheck) consider(part, other *entity, did string, when world.Moment) {
	e := c.OwnerOf(part)
	isHidden := e.Art != nil && !e.Art.Visible
	isDead := e.HasHealth && e.Health <= 0 && *c.fell.of(e) != 0 && *c.fell.of(e) != playsOn
	// A game may draw nothing that is off the screen.
	isWatched := other.Art == nil || other.Art.Visible || other.Dead && other.Art.Hidden+1 >= c.Tick
	if !isDead && (!isHidden || !isWatched) || e.Dead || e.Collider == nil && part.Collider == nil {
		return
	}
	state, seconds, grace := "dead", float64(c.Tick-*c.fell.of(e))*c.Dt, float64(corpseSeconds)
	if isHidden {
		state, seconds, grace = "not drawn", float64(c.Tick-e.Art.Hidden)*c.Dt, blinkSeconds
	}
	if isHidden && isDead {
		state = "dead and not drawn"
	}
	excuse := cmp.Or(c.given(neverDrawn, !isDead && !e.Art.WasDrawn), c.given(blinking, seconds < grace),
		c.given(drawnOnce, !isDead && e.Solid && c.hiddenWith(e) >= manyHidden))
	c.reportUnless(excuse, both(e, other), func() Finding {
		message := fmt.Sprintf("%s %s %s, though it had been %s for %s s.", c.Name(part.ID), did, c.Name(other.ID), state, text.Number(seconds))
		f := finding(when, message, outlines(part, other), part, other)
		f.Hint = !isHidden || !isDead
		return f
	})
}

// manyHidden solids at once are more than a door or a block that breaks.
const manyHidden = 8

func (c *hiddenCheck) hiddenWith(solid *entity) int {
	when := solid.Art.Hidden
	if _, counted := c.hidden[when]; !counted {
		for e := range c.Drawn() {
			if e.Solid && e.Art.Hidden == when {
				c.hidden[when]++
			}
		}
	}
	return c.hidden[when]
}
