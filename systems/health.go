package systems

import (
	"github.com/hitstop-go/hitstop/ecs"
)

type healthSystem struct {
	*game
	fatal map[ecs.Entity]ecs.EventID // the blow of this frame that took each victim to 0
}

func (s *healthSystem) run() {
	clear(s.fatal)
	for id, hit := range s.damaged.All() {
		if hit.HP <= 0 && s.fatal[hit.Entity] == 0 {
			s.fatal[hit.Entity] = id
		}
	}
	for e, health := range s.healths.ReadAll() {
		dead := health.HP <= 0
		if dead == health.Dead {
			continue
		}
		s.healths.Get(e).Dead = dead
		if dead {
			t, _ := s.transforms.Read(e)
			enemy, isEnemy := s.enemies.Read(e)
			s.died.Emit(s.fatal[e], Died{e, t.Position, s.players.Has(e), isEnemy, enemy.Points})
		}
	}
}
