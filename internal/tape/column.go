package tape

import (
	"bytes"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/value"
)

// A Column takes the writes to one layout.
type Column struct {
	builder  *Builder
	layout   *value.Layout
	variants []*value.Layout
	table    *Table
	before   Bits // present at the last commit
	dirty    Bits
	listed   bool
	// flipped holds, for each word of a row, the bits that this step has changed in any row.
	flipped []uint32

	spareChanges spares[Change]
	spareEvents  spares[Rows]
}

// Present returns the slots that have a row. Do not change it.
func (c *Column) Present() Bits {
	if c.table == nil {
		return nil
	}
	return c.table.Present
}

// Written reports whether this step has already changed the slot's row.
func (c *Column) Written(slot Slot) bool { return c.dirty.Has(slot) }

// Set gives the entity in a slot this component, in place of any variant of it.
func (c *Column) Set(slot Slot, row value.Row) {
	if !c.Present().Has(slot) {
		c.add(slot, row)
		return
	}
	differs := overwrite(c.table.Words[int(slot)*len(row.Words):], row.Words, c.flipped)
	if len(row.Blobs) > 0 {
		if blobs := c.table.Row(slot).Blobs; !slices.Equal(blobs, row.Blobs) {
			copy(blobs, row.Blobs)
			differs = 1
		}
	}
	if differs != 0 {
		c.mark(slot)
	}
}

// overwrite copies a row, and notes the bits that change: by word in flipped, and all together in the result.
func overwrite(old, row, flipped []uint32) (differs uint32) {
	old, flipped = old[:len(row)], flipped[:len(row)]
	for i, w := range row {
		change := old[i] ^ w
		old[i] = w
		flipped[i] |= change
		differs |= change
	}
	return differs
}

// SetRows is Set for each of the slots, from rows that lie side by side and have no blobs.
func (c *Column) SetRows(slots []Slot, rows []uint32) {
	width := c.layout.Words
	for len(slots) > 0 {
		first, n := slots[0], 1
		for n < len(slots) && slots[n] == first+Slot(n) && slots[n]&63 != 0 {
			n++
		}
		c.setRun(first, rows[:n*width], ^uint64(0)>>(64-n))
		slots, rows = slots[n:], rows[n*width:]
	}
}

// SetAll is Set for every slot in present, from rows that are indexed by slot and
// have no blobs. There are 64 rows for each word of present.
func (c *Column) SetAll(rows []uint32, present Bits) {
	size := 64 * c.layout.Words
	for i, word := range present {
		if word == 0 {
			continue
		}
		block := rows[i*size:][:size]
		if c.setRun(Slot(i<<6), block, word) && word != ^uint64(0) && word == c.table.Present[i] {
			// Absent rows mean nothing, but if they match too, the next comparison can succeed.
			copy(c.table.Words[i*size:], block)
		}
	}
}

// setRun writes the chosen rows of a run that starts at first and stays within one
// word of a bitset. It reports whether it had to look at the rows one by one.
func (c *Column) setRun(first Slot, rows []uint32, chosen uint64) (looked bool) {
	width := c.layout.Words
	known := chosen & (c.Present().Word(int(first>>6)) >> (first & 63))
	if known != 0 {
		old := c.table.Words[int(first)*width:][:len(rows)]
		looked = !bytes.Equal(bytesOf(old), bytesOf(rows))
		if looked {
			if dirty := overwriteChosen(old, rows, c.flipped, known); dirty != 0 {
				c.dirty[first>>6] |= dirty << (first & 63)
				c.list()
			}
		}
	}
	for fresh := chosen &^ known; fresh != 0; fresh &= fresh - 1 {
		i := bits.TrailingZeros64(fresh)
		c.add(first+Slot(i), value.Row{Words: rows[i*width:][:width]})
	}
	return looked
}

