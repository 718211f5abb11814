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

// Bounds on one field, so that a pointer into the rest of the game cannot stall it.
const (
	deepestValue = 32
	largestValue = 4 << 20
)

// An encoder appends the value at p to the walk's blob.
type encoder struct {
	run func(w *walk, p unsafe.Pointer)
}

type encoderKey struct {
	t    reflect.Type
	home string
}

// A walk is the encoding of one field.
type walk struct {
	blob  []byte
	depth int
	// inside lists the pointers, maps and slices being encoded; meeting one again is a cycle.
	inside []visit
	// root is the component itself. Its first field has the same address, so the type matters too.
	root visit
}

type visit struct {
	at unsafe.Pointer
	t  reflect.Type
}

func (w *walk) encode(e *encoder, field unsafe.Pointer, root visit) []byte {
	w.blob, w.depth, w.inside, w.root = w.blob[:0], 0, w.inside[:0], root
	e.run(w, field)
	return w.blob
}

func (w *walk) put(v value.Value)           { w.blob = v.AppendBlob(w.blob) }
func (w *walk) head(kind value.Kind, n int) { w.blob = value.AppendBlobHead(w.blob, kind, uint64(n)) }
func (w *walk) name(name string)            { w.blob = value.AppendBlobName(w.blob, name) }

func (w *walk) nested(e *encoder, p unsafe.Pointer) {
	if w.depth == deepestValue || len(w.blob) > largestValue {
		w.put(value.OfOpaque("too much to record"))
		return
	}
	w.depth++
	e.run(w, p)
	w.depth--
}

// enter reports whether to go into a reference; if not, it has written what stands for it.
func (w *walk) enter(at unsafe.Pointer, t reflect.Type) bool {
	switch {
	case at == nil:
		w.put(value.OfNull())
	case slices.Contains(w.inside, visit{at, t}) || t.Kind() == reflect.Pointer && w.root == (visit{at, t.Elem()}):
		w.put(value.OfOpaque("cycle"))
	default:
		w.inside = append(w.inside, visit{at, t})
		return true
	}
	return false
}

func (w *walk) leave() { w.inside = w.inside[:len(w.inside)-1] }

func (p *Planner) encoder(t reflect.Type, home string) *encoder {
	key := encoderKey{t, home}
	if e := p.encoders[key]; e != nil {
		return e
	}
	if p.encoders == nil {
		p.encoders = map[encoderKey]*encoder{}
	}
	// It is listed before it is built, since a type may contain itself.
	e := new(encoder)
	p.encoders[key] = e
	e.run = p.build(t, home)
	return e
}

func (p *Planner) build(t reflect.Type, home string) func(*walk, unsafe.Pointer) {
	if storage, ok := p.storageOf(t); ok {
		return scalarEncoder(t, storage)
	}
	switch kind := t.Kind(); {
	case t == vecType:
		return p.build(reflect.TypeFor[[2]float32](), home)
	case kind == reflect.Complex64:
		return p.build(reflect.TypeFor[[2]float32](), home)
	case kind == reflect.Complex128:
		return p.build(reflect.TypeFor[[2]float64](), home)
	case t == timeType:
		return func(w *walk, at unsafe.Pointer) { w.put(value.OfString((*time.Time)(at).Format(time.RFC3339Nano))) }
	case kind == reflect.Struct && !isLock(t):
		return p.structEncoder(t, home)
	case kind == reflect.Array || kind == reflect.Slice:
		return p.listEncoder(t, home)
	case kind == reflect.Map:
		return p.mapEncoder(t, home)
	case kind == reflect.Pointer:
		return p.pointerEncoder(t, home)
	case kind == reflect.Interface:
		return p.interfaceEncoder(t, home)
	}
	opaque := value.OfOpaque(t.String())
	return func(w *walk, at unsafe.Pointer) {
		if !isLock(t) && *(*unsafe.Pointer)(at) == nil {
			w.put(value.OfNull())
		} else {
			w.put(opaque)
		}
	}
}

func scalarEncoder(t reflect.Type, storage value.Storage) func(*walk, unsafe.Pointer) {
	plan := &Plan{Layout: new(value.Layout)}
	plan.scalar(t, 0, storage)
	row, leaf := plan.Layout.NewRow(), value.Leaf{Storage: storage}
	return func(w *walk, at unsafe.Pointer) {
		plan.Fill(at, row)
		w.put(leaf.Value(row))
	}
}

