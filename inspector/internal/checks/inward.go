package checks

import (
	"cmp"
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
)

// knockbackInward finds a hit that throws its victim at the attacker.
//
// For example, the direction is worked out as the attacker's position less the victim's.
//
// It lets pass a frame with several hits, and what its excuses name.
var knockbackInward = check{
	Info: Info{
		Name:  "knockback-inward",
		Finds: "A hit throws its victim within 60 degrees of the attacker.",
		Cure:  "The direction of a knockback is the victim's position less the attacker's.",
		Hint:  true,
	},
	needs:   []need{needPositions, needDamage},
	excuses: []*Excuse{charge},
	start:   func(p *pass) world.Hooks { return world.Hooks{EndFrame: inwardCheck{p}.endFrame} },
}

var (
	charge = &Excuse{"charge", "The attacker was going that way, and had passed the middle of its victim."}
)

type inwardCheck struct{ *pass }

func (c inwardCheck) endFrame() {
	for _, d := range c.Damage {
		victim, source := c.Entity(d.Victim), c.Entity(d.Source)
		// With several hits in a frame there is no telling which one threw it.
		if victim == nil || source == nil || victim == source || !source.Placed || !c.isSteady(victim) || c.hits(victim) > 1 {
			continue
		}
		// A long sword may reach past the middle of its victim, so it is the one who holds it that counts.
		thrown, towards := c.throw(victim, d.Step), c.OwnerOf(source).Before(d.Step+1).Middle().Sub(victim.Before(d.Step).Middle())
		ahead := cmp.Or(source.Travel(), source.LastTravel(), source.Velocity).Unit().Dot(thrown.Unit()) > world.Facing
		if towards.Len() > c.Tolerances.Graze*victim.Side && thrown.Unit().Dot(towards.Unit()) > world.Facing {
			c.reportUnless(c.given(charge, ahead), both(victim, source), func() Finding { return c.describe(victim, source, d.Step, thrown, towards) })
		}
	}
}

// throw returns the knockback that a hit began, or else the sudden change of velocity that it made.
func (c inwardCheck) throw(victim *entity, step int) vec {
	if victim.IsKnocked() && victim.Knock.Renewed == c.Tick {
		return victim.Knock.Velocity
	}
	for _, w := range victim.Steers {
		// Being stopped while running away is no throw.
		if sudden := c.Skin(&victim.Body) / c.Dt; w.Step >= step && w.By().Len() > sudden && w.To.Dot(w.By().Unit()) > sudden {
			return w.By()
		}
	}
	return vec{}
}

func (c inwardCheck) describe(victim, source *entity, step int, thrown, towards vec) Finding {
	when, evidence := c.MomentOf(step), outlines(victim, source)
	message := fmt.Sprintf("When %s hit %s, %s threw the victim at %v, towards the attacker, which lay at %v from it.",
		c.Name(source.ID), c.Name(victim.ID), when.Actor(), thrown, towards)
	evidence.Arrows = []Arrow{velocityArrow(victim, thrown, "thrown", true), velocityArrow(victim, towards.Neg(), "away", false)}
	return finding(when, message, evidence, victim, source)
}
