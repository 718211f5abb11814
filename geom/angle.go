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
	v := Vec{float32(series(rest, &cosTerms)), float32(rest * series(rest, &sinTerms))}
	for range int(quarters) & 3 {
		v = v.Perp()
	}
	return v
}

// The Taylor series of cos x and of sin x / x in powers of x², highest first.
// Within an eighth of a turn of zero they are far more precise than a float32.
var (
	cosTerms = [...]float64{-1. / 3628800, 1. / 40320, -1. / 720, 1. / 24, -1. / 2, 1}
	sinTerms = [...]float64{-1. / 39916800, 1. / 362880, -1. / 5040, 1. / 120, -1. / 6, 1}
)

func series(x float64, terms *[6]float64) (sum float64) {
	for _, term := range terms {
		sum = float64(sum*(x*x)) + term
	}
	return sum
}
