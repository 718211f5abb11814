package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// skippedMove finds a body that misses one update because another was removed.
//
// For example, a loop over the bullets removes one, and so steps over the next.
//
// It lets pass a longer pause, and what its excuses name.
var skippedMove = check{
	Info: Info{
		Name:  "skipped-move",
		Finds: "A body that a system moves steadily misses one move, in the step in which that system destroys another entity.",
		Cure:  "Do not remove from a list while walking it: walk a copy, walk it backwards, or mark the dead and sweep them afterwards.",
	},
	needs:   []need{needPositions},
	excuses: []*Excuse{rounding, oftenPauses, inTheFight},
	start:   func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&skipCheck{pass: p}).endFrame} },
}

var (
	oftenPauses = &Excuse{"often-pauses", "It has also paused lately when nothing was destroyed."}
	inTheFight  = &Excuse{"in-the-fight", "It was hurt, or touched what was destroyed, which may be why it paused."}
)

const (
	// pauseMemory is for how many frames a pause with no death in it excuses a body's later ones.
	pauseMemory = 120
	// slowestWholePace is in the game's own units. On whole-number positions, a slower body stands still on some frames anyway.
	slowestWholePace = 2
)

type skipCheck struct {
	*pass
	skips  []skip
	paused perEntity[world.Tick]
}

// A skip is a missed move. It counts if the next frame's is like the one before.
type skip struct {
	entity, removed *entity
	body            world.Body
	system          *world.System
	by              vec
	excuse          *Excuse
}

func (c *skipCheck) endFrame() {
	for _, s := range c.skips {
		if by := movedBy(s.entity.Moves, c.Steps, s.system); !c.AfterGap && !s.entity.Dead && world.Resembles(by, s.by, c.Noise(&s.body)) {
			c.addUnless(s.excuse, func() Finding { return c.describe(s) })
		}
	}
	c.skips = c.skips[:0]
	var removals []*entity // one for each system
	for _, dead := range c.Died {
		if dead.Death.System != tape.StepEdit && !slices.ContainsFunc(removals, func(r *entity) bool { return r.Death.System == dead.Death.System }) {
			removals = append(removals, dead)
		}
	}
	for _, e := range c.MovedLast {
		if len(e.Moves) < len(e.LastMoves) && !e.Dead && e.Jumped < c.Tick-1 && !c.AfterGap && !c.suspect(e, removals) && len(e.Moves) == 0 {
			*c.paused.of(e) = c.Tick + pauseMemory
		}
	}
}

func (c *skipCheck) suspect(e *entity, removals []*entity) bool {
	for _, removed := range removals {
		system := c.Steps[removed.Death.Step].System
		by := movedBy(e.LastMoves, c.LastSteps, system)
		if by.Len() <= c.Still(&e.Body) || !movedBy(e.Moves, c.Steps, system).IsZero() {
			continue
		}
		excuse := cmp.Or(
			c.given(rounding, isWhole(e.Position) && isWhole(by) && by.Len() < slowestWholePace),
			c.given(oftenPauses, *c.paused.of(e) >= c.Tick),
			c.given(inTheFight, c.isHurt(e) || c.touchedDead(e) || e.Area().Touches(removed.Area())),
		)
		c.skips = append(c.skips, skip{e, removed, e.Body, system, by, excuse})
		if excuse == nil {
			return true
		}
	}
	return false
}

func (c *skipCheck) touchedDead(e *entity) bool {
	for k := range c.ContactsOf(e) {
		if k.Other(e).Dead {
			return true
		}
	}
	return false
}

func movedBy(moves []world.Write, steps []world.Step, system *world.System) (by vec) {
	for _, m := range moves {
		if steps[m.Step].System == system {
			by = by.Add(m.By())
		}
	}
	return by
}

func (c *skipCheck) describe(s skip) Finding {
	death := s.removed.Death
	message := fmt.Sprintf("%s did not move in the step in which %s destroyed %s, though that system moved it by %v in the frames before and after.",
		c.Name(s.entity.ID), death.Actor(), death.Name, s.by)
	evidence := outlines(s.removed)
	evidence.Outlines = slices.Insert(evidence.Outlines, 0, s.body)
	evidence.Arrows = []Arrow{{From: s.body.Middle(), By: s.by, Label: "the missing move"}}
	return finding(death.Moment, message, evidence, s.entity, s.removed)
}
