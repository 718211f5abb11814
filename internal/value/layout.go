package value

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Storage is how one leaf of a layout is kept in a row.
type Storage uint8

// The storages. Those from StoreI64 to StoreEvent take two words, low first.
const (
	StoreBool Storage = iota
	StoreI32
	StoreU32
	StoreF32
	StoreI64
	StoreU64
	StoreF64
	StoreID     // an entity; zero is a valid id
	StoreHandle // an entity; zero means none
	StoreEvent
	StoreString // in a blob, as it is
	StoreAny    // in a blob, encoded
)

var storageNames = []string{"bool", "i32", "u32", "f32", "i64", "u64", "f64", "id", "handle", "event", "string", "any"}

// Shape returns the shape of a lone leaf.
func (s Storage) Shape() Value { return OfString(storageNames[s]) }

// Words returns how many words the leaf takes; zero means that it takes a blob.
func (s Storage) Words() int {
	switch {
	case s < StoreI64:
		return 1
	case s < StoreString:
		return 2
	}
	return 0
}

// MaxLeaves bounds the width of a row. Wider values are kept in one blob.
const MaxLeaves = 256

// EventWords is the number of words that start an event's row: its id, then its cause.
const EventWords = 4

// A Row is one component or event, flattened.
type Row struct {
	Words []uint32
	Blobs []string
}

// A Leaf is one scalar field of a layout.
type Leaf struct {
	Path    string
	Storage Storage
	// At indexes the row's words, or its blobs.
	At int
}

// A Layout flattens values of one shape into rows. A name has several layouts
// when a trace gives that component differently shaped values.
type Layout struct {
	Name    string
	IsEvent bool
	// Shape mirrors the values, with the name of a storage at each leaf.
	Shape        Value
	Leaves       []Leaf
	Words, Blobs int
	// Index is the layout's place in its recording's catalog.
	Index int
	// UnknownTypes lists the field types in Shape that a later version added. They are read as StoreAny.
	UnknownTypes []string
}

// NewLayout checks a shape and places its leaves.
func NewLayout(name string, isEvent bool, shape Value) (*Layout, error) {
	l := &Layout{Name: strings.Clone(name), IsEvent: isEvent}
	if isEvent {
		l.Words = EventWords
	}
	// Going through a blob frees the shape from the line of text that it came from.
	l.Shape = FromBlob(string(shape.AppendBlob(nil)))
	if size(l.Shape) > 4*MaxLeaves {
		return nil, fmt.Errorf("more than the limit of %d fields", MaxLeaves)
	}
	return l, l.place(l.Shape, "")
}

func size(v Value) int {
	n := 1
	for _, f := range v.fields {
		n += size(f.Value)
	}
	return n
}

func (l *Layout) place(shape Value, path string) error {
	if shape.IsNested() {
		for i, f := range shape.fields {
			if err := l.place(f.Value, Join(path, shape.NameOf(i))); err != nil {
				return err
			}
		}
		return nil
	}
	i := slices.Index(storageNames, shape.text)
	if shape.kind != String {
		return fmt.Errorf("%s is not a field type (known: %s)", shape.Brief(), strings.Join(storageNames, ", "))
	} else if i < 0 {
		i, l.UnknownTypes = int(StoreAny), append(l.UnknownTypes, shape.text)
	}
	if len(l.Leaves) == MaxLeaves {
		return fmt.Errorf("more than the limit of %d fields", MaxLeaves)
	}
	leaf := Leaf{Path: path, Storage: Storage(i), At: l.Words}
	if words := leaf.Storage.Words(); words > 0 {
		l.Words += words
	} else {
		leaf.At = l.Blobs
		l.Blobs++
	}
	l.Leaves = append(l.Leaves, leaf)
	return nil
}

// RowBytes is the memory that one row takes, not counting its blobs' contents.
func (l *Layout) RowBytes() int { return 4*l.Words + 16*l.Blobs }

// NewRow makes an empty row.
func (l *Layout) NewRow() Row { return Row{make([]uint32, l.Words), make([]string, l.Blobs)} }

// ShapeOf infers a shape that fits v. Short lists of numbers are taken to be
// vectors and flattened; other lists vary in length, so they go into blobs.
func ShapeOf(v Value) Value {
	const longestVector = 4
	switch v.kind {
	case Bool:
		return StoreBool.Shape()
	case Float32:
		return StoreF32.Shape()
	case Float64:
		return StoreF64.Shape()
	case String:
		return StoreString.Shape()
	case Entity:
		return StoreID.Shape()
	case List:
		notNumber := func(f Field) bool { _, ok := f.Value.Float(); return !ok }
		if len(v.fields) < 2 || len(v.fields) > longestVector || slices.ContainsFunc(v.fields, notNumber) {
			break
		}
		fallthrough
	case Object:
		fields := make([]Field, len(v.fields))
		for i, f := range v.fields {
			fields[i] = Field{f.Name, ShapeOf(f.Value)}
		}
		return Value{kind: v.kind, fields: fields}
	}
	return StoreAny.Shape()
}

// Unpack rebuilds the value that a row holds.
func (l *Layout) Unpack(row Row) Value {
	leaves := l.Leaves
	return unpack(l.Shape, &leaves, row)
}

