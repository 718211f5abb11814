package view

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

const (
	trailFrames = 30
	// maxTrailPoints shortens the trails of a large world.
	maxTrailPoints = 1 << 19
	// longestStride is the most frames that a trail bridges with a straight line during fast play.
	longestStride = 8
)

func trailLength(slots int) int64 {
	return int64(max(2, min(trailFrames, maxTrailPoints/max(slots, 1))))
}

// A footprint is where the entity in a slot ended a frame.
type footprint struct {
	id value.ID
	at vec
}

// A sample holds the footprints of one frame, by slot.
type sample struct {
	frame  int64
	prints []footprint
	// teleported lists the entities that jumped during the frame.
	teleported []value.ID
	// fresh is set if nothing leads to this frame from earlier ones.
	fresh bool
}

func (m *sample) begin(c *tape.Cursor, lens *roles.Lens) {
	m.frame, m.fresh = c.Pos().Frame, c.Step().IsFresh()
	m.prints, m.teleported = zeroed(m.prints, len(c.State().IDs)), appendTeleported(m.teleported[:0], c, lens)
	for slot := range m.prints {
		m.prints[slot].id = value.None
	}
}

func appendTeleported(dst []value.ID, c *tape.Cursor, lens *roles.Lens) []value.ID {
	if !lens.KnowsEvent(roles.Teleported) {
		return dst
	}
	for e := range c.FrameEvents().All() {
		if lens.Kind(e) == roles.Teleported {
			dst = append(dst, lens.Subject(e))
		}
	}
	return dst
}

// history holds the ends of the frames that led to the stage's moment, oldest first.
type history struct {
	samples []sample
	spare   []footprint
	// teleported lists the entities that have jumped in the current frame.
	teleported []value.ID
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
	h.teleported = appendTeleported(h.teleported[:0], s.cursor, s.lens)
	h.forget(s)
	i, known := h.search(frame)
	if known || !s.moment.placed || !s.cursor.EndsFrame() {
		return
	}
	m := sample{prints: h.spare}
	h.spare = nil
	m.begin(s.cursor, s.lens)
	for i := range s.bodies {
		b := &s.bodies[i]
		m.prints[b.slot] = footprint{b.id, b.center}
	}
	h.samples = slices.Insert(h.samples, i, m)
}

// forget drops the samples that are not part of the moment's trails.
func (h *history) forget(s *Stage) {
	wanted := tape.Range{From: s.moment.pos.Frame - trailLength(len(s.bodyInSlot)), To: s.moment.pos.Frame}
	h.samples = slices.DeleteFunc(h.samples, func(m sample) bool {
		if !wanted.Has(m.frame) {
			h.spare = m.prints
		}
		return !wanted.Has(m.frame)
	})
}

// appendTrail appends where a body is and has been, newest first.
func (h *history) appendTrail(dst []vec, b *body, frame int64) []vec {
	dst = append(dst, b.center)
	if slices.Contains(h.teleported, b.id) {
		return dst
	}
	end, _ := h.search(frame)
	for i := end - 1; i >= 0; i-- {
		m := &h.samples[i]
		if int(b.slot) >= len(m.prints) || m.prints[b.slot].id != b.id || !h.isLoaded && frame-m.frame > longestStride {
			break
		}
		if at := m.prints[b.slot].at; at != dst[len(dst)-1] {
			dst = append(dst, at)
		}
		if frame = m.frame; m.fresh || slices.Contains(m.teleported, b.id) {
			break
		}
	}
	return dst
}

// NeedsTrails reports whether the stage has not seen all the frames that lead to its moment, as after a seek.
func (s *Stage) NeedsTrails() bool {
	frames, ok := s.recording.Frames()
	if !ok || !s.moment.placed || s.history.isLoaded {
		return false
	}
	frame := s.moment.pos.Frame
	seen, _ := s.history.search(frame)
	return int64(seen) < min(trailLength(len(s.bodyInSlot)), frame-frames.From)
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
	lens := roles.NewLens(c.Recording())
	for before := frame - 1; frame-before <= trailLength(len(c.State().IDs)); before = c.Pos().Frame - 1 {
		if err := cmp.Or(ctx.Err(), c.SeekNear(tape.EndOf(before))); err != nil {
			return nil, err
		}
		if c.Pos().Frame > before {
			break
		}
		lens.Refresh()
		past.samples = append(past.samples, sampleAt(c, lens))
	}
	slices.Reverse(past.samples)
	return past, nil
}

func sampleAt(c *tape.Cursor, lens *roles.Lens) (m sample) {
	m.begin(c, lens)
	for slot := range m.prints {
		if b, ok := lens.Body(c.State(), tape.Slot(slot)); ok && inWorld(b.Center) {
			m.prints[slot] = footprint{b.ID, b.Center}
		}
	}
	return m
}

// AddTrails takes over what LoadTrails read, as far as that still bears on the stage's moment.
func (s *Stage) AddTrails(past *Past) {
	if past.recording != s.recording || !maps.Equal(past.roles, s.roles) {
		return
	}
	h := &s.history
	for _, m := range past.samples {
		if i, known := h.search(m.frame); !known {
			h.samples = slices.Insert(h.samples, i, m)
		}
	}
	past.samples = nil
	if past.frame == s.moment.pos.Frame {
		h.loaded, h.isLoaded = past.frame, true
	}
	h.forget(s)
}
