package debugger

import (
	"maps"
	"os"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Description says what a file holds. Its JSON is that of the info command.
type Description struct {
	File       string            `json:"file"`
	Kind       source.Kind       `json:"kind"`
	Game       string            `json:"game"`
	About      string            `json:"about"`
	Run        int               `json:"run"`
	Runs       int               `json:"runs"`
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
	// Guesses are the roles that a file which lacks them seems to have.
	Guesses map[string]string `json:"guesses"`
	Damaged []tape.Range      `json:"damaged"`
	// Lost lists the frames that were left out when the file was salvaged.
	Lost []tape.Range `json:"lost"`
	// Settings is the path of the settings file, if there is one.
	Settings   string       `json:"settings"`
	Unfinished bool         `json:"unfinished"`
	Panic      *panicReport `json:"panic"`
}

type panicReport struct {
	Frame   int64  `json:"frame"`
	System  string `json:"system"`
	Message string `json:"message"`
}

// Describe reads a file through, testing every checksum.
func (f *File) Describe() (Description, error) {
	if err := f.Verify(); err != nil {
		return Description{}, err
	}
	frames, _ := f.Frames()
	c, meta := f.Cursor(), f.Meta()
	if err := c.SeekNear(tape.EndOf(frames.To)); err != nil && !f.Damage().Any() {
		return Description{}, err
	}
	damage := f.Damage()
	report := Description{
		File: f.Name, Kind: f.Kind, Run: f.Number, Runs: f.Count, Game: meta.Game, About: meta.About, FirstFrame: frames.From, Frames: frames.To,
		TickRate: meta.Rate(), Systems: listed(meta.SystemNames()), Roles: rolesInUse(f.Recording), Rules: map[string]bool{},
		Damaged: listed(damage.Frames), Lost: listed(meta.Lost), Unfinished: damage.Unfinished, Panic: (*panicReport)(f.Crash),
		Disabled: []string{}, Components: []string{}, Resources: []string{}, Events: []string{},
	}
	report.Guesses = map[string]string{}
	maps.Copy(report.Guesses, f.Guesses())
	if _, err := os.Stat(f.Settings.Path); err == nil {
		report.Settings = f.Settings.Path
	}
	if c.Placed() {
		report.addState(c)
	}
	report.addLayouts(f.Layouts())
	return report, nil
}

func (r *Description) addState(c *tape.Cursor) {
	r.Entities = c.State().Len()
	for t := range c.State().TablesOf(tape.WorldSlot) {
		r.Resources = append(r.Resources, t.Layout.Name)
	}
	if r.Game != "" {
		setup := target.SetupFrom(c.Get(value.World, target.SetupResource))
		r.Disabled = listed(setup.Disabled)
		for _, rule := range setup.Rules {
			r.Rules[rule.Name] = rule.On
		}
	}
}

func (r *Description) addLayouts(layouts []*value.Layout) {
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
	for name := range roles.Settings {
		if word := r.Meta().Roles[name]; word != "" {
			used[name] = word
		}
	}
	return used
}

// listed makes a list that JSON writes as [] when it is empty.
func listed[T any](items []T) []T { return append([]T{}, items...) }

// Duration returns the seconds of game time in the file, and its frames in a second. It goes by the recorded frame lengths if there are any.
func (f *File) Duration() (seconds, rate float64) {
	frames, _ := f.Frames()
	count, rate := float64(frames.To-frames.From), f.Meta().Rate()
	lens, c := f.Ask().Lens(), f.Cursor()
	for last := frames.From; lens.Knows(roles.Dt) && c.Next(); {
		if dt, measured := lens.Number(roles.Dt, c.State(), tape.WorldSlot); measured && c.EndsFrame() {
			seconds += dt * float64(c.Frame()-last)
			last = c.Frame()
		}
	}
	if !(seconds > 0) || c.Err() != nil {
		return count / rate, rate
	}
	return seconds, count / seconds
}
