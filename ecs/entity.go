package ecs

import (
	"fmt"
	"slices"
)

// Entity identifies one thing in a World. Zero means none.
//
// Its value is generation*10,000,000 + slot, so that people can read it. The first
// ids are 1, 2, 3; ids only rise and are never reused, though slots are.
type Entity uint64

const (
	slotsPerGeneration = 10_000_000
	// spareSlots keeps a small world from starting a new generation every few spawns.
	spareSlots = 1024
)

// MaxEntities is the most entities that a World holds at once.
const MaxEntities = 4_000_000

// EntityID returns e as a number. Recorders know an entity field by this method.
func (e Entity) EntityID() uint64 { return uint64(e) }

// Slot returns the entity's index in [World.Slots] and in every [Column].
func (e Entity) Slot() int { return int(e % slotsPerGeneration) }

// Spawn creates an entity with no components. It panics beyond [MaxEntities].
func (w *World) Spawn() Entity {
	if w.live >= MaxEntities {
		panic(fmt.Sprintf("ecs: more than the limit of %d entities", MaxEntities))
	}
	// Next-fit needs no free list: the last id is the allocator's whole state. At
	// least a fifth of the slots below the limit are free, so the search is short.
	limit := spareSlots + w.live*5/4
	for e := w.counters.LastEntity + 1; ; e++ {
		if e.Slot() > limit {
			e += Entity(slotsPerGeneration - e.Slot() + 1)
		}
		if slot := e.Slot(); slot != 0 && w.occupant(slot) == 0 {
			w.occupy(e)
			return e
		}
	}
}

// Place creates an entity with a given id, to restore a saved world. Later spawns get higher ids.
func (w *World) Place(e Entity) error {
	switch slot := e.Slot(); {
	case slot == 0 || slot > spareSlots+MaxEntities*5/4 || e >= 1<<63:
		return fmt.Errorf("%d is not a possible entity id", e)
	case w.occupant(slot) == e:
		return fmt.Errorf("entity %d already exists", e)
	case w.occupant(slot) != 0:
		return fmt.Errorf("entity %d needs the slot that entity %d holds", e, w.occupant(slot))
	case w.live >= MaxEntities:
		return fmt.Errorf("more than the limit of %d entities", MaxEntities)
	}
	w.occupy(e)
	return nil
}

func (w *World) occupant(slot int) Entity {
	if slot < len(w.slots) {
		return w.slots[slot]
	}
	return 0
}

func (w *World) occupy(e Entity) {
	w.slots = extend(w.slots, (e.Slot()/blockSize+1)*blockSize)
	w.slots[e.Slot()] = e
	w.counters.LastEntity = max(w.counters.LastEntity, e)
	w.live++
	w.version++
}

// Destroy removes an entity and its components at once. It does nothing if e is not alive.
func (w *World) Destroy(e Entity) {
	if !w.Alive(e) {
		return
	}
	for _, column := range w.columns {
		column.Remove(e)
	}
	w.slots[e.Slot()] = 0
	w.live--
	w.version++
}

// Alive reports whether e exists.
func (w *World) Alive(e Entity) bool { return e != 0 && w.occupant(e.Slot()) == e }

// Len returns the number of entities.
func (w *World) Len() int { return w.live }

// Slots returns the entity in each slot, zero where it is free. The slice is the
// world's own: do not change it, and ask again after a spawn.
func (w *World) Slots() []Entity { return w.slots }

// SlotsVersion returns a number that rises whenever an entity is created or destroyed.
func (w *World) SlotsVersion() uint64 { return w.version }

// extend pads s with zeros to at least length n.
func extend[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	grown := slices.Grow(s, n-len(s))[:n]
	clear(grown[len(s):])
	return grown
}
