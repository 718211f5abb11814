package target

import (
	"context"
	"io"

	"github.com/hitstop-go/hitstop/internal/tape"
)

// Batch is how many frames to give Play at once: enough to hide a round trip, and few enough to show progress.
const Batch = 240

// RunFrame steps to the end of the current frame, or through the next if that one has ended.
func RunFrame(w World, input Input) error {
	err := w.Step(input)
	for err == nil && !w.BetweenFrames() {
		err = w.Step(input)
	}
	return err
}

// PlayScript plays a run that stands at its beginning for the script's frames.
func PlayScript(ctx context.Context, run Run, script Script, progress tape.Progress) error {
	batch := make([]Input, 0, Batch)
	for frame := int64(1); frame <= script.Frames; frame++ {
		batch = append(batch, script.Input(frame))
		if len(batch) < BatchFor(run) && frame < script.Frames {
			continue
		}
		if err := run.Play(ctx, batch...); err != nil {
			return err
		}
		batch = batch[:0]
		progress.Report(frame, script.Frames)
	}
	return nil
}

// BatchFor is Batch, or 1 for a world, which has no round trip to hide.
func BatchFor(run Run) int {
	if _, builtIn := run.(World); builtIn {
		return 1
	}
	return Batch
}

// RunScript records a freshly loaded world for its script's frames, and closes it.
func RunScript(ctx context.Context, w World, script Script, sink tape.Sink, progress tape.Progress) error {
	err := w.Record(sink, 0, script.About)
	if err == nil {
		err = PlayScript(ctx, w, script, progress)
	}
	return Finish(w, err)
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

// A Scene is a target: a built-in game, with a scene for its beginning.
type Scene struct {
	Game
	File string
	Data []byte
}

// Start loads the scene, unless it is to start from a recording.
func (s Scene) Start(ctx context.Context, how Start, out io.Writer) (Run, error) {
	if how.From != nil {
		return s.Game.Start(ctx, how, out)
	}
	w, script, err := s.Load(s.File, s.Data)
	if err != nil {
		return nil, err
	}
	return StartRecording(w, how, out, 0, script.About)
}

// StartRecording makes a start's switches in a world, and records it from a frame on.
func StartRecording(w World, how Start, out io.Writer, frame int64, about string) (Run, error) {
	if err := w.Edit(how.Switches...); err != nil {
		return nil, err
	}
	if err := w.Record(tape.ToFile(out), frame, about); err != nil {
		return nil, Finish(w, err)
	}
	return w, nil
}
