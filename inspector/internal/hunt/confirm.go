package hunt

import (
	"context"
	"errors"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

const (
	// episodeFrames is how long after its first frame a finding may take to be recognised.
	episodeFrames = 240
	// confirmShare bounds the frames that go on confirming while the search is under way, as a part of the search's own.
	confirmShare = 0.2
)

// A rerun is a trip's inputs, played again from the start.
type rerun struct {
	played    *buffer
	cursor    *tape.Cursor
	sightings []sighting
}

// framesToConfirm is the length of the rerun that some bugs of one trip need.
func framesToConfirm(bugs []*bug) (frames int64) {
	for _, b := range bugs {
		frames = max(frames, min(b.first.Pos.Frame+episodeFrames, b.inputs.length()))
	}
	return frames
}

// standing leaves out the bugs that have been withdrawn.
func (h *Hunt) standing(bugs []*bug) []*bug {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(bugs), func(b *bug) bool { return b.Withdrawn })
}

// confirmTrip confirms the bugs that a trip has shown. If they have been written already and that would hold the search up, it leaves them until after.
func (x *explorer) confirmTrip(ctx context.Context) error {
	bugs := x.standing(x.judge.claims)
	if len(bugs) == 0 {
		return nil
	}
	x.mu.Lock()
	cost := x.budget.confirming + startFrames + framesToConfirm(bugs)
	areWritten := !slices.ContainsFunc(bugs, func(b *bug) bool { return b.Number == 0 })
	waits := areWritten && float64(cost) > confirmShare*float64(x.budget.frames)
	if waits {
		x.unconfirmed = append(x.unconfirmed, bugs)
	} else {
		x.budget.confirming = cost
	}
	x.mu.Unlock()
	if waits {
		return nil
	}
	return x.confirm(ctx, bugs)
}

// confirmRest is for when the search is over. A shortcut that shows a bug again saves playing a long trip,
// but one that fails must not use up the time for that.
func (h *Hunt) confirmRest(ctx context.Context) error {
	for len(h.unconfirmed) > 0 {
		bugs := h.standing(h.unconfirmed[0])
		h.unconfirmed = h.unconfirmed[1:]
		for _, b := range bugs {
			if h.hasTimeOnlyFor(framesToConfirm(bugs)) {
				break
			}
			if err := h.shortcut(ctx, b); err != nil {
				return err
			}
		}
		bugs = slices.DeleteFunc(bugs, func(b *bug) bool { return !b.Unconfirmed })
		if len(bugs) == 0 {
			continue
		}
		if err := h.confirm(ctx, bugs); err != nil {
			return err
		}
	}
	return nil
}

// confirm plays one trip again, once for all its bugs. If that fails they are kept as they were seen.
func (h *Hunt) confirm(ctx context.Context, bugs []*bug) error {
	inputs := bugs[len(bugs)-1].inputs.since(nil)
	again, failure := h.playAgain(ctx, inputs[:framesToConfirm(bugs)])
	for _, b := range bugs {
		var err error
		switch {
		case again != nil:
			err = h.judgeRerun(ctx, b, again)
		case b.Number == 0:
			err = h.reportAsSeen(ctx, b)
		}
		if err != nil {
			return err
		}
	}
	return failure
}

func (h *Hunt) reportAsSeen(ctx context.Context, b *bug) error {
	return h.report(ctx, b, b.first.Finding, b.played, func(b *Bug) { b.Unconfirmed = true })
}

// judgeRerun reports a bug with the rerun if that shows it too, and otherwise with the trip.
func (h *Hunt) judgeRerun(ctx context.Context, b *bug, again *rerun) error {
	confirmed := func(b *Bug) { b.Unconfirmed, b.Settled = false, b.Finding.Check == Crash }
	if f, found := b.findIn(again.sightings); found {
		return h.report(ctx, b, f, again.played, confirmed)
	}
	trip, err := b.played.recording()
	if err != nil {
		return err
	}
	if b.first.Check != Crash && wentAlike(again.cursor, trip.Cursor(), b.first.Finding) {
		if err := h.withdraw(b); err != nil {
			return err
		}
		return h.replace(ctx, b, sightingsLike(b.first.Finding, again.sightings), again.played, confirmed)
	}
	return h.report(ctx, b, b.first.Finding, b.played, func(b *Bug) {
		b.Unconfirmed, b.Unrepeatable, b.Settled = false, true, true
	})
}

func (h *Hunt) playAgain(ctx context.Context, inputs []target.Input) (*rerun, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	again := &rerun{played: new(buffer)}
	run, err := h.target.Start(ctx, h.start(), again.played)
	if err != nil {
		return nil, &startFailure{err}
	}
	script := target.Script{Frames: int64(len(inputs)), Input: func(frame int64) target.Input { return inputs[frame-1] }}
	ending := target.Finish(run, target.PlayScript(ctx, run, script, nil))
	if ending != nil && !target.Ended(ending) {
		return nil, ending
	}
	again.cursor, err = h.open(snapshot{again.played, 0})
	if err != nil {
		return nil, err
	}
	again.sightings, err = h.check(ctx, again.cursor.Recording(), run, ending)
	if err != nil {
		return nil, err
	}
	return again, nil
}

// check runs the checks on a whole recording. That is quick, so it goes on after the hunt has been stopped.
func (h *Hunt) check(ctx context.Context, r *tape.Recording, run target.Run, ending error) ([]sighting, error) {
	report, err := checks.Run(context.WithoutCancel(ctx), r, h.options.Checks, nil)
	return h.sightingsOf(r, report, run, ending), err
}

// reportIfShown gives a bug a shorter recording, if the checks still find it there.
func (h *Hunt) reportIfShown(ctx context.Context, b *bug, played *buffer, mark func(*Bug)) (isShown bool, err error) {
	sightings, err := h.checkBuffer(ctx, played)
	f, found := b.findIn(sightings)
	if !found {
		return false, err
	}
	return true, h.report(ctx, b, f, played, mark)
}

// checkBuffer goes by the latest guesses.
func (h *Hunt) checkBuffer(ctx context.Context, played *buffer) ([]sighting, error) {
	c, err := h.open(snapshot{played, 0})
	if err != nil {
		return nil, err
	}
	return h.check(ctx, c.Recording(), nil, nil)
}

// wentAlike reports whether two runs agree on a finding's entities at the end of its first frame.
func wentAlike(a, b *tape.Cursor, f checks.Finding) bool {
	end := tape.EndOf(f.Pos.Frame)
	if errors.Join(a.Seek(end), b.Seek(end)) != nil {
		return false
	}
	return !slices.ContainsFunc(f.Entities, func(id value.ID) bool {
		slotA, inA := a.State().Slot(id)
		slotB, inB := b.State().Slot(id)
		return inA != inB || (inA && !value.Equal(a.State().Components(slotA), b.State().Components(slotB)))
	})
}
