package systems

import (
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
)

// mostContacts bounds a frame's contacts. Each leads to another event, and a recording holds twice this many in a frame.
const mostContacts = 1 << 22

type collisionSystem struct {
	*game
	entities             []ecs.Entity
	index                bodyIndex // of all but the still walls
	withWalls, ofTheRest []Collision
}

func (s *collisionSystem) run() {
	s.indexBodies()
	s.withWalls = s.walls.overlaps(s.withWalls[:0], &s.index)
	s.ofTheRest = s.ofTheRest[:0]
	for pair := range s.index.pairs {
		if c, ok := collide(&s.index.bodies[pair.I], &s.index.bodies[pair.J]); ok {
			s.ofTheRest = append(s.ofTheRest, c)
			refusePile(len(s.withWalls)+len(s.ofTheRest), &s.index.bodies[pair.I])
		}
	}
	waiting := s.withWalls
	for _, c := range s.ofTheRest {
		for ; len(waiting) > 0 && byEntities(waiting[0], c) < 0; waiting = waiting[1:] {
			s.collisions.Emit(0, waiting[0])
		}
		s.collisions.Emit(0, c)
	}
	for _, c := range waiting {
		s.collisions.Emit(0, c)
	}
}

// refusePile ends the run before the contacts of a pile, which grow as the square of its size, use up the memory.
func refusePile(contacts int, in *body) {
	if contacts > mostContacts {
		at := in.shape.Bounds().Min.Add(in.shape.Bounds().Max).Scale(0.5)
		panic(fmt.Sprintf("bodies are piled up near (%g, %g), and make more than the limit of %d contacts in one frame", at.X, at.Y, mostContacts))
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
