package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/game"
	"github.com/hitstop-go/hitstop/internal/tape"
)

type runFlags struct {
	output   string
	frames   frameFlag
	switches switchFlags
}

func (in *invocation) runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run SCENE -o OUT",
		Short: "Record a scene, without a window",
		Long: `Run a scene with its scripted input, and record what every system does.

If a system panics, the recording up to there is kept and the exit status is 1.
A run that fails never replaces an existing OUT.`,
		Example: in.examples("run demo -o demo.hsr", "run level.json -o level.hsr --frames 3600",
			"run level.json -o fixed.jsonl --rule sweep --disable EnemyAI"),
		Args: takes("SCENE"), PreRunE: needs("output"), ValidArgsFunction: in.completeFiles("json"),
		RunE: interruptible(func(ctx context.Context, args []string) error { return in.run(ctx, args[0], flags) }),
	}
	addOutputFlag(cmd, &flags.output, "write the recording to `OUT`, as a trace if that ends in .jsonl", "hsr", "jsonl")
	cmd.Flags().Var(&flags.frames, "frames", "run `N` frames, in place of the scene's number")
	flags.switches.add(in, cmd)
	return cmd
}

func (in *invocation) run(ctx context.Context, name string, flags runFlags) error {
	if flags.frames.frame < 0 {
		return fmt.Errorf("--frames %d: it must be 0 or more", flags.frames.frame)
	}
	if err := refuseToReplace(name, flags.output); err != nil {
		return err
	}
	world, script, err := in.load(name, flags.switches)
	if err != nil {
		return err
	}
	if flags.frames.given {
		script.Frames = flags.frames.frame
	}
	if err := in.record(ctx, flags.output, func(sink tape.Sink) error {
		return game.RunScript(ctx, world, script, sink, in.bar.start("Running "+name))
	}); err != nil {
		return err
	}
	return in.wrote(flags.output, tape.Range{To: script.Frames})
}

func (in *invocation) load(name string, switches switchFlags) (game.World, game.Script, error) {
	if in.Game == nil {
		return nil, game.Script{}, errNoGame
	}
	edits, err := switches.edits()
	if err != nil {
		return nil, game.Script{}, err
	}
	scene, err := in.readScene(name)
	if err != nil {
		return nil, game.Script{}, err
	}
	world, script, err := in.Game.Load(name, scene)
	if err != nil {
		return nil, script, err
	}
	return world, script, world.Edit(edits...)
}
