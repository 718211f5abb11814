package capture

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/value"
)

const wordSize = unsafe.Sizeof(uintptr(0))

// An encoder appends the value at p to the walk's blob, and notes the memory that it reads.
type encoder struct {
	run  func(w *walk, p unsafe.Pointer)
	site *site
}

type encoderKey struct {
	t    reflect.Type
	site *site
}

func (p *Planner) encoder(t reflect.Type, s *site) *encoder {
	key := encoderKey{t, s}
	if e := p.encoders[key]; e != nil {
		return e
	}
	if p.encoders == nil {
		p.encoders = map[encoderKey]*encoder{}
	}
	// It is built on first use, since most of the types that a field could lead to are never met.
	e := &encoder{site: s}
	e.run = func(w *walk, at unsafe.Pointer) {
		e.run = p.build(t, s)
		e.run(w, at)
	}
	p.encoders[key] = e
	return e
}

func (p *Planner) build(t reflect.Type, s *site) func(*walk, unsafe.Pointer) {
	if storage, ok := p.storageOf(t); ok {
		return scalarEncoder(t, storage)
	}
	switch kind := t.Kind(); {
	case t == vecType || kind == reflect.Complex64:
		return p.build(reflect.TypeFor[[2]float32](), s)
	case kind == reflect.Complex128:
		return p.build(reflect.TypeFor[[2]float64](), s)
	case t == timeType:
		return func(w *walk, at unsafe.Pointer) {
			w.reading.add(at, t.Size())
			w.put(value.OfString((*time.Time)(at).Format(time.RFC3339Nano)))
		}
	case kind == reflect.Struct && !isLock(t):
		return p.structEncoder(t, s)
	case kind == reflect.Array || kind == reflect.Slice:
		return p.listEncoder(t, s)
	case kind == reflect.Map:
		return p.mapEncoder(t, s)
	case kind == reflect.Pointer:
		return p.pointerEncoder(t, s)
	case kind == reflect.Interface:
		return p.interfaceEncoder(t, s)
	}
	opaque := value.OfOpaque(t.String())
	if isLock(t) {
		return func(w *walk, _ unsafe.Pointer) { w.put(opaque) }
	}
	return func(w *walk, at unsafe.Pointer) {
		w.reading.add(at, wordSize)
		if *(*unsafe.Pointer)(at) == nil {
			w.put(value.OfNull())
		} else {
			w.put(opaque)
		}
	}
}

// plainKinds holds the storages whose eight bytes go into a blob as they are.
var plainKinds = map[value.Storage]value.Kind{value.StoreI64: value.Int, value.StoreU64: value.Uint, value.StoreF64: value.Float64}

func scalarEncoder(t reflect.Type, storage value.Storage) func(*walk, unsafe.Pointer) {
	size := t.Size()
	if kind, plain := plainKinds[storage]; plain {
		return func(w *walk, at unsafe.Pointer) {
			w.reading.add(at, size)
			w.blob = value.AppendBlobHead(w.blob, kind, *(*uint64)(at))
		}
	}
	if storage == value.StoreString {
		return func(w *walk, at unsafe.Pointer) {
			text := *(*string)(at)
			w.reading.add(at, size)
			w.reading.hold(unsafe.Pointer(unsafe.StringData(text)))
			w.weight += len(text) / bytesPerWeight
			w.put(value.OfString(text))
		}
	}
	plan := &Plan{Layout: new(value.Layout)}
	plan.scalar(t, 0, storage)
	row, leaf := plan.Layout.NewRow(), value.Leaf{Storage: storage}
	return func(w *walk, at unsafe.Pointer) {
		w.reading.add(at, size)
		plan.Fill(at, row)
		w.put(leaf.Value(row))
	}
}

// A member is a field that is recorded.
type member struct {
	name    string
	t       reflect.Type
	offset  uintptr
	encoder *encoder
	// padding follows it. It is compared too, so that a list of structs is one stretch of memory.
	padding uintptr
}

func (p *Planner) members(t reflect.Type, s *site) (members []member) {
	for i := range t.NumField() {
		f, next := t.Field(i), t.Size()
		if i+1 < t.NumField() {
			next = t.Field(i + 1).Offset
		}
		if inner := s.field(t, f); inner != nil {
			members = append(members, member{fieldName(f), f.Type, f.Offset, p.encoder(f.Type, inner), next - f.Offset - f.Type.Size()})
		}
	}
	return members
}

