package tape

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hitstop-go/hitstop/internal/value"
)

const columnSlots, columnWidth = 256, 3

// A columnWriter gives a builder's one column the rows of the slots in present.
type columnWriter func(c *Column, rows []uint32, present Bits)

func TestBulkWritesMakeTheSameStepsAsSet(t *testing.T) {
	want := columnSteps(t, func(c *Column, rows []uint32, present Bits) {
		for slot := range present.All() {
			c.Set(slot, value.Row{Words: rows[slot*columnWidth:][:columnWidth]})
		}
	})
	for name, write := range map[string]columnWriter{
		"SetAll": (*Column).SetAll,
		"SetRows": func(c *Column, rows []uint32, present Bits) {
			slots := slices.Collect(present.All())
			slots = slices.Concat(slots[len(slots)/3:], slots[:len(slots)/3])
			packed := make([]uint32, len(slots)*columnWidth)
			for i, slot := range slots {
				copy(packed[i*columnWidth:], rows[slot*columnWidth:][:columnWidth])
			}
			c.SetRows(slots, packed)
		},
	} {
		for i, got := range columnSteps(t, write) {
			if !slices.EqualFunc(got, want[i], slices.Equal) {
				t.Fatalf("%s, step %d:\n got %v\nwant %v", name, i, got, want[i])
			}
		}
	}
}

// columnSteps plays a fixed run of random writes, and lists what each step holds.
func columnSteps(t *testing.T, write columnWriter) (steps [][][]uint32) {
	b, random := NewBuilder(), rand.New(rand.NewPCG(3, 4))
	l, err := b.Layout("Row", false, value.OfList(slices.Repeat([]value.Value{value.StoreU32.Shape()}, columnWidth)...))
	if err != nil {
		t.Fatal(err)
	}
	rows, present := make([]uint32, columnSlots*columnWidth), make(Bits, columnSlots/64)
	for id := range value.ID(columnSlots - 1) {
		present.Add(b.Entity(id + 1))
	}
	var step Step
	for range 200 {
		for range random.IntN(8) {
			rows[random.IntN(len(rows))] = random.Uint32N(3)
		}
		if slot := 1 + random.Uint32N(columnSlots/2); present.Has(slot) {
			present.Remove(slot)
		} else {
			present.Add(slot)
		}
		b.Column(l).Retain(present)
		write(b.Column(l), rows, present)
		b.Commit(&step)
		var parts [][]uint32
		for _, c := range step.Changes {
			for _, part := range [][]uint32{c.Removed, c.Added.Slots, c.Added.Words, c.Changed.Slots, c.Changed.Words, c.flipped} {
				parts = append(parts, slices.Clone(part))
			}
		}
		steps = append(steps, parts)
	}
	return steps
}
