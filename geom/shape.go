package geom

// Shape is a box, which may be turned, or a circle. Make one with [Box] or [Circle].
type Shape struct {
	center Vec
	half   Vec // half the size; for a circle, the radius twice
	axis   Vec // the box's own x axis; zero for a circle
}

var xAxis = Vec{1, 0}

// Box returns a box of the given full width and height, turned about its centre
// by rotation radians from the x axis towards the y axis.
func Box(center, size Vec, rotation float32) Shape {
	s := Shape{center, size.Scale(0.5), xAxis}
	if rotation != 0 {
		s.axis = Direction(rotation)
	}
	return s
}

// Circle returns a circle.
func Circle(center Vec, radius float32) Shape {
	return Shape{center: center, half: Vec{radius, radius}}
}

// Center returns the middle of the shape.
func (s Shape) Center() Vec { return s.center }

// Size returns a box's own width and height, or a circle's diameter twice.
func (s Shape) Size() Vec { return s.half.Scale(2) }

// IsCircle reports whether the shape is a circle.
func (s Shape) IsCircle() bool { return s.axis == Vec{} }

// Radius returns a circle's radius, or 0 for a box.
func (s Shape) Radius() float32 {
	if s.IsCircle() {
		return s.half.X
	}
	return 0
}

// Moved returns the shape displaced by delta.
func (s Shape) Moved(delta Vec) Shape { return Shape{s.center.Add(delta), s.half, s.axis} }

// At returns the shape with its centre at center.
func (s Shape) At(center Vec) Shape { return Shape{center, s.half, s.axis} }

// Grown returns the shape with margin added on every side. A negative margin shrinks it.
func (s Shape) Grown(margin float32) Shape {
	return Shape{s.center, Vec{max(s.half.X+margin, 0), max(s.half.Y+margin, 0)}, s.axis}
}

// Bounds returns the smallest axis-aligned box that holds the shape.
func (s Shape) Bounds() AABB {
	reach := s.half
	if s.axis.Y != 0 {
		cos, sin := abs(s.axis.X), abs(s.axis.Y)
		reach = Vec{s.half.Dot(Vec{cos, sin}), s.half.Dot(Vec{sin, cos})}
	}
	return AABB{s.center.Sub(reach), s.center.Add(reach)}
}

// Corners returns a box's corners in order round it, starting from the one that
// is lowest when the box is not turned. For a circle they are those of its bounds.
func (s Shape) Corners() [4]Vec {
	axis := s.axis
	if s.IsCircle() {
		axis = xAxis
	}
	u, v := axis.Scale(s.half.X), axis.Perp().Scale(s.half.Y)
	return [4]Vec{
		s.center.Sub(u).Sub(v), s.center.Add(u).Sub(v),
		s.center.Add(u).Add(v), s.center.Sub(u).Add(v),
	}
}

// Contains reports whether p is in the shape or on its edge.
func (s Shape) Contains(p Vec) bool {
	offset := p.Sub(s.center)
	if s.IsCircle() {
		return offset.Len() <= s.half.X
	}
	local := offset.toLocal(s.axis)
	return abs(local.X) <= s.half.X && abs(local.Y) <= s.half.Y
}

// Reach returns how far the shape extends from its centre along a unit vector.
func (s Shape) Reach(direction Vec) float32 {
	if s.IsCircle() {
		return s.half.X
	}
	local := direction.toLocal(s.axis)
	return s.half.Dot(Vec{abs(local.X), abs(local.Y)})
}

// faceNormals returns the only directions in which two boxes can be apart.
func faceNormals(a, b Shape) [4]Vec {
	return [4]Vec{a.axis, a.axis.Perp(), b.axis, b.axis.Perp()}
}
