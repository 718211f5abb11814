package picture

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/gif"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// Delays are in hundredths of a second.
const (
	// minDelay is the shortest that browsers honour.
	minDelay = 2
	// maxDelay is the longest that still looks like motion.
	maxDelay = 10
	// lastDelay holds the end before the loop starts over.
	lastDelay = 100
	// slowMotionLength is how long a short range is stretched to.
	slowMotionLength = 300
)

const (
	// shortRange is the most frames of which every one is kept.
	shortRange = 150
	// maxImages and maxPixels bound the memory, at a byte a pixel.
	maxImages = 300
	maxPixels = 192 << 20
)

// A pace says which frames a GIF keeps and how long it shows each.
type pace struct {
	stride int64
	delay  float64
	// speed is 1 for the game's own.
	speed float64
}

func paceOf(frames int64, rate float64, pixels int) pace {
	tick, count := 100/rate, float64(frames)
	stride := math.Ceil(count / float64(max(2, min(maxImages, maxPixels/pixels))))
	var delay float64
	if frames <= shortRange && stride == 1 {
		delay = max(tick, minDelay, min(math.Round(slowMotionLength/count), maxDelay))
	} else {
		stride = max(stride, math.Ceil(minDelay/tick))
		delay = min(stride*tick, max(tick, maxDelay))
	}
	delay = min(delay, math.MaxUint16-1)
	return pace{int64(stride), delay, stride * tick / delay}
}

// delayOf rounds so that the errors do not add up.
func (p pace) delayOf(i int) int {
	return int(math.Round(float64(i+1)*p.delay) - math.Round(float64(i)*p.delay))
}

func (p pace) String() string {
	var parts []string
	if math.Abs(p.speed-1) > 0.005 {
		parts = append(parts, text.Number(math.Round(p.speed*1000)/1000)+"× speed")
	}
	if p.stride > 1 {
		parts = append(parts, fmt.Sprintf("1 frame in %d", p.stride))
	}
	return strings.Join(parts, ", ")
}

// GIF writes the ends of some frames as a looping animation, with a camera that stands still.
// A short range keeps every frame, in slow motion. A long one skips frames, and plays at the
// game's speed or faster. The caption says which.
func GIF(ctx context.Context, w io.Writer, r *tape.Recording, frames tape.Range, options Options, progress tape.Progress) error {
	all, ok := r.Frames()
	if !ok {
		return tape.ErrEmpty
	}
	wanted := frames
	frames = (tape.Range{From: max(frames.From, all.From), To: min(frames.To, all.To)})
	if frames.From > frames.To {
		return fmt.Errorf("there is nothing from frame %d to %d: the recording has %v", wanted.From, wanted.To, all)
	}
	s, err := newStudio(r, options)
	if err != nil {
		return err
	}
	s.drawing.Playing = true // so that the legend holds still
	size := s.canvas.image.Rect.Size()
	film := film{studio: s, cursor: r.Cursor(), pace: paceOf(frames.To-frames.From+1, r.Meta().Rate(), size.X*size.Y), progress: progress}
	for frame := frames.From; frame < frames.To; frame += film.pace.stride {
		film.frames = append(film.frames, frame)
	}
	film.frames = append(film.frames, frames.To)
	if err := film.each(ctx, film.scout); err != nil {
		return err
	}
	s.aim()
	if err := film.each(ctx, film.expose); err != nil {
		return err
	}
	film.out.Config = image.Config{Width: size.X, Height: size.Y}
	last := &film.out.Delay[len(film.out.Delay)-1]
	*last = max(*last, lastDelay)
	return gif.EncodeAll(w, &film.out)
}

// A film goes over its frames twice: to aim the camera, and to draw.
type film struct {
	*studio
	cursor   *tape.Cursor
	frames   []int64
	pace     pace
	progress tape.Progress
	done     int64
	reducer  reducer
	out      gif.GIF
}

func (f *film) each(ctx context.Context, do func(context.Context, int) error) error {
	for i, frame := range f.frames {
		if err := cmp.Or(ctx.Err(), f.cursor.SeekNear(tape.EndOf(frame))); err != nil {
			return err
		}
		if err := f.visit(f.cursor); err != nil {
			return err
		}
		if err := do(ctx, i); err != nil {
			return err
		}
		f.done++
		f.progress.Report(f.done, 2*int64(len(f.frames)))
	}
	return nil
}

func (f *film) scout(context.Context, int) error {
	f.include()
	return nil
}

func (f *film) expose(ctx context.Context, i int) error {
	// Trails grow by themselves as the film plays, unless it skips much.
	if i == 0 || f.pace.stride > 2 {
		if err := f.loadTrails(ctx, f.cursor); err != nil {
			return err
		}
	}
	heading := fmt.Sprintf("frame %d", f.frames[i])
	if slices.ContainsFunc(f.cursor.Recording().Missing(), func(lost tape.Range) bool { return lost.Has(f.frames[i]) }) {
		heading += " is lost"
	}
	if note := f.pace.String(); note != "" {
		heading += "  ·  " + note
	}
	f.out.Image = append(f.out.Image, f.reducer.next(f.shoot(heading, f.options.Note)))
	f.out.Delay = append(f.out.Delay, f.pace.delayOf(i))
	f.out.Disposal = append(f.out.Disposal, gif.DisposalNone)
	return nil
}
