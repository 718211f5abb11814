package tape

import (
	"math"
	"math/bits"
	"slices"

	"github.com/hitstop-go/hitstop/internal/value"
)

// An arena hands out words that are all given back at once, when a cursor leaves its chunk.
type arena struct {
	blocks [][]uint32
	next   int
	rest   []uint32
}

func (a *arena) reset() { a.next, a.rest = 0, nil }

func (a *arena) take(n int) []uint32 {
	if n > len(a.rest) {
		if a.next == len(a.blocks) {
			a.blocks = append(a.blocks, nil)
		}
		// Blocks start small, so that a cursor on a small game stays small.
		if size := max(n, 1<<min(12+a.next, 20)); len(a.blocks[a.next]) < size {
			a.blocks[a.next] = make([]uint32, size)
		}
		a.rest = a.blocks[a.next]
		a.next++
	}
	taken := a.rest[:n:n]
	a.rest = a.rest[n:]
	return taken
}

// A stepDecoder reads steps straight into a state, keeping the rows that they replace.
// It trusts nothing: a checksum shows only that a record is as it was written.
type stepDecoder struct {
	state   State
	layouts []*value.Layout
	trends  trends
	arena   arena
	// changes has those of the chunk's steps. Like the arena, it is used again for the next chunk.
	changes []Change
	scratch scratch
	names   map[string]string // of systems
	decoded int

	words, guess, numbers []uint32
	ids                   Rows
}

func (d *stepDecoder) startChunk() {
	d.trends.forget()
	d.arena.reset()
	clear(d.changes)
	d.changes = d.changes[:0]
	d.decoded = 0
}

// spend accounts for memory before it is taken.
func (d *stepDecoder) spend(in *inStream, bytes int) bool {
	d.decoded += bytes
	if d.decoded > maxChunkBytes {
		in.fail(errChunkTooLarge)
	}
	return in.err == nil
}

// step applies the next step, and returns its events still encoded.
func (d *stepDecoder) step(in *inStream, s *Step) (events inStream) {
	for n := in.upTo(len(in.control)); n > 0 && in.err == nil; n-- {
		value.Named(string(in.bytes()))
	}
	bereaved := d.deaths(in, s)
	d.births(in, s)
	first := len(d.changes)
	for n, least := in.upTo(len(d.layouts)), 0; n > 0 && d.spend(in, changeOverhead); n-- {
		index := in.upTo(len(d.layouts) - 1)
		if in.err != nil || index < least || d.layouts[index].IsEvent {
			in.fail(errMalformed)
			break
		}
		least = index + 1
		d.changes = append(d.changes, d.change(in, s.System, d.layouts[index]))
	}
	s.Changes = mergeRemovals(slices.Clip(d.changes[first:]), bereaved)
	events = inStream{control: in.bytes(), scratch: &d.scratch}
	events.bulk = in.take(&in.bulk, in.upTo(len(in.bulk)))
	return events
}

func (d *stepDecoder) slots(in *inStream) []Slot {
	n := in.upTo(MaxEntities + 1)
	if n == 0 || !d.spend(in, 4*n) {
		return nil
	}
	slots := d.arena.take(n)
	in.lane(slots)
	next := uint64(0)
	for i, gap := range slots {
		next += uint64(gap) + 1
		slots[i] = Slot(next - 1)
	}
	if next > MaxEntities+1 || in.err != nil {
		in.fail(errMalformed)
		return nil
	}
	return slots
}

// deaths returns the removals that the deaths imply.
func (d *stepDecoder) deaths(in *inStream, s *Step) (bereaved []Change) {
	slots := d.slots(in)
	for _, slot := range slots {
		life := Life{slot, d.state.ID(slot)}
		if slot == WorldSlot || life.ID == value.None {
			in.fail(errMalformed)
			return nil
		}
		d.state.leave(life)
		s.Died = append(s.Died, life)
	}
	if len(slots) == 0 {
		return nil
	}
	for t := range d.state.tables() {
		d.numbers = d.numbers[:0]
		for _, slot := range slots {
			if t.Present.Has(slot) {
				t.Present.Remove(slot)
				d.numbers = append(d.numbers, slot)
			}
		}
		if len(d.numbers) > 0 {
			c := emptyChange(t.Layout)
			c.Removed = append(d.arena.take(len(d.numbers))[:0], d.numbers...)
			bereaved = append(bereaved, c)
		}
	}
	return bereaved
}

