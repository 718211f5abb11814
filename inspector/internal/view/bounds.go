package view

import (
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
)

type vec = roles.Vec

// worldLimit is the largest coordinate that is drawn. Beyond it float64 cannot tell neighbouring units apart.
const worldLimit = 1e15

func xy(x, y float64) vec { return vec{X: x, Y: y} }

func perp(v vec) vec { return xy(-v.Y, v.X) }

func cross(a, b vec) float64 { return a.X*b.Y - a.Y*b.X }

func lerp(a, b vec, t float64) vec { return a.Add(b.Sub(a).Scale(t)) }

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

func inWorld(p vec) bool { return math.Abs(p.X) <= worldLimit && math.Abs(p.Y) <= worldLimit }

// Bounds is an upright rectangle.
type Bounds struct{ Min, Max roles.Vec }

// nowhere holds no point, and leaves a union unchanged.
var nowhere = Bounds{xy(math.Inf(1), math.Inf(1)), xy(math.Inf(-1), math.Inf(-1))}

func around(center, half vec) Bounds { return Bounds{center.Sub(half), center.Add(half)} }

func spot(p vec) Bounds { return Bounds{p, p} }

// Center returns the middle.
func (b Bounds) Center() roles.Vec { return lerp(b.Min, b.Max, 0.5) }

// Size returns the width and height.
func (b Bounds) Size() roles.Vec { return b.Max.Sub(b.Min) }

// Union returns the smallest rectangle that holds both.
func (b Bounds) Union(o Bounds) Bounds {
	return Bounds{xy(min(b.Min.X, o.Min.X), min(b.Min.Y, o.Min.Y)), xy(max(b.Max.X, o.Max.X), max(b.Max.Y, o.Max.Y))}
}

// Grown adds a margin on every side.
func (b Bounds) Grown(margin float64) Bounds {
	return Bounds{b.Min.Sub(xy(margin, margin)), b.Max.Add(xy(margin, margin))}
}

func (b Bounds) within(o Bounds) Bounds {
	return Bounds{xy(max(b.Min.X, o.Min.X), max(b.Min.Y, o.Min.Y)), xy(min(b.Max.X, o.Max.X), min(b.Max.Y, o.Max.Y))}
}

func (b Bounds) moved(by vec) Bounds { return Bounds{b.Min.Add(by), b.Max.Add(by)} }

func (b Bounds) exists() bool { return b.Min.X <= b.Max.X && b.Min.Y <= b.Max.Y }

func (b Bounds) longerSide() float64 { return max(b.Max.X-b.Min.X, b.Max.Y-b.Min.Y) }

func (b Bounds) touches(o Bounds) bool {
	return b.Min.X <= o.Max.X && o.Min.X <= b.Max.X && b.Min.Y <= o.Max.Y && o.Min.Y <= b.Max.Y
}

func (b Bounds) holds(o Bounds) bool {
	return b.Min.X <= o.Min.X && o.Max.X <= b.Max.X && b.Min.Y <= o.Min.Y && o.Max.Y <= b.Max.Y
}

func (b Bounds) nearest(p vec) vec {
	return xy(clamp(p.X, b.Min.X, b.Max.X), clamp(p.Y, b.Min.Y, b.Max.Y))
}

func (b Bounds) corners() [4]vec {
	return [4]vec{b.Min, xy(b.Max.X, b.Min.Y), b.Max, xy(b.Min.X, b.Max.Y)}
}

// including adds a rectangle, unless that is off the map.
func (b Bounds) including(o Bounds) Bounds {
	if !inWorld(o.Min) || !inWorld(o.Max) {
		return b
	}
	return b.Union(o)
}

// crossing returns the stretch of the ray from p, up to length, that lies inside.
func (b Bounds) crossing(p, direction vec, length float64) (enter, leave float64, ok bool) {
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

func boundsOfPoints(points []vec) Bounds {
	all := nowhere
	for _, p := range points {
		all = all.including(spot(p))
	}
	return all
}

// heartland estimates, from a sample, the middle of the boxes and how far they typically reach from it.
func heartland(boxes []Bounds) (middle vec, reach float64) {
	const sampleSize = 255
	var room [3][sampleSize]float64
	xs, ys, reaches := room[0][:0], room[1][:0], room[2][:0]
	stride := len(boxes)/sampleSize + 1
	for i := 0; i < len(boxes); i += stride {
		xs, ys = append(xs, boxes[i].Center().X), append(ys, boxes[i].Center().Y)
	}
	middle = xy(median(xs), median(ys))
	for i := 0; i < len(boxes); i += stride {
		if r := boxes[i].Union(spot(middle)).longerSide(); r > 0 {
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
