package view

import (
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
)

type vec = plane.Vec

func xy(x, y float64) vec { return vec{X: x, Y: y} }

func clamp(x, low, high float64) float64 { return max(low, min(x, high)) }

// polar splits v without overflow. It fails for a vector that has no direction.
func polar(v vec) (direction vec, length float64, ok bool) {
	largest := max(math.Abs(v.X), math.Abs(v.Y))
	if largest == 0 || !v.Finite() {
		return vec{}, 0, false
	}
	v = xy(v.X/largest, v.Y/largest)
	return v.Scale(1 / v.Len()), largest * v.Len(), true
}

func rect(low, high vec) plane.Bounds { return plane.Bounds{Min: low, Max: high} }

func spot(p vec) plane.Bounds { return rect(p, p) }

// including adds a rectangle to another, unless that is off the map.
func including(all, b plane.Bounds) plane.Bounds {
	if !world.InWorld(b.Min) || !world.InWorld(b.Max) {
		return all
	}
	return all.Union(b)
}

func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// heartland estimates, from a sample, the middle of the boxes and how far they typically reach from it.
func heartland(boxes []plane.Bounds) (middle vec, reach float64) {
	const sampleSize = 255
	var room [3][sampleSize]float64
	xs, ys, reaches := room[0][:0], room[1][:0], room[2][:0]
	stride := len(boxes)/sampleSize + 1
	for i := 0; i < len(boxes); i += stride {
		xs, ys = append(xs, boxes[i].Center().X), append(ys, boxes[i].Center().Y)
	}
	middle = xy(median(xs), median(ys))
	for i := 0; i < len(boxes); i += stride {
		if r := boxes[i].Union(spot(middle)).LongerSide(); r > 0 {
			reaches = append(reaches, r)
		}
	}
	return middle, median(reaches)
}

// median sorts the numbers. Of two middle ones it takes the nearer to zero, since a runaway is the larger.
func median(numbers []float64) float64 {
	if len(numbers) == 0 {
		return 0
	}
	slices.Sort(numbers)
	low, high := numbers[(len(numbers)-1)/2], numbers[len(numbers)/2]
	if math.Abs(low) < math.Abs(high) {
		return low
	}
	return high
}
