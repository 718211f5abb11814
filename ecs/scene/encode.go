package scene

import (
	"bytes"
	"encoding"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/hitstop-go/hitstop/internal/jsontree"
)

// maxNesting stays under the parser's limit, and stops a cycle of pointers.
const maxNesting = jsontree.MaxDepth - 10

// encoder writes values in the form that decode reads. It keeps its first error.
type encoder struct {
	out     []byte
	structs structCache
	depth   int
	err     error
}

func (e *encoder) printf(format string, args ...any) { e.out = fmt.Appendf(e.out, format, args...) }

func (e *encoder) raw(s string) { e.out = append(e.out, s...) }

func (e *encoder) quoted(s string) { e.out = jsontree.AppendQuoted(e.out, s) }

// comma separates the items of a list or object whose first item would start at start.
func (e *encoder) comma(start int) {
	if len(e.out) > start {
		e.raw(", ")
	}
}

func (e *encoder) key(start int, name string) {
	e.comma(start)
	e.quoted(name)
	e.raw(": ")
}

func (e *encoder) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

// value writes the addressable v, leaving out the fields that equal those of base.
func (e *encoder) value(v, base reflect.Value) {
	if e.depth >= maxNesting {
		e.fail(fmt.Errorf("a %v refers to itself or is nested more than %d deep", v.Type(), maxNesting))
	}
	if e.err != nil || e.text(v) {
		return
	}
	e.depth++
	switch kind := v.Kind(); {
	case v.Type() == patchType:
		e.patch(v.String())
	case kind == reflect.Struct:
		e.fields(v, base)
	case (kind == reflect.Slice || kind == reflect.Map || kind == reflect.Pointer) && v.IsNil():
		e.raw("null")
	case kind == reflect.Array || kind == reflect.Slice:
		e.items(v.Len(), v.Index)
	case kind == reflect.Map:
		e.entries(v)
	case kind == reflect.Pointer:
		e.whole(v.Elem())
	default:
		e.scalar(v)
	}
	e.depth--
}

// whole writes a value that will be read over a zero one.
func (e *encoder) whole(v reflect.Value) {
	var zero reflect.Value
	if v.Kind() == reflect.Struct {
		zero = reflect.New(v.Type()).Elem()
	}
	e.value(v, zero)
}

// text writes v as a string if its type has a text form that gives the same value back.
func (e *encoder) text(v reflect.Value) bool {
	m, ok := reflect.TypeAssert[encoding.TextMarshaler](v.Addr())
	if !ok {
		return false
	}
	back := reflect.New(v.Type())
	u, ok := reflect.TypeAssert[encoding.TextUnmarshaler](back)
	written, err := m.MarshalText()
	if !ok || err != nil || u.UnmarshalText(written) != nil || !reflect.DeepEqual(back.Interface(), v.Addr().Interface()) {
		return false
	}
	e.quoted(string(written))
	return true
}

func (e *encoder) scalar(v reflect.Value) {
	switch {
	case v.Kind() == reflect.Bool:
		e.out = strconv.AppendBool(e.out, v.Bool())
	case v.Kind() == reflect.String:
		e.quoted(v.String())
	case v.CanInt():
		e.out = strconv.AppendInt(e.out, v.Int(), 10)
	case v.CanUint():
		e.out = strconv.AppendUint(e.out, v.Uint(), 10)
	case v.CanFloat():
		e.float(v.Float(), v.Type().Bits())
	default:
		e.fail(fmt.Errorf("a scene cannot hold a %v", v.Type()))
	}
}

func (e *encoder) float(x float64, bits int) {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		e.raw(`"NaN"`)
	case math.IsInf(x, 1):
		e.raw(`"Inf"`)
	case math.IsInf(x, -1):
		e.raw(`"-Inf"`)
	case size >= 1e-4 && size < 1e15:
		e.out = strconv.AppendFloat(e.out, x, 'f', -1, bits)
	default:
		e.out = strconv.AppendFloat(e.out, x, 'g', -1, bits)
	}
}

func (e *encoder) items(count int, item func(int) reflect.Value) {
	e.raw("[")
	start := len(e.out)
	for i := range count {
		e.comma(start)
		e.whole(item(i))
	}
	e.raw("]")
}

func (e *encoder) fields(v, base reflect.Value) {
	info := e.structs.of(v.Type())
	if info.vector {
		e.items(2, func(i int) reflect.Value { return info.field(v, i) })
		return
	}
	e.raw("{")
	start := len(e.out)
	for i, name := range info.names {
		if field, initial := info.field(v, i), info.field(base, i); !same(field, initial) {
			e.key(start, name)
			e.value(field, initial)
		}
	}
	e.raw("}")
}

func (e *encoder) entries(v reflect.Value) {
	var entries [][]byte
	start := len(e.out)
	for key, value := range v.Seq2() {
		e.mapKey(addressable(key))
		e.raw(": ")
		e.whole(addressable(value))
		entries, e.out = append(entries, bytes.Clone(e.out[start:])), e.out[:start]
	}
	slices.SortFunc(entries, bytes.Compare)
	e.printf("{%s}", bytes.Join(entries, []byte(", ")))
}

func (e *encoder) mapKey(key reflect.Value) {
	switch {
	case e.text(key):
	case key.Kind() == reflect.String:
		e.quoted(key.String())
	case key.CanInt():
		e.printf(`"%d"`, key.Int())
	case key.CanUint():
		e.printf(`"%d"`, key.Uint())
	default:
		e.fail(fmt.Errorf("a scene cannot hold a map whose keys are of type %v", key.Type()))
	}
}

func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// same reports whether a field can be left out because it equals its default.
// Unlike ==, it tells 0 from -0; slices, maps and pointers are the same only if both nil.
func same(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Float32, reflect.Float64:
		return math.Float64bits(a.Float()) == math.Float64bits(b.Float())
	case reflect.Struct:
		return allSame(a.NumField(), a.Field, b.Field)
	case reflect.Array:
		return allSame(a.Len(), a.Index, b.Index)
	case reflect.Slice, reflect.Map, reflect.Pointer, reflect.Func, reflect.Interface:
		return a.IsNil() && b.IsNil()
	default:
		return a.Equal(b)
	}
}

func allSame(count int, a, b func(int) reflect.Value) bool {
	for i := range count {
		if !same(a(i), b(i)) {
			return false
		}
	}
	return true
}
