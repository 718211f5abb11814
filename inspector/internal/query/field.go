package query

import (
	"context"
	"slices"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Field is a path such as "Health.hp" in one entity, or in value.World for a
// resource. The empty path is the whole entity.
type Field struct {
	Entity value.ID
	Path   string
}

func (f Field) read(s *tape.State) value.Value {
	slot, alive := s.Slot(f.Entity)
	switch {
	case !alive:
		return value.Value{}
	case f.Path == "":
		return s.Components(slot)
	}
	return s.Get(slot, f.Path)
}

// A Change is a step that gave a field another value.
type Change struct {
	Pos    tape.Pos
	System string
	// Old is absent when the step added the field, and New when it removed it.
	Old, New value.Value
	// Fresh is set when the step states the world anew. The real writer and Old are then unknown.
	Fresh bool
}

// changeIn returns what the cursor's step did to a field, if anything.
func changeIn(c *tape.Cursor, id value.ID, path string) (Change, bool) {
	field, step := Field{id, path}, c.Step()
	if !step.IsFresh() && !mayWrite(c, field) {
		return Change{}, false
	}
	change := Change{Pos: step.Pos, System: step.System, New: field.read(c.State()), Fresh: step.IsFresh()}
	if !change.Fresh {
		c.Before(func(s *tape.State) { change.Old = field.read(s) })
	}
	return change, !value.Equal(change.Old, change.New)
}

// mayWrite reports whether the cursor's step touched the field's component.
func mayWrite(c *tape.Cursor, f Field) bool {
	slot, alive := c.State().Slot(f.Entity)
	if !alive || f.Path == "" || c.Step().Births(slot) {
		return touches(c, f.Entity)
	}
	return slices.ContainsFunc(c.Step().Changes, func(change tape.Change) bool {
		_, inside := tape.CutComponent(f.Path, change.Layout.Name)
		return inside && change.Touches(slot)
	})
}

// LastWrite finds the step that gave a field the value that it has at pos. That may be pos itself.
func LastWrite(ctx context.Context, r *tape.Recording, f Field, pos tape.Pos, progress tape.Progress) (Change, bool, error) {
	w, err := NewWalker(ctx, r, pos, progress)
	if err != nil || pos.Before(w.Pos()) {
		return Change{}, false, err
	}
	change, found := w.lastWrite(f)
	return change, found, w.Failure()
}

// PreviousChange finds the last change to a field before pos.
func PreviousChange(ctx context.Context, r *tape.Recording, f Field, pos tape.Pos, progress tape.Progress) (Change, bool, error) {
	w, err := NewWalker(ctx, r, pos, progress)
	if err != nil {
		return Change{}, false, err
	}
	if !w.Pos().Before(pos) && !w.Back() {
		return Change{}, false, w.Failure()
	}
	change, found := w.lastWrite(f)
	return change, found, w.Failure()
}

// NextChange finds the first change to a field after pos.
func NextChange(ctx context.Context, r *tape.Recording, f Field, pos tape.Pos, progress tape.Progress) (Change, bool, error) {
	w, err := NewWalker(ctx, r, pos, progress)
	if err != nil {
		return Change{}, false, err
	}
	var old value.Value
	more := true
	if !pos.Before(w.Pos()) {
		old = f.read(w.State())
		more = w.Forward()
	}
	for ; more; more = w.Forward() {
		if step := w.Step(); step.IsFresh() || mayWrite(w.Cursor, f) {
			if now := f.read(w.State()); !value.Equal(old, now) {
				return Change{step.Pos, step.System, old, now, step.IsFresh()}, true, nil
			}
		}
	}
	return Change{}, false, w.Failure()
}

// lastWrite walks back from the current step, itself included, to one that changed the field.
func (w *Walker) lastWrite(f Field) (Change, bool) {
	for more := true; more; more = w.Back() {
		if change, ok := changeIn(w.Cursor, f.Entity, f.Path); ok {
			return change, true
		}
		if slot, alive := w.State().Slot(f.Entity); alive && !w.Step().IsFresh() && w.Step().Births(slot) {
			break
		}
	}
	return Change{}, false
}
