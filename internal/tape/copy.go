package tape

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hitstop-go/hitstop/internal/value"
)

// Progress is told how much of some long work is done. It may be nil.
type Progress func(done, total int64)

// Report calls p, if there is one.
func (p Progress) Report(done, total int64) {
	if p != nil {
		p(done, total)
	}
}

// An Excerpt walks a range of frames so that they stand alone: it starts with
// a step that states the whole world.
type Excerpt struct {
	*Cursor
	// Meta describes the excerpt, and names the frames that are missing from it.
	Meta    Meta
	Foreign []Foreign
	frames  Range
	missing []Range
}

// NewExcerpt cuts frames down to those that the recording has.
func NewExcerpt(r *Recording, frames Range) (*Excerpt, error) {
	if err := r.Verify(); err != nil {
		return nil, err
	}
	all, ok := r.Frames()
	if !ok {
		return nil, ErrEmpty
	}
	e := &Excerpt{Cursor: r.Cursor(), Meta: r.Meta(), frames: Range{max(frames.From, all.From), min(frames.To, all.To)}}
	e.Meta.Lost, e.missing = nil, r.Missing()
	for _, lost := range e.missing {
		if lost.Has(e.frames.From) {
			e.frames.From = lost.To + 1
		} else if lost.Has(e.frames.To) {
			e.frames.To = lost.From - 1
		} else if e.frames.Has(lost.From) {
			e.Meta.Lost = append(e.Meta.Lost, lost)
		}
	}
	if e.frames.From > e.frames.To {
		return nil, fmt.Errorf("none of those frames can be read: the recording has %v", all)
	}
	var err error
	e.Foreign, err = r.foreign(frames)
	return e, err
}

// Frames returns the frames that the excerpt covers.
func (e *Excerpt) Frames() Range { return e.frames }

// An ExcerptWriter takes an excerpt's steps.
type ExcerptWriter interface {
	// WriteState writes a step that makes the world equal to state, whatever it was.
	WriteState(frame int64, system string, state *State) error
	// WriteStep writes the cursor's current step.
	WriteStep(c *Cursor) error
}

// Feed gives the excerpt's steps to w.
func (e *Excerpt) Feed(ctx context.Context, w ExcerptWriter, progress Progress) error {
	if err := e.Seek(Pos{e.frames.From, -1}); err != nil {
		return err
	}
	last, more := e.frames.From, true
	if e.Pos().Frame < e.frames.From {
		// In a salvaged file, the state from before a gap is not that of the frame after it.
		if e.Next() && (e.Step().System != StepResync || e.Frame() != e.frames.From) {
			e.Prev()
		}
		if err := w.WriteState(last, StepStart, e.State()); err != nil {
			return err
		}
		more = e.Next()
	}
	for first := true; more && e.Pos().Frame <= e.frames.To; first, more = false, e.Next() {
		step := e.Step()
		var err error
		switch {
		case slices.ContainsFunc(e.Meta.Lost, func(lost Range) bool { return lost.Has(step.Frame) }):
			continue // what is left of a frame that damage cut short
		case step.Step >= 0:
			err = w.WriteStep(e.Cursor)
		case first:
			err = w.WriteState(step.Frame, StepStart, e.State())
		default:
			err = w.WriteState(step.Frame, StepResync, e.State())
		}
		if err := errors.Join(err, e.Err(), ctx.Err()); err != nil {
			return err
		}
		last = step.Frame
		progress.Report(last-e.frames.From, e.frames.To-e.frames.From)
	}
	if err := cmp.Or(e.Err(), e.newlyLost()); err != nil || last == e.frames.To {
		return err
	}
	// Nothing happened in the last frames; an empty step keeps them in the file.
	if err := e.Seek(EndOf(e.frames.To)); err != nil {
		return err
	}
	return w.WriteState(e.frames.To, StepFrame, e.State())
}

