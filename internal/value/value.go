// Package value is the vocabulary of a recording: ids, values of any shape,
// and the layouts that flatten values into rows of words.
package value

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hitstop-go/hitstop/internal/text"
)

// Kind says what a Value holds.
type Kind uint8

// The kinds. Their numbers are part of the file format.
const (
	Absent Kind = iota // no such field; the zero Value
	Null
	Bool
	Int
	Uint
	Float32
	Float64
	String
	Entity
	Event
	List
	Object
	Opaque // something that cannot be recorded, such as a func
)

// A Value is an immutable piece of game state.
type Value struct {
	kind   Kind
	bits   uint64
	text   string
	fields []Field
}

// A Field is a member of an object, or an item of a list with no name.
type Field struct {
	Name  string
	Value Value
}

// OfNull makes the null value.
func OfNull() Value { return Value{kind: Null} }

// OfBool makes a boolean.
func OfBool(b bool) Value {
	if b {
		return Value{kind: Bool, bits: 1}
	}
	return Value{kind: Bool}
}

// OfInt makes a signed integer.
func OfInt(n int64) Value { return Value{kind: Int, bits: uint64(n)} }

// OfUint makes an unsigned integer.
func OfUint(n uint64) Value { return Value{kind: Uint, bits: n} }

// OfFloat32 makes a single-precision number.
func OfFloat32(x float32) Value { return Value{kind: Float32, bits: uint64(math.Float32bits(x))} }

// OfFloat64 makes a double-precision number.
func OfFloat64(x float64) Value { return Value{kind: Float64, bits: math.Float64bits(x)} }

// OfBits makes a number of the given kind from its exact bits.
func OfBits(kind Kind, bits uint64) Value { return Value{kind: kind, bits: bits} }

// OfString makes a text.
func OfString(s string) Value { return Value{kind: String, text: s} }

// OfOpaque stands in for what cannot be recorded, and says what that was.
func OfOpaque(what string) Value { return Value{kind: Opaque, text: what} }

// OfEntity makes a reference to an entity; None gives null.
func OfEntity(id ID) Value {
	if id == None {
		return OfNull()
	}
	return Value{kind: Entity, bits: uint64(id)}
}

// OfLink makes a reference to a part of an entity: a component, or a path within one.
func OfLink(id ID, path string) Value { return Value{kind: Entity, bits: uint64(id), text: path} }

// LinkPath returns the part of the entity that a reference is to, or "" if it does not say.
func (v Value) LinkPath() string { return v.text }

// OfEvent makes a reference to an event; zero gives null.
func OfEvent(id EventID) Value {
	if id == 0 {
		return OfNull()
	}
	return Value{kind: Event, bits: uint64(id)}
}

// OfList makes a list.
func OfList(items ...Value) Value {
	fields := make([]Field, len(items))
	for i, item := range items {
		fields[i].Value = item
	}
	return Value{kind: List, fields: fields}
}

// OfObject makes an object, and keeps the slice.
func OfObject(fields ...Field) Value { return Value{kind: Object, fields: fields} }

// OfFields makes a list or an object, and keeps the slice.
func OfFields(isList bool, fields []Field) Value {
	if isList {
		return Value{kind: List, fields: fields}
	}
	return OfObject(fields...)
}

// Kind says what v holds.
func (v Value) Kind() Kind { return v.kind }

// Exists reports whether there is a value at all.
func (v Value) Exists() bool { return v.kind != Absent }

// Bits returns the exact bits of a boolean, number or id.
func (v Value) Bits() uint64 { return v.bits }

// Fields returns an object's members or a list's items. Do not change them.
func (v Value) Fields() []Field { return v.fields }

// IsNested reports whether v is a list or an object.
func (v Value) IsNested() bool { return v.kind == List || v.kind == Object }

// Float returns any kind of number.
func (v Value) Float() (float64, bool) {
	switch v.kind {
	case Int:
		return float64(int64(v.bits)), true
	case Uint:
		return float64(v.bits), true
	case Float32:
		return float64(math.Float32frombits(uint32(v.bits))), true
	case Float64:
		return math.Float64frombits(v.bits), true
	}
	return 0, false
}

// Integer returns a whole number in two's complement, with no rounding.
func (v Value) Integer() (uint64, bool) {
	if v.kind == Int || v.kind == Uint {
		return v.bits, true
	}
	x, ok := v.Float()
	if !ok || x != math.Trunc(x) || math.Abs(x) > 1<<53 {
		return 0, false
	}
	return uint64(int64(x)), true
}

