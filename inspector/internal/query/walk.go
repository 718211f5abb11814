package query

import (
	"context"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A walker is a cursor with its lens, for a search that can be cancelled.
type walker struct {
	*tape.Cursor
	lens     *roles.Lens
	ctx      context.Context
	progress tape.Progress
	origin   int64
	failure  error
}

// newWalker starts on the last step at or before pos, or else on the first of all.
func newWalker(ctx context.Context, r *tape.Recording, pos tape.Pos, progress tape.Progress) (*walker, error) {
	w := &walker{Cursor: r.Cursor(), ctx: ctx, progress: progress}
	if err := w.SeekNear(pos); err != nil {
		return nil, err
	}
	w.lens, w.origin = roles.NewLens(r), w.Pos().Frame
	return w, ctx.Err()
}

// next moves on. It returns false at the end and after a failure.
func (w *walker) next() bool { return w.move(w.Next) }

// prev moves back. It returns false at the start and after a failure.
func (w *walker) prev() bool { return w.move(w.Prev) }

func (w *walker) move(step func() bool) bool {
	if w.err() != nil {
		return false
	}
	from := w.Pos().Frame
	if !step() {
		return false
	}
	w.lens.Refresh()
	if frame := w.Pos().Frame; frame != from && w.progress != nil {
		if frames, _ := w.Recording().Frames(); frame > from {
			w.progress(frame-w.origin, frames.To-w.origin)
		} else {
			w.progress(w.origin-frame, w.origin-frames.From)
		}
	}
	return true
}

// seek returns to a step that a walker has been on.
func (w *walker) seek(pos tape.Pos) bool {
	return w.move(func() bool { return w.SeekNear(pos) == nil })
}

// err returns the first failure to read, or the context's.
func (w *walker) err() error {
	if w.failure == nil {
		w.failure = w.Err()
	}
	if w.failure == nil {
		w.failure = w.ctx.Err()
	}
	return w.failure
}

// name names an entity as of the current step, even one that the step destroyed.
func (w *walker) name(id value.ID) string { return nameAt(w.Cursor, w.lens, id) }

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

// A worldWalker takes a world along with its cursor.
type worldWalker struct {
	*walker
	world *world.World
}

// newWorldWalker stands just before a frame. Unlike a walker, it refuses one that is not there.
func newWorldWalker(ctx context.Context, r *tape.Recording, frame int64) (worldWalker, error) {
	start := tape.Pos{Frame: frame, Step: -1}
	w, err := newWalker(ctx, r, start, nil)
	if err != nil {
		return worldWalker{}, err
	}
	if err := w.Seek(start); err != nil {
		return worldWalker{}, err
	}
	return w.withWorld(), nil
}

func (w *walker) withWorld() worldWalker {
	model := world.New(w.Cursor, world.Tolerances{})
	model.CountsResidue = true
	model.CatchUp()
	return worldWalker{w, model}
}

// advanceIn reads the next step, unless that is later than a frame.
func (w worldWalker) advanceIn(frame int64) bool {
	if !w.next() {
		return false
	}
	if w.Pos().Frame > frame {
		w.prev()
		return false
	}
	w.world.Advance()
	return true
}
