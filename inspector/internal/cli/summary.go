package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// summarise prints what the window would have shown first, and how to see more without it.
func (in *invocation) summarise(ctx context.Context, name string) error {
	return in.withFile(ctx, cmp.Or(name, demoName), func(f *input) error {
		fmt.Fprintln(in.out, headline(f))
		if about := f.Meta().About; about != "" {
			fmt.Fprintln(in.out, text.Clean(about))
		}
		at, err := in.summariseFirstHit(ctx, f)
		if err != nil {
			return err
		}
		report, err := f.Check(ctx, checks.Options{Custom: in.Checks}, in.bar.start("Checking"))
		if err != nil {
			return err
		}
		const mostShown = 5
		fmt.Fprintf(in.out, "\nThe checks give %s.\n", findingsText(len(report.Findings)+report.Omitted))
		for _, finding := range report.Findings[:min(len(report.Findings), mostShown)] {
			in.printFinding(finding)
		}
		in.section("These need no window:", in.suggestions(f, at, report.Findings))
		return nil
	})
}

// summariseFirstHit returns the position of the hit, or of the end if there is none.
func (in *invocation) summariseFirstHit(ctx context.Context, f *input) (string, error) {
	hit, found, err := query.FirstHit(ctx, f.Recording, in.bar.start("Looking for a hit"))
	if err != nil || !found {
		return "end", err
	}
	c, lens := f.Cursor(), f.Ask().Lens()
	if err := c.Seek(tape.EndOf(hit.Pos.Frame)); err != nil {
		return "", err
	}
	var rows table
	for i, id := range hit.Entities {
		slot, alive := c.State().Slot(id)
		if push, running := lens.Knockback(c.State(), slot); alive && running {
			lasting := ""
			if push.Timed {
				lasting = " for " + text.Number(push.Left) + " s"
			}
			rows.add(hit.Names[i], "knockback "+push.Velocity.String()+lasting)
		}
	}
	in.section(fmt.Sprintf("The first hit is in frame %d: %s", hit.Pos.Frame, hit.Description), rows)
	return fmt.Sprint(hit.Pos.Frame), nil
}

func (in *invocation) suggestions(f *input, at string, findings []checks.Finding) (rows table) {
	rows.add(in.commandLine("show", f.Name, "--at", at))
	rows.add(in.commandLine("render", f.Name, "--at", at, "-o", "moment.png"))
	rows.add(in.commandLine("check", f.Name))
	if len(findings) > 0 && len(findings[0].Entities) > 0 {
		first := findings[0]
		rows.add(in.commandLine("why", f.Name, "--entity", first.Entities[0].String(), "--at", fmt.Sprint(first.Pos.Frame)))
		if target.CanRun(in.Game, f.Recording) == nil {
			rows.add(in.commandLine("shrink", f.Name, "--check", first.Check, "-o", "bug.json"))
		}
	}
	rows.add(in.commandLine("--help"))
	return rows
}