func emptyChange(l *value.Layout) Change {
	none := Batch{Rows: Rows{Layout: l}}
	return Change{Layout: l, Added: none, Changed: none}
}

func mergeRemovals(changes, bereaved []Change) []Change {
	for _, b := range bereaved {
		i, found := slices.BinarySearchFunc(changes, b.Layout.Index, func(c Change, index int) int { return c.Layout.Index - index })
		if found {
			changes[i].Removed = append(changes[i].Removed, b.Removed...)
			slices.Sort(changes[i].Removed)
		} else {
			changes = slices.Insert(changes, i, b)
		}
	}
	return changes
}

func (d *stepDecoder) births(in *inStream, s *Step) {
	slots := d.slots(in)
	if len(slots) == 0 || !d.spend(in, 12*len(slots)) {
		return
	}
	d.ids = Rows{Layout: idLayout, Words: resize(d.ids.Words, 2*len(slots))}
	d.numbers = countFrom(d.numbers, 0, len(slots))
	d.rows(in, &block{rows: &d.ids, slots: d.numbers})
	s.Born = make([]Life, 0, len(slots))
	for i, slot := range slots {
		life := Life{slot, value.ID(value.Wide(d.ids.Words, 2*i))}
		if d.state.ID(slot) != value.None || life.ID == value.None || life.ID == value.World {
			in.fail(errMalformed)
			return
		}
		d.state.enter(life)
		s.Born = append(s.Born, life)
	}
}

func (d *stepDecoder) change(in *inStream, system string, l *value.Layout) Change {
	c := emptyChange(l)
	c.Removed = d.slots(in)
	added := d.slots(in)
	t, err := d.state.table(l, min(roomFor(added), len(d.state.IDs)))
	if err != nil {
		in.fail(err)
		return c
	}
	ok := hasAll(t.Present, c.Removed)
	for _, slot := range c.Removed {
		t.Present.Remove(slot)
	}
	for _, slot := range added {
		if ok = ok && d.state.ID(slot) != value.None && !t.Present.Has(slot); ok {
			t.Present.Add(slot)
		}
	}
	if !ok {
		in.fail(errMalformed)
	}
	d.batch(in, &c.Added, t, &block{rows: &t.Rows, slots: added})

	how := in.upTo(newSlots)
	if how == 0 {
		return c
	}
	trend := d.trends.of(system, l)
	var changed []Slot
	if how == newSlots {
		changed = d.slots(in)
	} else {
		changed = append(d.arena.take(len(trend.slots))[:0], trend.slots...)
	}
	isAdded := func(slot Slot) bool { _, found := slices.BinarySearch(changed, slot); return found }
	if len(changed) == 0 || !hasAll(t.Present, changed) || slices.ContainsFunc(added, isAdded) {
		in.fail(errMalformed)
	}
	trend.align(changed)
	d.batch(in, &c.Changed, t, &block{rows: &t.Rows, slots: changed, trend: trend, state: &d.state})
	return c
}

func hasAll(set Bits, slots []Slot) bool {
	return !slices.ContainsFunc(slots, func(slot Slot) bool { return !set.Has(slot) })
}

// batch saves the rows that are about to be replaced, then decodes the new ones over them.
func (d *stepDecoder) batch(in *inStream, old *Batch, t *Table, b *block) {
	if len(b.slots) > 0 && d.spend(in, len(b.slots)*t.Layout.RowBytes()) {
		old.Words = d.arena.take(len(b.slots) * t.Layout.Words)
		old.gather(t, b.slots)
		d.rows(in, b)
	}
}

func (d *stepDecoder) rows(in *inStream, b *block) {
	d.words, d.guess = resize(d.words, len(b.slots)), resize(d.guess, len(b.slots))
	for i := 0; i < b.rows.Layout.Words && in.err == nil; i++ {
		d.lane(in, b, b.laneAt(i))
	}
	for lane := 0; lane < b.rows.Layout.Blobs && in.err == nil; lane++ {
		d.blobs(in, b, lane)
	}
}

