package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

type runFlags struct {
	output, inputs, seed string
	frames               frameFlag
	switches             switchFlags
}

func (in *invocation) runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run SCENE -o OUT",
		Short: "Record a scene or a game, without a window",
		Long: `Run a scene with its scripted input, or a game in place of SCENE, and record what
every system does. With --frames or --inputs a game runs headless, at full speed,
on a throwaway copy of its saves.
With neither you play it, until it quits or you press Ctrl-C.

If it crashes or hangs, or its adapter reports an error, the recording is kept and
the exit status is 1.
A run that fails never replaces an existing OUT.`,
		Example: in.examples("run demo -o demo.hsr", "run level.json -o level.hsr --frames 3600",
			"run level.json -o fixed.jsonl --rule sweep --disable EnemyAI", "run -o played.hsr -- love .",
			"run -o walk.hsr --inputs walk.json --seed 7 -- ./game"),
		PreRunE: needs("output"), ValidArgsFunction: in.completeFiles("json"),
	}
	in.runsGame(cmd, "SCENE", func(ctx context.Context, game *debugger.Game, args []string) error {
		return in.run(ctx, game, args, flags)
	})
	addOutputFlag(cmd, &flags.output, "write the recording to `OUT`, as a trace if that ends in .jsonl", "hsr", "jsonl")
	cmd.Flags().Var(&flags.frames, "frames", "run `N` frames, in place of the scene's or the inputs' number")
	cmd.Flags().StringVar(&flags.inputs, "inputs", "", "play the inputs in `FILE`, an inputs file or any recording")
	cmd.Flags().StringVar(&flags.seed, "seed", "", "use `N` as the game's random seed")
	flags.switches.add(in, cmd)
	return cmd
}

func (in *invocation) run(ctx context.Context, game *debugger.Game, args []string, flags runFlags) (err error) {
	if flags.frames.frame < 0 {
		return fmt.Errorf("--frames %d: it must be 0 or more", flags.frames.frame)
	}
	for _, name := range append([]string{flags.inputs}, args...) {
		if err := refuseToReplace(name, flags.output); err != nil {
			return err
		}
	}
	how, script, title := target.Start{Seed: flags.seed}, target.Script{Input: func(int64) target.Input { return target.Input{} }}, "Running the game"
	if how.Switches, err = flags.switches.edits(); err != nil {
		return err
	}
	if !game.Linked() {
		if flags.seed != "" {
			return errors.New(`--seed is for a COMMAND; a scene has its own "seed"`)
		}
		if script, err = in.useScene(game, args[0]); err != nil {
			return err
		}
		title = "Running " + args[0]
	} else if err := game.FindSettings(debugger.Source{}); err != nil {
		return err
	}
	if flags.inputs != "" {
		var recorded *input
		if script, recorded, err = in.readInputs(ctx, flags.inputs); err != nil {
			return err
		}
		if recorded != nil {
			defer in.close(recorded)
			if game.Linked() {
				how.From = recorded.Cursor() // for its seed and its saves
			}
		}
	}
	if flags.frames.given {
		script.Frames = flags.frames.frame
	}
	var last int64
	if err := in.record(ctx, flags.output, func(out io.Writer) (err error) {
		if game.Linked() && !flags.frames.given && flags.inputs == "" && len(how.Switches) == 0 {
			last, err = game.RecordPlay(ctx, flags.seed, out)
		} else {
			last, err = game.Record(ctx, how, script, out, in.bar.start(title))
		}
		return err
	}); err != nil {
		return err
	}
	if kept := game.KeptSaves(); len(kept) > 0 {
		const longestList = 200
		in.tell(fmt.Sprintf("the recording holds %s, so that replays start the same: %s",
			text.Count(len(kept), "save file"), text.Shorten(strings.Join(kept, ", "), longestList)))
	}
	return in.wrote(flags.output, tape.Range{To: last})
}

// useScene gives the built-in game its beginning.
func (in *invocation) useScene(game *debugger.Game, name string) (target.Script, error) {
	if in.Game == nil {
		return target.Script{}, debugger.ErrNoGame
	}
	scene, err := in.readScene(name)
	if err != nil {
		return target.Script{}, err
	}
	return game.UseScene(name, scene)
}

const mostInputsBytes = 64 << 20

// readInputs reads an inputs file, or else a recording, which it leaves open.
func (in *invocation) readInputs(ctx context.Context, name string) (target.Script, *input, error) {
	if data, err := readStart(name, mostInputsBytes); err == nil && !tape.IsRecording(data) {
		// A trace is no single JSON value, so only a name can say that a mistake is in an inputs file.
		if script, err := debugger.ParseInputs(name, data); err == nil || extension(name) == ".json" && !errors.Is(err, debugger.ErrNotInputs) {
			return script, nil, err
		}
	}
	f, err := in.open(ctx, name)
	if err != nil {
		return target.Script{}, nil, err
	}
	script, err := f.Inputs(ctx)
	if err != nil {
		in.close(f)
		return script, nil, f.wrap(err)
	}
	return script, f, nil
}
