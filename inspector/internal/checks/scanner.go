package checks

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/hitstop-go/hitstop/internal/tape"
)

// A Scanner checks a recording that may still be growing. One goroutine may
// call Scan while others read the results.
type Scanner struct {
	recording *tape.Recording
	options   Options
	checks    []check
	roles     map[string]string
	world     *world
	logs      []*log // of checks, then of customs
	running   []hooks
	customs   []*customRun
	failure   error
	results   results
}

// results is what other goroutines may read.
type results struct {
	sync.Mutex
	findings []Finding
	sorted   bool
	omitted  int
	skipped  []Skip
}

// NewScanner returns a scanner that has read nothing yet. It fails if the options are not valid.
func NewScanner(rec *tape.Recording, options Options) (*Scanner, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	s := &Scanner{recording: rec, options: options.withDefaults()}
	s.checks = slices.DeleteFunc(slices.Clone(builtIn), func(c check) bool { return !options.runs(c.Name) })
	s.options.Custom = slices.DeleteFunc(slices.Clone(options.Custom), func(c Custom) bool { return !options.runs(c.Name) })
	return s, nil
}

// Scan goes on to the current end of the recording. It may be called again, also after
// ctx ended it. It starts over if the recording has been given other roles.
func (s *Scanner) Scan(ctx context.Context, progress tape.Progress) error {
	if roles := s.recording.Meta().Roles; s.world == nil || !maps.Equal(roles, s.roles) {
		s.roles = roles
		s.startOver()
	}
	defer s.listSkipped()
	cursor := s.world.cursor
	if s.options.runs(missedContact.Name) {
		s.world.scoutReporter(ctx)
	}
	for s.failure == nil {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !cursor.Next() {
			s.endFrameIfOver(progress)
			return cursor.Err()
		}
		if s.failure = s.step(); s.failure == nil {
			s.endFrameIfOver(progress)
		}
	}
	return s.failure
}

func (s *Scanner) startOver() {
	s.world = newWorld(s.recording, s.options)
	s.logs, s.customs, s.failure = nil, nil, nil
	for _, c := range s.checks {
		s.logs = append(s.logs, newLog(c.Info, &s.results))
	}
	for _, c := range s.options.Custom {
		l := newLog(c.Info, &s.results)
		s.logs, s.customs = append(s.logs, l), append(s.customs, &customRun{Custom: c, log: l})
	}
	s.startChecks()
	s.results.Lock()
	defer s.results.Unlock()
	s.results.findings, s.results.omitted = nil, 0
}

func (s *Scanner) startChecks() {
	s.running = s.running[:0]
	for i, c := range s.checks {
		s.running = append(s.running, c.start(s.world, s.logs[i]))
	}
}

func (s *Scanner) step() error {
	w := s.world
	w.lens.Refresh()
	step := w.cursor.Step()
	if step.IsFresh() {
		w.restate(step)
		s.startChecks()
		return s.runCustoms()
	}
	if step.Frame != w.frame {
		s.endFrame()
	}
	w.begin(step)
	if w.blamable {
		s.call(func(h *hooks) func() { return h.beforeStep })
	}
	w.apply()
	if w.blamable {
		s.call(func(h *hooks) func() { return h.afterStep })
	}
	return s.runCustoms()
}

func (s *Scanner) call(pick func(*hooks) func()) {
	for i := range s.running {
		if hook := pick(&s.running[i]); hook != nil {
			hook()
		}
	}
}

func (s *Scanner) runCustoms() error {
	for _, c := range s.customs {
		if err := c.run(s.world); err != nil {
			return err
		}
	}
	return nil
}

func (s *Scanner) endFrameIfOver(progress tape.Progress) {
	if cursor := s.world.cursor; cursor.Placed() && cursor.EndsFrame() {
		s.endFrame()
		if frames, ok := s.recording.Frames(); ok {
			progress.Report(cursor.Frame()-frames.From+1, frames.To-frames.From+1)
		}
	}
}

func (s *Scanner) endFrame() {
	if !s.world.open {
		return
	}
	s.world.surveyWalls()
	s.call(func(h *hooks) func() { return h.endFrame })
	for _, l := range s.logs {
		l.nextFrame()
	}
	s.world.nextFrame()
}

func (s *Scanner) listSkipped() {
	var skipped []Skip
	for i, c := range s.checks {
		if lacks := lacking(s.world, c.needs); lacks != "" && s.logs[i].kept == 0 {
			skipped = append(skipped, Skip{c.Name, lacks})
		}
	}
	s.results.Lock()
	defer s.results.Unlock()
	s.results.skipped = skipped
}

// Findings returns a copy of the findings so far, in time order. A later scan may
// add earlier ones, since an episode is only recognised some frames after it began.
func (s *Scanner) Findings() []Finding {
	r := &s.results
	r.Lock()
	defer r.Unlock()
	if !r.sorted {
		slices.SortStableFunc(r.findings, func(a, b Finding) int { return a.Pos.Compare(b.Pos) })
		r.sorted = true
	}
	return slices.Clone(r.findings)
}

// Count returns how many findings are kept, and how many more were beyond MaxFindings.
func (s *Scanner) Count() (kept, omitted int) {
	s.results.Lock()
	defer s.results.Unlock()
	return len(s.results.findings), s.results.omitted
}

// Skipped lists the checks that had nothing to work from when Scan last returned.
func (s *Scanner) Skipped() []Skip {
	s.results.Lock()
	defer s.results.Unlock()
	return slices.Clone(s.results.skipped)
}

// Report gathers all the results so far.
func (s *Scanner) Report() Report {
	r := Report{Findings: s.Findings(), Skipped: s.Skipped()}
	_, r.Omitted = s.Count()
	for _, c := range s.checks {
		r.Checks = append(r.Checks, c.Name)
	}
	for _, c := range s.options.Custom {
		r.Checks = append(r.Checks, c.Name)
	}
	return r
}