func readPredictor(in *inStream) predictor {
	p := predictor{method: method(in.upTo(methodCount - 1))}
	if p.method == fromRate || p.method == fromCause {
		p.layout = in.upTo(MaxLayouts)
	}
	if p.method == fromRate || p.method == fromCause || p.method == fromBeside {
		p.lane = in.upTo(2*value.MaxLeaves + value.EventWords)
	}
	if p.method == fromRate {
		p.factor = math.Float32frombits(uint32(in.uint()))
	}
	return p
}

func (d *stepDecoder) lane(in *inStream, b *block, lane int) {
	p := readPredictor(in)
	if in.err != nil || !b.allows(p, lane) {
		in.fail(errMalformed)
		return
	}
	if p.method == unchanged {
		b.trend.added[lane] = b.trend.added[lane][:0]
		return
	}
	words, guess := d.words, d.guess[:len(d.words)]
	in.lane(words)
	switch p.method {
	case fromOld, fromTrend:
		b.advance(p.method, lane, words)
		return
	case fromZero:
		for i, w := range words {
			words[i] = bits.RotateLeft32(w, -1)
		}
	case fromAbove:
		above := uint32(0)
		for i, w := range words {
			above += unzigzag(w)
			words[i] = above
		}
	default:
		b.predict(p, lane, 1, guess)
		for i, w := range words {
			words[i] = guess[i] + unzigzag(w)
		}
	}
	b.write(lane, words)
}

// advance is the inverse of replace.
func (b *block) advance(m method, lane int, rest []uint32) {
	words, width, added := b.rows.Words[lane:], b.rows.Layout.Words, b.trend.expected(m, lane)[:len(rest)]
	for i, slot := range b.slots[:len(rest)] {
		added[i] += unzigzag(rest[i])
		words[int(slot)*width] += added[i]
	}
}

func (d *stepDecoder) blobs(in *inStream, b *block, lane int) {
	in.lane(d.words)
	total := 0
	for _, size := range d.words {
		total += max(int(size)-1, 0)
	}
	all := string(in.take(&in.control, total))
	width, above := b.rows.Layout.Blobs, ""
	for i := 0; i < len(b.slots) && in.err == nil; i++ {
		target := &b.rows.Blobs[int(b.slots[i])*width+lane]
		if size := d.words[i]; size != 0 {
			*target, all = all[:size-1], all[size-1:]
		} else if b.trend == nil {
			*target = above
		}
		above = *target
	}
}

// events adds one step's events to the frame's.
func (d *stepDecoder) events(in inStream, frame *frameEvents) error {
	if len(in.control) == 0 {
		return nil
	}
	n, first := in.upTo(MaxEventsInFrame-len(frame.layouts)), len(frame.layouts)
	frame.layouts, frame.rows = slices.Grow(frame.layouts, n)[:first+n], slices.Grow(frame.rows, n)[:first+n]
	layouts, rows := frame.layouts[first:], frame.rows[first:]
	in.lane(layouts)

	next := resize(d.numbers, len(d.layouts)) // the next free row of each table
	d.numbers = next
	clear(next)
	for i := range frame.tables {
		if t := &frame.tables[i]; len(t.Words) > 0 {
			next[i] = uint32(t.count())
		}
	}
	layout := uint32(0)
	for i, w := range layouts {
		layout += unzigzag(w)
		if int(layout) >= len(next) {
			return errMalformed
		}
		layouts[i], rows[i] = layout, next[layout]
		next[layout]++
	}
	frame.startStep()
	for i, end := range next {
		if end == 0 {
			continue
		}
		l := d.layouts[i]
		if !l.IsEvent {
			return errMalformed
		}
		if more := int(end) - frame.table(l).count(); more > 0 {
			if frame.bytes+more*l.RowBytes() > maxChunkBytes {
				return errTooManyEvents
			}
			d.rows(&in, frame.block(l, more))
		}
	}
	return in.err
}
