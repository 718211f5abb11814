package checks

import (
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/internal/text"
)

const stuckFrames = 3

var stuckKnockback = check{
	Info: Info{
		Name:  "stuck-knockback",
		Finds: "A knockback's timer fails to fall for 3 frames in a row.",
		Cure:  "Take the frame time from the stored timer on every path, not from a copy, and do not start the knockback afresh on each frame of a contact.",
	},
	needs: []need{needTimers},
	start: func(w *world, l *log) hooks { return hooks{endFrame: (&stuckCheck{world: w, log: l}).endFrame} },
}

type stuckCheck struct {
	*world
	log    *log
	stalls []stall // by slot
}

// A stall is a run of frames in which a timer stood still.
type stall struct {
	first    moment
	from     vec
	last     tick
	frames   int
	reported bool
}

func (c *stuckCheck) endFrame() {
	c.stalls = cover(c.stalls, len(c.knocks.all))
	for s := range c.knocks.running.All() {
		k, st := &c.knocks.all[s], &c.stalls[s]
		if !k.Timed || k.fell == c.tick || k.renewed == c.tick || math.IsInf(k.Left, 0) {
			continue
		}
		// Skipped frames do not count, as they may be a pause, but the timer has not fallen in them either.
		if st.last != c.tick-1 {
			*st = stall{first: c.clockStep(s), from: c.centerBefore(s, 0)}
		}
		st.last = c.tick
		// At a high frame rate, a timer printed with two decimals falls only every few frames.
		if st.frames++; st.frames >= stuckFrames && !st.reported && (float64(st.frames)*c.dt > 0.01 || !hasDigits(k.Left, 2)) {
			st.reported = true
			c.log.add(func() Finding { return c.describe(s, st) })
		}
	}
}

// clockStep returns the step that should have counted the timer down, or failing that the last to move the entity.
func (c *stuckCheck) clockStep(at slot) moment {
	if i := slices.IndexFunc(c.steps, func(s frameStep) bool { return s.system == c.knocks.clock }); i >= 0 {
		return c.momentOf(int32(i))
	}
	return c.lastMover(at)
}

func (c *stuckCheck) describe(s slot, st *stall) Finding {
	e, k := &c.entities[s], c.knocks.all[s].Knockback
	evidence := c.outlines(e.ID)
	if e.placed {
		evidence.Path, evidence.Arrows = []vec{st.from, e.Center}, []Arrow{knockArrow(st.from, k, "knockback", true)}
	}
	message := fmt.Sprintf("The knockback timer of %s stood at %s for %s in a row.", c.name(e.ID), text.Number(k.Left), text.Count(st.frames, "frame"))
	return st.first.finding(message, evidence, e.ID)
}
