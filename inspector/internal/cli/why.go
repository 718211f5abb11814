package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/why"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

type whyFlags struct{ at, entity, field, with string }

func (in *invocation) whyCommand() *cobra.Command {
	var flags whyFlags
	cmd := &cobra.Command{
		Use:   "why FILE --entity ENTITY --at FRAME",
		Short: "Say why an entity moved, stopped, or did not collide with another",
		Long: `List each system's share of an entity's move in one frame, and follow each back
to the events that caused it. If it did not move, name what holds it.

With --with, say why the two did or did not collide, what came of an overlap,
and why its rays missed. An owner stands for its parts too.
With --field, say who last wrote that field.`,
		Example: in.examples("why demo --entity imp --at 250", "why game.hsr --entity 7 --at 212 --json",
			"why demo --entity player --with imp --at 240", "why demo --entity player --at 100 --field Health.hp"),
		Args: takes("FILE"), PreRunE: needs("entity", "at"),
		RunE: interruptible(func(ctx context.Context, args []string) error {
			return in.withFile(ctx, args[0], func(f *input) error { return in.why(ctx, f, flags) })
		}),
	}
	cmd.Flags().StringVar(&flags.entity, "entity", "", "the `ENTITY`, an id or a label")
	cmd.Flags().StringVar(&flags.at, "at", "", "the `FRAME` in which it moved")
	cmd.Flags().StringVar(&flags.field, "field", "", "explain the field at `PATH`, such as Health.hp")
	cmd.Flags().StringVar(&flags.with, "with", "", "say why it did or did not collide with `OTHER`, an id or a label")
	cmd.MarkFlagsMutuallyExclusive("with", "field")
	in.readsFiles(cmd)
	return cmd
}

func (in *invocation) why(ctx context.Context, f *input, flags whyFlags) error {
	c, err := f.Seek(flags.at)
	if err != nil {
		return err
	}
	if flags.with != "" {
		return in.whyNot(ctx, f, c, flags)
	}
	id, err := oneEntityAt(ctx, c, flags.entity)
	if err != nil {
		return err
	}
	if flags.field != "" {
		return in.whoWrote(ctx, c, query.Field{Entity: id, Path: flags.field})
	}
	motion, err := f.Ask().WhyMoved(ctx, id, c.Frame())
	if err != nil {
		return err
	}
	if in.json {
		return printJSON(in.out, motion)
	}
	fmt.Fprintln(in.out, motion.Summary)
	var rows table
	for _, link := range motion.Notes {
		fmt.Fprintln(in.out, link.Text)
	}
	for _, move := range motion.Moves {
		system, delta := move.System, move.Delta.String()
		for i, link := range move.Links {
			if i > 0 {
				system, delta = "", ""
			}
			rows.add(system, delta, link.String())
		}
	}
	rows.print(in.out, "  ")
	for _, hold := range motion.Holds {
		fmt.Fprintln(in.out, " ", hold.Link)
	}
	for _, link := range motion.Remarks {
		fmt.Fprintln(in.out, " ", link)
	}
	return nil
}

func (in *invocation) whyNot(ctx context.Context, f *input, c *tape.Cursor, flags whyFlags) error {
	meeting, err := f.Ask().WhyNamedMet(ctx, c, flags.entity, flags.with)
	if err != nil {
		return err
	}
	if in.json {
		return printJSON(in.out, meeting)
	}
	fmt.Fprintf(in.out, "%s: %s\n", meeting.Reason, meeting.Message)
	if meeting.Outcome != why.NoOutcome {
		fmt.Fprintf(in.out, "  outcome: %s\n", strings.TrimSpace(string(meeting.Outcome)+"  "+meeting.Source))
	}
	for _, ray := range meeting.Rays {
		fmt.Fprintf(in.out, "  %s: %v\n", ray.Reason, ray.Link())
	}
	return nil
}

func oneEntityAt(ctx context.Context, c *tape.Cursor, name string) (value.ID, error) {
	ids, err := query.NamedAt(ctx, c, name)
	if err != nil {
		return value.None, err
	}
	return query.OnlyOne(name, ids)
}

type writeReport struct {
	Frame  int64       `json:"frame"`
	System string      `json:"system"`
	Old    value.Value `json:"old"`
	New    value.Value `json:"new"`
}

func (in *invocation) whoWrote(ctx context.Context, c *tape.Cursor, field query.Field) error {
	change, found, err := query.LastWrite(ctx, c.Recording(), field, c.Pos(), in.bar.start("Searching"))
	switch {
	case err != nil:
		return err
	case !found || !change.Old.Exists() && !change.New.Exists():
		slot, _ := c.State().Slot(field.Entity)
		return text.Unknown("field", field.Path, fieldPaths(c.State().Components(slot)))
	case in.json:
		return printJSON(in.out, writeReport{change.Pos.Frame, change.System, change.Old, change.New})
	case change.Fresh:
		fmt.Fprintf(in.out, "%s has been %v since frame %d, before which nothing is recorded.\n", text.Clean(field.Path), change.New, change.Pos.Frame)
	default:
		fmt.Fprintf(in.out, "%s last wrote %s in frame %d: %v -> %v\n", text.Clean(change.System), text.Clean(field.Path), change.Pos.Frame, change.Old, change.New)
	}
	return nil
}

func fieldPaths(components value.Value) (paths []string) {
	for _, component := range components.Fields() {
		paths = append(paths, component.Name)
		for i := range component.Value.Fields() {
			paths = append(paths, value.Join(component.Name, component.Value.NameOf(i)))
		}
	}
	return paths
}
