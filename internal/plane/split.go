package plane

import "slices"

// Split cuts a polygon, in either winding and perhaps concave, into convex ones.
// One with no area gives its edges. Of one that crosses itself, some loops are left out.
func Split(polygon []Vec) (convex [][]Vec) {
	points := corners(polygon)
	if len(points) < 3 {
		return Edges(polygon)
	}
	if doubleArea(points) < 0 {
		slices.Reverse(points)
	}
	if isConvex(points) {
		return [][]Vec{points}
	}
	return joined(triangles(points))
}

// Edges returns the segments between neighbouring points. A lone point stands for itself.
func Edges(points []Vec) (edges [][]Vec) {
	for i := 1; i < len(points); i++ {
		if points[i-1] != points[i] {
			edges = append(edges, []Vec{points[i-1], points[i]})
		}
	}
	if len(edges) == 0 && len(points) > 0 {
		return [][]Vec{{points[0]}}
	}
	return edges
}

// turnAt is above zero where an outline bends from the x axis towards the y axis.
func turnAt(points []Vec, i int) float64 {
	before, here, after := cornerAt(points, i)
	return here.Sub(before).Cross(after.Sub(here))
}

func cornerAt(points []Vec, i int) (before, here, after Vec) {
	n := len(points)
	return points[(i+n-1)%n], points[i], points[(i+1)%n]
}

// corners copies an outline without the points at which it does not bend.
func corners(polygon []Vec) []Vec {
	points := slices.Clone(polygon)
	for was := -1; was != len(points); {
		was = len(points)
		for i := len(points) - 1; i >= 0 && len(points) >= 3; i-- {
			if turnAt(points, i) == 0 {
				points = slices.Delete(points, i, i+1)
			}
		}
	}
	return points
}

func isConvex(points []Vec) bool {
	for i := range points {
		if turnAt(points, i) < 0 {
			return false
		}
	}
	return true
}

// triangles cuts off one ear at a time: a convex corner that holds no other point.
func triangles(points []Vec) (all [][]Vec) {
	for i, tried := 0, 0; len(points) >= 3 && tried < len(points); i %= len(points) {
		a, b, c := cornerAt(points, i)
		inside := func(p Vec) bool {
			return p != a && p != b && p != c && b.Sub(a).Cross(p.Sub(a)) >= 0 && c.Sub(b).Cross(p.Sub(b)) >= 0 && a.Sub(c).Cross(p.Sub(c)) >= 0
		}
		switch turn := turnAt(points, i); {
		case turn < 0 || turn > 0 && slices.ContainsFunc(points, inside):
			i, tried = i+1, tried+1
			continue
		case turn > 0:
			all = append(all, []Vec{a, b, c})
		}
		points, tried = slices.Delete(points, i, i+1), 0
	}
	return all
}

// joined merges neighbours wherever the result is still convex, since every cut hides depth.
func joined(parts [][]Vec) [][]Vec {
	owner := map[[2]Vec]int{} // of each edge
	for i := range parts {
		for at := 0; at < len(parts[i]); at++ {
			_, from, to := cornerAt(parts[i], at)
			other, shared := owner[[2]Vec{to, from}]
			if !shared {
				continue
			}
			if both := slices.Concat(allBut(parts[i], to), allBut(parts[other], from)); isConvex(both) {
				for edge := range parts[other] {
					_, from, to := cornerAt(parts[other], edge)
					delete(owner, [2]Vec{from, to})
				}
				parts[i], parts[other], at = both, nil, -1
			}
		}
		for at := range parts[i] {
			_, from, to := cornerAt(parts[i], at)
			owner[[2]Vec{from, to}] = i
		}
	}
	return slices.DeleteFunc(parts, func(part []Vec) bool { return part == nil })
}

// allBut goes round an outline from one of its points, and leaves out the last.
func allBut(points []Vec, start Vec) []Vec {
	i := slices.Index(points, start)
	return slices.Concat(points[i:], points[:i])[:len(points)-1]
}
