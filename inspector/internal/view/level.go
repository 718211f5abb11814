package view

import (
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
)

// Bounds returns what holds the level, if there is any body. It leaves out what would shrink that to a dot:
// a world boundary, and the odd body that has fallen or flown far away.
func (s *Stage) Bounds() (plane.Bounds, bool) {
	s.catchUp()
	var scenery, others []plane.Bounds
	for e := range s.world.All() {
		switch {
		case !e.Placed:
		case e.Solid:
			scenery = appendShapes(scenery, e)
		default:
			others = appendShapes(others, e)
		}
	}
	isNear := nearHeartland(slices.Concat(scenery, others))
	isStray := func(b plane.Bounds) bool { return !isNear(b) }
	scenery, others = slices.DeleteFunc(scenery, isStray), slices.DeleteFunc(others, isStray)
	isBoundary := boundaryTest(slices.Concat(scenery, others))
	scenery, others = slices.DeleteFunc(scenery, isBoundary), slices.DeleteFunc(others, isBoundary)

	level := unionOf(scenery)
	surroundings := level.Grown(level.LongerSide() / 2)
	inside := slices.DeleteFunc(slices.Clone(others), func(b plane.Bounds) bool { return !surroundings.Touches(b) })
	if level.Exists() && 2*len(inside) >= len(others) { // or else the scenery is only a small part of the level
		others = inside
	}
	all := including(unionOf(others), level)
	return all, all.Exists()
}

// appendShapes keeps the shapes of a body apart, since one of them may be a boundary.
func appendShapes(boxes []plane.Bounds, e *world.Entity) []plane.Bounds {
	const most = 8
	if e.Collider == nil || len(e.Parts) < 2 || len(e.Parts) > most {
		return append(boxes, e.Area())
	}
	for i := range e.Parts {
		boxes = append(boxes, e.Parts[i].Bounds.Moved(e.Position))
	}
	return boxes
}

func unionOf(boxes []plane.Bounds) plane.Bounds {
	all := plane.Nowhere
	for _, b := range boxes {
		all = including(all, b)
	}
	return all
}

// nearHeartland returns a test that rules out a runaway so far off, or so large, that nothing could be seen beside it.
func nearHeartland(boxes []plane.Bounds) func(plane.Bounds) bool {
	const farthest = 1000
	middle, reach := heartland(boxes)
	return spot(middle).Grown(farthest * reach).Holds
}

// boundaryTest returns a test for a shape that stands for a half plane: it is thick beyond any floor, and dwarfs all the rest.
func boundaryTest(boxes []plane.Bounds) func(plane.Bounds) bool {
	const thickest, dwarfing = 500, 4
	smallest := math.Inf(1)
	for _, b := range boxes {
		if b.LongerSide() > 0 {
			smallest = min(smallest, b.LongerSide())
		}
	}
	thickness := func(b plane.Bounds) float64 { return min(b.Size().X, b.Size().Y) }
	isThick := func(b plane.Bounds) bool { return thickness(b) > thickest*smallest }
	rest := unionOf(slices.DeleteFunc(boxes, isThick))
	return func(b plane.Bounds) bool { return isThick(b) && thickness(b) > dwarfing*rest.LongerSide() }
}
