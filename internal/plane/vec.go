// Package plane is the geometry of recorded games, in float64 and as pure functions.
//
// Every shape is one or more convex pieces with rounded corners, so one routine,
// [Distance], serves every pair, and sweeps are built on it. A piece is kept near its own
// origin and placed by an offset, which keeps results precise anywhere in a world.
package plane

import (
	"math"

	"github.com/hitstop-go/hitstop/internal/text"
)

// Vec is a point or a vector.
type Vec struct{ X, Y float64 }

// XY makes a vector.
func XY(x, y float64) Vec { return Vec{x, y} }

// Direction returns the unit vector at an angle, in radians, from the x axis towards the y axis.
func Direction(angle float64) Vec {
	sin, cos := math.Sincos(angle)
	return Vec{cos, sin}
}

// Add returns v + o.
func (v Vec) Add(o Vec) Vec { return Vec{v.X + o.X, v.Y + o.Y} }

// Sub returns v - o.
func (v Vec) Sub(o Vec) Vec { return Vec{v.X - o.X, v.Y - o.Y} }

// Neg returns -v, with no negative zeros.
func (v Vec) Neg() Vec { return Vec{}.Sub(v) }

// Scale returns v times k.
func (v Vec) Scale(k float64) Vec { return Vec{v.X * k, v.Y * k} }

// Dot returns the dot product.
func (v Vec) Dot(o Vec) float64 { return v.X*o.X + v.Y*o.Y }

// Cross is above zero if o points to the side of v that Perp does.
func (v Vec) Cross(o Vec) float64 { return v.X*o.Y - v.Y*o.X }

// Perp returns v turned by a right angle, from the x axis towards the y axis.
func (v Vec) Perp() Vec { return Vec{-v.Y, v.X} }

// Turned returns v turned by the angle of a unit vector.
func (v Vec) Turned(by Vec) Vec { return Vec{v.X*by.X - v.Y*by.Y, v.X*by.Y + v.Y*by.X} }

// Lerp returns the point that is a part t of the way from v to o.
func (v Vec) Lerp(o Vec, t float64) Vec { return v.Add(o.Sub(v).Scale(t)) }

// Len returns the length.
func (v Vec) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Unit returns v at length 1, or zero if v is.
func (v Vec) Unit() Vec {
	length := v.Len()
	if length == 0 {
		return Vec{}
	}
	return Vec{v.X / length, v.Y / length}
}

// IsZero reports whether both parts are zero.
func (v Vec) IsZero() bool { return v.X == 0 && v.Y == 0 }

// Finite reports whether neither part is a NaN or an infinity.
func (v Vec) Finite() bool { return v.X*0+v.Y*0 == 0 }

// String writes the vector for people, as in "(-1, 0)".
func (v Vec) String() string { return "(" + text.Number(v.X) + ", " + text.Number(v.Y) + ")" }
