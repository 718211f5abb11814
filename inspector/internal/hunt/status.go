package hunt

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/picture"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/view"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// Status is how far a hunt has got.
type Status struct {
	// Frames and Elapsed are those of the search alone, and Done is the part of its budget that they make.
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
	s := Status{Frames: h.frames, Elapsed: h.clock.read(), Skipped: h.skipped, Problems: slices.Clone(h.problems)}
	s.Done = h.spent()
	for _, b := range h.reported {
		if s.Bugs = append(s.Bugs, b.Bug); !b.Settled {
			s.Shrinking = b.Name()
		}
	}
	if h.player != nil {
		s.Player, s.Places = h.player.name, len(h.atlas.reached)
	}
	return s
}

// Coverage returns the places reached, and where each bug is.
func (h *Hunt) Coverage() (c view.Coverage) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, b := range h.reported {
		if b.Placed {
			c.Marks = append(c.Marks, view.Mark{At: b.At, Label: b.Name()})
		}
	}
	if h.player != nil {
		c.Places = h.atlas.areas()
	}
	return c
}

// Picture writes a PNG of the level, with its coverage.
func (h *Hunt) Picture(out io.Writer) error {
	const width, height = 1200, 800
	h.mu.Lock()
	level := h.level
	h.mu.Unlock()
	if level == nil {
		return tape.ErrEmpty
	}
	c, err := level.open(h.options.Roles, level.shownAt)
	if err != nil {
		return err
	}
	overlays := view.Grid | view.Colliders | view.Labels
	return picture.PNG(out, c, picture.Options{Width: width, Height: height, Overlays: &overlays, Note: h.Status().Summary(), Coverage: h.Coverage()})
}

// A clock counts the time in which any explorer is searching, rather than confirming or shrinking.
type clock struct {
	searching int
	since     time.Time
	before    time.Duration
}

func (c *clock) read() time.Duration {
	if c.searching == 0 {
		return c.before
	}
	return c.before + time.Since(c.since)
}

// countSearchers changes the number of explorers that are searching.
func (h *Hunt) countSearchers(change int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.clock = clock{h.clock.searching + change, time.Now(), h.clock.read()}
}
