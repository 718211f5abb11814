// Package capture turns a game's own Go values into rows, and back. It studies
// each type once, so that copying a value needs no reflection unless it holds
// a map or an interface.
package capture

import (
	"encoding/binary"
	"reflect"
	"strings"
	"time"
	"unsafe"

	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// longestFlatArray is the longest array that gets a leaf for each item.
const longestFlatArray = 16

var (
	vecType     = reflect.TypeFor[geom.Vec]()
	timeType    = reflect.TypeFor[time.Time]()
	handleType  = reflect.TypeFor[interface{ EntityID() uint64 }]()
	eventIDType = reflect.TypeFor[interface{ EventID() uint64 }]()
)

// A Planner makes the plans of one recording.
type Planner struct {
	Builder *tape.Builder
	// ID and EventID, if set, are 64-bit types whose values name entities and events.
	ID, EventID reflect.Type
	// Owners maps a struct type to a function that tells which entity's component
	// a pointer to it is. Such a pointer is recorded as that entity's id.
	Owners map[reflect.Type]func(unsafe.Pointer) (value.ID, bool)

	encoders map[encoderKey]*encoder
	walk     walk
}

// A Plan copies values of one type into rows of one layout.
type Plan struct {
	Layout *value.Layout
	// Size is that of the Go type.
	Size uintptr
	// Shallow is set when a value whose bytes have not changed has not changed.
	Shallow bool

	planner *Planner
	goType  reflect.Type
	home    string // the type's package
	moves   []move
	direct  bool // the value's memory already is its row
	row     value.Row
	leaves  int
}

// A move copies one leaf, or a run of leaves that need no conversion.
type move struct {
	offset  uintptr
	at      int
	words   int          // of a run
	kind    reflect.Kind // of a single leaf
	encoder *encoder
}

// Plan studies a component or event type, and adds its layout to the recording.
func (p *Planner) Plan(name string, isEvent bool, t reflect.Type) (*Plan, error) {
	plan := p.newPlan(t, isEvent)
	shape := plan.study(t, 0)
	if plan.leaves > value.MaxLeaves {
		plan = p.newPlan(t, isEvent)
		shape = plan.dynamic(t, 0)
	}
	if isEvent {
		shape = eventShape(shape)
	}
	var err error
	if plan.Layout, err = p.Builder.Layout(name, isEvent, shape); err != nil {
		return nil, err
	}
	plan.row = plan.Layout.NewRow()
	plan.direct = !isEvent && len(plan.moves) == 1 && uintptr(plan.moves[0].words)*4 == t.Size() && t.Size() > 0
	return plan, nil
}

func (p *Planner) newPlan(t reflect.Type, isEvent bool) *Plan {
	plan := &Plan{planner: p, goType: t, home: t.PkgPath(), Size: t.Size(), Shallow: true, Layout: new(value.Layout)}
	if isEvent {
		plan.Layout.Words = value.EventWords
	}
	return plan
}

// soleField is the name given to an event's value when that is not a struct.
const soleField = "value"

func eventShape(shape value.Value) value.Value {
	if shape.Kind() != value.Object {
		return value.OfObject(value.Field{Name: soleField, Value: shape})
	}
	fields := shape.Fields()
	for i := range fields {
		fields[i].Name = value.EventFieldName(fields[i].Name)
	}
	return shape
}

// fieldName prefers the json tag, but keeps a field that JSON hides: it is state all the same.
func fieldName(f reflect.StructField) string {
	if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
		return name
	}
	return f.Name
}

func isLock(t reflect.Type) bool { return t.PkgPath() == "sync" }

func (plan *Plan) study(t reflect.Type, offset uintptr) value.Value {
	if storage, ok := plan.planner.storageOf(t); ok {
		return plan.scalar(t, offset, storage)
	}
	switch {
	case t == vecType:
		return plan.study(reflect.TypeFor[[2]float32](), offset)
	case t.Kind() == reflect.Array && t.Len() <= longestFlatArray && plan.leaves <= value.MaxLeaves:
		items := make([]value.Value, t.Len())
		for i := range items {
			items[i] = plan.study(t.Elem(), offset+uintptr(i)*t.Elem().Size())
		}
		return value.OfList(items...)
	case t.Kind() == reflect.Struct && t != timeType && !isLock(t):
		var fields []value.Field
		for f := range t.Fields() {
			if f.Name != "_" {
				fields = append(fields, value.Field{Name: fieldName(f), Value: plan.study(f.Type, offset+f.Offset)})
			}
		}
		return value.OfObject(fields...)
	}
	return plan.dynamic(t, offset)
}

