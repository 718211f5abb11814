package plane

// Within returns the part of b that lies in o, which may not exist.
func (b Bounds) Within(o Bounds) Bounds {
	return Bounds{Vec{max(b.Min.X, o.Min.X), max(b.Min.Y, o.Min.Y)}, Vec{min(b.Max.X, o.Max.X), min(b.Max.Y, o.Max.Y)}}
}

// Holds reports whether all of o lies in b.
func (b Bounds) Holds(o Bounds) bool {
	return b.Min.X <= o.Min.X && o.Max.X <= b.Max.X && b.Min.Y <= o.Min.Y && o.Max.Y <= b.Max.Y
}

// Nearest returns the point of b that is closest to p.
func (b Bounds) Nearest(p Vec) Vec {
	return Vec{max(b.Min.X, min(p.X, b.Max.X)), max(b.Min.Y, min(p.Y, b.Max.Y))}
}

// Crossing returns the stretch of the ray from p, up to a length, that lies inside.
func (b Bounds) Crossing(p, direction Vec, length float64) (enter, leave float64, ok bool) {
	leave = length
	for _, axis := range [2][4]float64{{p.X, direction.X, b.Min.X, b.Max.X}, {p.Y, direction.Y, b.Min.Y, b.Max.Y}} {
		at, speed, low, high := axis[0], axis[1], axis[2], axis[3]
		if speed != 0 {
			t0, t1 := (low-at)/speed, (high-at)/speed
			enter, leave = max(enter, min(t0, t1)), min(leave, max(t0, t1))
		} else if at < low || at > high {
			return 0, 0, false
		}
	}
	return enter, leave, enter <= leave
}

// Nearest returns the point of the piece that is closest to another, which is that point if it is inside.
func (p *Piece) Nearest(point Vec) Vec {
	gap, normal := p.DistanceTo(point)
	return point.Sub(normal.Scale(max(gap, 0)))
}
