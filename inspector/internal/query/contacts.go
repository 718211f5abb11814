package query

import (
	"context"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// NextContact finds the first contact in a step after pos. If entities are given, it must name one of them.
func NextContact(ctx context.Context, r *tape.Recording, pos tape.Pos, entities []value.ID, progress tape.Progress) (Event, bool, error) {
	w, err := NewWalker(ctx, r, pos, progress)
	if err != nil {
		return Event{}, false, err
	}
	return w.findContact(pos.Before(w.Pos()) || w.Forward(), w.Forward, entities)
}

// PreviousContact is NextContact for the steps before pos.
func PreviousContact(ctx context.Context, r *tape.Recording, pos tape.Pos, entities []value.ID, progress tape.Progress) (Event, bool, error) {
	w, err := NewWalker(ctx, r, pos, progress)
	if err != nil {
		return Event{}, false, err
	}
	return w.findContact(w.Pos().Before(pos) || w.Back(), w.Back, entities)
}

func (w *Walker) findContact(more bool, move func() bool, entities []value.ID) (Event, bool, error) {
	var named []value.ID
	for ; more; more = move() {
		for events, i := w.Events(), 0; i < events.Len(); i++ {
			e := events.At(i)
			named = w.Lens.Entities(named[:0], e)
			if w.Lens.Kind(e).IsContact() && anyAmong(named, entities) {
				return Detach(w.Cursor, w.Lens, i), true, nil
			}
		}
	}
	return Event{}, false, w.Failure()
}

// FirstHit finds the first Collision after which, in the same frame, both of its bodies are under knockback.
func FirstHit(ctx context.Context, r *tape.Recording, progress tape.Progress) (Event, bool, error) {
	w, err := NewWalker(ctx, r, startOfAll, progress)
	if err != nil {
		return Event{}, false, err
	}
	model := world.Open(w.Cursor)
	for more := true; more; more = w.Forward() {
		model.Advance()
		begun := model.KnockbacksBegun()
		for i := 0; len(begun) > 0 && i < len(model.Contacts); i++ {
			c := &model.Contacts[i]
			if !c.Engine && c.A.IsKnocked() && c.B.IsKnocked() && (slices.Contains(begun, c.A) || slices.Contains(begun, c.B)) {
				return ContactEvent(model, c), true, nil
			}
		}
	}
	return Event{}, false, w.Failure()
}

// ContactEvent copies the event that reported a contact of the world's frame.
func ContactEvent(w *world.World, c *world.Contact) Event {
	e := DetachAt(w.Cursor, w.Lens, w.Steps[c.Step].Pos.Step, w.Steps[c.Step].Name, int(c.Event))
	for i, id := range e.Entities {
		e.Names[i] = w.Name(id)
	}
	return e
}

// InferredEvent words what the world has inferred in its frame as the event that the game might have reported.
func InferredEvent(w *world.World, inference world.Inference) Event {
	at := w.MomentOf(inference.Step)
	e := Event{Pos: at.Pos, Index: -1, System: at.System, Type: inference.Kind.String(), Kind: inference.Kind, Fields: inference.Fields, Inferred: true}
	for _, id := range [...]value.ID{inference.Entity, inference.Other} {
		if id != value.None {
			e.Entities, e.Names = append(e.Entities, id), append(e.Names, w.Name(id))
		}
	}
	e.Description = text.Shorten(e.describe(), longestDescription)
	return e
}
