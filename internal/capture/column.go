package capture

import (
	"bytes"
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/tape"
)

// A Mirror records a column that a game keeps as one slice indexed by slot.
// It finds writes by comparing the slice's memory with what it was, 64 slots at a time.
type Mirror struct {
	plan   *Plan
	column *tape.Column
	// copy is needed unless the values already are rows.
	// It has the game's own type, so that the strings it points at stay alive and cannot be confused with new ones.
	copy reflect.Value
	// chosen is SyncBlocks' buffer. Until it has begun, the column may hold the rows of a recording that this one goes on from.
	chosen tape.Bits
	begun  bool
}

// NewMirror records the plan's type.
func NewMirror(plan *Plan) *Mirror {
	return &Mirror{plan: plan, column: plan.planner.Builder.Column(plan.Layout)}
}

// Sync writes what has changed. Values holds 64 items for each word of present.
func (m *Mirror) Sync(values reflect.Value, present tape.Bits) {
	m.column.Retain(present)
	m.write(values, present)
}

// SyncBlocks is Sync for a game that knows which words of present hold all the values whose bytes may have changed.
func (m *Mirror) SyncBlocks(values reflect.Value, present tape.Bits, blocks []int) {
	switch {
	case !m.plan.Shallow:
		m.Sync(values, present)
	case len(blocks) > 0 || !m.begun:
		m.column.Retain(present)
		m.chosen, m.begun = append(m.chosen[:0], make(tape.Bits, len(present))...), true
		for _, i := range blocks {
			m.chosen[i] = present[i]
		}
		m.write(values, m.chosen)
	}
}

func (m *Mirror) write(values reflect.Value, present tape.Bits) {
	switch {
	case m.plan.direct:
		m.column.SetAll(unsafe.Slice((*uint32)(values.UnsafePointer()), values.Len()*m.plan.Layout.Words), present)
	case m.plan.Shallow:
		m.syncShallow(values, present)
	default:
		for slot := range present.All() {
			m.set(values.UnsafePointer(), int(slot))
		}
	}
}

func (m *Mirror) set(values unsafe.Pointer, slot int) {
	m.column.Set(tape.Slot(slot), m.plan.Row(unsafe.Add(values, uintptr(slot)*m.plan.Size)))
}

// syncShallow converts only the values that are new or whose bytes have changed.
func (m *Mirror) syncShallow(values reflect.Value, present tape.Bits) {
	if !m.copy.IsValid() || m.copy.Len() < values.Len() {
		m.growCopy(values)
	}
	size, base := int(m.plan.Size), values.UnsafePointer()
	now := unsafe.Slice((*byte)(base), values.Len()*size)
	was := unsafe.Slice((*byte)(m.copy.UnsafePointer()), len(now))
	// Strings must be copied as strings, for the garbage collector to see.
	hasStrings := m.plan.Layout.Blobs > 0
	for i, word := range present {
		if word == 0 {
			continue
		}
		block, old := now[i*64*size:][:64*size], was[i*64*size:][:64*size]
		unseen := word &^ m.column.Present().Word(i)
		if !bytes.Equal(block, old) {
			unseen |= differing(block, old, word)
			if !hasStrings {
				copy(old, block)
			} else {
				reflect.Copy(m.copy.Slice(i*64, i*64+64), values.Slice(i*64, i*64+64))
			}
		}
		for ; unseen != 0; unseen &= unseen - 1 {
			m.set(base, i<<6+bits.TrailingZeros64(unseen))
		}
	}
}

func (m *Mirror) growCopy(values reflect.Value) {
	grown := reflect.MakeSlice(values.Type(), values.Cap(), values.Cap())
	if m.copy.IsValid() {
		reflect.Copy(grown, m.copy)
	}
	m.copy = grown
}

// differing returns those of the chosen items that differ between two blocks of 64.
func differing(a, b []byte, chosen uint64) (differ uint64) {
	for size := len(a) / 64; chosen != 0; chosen &= chosen - 1 {
		if at := bits.TrailingZeros64(chosen) * size; !bytes.Equal(a[at:at+size], b[at:at+size]) {
			differ |= chosen & -chosen
		}
	}
	return differ
}
