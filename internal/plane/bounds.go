package plane

import "math"

// Bounds is an upright rectangle, edges included.
type Bounds struct{ Min, Max Vec }

// Nowhere holds no point, and changes nothing in a Union.
var Nowhere = Bounds{Vec{math.Inf(1), math.Inf(1)}, Vec{math.Inf(-1), math.Inf(-1)}}

// Around returns the least bounds that hold some points.
func Around(points ...Vec) Bounds {
	b := Nowhere
	for _, p := range points {
		b = b.With(p)
	}
	return b
}

// Exists reports whether b holds any point.
func (b Bounds) Exists() bool { return b.Min.X <= b.Max.X && b.Min.Y <= b.Max.Y }

// Center returns the middle.
func (b Bounds) Center() Vec { return b.Min.Lerp(b.Max, 0.5) }

// Size returns the width and height.
func (b Bounds) Size() Vec { return b.Max.Sub(b.Min) }

// LongerSide returns the greater of the width and the height.
func (b Bounds) LongerSide() float64 { return max(b.Max.X-b.Min.X, b.Max.Y-b.Min.Y) }

// Corners returns the corners in the order of a Piece's points.
func (b Bounds) Corners() [4]Vec { return [4]Vec{b.Min, {b.Max.X, b.Min.Y}, b.Max, {b.Min.X, b.Max.Y}} }

// Moved returns b shifted by a vector.
func (b Bounds) Moved(by Vec) Bounds { return Bounds{b.Min.Add(by), b.Max.Add(by)} }

// Grown returns b with a margin on every side.
func (b Bounds) Grown(margin float64) Bounds {
	return Bounds{b.Min.Sub(Vec{margin, margin}), b.Max.Add(Vec{margin, margin})}
}

// Union returns the least bounds that hold both.
func (b Bounds) Union(o Bounds) Bounds {
	return Bounds{Vec{min(b.Min.X, o.Min.X), min(b.Min.Y, o.Min.Y)}, Vec{max(b.Max.X, o.Max.X), max(b.Max.Y, o.Max.Y)}}
}

// With returns the least bounds that hold b and a point.
func (b Bounds) With(p Vec) Bounds { return b.Union(Bounds{p, p}) }

// Touches reports whether the two share a point.
func (b Bounds) Touches(o Bounds) bool {
	return b.Min.X <= o.Max.X && o.Min.X <= b.Max.X && b.Min.Y <= o.Max.Y && o.Min.Y <= b.Max.Y
}

// ShorterSide returns the width or the height, whichever is less.
func (b Bounds) ShorterSide() float64 { return min(b.Max.X-b.Min.X, b.Max.Y-b.Min.Y) }

// GapTo returns the distance to other bounds. It is below zero by the depth of an overlap.
func (b Bounds) GapTo(o Bounds) float64 {
	gap := Vec{max(b.Min.X-o.Max.X, o.Min.X-b.Max.X), max(b.Min.Y-o.Max.Y, o.Min.Y-b.Max.Y)}
	if gap.X > 0 && gap.Y > 0 {
		return gap.Len()
	}
	return max(gap.X, gap.Y)
}