func (p *Planner) structEncoder(t reflect.Type, s *site) func(*walk, unsafe.Pointer) {
	members := p.members(t, s)
	write := func(w *walk, at unsafe.Pointer, members []member) {
		w.head(value.Object, len(members))
		for i := range members {
			m, before := &members[i], w.weight
			w.name(m.name)
			w.nested(m.encoder, unsafe.Add(at, m.offset))
			if m.encoder.site != s {
				m.encoder.site.work += w.weight - before
			}
			if m.padding > 0 {
				w.reading.add(unsafe.Add(at, m.offset+m.t.Size()), m.padding)
			}
		}
	}
	if t != p.Sparse {
		return func(w *walk, at unsafe.Pointer) { write(w, at, members) }
	}
	var set []member
	return func(w *walk, at unsafe.Pointer) {
		w.reading.add(at, t.Size())
		set = slices.DeleteFunc(append(set[:0], members...), func(m member) bool {
			return reflect.NewAt(m.t, unsafe.Add(at, m.offset)).Elem().IsZero()
		})
		write(w, at, set)
	}
}

func (p *Planner) listEncoder(t reflect.Type, s *site) func(*walk, unsafe.Pointer) {
	item, size := p.encoder(t.Elem(), s), t.Elem().Size()
	items := func(w *walk, first unsafe.Pointer, n int) {
		if n > largestValue/4 {
			w.put(value.OfOpaque(strconv.Itoa(n) + " items, too many to record"))
			return
		}
		start := len(w.blob)
		w.head(value.List, n)
		w.hasRoomFor(n)
		for i := 0; i < n && !w.exhausted; i++ {
			w.nested(item, unsafe.Add(first, uintptr(i)*size))
		}
		if w.exhausted {
			w.giveUp(start)
		}
	}
	if t.Kind() == reflect.Array {
		return func(w *walk, at unsafe.Pointer) { items(w, at, t.Len()) }
	}
	ref := &reference{t: t, site: s}
	return func(w *walk, at unsafe.Pointer) {
		// Every slice has the same header, and only its pointer and length are read.
		header := *(*[]struct{})(at)
		w.reading.add(at, t.Size())
		if first := unsafe.Pointer(unsafe.SliceData(header)); w.enter(ref, first) {
			items(w, first, len(header))
			w.leave()
		}
	}
}

// addressable copies a value that reflection will not give the address of.
func addressable(v reflect.Value) unsafe.Pointer {
	holder := reflect.New(v.Type())
	holder.Elem().Set(v)
	return holder.UnsafePointer()
}

func (p *Planner) mapEncoder(t reflect.Type, s *site) func(*walk, unsafe.Pointer) {
	keys, items, ref := p.encoder(t.Key(), s), p.encoder(t.Elem(), s), &reference{t: t, site: s}
	return func(w *walk, at unsafe.Pointer) {
		m := reflect.NewAt(t, at).Elem()
		w.reading.add(at, wordSize)
		if !w.enter(ref, m.UnsafePointer()) {
			return
		}
		w.reading.addMap(m)
		start := len(w.blob)
		if w.hasRoomFor(m.Len()) {
			w.entries(m, keys, items)
		}
		if w.exhausted {
			w.giveUp(start)
		}
		w.leave()
	}
}

// entries sorts a map's entries, so that an unchanged map gives the same bytes.
// Keys that are strings or integers make an object; others, a list of [key, value].
func (w *walk) entries(m reflect.Value, keys, items *encoder) {
	type entry struct {
		name string
		pair []byte // key and item, if the key has no name; the item orders keys that are encoded alike
		item unsafe.Pointer
	}
	entries, kind, unsorted := make([]entry, 0, m.Len()), value.Object, len(w.blob)
	for key, item := range m.Seq2() {
		e := entry{item: addressable(item)}
		var named bool
		e.name, named = keyName(key)
		if !named {
			start := len(w.blob)
			w.nested(keys, addressable(key))
			w.nested(items, e.item)
			e.pair, kind = bytes.Clone(w.blob[start:]), value.List
		}
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(strings.Compare(a.name, b.name), bytes.Compare(a.pair, b.pair)) })
	w.blob = w.blob[:unsorted]
	w.head(kind, len(entries))
	for _, e := range entries {
		if kind == value.Object {
			w.name(e.name)
			w.nested(items, e.item)
		} else {
			w.head(value.List, 2)
			w.blob = append(w.blob, e.pair...)
		}
	}
}

func keyName(key reflect.Value) (string, bool) {
	switch {
	case key.Kind() == reflect.String:
		return key.String(), true
	case key.CanInt():
		return strconv.FormatInt(key.Int(), 10), true
	case key.CanUint():
		return strconv.FormatUint(key.Uint(), 10), true
	}
	return "", false
}

// ValueOf returns an addressable Go value as it would be recorded.
func ValueOf(v reflect.Value) value.Value {
	var p Planner
	at, t := v.Addr().UnsafePointer(), v.Type()
	return value.FromBlob(string(p.walk.whole(p.encoder(t, &site{home: t.PkgPath()}), at, root{at, t, value.None})))
}
