package systems

import (
	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
)

// body is an entity's collider, placed in the world.
type body struct {
	entity      ecs.Entity
	shape       geom.Shape
	layer, mask uint32
	solid       bool
}

// bodyOf reports false if e lacks a Transform or a Collider.
func (g *game) bodyOf(e ecs.Entity) (body, bool) {
	transform, placed := g.transforms.Read(e)
	collider, collides := g.colliders.Read(e)
	return body{e, collider.shape(transform), collider.Layer, collider.Mask, g.solids.Has(e)}, placed && collides
}

func (c Collider) shape(t Transform) geom.Shape {
	if c.Radius > 0 {
		return geom.Circle(t.Position, c.Radius)
	}
	return geom.Box(t.Position, c.Size, t.Rotation)
}

// meets reports whether two bodies can collide at all.
func (b *body) meets(other *body) bool {
	return b.layer&other.mask != 0 && other.layer&b.mask != 0 && (!b.solid || !other.solid)
}

// bodyIndex finds bodies by where they are.
type bodyIndex struct {
	bodies []body
	boxes  []geom.AABB
	grid   geom.Grid
	found  []int
}

func (x *bodyIndex) reset() { x.bodies, x.boxes = x.bodies[:0], x.boxes[:0] }

// add reports whether e is a body.
func (x *bodyIndex) add(g *game, e ecs.Entity) bool {
	b, ok := g.bodyOf(e)
	if ok {
		x.bodies, x.boxes = append(x.bodies, b), append(x.boxes, b.shape.Bounds())
	}
	return ok
}

func (x *bodyIndex) build() { x.grid.Build(x.boxes) }

// pairs yields the bodies whose boxes touch, ordered by I and then J. A pile's are too many to hold, so there each body is looked up in turn.
func (x *bodyIndex) pairs(yield func(geom.Pair) bool) {
	if !x.hasPile() {
		for _, pair := range x.grid.Pairs() {
			if !yield(pair) {
				return
			}
		}
		return
	}
	for i := range x.boxes {
		for _, j := range x.touching(i) {
			if j > i && !yield(geom.Pair{I: i, J: j}) {
				return
			}
		}
	}
}

// hasPile goes by a sample. Only the cost of pairs depends on it.
func (x *bodyIndex) hasPile() bool {
	const stride, crowded = 97, 500
	for i := stride; i < len(x.boxes); i += stride {
		if len(x.touching(i)) > crowded {
			return true
		}
	}
	return false
}

func (x *bodyIndex) touching(i int) []int {
	if x.found = x.found[:0]; isFinite(x.boxes[i]) {
		x.found = x.grid.Query(x.boxes[i], x.found)
	}
	return x.found
}

func isFinite(box geom.AABB) bool { return box.Min.Finite() && box.Max.Finite() }

// along returns the indices of the bodies that a shape may meet on a move.
func (x *bodyIndex) along(shape geom.Shape, move geom.Vec) []int {
	x.found = x.grid.Query(shape.Bounds().Swept(move), x.found[:0])
	return x.found
}
