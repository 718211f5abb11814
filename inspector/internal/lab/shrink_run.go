package lab

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// DefaultTrials bounds ShrinkRun, each of whose trials may have to start a process.
const DefaultTrials = 150

// runParts is how finely each round cuts a run's time and inputs. The coarse cuts gain most, so they get the trials first.
var runParts = []int{8, 128}

// ShrinkRun cuts a recording down to a shorter one, played from the same beginning. It drops
// frames, edits and inputs, and then, if the game can destroy them, entities that play no part.
// After an error, such as an interruption, the result is the best so far, if it has Data.
func ShrinkRun(ctx context.Context, t target.Target, r *tape.Recording, finding checks.Finding, options ShrinkOptions, progress tape.Progress) (Shrunk, error) {
	options.MostTrials = cmp.Or(options.MostTrials, DefaultTrials)
	s := &runShrinker{shrinker: newShrinker(ctx, finding, options, progress), target: t}
	s.trial, s.trimmed, s.failed = s.runTurns, s.trimBest, map[uint64]bool{}
	if err := s.begin(r, finding); err != nil {
		return Shrunk{}, err
	}
	// A third of the trials is kept for the entities.
	removes := s.canDestroy && !options.KeepEntities
	if removes {
		s.options.MostTrials -= options.MostTrials / 3
	}
	s.cutEnd()
	s.simplify(0, len(s.turns), func(t *turn) { t.changes = nil })
	if options.Confirmed == nil {
		s.simplify(0, len(s.turns), func(t *turn) { t.input.Dt = 0 })
	}
	s.cutDetours()
	s.cutInputs(1)
	for _, parts := range runParts {
		for before := 0; len(s.turns) != before; {
			before = len(s.turns)
			s.cutFrames(parts)
			s.cutEnd()
		}
		s.cutInputs(parts)
	}
	s.options.MostTrials = options.MostTrials
	if removes && s.err == nil {
		s.cutBystanders()
	}
	shrunk, err := s.result(r)
	return shrunk, cmp.Or(s.err, err)
}

type runShrinker struct {
	*shrinker
	target target.Target
	// start stands at the beginning of the original.
	start      *tape.Cursor
	canDestroy bool
	// failure is why the last trial did not run to its end, if it did not.
	failure error
}

// begin makes sure that the finding comes again before anything is cut.
func (s *runShrinker) begin(r *tape.Recording, finding checks.Finding) (err error) {
	if s.start, err = Beginning(s.target, r); err != nil {
		return err
	}
	c := r.Cursor()
	var turns []turn
	if err := errors.Join(c.Seek(s.start.Pos()), eachTurn(c, finding.Pos.Frame+longEpisode, func(t turn) error {
		turns = append(turns, t)
		return s.ctx.Err()
	})); err != nil {
		return err
	}
	// Those that are spawned on the way may get other ids.
	named := slices.DeleteFunc(slices.Clone(finding.Entities), func(id value.ID) bool { _, alive := s.start.State().Slot(id); return !alive })
	s.same = func(f checks.Finding) bool {
		return !slices.ContainsFunc(named, func(id value.ID) bool { return !slices.Contains(f.Entities, id) })
	}
	if s.options.Confirmed != nil {
		s.data = s.options.Confirmed
		s.turns = turns
	}
	if s.showsFinding(turns) || s.err != nil {
		return s.err
	}
	if s.failure != nil {
		return fmt.Errorf("%w that %s: %w", ErrNotAgain, finding.Check, s.failure)
	}
	return fmt.Errorf("%w that %s: either it is fixed, or the game is not deterministic; the command verify tells which", ErrNotAgain, finding.Check)
}

func (s *runShrinker) showsFinding(turns []turn) bool {
	if s.options.Confirmed != nil {
		return s.tryFirst(len(turns))
	}
	return s.try(nil, turns)
}

// trimBest cuts the best recording off after so many turns, without running the game.
func (s *runShrinker) trimBest(turns int) ([]byte, *tape.Recording, error) {
	best, err := spooled(func(out io.Writer) error { _, err := out.Write(s.data); return err })
	if err != nil {
		return nil, nil, err
	}
	var data bytes.Buffer
	first := s.start.Pos().Frame
	trimmed, err := spooled(func(out io.Writer) error {
		return tape.Copy(s.ctx, io.MultiWriter(&data, out), best, tape.Range{From: first, To: first + int64(turns) - 1}, nil)
	})
	return data.Bytes(), trimmed, errors.Join(err, best.Close())
}

