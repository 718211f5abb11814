package view

import (
	"math"

	"github.com/hitstop-go/hitstop/geom"
)

// An index finds the boxes that touch an area. A grid costs many scans to build,
// so it gets one only when a moment is looked at again and again.
type index struct {
	boxes   []Bounds
	queries int
	origin  vec
	grid    geom.Grid
	rounded []geom.AABB
}

func (x *index) reset() { x.boxes, x.rounded, x.queries = x.boxes[:0], x.rounded[:0], 0 }

func (x *index) add(b Bounds) { x.boxes = append(x.boxes, b) }

// find replaces found with the numbers of the boxes that touch area, in rising order.
func (x *index) find(area Bounds, found []int) []int {
	const scansBeforeGrid, fewBoxes = 6, 64
	found = found[:0]
	if x.queries++; x.queries <= scansBeforeGrid || len(x.boxes) <= fewBoxes {
		for i := range x.boxes {
			if x.boxes[i].touches(area) {
				found = append(found, i)
			}
		}
		return found
	}
	if len(x.rounded) == 0 {
		x.build()
	}
	near := x.grid.Query(x.round(area), found)
	found = near[:0]
	for _, i := range near {
		if x.boxes[i].touches(area) {
			found = append(found, i)
		}
	}
	return found
}

func (x *index) build() {
	x.origin, _ = heartland(x.boxes)
	for _, b := range x.boxes {
		x.rounded = append(x.rounded, x.round(b))
	}
	x.grid.Build(x.rounded)
}

// round keeps the order of coordinates, so boxes that touch still do.
func (x *index) round(b Bounds) geom.AABB {
	limits := spot(vec{}).Grown(math.MaxFloat32 / 4)
	return geom.AABB{Min: limits.nearest(b.Min.Sub(x.origin)).Geom(), Max: limits.nearest(b.Max.Sub(x.origin)).Geom()}
}
