// Package lab runs a game again: to try a fix on the same inputs, to verify that
// it is deterministic, and to cut a bug down to a test. It works on any target.
package lab

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// Play records a run of a script, from the beginning. If the game ends on the way, target.Ended is true of the error.
func Play(ctx context.Context, t target.Target, how target.Start, script target.Script, out io.Writer, progress tape.Progress) error {
	run, err := t.Start(ctx, how, out)
	if err != nil {
		return err
	}
	return target.Finish(run, target.PlayScript(ctx, run, script, progress))
}

// Rerun plays a recording's start, inputs and edits through today's code, with some rules or
// systems switched first. If the game ends on the way, target.Ended is true of the error.
func Rerun(ctx context.Context, t target.Target, r *tape.Recording, switches []target.Edit, out io.Writer, progress tape.Progress) error {
	c, err := Beginning(t, r)
	if err != nil {
		return err
	}
	return rerunFrom(ctx, t, c, tape.MaxFrame, switches, out, progress)
}

// Beginning returns a cursor from which the game can play the whole of a recording again.
func Beginning(t target.Target, r *tape.Recording) (*tape.Cursor, error) {
	parts, err := intactParts(t, r)
	if err != nil {
		return nil, err
	}
	if len(parts) > 1 {
		return nil, inputsLost(tape.Range{From: parts[0].To + 1, To: parts[1].From - 1})
	}
	c := r.Cursor()
	return c, c.Seek(tape.Pos{Frame: parts[0].From, Step: -1})
}

func inputsLost(frames tape.Range) error {
	return fmt.Errorf("%w, and the inputs with them; trim the file to an intact range with convert", &tape.LostError{Range: frames})
}

// intactParts lists the runs of frames that the game can play again. There is at least one.
func intactParts(t target.Target, r *tape.Recording) (parts []tape.Range, err error) {
	if err := errors.Join(t.CanRun(r), r.Verify()); err != nil {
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

// rerunFrom starts the game at the cursor, and runs on to a frame.
func rerunFrom(ctx context.Context, t target.Target, c *tape.Cursor, last int64, switches []target.Edit, out io.Writer, progress tape.Progress) error {
	run, err := t.Start(ctx, target.Start{From: c, Switches: switches}, out)
	if err != nil {
		return err
	}
	return target.Finish(run, Replay(ctx, run, c, last, progress))
}

// spooled returns what a run records, which the caller closes. The game's own end gives both the recording and the error.
func spooled(run func(io.Writer) error) (*tape.Recording, error) {
	spool := tape.NewSpool()
	err := run(spool)
	if err != nil && !target.Ended(err) {
		return nil, errors.Join(err, spool.Close())
	}
	return spool.Recording(), err
}
