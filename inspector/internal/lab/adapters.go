package lab

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/internal/derive"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// firstAdapterVersion is that of an adapter which does not say.
const firstAdapterVersion = 1

func adapterVersion(r *tape.Recording) int64 {
	frames, _ := r.Frames()
	c := r.Cursor()
	if c.SeekNear(tape.EndOf(frames.From)) != nil {
		return firstAdapterVersion
	}
	version, _ := c.Get(value.World, derive.AdapterResource+".version").Integer()
	return max(int64(version), firstAdapterVersion)
}

// adapterNote says so if two runs were recorded by different versions of the adapter, and is otherwise empty.
func adapterNote(recorded, again *tape.Recording) string {
	then, now := adapterVersion(recorded), adapterVersion(again)
	const compared = "Only what both record was compared: where each body is at the end of each frame."
	switch cmp.Compare(then, now) {
	case -1:
		return fmt.Sprintf("The recording was made by an older adapter (version %d; the game now has version %d). %s", then, now, compared)
	case 1:
		return fmt.Sprintf("The recording was made by a newer adapter (version %d; the game has version %d, which init updates). %s", then, now, compared)
	}
	return ""
}

// diffRuns compares a recording with a re-run, as closely as their adapters allow.
func diffRuns(ctx context.Context, recorded, again *tape.Recording, options query.DiffOptions) (query.Difference, error) {
	note := adapterNote(recorded, again)
	if note == "" {
		return query.Diff(ctx, recorded, again, options, nil)
	}
	d, err := query.DiffBodies(ctx, recorded, again, options)
	d.Notes = slices.Insert(d.Notes, 0, note)
	return d, err
}

// StartDifference returns how a re-run's first frame differs from the recording's, or nil.
func StartDifference(ctx context.Context, recorded, again *tape.Recording) (*query.Difference, error) {
	d, err := diffRuns(ctx, recorded, again, query.DiffOptions{CommonFramesOnly: true, IgnoreNotes: true, FirstFrameOnly: true})
	if err != nil || d.Equal {
		return nil, err
	}
	return &d, nil
}
