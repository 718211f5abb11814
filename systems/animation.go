package systems

import (
	"github.com/hitstop-go/hitstop/ecs"
)

const (
	animationSystem = "Animation"
	flashTime       = 0.15
)

// flash listens to Damaged. With Animation off nothing would end the flash, so none starts.
func (g *game) flash(_ ecs.EventID, hit Damaged) {
	if g.sprites.Has(hit.Entity) && g.world.SystemEnabled(animationSystem) {
		g.sprites.Get(hit.Entity).Flash = flashTime
	}
}

func (g *game) runAnimation() {
	for e, sprite := range g.sprites.ReadAll() {
		if sprite.Flash > 0 {
			g.sprites.Get(e).Flash = max(sprite.Flash-g.world.Dt(), 0)
		}
	}
}