func unpack(shape Value, leaves *[]Leaf, row Row) Value {
	if !shape.IsNested() {
		leaf := (*leaves)[0]
		*leaves = (*leaves)[1:]
		return leaf.Value(row)
	}
	fields := make([]Field, len(shape.fields))
	for i, f := range shape.fields {
		fields[i] = Field{f.Name, unpack(f.Value, leaves, row)}
	}
	return Value{kind: shape.kind, fields: fields}
}

// Wide joins the two words that start at index i.
func Wide(words []uint32, i int) uint64 { return uint64(words[i]) | uint64(words[i+1])<<32 }

// PutWide is the inverse of Wide.
func PutWide(words []uint32, i int, bits uint64) {
	words[i], words[i+1] = uint32(bits), uint32(bits>>32)
}

// Value reads the leaf from a row.
func (leaf Leaf) Value(row Row) Value {
	switch leaf.Storage {
	case StoreBool:
		return OfBool(row.Words[leaf.At] != 0)
	case StoreI32:
		return OfInt(int64(int32(row.Words[leaf.At])))
	case StoreU32:
		return OfUint(uint64(row.Words[leaf.At]))
	case StoreF32:
		return OfBits(Float32, uint64(row.Words[leaf.At]))
	case StoreString:
		return OfString(row.Blobs[leaf.At])
	case StoreAny:
		return FromBlob(row.Blobs[leaf.At])
	}
	switch bits := Wide(row.Words, leaf.At); {
	case leaf.Storage == StoreI64:
		return OfBits(Int, bits)
	case leaf.Storage == StoreU64:
		return OfUint(bits)
	case leaf.Storage == StoreF64:
		return OfBits(Float64, bits)
	case leaf.Storage == StoreEvent:
		return OfEvent(EventID(bits))
	case leaf.Storage == StoreHandle && bits == 0:
		return OfNull()
	default:
		return OfEntity(ID(bits))
	}
}

// Float reads a numeric leaf without building a Value for the common storages.
func (leaf Leaf) Float(row Row) (float64, bool) {
	switch leaf.Storage {
	case StoreF32:
		return float64(math.Float32frombits(row.Words[leaf.At])), true
	case StoreF64:
		return math.Float64frombits(Wide(row.Words, leaf.At)), true
	}
	return leaf.Value(row).Float()
}

// Pack flattens v into row. It fails when v does not have the layout's shape,
// or a leaf cannot hold its field.
func (l *Layout) Pack(v Value, row Row) bool {
	leaves := l.Leaves
	return pack(l.Shape, &leaves, v, row)
}

func pack(shape Value, leaves *[]Leaf, v Value, row Row) bool {
	if !shape.IsNested() {
		leaf := (*leaves)[0]
		*leaves = (*leaves)[1:]
		return leaf.Put(row, v)
	}
	if v.kind != shape.kind || len(v.fields) != len(shape.fields) {
		return false
	}
	for i, f := range shape.fields {
		part := v.counterpart(i, f.Name)
		// Two of the shape's names may find the same member, which would leave another out.
		stray := v.fields[i].Name != f.Name && shape.index(v.fields[i].Name) < 0
		if stray || !part.Exists() || !pack(f.Value, leaves, part, row) {
			return false
		}
	}
	return true
}

// Put writes v into the leaf, if the leaf can hold it.
func (leaf Leaf) Put(row Row, v Value) (ok bool) {
	switch leaf.Storage {
	case StoreAny:
		row.Blobs[leaf.At] = string(v.AppendBlob(nil))
		return true
	case StoreString:
		row.Blobs[leaf.At], ok = v.spelling()
		return ok
	}
	bits, ok := leaf.Storage.Bits(v)
	if leaf.Storage.Words() == 1 {
		row.Words[leaf.At] = uint32(bits)
	} else {
		PutWide(row.Words, leaf.At, bits)
	}
	return ok
}

// Bits converts v to the bits of a storage that takes words, if that can hold it.
func (s Storage) Bits(v Value) (uint64, bool) {
	x, _ := v.Float()
	n, whole := v.Integer()
	switch s {
	case StoreBool:
		return v.bits, v.kind == Bool
	case StoreI32:
		return n, whole && x >= math.MinInt32 && x <= math.MaxInt32
	case StoreU32:
		return n, whole && x >= 0 && x <= math.MaxUint32
	case StoreI64:
		return n, whole && (x < 0) == (int64(n) < 0)
	case StoreU64:
		return n, whole && x >= 0
	case StoreF32:
		if v.kind == Float32 {
			return v.bits, true
		}
		return uint64(math.Float32bits(float32(x))), whole || v.kind == Float64
	case StoreF64:
		if v.kind == Float64 {
			return v.bits, true
		}
		return math.Float64bits(x), v.kind == Float32 || whole && math.Abs(x) < 1<<53
	case StoreEvent:
		if v.kind == String {
			return uint64(ParseEventID(v.text)), true
		}
		if v.kind == Event || v.kind == Null {
			return v.bits, true
		}
		return n, whole && x >= 0
	}
	if v.kind == Null && s == StoreHandle {
		return 0, true
	}
	id, ok := v.ID()
	return uint64(id), ok || v.kind == Null
}

// EventFieldName keeps an event's own field from clashing with the keys that
// JSON gives every event, by adding an underscore.
func EventFieldName(name string) string {
	for _, taken := range []string{"id", "type", "cause", "system", "frame"} {
		if strings.EqualFold(name, taken) {
			return name + "_"
		}
	}
	return name
}
