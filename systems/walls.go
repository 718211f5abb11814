package systems

import (
	"cmp"
	"iter"
	"slices"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
)

// stillWalls indexes the solids once, so that those which stay put cost nothing a frame.
// It is only a cache: no result depends on whether a solid is in the index or loose.
type stillWalls struct {
	index bodyIndex
	place []int32 // by slot: 1 + the position in index, or 0
	// loose has the solids that have changed or come since the index was built, and arrivals counts the latter.
	loose    map[int]ecs.Entity
	arrivals int

	transforms, colliders, solids ecs.Mark
}

// refresh catches up with the world.
func (w *stillWalls) refresh(g *game) {
	w.place = append(w.place, make([]int32, len(g.world.Slots())-len(w.place))...)
	for slot, e := range g.transforms.Changed(&w.transforms) {
		w.review(g, slot, e)
	}
	for slot, e := range g.colliders.Changed(&w.colliders) {
		w.review(g, slot, e)
	}
	for slot, e := range g.solids.Changed(&w.solids) {
		w.review(g, slot, e)
	}
	// Building again is worth it once the arrivals are a fair part of all the walls.
	const wallsPerArrival = 64
	if w.arrivals*wallsPerArrival > len(w.index.bodies) {
		w.rebuild(g)
	}
}

func (w *stillWalls) review(g *game, slot int, e ecs.Entity) {
	place, solid := w.place[slot], g.solids.Has(e)
	switch {
	case place == 0 && !solid:
		delete(w.loose, slot)
	case place == 0:
		if w.loose[slot] != e {
			w.loose[slot] = e
			w.arrivals++
		}
	default:
		indexed := &w.index.bodies[place-1]
		if now, ok := g.bodyOf(e); ok && now == *indexed {
			return
		}
		if indexed.entity, w.place[slot] = 0, 0; solid {
			w.loose[slot] = e
		}
	}
}

func (w *stillWalls) rebuild(g *game) {
	w.index.reset()
	w.loose, w.arrivals = map[int]ecs.Entity{}, 0
	for e := range g.solids.ReadAll() {
		if w.index.add(g, e) {
			w.place[e.Slot()] = int32(len(w.index.bodies))
		} else {
			w.loose[e.Slot()] = e
		}
	}
	w.index.build()
}

// along visits the indexed walls, and then the bodies of another index, that a shape may meet on a move.
func (w *stillWalls) along(shape geom.Shape, move geom.Vec, others *bodyIndex) iter.Seq[*body] {
	return func(yield func(*body) bool) {
		for _, index := range [...]*bodyIndex{&w.index, others} {
			for _, i := range index.along(shape, move) {
				if b := &index.bodies[i]; b.entity != 0 && !yield(b) {
					return
				}
			}
		}
	}
}

// overlaps appends the collisions of some bodies with the indexed walls, in order.
func (w *stillWalls) overlaps(found []Collision, of *bodyIndex) []Collision {
	for i := 0; i < len(of.bodies) && len(w.index.bodies) > 0; i++ {
		box := of.boxes[i]
		if of.bodies[i].solid || !isFinite(box) {
			continue
		}
		w.index.found = w.index.grid.Query(box, w.index.found[:0])
		for _, j := range w.index.found {
			a, b := &of.bodies[i], &w.index.bodies[j]
			if b.entity < a.entity {
				a, b = b, a
			}
			if c, ok := collide(a, b); ok && a.entity != 0 {
				found = append(found, c)
				refusePile(len(found), a)
			}
		}
	}
	slices.SortFunc(found, byEntities)
	return found
}

func byEntities(a, b Collision) int { return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B)) }
