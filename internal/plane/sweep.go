package plane

// Along a straight move, the Distance between two convex pieces is a convex function of time,
// and its normal gives the slope. So tangents never overshoot, and both searches follow them.
const (
	mostTangents = 32
	// settled is the part of a move's length within which a search has arrived.
	settled = 1e-9
)

// A Hit is a moment in a move.
type Hit struct {
	// Time runs from 0 to 1.
	Time float64
	// Gap and Normal are what Distance gives at that time.
	Gap    float64
	Normal Vec
}

func hitAt(t float64, a *Piece, from, to Vec, b *Piece) Hit {
	gap, normal := Distance(a, from.Lerp(to, t), b)
	return Hit{t, gap, normal}
}

// Sweep moves a from one offset to another, and returns the first moment at which its gap to b is
// no more than the clearance. One below zero asks for an overlap that deep.
func Sweep(a *Piece, from, to Vec, b *Piece, clearance float64) (Hit, bool) {
	move := to.Sub(from)
	hit, near := hitAt(0, a, from, to, b), clearance+settled*move.Len()
	for range mostTangents {
		if hit.Gap <= near {
			return hit, true
		}
		closing := -move.Dot(hit.Normal)
		next := hit.Time + (hit.Gap-clearance)/closing
		if !(closing > 0 && next <= 1) {
			break
		}
		hit = hitAt(next, a, from, to, b)
	}
	return Hit{}, false
}

// Closest returns the moment of a move at which a is nearest to b, or deepest in it.
func Closest(a *Piece, from, to Vec, b *Piece) Hit {
	move := to.Sub(from)
	early, late := hitAt(0, a, from, to, b), hitAt(1, a, from, to, b)
	for range mostTangents {
		falling, rising := move.Dot(early.Normal), move.Dot(late.Normal)
		if !(falling < 0 && rising > 0) {
			break
		}
		// Where the two tangents cross is a floor under the least gap.
		t := (late.Gap - early.Gap + falling*early.Time - rising*late.Time) / (falling - rising)
		floor := early.Gap + falling*(t-early.Time)
		switch middle := hitAt(min(max(t, early.Time), late.Time), a, from, to, b); {
		case middle.Gap-floor <= settled*move.Len():
			return middle
		case move.Dot(middle.Normal) < 0:
			early = middle
		default:
			late = middle
		}
	}
	if late.Gap < early.Gap {
		return late
	}
	return early
}