// newlyLost reports damage that checksums did not show, and that Meta therefore fails to name.
func (e *Excerpt) newlyLost() error {
	for _, lost := range e.Recording().Missing() {
		if lost.From <= e.frames.To && lost.To >= e.frames.From && !slices.Contains(e.missing, lost) {
			return fmt.Errorf("%w; copy the frames on either side separately", &LostError{lost})
		}
	}
	return nil
}

// Copy writes some frames of a recording as a new file, leaving out any damage.
func Copy(ctx context.Context, out io.Writer, r *Recording, frames Range, progress Progress) error {
	excerpt, err := NewExcerpt(r, frames)
	if err != nil {
		return err
	}
	p := NewPipeline(ToFile(out), excerpt.Meta)
	_ = p.Do(func(w *Writer) error { w.Keep(excerpt.Foreign); return nil }) // nothing can have failed yet
	if err := excerpt.Feed(ctx, &copier{Pipeline: p}, progress); err != nil {
		_ = p.Close() // the file is abandoned
		return err
	}
	return p.Close()
}

// A copier writes one recording's steps into another.
type copier struct {
	*Pipeline
	layouts []*value.Layout // ours, by the source's index
	slots   []Slot          // ours, by the source's
}

func (k *copier) layout(source *value.Layout) *value.Layout {
	k.layouts = extend(k.layouts, source.Index+1)
	if k.layouts[source.Index] == nil {
		// The source has already passed the same checks and limits.
		k.layouts[source.Index] = must(k.Layout(source.Name, source.IsEvent, source.Shape))
	}
	return k.layouts[source.Index]
}

func (k *copier) enter(life Life) {
	k.slots = extend(k.slots, int(life.Slot)+1)
	k.slots[life.Slot] = k.Entity(life.ID)
}

func (k *copier) mirror(state *State) {
	for slot, id := range k.State().IDs {
		if _, alive := state.Slot(id); !alive {
			k.Destroy(Slot(slot))
		}
	}
	for slot, id := range state.IDs {
		if id != value.None {
			k.enter(Life{Slot(slot), id})
		}
	}
	keep := map[*value.Layout]Bits{}
	for t := range state.tables() {
		l := k.layout(t.Layout)
		column, kept := k.Column(l), keep[l]
		for slot := range t.Present.All() {
			column.Set(k.slots[slot], t.Row(slot))
			kept.Add(k.slots[slot])
		}
		keep[l] = kept
	}
	for _, column := range k.columns {
		column.Retain(keep[column.layout])
		if !keep[column.layout].Has(WorldSlot) {
			column.Remove(WorldSlot)
		}
	}
}

func (k *copier) WriteState(frame int64, system string, state *State) error {
	k.mirror(state)
	k.Commit(frame, system, 0)
	if system == StepFrame {
		k.EndFrame()
	}
	return k.Err()
}

func (k *copier) WriteStep(c *Cursor) error {
	step, state := c.Step(), c.State()
	k.slots = extend(k.slots, 1)
	for _, life := range step.Died {
		k.Destroy(k.slots[life.Slot])
	}
	for i := range step.Changes {
		column := k.Column(k.layout(step.Changes[i].Layout))
		for _, slot := range step.Changes[i].Removed {
			column.Remove(k.slots[slot])
		}
	}
	for _, life := range step.Born {
		k.enter(life)
	}
	for i := range step.Changes {
		change := &step.Changes[i]
		column, t := k.Column(k.layout(change.Layout)), state.Tables[change.Layout.Index]
		for _, slots := range [][]Slot{change.Added.Slots, change.Changed.Slots} {
			for _, slot := range slots {
				column.Set(k.slots[slot], t.Row(slot))
			}
		}
	}
	for event := range c.Events().All() {
		row := k.Emit(k.layout(event.Layout), event.ID(), event.Cause())
		copy(row.Words, event.Row.Words)
		copy(row.Blobs, event.Row.Blobs)
	}
	k.Commit(step.Frame, step.System, step.Nanos)
	if c.EndsFrame() {
		k.EndFrame()
	}
	return k.Err()
}
