package settings

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/query/condition"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Mute sets aside the findings of one check that name an entity which has
// the Label, and for which the condition When holds. Either may be empty.
type Mute struct{ Check, Label, When, Reason string }

// A Muted finding takes its Symptoms with it.
type Muted struct {
	checks.Finding
	By Mute
}

// A Report is one from which the muted findings and hints have been taken.
type Report struct {
	checks.Report
	Muted []Muted
}

// Check is checks.Run under the settings.
func (s Settings) Check(ctx context.Context, r *tape.Recording, given checks.Options, progress tape.Progress) (Report, error) {
	options := s.Options(WithUntil(given, r))
	report, err := checks.Run(ctx, r, options, progress)
	return s.NewSieve(r, options).Sift(report), err
}

// A Sieve applies the mutes to one recording's reports. It remembers its verdicts, as that recording may grow.
type Sieve struct {
	settings Settings
	known    []string
	cursor   *tape.Cursor
	lens     *roles.Lens
	verdicts map[identity]int
}

type identity struct {
	check, entities string
	pos             tape.Pos
}

func identityOf(f *checks.Finding) identity { return identity{f.Check, fmt.Sprint(f.Entities), f.Pos} }

// NewSieve returns a sieve for one goroutine. The options name the game's own checks.
func (s Settings) NewSieve(r *tape.Recording, options checks.Options) *Sieve {
	return &Sieve{s, checkNames(s.Options(options)), r.Cursor(), roles.NewLens(r), map[identity]int{}}
}

// Sift takes out what is muted, and warns of settings that can have no effect.
func (s *Sieve) Sift(all checks.Report) Report {
	report := Report{Report: all}
	watchers := s.prepare(&report)
	if len(watchers) == 0 {
		return report
	}
	gone := map[identity]bool{}
	take := func(f checks.Finding) bool {
		i := s.verdict(&f, watchers)
		if i >= 0 {
			report.Muted, gone[identityOf(&f)] = append(report.Muted, Muted{f, s.settings.Mutes[i]}), true
		}
		return i >= 0
	}
	for _, lead := range checks.Leads(slices.Concat(all.Findings, all.Hints)) {
		leadIsMuted := take(lead)
		for _, symptom := range lead.Symptoms {
			gone[identityOf(&symptom)] = leadIsMuted || take(symptom)
		}
	}
	isGone := func(f checks.Finding) bool { return gone[identityOf(&f)] }
	report.Findings, report.Hints = slices.DeleteFunc(slices.Clone(all.Findings), isGone), slices.DeleteFunc(slices.Clone(all.Hints), isGone)
	report.MarkRepeats()
	slices.SortStableFunc(report.Muted, func(a, b Muted) int { return a.Pos.Compare(b.Pos) })
	return report
}

// prepare returns a watcher for each mute, or nil for one that cannot be used.
func (s *Sieve) prepare(report *Report) (watchers []*condition.Watcher) {
	warn := func(err error) {
		report.Warnings = append(slices.Clip(report.Warnings), text.Clean(s.settings.Path+": "+err.Error()))
	}
	names := slices.Sorted(maps.Keys(s.settings.switched))
	for _, m := range s.settings.Mutes {
		var watcher *condition.Watcher
		// A run need not have every component that the game has.
		if c, err := condition.CompileAhead(cmp.Or(m.When, "true"), s.cursor.Recording()); err != nil {
			warn(fmt.Errorf("the mute %s is not used: %w", text.Quote(m.When), err))
		} else {
			watcher = c.Watch()
		}
		watchers = append(watchers, watcher)
		if !slices.Contains(names, m.Check) {
			names = append(names, m.Check)
		}
	}
	for _, name := range names {
		if text.Match(name, s.known) < 0 {
			warn(text.Unknown("check", name, s.known))
		}
	}
	return watchers
}

// verdict returns the place of the first mute that covers a finding, or -1.
func (s *Sieve) verdict(f *checks.Finding, watchers []*condition.Watcher) int {
	if i, judged := s.verdicts[identityOf(f)]; judged {
		return i
	}
	found := -1
	for i, m := range s.settings.Mutes {
		if watchers[i] != nil && strings.EqualFold(m.Check, f.Check) && s.covers(m, watchers[i], f) {
			found = i
			break
		}
	}
	s.verdicts[identityOf(f)] = found
	return found
}

func (s *Sieve) covers(m Mute, when *condition.Watcher, f *checks.Finding) bool {
	if m.Label == "" && m.When == "" {
		return true
	} else if s.cursor.SeekNear(f.Pos) != nil {
		return false
	}
	entities := f.Entities
	if len(entities) == 0 {
		entities = []value.ID{value.None}
	}
	s.lens.Refresh()
	return slices.ContainsFunc(entities, func(id value.ID) bool {
		return (m.Label == "" || text.IsLabel(m.Label, LabelOf(s.cursor, s.lens, id))) && when.HoldsFor(s.cursor, id)
	})
}

// LabelOf returns the label by which a mute knows an entity in the cursor's step, even if that step destroyed it.
func LabelOf(c *tape.Cursor, lens *roles.Lens, id value.ID) (label string) {
	read := func(s *tape.State) {
		if slot, alive := s.Slot(id); alive && id != value.None {
			label = lens.Label(s, slot)
		}
	}
	read(c.State())
	if label == "" && !c.Step().IsFresh() {
		c.Before(read)
	}
	return label
}
