package hunt

import (
	"context"
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/internal/plane"
)

// A Bug is one fault, however often it was seen: one check's findings on the same kinds of entity, or crashes with one message.
type Bug struct {
	Number int
	// Finding is as Data shows it.
	Finding checks.Finding
	// Data is a recording, of so many Frames. It begins at the game's start, unless the bug is Unrepeatable or Unconfirmed.
	Data   []byte
	Frames int64
	// Unrepeatable is set if the same inputs did not show it again, and Unconfirmed until they have been played again.
	Unrepeatable, Unconfirmed bool
	// Withdrawn is set if it has turned out to be no bug, as when what was taken for a wall is not one.
	Withdrawn bool
	// Unsteady, if the bug comes again but two runs of it differ, says where they part.
	Unsteady string
	// Settled is set once it has been shrunk as far as it will be.
	Settled bool
	// At is where it is, if it is Placed, in the Room of that number.
	At     plane.Vec
	Placed bool
	Room   int
	// FoundAfter is how many frames the hunt had played, and Sightings how often it has seen the bug.
	FoundAfter int64
	Sightings  int
}

// Name is like "2-tunnelling".
func (b Bug) Name() string { return fmt.Sprintf("%d-%s", b.Number, b.Finding.Check) }

type bug struct {
	Bug
	// first is how it was first seen.
	first sighting
	// played is its recording as the game wrote it, and inputs are those of the trip until it was seen.
	played           *buffer
	inputs           *path
	hasTriedShortcut bool
}

// covers also takes in what has been a symptom of the bug, which another time may be all that is seen of it.
func (b *bug) covers(s sighting) bool {
	isSymptom := func(f checks.Finding) bool { return s.identity == identity{bug: f.Bug()} }
	return b.first.identity == s.identity || slices.ContainsFunc(b.first.Symptoms, isSymptom)
}

// findIn returns the bug's finding among those of another run.
func (b *bug) findIn(sightings []sighting) (f checks.Finding, found bool) {
	i := slices.IndexFunc(sightings, func(s sighting) bool { return s.identity == b.first.identity })
	if i < 0 {
		return f, false
	}
	return sightings[i].Finding, true
}

// claim returns a new bug, or nil if the sighting is of one that is known. One that is not fresh was replayed on the way to a trip.
func (h *Hunt) claim(s sighting, in *room, isFresh bool) *bug {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, b := range h.bugs {
		if !b.covers(s) {
			continue
		}
		if isFresh {
			b.Sightings++
		}
		return nil
	}
	b := &bug{Bug: Bug{FoundAfter: h.budget.frames, Sightings: 1, Room: 1}, first: s}
	if in != nil {
		b.Room = in.number
	}
	h.bugs = append(h.bugs, b)
	return b
}

// report gives a bug a recording that shows it, marks it, and tells Options.Found.
func (h *Hunt) report(ctx context.Context, b *bug, f checks.Finding, played *buffer, mark func(*Bug)) error {
	data, err := h.withGuesses(ctx, played)
	if err != nil {
		return err
	}
	c, err := h.open(snapshot{played, 0})
	if err != nil {
		return err
	}
	frames, _ := c.Recording().Frames()
	at, placed := locate(c.Recording(), f)

	h.reporting.Lock()
	defer h.reporting.Unlock()
	h.mu.Lock()
	if b.Withdrawn { // by another job, while this one was confirming it
		h.mu.Unlock()
		return nil
	}
	if b.Number == 0 {
		h.reported = append(h.reported, b)
		h.options.Numbered++
		b.Number = h.options.Numbered
		// The map shows where it was found, since a shorter run may show it in another room.
		b.At, b.Placed = at, placed
	}
	b.Finding, b.played, b.Data, b.Frames = f, played, data, frames.To-frames.From
	mark(&b.Bug)
	told := b.Bug
	h.mu.Unlock()
	return h.tell(told)
}

func (h *Hunt) tell(b Bug) error {
	if h.options.Found == nil {
		return nil
	}
	return h.options.Found(b)
}
