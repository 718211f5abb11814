package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Shrunk is the smallest scene or run found that still shows a finding.
type Shrunk struct {
	// Data is a scene from ShrinkScene, and a recording from ShrinkRun.
	Data []byte
	// Finding is as Data shows it.
	Finding checks.Finding
	// Entities and Frames are what is left, of EntitiesBefore and FramesBefore.
	Entities, EntitiesBefore int
	Frames, FramesBefore     int64
	// Unsteady, if set, is where two runs of the result part: it may not show the finding every time.
	Unsteady *query.Difference
}

// ShrinkOptions says how to judge a trial, and what may be cut.
type ShrinkOptions struct {
	Checks checks.Options
	// Roles, in canonical spelling, are laid over those of each trial.
	Roles map[string]string
	// KeepEntities leaves the level as it is, so that a player could do what is left. Only ShrinkRun heeds it.
	KeepEntities bool
	// MostTrials bounds the runs of the game. Zero means no bound for a scene, and DefaultTrials for a run.
	MostTrials int
	// Confirmed, if set, is the file of the recording, which has itself just been played from the start. ShrinkRun then does not play it again.
	Confirmed []byte
	// Detours, if set, lists stretches of a run that are likely to be needless, the likeliest first. Only ShrinkRun heeds it.
	Detours func(*tape.Recording) []tape.Range
}

// A shrinker keeps cutting turns and entities from the best that it has, for as long as the finding stays.
type shrinker struct {
	ctx      context.Context
	options  ShrinkOptions
	progress tape.Progress
	// trial runs the best so far without some more entities, and with other turns. Its recording is nil if that cannot be done.
	trial func(without []value.ID, turns []turn) (data []byte, r *tape.Recording, err error)
	// trimmed, if set, is the best so far cut off after so many turns. It stands in for a trial, which would only play the same again.
	trimmed func(turns int) (data []byte, r *tape.Recording, err error)
	// same reports whether a finding of the check is still the one being shrunk.
	same func(checks.Finding) bool
	// failed, if set, remembers trials so as not to repeat them.
	failed map[uint64]bool
	trials int
	err    error

	// The best so far. The first turn is for the frame that the run starts in, and is never cut.
	data    []byte
	turns   []turn
	removed []value.ID
	finding checks.Finding
	// findingTurn is the turn in which the finding begins.
	findingTurn int
}

func newShrinker(ctx context.Context, finding checks.Finding, options ShrinkOptions, progress tape.Progress) *shrinker {
	options.Checks.Enable, options.Checks.Disable = []string{finding.Check}, nil
	return &shrinker{ctx: ctx, options: options, progress: progress}
}

// try keeps a trial if it still shows the finding.
func (s *shrinker) try(without []value.ID, turns []turn) bool {
	if s.err != nil || s.options.MostTrials > 0 && s.trials >= s.options.MostTrials {
		return false
	}
	key := s.fingerprint(without, turns)
	if s.failed[key] {
		return false
	}
	// The number of trials is not known ahead; this is about what an easy case takes.
	const usualTrials = 40
	s.trials++
	s.progress.Report(int64(s.trials), int64(max(s.trials+usualTrials/4, usualTrials)))
	data, r, err := s.trial(without, turns)
	shows := s.keepIfShown(without, turns, data, r, err)
	if s.failed != nil {
		s.failed[key] = !shows
	}
	// A change may bring the finding far forward. To cut what follows takes no run, and shortens every later one.
	if shows && s.trimmed != nil && len(s.turns) > s.findingTurn+2*longEpisode {
		s.tryFirst(s.findingTurn + longEpisode)
	}
	return shows
}

// tryFirst keeps only so many turns, if they still show the finding.
func (s *shrinker) tryFirst(turns int) bool {
	if s.trimmed == nil || s.err != nil {
		return s.try(nil, s.turns[:turns])
	}
	data, r, err := s.trimmed(turns)
	return s.keepIfShown(nil, s.turns[:turns], data, r, err)
}

