package capture

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"

	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Assign is the way back from a recorded value to a Go one, which must be
// addressable. Fields that v lacks keep what they hold, as do funcs and other
// things that were not recorded; fields that the type lacks are an error.
func Assign(target reflect.Value, v value.Value) error {
	t := target.Type()
	if storage, ok := new(Planner).storageOf(t); ok {
		return assignScalar(target, storage, v)
	}
	switch kind := t.Kind(); {
	case v.Kind() == value.Null && kind != reflect.Struct && kind != reflect.Array:
		target.SetZero()
		return nil
	case kind == reflect.Func || kind == reflect.Chan || kind == reflect.UnsafePointer || isLock(t):
		return nil
	case kind == reflect.Interface || v.Kind() == value.Opaque:
		return fmt.Errorf("a %s holding %s cannot be rebuilt from a recording", t, v.Brief())
	case t == timeType:
		s, _ := v.Text()
		parsed, err := time.Parse(time.RFC3339Nano, s)
		target.Set(reflect.ValueOf(parsed))
		return err
	case kind == reflect.Pointer:
		target.Set(reflect.New(t.Elem()))
		return Assign(target.Elem(), v)
	case kind == reflect.Map && v.IsNested():
		return assignMap(target, v)
	case kind == reflect.Struct && v.Kind() == value.Object:
		return assignStruct(target, v, func(name string) string { return name })
	case v.Kind() == value.List:
		return assignList(target, v)
	}
	return mismatch(t, v)
}

// AssignEvent is Assign for the fields of an event.
func AssignEvent(target reflect.Value, fields value.Value) error {
	if t := target.Type(); t.Kind() != reflect.Struct || t == vecType || t == timeType {
		return Assign(target, fields.Member(soleField))
	}
	// A struct too wide for a row is recorded whole, as a lone field.
	if whole := fields.Member(soleField); len(fields.Fields()) == 1 && whole.Kind() == value.Object && !hasField(target.Type(), soleField) {
		return Assign(target, whole)
	}
	return assignStruct(target, fields, value.EventFieldName)
}

func hasField(t reflect.Type, name string) bool {
	for f := range t.Fields() {
		if text.SameName(fieldName(f), name) {
			return true
		}
	}
	return false
}

func mismatch(t reflect.Type, v value.Value) error {
	return fmt.Errorf("%s does not fit the type %s", v.Brief(), t)
}

func assignScalar(target reflect.Value, storage value.Storage, v value.Value) error {
	if storage == value.StoreString {
		row := value.Row{Blobs: make([]string, 1)}
		if !(value.Leaf{Storage: storage}).Put(row, v) {
			return mismatch(target.Type(), v)
		}
		target.SetString(row.Blobs[0])
		return nil
	}
	bits, ok := storage.Bits(v)
	switch {
	case !ok || target.CanInt() && target.OverflowInt(int64(bits)) || target.CanUint() && target.OverflowUint(bits):
		return mismatch(target.Type(), v)
	case storage == value.StoreBool:
		target.SetBool(bits != 0)
	case storage == value.StoreF32:
		// SetFloat would go through a float64, which can change a NaN's bits.
		*(*uint32)(target.Addr().UnsafePointer()) = uint32(bits)
	case storage == value.StoreF64:
		target.SetFloat(math.Float64frombits(bits))
	case target.CanInt():
		target.SetInt(int64(bits))
	default:
		target.SetUint(bits)
	}
	return nil
}

// settable reaches unexported fields too.
func settable(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

func assignStruct(target reflect.Value, v value.Value, rename func(string) string) error {
	names := make([]string, target.NumField())
	for i := range names {
		names[i] = rename(fieldName(target.Type().Field(i)))
	}
	for _, f := range v.Fields() {
		i := text.Match(f.Name, names)
		if i < 0 {
			return text.Unknown("field", f.Name, names)
		}
		if err := Assign(settable(target.Field(i)), f.Value); err != nil {
			return fmt.Errorf("%s: %w", names[i], err)
		}
	}
	return nil
}

func assignList(target reflect.Value, v value.Value) error {
	items, item := v.Fields(), target.Index
	switch t := target.Type(); {
	case t == vecType && len(items) == 2:
		item = target.Field
	case target.CanComplex():
		x, y, ok := v.Vector()
		if !ok {
			return mismatch(t, v)
		}
		target.SetComplex(complex(x, y))
		return nil
	case t.Kind() == reflect.Slice:
		target.Set(reflect.MakeSlice(t, len(items), len(items)))
	case t.Kind() != reflect.Array || t.Len() != len(items):
		return mismatch(t, v)
	}
	for i := range items {
		if err := Assign(item(i), items[i].Value); err != nil {
			return fmt.Errorf("%d: %w", i, err)
		}
	}
	return nil
}

func assignMap(target reflect.Value, v value.Value) error {
	t := target.Type()
	target.Set(reflect.MakeMapWithSize(t, len(v.Fields())))
	for _, f := range v.Fields() {
		keyValue, itemValue := value.OfString(f.Name), f.Value
		if v.Kind() == value.List {
			keyValue, itemValue = f.Value.Member("0"), f.Value.Member("1")
		} else if t.Key().Kind() != reflect.String {
			keyValue = integerKey(f.Name)
		}
		key, item := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		if err := errors.Join(Assign(key, keyValue), Assign(item, itemValue)); err != nil {
			return err
		}
		target.SetMapIndex(key, item)
	}
	return nil
}

func integerKey(name string) value.Value {
	if n, err := strconv.ParseInt(name, 10, 64); err == nil {
		return value.OfInt(n)
	}
	if n, err := strconv.ParseUint(name, 10, 64); err == nil {
		return value.OfUint(n)
	}
	return value.OfString(name)
}
