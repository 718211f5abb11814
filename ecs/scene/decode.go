package scene

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/text"
)

// decode reads n over the addressable value v, which errors call what. Fields
// that n leaves out keep their values.
func (l *loader) decode(n *node, v reflect.Value, what string) error {
	if l.values++; l.values > maxValues {
		return l.errorf(n, "the scene expands to more than the limit of %d values", maxValues)
	}
	switch t := v.Type(); {
	case t == entityType:
		return l.decodeReference(n, v, what)
	case t == patchType:
		return l.decodePatch(n, v)
	case t == prefabType && n.Kind != jsontree.Object:
		return l.decodePrefab(n, v)
	}
	if n.Kind == jsontree.String {
		if u, ok := reflect.TypeAssert[encoding.TextUnmarshaler](v.Addr()); ok {
			if err := u.UnmarshalText([]byte(n.Text)); err != nil {
				return l.errorf(n, "%s: %s", what, text.Clean(err.Error()))
			}
			return nil
		}
	}
	switch v.Kind() {
	case reflect.Struct:
		return l.decodeStruct(n, v, what)
	case reflect.Array, reflect.Slice:
		return l.decodeList(n, v, what)
	case reflect.Map:
		return l.decodeMap(n, v, what)
	case reflect.Pointer:
		return l.decodePointer(n, v, what)
	default:
		return l.decodeScalar(n, v, what)
	}
}

func (l *loader) decodeScalar(n *node, v reflect.Value, what string) error {
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(n.Text == "true")
		return l.expect(n, what, jsontree.Bool)
	case v.Kind() == reflect.String:
		v.SetString(n.Text)
		return l.expect(n, what, jsontree.String)
	case v.CanFloat():
		x, ok := n.Float(v.Type().Bits())
		if !ok && n.Kind == jsontree.Number {
			return l.errorf(n, "%s is too large for a %v: %s", what, v.Kind(), text.Shorten(n.Text, 30))
		}
		if !ok {
			return l.wrongKind(n, what, "a number")
		}
		v.SetFloat(x)
	case v.CanInt():
		x, ok := n.Int()
		if !ok || v.OverflowInt(x) {
			return l.wrongKind(n, what, wholeNumber(n, v.Type().Bits()))
		}
		v.SetInt(x)
	case v.CanUint():
		x, ok := unsigned(n)
		if !ok || v.OverflowUint(x) {
			return l.wrongKind(n, what, fmt.Sprintf("a whole number from 0 to %d", uint64(math.MaxUint64)>>(64-v.Type().Bits())))
		}
		v.SetUint(x)
	default:
		return l.errorf(n, "%s is a %v, which a scene cannot set", what, v.Type())
	}
	return nil
}

func unsigned(n *node) (uint64, bool) {
	if x, err := strconv.ParseUint(n.Text, 10, 64); err == nil {
		return x, n.Kind == jsontree.Number
	}
	x, ok := n.Int()
	return uint64(x), ok && x >= 0
}

// entityID reads an id, written as a number or as a string of digits.
func entityID(n *node) (ecs.Entity, bool) {
	if n.Kind == jsontree.String {
		id, err := strconv.ParseUint(n.Text, 10, 64)
		return ecs.Entity(id), err == nil
	}
	id, ok := unsigned(n)
	return ecs.Entity(id), ok
}

func (l *loader) decodeReference(n *node, v reflect.Value, what string) error {
	e, isID := entityID(n)
	switch {
	case isID && e != 0:
		e += l.idShift
	case isID || n.Kind == jsontree.Null:
	case n.Kind == jsontree.String:
		if l.running && l.labels.exact == nil {
			l.labelTheLiving()
		}
		var known bool
		if e, known = l.labels.find(n.Text); !known {
			return l.unknown(n.Offset, "label", n.Text, l.labels.names)
		}
		if e == 0 {
			return l.errorf(n, "several entities have the label %s, so %s needs an id", text.Quote(n.Text), what)
		}
	default:
		return l.wrongKind(n, what, "an entity's id or label")
	}
	if e > l.highest {
		l.highest, l.highestNode = e, n
	}
	v.SetUint(uint64(e))
	return nil
}

func (l *loader) decodeStruct(n *node, v reflect.Value, what string) error {
	info := l.structs.of(v.Type())
	if info.vector && n.Kind != jsontree.Object {
		if n.Kind != jsontree.Array || len(n.Kids) != 2 {
			return l.wrongKind(n, what, "[x, y]")
		}
		if err := l.decode(&n.Kids[0], info.field(v, 0), what); err != nil {
			return err
		}
		return l.decode(&n.Kids[1], info.field(v, 1), what)
	}
	return l.members(n, what, "field", info.names, func(i int, kid *node) error {
		return l.decode(kid, info.field(v, i), what+"."+info.names[i])
	})
}

func (l *loader) decodeList(n *node, v reflect.Value, what string) error {
	switch {
	case v.Kind() == reflect.Array:
		if n.Kind != jsontree.Array || len(n.Kids) != v.Len() {
			return l.wrongKind(n, what, fmt.Sprintf("a list of %d", v.Len()))
		}
		v.SetZero()
	case n.Kind == jsontree.Null:
		v.SetZero()
	case n.Kind == jsontree.Array:
		v.Set(reflect.MakeSlice(v.Type(), len(n.Kids), len(n.Kids)))
	default:
		return l.wrongKind(n, what, "a list")
	}
	for i := range n.Kids {
		if err := l.decode(&n.Kids[i], v.Index(i), what); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) decodePointer(n *node, v reflect.Value, what string) error {
	if n.Kind == jsontree.Null {
		v.SetZero()
		return nil
	}
	v.Set(reflect.New(v.Type().Elem()))
	return l.decode(n, v.Elem(), what)
}

func (l *loader) decodeMap(n *node, v reflect.Value, what string) error {
	if n.Kind == jsontree.Null {
		v.SetZero()
		return nil
	}
	if err := l.expect(n, what, jsontree.Object); err != nil {
		return err
	}
	v.Set(reflect.MakeMap(v.Type()))
	for i := range n.Kids {
		kid := &n.Kids[i]
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		keyNode := &node{Kind: jsontree.String, Offset: kid.KeyOffset, Text: kid.Key}
		if _, err := strconv.ParseFloat(kid.Key, 64); err == nil && key.Kind() != reflect.String {
			keyNode.Kind = jsontree.Number
		}
		if err := l.decode(keyNode, key, "a key of "+what); err != nil {
			return err
		}
		if v.MapIndex(key).IsValid() {
			return l.repeated(kid)
		}
		if err := l.decode(kid, value, what); err != nil {
			return err
		}
		v.SetMapIndex(key, value)
	}
	return nil
}

// wholeNumber says what a signed field wants. It gives the range only to a number that is outside it.
func wholeNumber(n *node, bits int) string {
	most := int64(math.MaxInt64) >> (64 - bits)
	if x, ok := n.Float(64); !ok || math.Abs(x) < float64(most) {
		return "a whole number"
	}
	return fmt.Sprintf("a whole number from %d to %d", -most-1, most)
}
