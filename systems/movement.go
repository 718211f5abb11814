package systems

import (
	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
)

type movementSystem struct{ mover }

func (s *movementSystem) run() {
	dt := s.world.Dt()
	for e, row := range ecs.JoinRead(s.velocities, s.physics) {
		if !s.knockbacks.Has(e) {
			velocity, physics := row.A, row.B
			kept := max(1-geom.Mul(physics.Friction, dt), 0)
			velocity.Linear = velocity.Linear.Add(physics.Gravity.Scale(dt)).Scale(kept)
		}
	}
	s.begin()
	for e, row := range ecs.JoinRead(s.transforms, s.velocities) {
		if !s.knockbacks.Has(e) {
			s.move(e, row.A, row.B.Linear.Scale(dt), 0)
		}
	}
	s.finish()
}
