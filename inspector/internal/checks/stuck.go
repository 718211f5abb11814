package checks

import (
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// stuckKnockback finds a knockback whose timer does not run down.
//
// For example, the timer is counted down on a copy of the component, and the victim flies for ever.
//
// It lets pass a paused game, and what its excuses name.
var stuckKnockback = check{
	Info: Info{
		Name:  "stuck-knockback",
		Finds: "A knockback's timer fails to fall for 3 frames in a row.",
		Cure:  "Take the frame time from the stored timer on every path, not from a copy, and do not restart the knockback on each frame of a contact.",
	},
	needs:   []need{needTimers},
	excuses: []*Excuse{rounding},
	start:   func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&stuckCheck{pass: p}).endFrame} },
}

const (
	// stuckFrames leaves room for a frame of hit pause.
	stuckFrames = 3
	// printedStep is what a timer that is printed with two decimals falls by. At a high frame rate that takes several frames.
	printedStep = 0.01
)

type stuckCheck struct {
	*pass
	stalls perEntity[stall]
}

// A stall is a run of frames in which a timer stood still.
type stall struct {
	streak
	first world.Moment
	from  vec
}

func (c *stuckCheck) endFrame() {
	for e := range c.Knocked() {
		k := e.Knock
		if !k.Timed || !k.HasTimeLeft(c.Dt) || k.Fell == c.Tick || k.Renewed == c.Tick || math.IsInf(k.Left, 0) || c.Dt == 0 {
			continue
		}
		// Skipped frames do not count, as they may be a pause, but the timer has not fallen in them either.
		s := c.stalls.of(e)
		if s.isBroken(c.Tick) {
			s.first, s.from = c.clockStep(e), e.Before(0).Middle()
		}
		if frames := s.extend(c.Tick); frames >= stuckFrames {
			tooSoon := float64(frames)*c.Dt <= printedStep && world.HasDigits(k.Left, 2)
			c.reportUnless(c.given(rounding, tooSoon), alone(e), func() Finding { return c.describe(e, s) })
		}
	}
}

// clockStep returns the step that should have counted the timer down, or failing that the last to move the entity.
func (c *stuckCheck) clockStep(e *entity) world.Moment {
	if i := slices.IndexFunc(c.Steps, func(s world.Step) bool { return s.System == c.KnockClock }); i >= 0 {
		return c.MomentOf(i)
	}
	return c.Writer(e.Moves)
}

func (c *stuckCheck) describe(e *entity, s *stall) Finding {
	evidence := outlines(e)
	if e.Placed {
		evidence.Path, evidence.Arrows = []vec{s.from, e.Middle()}, []Arrow{knockArrow(s.from, e.Knock, "knockback", true)}
	}
	message := fmt.Sprintf("The knockback timer of %s stood at %s for %s in a row.", c.Name(e.ID), text.Number(e.Knock.Left), text.Count(int(s.frames), "frame"))
	return finding(s.first, message, evidence, e)
}
