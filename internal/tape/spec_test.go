package tape_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/tape/tapetest"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A specReader reads an intact file as docs/format.md says to, with none of the
// package's decoder. If it disagrees with a cursor, the format has changed.
type specReader struct {
	*testing.T
	zstd *zstd.Decoder
	// used notes each feature of the format that the file has shown.
	used map[string]bool

	layouts       []*value.Layout
	control, bulk []byte

	ids     map[uint32]value.ID
	tables  map[int]map[uint32]value.Row // by layout, then slot
	trends  map[string]*specTrend
	frame   int64
	earlier map[int][]value.Row // the events of the frame's earlier steps, by layout
	events  []tape.Event        // of this step
}

type specTrend struct {
	slots []uint32
	added map[[2]uint32]uint32 // by slot and lane
}

// readBySpec compares every step of a file with what a cursor reads.
func readBySpec(t *testing.T, file []byte) (used map[string]bool) {
	decoder, err := zstd.NewReader(nil)
	check(t, err)
	defer decoder.Close()
	r, le := &specReader{T: t, zstd: decoder, used: map[string]bool{}}, binary.LittleEndian
	crc := func(b []byte) uint32 { return crc32.Checksum(b, crc32.MakeTable(crc32.Castagnoli)) }
	cursor := tapetest.Open(t, file).Cursor()
	if string(file[:16]) != "\x89HSR\r\n\x1a\n\x01\x00\x00\x00\xfe\xff\xff\xff" {
		t.Fatalf("the preamble is %q", file[:16])
	}
	for rest, sequence := file[16:], uint32(0); len(rest) > 0; {
		header, payload := rest[:40], rest[40:40+le.Uint32(rest[12:])]
		if string(header[:4]) != "\xA7HsR" || le.Uint32(header[8:]) != sequence || le.Uint32(header[32:]) != crc(payload) || le.Uint32(header[36:]) != crc(header[:36]) {
			t.Fatalf("the header %x is wrong", header)
		}
		rest = rest[40+len(payload):]
		kind := []string{1: "catalog", "key", "run", "index"}[header[4]]
		r.used[kind], r.used[fmt.Sprint(kind, " with flags ", header[5])] = true, true
		if kind == "index" {
			continue
		}
		packed := payload[8 : 8+le.Uint32(payload[4:])]
		r.control, r.bulk = r.inflate(packed, int(le.Uint32(payload))), payload[8+len(packed):]
		switch kind {
		case "catalog":
			r.catalog()
		case "key":
			sequence++
			r.ids, r.tables, r.trends = map[uint32]value.ID{0: value.World}, map[int]map[uint32]value.Row{}, map[string]*specTrend{}
			r.earlier = map[int][]value.Row{}
			r.step("")
		case "run":
			sequence++
			r.run(int64(le.Uint64(header[16:])), cursor)
		}
		if len(r.control)+len(r.bulk) > 0 {
			t.Fatalf("a %s has bytes left over", kind)
		}
	}
	if cursor.Next() {
		t.Fatal("a cursor finds more steps")
	}
	return r.used
}

func (r *specReader) inflate(packed []byte, size int) []byte {
	plain, err := r.zstd.DecodeAll(packed, nil)
	if err != nil || len(plain) != size {
		r.Fatalf("got %d bytes, not %d (%v)", len(plain), size, err)
	}
	return plain
}

func take(from *[]byte, n int) (taken []byte) {
	taken, *from = (*from)[:n], (*from)[n:]
	return taken
}

func (r *specReader) number() int {
	n, size := binary.Uvarint(r.control)
	take(&r.control, size)
	return int(n)
}

func (r *specReader) text() string { return string(take(&r.control, r.number())) }

func (r *specReader) catalog() {
	var catalog struct {
		Layouts []struct {
			Name  string
			Event bool
			Shape value.Value
		}
	}
	check(r, json.Unmarshal(take(&r.control, len(r.control)), &catalog))
	for _, l := range catalog.Layouts[len(r.layouts):] {
		layout, err := value.NewLayout(l.Name, l.Event, l.Shape)
		check(r, err)
		layout.Index, r.layouts = len(r.layouts), append(r.layouts, layout)
	}
}

