package checks

import (
	"context"
	"maps"
	"slices"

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

// judgeEvery is how many frames a long scan reads between weighing its findings again.
const judgeEvery = 600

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
	return s.ScanTo(ctx, tape.MaxFrame, progress)
}

// ScanTo is Scan as far as the end of a frame.
func (s *Scanner) ScanTo(ctx context.Context, frame int64, progress tape.Progress) error {
	err := s.read(ctx, frame, progress)
	s.results.judgeAgain()
	s.listSkipped()
	return err
}

// ReadTo does the slow part of a later Scan, as far as the end of a frame.
func (s *Scanner) ReadTo(ctx context.Context, frame int64) error { return s.read(ctx, frame, nil) }

func (s *Scanner) read(ctx context.Context, last int64, progress tape.Progress) error {
	if roles := s.recording.Meta().Roles; s.world == nil || !maps.Equal(roles, s.roles) {
		s.roles = roles
		s.startOver()
	}
	if s.results.options.runs(missedContact.Name) {
		s.findReporter(ctx)
	}
	for s.failure == nil && !s.world.HasRead(last) {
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

// findReporter starts over if that is learnt only as the recording grows, since the frames before were read without knowing.
func (s *Scanner) findReporter(ctx context.Context) {
	found := s.readAhead.findReporter(ctx, s.world)
	if found && s.world.Cursor.Placed() {
		s.startOver()
		s.readAhead.findReporter(ctx, s.world)
	}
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
		s.newPass(c.Info).refused = refusedAmong(c, o.Refuse)
	}
	for _, c := range o.Custom {
		s.customs = append(s.customs, newCustomRun(s.newPass(c.Info), c))
	}
	s.startChecks()
	s.results.Lock()
	defer s.results.Unlock()
	s.results.findings, s.results.excused, s.results.omitted = nil, nil, 0
}

func (s *Scanner) newPass(info Info) *pass {
	p := &pass{World: s.world, info: info, results: &s.results, episodes: map[episode]*Finding{}, earlier: map[episode]*Finding{}}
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
		if progress != nil && s.world.Tick%judgeEvery == 0 { // whoever is told of progress may ask for a report
			s.results.judgeAgain()
		}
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
	s.world.ObserveHabits()
	s.world.ObserveInput()
	if len(s.passes) > 0 {
		s.passes[0].followCourses()
	}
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
			skipped = append(skipped, Skip{Check: c.Name, Lacks: lacks})
		}
	}
	for _, c := range s.customs {
		if c.assert == nil || c.kept > 0 {
			continue
		}
		if skip := c.assert.Skip(); skip.Lacks != "" {
			skip.Check = c.info.Name
			skipped = append(skipped, skip)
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
	r := s.results.report()
	for _, c := range s.checks {
		r.Checks = append(r.Checks, c.Name)
	}
	for _, c := range s.results.options.Custom {
		r.Checks = append(r.Checks, c.Name)
	}
	return r
}
