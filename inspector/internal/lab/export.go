package lab

import (
	"context"
	"errors"
	"io"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// ExportScene writes a moment as a scene, with the recorded inputs that follow it.
// A scene starts between frames, so a frame that is under way is finished first.
func ExportScene(ctx context.Context, g target.Game, r *tape.Recording, at tape.Pos, about string) ([]byte, error) {
	c := r.Cursor()
	if err := c.SeekNear(at); err != nil {
		return nil, err
	}
	w, err := g.Restore(c)
	for err == nil && !w.BetweenFrames() {
		err = w.Step(target.Input{})
	}
	if err != nil {
		return nil, err
	}
	frames, _ := r.Frames()
	inputs, err := inputsOf(ctx, c, tape.Range{From: w.Frame() + 1, To: frames.To})
	if err != nil {
		return nil, err
	}
	// A scene made at the very end should still have something to run.
	const leastFrames = 60
	inputs = append(inputs, make([]target.Input, max(leastFrames-len(inputs), 0))...)
	return w.Export(about, inputs)
}

func inputsOf(ctx context.Context, c *tape.Cursor, frames tape.Range) (inputs []target.Input, err error) {
	for frame := frames.From; frame <= frames.To; frame++ {
		if err := errors.Join(ctx.Err(), c.Seek(tape.EndOf(frame))); err != nil {
			return nil, err
		}
		inputs = append(inputs, target.InputAt(c))
	}
	return inputs, nil
}

// RecordScene runs a scene into a spool, which the caller closes. A system's
// panic gives both the recording and a *target.Panic.
func RecordScene(ctx context.Context, g target.Game, name string, scene []byte, edits ...target.Edit) (*tape.Recording, error) {
	w, script, err := g.Load(name, scene)
	if err != nil {
		return nil, err
	}
	if err := w.Edit(edits...); err != nil {
		return nil, err
	}
	return spooled(func(out io.Writer) error { return target.RunScript(ctx, w, script, tape.ToFile(out), nil) })
}
