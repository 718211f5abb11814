package systems

import (
	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
)

// Bounds is the resource that holds the edges of the map. The zero value means no edges.
type Bounds struct {
	Min geom.Vec `json:"min"`
	Max geom.Vec `json:"max"`
}

type mapCollisionSystem struct{ mover }

func (s *mapCollisionSystem) run() {
	bounds := *s.bounds
	if bounds == (Bounds{}) {
		return
	}
	s.begin()
	for e, t := range ecs.Without(s.transforms, s.solids) {
		collider, _ := s.colliders.Read(e) // without one, the entity is a point
		box := collider.shape(t).Bounds()
		back := geom.Vec{
			X: wayInside(box.Min.X, box.Max.X, bounds.Min.X, bounds.Max.X),
			Y: wayInside(box.Min.Y, box.Max.Y, bounds.Min.Y, bounds.Max.Y),
		}
		if back != (geom.Vec{}) && s.isMover(e) {
			s.push(e, back, 0)
		}
	}
}

// wayInside returns the move that brings a span within another, or centres it if it does not fit.
func wayInside(low, high, lowest, highest float32) float32 {
	under, over := lowest-low, highest-high
	switch {
	case under > over:
		return geom.Mul(under+over, 0.5)
	case under > 0:
		return under
	case over < 0:
		return over
	default:
		return 0
	}
}

// isMover reports whether e is a body that something can move, projectiles and solids aside.
func (g *game) isMover(e ecs.Entity) bool {
	moves := g.velocities.Has(e) || g.knockbacks.Has(e) || g.players.Has(e) || g.enemies.Has(e)
	return moves && !g.solids.Has(e) && !g.projectiles.Has(e)
}
