package query

import (
	"context"
	"math"
	"sync"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Point is a value and a step at which it held.
type Point struct {
	Pos   tape.Pos
	Value float64
}

// An Extent is the range of one axis within a bucket.
type Extent struct{ Min, Max, Last Point }

// A Bucket sums up the samples of a span.
type Bucket struct {
	Span
	// Present is set if any sample had a finite value. Otherwise Axes means nothing.
	Present bool
	// Gap is set if any sample had none, so that a line must not be drawn through the bucket.
	Gap bool
	// NonFinite is set if a gap is due to a NaN or an infinity.
	NonFinite bool
	// Axes holds x and y of a vector. A number is in the first.
	Axes [2]Extent
}

func (b Bucket) merged(later Bucket) Bucket {
	b.To, b.Gap, b.NonFinite = later.To, b.Gap || later.Gap, b.NonFinite || later.NonFinite
	if !later.Present {
		return b
	}
	for i, next := range later.Axes {
		axis := &b.Axes[i]
		if !b.Present || next.Min.Value < axis.Min.Value {
			axis.Min = next.Min
		}
		if !b.Present || next.Max.Value > axis.Max.Value {
			axis.Max = next.Max
		}
		axis.Last = next.Last
	}
	b.Present = true
	return b
}

// A reading is a number or a vector, or with no axes the lack of one.
type reading struct {
	plane.Vec
	axes int
}

func (r reading) bucket(pos tape.Pos) Bucket {
	b := Bucket{Span: Span{pos, pos}, NonFinite: !r.Finite()}
	b.Present = r.axes > 0 && !b.NonFinite
	b.Gap = !b.Present
	for i, x := range [...]float64{r.X, r.Y} {
		p := Point{pos, x}
		b.Axes[i] = Extent{p, p, p}
	}
	return b
}

// SeriesOptions says when to sample. The zero value samples the end of every frame.
type SeriesOptions struct {
	// ByStep also samples after each step that changes the value.
	ByStep bool
	// Frames, if set, limits the series, as for a close look at part of a coarse one.
	Frames *tape.Range
}

// A Series is a number or vector over time. It starts empty; Extend fills it.
// It is safe for concurrent use, and reading never waits for an Extend to end.
//
// Past some 32,000 samples it keeps only the extremes of neighbouring ones.
type Series struct {
	follower *follower
	byStep   bool
	// read samples the cursor's state, and stale reports whether its step may have changed the sample.
	read    func(*tape.Cursor) reading
	stale   func(*tape.Cursor) bool
	current reading

	mu    sync.RWMutex
	track track[Bucket]
	// latest is the last step's sample, if any. Only the next step tells whether it ends a frame.
	latest      []Bucket
	keepLatest  bool
	axes, steps int
}

func newSeries(r *tape.Recording, options SeriesOptions) *Series {
	frames := tape.AllFrames
	if options.Frames != nil {
		frames = *options.Frames
	}
	return &Series{follower: newFollower(r, frames), byStep: options.ByStep}
}

// FieldSeries follows a field that is a number, a vector or a boolean.
func FieldSeries(r *tape.Recording, f Field, options SeriesOptions) *Series {
	s := newSeries(r, options)
	s.stale = func(c *tape.Cursor) bool { return mayWrite(c, f) }
	s.read = func(c *tape.Cursor) reading {
		v := f.read(c.State())
		if x, ok := v.Float(); ok {
			return reading{plane.Vec{X: x}, 1}
		}
		if x, y, ok := v.Vector(); ok {
			return reading{plane.Vec{X: x, Y: y}, 2}
		}
		if v.Kind() == value.Bool {
			return reading{plane.Vec{X: float64(v.Bits())}, 1}
		}
		return reading{}
	}
	return s
}

// DepthSeries follows how deep two colliders overlap, which is 0 while they are apart.
func DepthSeries(r *tape.Recording, a, b value.ID, options SeriesOptions) *Series {
	s := newSeries(r, options)
	s.stale = func(c *tape.Cursor) bool { return touches(c, a) || touches(c, b) }
	reader := world.Reader{Lens: s.follower.lens}
	s.read = func(c *tape.Cursor) reading {
		var bodies [2]world.Body
		for i, id := range [...]value.ID{a, b} {
			if slot, alive := c.State().Slot(id); alive {
				bodies[i], _ = reader.Body(c.State(), slot)
			}
			if bodies[i].Collider == nil {
				return reading{}
			}
			if !bodies[i].Position.Finite() {
				return reading{plane.Vec{X: math.NaN()}, 1}
			}
		}
		// A sensor for the feet lies deep in the floor, and would hide the body's own depth.
		gap, _ := world.Nearest(&bodies[0], &bodies[1], 0, func(a world.Body, sa *world.Shape, b world.Body, sb *world.Shape) bool {
			return (!sa.Sensor || a.IsSensor()) && (!sb.Sensor || b.IsSensor()) && !sa.Disabled && !sb.Disabled
		})
		return reading{plane.Vec{X: gap.Depth()}, 1}
	}
	return s
}

// Extend samples the steps that the recording has gained since the last call. After a cancellation it may be called again.
func (s *Series) Extend(ctx context.Context, progress tape.Progress) error {
	return s.follower.follow(ctx, progress, s.sample)
}

func (s *Series) sample() {
	c, old := s.follower.cursor, s.current
	step := c.Step()
	if len(s.latest) == 0 || step.IsFresh() || s.stale(c) {
		s.current = s.read(c)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.latest) > 0 && (s.keepLatest || s.latest[0].To.Frame != step.Frame) {
		s.track.add(s.latest[0])
	}
	if step.System == tape.StepResync {
		s.track.add(reading{}.bucket(tape.Pos{Frame: step.Frame, Step: -1}))
	}
	s.latest = append(s.latest[:0], s.current.bucket(step.Pos))
	s.keepLatest = s.byStep && (old.axes != s.current.axes || !old.Same(s.current.Vec))
	s.axes, s.steps = max(s.axes, s.current.axes), max(s.steps, step.Step+1)
}

// SeriesInfo describes what a series holds so far.
type SeriesInfo struct {
	// Axes is 1 for a number, 2 for a vector, and 0 if there has been neither.
	Axes int
	// Steps is the most steps seen in one frame, for spacing steps along an axis of frames.
	Steps int
	// Resolution is how many frames the finest bucket may cover, or 0 while every sample is kept.
	Resolution int64
	// Through is the last step sampled.
	Through tape.Pos
}

// Info describes the series.
func (s *Series) Info() SeriesInfo {
	s.mu.RLock()
	defer s.mu.RUnlock()
	info := SeriesInfo{Axes: s.axes, Steps: s.steps, Resolution: s.track.width}
	if len(s.latest) > 0 {
		info.Through = s.latest[0].To
	}
	return info
}

// Buckets reduces the frames from..to to at most n buckets, in order, which keep
// the extremes. If there are no more than n samples, each is its own bucket.
// Frames that the game skipped get none: the value held through them.
func (s *Series) Buckets(from, to int64, n int) []Bucket {
	s.mu.RLock()
	defer s.mu.RUnlock()
	latest := track[Bucket]{cells: s.latest}
	return reduce(from, to, n, s.track.within(from, to), latest.within(from, to))
}
