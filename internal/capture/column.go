package capture

import (
	"bytes"
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/tape"
)

// A Mirror records a column that a game keeps as one slice indexed by slot.
// It finds writes by comparing the slice's memory with a copy, 64 slots at a time.
type Mirror struct {
	plan   *Plan
	column *tape.Column
	// copy has the game's own type, so that the strings it points at stay alive and cannot be confused with new ones.
	copy reflect.Value
}

// NewMirror records the plan's type.
func NewMirror(plan *Plan) *Mirror {
	return &Mirror{plan: plan, column: plan.planner.Builder.Column(plan.Layout)}
}

// Sync writes what has changed. Values holds 64 items for each word of present.
func (m *Mirror) Sync(values reflect.Value, present tape.Bits) {
	m.column.Retain(present)
	if !m.copy.IsValid() || m.copy.Len() < values.Len() {
		grown := reflect.MakeSlice(values.Type(), values.Len(), values.Len())
		if m.copy.IsValid() {
			reflect.Copy(grown, m.copy)
		}
		m.copy = grown
	}
	size := int(m.plan.Size)
	now := unsafe.Slice((*byte)(values.UnsafePointer()), values.Len()*size)
	was := unsafe.Slice((*byte)(m.copy.UnsafePointer()), len(now))
	stale := false
	for i, word := range present {
		block := now[i*64*size:][:64*size]
		if word == 0 {
			continue
		}
		if m.plan.Shallow && bytes.Equal(block, was[i*64*size:][:64*size]) {
			word &^= m.column.Present().Word(i)
		} else {
			stale = true
		}
		for ; word != 0; word &= word - 1 {
			slot := i<<6 + bits.TrailingZeros64(word)
			m.column.Set(tape.Slot(slot), m.plan.Row(unsafe.Add(values.UnsafePointer(), slot*size)))
		}
	}
	if stale && m.plan.Shallow {
		reflect.Copy(m.copy, values)
	}
}
