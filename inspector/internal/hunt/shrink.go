package hunt

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
)

// How many runs a bug is shrunk in, if the time allows. A built-in game gets the most, since it starts at once.
const leastTrials, mostTrials = 3, 60

// shrinkAll shares what is left of the time among the bugs that are yet to be shrunk.
func (h *Hunt) shrinkAll(ctx context.Context) error {
	// The list is made anew each time, as shrinking one may show that another is to be withdrawn or replaced.
	for {
		h.mu.Lock()
		waiting := slices.DeleteFunc(slices.Clone(h.reported), func(b *bug) bool { return b.Settled || b.Unconfirmed })
		if len(waiting) == 0 {
			h.mu.Unlock()
			return nil
		}
		b := waiting[0]
		h.shrinking = b
		h.mu.Unlock()
		err := h.shrinkWithin(ctx, b, len(waiting))
		h.mu.Lock()
		h.shrinking, b.Settled = nil, true
		h.mu.Unlock()
		if err != nil {
			return err
		}
	}
}

// shrinkWithin gives a bug one of so many equal parts of the time.
func (h *Hunt) shrinkWithin(parent context.Context, b *bug, parts int) error {
	ctx := parent
	if deadline, isTimed := parent.Deadline(); isTimed {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(parent, time.Until(deadline)/time.Duration(parts))
		defer cancel()
	}
	err := h.shortcut(ctx, b)
	if err == nil {
		err = h.shrink(ctx, b)
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return parent.Err()
	}
	return err
}

// trialsFor lets a hunt that is bounded by frames spend about as long on a bug as it did on the search.
func (h *Hunt) trialsFor(b *bug) int {
	// One run has confirmed the bug, and one will tell whether the result is deterministic.
	const otherRuns = 2
	_, isBuiltIn := h.target.(target.Rewinder)
	if isBuiltIn || h.options.Frames == 0 {
		return mostTrials
	}
	return int(min(max(h.options.Frames/(startFrames+b.Frames)-otherRuns, leastTrials), mostTrials))
}

// shrink only cuts inputs, so that a player could still do what is left. If it is stopped, it keeps the best so far.
func (h *Hunt) shrink(ctx context.Context, b *bug) error {
	c, err := h.open(snapshot{b.played, 0})
	if err != nil {
		return err
	}
	options := lab.ShrinkOptions{Checks: h.options.Checks, Roles: h.roles(), KeepEntities: true, MostTrials: h.trialsFor(b), Confirmed: b.played.bytes()}
	if h.player != nil {
		options.Detours = h.player.detours
	}
	shrunk, stopped := lab.ShrinkRun(ctx, h.target, c.Recording(), b.Finding, options, nil)
	if errors.Is(stopped, lab.ErrNotAgain) {
		_, err = h.reconsider(ctx) // its own recording no longer shows it, so the guesses have changed
		return err
	}
	if shrunk.Data == nil {
		return stopped
	}
	// The shrinker knows neither the mutes nor the other checks.
	_, err = h.reportIfShown(ctx, b, &buffer{data: shrunk.Data}, func(b *Bug) {
		if shrunk.Unsteady != nil {
			b.Unsteady = shrunk.Unsteady.Explanation
		}
	})
	return cmp.Or(err, stopped)
}
