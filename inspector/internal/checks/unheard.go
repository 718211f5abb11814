package checks

import (
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
)

// unheardOverlap finds a sensor that listens, and can hear nothing that it meets.
//
// For example, a gem waits for body_entered, and the ship that flies through it is an area.
//
// It lets pass scenery, the sensor's own owner, a body of its own kind, and what its excuses name.
var unheardOverlap = check{
	Info: Info{
		Name:  "unheard-overlap",
		Finds: "A sensor that listens overlaps a body and never hears of it: the wrong signal, monitoring off, or a mask that matches nothing it meets.",
		Cure:  "Connect the signal for that sort of collider, switch monitoring on, and add the other's layer to the listener's mask.",
		Hint:  true,
	},
	needs:   []need{needPositions, needColliders, needRole("signals or callbacks", roles.Listens)},
	excuses: []*Excuse{hearsOthers},
	start: func(p *pass) world.Hooks {
		return world.Hooks{EndFrame: (&unheardCheck{pass: p, ears: map[*world.Kind]*ear{}}).endFrame}
	},
}

var hearsOthers = &Excuse{"hears-others", "Its kind can hear something else in the game, which may be all that it is meant to."}

// surveyEvery is how many frames pass between searches of the whole world for something that a listener can hear.
const surveyEvery = 30

type unheardCheck struct {
	*pass
	ears map[*world.Kind]*ear
	near []*entity
}

// An ear is what a kind of listener has shown so far.
type ear struct {
	// works is set once it has heard, or could have heard, something that it may be meant for.
	works bool
	told  map[*world.Kind]bool
}

func (c *unheardCheck) earOf(e *entity) *ear {
	kind := c.ConductOf(e).Kind
	if c.ears[kind] == nil {
		c.ears[kind] = &ear{told: map[*world.Kind]bool{}}
	}
	return c.ears[kind]
}

func (c *unheardCheck) endFrame() {
	for _, h := range c.Heard {
		if c.isMeantFor(h.Listener, h.Other) {
			c.earOf(h.Listener).works = true
		}
	}
	surveyed := map[*ear]bool{}
	for e := range c.Listeners() {
		if e.Collider == nil || !e.IsSensor() || e.Piled {
			continue
		}
		own := c.earOf(e)
		if !own.works && !surveyed[own] {
			surveyed[own] = true
			own.works = c.couldHearAny(e, own)
		}
		c.near = c.OthersIn(e.Area(), c.near[:0])
		for _, other := range c.near {
			c.consider(e, other, own)
		}
	}
}

// isMeantFor leaves out the scenery that a hitbox or a hurtbox with the default mask happens to hear.
func (c *unheardCheck) isMeantFor(listener, other *entity) bool {
	isForFights := c.IsNamed(listener, roles.HurtboxNoun) || c.IsNamed(listener, roles.HitboxNoun)
	return other != listener && !world.Related(&listener.Body, &other.Body) && (!other.Solid || other.IsSensor() || !isForFights)
}

func (c *unheardCheck) couldHearAny(e *entity, own *ear) bool {
	others := slices.Values(c.Changed())
	if c.Tick%surveyEvery == 0 || len(own.told) == 0 && e.Born+overlapFrames >= c.Tick {
		others = c.All()
	}
	for other := range others {
		// Most areas can hear the walls, by their default mask. Only having heard one shows that it is meant.
		if other.Collider == nil || other.Main == nil || other.Solid || !c.isMeantFor(e, other) || c.isNamesake(e, other) {
			continue
		}
		// What is not monitorable now, such as a sword at rest, may be switched on.
		link := c.BreakBetween(e, e.Main.Shape, other, other.Main.Shape)
		if link == world.Unbroken || link == world.NotMonitorable && other.IsPart || link == world.MonitoringOff && c.isSheathed(e) {
			return true
		}
	}
	return false
}

// isSheathed reports a hitbox, which is off for as long as nobody attacks.
func (c *unheardCheck) isSheathed(e *entity) bool {
	return e.IsPart && !c.IsNamed(e, roles.HurtboxNoun)
}

func (c *unheardCheck) isNamesake(e, other *entity) bool {
	bothHurtboxes := c.IsNamed(e, roles.HurtboxNoun) && c.IsNamed(other, roles.HurtboxNoun)
	return bothHurtboxes || c.ConductOf(c.OwnerOf(e)).Kind == c.ConductOf(c.OwnerOf(other)).Kind
}

func (c *unheardCheck) consider(e, other *entity, own *ear) {
	if other.Collider == nil || other.Main == nil || len(e.Moves)+len(other.Moves) == 0 || !c.isMeantFor(e, other) || c.isNamesake(e, other) {
		return
	}
	kind := c.ConductOf(other).Kind
	g, overlaps := world.Nearest(&e.Body, &other.Body, 0, nil)
	if own.told[kind] || !overlaps || g.Depth() <= c.Slop(&e.Body, &other.Body) || g.A.Shape.Disabled || g.B.Shape.Disabled || g.A.Shape.Space != g.B.Shape.Space {
		return
	}
	link := c.BreakBetween(e, g.A.Shape, other, g.B.Shape)
	// With two links broken, the sensor is plainly not meant for this body.
	if link == world.Unbroken || link == world.MaskLacks && !e.ListensFor(g.B.Shape) {
		return
	}
	own.told[kind] = true
	c.add(func() Finding {
		message := fmt.Sprintf("%s overlapped %s and heard nothing: %s.", c.Name(e.ID), c.Name(other.ID), c.WordBreak(link, e, g.A.Shape, other, g.B.Shape))
		f := finding(c.Writer(slices.Concat(e.Moves, other.Moves)), message, outlines(e, other), e, other)
		f.judge = func() verdict { return verdict{excuse: c.given(hearsOthers, own.works)} }
		return f
	})
}
