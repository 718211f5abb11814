package geom

import (
	"math"
	"slices"
)

// Pair names two boxes of a [Grid] by their indices, with I below J.
type Pair struct{ I, J int }

// Grid is a broad phase: it finds the boxes that touch without trying every pair.
// It has no world bounds and no cell size to tune, and its memory depends only on
// how many boxes and pairs there are. The zero Grid is empty. Reusing one stops
// allocating once its buffers have grown.
//
// Boxes are sorted by width and height into levels, each a hashed grid with cells
// as large as its largest box, so a box is stored once whatever its size.
type Grid struct {
	count  int
	levels []level
	pairs  []Pair
	sorted []Pair
	tally  []int32
	found  []int
}

const (
	classOctaves = 3  // sizes within a class differ by at most 2^3
	classCount   = 15 // classes along each axis; sizes beyond share the outermost
	commonClass  = 4  // the class of the commonest size
)

// Build replaces the grid's contents with a copy of boxes. A box that has a NaN or
// infinite corner, or Min above Max, keeps its index but touches nothing.
func (g *Grid) Build(boxes []AABB) {
	g.count, g.levels = len(boxes), g.levels[:0]
	classOf := sizeClasses(boxes)
	var levelOf [classCount * classCount]uint8 // counted from 1
	for i, box := range boxes {
		size := box.Size()
		if !usable(box, size) {
			continue
		}
		class := classOf[exponent(size.X)]*classCount + classOf[exponent(size.Y)]
		if levelOf[class] == 0 {
			g.levels = slices.Grow(g.levels, 1)[:len(g.levels)+1] // brings back an old level's buffers
			g.levels[len(g.levels)-1].reset()
			levelOf[class] = uint8(len(g.levels))
		}
		g.levels[levelOf[class]-1].add(i, box, size)
	}
	for i := range g.levels {
		g.levels[i].index()
	}
}

func usable(box AABB, size Vec) bool {
	// The size of a box with finite corners can still overflow.
	return size.X >= 0 && size.Y >= 0 && (size.Finite() || box.Min.Finite() && box.Max.Finite())
}

// sizeClasses maps a length's exponent to its class. The class borders are placed
// so that as many boxes as possible share one level, which is the fastest case.
func sizeClasses(boxes []AABB) (classOf [256]uint8) {
	var tally [256 + classOctaves]int
	for i := 0; i < len(boxes); i += 1 + len(boxes)/512 {
		size := boxes[i].Size()
		tally[exponent(size.X)]++
		tally[exponent(size.Y)]++
	}
	start, most := 0, 0
	for e := 1; e < 255; e++ {
		sum := 0
		for _, n := range tally[e : e+classOctaves] {
			sum += n
		}
		if sum > most {
			start, most = e, sum
		}
	}
	for e := range classOf {
		classOf[e] = uint8(min(max(e-start+commonClass*classOctaves, 0)/classOctaves, classCount-1))
	}
	return classOf
}

func exponent(x float32) uint8 { return uint8(math.Float32bits(x) >> 23) }

// Query appends the indices of the boxes that touch area to found, in rising
// order. Several goroutines may call it at once.
func (g *Grid) Query(area AABB, found []int) []int {
	if !(area.Min.X <= area.Max.X && area.Min.Y <= area.Max.Y) {
		return found
	}
	start := len(found)
	for i := range g.levels {
		found = g.levels[i].query(area, found)
	}
	slices.Sort(found[start:])
	return found
}

// Pairs returns every pair of boxes that touch, ordered by I and then J.
// The slice is valid until the next call.
func (g *Grid) Pairs() []Pair {
	g.pairs = g.pairs[:0]
	for i := range g.levels {
		g.pairs = g.levels[i].ownPairs(g.pairs)
		for j := range i {
			g.crossPairs(&g.levels[i], &g.levels[j])
		}
	}
	g.sortPairs()
	return g.pairs
}

// crossPairs looks up the boxes of one level in the other, whichever way round is cheaper.
func (g *Grid) crossPairs(a, b *level) {
	if a.costToSearch(b) > b.costToSearch(a) {
		a, b = b, a
	}
	for _, e := range a.added {
		g.found = b.query(e.box, g.found[:0])
		for _, other := range g.found {
			g.pairs = append(g.pairs, orderedPair(int(e.index), other))
		}
	}
}

func orderedPair(i, j int) Pair { return Pair{min(i, j), max(i, j)} }

// sortPairs is a radix sort: a stable counting sort by J, then one by I.
func (g *Grid) sortPairs() {
	g.sorted = resize(g.sorted, len(g.pairs))
	g.tally = resize(g.tally, 2*g.count)
	clear(g.tally)
	byI, byJ := g.tally[:g.count], g.tally[g.count:]
	for _, p := range g.pairs {
		byI[p.I]++
		byJ[p.J]++
	}
	var i, j int32
	for k := range byI {
		byI[k], i = i, i+byI[k]
		byJ[k], j = j, j+byJ[k]
	}
	for _, p := range g.pairs {
		g.sorted[byJ[p.J]] = p
		byJ[p.J]++
	}
	for _, p := range g.sorted {
		g.pairs[byI[p.I]] = p
		byI[p.I]++
	}
}

// resize returns a slice of length n with unspecified contents, reusing s if it can.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