// Text returns a string's content, or an id or opaque value as JSON spells it.
func (v Value) Text() (string, bool) {
	switch v.kind {
	case String:
		return v.text, true
	case Opaque:
		return "<" + v.text + ">", true
	case Entity:
		return ID(v.bits).String(), true
	case Event:
		return EventID(v.bits).String(), true
	}
	return "", false
}

// ID reads v as an entity id, which a game may hold as a number or a text.
func (v Value) ID() (ID, bool) {
	switch v.kind {
	case Entity, Uint:
		return ID(v.bits), true
	case String:
		return ParseID(v.text), true
	}
	if n, ok := v.Integer(); ok {
		return SignedID(int64(n)), true
	}
	return None, false
}

// Truthy is false for what is absent, null, false, zero or an empty string.
func (v Value) Truthy() bool {
	if x, ok := v.Float(); ok {
		return x != 0
	}
	return v.bits != 0 || v.text != "" || v.IsNested() || v.kind == Entity
}

// index finds a member by name in any letter case, or an item by number.
// A pair's items also answer to x and y.
func (v Value) index(name string) int {
	if v.kind == List {
		i, err := strconv.Atoi(name)
		if err != nil {
			i = slices.Index([]string{"x", "y", "z"}, strings.ToLower(name))
		}
		if i >= len(v.fields) {
			return -1
		}
		return i
	}
	if i := slices.IndexFunc(v.fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(v.fields, func(f Field) bool { return text.SameName(f.Name, name) })
}

// Member returns one member or item, or the absent value.
func (v Value) Member(name string) Value {
	if i := v.index(name); i >= 0 {
		return v.fields[i].Value
	}
	return Value{}
}

// At follows a dotted path, such as "position.x". The empty path is v itself.
func (v Value) At(path string) Value {
	if path == "" {
		return v
	}
	if whole := v.Member(path); whole.Exists() {
		return whole
	}
	name, rest, dotted := strings.Cut(path, ".")
	if !dotted || !v.IsNested() {
		return Value{}
	}
	return v.Member(name).At(rest)
}

// With returns a copy of v in which path holds part. It fails if there is no such path.
func (v Value) With(path string, part Value) (Value, bool) {
	if path == "" {
		return part, true
	}
	name, rest, _ := strings.Cut(path, ".")
	i := v.index(name)
	if i < 0 {
		return v, false
	}
	inner, ok := v.fields[i].Value.With(rest, part)
	v.fields = slices.Clone(v.fields)
	v.fields[i].Value = inner
	return v, ok
}

// NameOf returns the path segment of the i-th member or item.
func (v Value) NameOf(i int) string {
	if v.kind == List {
		return strconv.Itoa(i)
	}
	return v.fields[i].Name
}

// Join adds a segment to a dotted path.
func Join(path, name string) string {
	if path == "" || name == "" {
		return path + name
	}
	return path + "." + name
}

var (
	pointAxes = [][2]string{{"x", "y"}, {"w", "h"}, {"width", "height"}}
	sizeAxes  = [][2]string{{"w", "h"}, {"width", "height"}, {"x", "y"}}
)

// Axes names the two members that make v a vector. An object with both x, y
// and w, h, such as a rectangle, gives the latter when a size is wanted.
func (v Value) Axes(size bool) ([2]string, bool) {
	if v.kind == List {
		return [2]string{"0", "1"}, len(v.fields) == 2 || len(v.fields) == 3
	}
	choices := pointAxes
	if size {
		choices = sizeAxes
	}
	for _, axes := range choices {
		if v.index(axes[0]) >= 0 && v.index(axes[1]) >= 0 {
			return axes, true
		}
	}
	return [2]string{}, false
}

// Vector reads [x, y], or an object with x and y, or with w and h.
func (v Value) Vector() (x, y float64, ok bool) {
	axes, ok := v.Axes(false)
	if !ok {
		return 0, 0, false
	}
	x, okX := v.Member(axes[0]).Float()
	y, okY := v.Member(axes[1]).Float()
	return x, y, okX && okY
}

// IsVector reports whether v is a pair of numbers and nothing else, and so
// reads best as one field.
func (v Value) IsVector() bool {
	if len(v.fields) != 2 {
		return false
	}
	_, _, ok := v.Vector()
	return ok
}
