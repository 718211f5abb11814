package tape

import (
	"context"
	"errors"
	"io"
	"math"

	"github.com/hitstop-go/hitstop/internal/value"
)

// AllFrames is the range that holds every frame.
var AllFrames = Range{math.MinInt64, math.MaxInt64}

// Save writes a recording as a finished file, as far as it has grown.
func Save(ctx context.Context, out io.Writer, r *Recording, progress Progress) error {
	if err := r.Verify(); err != nil {
		return err
	}
	if r.Damage().Any() || len(r.foreignOffsets()) > 0 {
		return Copy(ctx, out, r, AllFrames, progress)
	}
	// The layouts are taken after the chunks' end is fixed, so that they cover all that is copied.
	last := r.chunkHolding(MaxFrame)
	w := NewWriter(ToFile(out), r.Meta())
	if err := w.adopt(ctx, r, last.layouts, last.end, progress); err != nil {
		return err
	}
	return w.Close()
}

// adopt copies a recording's keys and runs up to an offset, byte for byte.
func (w *Writer) adopt(ctx context.Context, r *Recording, layouts []*value.Layout, end int64, progress Progress) error {
	first := r.chunkNumber(0)
	w.catalog.layouts, w.frame = layouts, first.From
	var buffer []byte
	for offset := first.offset; offset < end; {
		stored, err := readRecord(r.src, offset, end, buffer)
		if err := errors.Join(err, ctx.Err(), w.putCatalog(0)); err != nil {
			return err
		}
		if stored.kind == keyRecord || stored.kind == runRecord {
			if err := w.sink.put(stored); err != nil {
				return err
			}
		}
		offset, buffer = offset+stored.size(), stored.payload
		progress.Report(offset, end)
	}
	return nil
}

// Fork starts a new recording with the steps of another up to a cursor, and
// leaves the pipeline ready for the step after, with entities in the slots that place gives.
func Fork(ctx context.Context, sink Sink, at *Cursor, place func(value.ID) Slot) (*Pipeline, error) {
	r, upTo := at.Recording(), at.Pos()
	whole, err := NewExcerpt(r, Range{math.MinInt64, upTo.Frame})
	if err != nil {
		return nil, err
	}
	p := NewPipeline(sink, whole.Meta)
	k := &copier{Pipeline: p}
	p.Place = place
	if view := r.chunkHolding(upTo.Frame); view.number > 0 && !r.Damage().Any() && isPlaced(at.State(), place) {
		err = k.resume(ctx, r, view, upTo)
	} else {
		err = whole.Feed(ctx, stopAt{k, upTo}, nil)
	}
	p.Place = place
	if err := errors.Join(err, p.Sync()); err != nil {
		_ = p.Close() // the fork is abandoned
		return nil, err
	}
	return p, nil
}

func isPlaced(state *State, place func(value.ID) Slot) bool {
	for slot, id := range state.IDs {
		if id != value.None && id != value.World && place(id) != Slot(slot) {
			return false
		}
	}
	return true
}

// resume copies the earlier chunks without decoding them, so that a fork late in a long run is quick.
func (k *copier) resume(ctx context.Context, r *Recording, view chunkView, upTo Pos) error {
	for _, l := range view.layouts {
		if k.layout(l).Index != l.Index {
			return errMalformed
		}
	}
	c := r.Cursor()
	if err := c.Seek(Pos{view.From, 0}); err != nil {
		return err
	}
	k.Place = func(id value.ID) Slot { slot, _ := c.State().Slot(id); return slot }
	var key Step
	c.Before(k.mirror)
	k.Builder.Commit(&key)
	err := k.Do(func(w *Writer) error {
		if err := w.adopt(ctx, r, key.layouts, view.offset, nil); err != nil {
			return err
		}
		defer w.run.reset()
		return w.encoder.step(&w.run, &key)
	})
	for more := true; err == nil && more && !upTo.Before(c.Pos()); more = c.Next() {
		err = k.WriteStep(c)
	}
	return errors.Join(err, c.Err())
}

// stopAt drops the steps after a position.
type stopAt struct {
	*copier
	last Pos
}

func (s stopAt) WriteStep(c *Cursor) error {
	if s.last.Before(c.Pos()) {
		return nil
	}
	return s.copier.WriteStep(c)
}
