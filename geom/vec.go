package geom

import "math"

// Vec is a point or a displacement.
type Vec struct{ X, Y float32 }

// Mul returns a*b, rounded so that it cannot be fused with a later addition.
func Mul(a, b float32) float32 { return float32(a * b) }

// Add returns v + o.
func (v Vec) Add(o Vec) Vec { return Vec{v.X + o.X, v.Y + o.Y} }

// Sub returns v - o.
func (v Vec) Sub(o Vec) Vec { return Vec{v.X - o.X, v.Y - o.Y} }

// Neg returns -v. A zero stays positive, so that it never prints as "-0".
func (v Vec) Neg() Vec { return Vec{}.Sub(v) }

// Scale returns v times k.
func (v Vec) Scale(k float32) Vec { return Vec{float32(v.X * k), float32(v.Y * k)} }

// Dot returns the dot product of v and o.
func (v Vec) Dot(o Vec) float32 { return float32(v.X*o.X) + float32(v.Y*o.Y) }

// Cross returns the z component of the cross product of v and o.
func (v Vec) Cross(o Vec) float32 { return float32(v.X*o.Y) - float32(v.Y*o.X) }

// Perp returns v turned a quarter turn, from the x axis towards the y axis.
func (v Vec) Perp() Vec { return Vec{0 - v.Y, v.X} }

// Len returns the length of v.
func (v Vec) Len() float32 {
	// The squares are exact in float64, so they neither overflow nor mind being fused.
	x, y := float64(v.X), float64(v.Y)
	return float32(math.Sqrt(x*x + y*y))
}

// Unit returns v scaled to length 1, or the zero vector if v is zero.
func (v Vec) Unit() Vec {
	length := v.Len()
	if length == 0 {
		return Vec{}
	}
	return Vec{v.X / length, v.Y / length}
}

// Finite reports whether neither coordinate is NaN or infinite.
func (v Vec) Finite() bool { return abs(v.X) <= math.MaxFloat32 && abs(v.Y) <= math.MaxFloat32 }

// toLocal expresses v in the frame whose x axis is the unit vector axis.
func (v Vec) toLocal(axis Vec) Vec { return Vec{axis.Dot(v), axis.Cross(v)} }

// toWorld undoes toLocal.
func (v Vec) toWorld(axis Vec) Vec { return axis.Scale(v.X).Add(axis.Perp().Scale(v.Y)) }

// tidy replaces negative zeros by positive ones.
func (v Vec) tidy() Vec { return v.Neg().Neg() }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// signed returns size with the sign of side, counting zero as positive.
func signed(size, side float32) float32 {
	if side < 0 {
		return -size
	}
	return size
}
