package world

import (
	"iter"
	"slices"

	"github.com/hitstop-go/hitstop/internal/plane"
)

// A space knows what is where. Bodies at rest are indexed once, and so cost nothing a frame.
// The loose ones, which have changed of late, are indexed again when asked for after a change.
type space struct {
	shelves [shelfCount]shelf
	// changed lists the entities that this frame has moved, reshaped, made or destroyed.
	changed []*Entity
	found   []int
	near    []*Entity
	// movers indexes all colliders that are not solid, for NearPairs.
	movers shelf
	// era counts the times that the shelves were filled anew, from 1.
	era uint32
}

const (
	solidShelf = 1 << iota
	looseShelf
	shelfCount
)

// restFrames is how long a loose body must be at rest before it is worth indexing with the others.
const restFrames = 64

type shelf struct {
	entities []*Entity
	index    plane.Index
	indexed  bool
}

// A place is where an entity is shelved. Shelves may still list one that has gone elsewhere.
type place struct {
	changed Tick
	// shelf counts from 1, and slot is the entity's place on it.
	shelf uint8
	slot  int32
}

// A neighborhood is the solids at rest in an area round a body, so that it need not look for them again until it leaves.
type neighborhood struct {
	area   plane.Bounds
	era    uint32
	solids []neighbor
}

// largestNeighborhood is in lengths of the body. One that held all that a teleport swept would be slow to go through from then on.
const largestNeighborhood = 4

type neighbor struct {
	area  plane.Bounds
	solid *Entity
}

func shelfFor(e *Entity) (kind uint8) {
	if e.Solid {
		return solidShelf
	}
	return 0
}

func (s *space) put(e *Entity, kind uint8) {
	on := &s.shelves[kind]
	e.place.shelf, e.place.slot = kind+1, int32(len(on.entities))
	on.entities, on.indexed = append(on.entities, e), false
}

func (s *space) holds(kind uint8, slot int, e *Entity) bool {
	return e.place.shelf == kind+1 && int(e.place.slot) == slot && !e.Dead
}

// index shelves all the entities as being at rest.
func (s *space) index(entities []*Entity) {
	s.era++
	for i := range s.shelves {
		s.shelves[i].entities, s.shelves[i].indexed = nil, false
	}
	for _, e := range entities {
		if e != nil && e.Placed {
			s.put(e, shelfFor(e))
		}
	}
}

func (s *space) leave(e *Entity) { e.place.shelf = 0 }

// touch must follow any change to a body.
func (s *space) touch(e *Entity, now Tick) {
	if e.place.changed != now {
		e.place.changed, s.changed = now, append(s.changed, e)
	}
	if kind := shelfFor(e) | looseShelf; e.place.shelf == kind+1 {
		s.shelves[kind].indexed = false
	} else if e.Placed && !e.Dead {
		s.put(e, kind)
	}
}

// nextFrame clears the shelves of what has left them, and lets bodies settle, whenever that would pay.
func (s *space) nextFrame(w *World) {
	s.changed = s.changed[:0]
	if w.Tick%restFrames != 0 {
		return
	}
	idle := 0
	for _, kind := range [...]uint8{looseShelf, looseShelf | solidShelf} {
		for _, e := range s.shelves[kind].entities {
			if e.Dead || e.place.changed+restFrames < w.Tick {
				idle++
			}
		}
	}
	if idle*restFrames > len(w.entities) {
		s.index(w.entities)
	}
}

func (s *space) find(kind uint8, area plane.Bounds, into []*Entity) []*Entity {
	on := &s.shelves[kind]
	if len(on.entities) == 0 {
		return into
	}
	if !on.indexed {
		on.index.Reset()
		for _, e := range on.entities {
			on.index.Add(e.SweptArea())
		}
		on.indexed = true
	}
	s.found = on.index.Find(area, s.found[:0])
	for _, slot := range s.found {
		if e := on.entities[slot]; s.holds(kind, slot, e) {
			into = append(into, e)
		}
	}
	return into
}

// SolidsIn appends the living solids that touch an area, or did so earlier in the frame. It may add some that are near.
func (w *World) SolidsIn(area plane.Bounds, into []*Entity) []*Entity {
	return w.space.find(solidShelf|looseShelf, area, w.space.find(solidShelf, area, into))
}

// SolidsNear is SolidsIn for an area at a body. It is quicker when asked frame after frame.
func (w *World) SolidsNear(e *Entity, area plane.Bounds, into []*Entity) []*Entity {
	s, n := &w.space, &e.neighborhood
	if e.Collider == nil || area.LongerSide() > largestNeighborhood*e.Bounds.LongerSide() {
		return w.SolidsIn(area, into)
	}
	if n.era != s.era || !n.area.Holds(area) {
		n.era, n.area, n.solids = s.era, area.Grown(e.Side), n.solids[:0]
		s.near = s.find(solidShelf, n.area, s.near[:0])
		for _, solid := range s.near {
			n.solids = append(n.solids, neighbor{solid.Area(), solid})
		}
	}
	for i := range n.solids {
		if near := &n.solids[i]; near.area.Touches(area) && near.solid.place.shelf == solidShelf+1 && !near.solid.Dead {
			into = append(into, near.solid)
		}
	}
	return s.find(solidShelf|looseShelf, area, into)
}

// OthersIn is SolidsIn for the placed entities that are not solid, with or without a collider.
func (w *World) OthersIn(area plane.Bounds, into []*Entity) []*Entity {
	return w.space.find(looseShelf, area, w.space.find(0, area, into))
}

// In is SolidsIn and then OthersIn.
func (w *World) In(area plane.Bounds, into []*Entity) []*Entity {
	return w.OthersIn(area, w.SolidsIn(area, into))
}

// Changed lists the entities that this frame has moved, reshaped, made or destroyed.
func (w *World) Changed() []*Entity { return w.space.changed }

// NearPairs yields the pairs whose bounds touch now, the first of which is not solid. Those in Piles are left out.
func (w *World) NearPairs() iter.Seq2[*Entity, *Entity] {
	return func(yield func(a, b *Entity) bool) {
		w.Piles()
		s, movers := &w.space, &w.space.movers
		movers.entities = movers.entities[:0]
		movers.index.Reset()
		for _, kind := range [...]uint8{0, looseShelf} {
			for slot, e := range s.shelves[kind].entities {
				if e.Collider != nil && !e.Piled && s.holds(kind, slot, e) {
					movers.entities = append(movers.entities, e)
					movers.index.Add(e.Area())
				}
			}
		}
		for _, p := range movers.index.Pairs() {
			a, b := movers.entities[p.I], movers.entities[p.J]
			if b.Slot < a.Slot {
				a, b = b, a
			}
			if !yield(a, b) {
				return
			}
		}
		var solids []*Entity
		for _, e := range movers.entities {
			solids = slices.DeleteFunc(w.SolidsNear(e, e.Area(), solids[:0]), func(s *Entity) bool { return s.Collider == nil || s.Piled })
			for _, solid := range solids {
				if !yield(e, solid) {
					return
				}
			}
		}
	}
}
