package systems

import (
	"github.com/hitstop-go/hitstop/ecs"
)

func (g *game) runPickup() {
	if g.pickups.Len() == 0 {
		return
	}
	for id, c := range g.contacts() {
		g.collect(id, c.A, c.B)
		g.collect(id, c.B, c.A)
	}
}

func (g *game) collect(cause ecs.EventID, player, item ecs.Entity) {
	pickup, ok := g.pickups.Read(item)
	if !ok || !g.players.Has(player) {
		return
	}
	g.players.Get(player).Score += pickup.Value
	if health := g.healths.Get(player); health != nil {
		health.HP += pickup.Heal
	}
	g.pickupCollected.Emit(cause, PickupCollected{player, item, pickup.Value, pickup.Heal})
	g.world.Destroy(item)
}
