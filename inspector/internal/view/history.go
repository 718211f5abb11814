package view

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

const (
	trailFrames = 30
	// maxTrailPoints shortens the trails of a large world.
	maxTrailPoints = 1 << 19
	// longestStride is the most frames that a trail bridges with a straight line during fast play.
	longestStride = 8
)

func trailLength(c *tape.Cursor) int64 {
	return int64(max(2, min(trailFrames, maxTrailPoints/max(len(c.State().IDs), 1))))
}

// A footprint is where the entity in a slot began a frame, unless it was born or jumped in it.
type footprint struct {
	slot   tape.Slot
	broken bool
	from   vec
}

func footprintOf(w *world.World, e *world.Entity) footprint {
	return footprint{e.Slot, e.Born == w.Tick || e.Jumped == w.Tick || !e.Placed, e.Before(0).Middle()}
}

// A sample holds the footprints of the entities that one frame changed, by slot.
type sample struct {
	frame   int64
	prints  []footprint
	picture *world.Picture
	// fresh is set if nothing leads to this frame from earlier ones.
	fresh bool
}

func sampleOf(w *world.World) sample {
	m := sample{frame: w.Frame, picture: w.Picture(), prints: make([]footprint, 0, len(w.Changed())), fresh: w.Cursor.Step().IsFresh()}
	for _, e := range w.Changed() {
		if !e.Dead {
			m.prints = append(m.prints, footprintOf(w, e))
		}
	}
	slices.SortFunc(m.prints, func(a, b footprint) int { return cmp.Compare(a.slot, b.slot) })
	return m
}

// history holds the frames that led to the stage's moment, oldest first.
type history struct {
	samples []sample
	// loaded is the frame before which nothing is missing, if isLoaded.
	loaded   int64
	isLoaded bool
}

func (h *history) search(frame int64) (int, bool) {
	return slices.BinarySearchFunc(h.samples, frame, func(m sample, frame int64) int { return cmp.Compare(m.frame, frame) })
}

func (h *history) observe(s *Stage) {
	frame := s.moment.pos.Frame
	h.isLoaded = h.isLoaded && h.loaded == frame
	if i, known := h.search(frame); !known && s.moment.placed && s.cursor.EndsFrame() {
		h.samples = slices.Insert(h.samples, i, sampleOf(s.world))
	}
	wanted := tape.Range{From: frame - trailLength(s.cursor), To: frame}
	h.samples = slices.DeleteFunc(h.samples, func(m sample) bool { return !wanted.Has(m.frame) })
}

// appendTrail appends where a body is and has been, newest first.
func (h *history) appendTrail(dst []vec, w *world.World, e *world.Entity) []vec {
	dst = append(dst, e.Middle())
	extend := func(print footprint) bool {
		if !print.broken && print.from != dst[len(dst)-1] {
			dst = append(dst, print.from)
		}
		return !print.broken
	}
	end, _ := h.search(w.Frame)
	unbroken, frame := extend(footprintOf(w, e)), w.Frame
	for i := end - 1; i >= 0 && unbroken; i-- {
		m := &h.samples[i]
		if m.fresh || w.Frame-m.frame >= trailLength(w.Cursor) || !h.isLoaded && frame-m.frame > longestStride {
			break
		}
		if at, changed := slices.BinarySearchFunc(m.prints, e.Slot, func(p footprint, slot tape.Slot) int { return cmp.Compare(p.slot, slot) }); changed {
			unbroken = extend(m.prints[at])
		}
		frame = m.frame
	}
	return dst
}

// NeedsTrails reports whether some overlays draw on frames before the stage's moment that it has not seen, as after a seek.
func (s *Stage) NeedsTrails(overlays Overlays) bool {
	frames, ok := s.cursor.Recording().Frames()
	wanted := overlays.Has(Trails) || overlays.Has(Pictures) && s.world.Lens.KnowsEvent(roles.Picture)
	if !ok || !wanted || !s.moment.placed || s.history.isLoaded {
		return false
	}
	frame := s.moment.pos.Frame
	seen, _ := s.history.search(frame)
	return int64(seen) < min(trailLength(s.cursor), frame-frames.From)
}

// A Past is where the bodies were in the frames before some frame.
type Past struct {
	recording *tape.Recording
	roles     map[string]string
	frame     int64
	samples   []sample
}

// LoadTrails reads the frames before one, for AddTrails. It moves the cursor
// and touches no stage, so with a cursor of its own it can run on any goroutine.
func LoadTrails(ctx context.Context, c *tape.Cursor, frame int64) (*Past, error) {
	past := &Past{recording: c.Recording(), roles: c.Recording().Meta().Roles, frame: frame}
	if err := cmp.Or(c.SeekNear(tape.EndOf(frame-1)), c.SeekNear(tape.EndOf(frame-trailLength(c)))); err != nil {
		return nil, err
	}
	w := world.Open(c)
	for w.CatchUp(); c.Pos().Frame < frame && ctx.Err() == nil; w.Advance() {
		if c.EndsFrame() {
			past.samples = append(past.samples, sampleOf(w))
		}
		if !c.Next() {
			break
		}
	}
	return past, cmp.Or(ctx.Err(), c.Err())
}

// AddTrails takes over what LoadTrails read, as far as that still bears on the stage's moment.
func (s *Stage) AddTrails(past *Past) {
	if past.recording == s.cursor.Recording() && maps.Equal(past.roles, s.roles) && past.frame == s.moment.pos.Frame {
		s.history = history{past.samples, past.frame, true}
		s.history.observe(s)
	}
}
