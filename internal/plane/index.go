package plane

import (
	"math"

	"github.com/hitstop-go/hitstop/geom"
)

// searchesWorthAGrid is about how many plain searches cost as much as building a grid.
const searchesWorthAGrid = 16

// An Index finds the bounds that touch an area, or each other. It may also give some that only come near.
// The zero Index is empty.
type Index struct {
	boxes []geom.AABB
	grid  geom.Grid
	built bool
	// searches counts those made without the grid.
	searches int
}

// Reset empties the index.
func (x *Index) Reset() { x.boxes, x.built, x.searches = x.boxes[:0], false, 0 }

// Add gives b the next number, counting from 0.
func (x *Index) Add(b Bounds) { x.boxes, x.built = append(x.boxes, rounded(b)), false }

// Build readies the index, after which several goroutines may call Find at once.
func (x *Index) Build() {
	if !x.built {
		x.grid.Build(x.boxes)
		x.built = true
	}
}

// Find appends the numbers of the bounds that touch an area, in rising order.
func (x *Index) Find(area Bounds, found []int) []int {
	sought := rounded(area)
	if x.built || x.searches >= searchesWorthAGrid {
		x.Build()
		return x.grid.Query(sought, found)
	}
	x.searches++
	if !area.Exists() {
		return found
	}
	for i := range x.boxes {
		box := &x.boxes[i]
		// Nearly every box lies to one side, and this is one branch that the processor can predict.
		if (box.Min.X <= sought.Max.X) != (sought.Min.X <= box.Max.X) {
			continue
		}
		if box.Touches(sought) && box.Min.X <= box.Max.X && box.Min.Y <= box.Max.Y {
			found = append(found, i)
		}
	}
	return found
}

// Pairs returns the pairs that touch, in rising order. It is valid until the next call.
func (x *Index) Pairs() []geom.Pair {
	x.Build()
	return x.grid.Pairs()
}

// rounded keeps the order of coordinates, so bounds that touch still do.
func rounded(b Bounds) geom.AABB {
	single := func(x float64) float32 {
		const limit = math.MaxFloat32 / 4
		if math.Abs(x) > limit {
			x = math.Copysign(limit, x)
		}
		return float32(x)
	}
	return geom.AABB{Min: geom.Vec{X: single(b.Min.X), Y: single(b.Min.Y)}, Max: geom.Vec{X: single(b.Max.X), Y: single(b.Max.Y)}}
}
