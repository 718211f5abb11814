package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

type historyFlags struct {
	entity, field string
	frames        rangeFlags
}

func (in *invocation) historyCommand() *cobra.Command {
	var flags historyFlags
	cmd := &cobra.Command{
		Use:   "history FILE --entity ENTITY --field PATH",
		Short: "List each change of a field, with the system and the line that made it",
		Example: in.examples("history demo --entity player --field Health.hp",
			"history game.hsr --entity enemy --field Vars.state --from 100 --to 200 --json"),
		Args: takes("FILE"), PreRunE: needs("entity", "field"),
		RunE: interruptible(func(ctx context.Context, args []string) error {
			return in.withFile(ctx, args[0], func(f *input) error { return in.history(ctx, f, flags) })
		}),
	}
	cmd.Flags().StringVar(&flags.entity, "entity", "", "the `ENTITY`, an id or a label that several may share")
	cmd.Flags().StringVar(&flags.field, "field", "", "the field at `PATH`, such as Vars.state")
	flags.frames.add(cmd)
	in.readsFiles(cmd)
	return cmd
}

func (in *invocation) history(ctx context.Context, f *input, flags historyFlags) error {
	frames, err := flags.frames.within(f.Recording)
	if err != nil {
		return err
	}
	entities, err := f.EverNamed(ctx, flags.entity)
	if err != nil {
		return err
	}
	var changes []query.Written
	keep := func(change query.Written) { changes = append(changes, change) }
	if err := f.Ask().History(ctx, entities, flags.field, frames, keep, in.bar.start("Searching")); err != nil {
		return err
	}
	if len(changes) == 0 {
		if err := requireField(ctx, f, entities, flags.field); err != nil {
			return err
		}
	}
	if in.json {
		in.printHistoryJSON(changes)
	} else {
		in.printHistory(changes, len(entities) > 1)
	}
	if f.DamagedIn(frames) {
		in.found()
	}
	return nil
}

// requireField tells a field that never changed in the chosen frames from one that is misspelt.
func requireField(ctx context.Context, f *input, entities []value.ID, path string) error {
	frames, _ := f.Frames()
	var known []string
	exists := false
	err := f.Ask().History(ctx, entities, "", frames, func(change query.Written) {
		exists = exists || change.New.At(path).Exists()
		if paths := fieldPaths(change.New); len(paths) > len(known) {
			known = paths
		}
	}, nil)
	if err != nil || exists {
		return err
	}
	return text.Unknown("field", path, known)
}

func (in *invocation) printHistoryJSON(changes []query.Written) {
	fmt.Fprint(in.out, `{"changes":[`)
	list := jsonList{out: in.out}
	for _, c := range changes {
		list.add(value.OfObject(member("frame", value.OfInt(c.Pos.Frame)), member("system", value.OfString(c.System)),
			member("entity", value.OfEntity(c.Entity)), member("old", c.Old), member("new", c.New), member("source", value.OfString(c.Source))))
	}
	fmt.Fprintln(in.out, "]}")
}

func (in *invocation) printHistory(changes []query.Written, withNames bool) {
	var rows table
	for _, c := range changes {
		words := c.Old.Brief() + " -> " + c.New.Brief()
		if !c.Old.Exists() {
			words = c.New.Brief()
		} else if !c.New.Exists() {
			words = c.Old.Brief() + " -> gone"
		}
		if withNames {
			words = c.Name + ": " + words
		}
		rows.add(positionText(c.Pos.Frame, c.System), words, c.Source)
	}
	if len(rows) == 0 {
		fmt.Fprintln(in.out, "It does not change.")
	}
	rows.print(in.out, "")
}
