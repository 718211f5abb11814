package query

import (
	"context"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// NextContact finds the first contact in a step after pos. If entities are given, it must name one of them.
func NextContact(ctx context.Context, r *tape.Recording, pos tape.Pos, entities []value.ID, progress tape.Progress) (Event, bool, error) {
	w, err := newWalker(ctx, r, pos, progress)
	if err != nil {
		return Event{}, false, err
	}
	return w.findContact(pos.Before(w.Pos()) || w.next(), w.next, entities)
}

// PreviousContact is NextContact for the steps before pos.
func PreviousContact(ctx context.Context, r *tape.Recording, pos tape.Pos, entities []value.ID, progress tape.Progress) (Event, bool, error) {
	w, err := newWalker(ctx, r, pos, progress)
	if err != nil {
		return Event{}, false, err
	}
	return w.findContact(w.Pos().Before(pos) || w.prev(), w.prev, entities)
}

func isContact(kind roles.EventKind) bool {
	return kind == roles.Collision || kind == roles.EngineContact
}

func (w *walker) findContact(more bool, move func() bool, entities []value.ID) (Event, bool, error) {
	var named []value.ID
	for ; more; more = move() {
		for events, i := w.Events(), 0; i < events.Len(); i++ {
			e := events.At(i)
			if named = w.lens.Entities(named[:0], e); isContact(w.lens.Kind(e)) && anyAmong(named, entities) {
				return Detach(w.Cursor, w.lens, i), true, nil
			}
		}
	}
	return Event{}, false, w.err()
}

// FirstHit finds the first Collision after which, in the same frame, both of its bodies are under knockback.
func FirstHit(ctx context.Context, r *tape.Recording, progress tape.Progress) (Event, bool, error) {
	w, err := newWalker(ctx, r, startOfAll, progress)
	if err != nil {
		return Event{}, false, err
	}
	for more := true; more; more = w.next() {
		begun := knockbacksBegun(w.Cursor, w.lens)
		for step := 0; len(begun) > 0 && step <= w.Pos().Step; step++ {
			for events, i := w.EventsOf(step), 0; i < events.Len(); i++ {
				if w.isHit(events.At(i), begun) {
					return detach(w.Cursor, w.lens, step, w.FrameSteps()[step].System, i), true, nil
				}
			}
		}
	}
	return Event{}, false, w.err()
}

// isHit reports whether e is a collision of two bodies under knockback, of which one has just begun.
func (w *walker) isHit(e tape.Event, begun []tape.Slot) bool {
	contact, ok := w.lens.Contact(e)
	if !ok || w.lens.Kind(e) != roles.Collision {
		return false
	}
	fresh := false
	for _, id := range [...]value.ID{contact.A, contact.B} {
		slot, alive := w.State().Slot(id)
		if !alive || !knockIn(w.Cursor, w.lens, w.State(), slot).Running {
			return false
		}
		_, began := slices.BinarySearch(begun, slot)
		fresh = fresh || began
	}
	return fresh
}

func knockIn(c *tape.Cursor, lens *roles.Lens, s *tape.State, slot tape.Slot) world.Knock {
	return (&world.Reader{Lens: lens}).KnockIn(s, slot, 1/c.Recording().Meta().Rate())
}

// knockbacksBegun lists, in rising order, the slots whose knockback the cursor's step began.
func knockbacksBegun(c *tape.Cursor, lens *roles.Lens) (begun []tape.Slot) {
	step := c.Step()
	slots := written(step, lens, roles.SetOf(roles.KnockbackVelocity, roles.KnockbackTime))
	if len(slots) == 0 || step.IsFresh() {
		return nil
	}
	old := make([]world.Knock, len(slots))
	c.Before(func(s *tape.State) {
		for i, slot := range slots {
			if !step.Births(slot) {
				old[i] = knockIn(c, lens, s, slot)
			}
		}
	})
	for i, slot := range slots {
		if now := knockIn(c, lens, c.State(), slot); now.Replaces(&old[i]) {
			begun = append(begun, slot)
		}
	}
	return begun
}
