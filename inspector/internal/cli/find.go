package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/query/condition"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

type findFlags struct {
	entity string
	frames rangeFlags
	limit  uint64
}

func (in *invocation) findCommand() *cobra.Command {
	var flags findFlags
	cmd := &cobra.Command{
		Use:   "find FILE EXPR",
		Short: "List the steps at which a condition becomes true",
		Long: `List the very systems that make a condition true, and for which entities.
The exit status is 0 whether or not there are any.`,
		Example: in.examples(`find demo "Health.hp < 10 && has('Knockback')"`, `find demo "event('Died')" --json`,
			`find game.hsr "changed('Health.hp')" --entity player --from 100 --limit 5`),
		Args: takes("FILE", "EXPR"),
		RunE: interruptible(func(ctx context.Context, args []string) error {
			return in.withFile(ctx, args[0], func(f *input) error { return in.find(ctx, f, args[1], flags) })
		}),
	}
	cmd.Flags().StringVar(&flags.entity, "entity", "", "only `ENTITY`, an id or a label")
	flags.frames.add(cmd)
	cmd.Flags().Uint64Var(&flags.limit, "limit", 0, "stop after `N` matches (0 for all)")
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
	entities, err := f.EverNamed(ctx, flags.entity)
	if err != nil {
		return err
	}
	printer := in.newMatchPrinter(f.Recording, frames, flags.limit)
	if err := f.Watch(ctx, compiled.Watch(entities...), frames, printer.add, in.bar.start("Searching")); err != nil {
		return err
	}
	printer.finish()
	if f.DamagedIn(frames) {
		in.found()
	}
	return nil
}

// pointAt shows a mistyped condition, with a mark under the place.
func pointAt(source string, err error) error {
	var mistake *condition.Error
	if !errors.As(err, &mistake) {
		return err
	}
	runes := []rune(source)
	before := text.Clean(string(runes[:min(max(mistake.Column-1, 0), len(runes))]))
	return fmt.Errorf("%w\n%s\n%s^", err, text.Clean(source), strings.Repeat(" ", widthOf(before)))
}

// A matchPrinter prints matches one at a time, up to a limit.
type matchPrinter struct {
	in           *invocation
	list         jsonList
	width        int
	count, limit uint64
}

func (in *invocation) newMatchPrinter(r *tape.Recording, frames tape.Range, limit uint64) *matchPrinter {
	p := &matchPrinter{in: in, list: jsonList{out: in.out}, limit: cmp.Or(limit, math.MaxUint64)}
	for _, system := range append(r.Meta().SystemNames(), "") {
		p.width = max(p.width, widthOf(text.Clean(positionText(frames.To, system))))
	}
	if in.json {
		fmt.Fprint(in.out, `{"matches":[`)
	}
	return p
}

func (p *matchPrinter) add(m condition.Match) bool {
	p.count++
	if p.count > p.limit {
		return false
	}
	if p.in.json {
		p.list.add(value.OfObject(member("frame", value.OfInt(m.Pos.Frame)), member("system", value.OfString(m.System)),
			member("entity", value.OfEntity(m.Entity))))
	} else {
		position := text.Clean(positionText(m.Pos.Frame, m.System))
		fmt.Fprintln(p.in.out, strings.TrimRight(padded(position, p.width)+"  "+m.Name, " "))
	}
	return true
}

func (p *matchPrinter) finish() {
	switch more := p.count > p.limit; {
	case p.in.json:
		fmt.Fprintf(p.in.out, `],"more":%t}`+"\n", more)
	case more:
		fmt.Fprintln(p.in.out, "There are more beyond --limit.")
	case p.count == 0:
		fmt.Fprintln(p.in.out, "It never becomes true.")
	}
}
