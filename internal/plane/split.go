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
