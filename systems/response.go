package systems

import (
	"cmp"
	"slices"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
)

const (
	knockbackImpulse  = 1500
	knockbackDuration = 0.1
)

type responseSystem struct {
	mover
	ofMovers, ofSolids []contact
}

// contact is a collision that calls for a push.
type contact struct {
	Collision
	id          ecs.EventID
	depth, area float32
	share       float32 // the part of the MTV that A takes
	hostile     bool    // between a player and an enemy
}

func (s *responseSystem) run() {
	s.begin()
	s.ofMovers, s.ofSolids = s.ofMovers[:0], s.ofSolids[:0]
	for id, c := range s.collisions.All() {
		s.classify(id, c)
	}
	for id, c := range s.sweptCollisions.All() {
		if s.hostile(c.A, c.B) { // one of them is solid, and the sweep has kept them apart
			s.knockApart(id, Collision{c.A, c.B, c.MTV})
		}
	}
	// Solids go last, so that they have the final say on where a body ends up.
	for _, contacts := range [...][]contact{s.ofMovers, s.ofSolids} {
		slices.SortFunc(contacts, largestFirst)
		for i := range contacts {
			s.separate(&contacts[i])
		}
	}
	for id, c := range s.contacts() {
		s.world.Collide(id, c.A, c.B)
	}
}

func (s *responseSystem) hostile(a, b ecs.Entity) bool {
	return s.players.Has(a) && s.enemies.Has(b) || s.enemies.Has(a) && s.players.Has(b)
}

// classify decides who is pushed, and by how much.
func (s *responseSystem) classify(id ecs.EventID, collision Collision) {
	c := contact{Collision: collision, id: id, depth: collision.MTV.Len(), hostile: s.hostile(collision.A, collision.B)}
	switch solidA, solidB := s.solids.Has(c.A), s.solids.Has(c.B); {
	case solidA && solidB:
	case solidA || solidB:
		pushed := c.B
		if solidB {
			pushed, c.share = c.A, 1
		}
		if c.hostile || s.velocities.Has(pushed) && !s.projectiles.Has(pushed) {
			c.area = s.overlapArea(c.A, c.B)
			s.ofSolids = append(s.ofSolids, c)
		}
	case c.hostile:
		massA, _ := s.masses.Read(c.A)
		massB, _ := s.masses.Read(c.B)
		c.share = float32(float64(massB.Value) / (float64(massA.Value) + float64(massB.Value)))
		s.ofMovers = append(s.ofMovers, c)
	case s.enemies.Has(c.A) && s.enemies.Has(c.B):
		c.share = 0.5
		s.ofMovers = append(s.ofMovers, c)
	}
}

// overlapArea breaks ties in depth. Of two floor tiles, the one that carries more of
// a body must push first, or the other might push it sideways.
func (s *responseSystem) overlapArea(a, b ecs.Entity) float32 {
	bodyA, _ := s.bodyOf(a)
	bodyB, _ := s.bodyOf(b)
	p, q := bodyA.shape.Bounds(), bodyB.shape.Bounds()
	return geom.Mul(min(p.Max.X, q.Max.X)-max(p.Min.X, q.Min.X), min(p.Max.Y, q.Max.Y)-max(p.Min.Y, q.Min.Y))
}

func largestFirst(a, b contact) int {
	if a.depth != b.depth {
		return cmp.Compare(b.depth, a.depth)
	}
	return cmp.Or(cmp.Compare(b.area, a.area), cmp.Compare(a.id, b.id))
}

// separate measures the pair again, since earlier pushes may have parted it already.
func (s *responseSystem) separate(c *contact) {
	a, okA := s.bodyOf(c.A)
	b, okB := s.bodyOf(c.B)
	mtv, overlap := geom.MTV(a.shape, b.shape)
	if !okA || !okB || !overlap {
		return
	}
	if !a.solid {
		s.push(c.A, mtv.Scale(c.share), c.id)
	}
	if !b.solid {
		s.push(c.B, mtv.Scale(c.share-1), c.id)
	}
	s.separated.Emit(c.id, Separated{c.A, c.B, mtv, c.share})
	if c.hostile {
		s.knockApart(c.id, Collision{c.A, c.B, mtv})
	}
}

func (s *responseSystem) knockApart(cause ecs.EventID, c Collision) {
	away := c.MTV.Unit()
	massA, _ := s.masses.Read(c.A)
	s.knock(cause, c.A, c.B, away.Scale(knockbackImpulse/massA.Value))
	massB, _ := s.masses.Read(c.B)
	s.knock(cause, c.B, c.A, away.Neg().Scale(knockbackImpulse/massB.Value))
}

func (g *game) knock(cause ecs.EventID, e, other ecs.Entity, velocity geom.Vec) {
	if g.solids.Has(e) || !g.world.Alive(e) {
		return
	}
	if g.knockbacks.Has(e) {
		g.knockbackIgnored.Emit(cause, KnockbackIgnored{e, other, velocity})
		return
	}
	mass, _ := g.masses.Read(e)
	g.knockbacks.Set(e, Knockback{Velocity: velocity, RemainingTime: knockbackDuration})
	id := g.knockbackApplied.Emit(cause, KnockbackApplied{e, other, velocity, mass.Value, knockbackDuration})
	if k := g.knockbacks.Get(e); k != nil { // a listener may have removed it
		k.Cause = id
	}
}
