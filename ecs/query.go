package ecs

import (
	"iter"
	"math"
	"math/bits"
)

// Row is two components of one entity.
type Row[A, B any] struct {
	A A
	B B
}

// All visits each entity that has the component, in slot order.
//
// As in every query, the loop may spawn and destroy entities and add and remove
// components. An entity is visited if it matches when its turn comes, unless it was
// spawned after the loop began.
func (s *Store[T]) All() iter.Seq2[Entity, *T] {
	return func(yield func(Entity, *T) bool) {
		c := s.world.newCursor(len(s.values))
		for c.advance(s.present, s.present) {
			s.lend(c.from, c.to)
			values := s.span(c.from, c.to)
			for i, e := range c.entities() {
				if !yield(e, &values[i]) {
					return
				}
				if c.outdated() {
					c.to = c.from + i + 1
					break
				}
			}
		}
	}
}

// ReadAll is like [Store.All], but hands out copies.
func (s *Store[T]) ReadAll() iter.Seq2[Entity, T] {
	return func(yield func(Entity, T) bool) {
		c := s.world.newCursor(len(s.values))
		for c.advance(s.present, s.present) {
			values := s.span(c.from, c.to)
			for i, e := range c.entities() {
				if !yield(e, values[i]) {
					return
				}
				if c.outdated() {
					c.to = c.from + i + 1
					break
				}
			}
		}
	}
}

// Join is like [Store.All] for the entities that have both components.
func Join[A, B any](a *Store[A], b *Store[B]) iter.Seq2[Entity, Row[*A, *B]] {
	return join(a, b, true)
}

// JoinRead is like [Join], but hands out a copy of the second component.
func JoinRead[A, B any](a *Store[A], b *Store[B]) iter.Seq2[Entity, Row[*A, B]] {
	return func(yield func(Entity, Row[*A, B]) bool) {
		for e, row := range join(a, b, false) {
			if !yield(e, Row[*A, B]{row.A, *row.B}) {
				return
			}
		}
	}
}

// Without is like [Store.ReadAll] for the entities that have the first component and lack the second.
func Without[A, B any](a *Store[A], b *Store[B]) iter.Seq2[Entity, A] {
	return func(yield func(Entity, A) bool) {
		newest := a.world.counters.LastEntity
		for at := 0; at/blockSize < len(a.present); at++ {
			word := a.present[at/blockSize]
			if at/blockSize < len(b.present) {
				word &^= b.present[at/blockSize]
			}
			if word >>= at % blockSize; word == 0 {
				at |= blockSize - 1
				continue
			}
			at += bits.TrailingZeros64(word)
			if e := a.world.slots[at]; e <= newest && !yield(e, *a.at(at)) {
				return
			}
		}
	}
}

// join is shaped for the inliner: with one call of yield, the caller's loop body
// ends up inside a plain loop over slices.
func join[A, B any](a *Store[A], b *Store[B], writesB bool) iter.Seq2[Entity, Row[*A, *B]] {
	return func(yield func(Entity, Row[*A, *B]) bool) {
		w := a.world
		c := w.newCursor(min(len(a.values), len(b.values)))
		for c.advance(a.present, b.present) {
			if a.lend(c.from, c.to); writesB {
				b.lend(c.from, c.to)
			}
			entities, edits := c.entities(), c.edits
			as, bs := a.span(c.from, c.to)[:len(entities)], b.span(c.from, c.to)[:len(entities)]
			for i := range entities {
				if !yield(entities[i], Row[*A, *B]{&as[i], &bs[i]}) {
					return
				}
				if w.edits != edits {
					c.to = c.from + i + 1
					break
				}
			}
		}
	}
}

// cursor walks the runs of consecutive slots that match a query. A run is good
// until some entity gains or loses a component; the query then cuts it short.
type cursor struct {
	world    *World
	newest   Entity
	edits    uint64
	flat     int // the slots below this are contiguous in memory
	from, to int
}

// longestRun bounds the search that an edit throws away.
const longestRun = 32 * blockSize

func (w *World) newCursor(flat int) cursor {
	return cursor{world: w, newest: w.counters.LastEntity, edits: w.edits, flat: flat}
}

func (c *cursor) entities() []Entity { return c.world.slots[c.from:c.to] }

func (c *cursor) outdated() bool { return c.edits != c.world.edits }

// advance finds the next run that is set in both bitsets.
func (c *cursor) advance(a, b []uint64) bool {
	quiet := !c.outdated()
	c.edits = c.world.edits
	words := uint(min(len(a), len(b)))
	for at := uint(c.to); at/blockSize < words; {
		rest := (a[at/blockSize] & b[at/blockSize]) >> (at % blockSize)
		if rest == 0 {
			at += blockSize - at%blockSize
			continue
		}
		gap := bits.TrailingZeros64(rest)
		c.from = int(at) + gap
		c.to = c.from + bits.TrailingZeros64(^(rest >> gap))
		if c.world.counters.LastEntity == c.newest {
			if quiet && c.to%blockSize == 0 {
				c.addFullBlocks(a, b)
			}
			return true
		}
		// Something was spawned, and may be in this run: take the slots one at a time.
		if c.to = c.from + 1; c.world.slots[c.from] <= c.newest {
			return true
		}
		at = uint(c.to)
	}
	return false
}

func (c *cursor) addFullBlocks(a, b []uint64) {
	end, limit := uint(c.to), uint(min(c.flat, c.to+longestRun))
	for end < limit && a[end/blockSize]&b[end/blockSize] == math.MaxUint64 {
		end += blockSize
	}
	c.to = int(end)
}
