package systems

import (
	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
)

const (
	fireInterval   = 0.25
	bulletSpeed    = 360
	bulletRadius   = 3
	bulletDamage   = 10
	bulletLifetime = 1.5
	bulletColor    = 0xffe066
	bulletLayer    = 3
)

func (g *game) runInput() {
	controls := *g.world.Input()
	move := geom.Vec{X: controls.Move[0], Y: controls.Move[1]}
	if move.Len() > 1 {
		move = move.Unit()
	}
	for e, input := range g.inputs.All() {
		if g.knockbacks.Has(e) {
			continue
		}
		// Even with one entity to steer, a write makes the recorder compare the whole column.
		if v, ok := g.velocities.Read(e); ok && v.Linear != move.Scale(input.Speed) {
			g.velocities.Set(e, Velocity{move.Scale(input.Speed)})
		}
		if move != (geom.Vec{}) {
			input.Aim = move.Unit()
		}
		input.Cooldown = max(input.Cooldown-g.world.Dt(), 0)
		if controls.Fire && input.Cooldown == 0 {
			input.Cooldown = fireInterval
			g.fire(e, input.Aim)
		}
	}
}

// fire starts a bullet at its owner's centre, where it cannot be behind a wall that the owner leans on.
func (g *game) fire(owner ecs.Entity, aim geom.Vec) {
	from, ok := g.transforms.Read(owner)
	if !ok {
		return
	}
	bullet := g.world.Spawn()
	g.labels.Set(bullet, DebugType{"bullet"})
	g.transforms.Set(bullet, Transform{Position: from.Position})
	g.velocities.Set(bullet, Velocity{aim.Unit().Scale(bulletSpeed)})
	g.colliders.Set(bullet, Collider{Radius: bulletRadius, Layer: AllLayers, Mask: AllLayers})
	g.projectiles.Set(bullet, Projectile{Damage: bulletDamage, Owner: owner, Lifetime: bulletLifetime})
	g.sprites.Set(bullet, Sprite{Color: bulletColor, Layer: bulletLayer})
	g.spawned.Emit(0, Spawned{bullet, owner})
}
