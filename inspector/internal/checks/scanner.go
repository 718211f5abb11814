package checks

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A Scanner checks a recording that may still be growing. One goroutine may
// call Scan while others read the results.
type Scanner struct {
	recording *tape.Recording
	checks    []check
	roles     map[string]string
	world     *world.World
	passes    []*pass // of checks, then of customs
	running   []world.Hooks
	customs   []*customRun
	census    census
	readAhead readAhead
	lastDt    float64
	failure   error
	results   results
}

// results is what other goroutines may read.
type results struct {
	sync.Mutex
	options  Options
	findings []*Finding
	omitted  int
	skipped  []Skip
	warnings []string
}

// add keeps a finding, or counts one that is nil.
func (r *results) add(f *Finding) {
	r.Lock()
	defer r.Unlock()
	if f == nil {
		r.omitted++
	} else {
		r.findings = append(r.findings, f)
	}
}

// NewScanner returns a scanner that has read nothing yet. It fails if the options are not valid.
func NewScanner(rec *tape.Recording, options Options) (*Scanner, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	chosen := slices.DeleteFunc(options.builtIn(), func(c check) bool { return !options.runs(c.Name) })
	options.Custom = slices.DeleteFunc(slices.Clone(options.Custom), func(c Custom) bool { return !options.runs(c.Name) })
	return &Scanner{recording: rec, checks: chosen, results: results{options: options}}, nil
}

// Scan goes on to the current end of the recording. It may be called again, also after
// ctx ended it. It starts over if the recording has been given other roles.
func (s *Scanner) Scan(ctx context.Context, progress tape.Progress) error {
	if roles := s.recording.Meta().Roles; s.world == nil || !maps.Equal(roles, s.roles) {
		s.roles = roles
		s.startOver()
	}
	defer s.listSkipped()
	if s.results.options.runs(missedContact.Name) {
		s.readAhead.findReporter(ctx, s.world)
	}
	for s.failure == nil {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !s.world.Cursor.Next() {
			s.endFrameIfOver(progress)
			return s.world.Cursor.Err()
		}
		s.world.Advance()
		for _, c := range s.customs {
			if s.failure == nil {
				s.failure = c.run()
			}
		}
		s.endFrameIfOver(progress)
	}
	return s.failure
}

func (s *Scanner) startOver() {
	o := &s.results.options
	s.world = world.Open(s.recording.Cursor())
	s.world.Tolerances = world.Tolerances{Slop: o.Slop, Penetration: o.Penetration, Graze: o.Graze, Jitter: o.Jitter}.Over(s.world.Tolerances)
	s.world.Hooks = world.Hooks{
		Restated:   s.startChecks,
		BeforeStep: func() { s.call(func(h *world.Hooks) func() { return h.BeforeStep }) },
		AfterStep:  func() { s.call(func(h *world.Hooks) func() { return h.AfterStep }) },
		EndFrame:   s.endFrame,
	}
	s.passes, s.customs, s.failure, s.census, s.readAhead = nil, nil, nil, census{}, readAhead{}
	for _, c := range s.checks {
		s.newPass(c.Info)
	}
	for _, c := range o.Custom {
		s.customs = append(s.customs, &customRun{pass: s.newPass(c.Info), start: c.New})
	}
	s.startChecks()
	s.results.Lock()
	defer s.results.Unlock()
	s.results.findings, s.results.omitted = nil, 0
}

func (s *Scanner) newPass(info Info) *pass {
	p := &pass{World: s.world, info: info, results: &s.results, episodes: map[subject]*Finding{}, earlier: map[subject]*Finding{}}
	s.passes = append(s.passes, p)
	return p
}

func (s *Scanner) startChecks() {
	facts := &shared{longFrames: map[int64]string{}}
	for _, p := range s.passes {
		p.shared = facts
	}
	s.running = s.running[:0]
	for i, c := range s.checks {
		s.running = append(s.running, c.start(s.passes[i]))
	}
	for e := range s.world.All() {
		s.census.count(e)
	}
}

func (s *Scanner) call(pick func(*world.Hooks) func()) {
	for i := range s.running {
		if hook := pick(&s.running[i]); hook != nil {
			hook()
		}
	}
}

func (s *Scanner) endFrameIfOver(progress tape.Progress) {
	if cursor := s.world.Cursor; s.failure == nil && cursor.Placed() && cursor.EndsFrame() {
		s.world.EndFrame()
		if frames, ok := s.recording.Frames(); ok {
			progress.Report(cursor.Frame()-frames.From+1, frames.To-frames.From+1)
		}
	}
}

func (s *Scanner) endFrame() {
	if s.world.Dt != s.lastDt && len(s.passes) > 0 {
		s.lastDt = s.world.Dt
		s.passes[0].noteLongFrame()
	}
	s.census.countChanges(s.world)
	s.world.Piles()
	s.call(func(h *world.Hooks) func() { return h.EndFrame })
	for _, p := range s.passes {
		p.nextFrame()
	}
}

func (s *Scanner) listSkipped() {
	s.census.countChanges(s.world)
	sight := sight{s.world, &s.census}
	var skipped []Skip
	for i, c := range s.checks {
		if lacks := sight.lacking(c.needs); lacks != "" && s.passes[i].kept == 0 {
			skipped = append(skipped, Skip{c.Name, lacks})
		}
	}
	warnings := sight.warnings()
	s.results.Lock()
	defer s.results.Unlock()
	s.results.skipped, s.results.warnings = skipped, warnings
}

// Report gathers all the results so far. A later scan may add earlier findings,
// since an episode is only recognised some frames after it began.
func (s *Scanner) Report() Report {
	all := &s.results
	all.Lock()
	defer all.Unlock()
	r := Report{Omitted: all.omitted, Skipped: slices.Clone(all.skipped), Warnings: slices.Clone(all.warnings)}
	slices.SortStableFunc(all.findings, func(a, b *Finding) int { return a.Pos.Compare(b.Pos) })
	found := make([]Finding, len(all.findings))
	for i, f := range all.findings {
		found[i] = *f
	}
	for i, lead := range findLeads(found) {
		if lead != i {
			found[i].SymptomOf = found[lead].Check
		}
	}
	r.Findings, r.Hints = byTier(found)
	for _, c := range s.checks {
		r.Checks = append(r.Checks, c.Name)
	}
	for _, c := range all.options.Custom {
		r.Checks = append(r.Checks, c.Name)
	}
	return r
}
