package roles

import (
	"math"

	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Vec is a point or vector of a recorded game.
type Vec = plane.Vec

// VecOf widens a geom.Vec.
func VecOf(v geom.Vec) Vec { return plane.XY(float64(v.X), float64(v.Y)) }

// A Body is an entity that has a position.
type Body struct {
	ID     value.ID
	Center Vec
	// Size is zero for a circle, and for a body with no collider.
	Size              Vec
	Radius, Rotation  float64
	Layer, Mask       uint64
	Solid, Projectile bool
}

// BodyRoles are the roles that a Body is read from.
const BodyRoles Set = 1<<Position | 1<<Rotation | 1<<Size | 1<<Radius | 1<<Layer | 1<<Mask | 1<<Solid | 1<<Projectile

// Body reads the entity in a slot. It fails if that has no position.
func (l *Lens) Body(s *tape.State, slot tape.Slot) (Body, bool) {
	position, ok := l.Vector(Position, s, slot)
	if !ok {
		return Body{}, false
	}
	b := Body{
		ID: s.IDs[slot], Layer: l.Bits(Layer, s, slot), Mask: l.Bits(Mask, s, slot),
		Solid: l.Is(Solid, s, slot), Projectile: l.Is(Projectile, s, slot),
	}
	b.Rotation, _ = l.Number(Rotation, s, slot)
	if radius, _ := l.Number(Radius, s, slot); radius > 0 {
		b.Radius = radius
	} else if size, ok := l.Vector(Size, s, slot); ok && size.X > 0 && size.Y > 0 {
		b.Size = size
	}
	return l.Placed(b, position), true
}

// Placed moves a body to a position as the game states it, minding the anchor.
func (l *Lens) Placed(b Body, position Vec) Body {
	if b.Center = position; l.minAnchor {
		b.Center = position.Add(b.Size.Scale(0.5))
	}
	return b
}

// Bits reads Layer or Mask, which is all ones where there is none.
func (l *Lens) Bits(r Role, s *tape.State, slot tape.Slot) uint64 {
	if n, ok := l.Value(r, s, slot).Integer(); ok {
		return n
	}
	return math.MaxUint64
}

// HasCollider reports whether the body is a box or a circle.
func (b *Body) HasCollider() bool { return b.Radius > 0 || b.Size.X > 0 }

// SmallerSide is the length that tolerances scale with.
func (b *Body) SmallerSide() float64 { return max(2*b.Radius, min(b.Size.X, b.Size.Y)) }

// Shape returns the collider as seen from origin. With an origin near the
// body, float32 is precise enough wherever in the world it is.
func (b *Body) Shape(origin Vec) geom.Shape {
	center := b.Center.Sub(origin).Geom()
	if b.Radius > 0 {
		return geom.Circle(center, float32(b.Radius))
	}
	return geom.Box(center, b.Size.Geom(), float32(b.Rotation))
}

// Meets reports whether the two can collide: both have colliders, they are
// not both solid, and each one's layer is in the other's mask.
func (b *Body) Meets(o *Body) bool {
	return b.HasCollider() && o.HasCollider() && (!b.Solid || !o.Solid) && b.Layer&o.Mask != 0 && o.Layer&b.Mask != 0
}

// MTV returns the shortest move of b that parts it from o, if they overlap.
func (b *Body) MTV(o *Body) (Vec, bool) {
	if !b.HasCollider() || !o.HasCollider() {
		return Vec{}, false
	}
	mtv, ok := geom.MTV(b.Shape(b.Center), o.Shape(b.Center))
	return VecOf(mtv), ok
}

// A Knockback is a push that an entity is under.
type Knockback struct {
	Velocity Vec
	// Left is the time left, if Timed.
	Left  float64
	Timed bool
}

// Knockback reads an entity's running knockback. A game that keeps the fields
// on every entity has none while the timer, or failing that the velocity, is zero.
func (l *Lens) Knockback(s *tape.State, slot tape.Slot) (k Knockback, running bool) {
	k.Velocity, _ = l.Vector(KnockbackVelocity, s, slot)
	if k.Left, k.Timed = l.Number(KnockbackTime, s, slot); k.Timed {
		return k, k.Left > 0
	}
	return k, k.Velocity != Vec{}
}