func (r *specReader) run(first int64, cursor *tape.Cursor) {
	heads := make([]tapetest.Step, r.number())
	for i := range heads {
		heads[i] = tapetest.Step{Pos: tape.Pos{Frame: first + int64(r.number())}, System: r.text(), Nanos: int64(r.number())}
	}
	for _, head := range heads {
		if head.Frame != r.frame {
			r.frame, r.earlier = head.Frame, map[int][]value.Row{}
		}
		r.step(head.System)
		if !cursor.Next() || cursor.Frame() != head.Frame || cursor.Step().System != head.System || cursor.Step().Nanos != head.Nanos || !r.agrees(cursor) {
			r.Fatalf("at %d:%s a cursor reads something else (%v)", head.Frame, head.System, cursor.Err())
		}
	}
}

func (r *specReader) agrees(cursor *tape.Cursor) bool {
	same := func(a, b value.Row) bool { return slices.Equal(a.Words, b.Words) && slices.Equal(a.Blobs, b.Blobs) }
	state := cursor.State()
	agrees := state.Len() == len(r.ids)-1
	for slot, id := range r.ids {
		agrees = agrees && state.ID(slot) == id
	}
	for i := range r.layouts {
		rows := map[uint32]value.Row{}
		if i < len(state.Tables) && state.Tables[i] != nil {
			for slot := range state.Tables[i].Present.All() {
				rows[slot] = state.Tables[i].Row(slot)
			}
		}
		agrees = agrees && maps.EqualFunc(rows, r.tables[i], same)
	}
	return agrees && slices.EqualFunc(r.events, slices.Collect(cursor.Events().All()), func(a, b tape.Event) bool {
		return a.Layout.Index == b.Layout.Index && same(a.Row, b.Row)
	})
}

func (r *specReader) step(system string) {
	for range r.number() {
		r.used["spelling of "+r.text()] = true
	}
	for _, slot := range r.slots() {
		delete(r.ids, slot)
		for _, table := range r.tables {
			delete(table, slot)
		}
	}
	born := r.slots()
	for i, row := range r.newRows(&value.Layout{Words: 2}, len(born)) {
		r.ids[born[i]] = value.ID(value.Wide(row.Words, 0))
	}
	for range r.number() {
		r.change(system, r.layouts[r.number()])
	}
	eventsControl := take(&r.control, r.number())
	eventsBulk := take(&r.bulk, r.number())
	control, bulk := r.control, r.bulk
	if r.control, r.bulk, r.events = eventsControl, eventsBulk, nil; len(eventsControl) > 0 {
		r.readEvents()
	}
	r.control, r.bulk = control, bulk
}

func (r *specReader) change(system string, l *value.Layout) {
	if r.tables[l.Index] == nil {
		r.tables[l.Index] = map[uint32]value.Row{}
	}
	table := r.tables[l.Index]
	for _, slot := range r.slots() {
		delete(table, slot)
	}
	added := r.slots()
	for i, row := range r.newRows(l, len(added)) {
		table[added[i]] = row
	}
	which, key := r.number(), fmt.Sprint(l.Index, " ", system)
	if r.used[[]string{"no slots", "same slots", "new slots"}[which]] = true; which == 0 {
		return
	}
	last := r.trends[key]
	if last == nil {
		last = new(specTrend)
	}
	now := &specTrend{last.slots, map[[2]uint32]uint32{}}
	if r.trends[key] = now; which == 2 {
		now.slots = r.slots()
	}
	rows := make([]value.Row, len(now.slots))
	for i, slot := range now.slots {
		rows[i] = table[slot]
	}
	for lane := l.Words - 1; lane >= 0; lane-- {
		for i, word := range r.column(rows, lane, now.slots, last) {
			now.added[[2]uint32{now.slots[i], uint32(lane)}], rows[i].Words[lane] = word-rows[i].Words[lane], word
		}
	}
	r.blobs(rows, l.Blobs, false)
}

func (r *specReader) readEvents() {
	order, layout, counts := r.lane(r.number()), uint32(0), map[int]int{}
	for i, z := range order {
		layout += unzigzag(z)
		order[i] = layout
		counts[int(layout)]++
	}
	rows := map[int][]value.Row{}
	for _, layout := range slices.Sorted(maps.Keys(counts)) {
		rows[layout] = r.newRows(r.layouts[layout], counts[layout])
	}
	for _, index := range order {
		i := int(index)
		r.events = append(r.events, tape.Event{Layout: r.layouts[i], Row: rows[i][0]})
		r.earlier[i], rows[i] = append(r.earlier[i], rows[i][0]), rows[i][1:]
	}
}

func (r *specReader) newRows(l *value.Layout, n int) (rows []value.Row) {
	if n == 0 {
		return nil
	}
	for range n {
		rows = append(rows, l.NewRow())
	}
	for lane := range l.Words {
		for i, word := range r.column(rows, lane, nil, nil) {
			rows[i].Words[lane] = word
		}
	}
	r.blobs(rows, l.Blobs, true)
	return rows
}

