package systems

import (
	"github.com/hitstop-go/hitstop/ecs"
)

type damageSystem struct {
	*game
	// spent projectiles are destroyed only at the end, as they may still be another's victim.
	spent map[ecs.Entity]bool
}

func (s *damageSystem) run() {
	clear(s.spent)
	if s.projectiles.Len() > 0 {
		s.resolveHits()
		s.retireProjectiles()
	}
	for id, knock := range s.knockbackApplied.All() {
		if enemy, ok := s.enemies.Read(knock.Other); ok && enemy.ContactDamage > 0 && s.players.Has(knock.Entity) {
			s.hurt(id, knock.Entity, knock.Other, enemy.ContactDamage)
		}
	}
}

func (s *damageSystem) resolveHits() {
	// A swept hit is the first thing on the projectile's path, so it outranks any overlap.
	for id, c := range s.sweptCollisions.All() {
		s.strike(id, c.A, c.B)
		s.strike(id, c.B, c.A)
		s.stop(c.A, c.B)
		s.stop(c.B, c.A)
	}
	// Pairs come in order, so each projectile meets its lowest victim first.
	for id, c := range s.collisions.All() {
		s.strike(id, c.A, c.B)
		s.strike(id, c.B, c.A)
	}
	// Walls come last, so that a victim who stands against one is still hit.
	for _, c := range s.collisions.All() {
		s.stop(c.A, c.B)
		s.stop(c.B, c.A)
	}
}

func (s *damageSystem) strike(cause ecs.EventID, e, victim ecs.Entity) {
	if p, ok := s.projectiles.Read(e); ok && victim != p.Owner && s.healths.Has(victim) && !s.spent[e] {
		s.spent[e] = true
		s.hurt(cause, victim, e, p.Damage)
	}
}

func (s *damageSystem) stop(e, wall ecs.Entity) {
	if s.projectiles.Has(e) && s.solids.Has(wall) {
		s.spent[e] = true
	}
}

// hurt returns the id of the Damaged event, or zero if the victim has no health.
func (g *game) hurt(cause ecs.EventID, victim, source ecs.Entity, amount float32) ecs.EventID {
	health := g.healths.Get(victim)
	if health == nil {
		return 0
	}
	health.HP -= amount
	return g.damaged.Emit(cause, Damaged{victim, source, amount, health.HP})
}

func (s *damageSystem) retireProjectiles() {
	for e, p := range s.projectiles.All() {
		expired := false
		if p.Lifetime != Endless {
			p.Lifetime -= s.world.Dt()
			expired = p.Lifetime <= 0
		}
		if expired || s.spent[e] {
			s.world.Destroy(e)
		}
	}
}
