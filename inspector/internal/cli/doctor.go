package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/doctor"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/text"
)

// doctorFrames is how long doctor runs a game that it is given no inputs for: long enough for bodies to land.
const doctorFrames = 180

type doctorFlags struct {
	inputs string
	frames frameFlag
}

func (in *invocation) doctorCommand() *cobra.Command {
	var flags doctorFlags
	cmd := &cobra.Command{
		Use:   "doctor FILE",
		Short: "Say what Hitstop sees in a game, what it guessed, and what it cannot read",
		Long: `List the kinds of entity and the inputs that Hitstop sees, each guess that it made,
and each thing that it cannot read, with the line or setting that fixes it.
A game, in place of FILE, is run headless for three seconds.

The exit status is 1 if the checks could see nothing.`,
		Example: in.examples("doctor run.hsr", "doctor -- love .", "doctor --inputs past-the-menu.json -- godot"),
	}
	in.runsGame(cmd, fileOrCommand, func(ctx context.Context, game *debugger.Game, args []string) error {
		if game.Linked() {
			return in.doctorGame(ctx, game, flags)
		}
		if flags.inputs != "" || flags.frames.given {
			return errors.New("--inputs and --frames are for a COMMAND")
		}
		return in.withFile(ctx, args[0], func(f *input) error { return in.printDoctor(f.Doctor(ctx, in.bar.start("Reading "+f.Name))) })
	})
	cmd.Flags().StringVar(&flags.inputs, "inputs", "", "play the inputs in `FILE`, an inputs file or any recording")
	cmd.Flags().Var(&flags.frames, "frames", "run the game for `N` frames")
	in.readsFiles(cmd)
	return cmd
}

func (in *invocation) doctorGame(ctx context.Context, game *debugger.Game, flags doctorFlags) error {
	if err := game.FindSettings(debugger.Source{}); err != nil {
		return err
	}
	script := target.Script{Frames: doctorFrames, Input: func(int64) target.Input { return target.Input{} }}
	if flags.inputs != "" {
		given, recorded, err := in.readInputs(ctx, flags.inputs)
		if err != nil {
			return err
		}
		if recorded != nil {
			defer in.close(recorded)
		}
		script = given
	}
	if flags.frames.given {
		script.Frames = flags.frames.frame
	}
	return in.printDoctor(game.Doctor(ctx, script, in.bar.start("Running the game")))
}

func (in *invocation) printDoctor(report doctor.Report, err error) error {
	if err != nil {
		return err
	}
	if report.Blind {
		in.found()
	}
	if in.json {
		return printJSON(in.out, report)
	}
	fmt.Fprintf(in.out, "%s, %s\n", text.Clean(cmp.Or(report.Engine, "The game")), text.Count(int(report.Frames), "frame"))
	if len(report.Kinds) > 0 {
		in.section("Found", kindRows(report.Kinds))
	}
	in.section("Inputs", table{{cmp.Or(strings.Join(report.Inputs, ", "), "none")}})
	in.printRemarks("Guessed", "If not: ", report.Guesses)
	in.printRemarks("Problems", "Fix: ", report.Problems)
	return nil
}

func kindRows(kinds []*doctor.Kind) (rows table) {
	const longestList = 70
	for _, k := range kinds {
		is := k.Is
		if k.Moves {
			is += ", moves"
		}
		rows.add(k.Label, strconv.Itoa(k.Count), is, text.Shorten(strings.Join(k.Variables, " "), longestList))
	}
	return rows
}

func (in *invocation) printRemarks(title, lead string, remarks []doctor.Remark) {
	if len(remarks) > 0 {
		in.section(title, nil)
	}
	for _, remark := range remarks {
		fmt.Fprintf(in.out, "  %s\n    %s%s\n", remark.Message, lead, remark.Fix)
	}
}
