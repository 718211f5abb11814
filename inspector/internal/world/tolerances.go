package world

import (
	"cmp"
	"math"

	"github.com/hitstop-go/hitstop/internal/tape"
)

// Tolerances are those that a user can set. Each is a part of a collider's Side, so units
// do not matter, and zero means the default.
type Tolerances struct {
	// Slop is the largest overlap, gap or error in an MTV that counts as none.
	Slop float64
	// Penetration is how deep a body may stay in a solid.
	Penetration float64
	// Graze is how deep a body may cut into a solid on its way past, without having gone through it.
	Graze float64
	// Jitter is the longest move that does not count towards jitter.
	Jitter float64
}

// The default tolerances.
const (
	DefaultSlop        = 0.01
	DefaultPenetration = 0.1
	DefaultGraze       = 0.25
	DefaultJitter      = 0.01
)

func tolerancesOf(r *tape.Recording) Tolerances {
	set := r.Tolerances()
	given := Tolerances{Slop: set["slop"], Penetration: set["penetration"], Graze: set["graze"], Jitter: set["jitter"]}
	return given.Over(Tolerances{DefaultSlop, DefaultPenetration, DefaultGraze, DefaultJitter})
}

// Over fills in the tolerances that are zero from others.
func (t Tolerances) Over(base Tolerances) Tolerances {
	return Tolerances{cmp.Or(t.Slop, base.Slop), cmp.Or(t.Penetration, base.Penetration), cmp.Or(t.Graze, base.Graze), cmp.Or(t.Jitter, base.Jitter)}
}

// Cosines of the angle between two directions.
const (
	// Parallel, about 8 degrees, leaves room for rounded numbers.
	Parallel = 0.99
	// Facing, 60 degrees, tells the same side from a neighbouring one, and its negative the opposite side.
	Facing = 0.5
	// Aslant, 3 degrees short of a right angle, is where a face starts to stand in the way.
	Aslant = 0.05
)

const (
	// hover is the part of its Side by which a resting body may float, as engines keep a skin round their shapes.
	hover = 0.05
	// leeway is how far a move may differ from its velocity, for gravity, friction and an uneven frame rate.
	leeway = 0.15
	// knockBend is how much of a knockback's velocity may change before it counts as another.
	knockBend = 0.25
	// timerResidue is the part of a frame that rounding may leave on a timer that has run out.
	timerResidue = 1e-3
	// longFrame is how many times the usual length makes a frame unusually long.
	longFrame = 3
	// edgeWidth is the part of its length below which a piece is an edge, and its width no measure of its size.
	edgeWidth = 1e-6
	// twoUlps is two steps of a float32, relative to its value.
	twoUlps = 0x1p-22
	// exactDigits is where the rounding of printed numbers stops mattering.
	exactDigits = 7
)

// What tells a knockback that nobody declared.
const (
	// longestThrow is the most frames that one lasts. Half a second is a long one.
	longestThrow = 30
	// longestHitPause is the most frames that a game freezes for after a hit, before the victim flies.
	longestHitPause = 12
	// spentThrow is the part of its first speed at which it is over.
	spentThrow = 0.25
	// largestHitbox is how many times the victim's size a sensor may be and still have hurt it, rather than seen it.
	largestHitbox = 4
)

// What tells a kind's habit from an accident.
const (
	// habitCount is how many times a thing must happen.
	habitCount = 3
	// DeepestInset is the part of its height by which a sprite may overlap a wall, as when only its feet collide.
	DeepestInset = 0.65
	// insetSpread is the least part of an inset at which a body counts as held by it. A game that refuses a whole move stops short.
	insetSpread = 0.75
	// leastFacing is how much of a body must lie against a face, for that to be more than a corner.
	leastFacing = 0.3
	// rememberedRests bounds the stays against solids that are kept for each side of a kind.
	rememberedRests = 64
	// slowPassFrames inside a solid give a game time enough to stop a body.
	slowPassFrames = 3
	// fallFrames of gaining speed tell gravity from a body that sets off downwards.
	fallFrames = 10
	// BriefLife is the longest life, in seconds, of a blast or a sword's swing.
	BriefLife = 1
)

// What tells a teleport that nobody declared, in lengths of the body.
const (
	// shortestTeleport is more than a push out of a wall or a step up.
	shortestTeleport = 3
	// longestDash is the longest sudden move that may still be meant to collide on its way.
	longestDash = 8
)

// Resembles reports whether a move is the one expected, within the leeway and some noise.
func Resembles(got, want Vec, noise float64) bool {
	return !want.IsZero() && got.Sub(want).Len() <= leeway*want.Len()+noise
}

// A precision learns how many decimals a game prints, from the most that it has used so far.
type precision struct {
	digits int
	// step is that of the last digit, once there are any.
	step float64
}

func (p *precision) learn(v Vec) {
	if p.digits < exactDigits {
		p.refine(v)
	}
}

func (p *precision) refine(v Vec) {
	for p.digits < exactDigits && (!HasDigits(v.X, p.digits) || !HasDigits(v.Y, p.digits)) {
		p.digits++
		p.step = math.Pow10(-p.digits)
	}
}

// HasDigits reports whether x has at most so many decimals, as far as a float32 can.
func HasDigits(x float64, digits int) bool {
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
	return p.step
}

func (b *Body) side() float64 {
	if b.Collider == nil {
		return 0
	}
	return b.Side
}

// Quantum is the step to which a body's positions may have been rounded in print.
func (w *World) Quantum(b *Body) float64 { return w.positions.quantum(b.side()) }

// MTVQuantum is the same for the MTVs of a pair.
func (w *World) MTVQuantum(a, b *Body) float64 { return w.mtvs.quantum(min(a.Side, b.Side)) }

// FloatNoise is how much a game's own arithmetic can add to the distance between two positions of a body.
func FloatNoise(b *Body) float64 {
	single := twoUlps * max(math.Abs(b.Position.X), math.Abs(b.Position.Y))
	if single > b.side()/4 {
		return 0 // a game could not work like this in single precision, so it uses double
	}
	return single
}

// Noise is FloatNoise with the rounding of printed numbers.
func (w *World) Noise(b *Body) float64 { return math.Sqrt2*w.Quantum(b) + FloatNoise(b) }

// PairNoise is how much rounding alone can add to an overlap: that of positions, sizes and angles.
func (w *World) PairNoise(a, b *Body) float64 {
	if a.Side > b.Side {
		a, b = b, a
	}
	quantum := w.Quantum(a)
	noise := w.Noise(a) + quantum/2
	for _, body := range [...]*Body{a, b} {
		reach := body.Bounds.Size().Len() / 2
		noise += twoUlps * reach
		if body.isTurned {
			noise += reach * min(quantum, 0.01) / 2
		}
	}
	return noise
}

// Slop is the largest overlap or gap between two bodies that counts as none.
func (w *World) Slop(a, b *Body) float64 {
	return max(w.Tolerances.Slop*min(a.Side, b.Side), w.PairNoise(a, b))
}

// Skin is the widest gap across which a body counts as touching something.
func (w *World) Skin(b *Body) float64 {
	return max(max(hover, 2*w.Tolerances.Slop)*b.Side, 2*w.Noise(b))
}

// Still is the longest move of a body that counts as none.
func (w *World) Still(b *Body) float64 { return max(w.Tolerances.Jitter*b.side(), w.Noise(b)) }
