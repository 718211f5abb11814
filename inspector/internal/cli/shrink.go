package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/settings"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

type shrinkFlags struct {
	output, check, testDir string
	entities               []string
	tolerances             toleranceFlags
	limits                 debugger.ShrinkOptions
}

func (in *invocation) shrinkCommand() *cobra.Command {
	var flags shrinkFlags
	cmd := &cobra.Command{
		Use:   "shrink FILE --check NAME -o OUT",
		Short: "Cut a finding down to the smallest scene or run that still shows it",
		Long: `Cut frames, entities and inputs for as long as a check's first finding remains.
A game that is built in gives a scene, and with --test also a Go test that fails
until the bug is fixed. Any other gives a recording, for the command test.
Ctrl-C keeps the smallest found so far.`,
		Example: in.examples("shrink demo --check wall-ejection -o bug.json", "shrink game.hsr --check tunnelling --entity 12 -o bug.json --test bugs",
			"shrink played.hsr --check tunnelling -o bugs/floor.hsr -- love ."),
		PreRunE: needs("check", "output"),
	}
	in.runsGame(cmd, "FILE", func(ctx context.Context, game *debugger.Game, args []string) error {
		if flags.testDir != "" && game.Linked() {
			return errors.New("--test writes a Go test for a game that is built in; for this one, give OUT to the command test")
		}
		if err := refuseToReplace(args[0], flags.output); err != nil {
			return err
		}
		if err := in.mayWriteShrunk(flags.output, game); err != nil {
			return err
		}
		if flags.testDir != "" {
			if err := outfile.Prepare(filepath.Join(flags.testDir, "test")); err != nil {
				return fmt.Errorf("--test: %w", err)
			}
		}
		return in.withFile(ctx, args[0], func(f *input) error { return in.shrink(ctx, game, f, flags) })
	})
	addOutputFlag(cmd, &flags.output, "write the scene or the recording to `OUT`", "json", "hsr", "jsonl")
	cmd.Flags().IntVar(&flags.limits.MostTrials, "trials", 0, fmt.Sprintf("start a COMMAND at most `N` times, in place of %d", debugger.DefaultTrials))
	cmd.Flags().BoolVar(&flags.limits.KeepEntities, "keep-entities", false, "cut only a COMMAND's frames and inputs")
	cmd.Flags().StringVar(&flags.check, "check", "", "shrink the first finding of the check `NAME`")
	cmd.Flags().StringArrayVar(&flags.entities, "entity", nil, "take the first finding that names `ENTITY`, an id or a label")
	cmd.Flags().StringVar(&flags.testDir, "test", "", "also write a Go test, and its copy of the scene, into the folder `DIR`")
	flags.tolerances.add(cmd)
	complete(cmd, "check", completeWords(in.checkNames))
	complete(cmd, "test", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	in.readsFiles(cmd)
	return cmd
}

// mayWriteShrunk is asked before the work, which may take minutes.
func (in *invocation) mayWriteShrunk(path string, game *debugger.Game) error {
	switch named := source.KindNamed(path); {
	case path == source.StandardOutput:
		return errors.New("cannot write to standard output, which gets the finding; name a file")
	case game.Linked():
		return in.mayWriteFrames(path)
	case named != source.Scene && named != "":
		return outfile.Errorf("cannot write %s: a game that is built in shrinks to a scene, so end the name in .json", path)
	}
	return in.mayWrite(path, source.Scene)
}

type shrinkReport struct {
	Output         string        `json:"output"`
	Entities       int           `json:"entities"`
	EntitiesBefore int           `json:"entitiesBefore"`
	Frames         int64         `json:"frames"`
	FramesBefore   int64         `json:"framesBefore"`
	Finding        findingReport `json:"finding"`
	Test           string        `json:"test,omitempty"`
	// The rest is as from run.
	Bytes int64 `json:"bytes"`
	tape.Range
}

func (in *invocation) shrink(ctx context.Context, game *debugger.Game, f *input, flags shrinkFlags) error {
	if err := game.Target.CanRun(f.Recording); err != nil {
		return err
	}
	options := f.Settings.Options(settings.WithUntil(flags.tolerances.options(in.Checks), f.Recording))
	if err := game.CanWriteTest(options); err != nil && flags.testDir != "" {
		return err
	}
	finding, err := in.firstFinding(ctx, f, options, flags.check, flags.entities)
	if err != nil {
		return err
	}
	flags.limits.Checks = options
	flags.limits.Checks.Disable = nil // it is named, so it runs
	shrunk, unfinished := game.Shrink(ctx, f.Recording, finding, flags.limits, in.bar.start("Shrinking"))
	if shrunk.Data == nil {
		return unfinished
	}
	if err := in.writeShrunk(ctx, game, shrunk, flags); err != nil || unfinished == nil {
		return err
	}
	return fmt.Errorf("%w; %s is the smallest found until then", unfinished, flags.output)
}

func (in *invocation) writeShrunk(ctx context.Context, game *debugger.Game, shrunk debugger.Shrunk, flags shrinkFlags) (err error) {
	if game.Linked() {
		err = in.record(ctx, flags.output, func(out io.Writer) error { _, err := out.Write(shrunk.Data); return err })
	} else {
		err = outfile.WriteBytes(flags.output, shrunk.Data)
	}
	if err != nil {
		return err
	}
	var test debugger.TestFiles
	if flags.testDir != "" {
		if test, err = game.WriteTest(flags.testDir, shrunk); err != nil {
			return fmt.Errorf("cannot write the test: %w", err)
		}
	}
	if in.json {
		return printJSON(in.out, shrinkReport{flags.output, shrunk.Entities, shrunk.EntitiesBefore, shrunk.Frames, shrunk.FramesBefore,
			findingReportOf(shrunk.Finding, flags.output), test.Test, fileSize(flags.output), tape.Range{To: shrunk.Frames}})
	}
	fmt.Fprintf(in.out, "Wrote %s: %s and %s, down from %d and %d.\n", text.Clean(flags.output),
		text.Count(shrunk.Entities, "entity"), text.Count(shrunk.Frames, "frame"), shrunk.EntitiesBefore, shrunk.FramesBefore)
	in.printFinding(shrunk.Finding)
	if test.Test != "" {
		fmt.Fprintf(in.out, "Wrote %s and %s. The test fails until the bug is fixed:\n  cd %s && %s\n",
			text.Clean(test.Test), text.Clean(test.Scene), text.ShellWord(flags.testDir), test.Command)
	}
	return nil
}

// fileSize is 0 for what is not a file.
func fileSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
