package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/analysis/condition"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

type findFlags struct {
	entity string
	frames rangeFlags
	limit  uint32
}

func (in *invocation) findCommand() *cobra.Command {
	var flags findFlags
	cmd := &cobra.Command{
		Use:   "find FILE EXPR",
		Short: "List the steps at which a condition becomes true",
		Long: `List the very systems that make a condition true, and for which entities.
The exit status is 0 whether or not there are any.`,
		Example: in.examples(`find demo 'Health.hp < 10 && has("Knockback")'`, `find demo 'event("Died")' --json`,
			`find game.hsr 'changed("Health.hp")' --entity player --from 100 --limit 5`),
		Args: takes("FILE", "EXPR"),
		RunE: interruptible(func(ctx context.Context, args []string) error {
			return in.withFile(ctx, args[0], func(f *input) error { return in.find(ctx, f, args[1], flags) })
		}),
	}
	cmd.Flags().StringVar(&flags.entity, "entity", "", "only `ENTITY`, an id or a label")
	flags.frames.add(cmd)
	cmd.Flags().Uint32Var(&flags.limit, "limit", 0, "stop after `N` matches (0 for all)")
	in.readsFiles(cmd)
	return cmd
}

func (in *invocation) find(ctx context.Context, f *input, source string, flags findFlags) error {
	compiled, err := condition.Compile(source, f.Recording)
	if err != nil {
		return pointAt(source, err)
	}
	frames, err := flags.frames.within(f.Recording)
	if err != nil {
		return err
	}
	search, err := flags.search(ctx, f.Recording, frames)
	if err != nil {
		return err
	}
	matches, err := condition.Find(ctx, f.Recording, compiled, search, in.bar.start("Searching"))
	if err != nil {
		return err
	}
	matches = slices.DeleteFunc(matches, func(m condition.Match) bool { return !frames.Has(m.Pos.Frame) })
	more := len(matches) >= search.Limit
	if f.damagedIn(frames) {
		in.found()
	}
	return in.printMatches(matches[:min(len(matches), search.Limit-1)], more)
}

// search asks for one match beyond the limit, to learn whether there are more.
func (f findFlags) search(ctx context.Context, r *tape.Recording, frames tape.Range) (search condition.Search, err error) {
	search.Limit = math.MaxInt
	if f.limit > 0 {
		search.Limit = int(f.limit) + 1
	}
	if all, _ := r.Frames(); frames.From > all.From {
		search.From = new(tape.EndOf(frames.From - 1))
	}
	if f.entity != "" {
		search.Entities, err = everNamed(ctx, r, f.entity)
	}
	return search, err
}

// pointAt shows a mistyped condition, with a mark under the place.
func pointAt(source string, err error) error {
	var mistake *condition.Error
	if !errors.As(err, &mistake) {
		return err
	}
	runes := []rune(source)
	before := text.Clean(string(runes[:min(max(mistake.Column-1, 0), len(runes))]))
	return fmt.Errorf("%w\n%s\n%s^", err, text.Clean(source), strings.Repeat(" ", uniseg.StringWidth(before)))
}

func (in *invocation) printMatches(matches []condition.Match, more bool) error {
	if in.json {
		return printJSON(in.out, struct {
			Matches []condition.Match `json:"matches"`
			More    bool              `json:"more"`
		}{listed(matches), more})
	}
	width := 0
	for _, m := range matches {
		width = max(width, uniseg.StringWidth(text.Clean(positionText(m.Pos.Frame, m.System))))
	}
	for _, m := range matches {
		fmt.Fprintln(in.out, strings.TrimRight(padded(text.Clean(positionText(m.Pos.Frame, m.System)), width)+"  "+m.Name, " "))
	}
	switch {
	case more:
		fmt.Fprintln(in.out, "There are more beyond --limit.")
	case len(matches) == 0:
		fmt.Fprintln(in.out, "It never becomes true.")
	}
	return nil
}
