package replay

import (
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/value"
)

const (
	// matchReach is how many places to either side a match is looked for, beyond those that removals account for.
	matchReach = 4
	// longestMatchReach bounds the work when a great many items go at once.
	longestMatchReach = 64
	// clearlyCloser is how many times closer one item must be than another, for there to be no doubt.
	clearlyCloser = 2
	// mostNumbers bounds how many of an item's numbers are compared.
	mostNumbers = 32
)

// A matcher tells which item of a slice of structs was which at the last look. Games keep the order
// when they remove items, or move the last into the gap, and they add at the end.
type matcher struct {
	numbers []number
	studied bool
	// The items' ids, and all their numbers side by side:
	ids, spareIDs []value.ID
	was, now      []float64
}

// A number is a numeric field.
type number struct {
	offset uintptr
	read   func(unsafe.Pointer) float64
}

func readAs[N int32 | int64 | int | uint32 | uint64 | uint | float32 | float64](at unsafe.Pointer) float64 {
	return float64(*(*N)(at))
}

var numberReaders = map[reflect.Kind]func(unsafe.Pointer) float64{
	reflect.Int: readAs[int], reflect.Int32: readAs[int32], reflect.Int64: readAs[int64],
	reflect.Uint: readAs[uint], reflect.Uint32: readAs[uint32], reflect.Uint64: readAs[uint64],
	reflect.Float32: readAs[float32], reflect.Float64: readAs[float64],
	reflect.Int16: func(at unsafe.Pointer) float64 { return float64(*(*int16)(at)) },
	// An item's own pointer, as to its physics body, marks it out well.
	reflect.Pointer: readAs[uint],
}

func (m *matcher) study(t reflect.Type, offset uintptr) {
	switch read := numberReaders[t.Kind()]; {
	case len(m.numbers) == mostNumbers:
	case read != nil:
		m.numbers = append(m.numbers, number{offset, read})
	case t.Kind() == reflect.Array:
		for i := range min(t.Len(), mostNumbers) {
			m.study(t.Elem(), offset+uintptr(i)*t.Elem().Size())
		}
	case t.Kind() == reflect.Struct && t.PkgPath() != "sync" && t.PkgPath() != "sync/atomic":
		for f := range t.Fields() {
			if f.Tag.Get("hitstop") != "-" {
				m.study(f.Type, offset+f.Offset)
			}
		}
	}
}

// match returns the ids of the n items that lie side by side from first.
func (m *matcher) match(t reflect.Type, first unsafe.Pointer, n int, newID func() value.ID) []value.ID {
	if !m.studied {
		m.study(t, 0)
		m.studied = true
	}
	m.was, m.now = m.now, m.was[:0]
	for i, size := 0, t.Size(); i < n; i++ {
		for _, f := range m.numbers {
			m.now = append(m.now, f.read(unsafe.Add(first, uintptr(i)*size+f.offset)))
		}
	}
	if n != len(m.ids) || !m.keptTheirPlaces() {
		m.ids, m.spareIDs = m.rematch(n, newID), m.ids
	}
	return m.ids
}

// keptTheirPlaces is the usual case. An item that has jumped far is still itself, unless another has clearly taken its place.
func (m *matcher) keptTheirPlaces() bool {
	last := len(m.ids) - 1
	for i := range last {
		if own := m.distance(i, i); own > 0 && own > clearlyCloser*min(m.distance(i, i+1), m.distance(i, last)) {
			return false
		}
	}
	return true
}

// A guess is the old item that a new one is closest to.
type guess struct {
	old                int
	distance, runnerUp float64
}

// rematch pairs the items that are each other's closest.
func (m *matcher) rematch(n int, newID func() value.ID) []value.ID {
	reach := matchReach + min(max(len(m.ids)-n, 0), longestMatchReach)
	guesses, closest := make([]guess, n), slices.Repeat([]int{-1}, len(m.ids))
	next := 0
	for i := range guesses {
		g := m.guess(i, min(next, len(m.ids)), reach)
		guesses[i] = g
		if g.old < 0 {
			break
		}
		if rival := closest[g.old]; rival < 0 || g.distance < guesses[rival].distance {
			closest[g.old] = i
		}
		next++
		if g.old < next+reach {
			next = max(g.old+1, i+1)
		}
	}
	// A newborn is closest to something too, so those at the end must be clear matches.
	survivors := min(n, len(m.ids))
	for survivors > 0 && clearlyCloser*guesses[survivors-1].distance > guesses[survivors-1].runnerUp {
		survivors--
	}
	ids := m.spareIDs[:0]
	for i, g := range guesses {
		if i < survivors && closest[g.old] == i {
			ids = append(ids, m.ids[g.old])
		} else {
			ids = append(ids, newID())
		}
	}
	return ids
}

// guess looks for the i-th item around the old place that comes next, and among the last, which may have filled a gap.
func (m *matcher) guess(i, next, reach int) guess {
	g, count := guess{-1, math.Inf(1), math.Inf(1)}, len(m.ids)
	try := func(from, to int) {
		for old := max(from, 0); old < min(to, count) && g.distance > 0; old++ {
			if d := m.distance(i, old); d < g.distance {
				g = guess{old, d, g.distance}
			} else {
				g.runnerUp = min(g.runnerUp, d)
			}
		}
	}
	try(next, next+reach)
	try(next-matchReach, next)
	try(max(count-reach, next+reach), count)
	return g
}

// distance adds up logarithms, so that one number that has changed a lot, such as a velocity that has bounced, does not outweigh the rest.
func (m *matcher) distance(i, old int) (sum float64) {
	const worst = 64 // the logarithm of more than any real difference
	width := len(m.numbers)
	was := m.was[old*width:][:width]
	for j, x := range m.now[i*width:][:width] {
		if math.Float64bits(x) != math.Float64bits(was[j]) {
			// A float's bits, read as a number, rise as its logarithm does.
			sum += min(float64(math.Float64bits(1+math.Abs(x-was[j]))-math.Float64bits(1))/(1<<52), worst)
		}
	}
	return sum
}
