package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/game"
	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
)

func (in *invocation) rerunCommand() *cobra.Command {
	var output string
	var switches switchFlags
	cmd := &cobra.Command{
		Use:   "rerun FILE -o OUT",
		Short: "Play a recording's start and inputs through today's code",
		Long: `Play a recording's start, inputs and edits through today's code, with rules or
systems switched. The game must be linked in.`,
		Example: in.examples("rerun demo -o fixed.hsr --rule sweep", "rerun bug.hsr -o still.hsr --disable EnemyAI"),
		Args:    takes("FILE"), PreRunE: needs("output"),
		RunE: interruptible(func(ctx context.Context, args []string) error {
			edits, err := switches.edits()
			if err != nil {
				return err
			}
			return in.withFile(ctx, args[0], func(f *input) error { return in.rerun(ctx, f, edits, output) })
		}),
	}
	addOutputFlag(cmd, &output, "write the recording to `OUT`, as a trace if that ends in .jsonl", "hsr", "jsonl")
	switches.add(in, cmd)
	in.readsFiles(cmd)
	return cmd
}

func (in *invocation) rerun(ctx context.Context, f *input, edits []game.Edit, output string) error {
	if f.Kind == source.Scene {
		if err := refuseToReplace(f.Name, output); err != nil {
			return err
		}
	}
	frames, _ := f.Frames()
	if err := in.record(ctx, output, func(sink tape.Sink) error {
		defer release(f) // Windows cannot replace a file that is open
		return lab.Rerun(ctx, in.Game, f.Recording, edits, sink, in.bar.start("Running "+f.Name))
	}); err != nil {
		return err
	}
	if f.Damage().Any() {
		in.found()
	}
	return in.wrote(output, frames)
}
