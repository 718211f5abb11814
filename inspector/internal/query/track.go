package query

import (
	"context"
	"sort"
	"sync"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// mostCells bounds the memory of a plot or a timeline lane.
const mostCells = 1 << 15

// A Span is the stretch of steps that a bucket sums up, both ends included.
type Span struct{ From, To tape.Pos }

func (s Span) span() Span { return s }

// A cell sums up a span, and can take in the one that follows it.
type cell[C any] interface {
	span() Span
	merged(later C) C
}

// A track holds cells in order of time, and coarsens them so as to stay within mostCells.
type track[C cell[C]] struct {
	cells []C
	// width is how many frames a cell may cover. At 0 each sample has its own.
	width int64
}

func (t *track[C]) add(c C) {
	t.cells = t.appended(t.cells, c)
	for len(t.cells) > mostCells {
		t.width = max(2*t.width, 1)
		coarse := t.cells[:0]
		for _, c := range t.cells {
			coarse = t.appended(coarse, c)
		}
		t.cells = coarse
	}
}

func (t *track[C]) appended(cells []C, c C) []C {
	last := len(cells) - 1
	// For a power of two, masking rounds down on both sides of zero.
	if t.width > 0 && last >= 0 && cells[last].span().From.Frame&-t.width == c.span().From.Frame&-t.width {
		cells[last] = cells[last].merged(c)
		return cells
	}
	return append(cells, c)
}

// within returns the cells that reach into some frames. It shares the track's memory.
func (t *track[C]) within(from, to int64) []C {
	cells := t.cells[sort.Search(len(t.cells), func(i int) bool { return t.cells[i].span().To.Frame >= from }):]
	return cells[:sort.Search(len(cells), func(i int) bool { return cells[i].span().From.Frame > to })]
}

// reduce copies cells into at most n buckets that share the frames from..to
// evenly. If there are no more cells than that, each is its own bucket.
func reduce[C cell[C]](from, to int64, n int, runs ...[]C) (buckets []C) {
	total := 0
	for _, run := range runs {
		total += len(run)
	}
	if n <= 0 || from > to {
		return nil
	}
	from, to = max(from, -tape.MaxFrame), min(to, tape.MaxFrame)
	width, current := max((to-from)/int64(n)+1, 1), int64(-1)
	for _, run := range runs {
		for _, c := range run {
			index := (max(c.span().From.Frame, from) - from) / width
			if total > n && index == current {
				buckets[len(buckets)-1] = buckets[len(buckets)-1].merged(c)
			} else {
				buckets, current = append(buckets, c), index
			}
		}
	}
	return buckets
}

// A follower visits each step of some frames once, however often it is resumed as the recording grows.
type follower struct {
	mu     sync.Mutex
	cursor *tape.Cursor
	lens   *roles.Lens
	frames tape.Range
}

func newFollower(r *tape.Recording, frames tape.Range) *follower {
	return &follower{cursor: r.Cursor(), lens: roles.NewLens(r), frames: frames}
}

// follow visits the steps that it has not yet seen.
func (f *follower) follow(ctx context.Context, progress tape.Progress, visit func()) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	c := f.cursor
	have, ok := c.Recording().Frames()
	if !ok || have.To < f.frames.From {
		return nil
	}
	first, last := max(have.From, f.frames.From), min(have.To, f.frames.To)
	if !c.Placed() && first > have.From {
		if err := c.SeekNear(tape.EndOf(first - 1)); err != nil {
			return err
		}
	}
	for ctx.Err() == nil && (!c.Placed() || c.Pos().Frame <= f.frames.To) && c.Next() {
		if pos := c.Pos(); f.frames.Has(pos.Frame) {
			if pos.Step == 0 {
				progress.Report(min(pos.Frame, last)-first, last-first)
			}
			f.lens.Refresh()
			visit()
			if c.Err() != nil {
				break
			}
		}
	}
	if err := c.Err(); err != nil {
		return err
	}
	return ctx.Err()
}
