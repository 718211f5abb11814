package checks

import (
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Custom is a game's own check.
type Custom struct {
	Info
	// New is called once for each scan, and its result after every step. That must not
	// move the cursor. Reports of the same entities in consecutive frames are one episode.
	// Those made on a fresh step or an edit are dropped, as the game did not cause them.
	New func() func(w *world.World, report func(message string, entities ...value.ID))
	// Assert takes the place of New for a rule from the settings, which may blame any step.
	Assert func() Assert
}

// An Assert is one scan's way through a user's rule.
type Assert interface {
	// Look follows every step, as a Custom's function does.
	Look(w *world.World, report func(message string, entities ...value.ID))
	// Skip says what the steps so far lack for the rule to have been put to the test, if anything. It leaves Check empty.
	Skip() Skip
}

type customRun struct {
	*pass
	start  func() func(*world.World, func(string, ...value.ID))
	look   func(*world.World, func(string, ...value.ID))
	assert Assert
}

func newCustomRun(p *pass, c Custom) *customRun {
	run := &customRun{pass: p, start: c.New}
	if c.Assert != nil {
		run.assert = c.Assert()
		run.look = run.assert.Look
	}
	return run
}

func (c *customRun) run() (err error) {
	step, at := c.Cursor.Step(), c.Cursor.Pos()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the check %s panicked at %s: %s", text.Quote(c.info.Name), text.Clean(step.Text()), text.Clean(fmt.Sprint(cause)))
		}
	}()
	if c.look == nil {
		c.look = c.start()
	}
	blamable := c.assert != nil || !step.IsFresh() && step.System != tape.StepEdit
	c.look(c.World, func(message string, ids ...value.ID) {
		if blamable {
			c.report(group(ids), func() Finding { return c.describe(message, ids) })
		}
	})
	if c.Cursor.Pos() != at {
		return fmt.Errorf("the check %s moved the cursor in frame %d", text.Quote(c.info.Name), at.Frame)
	}
	return nil
}

func (c *customRun) describe(message string, ids []value.ID) Finding {
	entities := make([]*entity, len(ids))
	for i, id := range ids {
		entities[i] = c.Entity(id)
	}
	f := finding(c.Now(), text.Clean(message), outlines(entities...))
	if c.assert != nil {
		f.Pos, f.System = c.Cursor.Pos(), c.Cursor.Step().System
	}
	f.Entities = slices.Clone(ids)
	return f
}

// group identifies any number of entities, whatever their order.
func group(entities []value.ID) subject {
	var sum uint64
	for _, id := range entities {
		sum += scramble(uint64(id))
	}
	return subject{value.ID(sum), value.ID(len(entities))}
}

// scramble spreads a number's bits, one to one. It is the last step of SplitMix64.
func scramble(x uint64) uint64 {
	x += 0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}