func (p *Planner) structEncoder(t reflect.Type, home string) func(*walk, unsafe.Pointer) {
	type member struct {
		name    string
		offset  uintptr
		encoder *encoder
	}
	var members []member
	for f := range t.Fields() {
		if f.Name != "_" {
			members = append(members, member{fieldName(f), f.Offset, p.encoder(f.Type, home)})
		}
	}
	return func(w *walk, at unsafe.Pointer) {
		w.head(value.Object, len(members))
		for _, m := range members {
			w.name(m.name)
			w.nested(m.encoder, unsafe.Add(at, m.offset))
		}
	}
}

func (p *Planner) listEncoder(t reflect.Type, home string) func(*walk, unsafe.Pointer) {
	item, size := p.encoder(t.Elem(), home), t.Elem().Size()
	items := func(w *walk, first unsafe.Pointer, n int) {
		if n > largestValue/4 {
			w.put(value.OfOpaque(strconv.Itoa(n) + " items, too many to record"))
			return
		}
		w.head(value.List, n)
		for i := range n {
			w.nested(item, unsafe.Add(first, uintptr(i)*size))
		}
	}
	if t.Kind() == reflect.Array {
		return func(w *walk, at unsafe.Pointer) { items(w, at, t.Len()) }
	}
	return func(w *walk, at unsafe.Pointer) {
		// Every slice has the same header, and only its pointer and length are read.
		header := *(*[]struct{})(at)
		if first := unsafe.Pointer(unsafe.SliceData(header)); w.enter(first, t) {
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

// mapEncoder sorts the entries, so that an unchanged map gives the same bytes.
// Keys that are strings or integers make an object; others, a list of [key, value].
func (p *Planner) mapEncoder(t reflect.Type, home string) func(*walk, unsafe.Pointer) {
	keys, items := p.encoder(t.Key(), home), p.encoder(t.Elem(), home)
	type entry struct {
		name string
		pair []byte // key and item, if the key has no name; the item orders keys that are encoded alike
		item unsafe.Pointer
	}
	return func(w *walk, at unsafe.Pointer) {
		m := reflect.NewAt(t, at).Elem()
		if !w.enter(m.UnsafePointer(), t) {
			return
		}
		defer w.leave()
		entries, kind, unsorted := make([]entry, 0, m.Len()), value.Object, len(w.blob)
		for key, item := range m.Seq2() {
			e := entry{item: addressable(item)}
			var named bool
			if e.name, named = keyName(key); !named {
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

func (p *Planner) pointerEncoder(t reflect.Type, home string) func(*walk, unsafe.Pointer) {
	var target *encoder
	if t.Elem().PkgPath() == home || !isMachinery(t.Elem(), map[reflect.Type]bool{}) {
		target = p.encoder(t.Elem(), home)
	}
	return func(w *walk, at unsafe.Pointer) {
		to := *(*unsafe.Pointer)(at)
		if owner := p.Owners[t.Elem()]; owner != nil && to != nil {
			if id, ok := owner(to); ok {
				w.put(value.OfEntity(id))
				return
			}
		}
		if target == nil && to != nil {
			w.put(value.OfOpaque(t.String()))
		} else if w.enter(to, t) {
			w.nested(target, to)
			w.leave()
		}
	}
}

// isMachinery reports whether a type holds locks, channels or raw pointers, as
// an image, a sound or a file does. Another goroutine may be using such a
// thing, so a pointer to one from another package is not followed.
func isMachinery(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] || t == timeType {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Chan, reflect.UnsafePointer:
		return true
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return isMachinery(t.Elem(), seen)
	case reflect.Struct:
		for f := range t.Fields() {
			if isMachinery(f.Type, seen) {
				return true
			}
		}
		return isLock(t) || t.PkgPath() == "sync/atomic" || t.PkgPath() == "image" && strings.Contains(t.Name(), "RGBA")
	default:
		return false
	}
}

func (p *Planner) interfaceEncoder(t reflect.Type, home string) func(*walk, unsafe.Pointer) {
	return func(w *walk, at unsafe.Pointer) {
		if held := reflect.NewAt(t, at).Elem().Elem(); held.IsValid() {
			w.nested(p.encoder(held.Type(), home), addressable(held))
		} else {
			w.put(value.OfNull())
		}
	}
}

// ValueOf returns an addressable Go value as it would be recorded.
func ValueOf(v reflect.Value) value.Value {
	var p Planner
	at := v.Addr().UnsafePointer()
	return value.FromBlob(string(p.walk.encode(p.encoder(v.Type(), v.Type().PkgPath()), at, visit{at, v.Type()})))
}