func (r *specReader) blobs(rows []value.Row, count int, areNew bool) {
	for blob := range count {
		for i, size := range r.lane(len(rows)) {
			if size > 0 {
				rows[i].Blobs[blob] = string(take(&r.control, int(size-1)))
			} else if areNew && i > 0 {
				rows[i].Blobs[blob] = rows[i-1].Blobs[blob]
			}
		}
	}
}

var specMethods = []string{"unchanged", "zero", "above", "beside", "old", "trend", "rate", "cause"}

// column returns the new words of one lane of some rows.
func (r *specReader) column(rows []value.Row, lane int, slots []uint32, last *specTrend) []uint32 {
	method, layout, source, factor := specMethods[r.number()], 0, 0, float32(0)
	switch r.used["method "+method] = true; method {
	case "beside":
		source = r.number()
	case "cause":
		layout, source = r.number(), r.number()
	case "rate":
		layout, source, factor = r.number(), r.number(), math.Float32frombits(uint32(r.number()))
	}
	words := make([]uint32, len(rows))
	if method != "unchanged" {
		words = r.lane(len(rows))
	}
	for i, row := range rows {
		guess := row.Words[lane]
		switch method {
		case "zero":
			words[i] = bits.RotateLeft32(words[i], -1)
			continue
		case "above":
			if guess = 0; i > 0 {
				guess = words[i-1]
			}
		case "beside":
			guess = row.Words[source]
		case "trend":
			guess += last.added[[2]uint32{slots[i], uint32(lane)}]
		case "rate":
			if rate, ok := r.tables[layout][slots[i]]; ok {
				if next := math.Float32frombits(guess) + float32(math.Float32frombits(rate.Words[source])*factor); !math.IsNaN(float64(next)) {
					guess = math.Float32bits(next)
				}
			}
		case "cause":
			causes := r.earlier[layout]
			if at := value.Wide(row.Words, 2) - value.Wide(causes[0].Words, 0); at < uint64(len(causes)) {
				guess = causes[at].Words[source]
			}
		}
		words[i] = guess + unzigzag(words[i])
	}
	return words
}

func unzigzag(z uint32) uint32 { return z>>1 ^ -(z & 1) }

func (r *specReader) slots() []uint32 {
	n := r.number()
	if n == 0 {
		return nil
	}
	slots := r.lane(n)
	for i := 1; i < n; i++ {
		slots[i] += slots[i-1] + 1
	}
	return slots
}

func (r *specReader) lane(n int) []uint32 {
	form, words := r.number(), make([]uint32, n)
	bit := func(b []byte, i int) uint32 { return uint32(b[i/8] >> (i % 8) & 1) }
	if form == 32 {
		r.used["lane of lengths"] = true
		lengths, at := r.plane(n), 0
		digits := take(&r.bulk, r.number())
		for i, length := range lengths {
			for place := 0; place < int(length)-1; place, at = place+1, at+1 {
				words[i] |= bit(digits, at) << place
			}
			words[i] |= uint32(uint64(1) << length >> 1)
		}
		return words
	}
	var bitmap []byte
	if form&16 != 0 {
		r.used["sparse lane"], bitmap = true, r.plane((n+7)/8)
	}
	var stored []*uint32
	for i := range words {
		if bitmap == nil || bit(bitmap, i) == 1 {
			stored = append(stored, &words[i])
		}
	}
	for place := range 4 {
		if form>>place&1 == 1 {
			for i, b := range r.plane(len(stored)) {
				*stored[i] |= uint32(b) << (8 * place)
			}
		}
	}
	return words
}

func (r *specReader) plane(n int) []byte {
	coding := "short"
	if n >= 256 {
		coding = []string{"raw", "repeated", "zstd"}[r.number()]
	}
	switch r.used["plane "+coding] = true; coding {
	case "short":
		return take(&r.control, n)
	case "raw":
		return take(&r.bulk, n)
	case "repeated":
		return slices.Repeat(take(&r.bulk, 1), n)
	}
	return r.inflate(take(&r.bulk, r.number()), n)
}

func TestFormatIsAsDocumented(t *testing.T) {
	for seed, crowd := range []int{3, 70, 300} {
		file, _ := tapetest.Record(t, tapetest.Options{Seed: uint64(seed), Frames: 130, Crowd: crowd, Flushes: 0.1})
		readBySpec(t, file)
	}
}
