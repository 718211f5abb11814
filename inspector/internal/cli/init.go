package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/setup"
	"github.com/hitstop-go/hitstop/internal/text"
)

type initReport struct {
	Engine  string   `json:"engine"`
	Changed []string `json:"changed"`
	Notes   []string `json:"notes,omitempty"`
}

func (in *invocation) initCommand() *cobra.Command {
	var options setup.Options
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Install the adapter for your game's engine, or remove it",
		Long: `Work out the engine of the game in DIR, or in this folder or one just below it, and
install its adapter. For a Go game, set up a workspace that keeps the engine's version.

Running it again brings the adapter up to date. --remove takes out what init wrote,
and lists any lines of your own that still use it. Either way, a file of the adapter
that you have edited is first copied into hitstop-edited.`,
		Example: in.examples("init games/cave", "init games/cave --remove"),
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return takes("DIR")(cmd, args)
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, args []string) error {
			result, err := setup.Run(append(args, ".")[0], options)
			if err == nil || len(result.Changes) > 0 {
				if printErr := in.printSetup(result, err == nil); err == nil {
					err = printErr
				}
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&options.Remove, "remove", false, "take the adapter out again")
	cmd.Flags().StringVar(&options.Engine, "engine", "", "skip the guess: `NAME` is one of "+strings.Join(setup.Engines(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("engine", cobra.FixedCompletions(setup.Engines(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (in *invocation) printSetup(result setup.Result, finished bool) error {
	if in.json {
		report := initReport{Engine: result.Engine, Changed: []string{}, Notes: result.Notes}
		for _, change := range result.Changes {
			report.Changed = append(report.Changed, change.Path)
		}
		return printJSON(in.out, report)
	}
	fmt.Fprintf(in.out, "Engine: %s\n", result.Engine)
	for _, change := range result.Changes {
		fmt.Fprintf(in.out, "  %-8s %s\n", change.Verb, text.Clean(change.Path))
	}
	if len(result.Changes) == 0 {
		fmt.Fprintln(in.out, "Nothing to change.")
	}
	for _, note := range result.Notes {
		for line := range strings.SplitSeq(note, "\n") {
			fmt.Fprintln(in.out, text.Clean(line))
		}
	}
	if finished && result.Next != "" {
		fmt.Fprintln(in.out, strings.ReplaceAll(result.Next, "{inspector}", in.Name))
	}
	return nil
}
