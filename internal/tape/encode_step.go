package tape

import (
	"slices"

	"github.com/hitstop-go/hitstop/internal/value"
)

// idLayout lets the ids of newborn entities be coded as rows like any others.
var idLayout = &value.Layout{Words: 2}

// A stepEncoder writes steps, and keeps the state that a decoder will have when it reads each.
type stepEncoder struct {
	rowEncoder
	state   State
	trends  trends
	frame   frameEvents
	spelled map[uint64]bool // ids whose text this chunk already holds

	events  outStream
	ids     Rows
	numbers []uint32
	names   []string
	// decoded estimates the memory that a cursor needs for the chunk so far.
	decoded int
}

func (e *stepEncoder) startChunk() {
	e.trends.forget()
	clear(e.spelled)
	e.decoded = 0
}

func (e *stepEncoder) step(out *outStream, s *Step) error {
	e.spell(out, s)
	e.lives(out, s)
	out.int(len(s.Changes))
	for i := range s.Changes {
		if err := e.change(out, s.System, &s.Changes[i]); err != nil {
			return err
		}
	}
	e.decoded += stepOverhead + 16*(len(s.Born)+len(s.Died))

	// Events come last and carry their sizes, so that a seek can jump over them.
	e.events.reset()
	e.writeEvents(&e.events, &s.events)
	out.int(len(e.events.control))
	out.control = append(out.control, e.events.control...)
	out.int(len(e.events.bulk))
	out.bulk = append(out.bulk, e.events.bulk...)
	switch {
	case len(e.frame.layouts) > MaxEventsInFrame || e.frame.bytes > maxChunkBytes/2:
		return errTooManyEvents
	case e.decoded > maxChunkBytes/2:
		return errChunkTooLarge
	}
	return nil
}

// spell writes the text of each id that the step brings into the chunk and that is not a number.
func (e *stepEncoder) spell(out *outStream, s *Step) {
	e.names = e.names[:0]
	for _, life := range s.Born {
		e.spellID(uint64(life.ID))
	}
	for i := range s.Changes {
		e.spellRows(&s.Changes[i].Added.Rows)
		e.spellRows(&s.Changes[i].Changed.Rows)
	}
	for i := range s.events.tables {
		e.spellRows(&s.events.tables[i])
	}
	out.int(len(e.names))
	for _, name := range e.names {
		out.text(name)
	}
}

func (e *stepEncoder) spellRows(rows *Rows) {
	if len(rows.Words) == 0 {
		return
	}
	if rows.Layout.IsEvent {
		e.spellLane(rows, 0)
		e.spellLane(rows, 2)
	}
	for _, leaf := range rows.Layout.Leaves {
		if leaf.Storage == value.StoreID || leaf.Storage == value.StoreEvent {
			e.spellLane(rows, leaf.At)
		}
	}
}

func (e *stepEncoder) spellLane(rows *Rows, lane int) {
	for i := lane; i < len(rows.Words); i += rows.Layout.Words {
		if int32(rows.Words[i+1]) < 0 {
			e.spellID(value.Wide(rows.Words, i))
		}
	}
}

func (e *stepEncoder) spellID(id uint64) {
	if name, ok := value.Spelling(id); ok && !e.spelled[id] {
		e.spelled[id] = true
		e.names = append(e.names, name)
	}
}

func (e *stepEncoder) lives(out *outStream, s *Step) {
	e.numbers = e.numbers[:0]
	for _, life := range s.Died {
		e.numbers = append(e.numbers, life.Slot)
		for t := range e.state.TablesOf(life.Slot) {
			t.Present.Remove(life.Slot)
		}
		e.state.leave(life)
	}
	e.slots(out, e.numbers)

	e.numbers = e.numbers[:0]
	e.ids = Rows{Layout: idLayout, Words: resize(e.ids.Words, 2*len(s.Born))}
	for i, life := range s.Born {
		e.numbers = append(e.numbers, life.Slot)
		value.PutWide(e.ids.Words, 2*i, uint64(life.ID))
		e.state.enter(life)
	}
	e.slots(out, e.numbers)
	e.numbers = countFrom(e.numbers, 0, len(s.Born))
	e.rows(out, &block{rows: &e.ids, slots: e.numbers}, &e.ids)
}

