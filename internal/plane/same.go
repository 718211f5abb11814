package plane

import "math"

// Same is ==, but takes NaN to be the same as NaN.
func (v Vec) Same(o Vec) bool { return sameNumber(v.X, o.X) && sameNumber(v.Y, o.Y) }

func sameNumber(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
