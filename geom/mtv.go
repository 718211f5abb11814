package geom

// MTV returns the minimum translation vector of two overlapping shapes: the
// shortest move of a that parts it from b, also when one holds the other. It
// reports false if they are apart or only touch.
//
// Of equally short moves, the one nearer the x axis wins, and then the positive one.
func MTV(a, b Shape) (Vec, bool) {
	var mtv Vec
	offset := a.center.Sub(b.center)
	switch {
	case a.axis == xAxis && b.axis == xAxis:
		mtv = alignedMTV(offset, a.half.Add(b.half))
	case a.IsCircle() && b.IsCircle():
		mtv = roundMTV(offset, a.half.X+b.half.X)
	case a.IsCircle():
		mtv = circleBoxMTV(offset, a, b)
	case b.IsCircle():
		mtv = circleBoxMTV(offset, b, a)
	default:
		normals := faceNormals(a, b)
		mtv = shortestAlong(normals[:], offset, a, b)
	}
	if mtv == (Vec{}) || !mtv.Finite() {
		return Vec{}, false
	}
	return mtv.tidy(), true
}

// alignedMTV moves a point out of the box that spans ±half.
func alignedMTV(point, half Vec) Vec {
	x, y := half.X-abs(point.X), half.Y-abs(point.Y)
	switch {
	case !(x > 0 && y > 0):
		return Vec{}
	case x <= y:
		return Vec{signed(x, point.X), 0}
	default:
		return Vec{0, signed(y, point.Y)}
	}
}

// roundMTV moves a point out of a circle round the origin.
func roundMTV(point Vec, radius float32) Vec {
	distance := point.Len()
	switch {
	case !(distance < radius):
		return Vec{}
	case distance == 0:
		return Vec{radius, 0}
	default:
		return Vec{point.X / distance, point.Y / distance}.Scale(radius - distance)
	}
}

// circleBoxMTV parts a circle and a box whose centres are offset apart. Both are
// symmetric about their centres, so it does not matter which of them moves.
func circleBoxMTV(offset Vec, circle, box Shape) Vec {
	local := offset.toLocal(box.axis)
	if abs(local.X) > box.half.X && abs(local.Y) > box.half.Y {
		return roundMTV(local.Sub(nearestCorner(local, box.half)), circle.half.X).toWorld(box.axis)
	}
	return shortestAlong([]Vec{box.axis, box.axis.Perp()}, offset, circle, box)
}

func nearestCorner(point, half Vec) Vec {
	return Vec{signed(half.X, point.X), signed(half.Y, point.Y)}
}

// shortestAlong returns the shortest parting move along one of the normals, or
// zero if the shapes are already apart along any of them.
func shortestAlong(normals []Vec, offset Vec, a, b Shape) Vec {
	var best Vec
	var least float32
	for i, normal := range normals {
		along := offset.Dot(normal)
		depth := a.Reach(normal) + b.Reach(normal) - abs(along)
		if !(depth > 0) {
			return Vec{}
		}
		if along < 0 || along == 0 && !positive(normal) {
			normal = normal.Neg()
		}
		if i == 0 || depth < least || depth == least && abs(normal.X) > abs(best.X) {
			best, least = normal, depth
		}
	}
	return best.Scale(least)
}

func positive(v Vec) bool { return v.X > 0 || v.X == 0 && v.Y > 0 }