// runTurns fails only if the game will not start. One that crashes without some entity just spoils its trial.
func (s *runShrinker) runTurns(without []value.ID, turns []turn) ([]byte, *tape.Recording, error) {
	var data bytes.Buffer
	spool := tape.NewSpool()
	run, err := s.target.Start(s.ctx, target.Start{From: s.start}, io.MultiWriter(&data, spool))
	if err != nil {
		return nil, nil, errors.Join(err, spool.Close())
	}
	s.canDestroy = run.Can(target.CanDestroy) == nil
	p := player{run: run, frame: s.start.Pos().Frame}
	for i, t := range turns {
		if gone := slices.Concat(s.removed, without); i == 0 && len(gone) > 0 {
			t.changes = append(slices.Clip(t.changes), change{edits: deletions(gone)})
		}
		if err = p.play(s.ctx, t); err != nil {
			break
		}
	}
	if err == nil {
		err = p.flush(s.ctx)
	}
	// Only the first trial may end early: the bug may be what crashed the game.
	s.failure = target.Finish(run, err)
	if _, untrusted := errors.AsType[*target.Untrusted](s.failure); untrusted && s.data == nil {
		return nil, nil, errors.Join(s.failure, spool.Close())
	}
	if s.failure != nil && (s.data != nil || !target.Ended(s.failure)) {
		return nil, nil, spool.Close()
	}
	return data.Bytes(), spool.Recording(), nil
}

// cutDetours takes up to half of the trials.
func (s *runShrinker) cutDetours() {
	first := s.start.Pos().Frame
	for cut := s.options.Detours != nil; cut && s.err == nil; {
		best, err := spooled(func(out io.Writer) error { _, err := out.Write(s.data); return err })
		s.err = err
		if err != nil {
			return
		}
		best.SetRoles(s.options.Roles)
		detours := s.options.Detours(best)
		s.err = best.Close()
		cut = slices.ContainsFunc(detours, func(d tape.Range) bool {
			from, to := int(d.From-first), int(d.To-first)+1
			return s.trials < s.options.MostTrials/2 && from > 0 && to <= s.findingTurn && s.try(nil, slices.Concat(s.turns[:from], s.turns[to:]))
		})
	}
}

// cutBystanders removes only what leaves the finding exactly as it is. Without its
// floor a body may reach a wall in another way, which the fix for this one need not cover.
func (s *runShrinker) cutBystanders() {
	exact := s.finding
	s.same = func(f checks.Finding) bool {
		return f.Pos.Frame == exact.Pos.Frame && f.Message == exact.Message && slices.Equal(f.Entities, exact.Entities)
	}
	others := slices.DeleteFunc(byDistance(s.start, roles.NewLens(s.start.Recording()), exact.Entities),
		func(id value.ID) bool { return slices.Contains(exact.Entities, id) })
	if len(others) > 0 && !s.try(others, s.turns) {
		s.cutEntities(others)
	}
}

func (s *runShrinker) result(original *tape.Recording) (shrunk Shrunk, err error) {
	best, err := spooled(func(out io.Writer) error { _, err := out.Write(s.data); return err })
	if err != nil {
		return shrunk, err
	}
	defer func() { err = errors.Join(err, best.Close()) }()
	was, _ := original.Frames()
	now, _ := best.Frames()
	c := best.Cursor()
	if err := c.Seek(tape.EndOf(now.From)); err != nil {
		return shrunk, err
	}
	// A level may come only after a title screen, so the count is taken at the finding.
	removed := len(s.start.State().Entities()) - len(c.State().Entities())
	if err := c.SeekNear(s.finding.Pos); err != nil {
		return shrunk, err
	}
	shrunk = Shrunk{Data: s.data, Finding: s.finding, Frames: now.To - now.From, FramesBefore: was.To - was.From,
		Entities: len(c.State().Entities()), EntitiesBefore: len(c.State().Entities()) + removed}
	if s.err == nil {
		shrunk.Unsteady, err = Unsteady(s.ctx, s.target, best, nil)
	}
	return shrunk, err
}
