package plane

import (
	"cmp"
	"slices"
)

// A ring is an outline from which corners are cut. Points are known by their places in the original.
type ring struct {
	points        []Vec
	before, after []int
	cut           []bool
	// byX has the points from left to right, so that a small ear is tested against few.
	byX []int
	// blocker is the point that was last found in each corner's triangle. It is usually still there.
	blocker []int
}

func newRing(points []Vec) *ring {
	n := len(points)
	r := &ring{points: points, cut: make([]bool, n), blocker: make([]int, n)}
	for i := range n {
		r.before = append(r.before, (i+n-1)%n)
		r.after = append(r.after, (i+1)%n)
		r.byX = append(r.byX, i)
	}
	slices.SortFunc(r.byX, func(i, j int) int { return cmp.Compare(points[i].X, points[j].X) })
	return r
}

// isBlocked reports whether the triangle at a corner holds another point.
func (r *ring) isBlocked(corner int) bool {
	a, b, c := r.points[r.before[corner]], r.points[corner], r.points[r.after[corner]]
	isInside := func(i int) bool {
		p := r.points[i]
		return !r.cut[i] && p != a && p != b && p != c &&
			b.Sub(a).Cross(p.Sub(a)) >= 0 && c.Sub(b).Cross(p.Sub(b)) >= 0 && a.Sub(c).Cross(p.Sub(c)) >= 0
	}
	if isInside(r.blocker[corner]) {
		return true
	}
	first, _ := slices.BinarySearchFunc(r.byX, min(a.X, b.X, c.X), func(i int, x float64) int { return cmp.Compare(r.points[i].X, x) })
	right := max(a.X, b.X, c.X)
	for _, i := range r.byX[first:] {
		if r.points[i].X > right {
			break
		}
		if isInside(i) {
			r.blocker[corner] = i
			return true
		}
	}
	return false
}

// triangles cuts off one ear at a time: a convex corner that holds no other point.
func triangles(points []Vec) (all [][]Vec) {
	r := newRing(points)
	left, tried := len(points), 0
	for i := 0; left >= 3 && tried < left; i = r.after[i] {
		a, b, c := points[r.before[i]], points[i], points[r.after[i]]
		turn := b.Sub(a).Cross(c.Sub(b))
		if turn < 0 || (turn > 0 && r.isBlocked(i)) {
			tried++
			continue
		}
		if turn > 0 {
			all = append(all, []Vec{a, b, c})
		}
		r.cut[i] = true
		r.after[r.before[i]], r.before[r.after[i]] = r.after[i], r.before[i]
		left, tried = left-1, 0
	}
	return all
}

// An edge is one side of a part, in a list that goes round it.
type edge struct {
	from, to       Vec
	previous, next *edge
	// part is the number of the triangle that it came from.
	part    int
	removed bool
}

// bendsInward reports whether one edge followed by another makes a concave corner.
func bendsInward(in, out *edge) bool { return in.to.Sub(in.from).Cross(out.to.Sub(out.from)) < 0 }

// joined merges neighbouring triangles wherever the result is still convex, since every cut hides depth.
// Taking out an edge changes only the corners at its two ends, so only those are tested.
func joined(triangles [][]Vec) (parts [][]Vec) {
	unmatched := map[[2]Vec]*edge{}
	// starts has an edge of each part, under the last of its triangles.
	starts := make([]*edge, len(triangles))
	for i, points := range triangles {
		sides := make([]edge, 3)
		for k := range sides {
			sides[k] = edge{from: points[k], to: points[(k+1)%3], previous: &sides[(k+2)%3], next: &sides[(k+1)%3], part: i}
		}
		starts[i] = &sides[0]
		for k := range sides {
			side := &sides[k]
			twin := unmatched[[2]Vec{side.to, side.from}]
			if twin == nil || twin.part == i || bendsInward(side.previous, twin.next) || bendsInward(twin.previous, side.next) {
				unmatched[[2]Vec{side.from, side.to}] = side
				continue
			}
			delete(unmatched, [2]Vec{side.to, side.from})
			side.previous.next, twin.next.previous = twin.next, side.previous
			twin.previous.next, side.next.previous = side.next, twin.previous
			side.removed, twin.removed = true, true
			starts[i] = side.next
		}
	}
	// The last triangle of a part is met first, and its edges are then marked so that the earlier ones are passed over.
	for _, start := range slices.Backward(starts) {
		var part []Vec
		for e := start; !e.removed; e = e.next {
			part = append(part, e.from)
			e.removed = true
		}
		if len(part) >= 3 {
			parts = append(parts, part)
		}
	}
	slices.Reverse(parts)
	return parts
}
