package checks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
)

// An Excuse is a named reason why something that a check found is the game's design, or cannot be judged.
// Users see how often each was used, and can switch it off.
type Excuse struct {
	Name string
	// Says is a sentence about the body that was let pass.
	Says string
}

// An Excused is what one excuse let pass of one check's candidates.
type Excused struct {
	Check string
	Excuse
	Count int
	// First is the earliest, to go and look at.
	First Finding
	// Roles, if there are any, would state in the settings what was learnt.
	Roles map[string]string
}

// ExcuseNames lists every name that switches one off: its own, for all the checks that have it, and "check/excuse".
func ExcuseNames() (names []string) {
	for _, c := range builtIn {
		for _, x := range c.excuses {
			names = append(names, x.Name, c.Name+"/"+x.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// given returns the excuse if it applies and is switched on, and otherwise nil. Join several with cmp.Or.
func (p *pass) given(x *Excuse, applies bool) *Excuse {
	if !applies || p.refused[x] {
		return nil
	}
	return x
}

func refusedAmong(c check, names []string) map[*Excuse]bool {
	refused := map[*Excuse]bool{}
	for _, x := range c.excuses {
		refused[x] = slices.ContainsFunc(names, func(name string) bool {
			return strings.EqualFold(name, x.Name) || strings.EqualFold(name, c.Name+"/"+x.Name)
		})
	}
	return refused
}

// A verdict is what a whole recording has taught about a finding. The zero value lets it stand.
type verdict struct {
	excuse *Excuse
	// doubt, if there is no excuse, is one for which the evidence is thin. It makes a hint of the finding.
	doubt *Excuse
	roles map[string]string
}

// learnt weighs the evidence for an excuse. Thin evidence counts only in a real game, since a trace's author says what is meant.
func (p *pass) learnt(x *Excuse, evidence world.Evidence) verdict {
	return verdict{
		excuse: p.given(x, evidence == world.GoodEvidence),
		doubt:  p.given(x, evidence == world.ThinEvidence && p.IsRealGame()),
	}
}

// or prefers an excuse to a doubt.
func (v verdict) or(other verdict) verdict {
	if v.excuse == nil && (other.excuse != nil || v.doubt == nil) {
		return other
	}
	return v
}

// A spell is a run of frames in which a fault showed. An excuse for some of them breaks the run, but is remembered.
type spell struct {
	streak
	unexcused int
	excuse    *Excuse
	first     world.Moment
}

// add takes in this frame, and reports whether the spell, or its part since the last excuse, starts here.
func (s *spell) add(now world.Tick, x *Excuse) (starts bool) {
	if s.isBroken(now) {
		s.unexcused, s.excuse, starts = 0, nil, true
	}
	s.extend(now)
	if x != nil {
		s.unexcused, s.excuse = 0, x
		return starts
	}
	s.unexcused++
	return s.unexcused == 1
}

// lasted reports whether the spell is long enough to be a candidate, and gives its excuse if it has one.
func (s *spell) lasted(frames int) (x *Excuse, is bool) {
	if s.unexcused >= frames {
		return nil, true
	}
	return s.excuse, int(s.frames) >= frames
}

// tally adds some excused candidates to a list.
func tally(all []Excused, x *Excuse, first *Finding, count int, roles map[string]string) []Excused {
	i := slices.IndexFunc(all, func(known Excused) bool { return known.Check == first.Check && known.Name == x.Name })
	if i < 0 {
		i, all = len(all), append(all, Excused{Check: first.Check, Excuse: *x, First: *first, Roles: map[string]string{}})
	}
	all[i].Count += count
	if first.Pos.Before(all[i].First.Pos) {
		all[i].First = *first
	}
	for name, setting := range roles {
		all[i].Roles[name] = cmp.Or(all[i].Roles[name], setting)
	}
	return all
}
