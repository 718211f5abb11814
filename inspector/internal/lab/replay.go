// Package lab runs a linked-in game again: to try a fix on the same inputs, to
// verify that it repeats itself, and to cut a bug down to a scene and a test.
package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/game"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Replay runs a world that stands where the cursor does with the inputs and
// edits that follow there, to the end of the last frame. It moves the cursor.
func Replay(ctx context.Context, w game.World, c *tape.Cursor, last int64, progress tape.Progress) error {
	first, input := c.Pos().Frame, game.InputAt(c)
	finish := func(frame int64) (err error) {
		for err == nil && (w.Frame() < frame || w.Frame() == frame && !w.BetweenFrames()) {
			err = errors.Join(ctx.Err(), w.Step(input))
		}
		return err
	}
	frame, system := first, ""
	for c.Next() && c.Pos().Frame <= last {
		step := c.Step()
		if step.System == tape.StepResync {
			return inputsLost(tape.Range{From: frame + 1, To: step.Frame - 1})
		}
		if step.Frame != frame {
			if err := finish(step.Frame - 1); err != nil {
				return err
			}
			frame, system = step.Frame, ""
			progress.Report(frame-first, last-first)
		}
		switch {
		case step.System == tape.StepInput:
			input = game.InputAt(c)
		case step.System == tape.StepEdit:
			if err := redoEdit(w, c, system, input); err != nil {
				return err
			}
		case tape.IsSystem(step.System):
			system = step.System
		}
	}
	if err := c.Err(); err != nil {
		return err
	}
	return finish(min(last, c.Pos().Frame))
}

func inputsLost(frames tape.Range) error {
	return fmt.Errorf("%w, and the inputs with them; trim the file to an intact range with convert", &tape.LostError{Range: frames})
}

// redoEdit runs the world through the system that the edit followed, then makes the same edit.
func redoEdit(w game.World, c *tape.Cursor, after string, input game.Input) error {
	for frame := c.Pos().Frame; after != "" && (w.Frame() < frame || !w.Passed(after)); {
		if err := w.Step(input); err != nil {
			return err
		}
	}
	if after == "" && w.Frame() < c.Pos().Frame {
		w.BeginFrame(input)
	}
	// In a run that has gone another way, the entity may be dead by now.
	edits := slices.DeleteFunc(EditsOf(c), func(e game.Edit) bool {
		set, ok := e.(game.Set)
		return ok && !w.Has(set.Entity)
	})
	return w.Edit(edits...)
}

// EditsOf works out the edits that make the cursor's step.
func EditsOf(c *tape.Cursor) (edits []game.Edit) {
	step, state := c.Step(), c.State()
	for _, life := range step.Died {
		edits = append(edits, game.Delete{Entity: life.ID})
	}
	for _, life := range step.Born {
		edits = append(edits, game.Spawn{Components: state.Components(life.Slot)})
	}
	for i := range step.Changes {
		change := &step.Changes[i]
		name, table := change.Layout.Name, state.Tables[change.Layout.Index]
		for _, slot := range change.Removed {
			if state.ID(slot) != value.None && !step.Births(slot) {
				edits = append(edits, game.Remove{Entity: state.IDs[slot], Component: name})
			}
		}
		for _, slot := range change.Added.Slots {
			if !step.Births(slot) {
				edits = append(edits, game.Set{Entity: state.IDs[slot], Path: name, Value: table.Value(slot)})
			}
		}
		for row, slot := range change.Changed.Slots {
			old, now := change.Changed.Value(uint32(row)), table.Value(slot)
			switch {
			case slot == tape.WorldSlot && name == game.SetupResource:
				edits = append(edits, switches(game.SetupFrom(old), game.SetupFrom(now))...)
			case slot != tape.WorldSlot || name != game.CountersResource:
				edits = append(edits, fieldEdits(state.IDs[slot], name, old, now)...)
			}
		}
	}
	return edits
}

func fieldEdits(id value.ID, component string, old, now value.Value) (edits []game.Edit) {
	if now.Kind() != value.Object {
		return []game.Edit{game.Set{Entity: id, Path: component, Value: now}}
	}
	for _, f := range now.Fields() {
		if !value.Equal(old.Member(f.Name), f.Value) {
			edits = append(edits, game.Set{Entity: id, Path: component + "." + f.Name, Value: f.Value})
		}
	}
	return edits
}

func switches(old, now game.Setup) (edits []game.Edit) {
	for _, rule := range now.Rules {
		if !slices.Contains(old.Rules, rule) {
			edits = append(edits, rule)
		}
	}
	for _, name := range slices.Concat(old.Disabled, now.Disabled) {
		if was := slices.Contains(old.Disabled, name); was != slices.Contains(now.Disabled, name) {
			edits = append(edits, game.SwitchSystem{Name: name, On: was})
		}
	}
	return edits
}

// Rerun plays a recording's start, inputs and edits through today's code, with
// some rules or systems switched first. A system's panic ends it with a *game.Panic.
func Rerun(ctx context.Context, g game.Game, r *tape.Recording, switches []game.Edit, sink tape.Sink, progress tape.Progress) error {
	parts, err := intactParts(g, r)
	if err != nil {
		return err
	}
	if len(parts) > 1 {
		return inputsLost(tape.Range{From: parts[0].To + 1, To: parts[1].From - 1})
	}
	return rerunPart(ctx, g, r, parts[0], switches, sink, progress)
}

// intactParts lists the runs of frames that the game can play again. There is at least one.
func intactParts(g game.Game, r *tape.Recording) (parts []tape.Range, err error) {
	if err := errors.Join(game.CanRun(g, r), r.Verify()); err != nil {
		return nil, err
	}
	rest, ok := r.Frames()
	for _, lost := range r.Missing() {
		if part := (tape.Range{From: rest.From, To: min(lost.From-1, rest.To)}); part.From <= part.To {
			parts = append(parts, part)
		}
		rest.From = max(rest.From, lost.To+1)
	}
	if rest.From <= rest.To {
		parts = append(parts, rest)
	}
	if !ok || len(parts) == 0 {
		return nil, tape.ErrEmpty
	}
	return parts, nil
}

func rerunPart(ctx context.Context, g game.Game, r *tape.Recording, part tape.Range, edits []game.Edit, sink tape.Sink, progress tape.Progress) error {
	c := r.Cursor()
	if err := c.Seek(tape.Pos{Frame: part.From, Step: -1}); err != nil {
		return err
	}
	return rerunFrom(ctx, g, c, part.From, part.To, edits, sink, progress)
}

// rerunFrom records the state at the cursor as the start of one frame, and runs on to another.
func rerunFrom(ctx context.Context, g game.Game, c *tape.Cursor, first, last int64, edits []game.Edit, sink tape.Sink, progress tape.Progress) error {
	w, err := g.Restore(c)
	if err != nil {
		return err
	}
	if err := w.Edit(edits...); err != nil {
		return err
	}
	if err = w.Record(sink, first, c.Recording().Meta().About); err == nil {
		err = Replay(ctx, w, c, last, progress)
	}
	return game.Finish(w, err)
}
