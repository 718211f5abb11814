package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

func (in *invocation) diffCommand() *cobra.Command {
	var tolerance amountFlag
	var common bool
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Name the first frame, system, entity and field in which two files differ",
		Long: `Compare two files after every system. Everything is matched by name, so this works
between builds, and between a trace and a recording. The exit status is 1 if they differ.`,
		Example: in.examples("diff before.hsr after.hsr", "diff linux.hsr windows.jsonl --tolerance 1e-4 --json", "diff whole.hsr trimmed.hsr --common"),
		Args:    takes("A", "B"),
		RunE: interruptible(func(ctx context.Context, args []string) error {
			return in.diff(ctx, args[0], args[1], query.DiffOptions{Tolerance: float64(tolerance), CommonFramesOnly: common})
		}),
	}
	cmd.Flags().Var(&tolerance, "tolerance", "count numbers that are at most `GAP` apart as equal")
	cmd.Flags().BoolVar(&common, "common", false, "compare only the frames that both files have")
	in.readsFiles(cmd)
	return cmd
}

func (in *invocation) diff(ctx context.Context, nameA, nameB string, options query.DiffOptions) error {
	a, err := in.open(ctx, nameA)
	if err != nil {
		return err
	}
	defer in.close(a)
	b, err := in.open(ctx, nameB)
	if err != nil {
		return err
	}
	defer in.close(b)
	difference, err := query.Diff(ctx, a.Recording, b.Recording, options, in.bar.start("Comparing"))
	if err != nil {
		return err
	}
	if !difference.Equal || a.Damage().Any() || b.Damage().Any() {
		in.found()
	}
	if in.json {
		return printJSON(in.out, difference)
	}
	in.printDifference(difference, nameA, nameB)
	if !difference.Equal && difference.Kind != query.DifferentFrames {
		fmt.Fprintf(in.out, "See both: %s\n", in.commandLine(nameA, "--compare", nameB, "--at", fmt.Sprint(difference.Frame)))
	}
	return nil
}

func (in *invocation) printDifference(d query.Difference, nameA, nameB string) {
	fmt.Fprintln(in.out, d.Explanation)
	if !d.Equal && d.Kind != query.DifferentFrames {
		rows := table{{"frame", fmt.Sprint(d.Frame)}, {"system", d.System}}
		if d.Entity != value.None && d.Entity != value.World {
			rows.add("entity", value.OfEntity(d.Entity).String())
		}
		if d.Field != "" {
			rows.add("field", d.Field)
		}
		const longestValue = 400
		rows.add("A: "+nameA, text.Shorten(d.A.String(), longestValue))
		rows.add("B: "+nameB, text.Shorten(d.B.String(), longestValue))
		rows.print(in.out, "  ")
	}
	for _, note := range d.Notes {
		fmt.Fprintln(in.out, note)
	}
}
