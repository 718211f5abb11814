package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/game"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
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

type infoReport struct {
	File       string            `json:"file"`
	Kind       source.Kind       `json:"kind"`
	Game       string            `json:"game"`
	About      string            `json:"about"`
	FirstFrame int64             `json:"firstFrame"`
	Frames     int64             `json:"frames"`
	TickRate   float64           `json:"tickRate"`
	Entities   int               `json:"entities"`
	Systems    []string          `json:"systems"`
	Disabled   []string          `json:"disabled"`
	Rules      map[string]bool   `json:"rules"`
	Components []string          `json:"components"`
	Resources  []string          `json:"resources"`
	Events     []string          `json:"events"`
	Roles      map[string]string `json:"roles"`
	Damaged    []tape.Range      `json:"damaged"`
	// Lost lists the frames that were left out when the file was salvaged.
	Lost       []tape.Range `json:"lost"`
	Unfinished bool         `json:"unfinished"`
	Panic      *panicReport `json:"panic"`
}

type panicReport struct {
	Frame   int64  `json:"frame"`
	System  string `json:"system"`
	Message string `json:"message"`
}

func (in *invocation) info(f *input) error {
	report, err := describe(f)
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
	report.rows().print(in.out, "  ")
	return nil
}

func describe(f *input) (infoReport, error) {
	if err := f.Verify(); err != nil {
		return infoReport{}, err
	}
	frames, _ := f.Frames()
	c, meta := f.Cursor(), f.Meta()
	if err := c.SeekNear(tape.EndOf(frames.To)); err != nil && !f.Damage().Any() {
		return infoReport{}, err
	}
	damage := f.Damage()
	report := infoReport{
		File: f.Name, Kind: f.Kind, Game: meta.Game, About: meta.About, FirstFrame: frames.From, Frames: frames.To,
		TickRate: meta.Rate(), Systems: listed(meta.SystemNames()), Roles: rolesInUse(f.Recording), Rules: map[string]bool{},
		Damaged: listed(damage.Frames), Lost: listed(meta.Lost), Unfinished: damage.Unfinished, Panic: (*panicReport)(f.crash),
		Disabled: []string{}, Components: []string{}, Resources: []string{}, Events: []string{},
	}
	if c.Placed() {
		report.addState(c)
	}
	report.addLayouts(f.Layouts())
	return report, nil
}

func (r *infoReport) addState(c *tape.Cursor) {
	r.Entities = c.State().Len()
	for t := range c.State().TablesOf(tape.WorldSlot) {
		r.Resources = append(r.Resources, t.Layout.Name)
	}
	if r.Game != "" {
		setup := game.SetupFrom(c.Get(value.World, game.SetupResource))
		r.Disabled = listed(setup.Disabled)
		for _, rule := range setup.Rules {
			r.Rules[rule.Name] = rule.On
		}
	}
}

func (r *infoReport) addLayouts(layouts []*value.Layout) {
	for _, layout := range layouts {
		names := &r.Components
		if layout.IsEvent {
			names = &r.Events
		} else if slices.Contains(r.Resources, layout.Name) {
			continue
		}
		if !slices.Contains(*names, layout.Name) {
			*names = append(*names, layout.Name)
		}
	}
}

func rolesInUse(r *tape.Recording) map[string]string {
	lens, used := roles.NewLens(r), map[string]string{}
	for role := range roles.Count {
		if lens.Knows(role) {
			used[role.String()] = lens.Path(role)
		}
	}
	if anchor := r.Meta().Roles[roles.Anchor]; anchor != "" {
		used[roles.Anchor] = anchor
	}
	return used
}

// headline says in a line what a file is.
func headline(f *input) string {
	frames, _ := f.Frames()
	meta, of := f.Meta(), ""
	if meta.Game != "" {
		of = " of the game " + text.Quote(meta.Game)
	}
	return fmt.Sprintf("%s: a %s%s, %v (%s s at %s a second)", text.Clean(f.Name), f.Kind, of, frames,
		text.Number(float64(frames.To-frames.From)/meta.Rate()), text.Number(meta.Rate()))
}

func (r *infoReport) rows() (t table) {
	if r.About != "" {
		t.add("about", r.About)
	}
	t.add("entities", fmt.Sprintf("%d at the end", r.Entities))
	t.addWrapped("systems", r.Systems)
	t.addWrapped("disabled", r.Disabled)
	var rules, used []string
	for name, on := range r.Rules {
		rules = append(rules, game.SwitchRule{Name: name, On: on}.String())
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
	if r.Roles[roles.Position.String()] == "" {
		t.add("note", noPosition)
	}
	if r.Panic != nil {
		t.add("panic", (*game.Panic)(r.Panic).Error())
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
	return gameName != "" && resource == game.CountersResource
}
