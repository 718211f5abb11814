package tape

import (
	"cmp"
	"slices"

	"github.com/hitstop-go/hitstop/internal/text"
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

	born, died  []Life
	free        []Slot
	freed       []Slot // in this step; not reused before the next
	events      Events
	spareOrders spares[[]uint32] // for events.layouts
	err         error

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
	b.columns = append(b.columns, &Column{builder: b, layout: l, flipped: make([]uint32, l.Words)})
	if !isEvent {
		lower := text.Fold(name)
		b.byName[lower] = append(b.byName[lower], l)
		for _, variant := range b.byName[lower] {
			b.columns[variant.Index].variants = b.byName[lower]
		}
	}
	return l, nil
}

// Variants returns the layouts that a component has had, in any letter case.
func (b *Builder) Variants(component string) []*value.Layout {
	return b.byName[text.Fold(component)]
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
	rows := b.EmitRows(l, 1)
	row := value.Row{Words: rows.Words, Blobs: rows.Blobs}
	value.PutWide(row.Words, 0, uint64(id))
	value.PutWide(row.Words, 2, uint64(cause))
	return row
}

// EmitRows adds n events of one layout, for the caller to fill in whole: id, cause and fields.
func (b *Builder) EmitRows(l *value.Layout, n int) Rows {
	t := b.events.table(l)
	if len(t.Words) == 0 {
		*t = b.Column(l).spareEvents.take()
		t.Layout = l
	}
	words, blobs := len(t.Words), len(t.Blobs)
	t.Words, t.Blobs = slices.Grow(t.Words, n*l.Words)[:words+n*l.Words], extend(t.Blobs, blobs+n*l.Blobs)
	for range n {
		b.events.layouts = append(b.events.layouts, uint32(l.Index))
	}
	return Rows{l, t.Words[words:], t.Blobs[blobs:]}
}

// HasWrites reports whether the next step would change the state.
func (b *Builder) HasWrites() bool { return len(b.written)+len(b.born)+len(b.died) > 0 }

// HasEvents reports whether the next step would hold events.
func (b *Builder) HasEvents() bool { return len(b.events.layouts) > 0 }

// Commit moves everything since the last commit into step, which is new or was last filled by this builder.
func (b *Builder) Commit(step *Step) {
	step.layouts = b.layouts
	b.reclaim(step)
	if b.HasEvents() {
		step.events, b.events = b.events, step.events
		b.events.layouts = b.spareOrders.take()
	}
	b.commitLives(step)
	slices.SortFunc(b.written, func(x, y *Column) int { return x.layout.Index - y.layout.Index })
	for _, c := range b.written {
		if change := c.spareChanges.take(); c.commit(&change) {
			step.Changes = append(step.Changes, change)
		} else {
			c.spareChanges.put(change)
		}
	}
	b.written = b.written[:0]
}

// reclaim empties a step, and gives each buffer back to its layout. Left with the
// step, every buffer would in time grow to fit the largest change of any system.
func (b *Builder) reclaim(step *Step) {
	for _, change := range step.Changes {
		b.Column(change.Layout).spareChanges.put(change)
	}
	step.Changes = step.Changes[:0]
	for i, rows := range step.events.tables {
		if len(rows.Words) > 0 {
			b.columns[i].spareEvents.put(Rows{rows.Layout, rows.Words[:0], rows.Blobs[:0]})
		}
	}
	if len(step.events.layouts) > 0 {
		b.spareOrders.put(step.events.layouts[:0])
	}
	clear(step.events.tables)
	step.events.layouts = nil
}

// spares holds buffers that are not in use.
type spares[T any] []T

func (s *spares[T]) put(buffer T) { *s = append(*s, buffer) }

// take returns the zero value if there is no spare.
func (s *spares[T]) take() (buffer T) {
	if last := len(*s) - 1; last >= 0 {
		buffer, (*s)[last] = (*s)[last], buffer
		*s = (*s)[:last]
	}
	return buffer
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
