package query

import (
	"context"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Walker is a cursor with its lens, for a search that can be cancelled.
type Walker struct {
	*tape.Cursor
	Lens     *roles.Lens
	ctx      context.Context
	progress tape.Progress
	origin   int64
	failure  error
}

// NewWalker starts on the last step at or before pos, or else on the first of all.
func NewWalker(ctx context.Context, r *tape.Recording, pos tape.Pos, progress tape.Progress) (*Walker, error) {
	w := &Walker{Cursor: r.Cursor(), ctx: ctx, progress: progress}
	if err := w.SeekNear(pos); err != nil {
		return nil, err
	}
	w.Lens, w.origin = roles.NewLens(r), w.Pos().Frame
	return w, ctx.Err()
}

// Forward moves on. It returns false at the end and after a failure.
func (w *Walker) Forward() bool { return w.move(w.Next) }

// Back moves back. It returns false at the start and after a failure.
func (w *Walker) Back() bool { return w.move(w.Prev) }

func (w *Walker) move(step func() bool) bool {
	if w.Failure() != nil {
		return false
	}
	from := w.Pos().Frame
	if !step() {
		return false
	}
	w.Lens.Refresh()
	if frame := w.Pos().Frame; frame != from && w.progress != nil {
		if frames, _ := w.Recording().Frames(); frame > from {
			w.progress(frame-w.origin, frames.To-w.origin)
		} else {
			w.progress(w.origin-frame, w.origin-frames.From)
		}
	}
	return true
}

// Return goes back to a step that a walker has been on.
func (w *Walker) Return(pos tape.Pos) bool {
	return w.move(func() bool { return w.SeekNear(pos) == nil })
}

// Failure returns the first failure to read, or the context's.
func (w *Walker) Failure() error {
	if w.failure == nil {
		w.failure = w.Err()
	}
	if w.failure == nil {
		w.failure = w.ctx.Err()
	}
	return w.failure
}

// NameOf names an entity as of the current step, even one that the step destroyed.
func (w *Walker) NameOf(id value.ID) string { return nameAt(w.Cursor, w.Lens, id) }

func nameAt(c *tape.Cursor, lens *roles.Lens, id value.ID) string {
	name := lens.Name(c.State(), id)
	if _, alive := c.State().Slot(id); !alive && hasLife(c.Step().Died, id) {
		c.Before(func(s *tape.State) { name = lens.Name(s, id) })
	}
	return name
}

func hasLife(lives []tape.Life, id value.ID) bool {
	for _, life := range lives {
		if life.ID == id {
			return true
		}
	}
	return false
}

// touches reports whether the cursor's step wrote anything of an entity, or began or ended its life.
func touches(c *tape.Cursor, id value.ID) bool {
	if slot, alive := c.State().Slot(id); alive {
		return c.Step().Touches(slot)
	}
	return hasLife(c.Step().Died, id)
}

// startOfAll is before every step.
var startOfAll = tape.Pos{Frame: -tape.MaxFrame - 1}
