package lab

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A turn is all that was done to the game in one frame.
type turn struct {
	input   target.Input
	changes []change
}

// A change is an edit step, and the system that it followed, if any did in its frame.
type change struct {
	after string
	edits []target.Edit
}

// Replay gives a run that stands where the cursor does the inputs and edits
// that follow there, to the end of the last frame. It moves the cursor.
func Replay(ctx context.Context, run target.Run, c *tape.Cursor, last int64, progress tape.Progress) error {
	return ReplayShifted(ctx, run, c, last, Shift{}, progress)
}

// A Shift moves the press of some buttons, which were held for some frames, to others. The zero value moves nothing.
type Shift struct {
	Buttons []string
	Held    tape.Range
	By      int64
}

// First returns the earliest frame whose input it changes.
func (s Shift) First() int64 { return s.Held.From + min(s.By, 0) }

func (s Shift) apply(frame int64, in target.Input) target.Input {
	for _, button := range s.Buttons {
		if s.Held.Has(frame) || s.Held.Has(frame-s.By) {
			in = in.Without(button)
		}
		if s.Held.Has(frame - s.By) {
			in.Hold = append(in.Hold, button)
		}
	}
	return in
}

// ReplayShifted is Replay with one press moved.
func ReplayShifted(ctx context.Context, run target.Run, c *tape.Cursor, last int64, shift Shift, progress tape.Progress) error {
	frames, _ := c.Recording().Frames()
	first, last := c.Pos().Frame, min(last, frames.To)
	p := player{run: run, frame: first}
	if err := eachTurn(c, last, func(t turn) error {
		progress.Report(p.frame-first, last-first)
		t.input = shift.apply(p.frame, t.input)
		return p.play(ctx, t)
	}); err != nil {
		return err
	}
	return p.flush(ctx)
}

// eachTurn visits every frame from the cursor's to the last. Of the first, it gives only the edits that are still to come.
func eachTurn(c *tape.Cursor, last int64, visit func(turn) error) error {
	// A game on ecs takes its input in a step of its own. Any other writes it down wherever it reads it.
	anywhere := c.Recording().Meta().Game == ""
	now, frame, system := turn{input: target.InputAt(c)}, c.Pos().Frame, ""
	for c.Next() && c.Pos().Frame <= last {
		step := c.Step()
		if step.System == tape.StepResync {
			return inputsLost(tape.Range{From: frame + 1, To: step.Frame - 1})
		}
		for ; frame < step.Frame; frame++ {
			if err := visit(now); err != nil {
				return err
			}
			now.changes, system = nil, ""
		}
		switch {
		case step.System == tape.StepEdit:
			now.changes = append(now.changes, change{system, editsOf(c)})
		case step.System == tape.StepInput || anywhere && step.Touches(tape.WorldSlot):
			now.input = target.InputAt(c)
		}
		if tape.IsSystem(step.System) {
			system = step.System
		}
	}
	for ; c.Err() == nil && frame <= min(last, c.Pos().Frame); frame++ {
		if err := visit(now); err != nil {
			return err
		}
		now.changes = nil
	}
	return c.Err()
}

// A player gives a run its turns, in batches where it can.
type player struct {
	run target.Run
	// frame is the one that the next turn is for. The run may have begun or finished the first.
	frame int64
	batch []target.Input
}

func (p *player) play(ctx context.Context, t turn) error {
	frame := p.frame
	p.frame++
	if world, stepsBySystem := p.run.(target.World); stepsBySystem {
		return playBySystem(ctx, world, frame, t)
	}
	if frame > p.run.Frame() {
		p.batch = append(p.batch, t.input)
	}
	if len(p.batch) < target.Batch && len(t.changes) == 0 {
		return nil
	}
	err := p.flush(ctx)
	for i := 0; i < len(t.changes) && err == nil; i++ {
		err = redo(p.run, t.changes[i].edits)
	}
	return err
}

func (p *player) flush(ctx context.Context) error {
	defer func() { p.batch = p.batch[:0] }()
	return p.run.Play(ctx, p.batch...)
}

// playBySystem makes each edit just after the system that it followed.
func playBySystem(ctx context.Context, w target.World, frame int64, t turn) (err error) {
	stepUntil := func(reached func() bool) {
		for err == nil && (w.Frame() < frame || !reached()) {
			err = cmp.Or(w.Step(t.input), ctx.Err())
		}
	}
	for _, c := range t.changes {
		if c.after != "" {
			stepUntil(func() bool { return w.Passed(c.after) })
		} else if w.Frame() < frame {
			w.BeginFrame(t.input)
		}
		if err == nil {
			err = redo(w, c.edits)
		}
	}
	stepUntil(w.BetweenFrames)
	return err
}

// redo makes a recorded edit again. In a run that has gone another way, its entity may be dead by now.
func redo(run target.Run, edits []target.Edit) error {
	editor, canEdit := run.(target.Editor)
	if !canEdit {
		return fmt.Errorf("frame %d was edited, and this game cannot be", run.Frame())
	}
	edits = slices.DeleteFunc(slices.Clone(edits), func(edit target.Edit) bool {
		switch e := edit.(type) {
		case target.Set:
			return !editor.Has(e.Entity)
		case target.Delete:
			return !editor.Has(e.Entity)
		}
		return false
	})
	for i, edit := range edits {
		edits[i] = target.Recorded{Edit: edit}
	}
	err := editor.Edit(edits...)
	if err != nil && !target.Ended(err) {
		return fmt.Errorf("repeating the edit of frame %d: %w", run.Frame(), err)
	}
	return err
}