func (p *Planner) storageOf(t reflect.Type) (value.Storage, bool) {
	switch kind, wide := t.Kind(), t.Size() == 8; {
	case t == p.ID:
		return value.StoreID, true
	case kind == reflect.Uint64 && t.Implements(handleType):
		return value.StoreHandle, true
	case t == p.EventID || kind == reflect.Uint64 && t.Implements(eventIDType):
		return value.StoreEvent, true
	case kind == reflect.Bool:
		return value.StoreBool, true
	case kind == reflect.String:
		return value.StoreString, true
	case kind >= reflect.Int && kind <= reflect.Int64:
		return choose(wide, value.StoreI64, value.StoreI32), true
	case kind >= reflect.Uint && kind <= reflect.Uintptr:
		return choose(wide, value.StoreU64, value.StoreU32), true
	case kind == reflect.Float32 || kind == reflect.Float64:
		return choose(wide, value.StoreF64, value.StoreF32), true
	}
	return 0, false
}

func choose(wide bool, long, short value.Storage) value.Storage {
	if wide {
		return long
	}
	return short
}

func littleEndian() bool { return binary.NativeEndian.Uint16([]byte{1, 0}) == 1 }

func (plan *Plan) scalar(t reflect.Type, offset uintptr, storage value.Storage) value.Value {
	plan.leaves++
	m := move{offset: offset, at: plan.Layout.Words, kind: t.Kind()}
	plan.Layout.Words += storage.Words()
	switch {
	case storage == value.StoreString:
		m.at = plan.Layout.Blobs
		plan.Layout.Blobs++
	case t.Size() == 8 && !littleEndian():
		m.kind = reflect.Uint64
	case t.Size() >= 4:
		m.words = storage.Words()
		if n := len(plan.moves) - 1; n >= 0 && plan.moves[n].words > 0 && plan.moves[n].offset+4*uintptr(plan.moves[n].words) == offset {
			plan.moves[n].words += m.words
			return storage.Shape()
		}
	}
	plan.moves = append(plan.moves, m)
	return storage.Shape()
}

func (plan *Plan) dynamic(t reflect.Type, offset uintptr) value.Value {
	plan.leaves++
	plan.moves = append(plan.moves, move{offset: offset, at: plan.Layout.Blobs, encoder: plan.planner.encoder(t, plan.home)})
	plan.Layout.Blobs++
	plan.Shallow = false
	return value.StoreAny.Shape()
}

// Row returns the value at p as a row, valid until the next call or until the value changes.
func (plan *Plan) Row(p unsafe.Pointer) value.Row {
	if plan.direct {
		return value.Row{Words: unsafe.Slice((*uint32)(p), len(plan.row.Words))}
	}
	plan.Fill(p, plan.row)
	return plan.row
}

// SetRows gives each of the slots one of the values that lie side by side from p.
func (plan *Plan) SetRows(column *tape.Column, slots []tape.Slot, p unsafe.Pointer) {
	if plan.direct {
		column.SetRows(slots, unsafe.Slice((*uint32)(p), len(slots)*plan.Layout.Words))
		return
	}
	for i, slot := range slots {
		column.Set(slot, plan.Row(unsafe.Add(p, uintptr(i)*plan.Size)))
	}
}

// FillRows copies n values, which lie side by side from p, into the first n rows.
func (plan *Plan) FillRows(p unsafe.Pointer, n int, rows *tape.Rows) {
	if len(plan.moves) != 1 || plan.moves[0].words == 0 {
		for i := range n {
			plan.Fill(unsafe.Add(p, uintptr(i)*plan.Size), rows.Row(uint32(i)))
		}
		return
	}
	run, width := plan.moves[0], plan.Layout.Words
	for i := range n {
		copy(rows.Words[i*width+run.at:], unsafe.Slice((*uint32)(unsafe.Add(p, uintptr(i)*plan.Size+run.offset)), run.words))
	}
}

// Fill copies the value at p into row.
func (plan *Plan) Fill(p unsafe.Pointer, row value.Row) {
	for i := range plan.moves {
		m := &plan.moves[i]
		field := unsafe.Add(p, m.offset)
		switch {
		case m.words > 0:
			copy(row.Words[m.at:], unsafe.Slice((*uint32)(field), m.words))
		case m.encoder != nil:
			// Keeping an equal blob spares an allocation.
			if blob := plan.planner.walk.encode(m.encoder, field, visit{p, plan.goType}); string(blob) != row.Blobs[m.at] {
				row.Blobs[m.at] = string(blob)
			}
		case m.kind == reflect.String:
			row.Blobs[m.at] = *(*string)(field)
		case m.kind == reflect.Uint64:
			value.PutWide(row.Words, m.at, *(*uint64)(field))
		case m.kind == reflect.Int8:
			row.Words[m.at] = uint32(*(*int8)(field))
		case m.kind == reflect.Int16:
			row.Words[m.at] = uint32(*(*int16)(field))
		case m.kind == reflect.Uint16:
			row.Words[m.at] = uint32(*(*uint16)(field))
		default:
			row.Words[m.at] = uint32(*(*uint8)(field))
		}
	}
}
