package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// knockbackReset finds a knockback that is replaced while it runs.
//
// For example, every frame of one contact starts it again, so the victim is never let go.
//
// It lets pass one that fades, and what its excuses name.
var knockbackReset = check{
	Info: Info{
		Name:  "knockback-reset",
		Finds: "A running knockback is replaced or its timer rises.",
		Cure:  "Ignore a new knockback while one is running, or give the victim a short immunity.",
	},
	needs:   []need{needTimers},
	excuses: []*Excuse{ranOut, bounced},
	start:   func(p *pass) world.Hooks { return world.Hooks{AfterStep: resetCheck{p}.afterStep} },
}

var (
	ranOut  = &Excuse{"ran-out", "The old knockback may have ended in the same step, or in frames that were not recorded."}
	bounced = &Excuse{"bounced", "It only turned, beside a solid, and gained neither speed nor time."}
)

type resetCheck struct{ *pass }

func (c resetCheck) afterStep() {
	for i := range c.KnockChanges {
		e, was := c.KnockChanges[i].Entity, &c.KnockChanges[i].Was
		if now := e.Knock; was.Running && was.Timed && was.HasTimeLeft(c.Dt) && now.Timed && now.Replaces(was) {
			excuse := cmp.Or(c.given(ranOut, c.mayHaveEnded(was)), c.given(bounced, c.hasBounced(e, was)))
			c.reportUnless(excuse, alone(e), func() Finding { return c.describe(e, was) })
		}
	}
}

// mayHaveEnded reports whether the old knockback could have run out unrecorded, in this step or in skipped frames.
func (c resetCheck) mayHaveEnded(was *world.Knock) bool {
	const lastFrames = 1.5 // a timer with so few frames left ends in this one, allowing for rounding
	if was.Fell == c.Tick || was.Renewed == c.Tick {
		return false
	}
	mayCount := c.KnockClock == nil || c.KnockClock == c.Steps[c.StepNow()].System
	return c.AfterGap || mayCount && was.Left <= lastFrames*max(c.Dt, was.Fall)
}

// hasBounced reports a knockback that only turned, without gaining speed or time, within a frame's move of a solid.
func (c resetCheck) hasBounced(e *entity, was *world.Knock) bool {
	if e.Collider == nil || e.Knock.Left > was.Left || world.Parallel*e.Knock.Velocity.Len() > was.Velocity.Len() {
		return false
	}
	reach := was.Velocity.Len() * c.Dt
	return slices.ContainsFunc(c.SolidsIn(e.Area().Grown(reach), nil), func(solid *entity) bool {
		_, near := world.Nearest(&e.Body, &solid.Body, reach, c.Rule.Block)
		return near
	})
}

func (c resetCheck) describe(e *entity, was *world.Knock) Finding {
	evidence, now := outlines(e), e.Knock
	if e.Placed {
		evidence.Arrows = []Arrow{knockArrow(e.Middle(), was, "old knockback", false), knockArrow(e.Middle(), now, "new knockback", true)}
	}
	message := fmt.Sprintf("%s had %s left of a knockback at %v when %s replaced it with %s at %v.",
		c.Name(e.ID), text.Number(was.Left), was.Velocity, c.Now().Actor(), text.Number(now.Left), now.Velocity)
	return finding(c.Now(), message, evidence, e)
}