// overwriteChosen is overwrite for some of up to 64 rows. It returns those that changed.
func overwriteChosen(old, rows, flipped []uint32, chosen uint64) (dirty uint64) {
	for bit, at, width := uint64(1), 0, len(flipped); at < len(rows); bit, at = bit<<1, at+width {
		if chosen&bit != 0 {
			differs := overwrite(old[at:], rows[at:at+width], flipped)
			dirty |= bit & -uint64((differs|-differs)>>31)
		}
	}
	return dirty
}

func bytesOf(words []uint32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
}

func (c *Column) add(slot Slot, row value.Row) {
	b := c.builder
	if b.err != nil {
		return
	}
	if c.table == nil || int(slot) >= c.table.room {
		t, err := b.state.table(c.layout, int(slot)+1)
		if err != nil {
			b.Fail(err)
			return
		}
		c.table, c.before, c.dirty = t, extend(c.before, len(t.Present)), extend(c.dirty, len(t.Present))
	}
	for _, variant := range c.variants {
		b.Column(variant).Remove(slot)
	}
	if c.before.Has(slot) {
		// It was removed earlier in this step, so it counts as changed, from a row that may be gone.
		for i := range c.flipped {
			c.flipped[i] = ^uint32(0)
		}
	}
	c.table.Present.Add(slot)
	target := c.table.Row(slot)
	copy(target.Words, row.Words)
	copy(target.Blobs, row.Blobs)
	c.mark(slot)
}

// Remove takes the component from the entity in a slot, if it has it.
func (c *Column) Remove(slot Slot) {
	if c.Present().Has(slot) {
		c.table.Present.Remove(slot)
		c.mark(slot)
	}
}

// Retain removes the component from every slot outside keep, but for the world's.
func (c *Column) Retain(keep Bits) {
	for i, present := range c.Present() {
		for gone := present &^ keep.Word(i); gone != 0; gone &= gone - 1 {
			if slot := Slot(i<<6 + bits.TrailingZeros64(gone)); slot != WorldSlot {
				c.Remove(slot)
			}
		}
	}
}

func (c *Column) mark(slot Slot) {
	c.dirty[slot>>6] |= 1 << (slot & 63)
	c.list()
}

func (c *Column) list() {
	if !c.listed {
		c.listed = true
		c.builder.written = append(c.builder.written, c)
	}
}

func (c *Column) commit(out *Change) (changed bool) {
	removed, added, written := out.Removed[:0], out.Added.Slots[:0], out.Changed.Slots[:0]
	for i, dirty := range c.dirty {
		if dirty == 0 {
			continue
		}
		before, now := c.before[i], c.table.Present[i]
		removed = appendSlots(removed, i, dirty&before&^now)
		added = appendSlots(added, i, dirty&now&^before)
		written = appendSlots(written, i, dirty&now&before)
		c.before[i], c.dirty[i] = now, 0
	}
	c.listed = false
	out.Layout, out.Removed, out.flipped = c.layout, removed, append(out.flipped[:0], c.flipped...)
	clear(c.flipped)
	out.Added.gather(c.table, added)
	out.Changed.gather(c.table, written)
	return len(removed)+len(added)+len(written) > 0
}

func appendSlots(dst []Slot, wordIndex int, word uint64) []Slot {
	if word == ^uint64(0) {
		dst = slices.Grow(dst, 64)[:len(dst)+64]
		countFrom(dst[len(dst)-64:], wordIndex<<6, 64)
		return dst
	}
	for ; word != 0; word &= word - 1 {
		dst = append(dst, Slot(wordIndex<<6+bits.TrailingZeros64(word)))
	}
	return dst
}

// gather makes the batch a copy of the table's rows in these slots.
func (b *Batch) gather(t *Table, slots []Slot) {
	l := t.Layout
	b.Layout, b.Slots = l, slots
	b.Words, b.Blobs = resize(b.Words, len(slots)*l.Words), resize(b.Blobs, len(slots)*l.Blobs)
	gatherRows(b.Words, t.Words, slots, l.Words)
	gatherRows(b.Blobs, t.Blobs, slots, l.Blobs)
}
