package ecs

import (
	"iter"
	"math"
	"math/bits"
)

// A Mark is how far one reader has got through the changes to one store. The zero Mark has seen none.
type Mark struct{ clock uint64 }

// Changed visits, in order, the slots in which the component may have been added, removed or written
// since the mark, each with its entity or zero, and then moves the mark. It may visit too many.
//
// It lets a system skip what stands still. Whatever the system keeps must only be a cache: with a
// zero Mark and nothing kept, as in a restored world, the result must be the same.
func (s *Store[T]) Changed(mark *Mark) iter.Seq2[int, Entity] {
	return func(yield func(int, Entity) bool) {
		now := s.clock
		for block := range s.blocks {
			for word := s.blocks[block].since(*mark); word != 0; word &= word - 1 {
				if slot := block*blockSize + bits.TrailingZeros64(word); !yield(slot, s.world.slots[slot]) {
					return
				}
			}
		}
		mark.clock = now
	}
}

// blockChanges is what may have happened to the 64 slots of a block.
type blockChanges struct {
	// lent has the slots to which a pointer has been handed out. Nothing tells when those are written.
	lent uint64
	// clock is the store's as of the last Set or Remove.
	clock uint64
}

func (b blockChanges) since(mark Mark) uint64 {
	if b.clock > mark.clock {
		return math.MaxUint64
	}
	return b.lent
}

func (s *Store[T]) stamp(slot int) {
	s.clock++
	s.blocks[slot/blockSize].clock, s.touched = s.clock, true
}

// lend notes that pointers to a run of slots are being handed out.
func (s *Store[T]) lend(from, to int) {
	s.touched = true
	for from < to {
		n := min(blockSize-from%blockSize, to-from)
		s.blocks[from/blockSize].lent |= math.MaxUint64 >> (blockSize - n) << (from % blockSize)
		from += n
	}
}

func (c column[T]) Changed(mark *Mark, blocks []int) []int {
	for i, block := range c.store.blocks {
		if block.since(*mark) != 0 {
			blocks = append(blocks, i)
		}
	}
	mark.clock = c.store.clock
	return blocks
}
