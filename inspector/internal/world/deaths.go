package world

import (
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// RememberedDeaths is how many of the latest deaths are sure to be remembered.
const RememberedDeaths = 1 << 16

// A Death is the end of an entity.
type Death struct {
	Moment
	// Step is a place in the Steps of its frame.
	Step int
	// Name is what a sentence called the entity, and Label the game's own word for it.
	Name, Label string
}

// deadEntities holds the latest deaths in two generations, so that memory stays bounded.
type deadEntities struct {
	recent, older map[value.ID]*Entity
}

// Departed returns the entity that last had an id, if that has died and the id is not in use again. Otherwise it is nil.
func (w *World) Departed(id value.ID) *Entity {
	if e := w.dead.recent[id]; e != nil {
		return e
	}
	return w.dead.older[id]
}

// AnyDeparted reports whether any entity has died.
func (w *World) AnyDeparted() bool { return w.dead.recent != nil }

func (d *deadEntities) forget(id value.ID) {
	delete(d.recent, id)
	delete(d.older, id)
}

func (w *World) noteDeaths(step *tape.Step) {
	if len(step.Died) == 0 {
		return
	}
	d := &w.dead
	if d.recent == nil || len(d.recent) >= RememberedDeaths {
		d.recent, d.older = map[value.ID]*Entity{}, d.recent
	}
	w.Cursor.Before(func(state *tape.State) {
		for _, life := range step.Died {
			if e := w.entities[life.Slot]; e != nil {
				e.Death = &Death{w.MomentOf(w.StepNow()), w.StepNow(), w.Lens.Name(state, life.ID), w.Lens.Label(state, life.Slot)}
				d.recent[life.ID] = e
			}
		}
	})
}
