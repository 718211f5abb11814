package plane

import "math"

// Distance measures between piece a, whose origin is at an offset from b's, and piece b. The gap is
// below zero by the depth of an overlap. The normal is the unit direction that moves a off b.
func Distance(a *Piece, offset Vec, b *Piece) (gap float64, normal Vec) {
	return distanceWithin(math.Inf(1), a, offset, b)
}

// distanceWithin is Distance up to a margin. Of a wider gap it may give less than the whole, though still more than the margin.
func distanceWithin(margin float64, a *Piece, offset Vec, b *Piece) (gap float64, normal Vec) {
	if a.upright && b.upright {
		gap, normal = betweenUpright(offset.Add(a.middle).Sub(b.middle), a.half.Add(b.half))
		return gap - a.Radius - b.Radius, normal
	}
	gap, normal = alongFaces(a, offset, b)
	// Across a gap that is only rounding, the way from one core to the other is noise.
	const touching = 1e-9
	if gap > touching && gap-a.Radius-b.Radius <= margin {
		// Between two corners the gap is wider than along any face. Elsewhere the face's normal is the more exact.
		if shortest := betweenCores(a, offset, b); shortest.Finite() && shortest.Len() > gap+touching*max(gap, 1) {
			gap, normal = shortest.Len(), shortest.Unit()
		}
	}
	return gap - a.Radius - b.Radius, normal
}

// Overlap is how deep two pieces overlap, or 0, with Distance's normal if they do. It is quicker for those that lie apart.
func Overlap(a *Piece, offset Vec, b *Piece) (depth float64, normal Vec) {
	gap, normal := distanceWithin(0, a, offset, b)
	return max(-gap, 0), normal
}

// DistanceTo is Distance from a point.
func (p *Piece) DistanceTo(point Vec) (gap float64, normal Vec) { return Distance(&origin, point, p) }

var origin = Disc(Vec{}, 0)

// betweenUpright is the short cut for circles and upright boxes, which most bodies are.
func betweenUpright(apart, half Vec) (gap float64, normal Vec) {
	x, y := math.Abs(apart.X)-half.X, math.Abs(apart.Y)-half.Y
	switch {
	case x > 0 && y > 0:
		gap = math.Sqrt(x*x + y*y)
		return gap, Vec{math.Copysign(x/gap, apart.X), math.Copysign(y/gap, apart.Y)}
	case x >= y:
		return x, Vec{X: math.Copysign(1, apart.X)}
	}
	return y, Vec{Y: math.Copysign(1, apart.Y)}
}

// alongFaces is the separating axis test: the widest gap between the cores along any face's normal.
func alongFaces(a *Piece, offset Vec, b *Piece) (gap float64, normal Vec) {
	gap = math.Inf(-1)
	for i := range b.Faces {
		f := &b.Faces[i]
		if g := offset.Sub(f.From).Dot(f.Normal) - a.coreReach(f.Normal.Neg()); g > gap {
			gap, normal = g, f.Normal
		}
	}
	for i := range a.Faces {
		f := &a.Faces[i]
		if g := -offset.Add(f.From).Dot(f.Normal) - b.coreReach(f.Normal.Neg()); g > gap {
			gap, normal = g, f.Normal.Neg()
		}
	}
	return gap, normal
}

// betweenCores returns the shortest vector from b's core to a's, which do not meet. One of its ends is a corner.
func betweenCores(a *Piece, offset Vec, b *Piece) Vec {
	fromB, fromA := cornerToFace(a, offset, b), cornerToFace(b, offset.Neg(), a)
	if fromA.Dot(fromA) < fromB.Dot(fromB) {
		return fromA.Neg()
	}
	return fromB
}

func cornerToFace(a *Piece, offset Vec, b *Piece) Vec {
	shortest := Vec{X: math.Inf(1)}
	for _, corner := range a.Points {
		corner = corner.Add(offset)
		for i := range b.Faces {
			f := &b.Faces[i]
			// The nearest point is on a face that looks towards the corner, and no nearer than that face's line.
			if ahead := corner.Sub(f.From).Dot(f.Normal); ahead < 0 || ahead*ahead >= shortest.Dot(shortest) {
				continue
			}
			if v := corner.Sub(f.Nearest(corner)); v.Dot(v) < shortest.Dot(shortest) {
				shortest = v
			}
		}
	}
	return shortest
}
