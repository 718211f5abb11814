package cli

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/settings"
)

func (in *invocation) testCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "test FILE...",
		Short: "Play each recording's inputs through today's code, and check the result",
		Long: `Play each recording's inputs through today's code, and run the checks over the
result. A folder stands for all the recordings in it.

The exit status is 1 if there are findings, or if the test proved nothing: the game
crashed or did not play all the inputs, its level did not load, its adapter reported
an error, or a check that ran on the recording cannot run now.`,
		Example: in.examples("test demo", "test regressions -- love .", "test bugs/*.hsr --junit report.xml -- go run ."),
	}
	in.runsGame(cmd, "FILE...", func(ctx context.Context, game *debugger.Game, args []string) error {
		names, err := testFiles(expandWildcards(args), !game.Linked())
		if err != nil {
			return err
		}
		return in.check(ctx, names, flags, func(ctx context.Context, f *input, options checks.Options, file *checkedFile) error {
			return in.testFile(ctx, game, f, options, file)
		})
	})
	flags.add(in, cmd)
	return cmd
}

// testFiles puts the recordings under each folder in its place. An empty suite must not pass.
func testFiles(args []string, withScenes bool) (names []string, err error) {
	extensions := []string{".hsr", ".jsonl", ".ndjson"}
	if withScenes {
		extensions = append(extensions, ".json")
	}
	for _, arg := range args {
		if info, err := os.Stat(arg); err != nil || !info.IsDir() {
			names = append(names, arg)
			continue
		}
		before := len(names)
		if err := fs.WalkDir(os.DirFS(arg), ".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && entry.Name() != settings.FileName && slices.Contains(extensions, extension(strings.TrimSuffix(path, ".gz"))) {
				names = append(names, filepath.Join(arg, path))
			}
			return err
		}); err != nil {
			return nil, fmt.Errorf("%s: %w", arg, err)
		}
		if len(names) == before {
			return nil, fmt.Errorf("%s: the folder holds no recording", arg)
		}
	}
	return names, nil
}

func (in *invocation) testFile(ctx context.Context, game *debugger.Game, f *input, options checks.Options, file *checkedFile) error {
	options = settings.WithUntil(options, f.Recording)
	game.Warn = func(warning string) { in.warn(f.Name, warning) }
	again, unfinished, err := game.Test(ctx, f.File, in.bar.start("Running "+f.Name))
	if err != nil {
		return err
	}
	defer release(again)
	if err := in.examine(ctx, &input{again}, options, file); err != nil {
		return err
	}
	if err := compareWithRecording(ctx, f.File, again, options, unfinished == nil, file); err != nil {
		return err
	}
	in.printChecked(file, len(options.Enable) > 0)
	if unfinished != nil {
		frames, _ := f.Frames()
		file.fault = fmt.Sprintf("the inputs, which end at frame %d, were not all played: %v", frames.To, unfinished)
		in.tell(f.named(file.fault))
	}
	// Whoever gets the page can then go on with the same test.
	again.SetNotes(f.Meta().Notes())
	return in.addPage(ctx, again, file)
}

// compareWithRecording notes how the re-run falls short of the recording. One that stopped early has its cause already.
func compareWithRecording(ctx context.Context, recorded, again *debugger.File, options checks.Options, isWhole bool, file *checkedFile) error {
	start, err := recorded.StartDifference(ctx, again)
	if err != nil {
		return err
	}
	if start != nil {
		file.Warnings = append(file.Warnings,
			fmt.Sprintf("frame %d differs between the recording (A) and the re-run (B), so the inputs may no longer lead to the same place. %s", start.Frame, start.Explanation))
	}
	if !isWhole {
		return nil
	}
	reasons, err := debugger.BlindSpots(ctx, recorded, again, &file.Report, options)
	for _, reason := range reasons {
		file.doubts = append(file.doubts, doubt{replayDoubt, reason})
	}
	return err
}
