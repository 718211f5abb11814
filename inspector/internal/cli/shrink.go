package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/game"
	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/text"
)

type shrinkFlags struct {
	output, check, testDir string
	entities               []string
	tolerances             toleranceFlags
}

func (in *invocation) shrinkCommand() *cobra.Command {
	var flags shrinkFlags
	cmd := &cobra.Command{
		Use:   "shrink FILE --check NAME -o SCENE",
		Short: "Cut a finding down to the smallest scene that still shows it",
		Long: `Cut frames, entities and inputs for as long as a check's first finding remains.
With --test, also write a Go test that fails until the bug is mended.
The game must be linked in.`,
		Example: in.examples("shrink demo --check wall-ejection -o bug.json", "shrink game.hsr --check tunnelling --entity 12 -o bug.json --test bugs"),
		Args:    takes("FILE"), PreRunE: needs("check", "output"),
		RunE: interruptible(func(ctx context.Context, args []string) error {
			if flags.testDir != "" && flags.tolerances != defaultTolerances {
				return errors.New("the test that --test writes uses the default tolerances, so it cannot go with others")
			}
			if err := refuseToReplace(args[0], flags.output); err != nil {
				return err
			}
			return in.withFile(ctx, args[0], func(f *input) error { return in.shrink(ctx, f, flags) })
		}),
	}
	addOutputFlag(cmd, &flags.output, "write the scene to `SCENE`", "json")
	cmd.Flags().StringVar(&flags.check, "check", "", "shrink the first finding of the check `NAME`")
	cmd.Flags().StringArrayVar(&flags.entities, "entity", nil, "take the first finding that names `ENTITY`, an id or a label")
	cmd.Flags().StringVar(&flags.testDir, "test", "", "also write a Go test, and its copy of the scene, into the folder `DIR`")
	flags.tolerances.add(cmd)
	complete(cmd, "check", completeWords(in.checkNames))
	complete(cmd, "test", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	in.readsFiles(cmd)
	return cmd
}

type shrinkReport struct {
	Output         string        `json:"output"`
	Entities       int           `json:"entities"`
	EntitiesBefore int           `json:"entitiesBefore"`
	Frames         int64         `json:"frames"`
	FramesBefore   int64         `json:"framesBefore"`
	Finding        findingReport `json:"finding"`
	Test           string        `json:"test,omitempty"`
}

func (in *invocation) shrink(ctx context.Context, f *input, flags shrinkFlags) error {
	if err := game.CanRun(in.Game, f.Recording); err != nil {
		return err
	}
	options := flags.tolerances.options(in.Checks)
	finding, err := in.firstFinding(ctx, f, options, flags.check, flags.entities)
	if err != nil {
		return err
	}
	shrunk, err := lab.Shrink(ctx, in.Game, f.Recording, finding, options, in.bar.start("Shrinking"))
	if err != nil {
		return err
	}
	if err := outfile.WriteBytes(flags.output, shrunk.Scene); err != nil {
		return err
	}
	var test lab.TestFiles
	if flags.testDir != "" {
		if test, err = lab.WriteTest(flags.testDir, shrunk, in.Test); err != nil {
			return fmt.Errorf("cannot write the test: %w", err)
		}
	}
	if in.json {
		return printJSON(in.out, shrinkReport{flags.output, shrunk.Entities, shrunk.EntitiesBefore, shrunk.Frames, shrunk.FramesBefore,
			findingReportOf(shrunk.Finding, flags.output), test.Test})
	}
	fmt.Fprintf(in.out, "Wrote %s: %s and %s, down from %d and %d.\n", text.Clean(flags.output),
		text.Count(shrunk.Entities, "entity"), text.Count(shrunk.Frames, "frame"), shrunk.EntitiesBefore, shrunk.FramesBefore)
	in.printFinding(shrunk.Finding)
	if test.Test != "" {
		fmt.Fprintf(in.out, "Wrote %s and %s. The test fails until the bug is mended:\n  cd %s && %s\n",
			text.Clean(test.Test), text.Clean(test.Scene), text.ShellWord(flags.testDir), test.Command)
	}
	return nil
}
