package systems

import (
	"github.com/hitstop-go/hitstop/ecs"
)

const healthSystemName = "Health"

type healthSystem struct {
	*game
	fatal map[ecs.Entity]ecs.EventID // the blow of this frame that took each victim to 0
	seen  ecs.Mark
}

func (s *healthSystem) run() {
	clear(s.fatal)
	for id, hit := range s.damaged.All() {
		if hit.HP <= 0 && s.fatal[hit.Entity] == 0 {
			s.fatal[hit.Entity] = id
		}
	}
	for _, e := range s.healths.Changed(&s.seen) {
		if health, ok := s.healths.Read(e); ok && (health.HP <= 0) != health.Dead {
			s.judge(s.fatal[e], e)
		}
	}
}

// judge brings an entity's Dead into line with its HP, and reports a death.
func (g *game) judge(blow ecs.EventID, e ecs.Entity) {
	health := g.healths.Get(e)
	if health == nil || (health.HP <= 0) == health.Dead {
		return
	}
	if health.Dead = !health.Dead; health.Dead {
		t, _ := g.transforms.Read(e)
		enemy, isEnemy := g.enemies.Read(e)
		g.died.Emit(blow, Died{e, t.Position, g.players.Has(e), isEnemy, enemy.Points})
	}
}
