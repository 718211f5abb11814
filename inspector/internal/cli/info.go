package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

func (in *invocation) infoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "info FILE",
		Short: "Summarise a file, and look for damage",
		Long: `Summarise a file: its frames, systems, components, events and roles.

Every checksum is tested. Damage is listed, and makes the exit status 1.`,
		Example: in.examples("info demo", "info crash.hsr --json"),
		Args:    takes("FILE"),
		RunE: interruptible(func(ctx context.Context, args []string) error {
			return in.withFile(ctx, args[0], in.info)
		}),
	}
	in.readsFiles(cmd)
	return cmd
}

func (in *invocation) info(f *input) error {
	report, err := f.Describe()
	if err != nil {
		return err
	}
	if f.Damage().Any() {
		in.found()
	}
	if in.json {
		return printJSON(in.out, report)
	}
	fmt.Fprintln(in.out, headline(f))
	infoRows(report).print(in.out, "  ")
	return nil
}

// headline says in a line what a file is.
func headline(f *input) string {
	frames, _ := f.Frames()
	meta, of := f.Meta(), ""
	if meta.Game != "" {
		of = " of the game " + text.Quote(meta.Game)
	}
	seconds, rate := f.Duration()
	return fmt.Sprintf("%s: a %s%s, %v (%s s at %s a second)", text.Clean(f.Name), f.Kind, of, frames, text.Number(seconds), text.Number(rate))
}

func infoRows(r debugger.Description) (t table) {
	if r.About != "" {
		t.add("about", r.About)
	}
	if r.Runs > 1 {
		t.add("run", fmt.Sprintf("%d of %d", r.Run, r.Runs))
	}
	t.add("entities", fmt.Sprintf("%d at the end", r.Entities))
	t.addWrapped("systems", r.Systems)
	t.addWrapped("disabled", r.Disabled)
	var rules, used []string
	for name, on := range r.Rules {
		rules = append(rules, target.SwitchRule{Name: name, On: on}.String())
	}
	slices.Sort(rules)
	t.addWrapped("rules", rules)
	t.addWrapped("components", r.Components)
	t.addWrapped("resources", slices.DeleteFunc(slices.Clone(r.Resources), func(name string) bool { return isBookkeeping(r.Game, name) }))
	t.addWrapped("events", r.Events)
	for _, name := range roles.Names() {
		if path, ok := r.Roles[name]; ok {
			used = append(used, name+"="+path)
		}
	}
	t.addWrapped("roles", used)
	if r.Settings != "" {
		t.add("settings", r.Settings)
	}
	if len(r.Guesses) > 0 {
		t.add("guesses", roleFlags(r.Guesses))
	} else if r.Roles[roles.Position.String()] == "" {
		t.add("note", noPosition)
	}
	if r.Panic != nil {
		t.add("panic", (*target.Panic)(r.Panic).Error())
	}
	if len(r.Lost) > 0 {
		t.add("missing", rangesText(r.Lost)+", lost before this file was salvaged")
	}
	if len(r.Damaged) > 0 {
		t.add("damaged", rangesText(r.Damaged)+"; convert salvages the rest")
	}
	return t
}

// isBookkeeping reports whether a resource is there for restoring a linked-in game, and not for people.
func isBookkeeping(gameName, resource string) bool {
	return gameName != "" && resource == target.CountersResource
}