// keepIfShown makes a trial's outcome the best so far, if it has the finding. It closes the recording, which may be nil.
func (s *shrinker) keepIfShown(without []value.ID, turns []turn, data []byte, r *tape.Recording, err error) bool {
	s.err = cmp.Or(s.ctx.Err(), err)
	if r == nil {
		return false
	}
	r.SetRoles(s.options.Roles)
	frames, _ := r.Frames()
	report, err := checks.Run(s.ctx, r, s.options.Checks, nil)
	s.err = errors.Join(cmp.Or(s.err, err), r.Close())
	i := slices.IndexFunc(report.Findings, s.same)
	if i >= 0 {
		s.data, s.turns, s.removed, s.finding = data, turns, append(s.removed, without...), report.Findings[i]
		s.findingTurn = int(s.finding.Pos.Frame - frames.From)
	}
	return i >= 0
}

// fingerprint is the same for trials that would run the same, as many cuts of a held button do.
func (s *shrinker) fingerprint(without []value.ID, turns []turn) uint64 {
	if s.failed == nil {
		return 0
	}
	hash := fnv.New64a()
	fmt.Fprint(hash, s.removed, without)
	for _, t := range turns {
		fmt.Fprint(hash, t.input, t.changes)
	}
	return hash.Sum64()
}

// cutEntities first keeps only the nearest few, which is usually enough and
// makes every later trial cheap. Then it takes out ever smaller groups.
func (s *shrinker) cutEntities(kept []value.ID) []value.ID {
	for nearest := 16; nearest < len(kept); nearest *= 4 {
		if s.try(kept[nearest:], s.turns) {
			kept = kept[:nearest]
		}
	}
	for group := len(kept) / 2; group > 0; group /= 2 {
		for end := len(kept); end > 0; end -= group {
			if start := max(end-group, 0); s.try(kept[start:end], s.turns) {
				kept = slices.Delete(kept, start, end)
			}
		}
	}
	return kept
}

// cutEnd stops as soon after the finding begins as its check can tell it.
func (s *shrinker) cutEnd() {
	tooShort := s.findingTurn
	for step := 1; tooShort+step < len(s.turns) && !s.tryFirst(tooShort+step); step *= 2 {
		tooShort += step
	}
	for len(s.turns)-tooShort > 1 {
		if middle := (tooShort + len(s.turns)) / 2; !s.tryFirst(middle) {
			tooShort = middle
		}
	}
}

// cutFrames drops ever shorter stretches of time, down to a part of the whole.
func (s *shrinker) cutFrames(parts int) {
	for stretch := len(s.turns) / 2; stretch > 0 && stretch >= len(s.turns)/parts; stretch /= 2 {
		// To cut only what follows the finding is for cutEnd.
		for start := 1; start+stretch < len(s.turns) && start <= s.findingTurn; {
			if !s.try(nil, slices.Concat(s.turns[:start], s.turns[start+stretch:])) {
				start += stretch
			}
		}
	}
}

// cutInputs lets go of each button and axis over ever shorter stretches, down to a part of the whole.
func (s *shrinker) cutInputs(parts int) {
	names := map[string]bool{}
	for _, t := range s.turns {
		for _, name := range t.input.Names() {
			names[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		for stretch := len(s.turns); stretch >= max(len(s.turns)/parts, 1); stretch /= 2 {
			for start := 1; start < len(s.turns); start += stretch {
				s.simplify(start, start+stretch, func(t *turn) { t.input = t.input.Without(name) })
			}
		}
	}
}

// simplify tries a change to some turns, if it changes any.
func (s *shrinker) simplify(start, end int, change func(*turn)) {
	turns := slices.Clone(s.turns)
	for i := start; i < min(end, len(turns)); i++ {
		change(&turns[i])
	}
	if !slices.EqualFunc(turns, s.turns, func(a, b turn) bool { return a.input.Equal(b.input) && len(a.changes) == len(b.changes) }) {
		s.try(nil, turns)
	}
}

func inputsIn(turns []turn) []target.Input {
	inputs := make([]target.Input, len(turns))
	for i, t := range turns {
		inputs[i] = t.input
	}
	return inputs
}
