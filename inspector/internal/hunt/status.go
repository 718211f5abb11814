package hunt

import (
	"fmt"
	"slices"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/text"
)

// Status is how far a hunt has got.
type Status struct {
	// Frames are those of the search alone, and Done is the part of the budget that is spent.
	Frames  int64
	Elapsed time.Duration
	Done    float64
	Places  int
	Bugs    []Bug
	// Player names the entity that answers to input, once that is known.
	Player string
	// Shrinking names a bug that is being cut down, if there is one.
	Shrinking string
	// Skipped lists the checks that have had nothing to work from.
	Skipped []checks.Skip
	// Problems are those that the adapter has reported.
	Problems []target.Problem
	Warnings []string
}

// String is a line of progress.
func (s Status) String() string {
	line := fmt.Sprintf("%s at %.0f a second, %s, %s", text.Count(s.Frames, "frame"), float64(s.Frames)/max(s.Elapsed.Seconds(), 1e-3),
		text.Count(s.Places, "place"), text.Count(len(s.Bugs), "finding"))
	switch {
	case s.Shrinking != "":
		return line + "; shrinking " + s.Shrinking
	case s.Player == "":
		return line + "; looking for the player"
	}
	return line
}

// Summary is a sentence on a hunt that is over.
func (s Status) Summary() string {
	found := "no findings"
	if len(s.Bugs) > 0 {
		found = text.Count(len(s.Bugs), "finding")
	}
	if s.Player == "" {
		return fmt.Sprintf("Played %s without finding the player: %s.", text.Count(s.Frames, "frame"), found)
	}
	return fmt.Sprintf("Played %s as %s, and reached %s: %s.", text.Count(s.Frames, "frame"), s.Player, text.Count(s.Places, "place"), found)
}

// Status returns the state of the hunt now.
func (h *Hunt) Status() Status {
	h.mu.Lock()
	defer h.mu.Unlock()
	s := Status{
		Frames: h.budget.frames, Elapsed: h.budget.elapsed(), Done: h.budget.partSpent(),
		Skipped: h.skipped, Problems: slices.Clone(h.problems), Warnings: slices.Clone(h.warnings),
	}
	for _, b := range h.reported {
		s.Bugs = append(s.Bugs, b.Bug)
	}
	if h.shrinking != nil {
		s.Shrinking = h.shrinking.Name()
	}
	if h.player != nil {
		s.Player, s.Places = h.player.name, len(h.atlas.reached)
	}
	return s
}
