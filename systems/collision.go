package systems

import (
	"slices"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
)

type collisionSystem struct {
	*game
	entities  []ecs.Entity
	index     bodyIndex // of all but the still walls
	withWalls []Collision
}

func (s *collisionSystem) run() {
	s.indexBodies()
	s.withWalls = s.walls.overlaps(s.withWalls[:0], &s.index)
	waiting := s.withWalls
	for _, pair := range s.index.grid.Pairs() {
		if c, ok := collide(&s.index.bodies[pair.I], &s.index.bodies[pair.J]); ok {
			for ; len(waiting) > 0 && byEntities(waiting[0], c) < 0; waiting = waiting[1:] {
				s.collisions.Emit(0, waiting[0])
			}
			s.collisions.Emit(0, c)
		}
	}
	for _, c := range waiting {
		s.collisions.Emit(0, c)
	}
}

func (s *collisionSystem) indexBodies() {
	s.walls.refresh(s.game)
	s.entities = s.entities[:0]
	for e := range ecs.Without(s.colliders, s.solids) {
		s.entities = append(s.entities, e)
	}
	for _, e := range s.walls.loose {
		s.entities = append(s.entities, e)
	}
	slices.Sort(s.entities) // once slots are reused, their order is not that of the ids
	s.index.reset()
	for _, e := range s.entities {
		s.index.add(s.game, e)
	}
	s.index.build()
}

func collide(a, b *body) (Collision, bool) {
	if !a.meets(b) {
		return Collision{}, false
	}
	mtv, overlap := geom.MTV(a.shape, b.shape)
	return Collision{a.entity, b.entity, mtv}, overlap
}
