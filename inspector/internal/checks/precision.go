package checks

import (
	"math"

	"github.com/hitstop-go/hitstop/internal/roles"
)

// twoUlps is two steps of a float32, relative to its value.
const twoUlps = 0x1p-22

// exactDigits is where rounding stops mattering.
const exactDigits = 7

// A precision learns how many decimals a game prints, from the most that it has used so far.
type precision struct{ digits int }

func (p *precision) learn(v vec) {
	if p.digits < exactDigits {
		p.refine(v)
	}
}

func (p *precision) refine(v vec) {
	for p.digits < exactDigits && (!hasDigits(v.X, p.digits) || !hasDigits(v.Y, p.digits)) {
		p.digits++
	}
}

// hasDigits reports whether x has at most so many decimals, as far as a float32 can.
func hasDigits(x float64, digits int) bool {
	x *= math.Pow10(digits)
	return math.Abs(x-math.Round(x)) <= math.Abs(x)*twoUlps/2
}

// quantum is the step to which numbers may have been rounded. Round numbers are more often
// exact than coarse, so it goes above a hundredth only where that is little beside the collider.
func (p precision) quantum(side float64) float64 {
	switch p.digits {
	case 0:
		return min(0.01, side/20)
	case 1:
		return max(0.01, min(0.1, side/50))
	}
	return math.Pow10(-p.digits)
}

// noise is how much rounding alone can add to the distance between two positions of a body.
func (w *world) noise(b *roles.Body) float64 {
	return math.Sqrt2*w.positions.quantum(b.SmallerSide()) + floatNoise(b)
}

// floatNoise is the part of the noise that comes from the game's arithmetic, and not from printing.
func floatNoise(b *roles.Body) float64 {
	single := twoUlps * max(math.Abs(b.Center.X), math.Abs(b.Center.Y))
	if single > b.SmallerSide()/4 {
		return 0 // a game could not work like this in single precision, so it uses double
	}
	return single
}

// pairNoise is how much rounding alone can add to an overlap: that of positions, sizes and angles.
func (w *world) pairNoise(a, b *roles.Body) float64 {
	if a.SmallerSide() > b.SmallerSide() {
		a, b = b, a
	}
	quantum := w.positions.quantum(a.SmallerSide())
	noise := w.noise(a) + quantum/2
	for _, body := range [...]*roles.Body{a, b} {
		reach := body.Size.Len()/2 + body.Radius
		if noise += twoUlps * reach; body.Rotation != 0 {
			noise += reach * min(quantum, 0.01) / 2
		}
	}
	return noise
}

// tolerance is the largest overlap or gap between two bodies that counts as none.
func (w *world) tolerance(a, b *roles.Body) float64 {
	return max(w.options.Slop*min(a.SmallerSide(), b.SmallerSide()), w.pairNoise(a, b))
}
