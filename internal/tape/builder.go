package tape

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/value"
)

// A Builder keeps a copy of the game's state, and turns writes to it into
// steps that hold only what changed. Writes may come in any order and repeat.
//
// Going over a limit sets Err, and what is written after that is dropped.
type Builder struct {
	state   State
	layouts []*value.Layout
	byShape map[string]*value.Layout
	byName  map[string][]*value.Layout // component layouts, by lower-case name
	columns []*Column                  // by layout
	written []*Column                  // in this step

	born, died []Life
	free       []Slot
	freed      []Slot // in this step; not reused before the next
	events     Events
	err        error

	// Place, when set, chooses the slot of each new entity.
	Place func(value.ID) Slot
}

// NewBuilder returns a builder with an empty world.
func NewBuilder() *Builder {
	b := &Builder{byShape: map[string]*value.Layout{}, byName: map[string][]*value.Layout{}}
	b.state.reset()
	return b
}

// Err returns the first failure.
func (b *Builder) Err() error { return b.err }

// Fail sets Err, unless it is set already.
func (b *Builder) Fail(err error) { b.err = cmp.Or(b.err, err) }

// State returns the state with every write so far. Do not change it.
func (b *Builder) State() *State { return &b.state }

// Layout returns the layout with this name and shape, making it on first use.
func (b *Builder) Layout(name string, isEvent bool, shape value.Value) (*value.Layout, error) {
	key := string(shape.AppendBlob(value.OfBool(isEvent).AppendBlob(value.AppendBlobName(nil, name))))
	if l := b.byShape[key]; l != nil {
		return l, nil
	}
	if len(b.layouts) == MaxLayouts {
		return nil, errTooManyLayouts
	}
	l, err := value.NewLayout(name, isEvent, shape)
	if err != nil {
		return nil, err
	}
	l.Index = len(b.layouts)
	b.layouts, b.byShape[key] = append(b.layouts, l), l
	b.columns = append(b.columns, &Column{builder: b, layout: l})
	if !isEvent {
		lower := strings.ToLower(name)
		b.byName[lower] = append(b.byName[lower], l)
		for _, variant := range b.byName[lower] {
			b.columns[variant.Index].variants = b.byName[lower]
		}
	}
	return l, nil
}

// Variants returns the layouts that a component has had, in any letter case.
func (b *Builder) Variants(component string) []*value.Layout {
	return b.byName[strings.ToLower(component)]
}

// Column returns the means to write one layout's rows.
func (b *Builder) Column(l *value.Layout) *Column { return b.columns[l.Index] }

// Entity returns an entity's slot, bringing it to life if need be.
func (b *Builder) Entity(id value.ID) Slot {
	if slot, ok := b.state.Slot(id); ok {
		return slot
	}
	slot := Slot(len(b.state.IDs))
	if b.Place != nil {
		slot = b.Place(id)
	} else if n := len(b.free); n > 0 {
		slot, b.free = b.free[n-1], b.free[:n-1]
	}
	if slot > MaxEntities {
		b.Fail(&LimitError{"entities", MaxEntities})
		return WorldSlot
	}
	if b.state.ID(slot) != value.None {
		b.Destroy(slot)
	}
	b.state.enter(Life{slot, id})
	b.born = append(b.born, Life{slot, id})
	return slot
}

// Destroy ends the life of the entity in a slot.
func (b *Builder) Destroy(slot Slot) {
	life := Life{slot, b.state.ID(slot)}
	if slot == WorldSlot || life.ID == value.None {
		return
	}
	for _, c := range b.columns {
		if c.table != nil {
			c.table.Present.Remove(slot)
			c.dirty.Remove(slot)
			c.before.Remove(slot)
		}
	}
	b.state.leave(life)
	b.died = append(b.died, life)
	if b.Place == nil {
		b.freed = append(b.freed, slot)
	}
}

// Emit adds an event and returns its row, for the caller to fill in all of its fields.
func (b *Builder) Emit(l *value.Layout, id, cause value.EventID) value.Row {
	t := b.events.table(l)
	i := uint32(t.grow(1))
	b.events.layouts = append(b.events.layouts, uint32(l.Index))
	row := t.Row(i)
	value.PutWide(row.Words, 0, uint64(id))
	value.PutWide(row.Words, 2, uint64(cause))
	return row
}

// HasWrites reports whether the next step would change the state.
func (b *Builder) HasWrites() bool { return len(b.written)+len(b.born)+len(b.died) > 0 }

// HasEvents reports whether the next step would hold events.
func (b *Builder) HasEvents() bool { return len(b.events.layouts) > 0 }

// Commit moves everything since the last commit into step, reusing its memory.
func (b *Builder) Commit(step *Step) {
	step.layouts = b.layouts
	if step.events.reset(); b.HasEvents() {
		step.events, b.events = b.events, step.events
	}
	b.commitLives(step)
	slices.SortFunc(b.written, func(x, y *Column) int { return x.layout.Index - y.layout.Index })
	step.Changes = slices.Grow(step.Changes[:0], len(b.written))
	for _, c := range b.written {
		n := len(step.Changes)
		if step.Changes = step.Changes[:n+1]; !c.commit(&step.Changes[n]) {
			step.Changes = step.Changes[:n]
		}
	}
	b.written = b.written[:0]
}

// commitLives leaves out entities that were born and died within the step.
func (b *Builder) commitLives(step *Step) {
	step.Born, step.Died = step.Born[:0], step.Died[:0]
	bySlot := func(x, y Life) int { return cmp.Compare(x.Slot, y.Slot) }
	slices.SortStableFunc(b.born, bySlot)
	slices.SortStableFunc(b.died, bySlot)
	born, died := b.born, b.died
	for len(born)+len(died) > 0 {
		slot := Slot(MaxEntities)
		if len(born) > 0 {
			slot = born[0].Slot
		}
		if len(died) > 0 {
			slot = min(slot, died[0].Slot)
		}
		births, deaths := leading(born, slot), leading(died, slot)
		if b.state.IDs[slot] != value.None {
			step.Born = append(step.Born, born[births-1])
			deaths++
		}
		if deaths > births {
			step.Died = append(step.Died, died[0])
		}
		born, died = born[births:], died[leading(died, slot):]
	}
	b.born, b.died = b.born[:0], b.died[:0]
	b.free, b.freed = append(b.free, b.freed...), b.freed[:0]
}

func leading(lives []Life, slot Slot) (n int) {
	for n < len(lives) && lives[n].Slot == slot {
		n++
	}
	return n
}

// A Column takes the writes to one layout.
type Column struct {
	builder  *Builder
	layout   *value.Layout
	variants []*value.Layout
	table    *Table
	before   Bits // present at the last commit
	dirty    Bits
	listed   bool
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
	words := c.table.Words[int(slot)*len(row.Words):][:len(row.Words)]
	var differs uint32
	for i, w := range row.Words {
		differs |= words[i] ^ w
		words[i] = w
	}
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
	out.Layout, out.Removed = c.layout, removed
	out.Added.gather(c.table, added)
	out.Changed.gather(c.table, written)
	return len(removed)+len(added)+len(written) > 0
}

func appendSlots(dst []Slot, wordIndex int, word uint64) []Slot {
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
