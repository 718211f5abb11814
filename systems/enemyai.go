package systems

import (
	"math"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
)

// An enemy keeps a wander heading for this many seconds.
const shortestWander, longestWander = 1, 2.5

type enemyAISystem struct {
	*game
	prey []prey
}

type prey struct {
	entity   ecs.Entity
	position geom.Vec
}

func (s *enemyAISystem) run() {
	s.prey = s.prey[:0]
	for e := range s.players.ReadAll() {
		if t, ok := s.transforms.Read(e); ok {
			s.prey = append(s.prey, prey{e, t.Position})
		}
	}
	for e, row := range ecs.Join(s.ais, s.velocities) {
		t, placed := s.transforms.Read(e)
		if !placed || s.knockbacks.Has(e) {
			continue
		}
		ai, velocity := row.A, row.B
		offset, distance, found := s.nearest(e, t.Position)
		ai.Chasing = found && (distance <= ai.DetectRadius || ai.Chasing && distance <= ai.LoseRadius)
		if ai.Chasing {
			velocity.Linear = offset.Unit().Scale(ai.ChaseSpeed)
		} else {
			velocity.Linear = s.wander(e, ai)
		}
	}
}

// nearest finds the way to the nearest player. The lower id wins a tie.
func (s *enemyAISystem) nearest(self ecs.Entity, from geom.Vec) (offset geom.Vec, distance float32, found bool) {
	var best ecs.Entity
	distance = math.MaxFloat32
	for _, p := range s.prey {
		way := p.position.Sub(from)
		if d := way.Len(); p.entity != self && (d < distance || d == distance && p.entity < best) {
			best, offset, distance = p.entity, way, d
		}
	}
	return offset, distance, best != 0
}

func (s *enemyAISystem) wander(e ecs.Entity, ai *EnemyAI) geom.Vec {
	if ai.WanderTime -= s.world.Dt(); ai.WanderTime <= 0 {
		if ai.Random == (ecs.Random{}) {
			ai.Random = ecs.NewRandom(s.world.Seed(), uint64(e))
		}
		ai.Heading = geom.Direction(ai.Random.Between(0, 2*math.Pi))
		ai.WanderTime = ai.Random.Between(shortestWander, longestWander)
	}
	return ai.Heading.Scale(ai.WanderSpeed)
}
