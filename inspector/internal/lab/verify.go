package lab

import (
	"context"
	"errors"
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/game"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// restorePoints is how many stretches the second pass cuts a recording into.
// It is a prime, so that the cuts do not fall in step with a game's own periods.
const restorePoints = 7

// A Verdict says whether a game repeats a recording. A is the recording and B the re-run.
type Verdict struct {
	query.Difference
	// RestoredAt is the frame that the re-run started from, if that was not the recording's start.
	RestoredAt int64
	// Advice is the likely reason for a difference, in a sentence.
	Advice string
}

// Verify re-runs a recording and compares after every system.
//
// It runs twice: from the start, and then in stretches, each from a restored
// state. State kept outside the world starts out the same in a new process,
// so only the second pass can show it. Of a damaged file, each intact part is verified.
func Verify(ctx context.Context, g game.Game, r *tape.Recording, progress tape.Progress) (verdict Verdict, err error) {
	parts, err := intactParts(g, r)
	if err != nil {
		return verdict, err
	}
	var compared int64
	for _, part := range parts {
		if verdict, err = verifyPart(ctx, g, r, part, progress); err != nil || !verdict.Equal {
			return verdict, err
		}
		compared += part.To - part.From + 1
	}
	verdict.Compared, verdict.Notes = compared, nil
	verdict.Explanation = fmt.Sprintf("The game repeats all %s exactly, from the start and from restored states.", text.Count(compared, "frame"))
	return verdict, nil
}

func verifyPart(ctx context.Context, g game.Game, r *tape.Recording, frames tape.Range, progress tape.Progress) (Verdict, error) {
	span := frames.To - frames.From
	whole, err := compare(ctx, r, func(sink tape.Sink) error {
		return rerunPart(ctx, g, r, frames, nil, sink, func(done, _ int64) { progress.Report(done, 2*span) })
	})
	if err != nil || !whole.Equal {
		return Verdict{Difference: whole, Advice: "If the code is unchanged since this was recorded, that system depends on " +
			"something outside the world: the order of a map, the clock, unseeded randomness or a global variable."}, err
	}
	c, stretch := r.Cursor(), span/restorePoints+1
	for from := frames.From + stretch; from < frames.To; from += stretch {
		if err := c.Seek(tape.EndOf(from)); err != nil {
			return Verdict{}, err
		}
		part, err := compare(ctx, r, func(sink tape.Sink) error {
			return rerunFrom(ctx, g, c, from+1, min(from+stretch, frames.To), nil, sink, nil)
		})
		if err != nil || !part.Equal {
			return Verdict{part, from, "The run repeats from its start but not from a restored state, so that system " +
				"remembers something outside the world. Move it into a component or a resource."}, err
		}
		progress.Report(span+from-frames.From, 2*span)
	}
	return Verdict{Difference: whole}, nil
}

func compare(ctx context.Context, r *tape.Recording, run func(tape.Sink) error) (d query.Difference, err error) {
	spool := tape.NewSpool()
	defer func() { err = errors.Join(err, spool.Close()) }()
	// A panic is compared like anything else: it may be the very thing that was recorded.
	if err := run(tape.ToFile(spool)); err != nil && !game.IsPanic(err) {
		return d, err
	}
	d, err = query.Diff(ctx, r, spool.Recording(), query.DiffOptions{CommonFramesOnly: true}, nil)
	if d.Kind == query.DifferentEvent && d.Field == "Panic.stack" {
		// A stack holds addresses, which differ from run to run.
		return query.Difference{Equal: true, Compared: d.Compared}, err
	}
	return d, err
}
