package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
)

func (in *invocation) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify FILE",
		Short: "Re-run a recording, and name the first system that is not deterministic",
		Long: `Re-run a recording from its start, and compare after every system. A game that is
built in also runs in stretches from restored states, which shows state kept
outside the world. The exit status is 1 if there is a difference.`,
		Example: in.examples("verify demo", "verify from-a-tester.hsr --json", "verify bug.hsr -- love ."),
	}
	in.runsGame(cmd, "FILE", func(ctx context.Context, game *debugger.Game, args []string) error {
		return in.withFile(ctx, args[0], func(f *input) error { return in.verify(ctx, game, f) })
	})
	in.readsFiles(cmd)
	return cmd
}

func (in *invocation) verify(ctx context.Context, game *debugger.Game, f *input) error {
	verdict, err := game.Verify(ctx, f.Recording, in.bar.start("Verifying"))
	if err != nil {
		return err
	}
	if !verdict.Equal || f.Damage().Any() {
		in.found()
	}
	if verdict.RestoredAt != 0 {
		verdict.Notes = append(verdict.Notes, fmt.Sprintf("The re-run started from the end of frame %d.", verdict.RestoredAt))
	}
	if verdict.Advice != "" {
		verdict.Notes = append(verdict.Notes, verdict.Advice)
	}
	if in.json {
		return cmp.Or(printJSON(in.out, verdict.Difference), verdict.Distrust)
	}
	in.printDifference(verdict.Difference, "recorded", "re-run")
	return verdict.Distrust
}
