package hunt

import (
	"context"
	"slices"
	"time"
)

const (
	// shrinkShare is the part of a hunt's time that is kept for shrinking, once there is something to shrink.
	shrinkShare = 0.25
	// shortestSearch is the least time for which it is worth starting the game again.
	shortestSearch = 3 * time.Second
)

// A budget is what a hunt may spend, and has spent. A bound of zero is none.
type budget struct {
	mostFrames int64
	mostTime   time.Duration
	// frames counts those that the search has asked for, and played those that the game got through.
	frames, played int64
	// confirming is what has gone on playing bugs again, in frames.
	confirming int64
	// spareRestarts counts those that the hunt could have done without.
	spareRestarts int
	began, ended  time.Time
}

func (b *budget) elapsed() time.Duration {
	switch {
	case b.began.IsZero():
		return 0
	case b.ended.IsZero():
		return time.Since(b.began)
	}
	return b.ended.Sub(b.began)
}

func (b *budget) framesSpent() bool { return b.mostFrames > 0 && b.frames >= b.mostFrames }

// partOfTime is 0 if the time has no bound.
func (b *budget) partOfTime() float64 {
	if b.mostTime == 0 {
		return 0
	}
	return b.elapsed().Seconds() / b.mostTime.Seconds()
}

// partSpent is of whichever bound is nearer.
func (b *budget) partSpent() float64 {
	part := b.partOfTime()
	if b.mostFrames > 0 {
		part = max(part, float64(b.frames)/float64(b.mostFrames))
	}
	return min(part, 1)
}

// startClock returns a context that ends with the hunt's time, so that not even a game that hangs can outlast it.
func (h *Hunt) startClock(ctx context.Context) (context.Context, context.CancelFunc) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.budget.began = time.Now()
	if h.budget.mostTime == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, h.budget.mostTime)
}

func (h *Hunt) stopClock() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.budget.ended = time.Now()
}

// isSearchOver needs the lock.
func (h *Hunt) isSearchOver() bool {
	searchShare := 1.0
	if slices.ContainsFunc(h.reported, func(b *bug) bool { return !b.Settled }) {
		searchShare -= shrinkShare
	}
	isUntilMet := slices.ContainsFunc(h.reported, func(b *bug) bool { return b.Finding.Check == Until })
	return isUntilMet || h.budget.framesSpent() || h.budget.partOfTime() >= searchShare
}

// hasTimeOnlyFor reports whether the time that is left is enough to play so many frames once, at the pace of the search, but not twice.
func (h *Hunt) hasTimeOnlyFor(frames int64) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	b := &h.budget
	// A replay is quicker than the search, which has to think.
	const replayShare = 0.8
	framesPerJob := float64(b.played) / float64(len(h.explorers))
	needed := replayShare * b.elapsed().Seconds() * float64(frames) / framesPerJob
	left := (b.mostTime - b.elapsed()).Seconds()
	return b.mostTime > 0 && needed <= left && left < 2*needed
}

func (h *Hunt) canSearchOn() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return !h.isSearchOver() && h.budget.mostTime-h.budget.elapsed() >= shortestSearch
}

// spend takes so many frames from the budget, or as many as it has left. If that is none, the error is errOver.
func (h *Hunt) spend(frames int) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.isSearchOver() {
		return 0, errOver
	}
	if b := &h.budget; b.mostFrames > 0 {
		frames = int(min(int64(frames), b.mostFrames-b.frames))
	}
	h.budget.frames += int64(frames)
	return frames, nil
}
