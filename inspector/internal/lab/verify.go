package lab

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// restorePoints is how many stretches the second pass cuts a recording into.
// It is a prime, so that the cuts do not fall in step with a game's own periods.
const restorePoints = 7

// The likely reasons for a difference.
const (
	dependsOnOutside = "If the code is unchanged since this was recorded, that system depends on " +
		"something outside the world: the order of a map, the clock, unseeded randomness or a global variable."
	remembersOutside = "The run repeats from its start but not from a restored state, so that system " +
		"remembers something outside the world. Move it into a component or a resource."
	differsEachTime = "Two re-runs also differ from each other, so the game depends on something that is not recorded: " +
		"the clock, unseeded randomness, the order of a map or threads."
	differsFromRecording = "Two re-runs agree with each other. So either the code has changed since this was recorded, or the game " +
		"then read something that was not recorded, such as the mouse or the clock, or it changes its state as it draws."
)

// A Verdict says whether a game repeats a recording. A is the recording and B the re-run.
type Verdict struct {
	query.Difference
	// RestoredAt is the frame that the re-run started from, if that was not the recording's start.
	RestoredAt int64
	// Advice is the likely reason for a difference, in a sentence.
	Advice string
	// Distrust is set if the game crashed or its adapter failed, though it played on.
	Distrust error
}

// Verify re-runs a recording and compares after every system. Of a damaged file, each intact part is verified.
//
// A target that can rewind runs twice: from the start, and then in stretches, each from a restored state.
// State kept outside the world starts out the same in a new process, so only the second pass can show it.
func Verify(ctx context.Context, t target.Target, r *tape.Recording, progress tape.Progress) (verdict Verdict, err error) {
	if _, rewinds := t.(target.Rewinder); !rewinds {
		return verifyFromStart(ctx, t, r, progress)
	}
	parts, err := intactParts(t, r)
	if err != nil {
		return verdict, err
	}
	var compared int64
	for _, part := range parts {
		if verdict, err = verifyPart(ctx, t, r, part, progress); err != nil || !verdict.Equal {
			return verdict, err
		}
		compared += part.To - part.From + 1
	}
	verdict.Compared, verdict.Notes = compared, nil
	verdict.Explanation = fmt.Sprintf("The game repeats all %s exactly, from the start and from restored states.", text.Count(compared, "frame"))
	return verdict, nil
}

func verifyPart(ctx context.Context, t target.Target, r *tape.Recording, frames tape.Range, progress tape.Progress) (Verdict, error) {
	c, span := r.Cursor(), frames.To-frames.From
	from := func(pos tape.Pos, last int64, progress tape.Progress) (query.Difference, error) {
		return compareWith(ctx, r, func(out io.Writer) error {
			if err := c.Seek(pos); err != nil {
				return err
			}
			return rerunFrom(ctx, t, c, last, nil, out, progress)
		})
	}
	whole, err := from(tape.Pos{Frame: frames.From, Step: -1}, frames.To, func(done, _ int64) { progress.Report(done, 2*span) })
	if err != nil || !whole.Equal {
		return Verdict{Difference: whole, Advice: dependsOnOutside}, err
	}
	stretch := span/restorePoints + 1
	for frame := frames.From + stretch; frame < frames.To; frame += stretch {
		if part, err := from(tape.EndOf(frame), min(frame+stretch, frames.To), nil); err != nil || !part.Equal {
			return Verdict{Difference: part, RestoredAt: frame, Advice: remembersOutside}, err
		}
		progress.Report(span+frame-frames.From, 2*span)
	}
	return Verdict{Difference: whole}, nil
}

// verifyFromStart runs again after a difference, to tell a game that is never the same from one that has changed.
func verifyFromStart(ctx context.Context, t target.Target, r *tape.Recording, progress tape.Progress) (v Verdict, err error) {
	again, ended := spooled(func(out io.Writer) error { return Rerun(ctx, t, r, nil, out, progress) })
	if again == nil {
		return v, ended
	}
	defer func() { err = errors.Join(err, again.Close()) }()
	if v.Difference, err = compare(ctx, r, again, ended); err != nil {
		return v, err
	}
	if _, playedOn := errors.AsType[*target.Untrusted](ended); playedOn {
		v.Distrust, ended = ended, nil
	}
	if v.Equal && adapterNote(r, again) != "" {
		v.Explanation = fmt.Sprintf("The game repeats all %s.", text.Count(v.Compared, "frame"))
		return v, nil
	}
	if v.Equal {
		v.Notes = nil
		v.Explanation = fmt.Sprintf("The game repeats all %s exactly.", text.Count(v.Compared, "frame"))
		return v, nil
	}
	if ended != nil {
		v.Advice = "In the re-run, " + ended.Error()
		return v, nil
	}
	if v.Rounding {
		v.Advice, err = adviceOnRounding(ctx, r, again)
		return v, err
	}
	unsteady, err := Unsteady(ctx, t, again, progress)
	v.Advice = differsFromRecording
	if unsteady != nil {
		v.Advice = differsEachTime
	}
	return v, err
}

// roundingGap is the most by which two runs may differ, in any number, and still be the same but for rounding.
const roundingGap = 1e-3

// adviceOnRounding follows a gap that starts as rounding, to see whether it stays so.
func adviceOnRounding(ctx context.Context, r, again *tape.Recording) (string, error) {
	const causes = "Another processor, compiler or version of the engine rounds differently, and so does adding the same numbers in another order."
	d, err := diffRuns(ctx, r, again, query.DiffOptions{Tolerance: roundingGap, CommonFramesOnly: true, IgnoreNotes: true})
	if d.Equal {
		return fmt.Sprintf("The runs differ only by rounding: no number is ever more than %v apart. %s", roundingGap, causes), err
	}
	return fmt.Sprintf("The gap starts as rounding, and is more than that by frame %d. %s", d.Frame, causes), err
}

// Unsteady plays again a recording that today's code has just made. It returns where the two part, or nil.
func Unsteady(ctx context.Context, t target.Target, fresh *tape.Recording, progress tape.Progress) (*query.Difference, error) {
	d, err := compareWith(ctx, fresh, func(out io.Writer) error { return Rerun(ctx, t, fresh, nil, out, progress) })
	if err != nil || d.Equal {
		return nil, err
	}
	return &d, nil
}

func compareWith(ctx context.Context, r *tape.Recording, run func(io.Writer) error) (query.Difference, error) {
	again, ended := spooled(run)
	if again == nil {
		return query.Difference{}, ended
	}
	d, err := compare(ctx, r, again, ended)
	return d, errors.Join(err, again.Close())
}

// compare treats a crash like anything else: it may be the very thing that was recorded.
func compare(ctx context.Context, r, again *tape.Recording, ended error) (query.Difference, error) {
	// A re-run that ran its course covers what it was asked to, which may be only a part.
	return diffRuns(ctx, r, again, query.DiffOptions{CommonFramesOnly: ended == nil || target.IsPanic(ended), IgnoreNotes: true})
}
