package systems

import (
	"slices"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
)

type collisionSystem struct {
	*game
	entities []ecs.Entity
	index    bodyIndex
}

func (s *collisionSystem) run() {
	s.entities = s.entities[:0]
	for e := range s.colliders.ReadAll() {
		s.entities = append(s.entities, e)
	}
	slices.Sort(s.entities) // once slots are reused, their order is not that of the ids
	s.index.reset()
	for _, e := range s.entities {
		s.index.add(s.game, e)
	}
	s.index.build()
	for _, pair := range s.index.grid.Pairs() {
		a, b := &s.index.bodies[pair.I], &s.index.bodies[pair.J]
		if !a.meets(b) {
			continue
		}
		if mtv, overlap := geom.MTV(a.shape, b.shape); overlap {
			s.collisions.Emit(0, Collision{a.entity, b.entity, mtv})
		}
	}
}
