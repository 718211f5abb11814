package geom

// AABB is an axis-aligned box, given by its lowest and highest corners.
type AABB struct{ Min, Max Vec }

// Touches reports whether the boxes share a point, be it only on an edge.
func (b AABB) Touches(o AABB) bool {
	return b.Min.X <= o.Max.X && o.Min.X <= b.Max.X && b.Min.Y <= o.Max.Y && o.Min.Y <= b.Max.Y
}

// Contains reports whether p is in the box or on its edge.
func (b AABB) Contains(p Vec) bool { return b.Touches(AABB{p, p}) }

// Size returns the width and height.
func (b AABB) Size() Vec { return b.Max.Sub(b.Min) }

// Center returns the middle of the box.
func (b AABB) Center() Vec { return b.Min.Scale(0.5).Add(b.Max.Scale(0.5)) }

// Union returns the smallest box that holds both.
func (b AABB) Union(o AABB) AABB {
	return AABB{
		Vec{min(b.Min.X, o.Min.X), min(b.Min.Y, o.Min.Y)},
		Vec{max(b.Max.X, o.Max.X), max(b.Max.Y, o.Max.Y)},
	}
}

// Grown returns the box with margin added on every side.
func (b AABB) Grown(margin float32) AABB {
	m := Vec{margin, margin}
	return AABB{b.Min.Sub(m), b.Max.Add(m)}
}

// Swept returns the box that holds b all along a move.
func (b AABB) Swept(move Vec) AABB { return b.Union(AABB{b.Min.Add(move), b.Max.Add(move)}) }
