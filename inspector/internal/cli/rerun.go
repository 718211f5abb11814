package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/source"
)

func (in *invocation) rerunCommand() *cobra.Command {
	var output string
	var switches switchFlags
	cmd := &cobra.Command{
		Use:   "rerun FILE -o OUT",
		Short: "Play a recording's start and inputs through today's code",
		Long: `Play a recording's start, inputs and edits through today's code, with rules or
systems switched. A game with an adapter plays them twice, and you are told if
the two runs differ.`,
		Example: in.examples("rerun demo -o fixed.hsr --rule sweep", "rerun bug.hsr -o still.hsr --disable EnemyAI",
			"rerun bug.hsr -o fixed.hsr -- love ."),
		PreRunE: needs("output"),
	}
	in.runsGame(cmd, "FILE", func(ctx context.Context, game *debugger.Game, args []string) error {
		edits, err := switches.edits()
		if err != nil {
			return err
		}
		return in.withFile(ctx, args[0], func(f *input) error { return in.rerun(ctx, game, f, edits, output) })
	})
	addOutputFlag(cmd, &output, "write the recording to `OUT`, as a trace if that ends in .jsonl", "hsr", "jsonl")
	switches.add(in, cmd)
	in.readsFiles(cmd)
	return cmd
}

func (in *invocation) rerun(ctx context.Context, game *debugger.Game, f *input, edits []target.Edit, output string) error {
	if f.Kind == source.Scene {
		if err := refuseToReplace(f.Name, output); err != nil {
			return err
		}
	}
	frames, _ := f.Frames()
	if err := in.record(ctx, output, func(out io.Writer) error {
		defer release(f) // Windows cannot replace a file that is open
		return game.Rerun(ctx, f.Recording, edits, out, in.bar.start("Running "+f.Name))
	}); err != nil {
		return err
	}
	if f.Damage().Any() {
		in.found()
	}
	return in.wrote(output, frames)
}
