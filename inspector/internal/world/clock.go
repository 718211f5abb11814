package world

import (
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A Clock knows how long frames are.
type Clock struct {
	// Dt is this frame's length in seconds. It is a guess unless Timed.
	Dt    float64
	Timed bool

	nominal float64
	recent  [31]float64
	frames  int
}

func newClock(meta tape.Meta) Clock {
	return Clock{Dt: 1 / meta.Rate(), Timed: meta.TickRate > 0, nominal: 1 / meta.Rate()}
}

func (w *World) readClock(state *tape.State) {
	if dt, ok := w.Lens.Number(roles.Dt, state, tape.WorldSlot); ok && dt >= 0 && dt <= Limit {
		w.Dt, w.Timed = dt, true
	}
}

func (c *Clock) nextFrame() {
	if c.Dt > 0 { // a paused game says nothing about its usual pace
		c.recent[c.frames%len(c.recent)] = c.Dt
		c.frames++
	}
}

// UsualDt returns the median length of the frames just before this one.
func (c *Clock) UsualDt() float64 {
	if c.frames == 0 {
		return c.nominal
	}
	recent := c.recent // a copy, to be sorted
	sorted := recent[:min(c.frames, len(recent))]
	slices.Sort(sorted)
	return sorted[(len(sorted)-1)/2]
}

// IsLongFrame reports whether this frame is unusually long.
func (c *Clock) IsLongFrame() bool { return c.Dt > longFrame*c.UsualDt() }
