package systems

import (
	"math"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
)

const (
	burstSize        = 8
	particleLifetime = 0.4
	particleColor    = 0xffb454
	particleLayer    = 4

	slowestParticle, fastestParticle = 40, 110
)

func (g *game) runParticle() {
	dt := g.world.Dt()
	for e, p := range g.particles.All() {
		if t := g.transforms.Get(e); t != nil {
			t.Position = t.Position.Add(p.Velocity.Scale(dt))
		}
		if p.RemainingTime -= dt; p.RemainingTime <= 0 {
			g.world.Destroy(e)
		}
	}
	for _, death := range g.died.All() {
		g.burst(death)
	}
}

// burst has a generator of its own: drawing on the world's would affect the simulation.
func (g *game) burst(death Died) {
	random := ecs.NewRandom(g.world.Seed(), uint64(death.Entity))
	for range burstSize {
		direction := geom.Direction(random.Between(0, 2*math.Pi))
		e := g.world.Spawn()
		g.transforms.Set(e, Transform{Position: death.Position})
		g.particles.Set(e, Particle{direction.Scale(random.Between(slowestParticle, fastestParticle)), particleLifetime})
		g.sprites.Set(e, Sprite{Color: particleColor, Layer: particleLayer})
	}
}
