package view

import (
	"math"
	"math/bits"

	"github.com/hitstop-go/hitstop/internal/plane"
)

// A mask marks the taken parts of the view in cells of a few pixels, so that
// trying a spot costs the same however much has been drawn.
type mask struct {
	words               []uint64
	columns, rows, span int
	cell                float64
}

func (m *mask) reset(size vec, cell float64) {
	m.cell, m.columns, m.rows = cell, int(size.X/cell)+1, int(size.Y/cell)+1
	m.span = m.columns/64 + 1
	m.words = zeroed(m.words, m.span*m.rows)
}

// visit calls f with each word that has cells touched by b, and those cells.
func (m *mask) visit(b plane.Bounds, f func(word *uint64, cells uint64)) {
	b = rect(b.Min.Scale(1/m.cell), b.Max.Scale(1/m.cell)).Within(plane.Bounds{Max: xy(float64(m.columns-1), float64(m.rows-1))})
	if !b.Exists() {
		return
	}
	left, right := int(b.Min.X), int(b.Max.X)
	for w := left / 64; w <= right/64; w++ {
		cells := uint64(math.MaxUint64) << max(left-64*w, 0) & (math.MaxUint64 >> max(64*w+63-right, 0))
		for row := int(b.Min.Y); row <= int(b.Max.Y); row++ {
			f(&m.words[row*m.span+w], cells)
		}
	}
}

func (m *mask) mark(b plane.Bounds) { m.visit(b, func(word *uint64, cells uint64) { *word |= cells }) }

// count returns how many marked cells b touches.
func (m *mask) count(b plane.Bounds) (n int) {
	m.visit(b, func(word *uint64, cells uint64) { n += bits.OnesCount64(*word & cells) })
	return n
}

// markLine takes a line that is no longer than the view.
func (m *mask) markLine(from, to vec, radius float64) {
	steps := math.Ceil(to.Sub(from).Len()/(2*m.cell)) + 1
	for i := range int(steps) {
		m.mark(spot(from.Lerp(to, float64(i)/steps)).Union(spot(from.Lerp(to, float64(i+1)/steps))).Grown(radius))
	}
}

// claim marks the cell of a point in the view, and reports whether it was free.
func (m *mask) claim(p vec) bool {
	column, row := max(0, min(int(p.X/m.cell), m.columns-1)), max(0, min(int(p.Y/m.cell), m.rows-1))
	word, bit := &m.words[row*m.span+column/64], uint64(1)<<(column%64)
	free := *word&bit == 0
	*word |= bit
	return free
}
