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
	// Sparse, if set, is a struct type whose fields are recorded only when they are not zero.
	Sparse reflect.Type
	// Owner, if set, tells what a value of some type at some address belongs to, or gives the zero Owner.
	// A pointer to it is then recorded as a link.
	Owner func(t reflect.Type, at unsafe.Pointer) (owner Owner, typeIsTracked bool)
	// Pruning, if set, lets the plans leave out what is shared or tangled. It needs calls of StartLook.
	Pruning *Pruning

	encoders map[encoderKey]*encoder
	walk     walk
	// claims holds who has each large thing in this look.
	claims map[claim]value.ID
	// A memo is out of date once generation has changed, and one that may hold links once moves has.
	generation, moves int
	looks             int
	// filled counts the rows that belong to no entity.
	filled value.ID
}

// A Plan copies values of one type into rows of one layout.
type Plan struct {
	Layout *value.Layout
	// Type is the Go type, and Size is its size.
	Type reflect.Type
	Size uintptr
	// Parts are the type itself and the structs that it embeds, a pointer to any of which leads to the value.
	Parts []Part
	// Shallow is set when a value whose bytes have not changed has not changed.
	Shallow bool

	planner *Planner
	site    *site
	column  *tape.Column
	moves   []move
	blobs   []blobField
	direct  bool // the value's memory already is its row
	row     value.Row
	leaves  int
}

// A move copies one leaf, or a run of leaves that need no conversion.
type move struct {
	offset uintptr
	at     int
	words  int          // of a run
	kind   reflect.Kind // of a single leaf
}

// A blobField is a field that is not flat, and goes into a blob.
type blobField struct {
	offset  uintptr
	at      int
	encoder *encoder
	limit   int    // on the weight of the encoder's walks
	memos   []memo // by slot
	// changedIn is the last look in which it changed, for any entity.
	changedIn int
}

// Plan studies a component or event type, and adds its layout to the recording.
func (p *Planner) Plan(name string, isEvent bool, t reflect.Type) (*Plan, error) {
	plan := p.newPlan(name, t, isEvent)
	shape := plan.study(t, 0, plan.site)
	if plan.leaves > value.MaxLeaves {
		plan = p.newPlan(name, t, isEvent)
		shape = plan.dynamic(t, 0, plan.site)
	}
	if isEvent {
		shape = eventShape(shape)
	}
	var err error
	if plan.Layout, err = p.Builder.Layout(name, isEvent, shape); err != nil {
		return nil, err
	}
	plan.row, plan.column = plan.Layout.NewRow(), p.Builder.Column(plan.Layout)
	plan.direct = !isEvent && plan.Shallow && len(plan.moves) == 1 && uintptr(plan.moves[0].words)*4 == t.Size() && t.Size() > 0
	return plan, nil
}

func (p *Planner) newPlan(name string, t reflect.Type, isEvent bool) *Plan {
	plan := &Plan{planner: p, Type: t, Parts: partsOf(t, 0, name), Size: t.Size(), Shallow: true, Layout: new(value.Layout)}
	plan.site = &site{component: name, home: t.PkgPath(), pruning: p.Pruning}
	if p.Pruning != nil {
		plan.site.keep = p.Pruning.names(p.Pruning.keep, []string{name})
		plan.site.needed = plan.site.isOnTheWayTo(p.Pruning.needed)
	}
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

func (plan *Plan) study(t reflect.Type, offset uintptr, s *site) value.Value {
	if storage, ok := plan.planner.storageOf(t); ok {
		return plan.scalar(t, offset, storage)
	}
	switch {
	case t == vecType:
		return plan.study(reflect.TypeFor[[2]float32](), offset, s)
	case t.Kind() == reflect.Array && t.Len() <= longestFlatArray && plan.leaves <= value.MaxLeaves:
		items := make([]value.Value, t.Len())
		for i := range items {
			items[i] = plan.study(t.Elem(), offset+uintptr(i)*t.Elem().Size(), s)
		}
		return value.OfList(items...)
	case t.Kind() == reflect.Struct && t != timeType && t != plan.planner.Sparse && !isLock(t):
		var fields []value.Field
		for f := range t.Fields() {
			if inner := s.field(t, f); inner != nil {
				fields = append(fields, value.Field{Name: fieldName(f), Value: plan.study(f.Type, offset+f.Offset, inner)})
			}
		}
		return value.OfObject(fields...)
	}
	return plan.dynamic(t, offset, s)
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

func (plan *Plan) dynamic(t reflect.Type, offset uintptr, s *site) value.Value {
	plan.leaves++
	plan.blobs = append(plan.blobs, blobField{offset: offset, at: plan.Layout.Blobs, encoder: plan.planner.encoder(t, s), limit: firstLimit})
	plan.Layout.Blobs++
	plan.Shallow = false
	return value.StoreAny.Shape()
}
