package geom

import "math"

// Hit is the first contact of a moving shape.
type Hit struct {
	// Time is the part of the move made before the contact: at least 0, below 1.
	Time float32
	// Normal is the unit normal of the surface that was hit, pointing at the mover.
	Normal Vec
}

// grazing is the sine of the angle below which a move runs along a surface.
// Without it, rounding would make a slide along a turned face a hit half the time.
const grazing = 1e-5

// Sweep moves a by move and returns where it first runs into b. Sliding along a
// face, or ending the move just touching, is no hit. If the shapes overlap at the
// start, a move against their [MTV] is a hit at time 0 and any other move is none.
func Sweep(a Shape, move Vec, b Shape) (Hit, bool) {
	if !move.Finite() || !a.center.Finite() || !b.center.Finite() {
		return Hit{}, false
	}
	hit, ok := firstContact(a, move, b)
	if !ok || !(hit.Time < 1 && move.Dot(hit.Normal) < -grazing*move.Len()) {
		return Hit{}, false
	}
	return Hit{max(hit.Time, 0), hit.Normal.tidy()}, true
}

func firstContact(a Shape, move Vec, b Shape) (Hit, bool) {
	if mtv, overlap := MTV(a, b); overlap {
		return Hit{0, mtv.Unit()}, true
	}
	offset := a.center.Sub(b.center)
	switch {
	case a.IsCircle() && b.IsCircle():
		return rayCircle(offset, move, a.half.X+b.half.X)
	case a.IsCircle():
		return sweepCircleBox(offset, move, a, b)
	case b.IsCircle():
		return sweepCircleBox(offset, move, b, a)
	default:
		normals := faceNormals(a, b)
		return sweepAlong(normals[:], offset, move, a, b)
	}
}

// sweepAlong finds when the shapes' shadows first overlap along all the normals
// at once. The time is negative if they already do.
func sweepAlong(normals []Vec, offset, move Vec, a, b Shape) (Hit, bool) {
	entry, exit := Hit{Time: -math.MaxFloat32}, float32(math.MaxFloat32)
	for _, normal := range normals {
		reach := a.Reach(normal) + b.Reach(normal)
		at, speed := offset.Dot(normal), move.Dot(normal)
		if speed == 0 {
			if !(abs(at) < reach) {
				return Hit{}, false
			}
			continue
		}
		if speed > 0 {
			at, speed, normal = -at, -speed, normal.Neg()
		}
		enter := (reach - at) / speed
		if enter > entry.Time || enter == entry.Time && abs(normal.X) > abs(entry.Normal.X) {
			entry = Hit{enter, normal}
		}
		exit = min(exit, (-reach-at)/speed)
	}
	return entry, entry.Time < exit && exit > 0
}

// sweepCircleBox casts the offset against the box grown by the radius, whose corners are round.
func sweepCircleBox(offset, move Vec, circle, box Shape) (Hit, bool) {
	hit, ok := sweepAlong([]Vec{box.axis, box.axis.Perp()}, offset, move, circle, box)
	if !ok {
		return Hit{}, false
	}
	entry := offset.Add(move.Scale(max(hit.Time, 0))).toLocal(box.axis)
	if abs(entry.X) <= box.half.X || abs(entry.Y) <= box.half.Y {
		return hit, true
	}
	corner := nearestCorner(entry, box.half).toWorld(box.axis)
	return rayCircle(offset.Sub(corner), move, circle.half.X)
}

// rayCircle casts a point against a circle round the origin. It works from the
// closest approach, which keeps its precision on long rays; the quadratic formula does not.
func rayCircle(from, move Vec, radius float32) (Hit, bool) {
	direction := move.Unit()
	ahead, aside := -from.Dot(direction), direction.Cross(from)
	if !(ahead > 0 && abs(aside) < radius) {
		return Hit{}, false
	}
	halfChord := float32(math.Sqrt(float64(radius-aside) * float64(radius+aside)))
	return Hit{(ahead - halfChord) / move.Len(), Vec{-halfChord, aside}.toWorld(direction).Unit()}, true
}
