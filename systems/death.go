package systems

import (
	"github.com/hitstop-go/hitstop/ecs"
)

type deathSystem struct {
	*game
	seen ecs.Mark
}

// run goes by the flag and not by the Died events, so that it also removes
// those who died while it was switched off.
func (s *deathSystem) run() {
	for _, e := range s.healths.Changed(&s.seen) {
		if health, _ := s.healths.Read(e); health.Dead {
			s.world.Destroy(e)
		}
	}
}
