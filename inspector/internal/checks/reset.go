package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/internal/text"
)

var knockbackReset = check{
	Info: Info{
		Name:  "knockback-reset",
		Finds: "A running knockback is replaced or its timer rises.",
		Cure:  "Ignore a new knockback while one is running, or give the victim a short immunity.",
	},
	needs: []need{needTimers},
	start: func(w *world, l *log) hooks { return hooks{afterStep: (&resetCheck{w, l}).afterStep} },
}

type resetCheck struct {
	*world
	log *log
}

func (c *resetCheck) afterStep() {
	for i := range c.knocks.changes {
		if change := &c.knocks.changes[i]; c.isReset(change) && c.log.begins(alone(c.entities[change.slot].ID)) {
			c.log.add(func() Finding { return c.describe(change) })
		}
	}
}

func (c *resetCheck) isReset(change *knockChange) bool {
	was, now := &change.was, &c.knocks.all[change.slot]
	if !now.running || !now.Timed || !was.Timed || c.mayHaveEnded(was) {
		return false
	}
	return now.Left > was.Left*(1+twoUlps) || isReplaced(was.Velocity, now.Velocity) && !c.bounced(change.slot, was.Velocity, now.Velocity)
}

// mayHaveEnded reports whether the old knockback could have run out unseen, in this step or in skipped frames.
func (c *resetCheck) mayHaveEnded(was *knock) bool {
	const rounding = 1.5
	if was.fell == c.tick || was.renewed == c.tick {
		return false
	}
	clock := c.knocks.clock
	mayCount := clock == nil || clock == c.steps[c.stepIndex()].system
	return c.afterGap || mayCount && was.Left <= rounding*max(c.dt, was.fall)
}

// isReplaced tells a new velocity from an old one that has faded, slid along a wall or been bent a little.
func isReplaced(was, now vec) bool {
	const bend = 0.25
	return was != vec{} && now.Sub(was).Len() > bend*was.Len() && now.Dot(was) < 0.99*now.Dot(now)
}

func (c *resetCheck) bounced(s slot, was, now vec) bool {
	e := &c.entities[s]
	if !e.collides || now.Len() > 1.01*was.Len() {
		return false
	}
	return len(c.solidsIn(e.bounds().Grown(float32(was.Len()*c.dt)), &e.Body, nil)) > 0
}

func (c *resetCheck) describe(change *knockChange) Finding {
	e, was, now := &c.entities[change.slot], change.was.Knockback, c.knocks.all[change.slot].Knockback
	evidence := c.outlines(e.ID)
	if e.placed {
		evidence.Arrows = []Arrow{knockArrow(e.Center, was, "old knockback", false), knockArrow(e.Center, now, "new knockback", true)}
	}
	message := fmt.Sprintf("%s had %s left of a knockback at %v when %s replaced it with %s at %v.",
		c.name(e.ID), text.Number(was.Left), was.Velocity, c.now().actor(), text.Number(now.Left), now.Velocity)
	return c.now().finding(message, evidence, e.ID)
}
