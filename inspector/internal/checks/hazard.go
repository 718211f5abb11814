package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// harmlessHazard finds a hazard that hurts only as a body enters it.
//
// For example, the player stands in spikes until the invincibility frames end, and is never hurt again.
//
// It lets pass projectiles, and what its excuses name.
var harmlessHazard = check{
	Info: Info{
		Name:  "harmless-hazard",
		Finds: "A body stays in what damaged it for 10 frames after its invulnerability has ended, and takes no more damage.",
		Cure:  "Test for the overlap on every frame, or when the invulnerability ends, and not only when the contact begins.",
		Hint:  true,
	},
	needs:   []need{needPositions, needColliders, needDamage, needRole("invulnerability", roles.Invulnerable)},
	excuses: []*Excuse{keepsTime, spent},
	start: func(p *pass) world.Hooks {
		c := &hazardCheck{pass: p}
		return world.Hooks{AfterStep: c.afterStep, EndFrame: c.endFrame}
	},
}

var (
	keepsTime = &Excuse{"keeps-time", "The hazard hurts again later, on a timer of its own."}
	spent     = &Excuse{"spent", "The hit changed the hazard too, as when a trap is sprung."}
)

// harmlessFrames leaves time for a game that tests a few frames late.
const harmlessFrames = 10

type hazardCheck struct {
	*pass
	exposures watchlist[exposure]
}

// An exposure is a body's stay in something that has damaged it.
type exposure struct {
	source *entity
	hit    world.Moment
	health float64
	excuse *Excuse
	// frames counts those in a row without harm or protection, since first.
	frames int
	first  world.Moment
	found  *Finding
}

func (c *hazardCheck) afterStep() {
	for i := len(c.Damage) - 1; i >= 0 && c.Damage[i].Step == c.StepNow(); i-- {
		victim, source := c.Entity(c.Damage[i].Victim), c.Entity(c.Damage[i].Source)
		if victim == nil || source == nil || source.Projectile || victim == source || !c.Value(roles.Invulnerable, victim).Exists() {
			continue
		}
		if x := c.exposures.of(victim); x != nil && x.source == source {
			x.excuse = cmp.Or(x.excuse, c.given(keepsTime, true))
			c.excuseLater(x.found, keepsTime)
		} else {
			c.exposures.put(victim, exposure{source: source, hit: c.Now(), health: c.health(victim)})
		}
	}
	if len(c.Damage) > 0 {
		for _, victim := range c.exposures.order {
			x := c.exposures.of(victim)
			x.excuse = cmp.Or(x.excuse, c.given(spent, x.hit.Pos.Frame == c.Frame && c.altered(x.source)))
		}
	}
}

// altered reports whether this step wrote anything of an entity's but its place and its speed.
func (c *hazardCheck) altered(e *entity) bool {
	motion := roles.SetOf(roles.Position, roles.Rotation, roles.Velocity)
	return slices.ContainsFunc(c.Cursor.Step().Changes, func(change tape.Change) bool {
		return c.Lens.PlayedBy(change.Layout)&motion == 0 && change.Touches(e.Slot)
	})
}

func (c *hazardCheck) endFrame() {
	c.exposures.keepIf(func(e *entity, x *exposure) bool {
		if !c.isSteady(e) || !c.isSteady(x.source) || c.health(e) <= 0 || !c.isIn(e, x.source) {
			return false
		}
		x.frames++
		if c.IsInvincible(e) || c.health(e) < x.health {
			x.frames = 0
		}
		x.health = c.health(e)
		if x.frames == 1 {
			x.first = c.Now()
			if i := slices.IndexFunc(c.Steps, func(s world.Step) bool { return s.Name == x.hit.System }); i >= 0 {
				x.first = c.MomentOf(i)
			}
		}
		if x.frames == harmlessFrames && x.found == nil {
			x.found = c.addUnless(x.excuse, func() Finding { return c.describe(e, x) })
		}
		return true
	})
}

func (c *hazardCheck) isIn(e, source *entity) bool {
	margin := -c.Slop(&e.Body, &source.Body)
	if source.Solid {
		margin = c.Skin(&e.Body)
	}
	g, ok := world.Nearest(&e.Body, &source.Body, max(margin, 0), c.Rule.Meet)
	return ok && g.Distance <= margin
}

func (c *hazardCheck) describe(e *entity, x *exposure) Finding {
	message := fmt.Sprintf("%s stayed in %s for %s with no invulnerability left and took no harm, though it was damaged there in frame %d.",
		c.Name(e.ID), c.Name(x.source.ID), text.Count(harmlessFrames, "frame"), x.hit.Pos.Frame)
	return finding(x.first, message, outlines(e, x.source), e, x.source)
}