func countFrom(dst []uint32, first, n int) []uint32 {
	dst = resize(dst, n)
	for i := range dst {
		dst[i] = uint32(first + i)
	}
	return dst
}

// roomFor returns how many rows a table needs to hold these rising slots.
func roomFor(slots []Slot) int {
	if len(slots) == 0 {
		return 0
	}
	return int(slots[len(slots)-1]) + 1
}

func (e *stepEncoder) change(out *outStream, system string, c *Change) error {
	t, err := e.state.table(c.Layout, roomFor(c.Added.Slots))
	if err != nil {
		return err
	}
	out.int(c.Layout.Index)
	e.slots(out, c.Removed)
	for _, slot := range c.Removed {
		t.Present.Remove(slot)
	}
	e.slots(out, c.Added.Slots)
	for _, slot := range c.Added.Slots {
		t.Present.Add(slot)
	}
	e.rows(out, &block{rows: &t.Rows, slots: c.Added.Slots}, &c.Added.Rows)

	if len(c.Changed.Slots) == 0 {
		out.int(0)
	} else {
		trend := e.trends.of(system, c.Layout)
		if slices.Equal(trend.slots, c.Changed.Slots) {
			out.int(sameSlots)
		} else {
			out.int(newSlots)
			e.slots(out, c.Changed.Slots)
		}
		trend.align(c.Changed.Slots)
		e.rows(out, &block{rows: &t.Rows, slots: c.Changed.Slots, trend: trend, flipped: c.flipped, state: &e.state}, &c.Changed.Rows)
	}
	e.decoded += changeOverhead + 4*len(c.Removed) + (len(c.Added.Slots)+len(c.Changed.Slots))*(4+c.Layout.RowBytes())
	return nil
}

// What precedes the changed rows of a table, if there are any.
const (
	sameSlots = 1 // as the last time that this system changed this table
	newSlots  = 2
)

func (e *stepEncoder) writeEvents(out *outStream, in *Events) {
	n := len(in.layouts)
	if n == 0 {
		return
	}
	out.int(n)
	e.words = resize(e.words, n)
	above := uint32(0)
	for i, layout := range in.layouts {
		e.words[i], above = zigzag(layout-above), layout
	}
	out.lane(e.words)
	e.frame.layouts = append(e.frame.layouts, in.layouts...)
	e.frame.startStep()
	for i := range in.tables {
		if rows := &in.tables[i]; len(rows.Words) > 0 {
			e.rows(out, e.frame.block(rows.Layout, rows.count()), rows)
		}
	}
}

// key makes a step that builds the current state from nothing.
func (s *State) key(step *Step) {
	step.Born, step.Changes = step.Born[:0], slices.Grow(step.Changes[:0], len(s.Tables))
	for slot, id := range s.IDs {
		if id != value.None && id != value.World {
			step.Born = append(step.Born, Life{Slot(slot), id})
		}
	}
	for t := range s.tables() {
		c := &step.Changes[:len(step.Changes)+1][len(step.Changes)]
		slots := c.Added.Slots[:0]
		for i, word := range t.Present {
			slots = appendSlots(slots, i, word)
		}
		if len(slots) > 0 {
			c.Layout = t.Layout
			c.Added.gather(t, slots)
			step.Changes = step.Changes[:len(step.Changes)+1]
		}
	}
}

// frameEvents is a frame's events as far as they have been coded.
type frameEvents struct {
	Events
	earlier []Rows // the tables as they were before the current step
	slots   []Slot
	bytes   int
}

func (f *frameEvents) reset() {
	f.Events.reset()
	f.bytes = 0
}

func (f *frameEvents) startStep() { f.earlier = append(f.earlier[:0], f.tables...) }

// block makes room for n more events of one layout.
func (f *frameEvents) block(l *value.Layout, n int) *block {
	t := f.table(l)
	f.slots = countFrom(f.slots, t.grow(n), n)
	f.bytes += n * l.RowBytes()
	return &block{rows: t, slots: f.slots, causes: f.earlier}
}

// The memory that a cursor spends on a step and on a change, beside their rows.
const (
	stepOverhead   = 384
	changeOverhead = 256
)

var (
	errTooManyEvents = &LimitError{"events in one frame", MaxEventsInFrame}
	errChunkTooLarge = &LimitError{"MiB in one decoded chunk", maxChunkBytes >> 20}
)
