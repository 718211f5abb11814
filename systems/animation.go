package systems

import (
	"github.com/hitstop-go/hitstop/ecs"
)

const (
	animationSystemName = "Animation"
	flashTime           = 0.15
)

// flash listens to Damaged. With Animation off nothing would end the flash, so none starts.
func (g *game) flash(_ ecs.EventID, hit Damaged) {
	if g.sprites.Has(hit.Entity) && g.world.SystemEnabled(animationSystemName) {
		g.sprites.Get(hit.Entity).Flash = flashTime
	}
}

type animationSystem struct {
	*game
	seen ecs.Mark
}

func (s *animationSystem) run() {
	for _, e := range s.sprites.Changed(&s.seen) {
		if sprite, _ := s.sprites.Read(e); sprite.Flash > 0 {
			s.sprites.Get(e).Flash = max(sprite.Flash-s.world.Dt(), 0)
		}
	}
}
