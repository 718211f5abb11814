package game

import (
	"context"
	"errors"

	"github.com/hitstop-go/hitstop/internal/tape"
)

// RunFrame steps to the end of the current frame, or through the next if that one has ended.
func RunFrame(w World, input Input) error {
	err := w.Step(input)
	for err == nil && !w.BetweenFrames() {
		err = w.Step(input)
	}
	return err
}

// RunScript records a freshly loaded world for its script's frames, and closes it.
func RunScript(ctx context.Context, w World, script Script, sink tape.Sink, progress tape.Progress) error {
	err := w.Record(sink, 0, script.About)
	for frame := int64(1); frame <= script.Frames && err == nil; frame++ {
		if err = ctx.Err(); err == nil {
			err = RunFrame(w, script.Input(frame))
		}
		progress.Report(frame, script.Frames)
	}
	return Finish(w, err)
}

// Finish closes a world after a run that ended with err. A failure to record outranks a panic.
func Finish(w World, err error) error {
	if closeErr := w.Close(); closeErr != nil && (err == nil || IsPanic(err)) {
		return closeErr
	}
	return err
}

// IsPanic reports whether err is a system's panic, after which the recording is whole and worth keeping.
func IsPanic(err error) bool {
	var p *Panic
	return errors.As(err, &p)
}

// SceneRunner adapts a game, which may be nil, to source.Options.RunScene.
// A panic ends the recording there, with a Panic event, and is no error.
func SceneRunner(g Game) func(context.Context, string, []byte, tape.Sink, tape.Progress) error {
	if g == nil {
		return nil
	}
	return func(ctx context.Context, name string, scene []byte, sink tape.Sink, progress tape.Progress) error {
		w, script, err := g.Load(name, scene)
		if err != nil {
			return err
		}
		if err := RunScript(ctx, w, script, sink, progress); !IsPanic(err) {
			return err
		}
		return nil
	}
}
