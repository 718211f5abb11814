package geom

import "math"

// Direction returns the unit vector (cos angle, sin angle), for an angle in radians.
// The float32 nearest to a whole number of quarter turns gives an exact axis.
func Direction(angle float32) Vec {
	x := float64(angle)
	if math.IsNaN(x) || math.IsInf(x, 0) {
		nan := float32(math.NaN())
		return Vec{nan, nan}
	}
	if math.Abs(x) > 1e6 {
		x = math.Mod(x, 2*math.Pi) // exact, unlike math.Sin
	}
	quarters := math.Floor(float64(x*(2/math.Pi)) + 0.5)
	rest := x - float64(quarters*(math.Pi/2))
	if math.Abs(rest) <= min(math.Abs(x)*0x1p-23, 2e-6) {
		rest = 0
	}
	v := Vec{float32(taylor(rest, 12)), float32(rest * taylor(rest, 13))}
	for range int(quarters) & 3 {
		v = v.Perp()
	}
	return v
}

// taylor sums the series of cos x (for an even degree) or of sin x / x (for an odd one).
func taylor(x float64, degree int) float64 {
	sum := 1.0
	for n := degree; n > 1; n -= 2 {
		sum = 1 - float64(sum*x*x/float64(n*(n-1)))
	}
	return sum
}
