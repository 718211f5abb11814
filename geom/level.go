package geom

import (
	"math"
	"math/bits"
)

// level is a hashed grid of boxes no larger than its cells, each filed under the
// cell of its Min corner. Cell (x, y) lands in bucket (x + y*stride) & mask, so the
// neighbours in a row are neighbours in memory and any coordinate has a bucket.
type level struct {
	added   []entry
	largest Vec
	scaleX  float64 // cells per unit
	scaleY  float64
	stride  uint32
	mask    uint32
	entries []entry // sorted by bucket; the first two buckets are repeated at the end
	starts  []int32 // where each bucket begins in entries
}

// fewestBuckets gives each of a cell's eight neighbours a bucket of its own.
const fewestBuckets = 32

type entry struct {
	box    AABB
	index  int32
	bucket uint32
}

func (l *level) reset() { l.added, l.largest = l.added[:0], Vec{} }

func (l *level) add(index int, box AABB, size Vec) {
	l.added = append(l.added, entry{box: box, index: int32(index)})
	if size.X > l.largest.X {
		l.largest.X = size.X
	}
	if size.Y > l.largest.Y {
		l.largest.Y = size.Y
	}
}

// cellsPerUnit leaves room for rounding, so that no box spans more than two cells.
func cellsPerUnit(largest float32) float64 {
	return 1 / (min(max(float64(largest), 1e-9), 2*math.MaxFloat32) * 1.001)
}

// cell returns the number of the cell that holds a coordinate. The bias makes
// truncation round down; all that lies beyond it shares the outermost cells.
func cell(coordinate float32, scale float64) int64 {
	const bias = 1 << 40
	c := float64(float64(coordinate)*scale) + bias
	switch {
	case c > 2*bias:
		return 2 * bias
	case c > 0:
		return int64(c)
	default:
		return 0
	}
}

func (l *level) bucket(x, y int64) uint32 { return (uint32(x) + uint32(y)*l.stride) & l.mask }

// index sorts the added boxes into buckets by counting.
func (l *level) index() {
	size := max(fewestBuckets, 1<<bits.Len(uint(2*len(l.added))))
	l.mask = uint32(size - 1)
	l.stride = uint32(float64(size)/math.Phi) | 1 // the golden ratio spreads rows evenly
	l.scaleX, l.scaleY = cellsPerUnit(l.largest.X), cellsPerUnit(l.largest.Y)
	l.starts = resize(l.starts, size+3)
	starts := l.starts
	clear(starts)
	for i := range l.added {
		e := &l.added[i]
		e.bucket = l.bucket(cell(e.box.Min.X, l.scaleX), cell(e.box.Min.Y, l.scaleY))
		starts[e.bucket]++
	}
	var total int32
	for b, n := range starts {
		total += n
		starts[b] = total
	}
	l.entries = resize(l.entries, len(l.added))
	for _, e := range l.added {
		starts[e.bucket]--
		l.entries[starts[e.bucket]] = e
	}
	l.entries = append(l.entries, l.entries[:starts[2]]...)
	starts[size+1], starts[size+2] = total+starts[1], total+starts[2]
}

// ownPairs appends the pairs within the level. Each box looks at the rest of its
// cell, the next cell and the three below, so every pair is met exactly once.
func (l *level) ownPairs(pairs []Pair) []Pair {
	entries, starts := l.entries, l.starts
	for at := range l.added {
		e := &entries[at]
		below := (e.bucket + l.stride - 1) & l.mask
		// One loop covers both runs, since a loop of unpredictable length is the main cost here.
		rowEnd := int(starts[e.bucket+2])
		jump := int(starts[below]) - rowEnd
		for k, end := at+1, int(starts[below+3])-jump; k < end; k++ {
			other := &entries[k+jump&-flag(k >= rowEnd)]
			if touches(&e.box, &other.box) {
				pairs = append(pairs, orderedPair(int(e.index), int(other.index)))
			}
		}
	}
	return pairs
}

// touches is AABB.Touches with one branch in place of four that cannot be predicted.
func touches(a, b *AABB) bool {
	return flag(a.Min.X <= b.Max.X)&flag(b.Min.X <= a.Max.X)&flag(a.Min.Y <= b.Max.Y)&flag(b.Min.Y <= a.Max.Y) != 0
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

// searchCost estimates the work of visiting a block of cells, in boxes tested.
func searchCost(columns, rows float64) float64 { return rows * (4 + columns/2) }

// costToSearch estimates the work of looking up all of l's boxes in other.
func (l *level) costToSearch(other *level) float64 {
	columns := min(float64(l.largest.X), math.MaxFloat32)*other.scaleX + 2
	rows := min(float64(l.largest.Y), math.MaxFloat32)*other.scaleY + 2
	return float64(len(l.added)) * (4 + min(searchCost(columns, rows), float64(len(other.added))))
}

// query appends the indices of the boxes that touch area, in no particular order.
func (l *level) query(area AABB, found []int) []int {
	left, right := cell(area.Min.X, l.scaleX)-1, cell(area.Max.X, l.scaleX)
	top, bottom := cell(area.Min.Y, l.scaleY)-1, cell(area.Max.Y, l.scaleY)
	if searchCost(float64(right-left+1), float64(bottom-top+1)) >= float64(len(l.added)) {
		for i := range l.added {
			if e := &l.added[i]; touches(&area, &e.box) {
				found = append(found, int(e.index))
			}
		}
		return found
	}
	for row := top; row <= bottom; row++ {
		first, last := l.bucket(left, row), l.bucket(right, row)
		if first > last {
			found = l.queryBuckets(area, row, first, l.mask, found)
			first = 0
		}
		found = l.queryBuckets(area, row, first, last, found)
	}
	return found
}

func (l *level) queryBuckets(area AABB, row int64, first, last uint32, found []int) []int {
	entries := l.entries[l.starts[first]:l.starts[last+1]]
	for i := range entries {
		// Rows share buckets, so a box counts only when its own row is searched.
		if e := &entries[i]; touches(&area, &e.box) && cell(e.box.Min.Y, l.scaleY) == row {
			found = append(found, int(e.index))
		}
	}
	return found
}
