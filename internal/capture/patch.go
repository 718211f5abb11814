package capture

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Patch is Assign for a running game. Given what the target was recorded as, it writes only the parts
// that differ, in place, so that pointers keep leading where they did and what was left out stays.
func Patch(target reflect.Value, recorded, wanted value.Value) error {
	// What is wanted has been through JSON, which forgets the kinds of numbers and links.
	if bytes.Equal(recorded.AppendJSON(nil), wanted.AppendJSON(nil)) {
		return nil
	}
	t, alike := target.Type(), recorded.IsNested() && recorded.Kind() == wanted.Kind()
	switch kind := t.Kind(); {
	case kind == reflect.Pointer && !target.IsNil() && (alike || !holdsReferences(t.Elem())) && recorded.LinkPath() == "":
		return Patch(target.Elem(), recorded, wanted)
	case kind == reflect.Interface && alike && target.Elem().Kind() == reflect.Pointer:
		return Patch(target.Elem(), recorded, wanted)
	case kind == reflect.Struct && alike && wanted.Kind() == value.Object:
		return patchStruct(target, recorded, wanted)
	case (kind == reflect.Slice || kind == reflect.Array) && alike && len(wanted.Fields()) == target.Len() && len(recorded.Fields()) == target.Len():
		were := recorded.Fields()
		for i, item := range wanted.Fields() {
			if err := Patch(target.Index(i), were[i].Value, item.Value); err != nil {
				return fmt.Errorf("%d: %w", i, err)
			}
		}
		return nil
	case holdsReferences(t):
		return fmt.Errorf("a %s leads to other things, so it cannot be replaced", t)
	}
	// A value that turns out not to fit must leave the old one whole.
	fresh := reflect.New(t).Elem()
	fresh.Set(target)
	err := Assign(fresh, wanted)
	if err == nil {
		target.Set(fresh)
	}
	return err
}

func patchStruct(target reflect.Value, recorded, wanted value.Value) error {
	names := fieldNames(target.Type())
	for _, f := range wanted.Fields() {
		i := text.Match(f.Name, names)
		if i < 0 {
			return text.Unknown("field", f.Name, names)
		}
		if err := Patch(settable(target.Field(i)), recorded.Member(f.Name), f.Value); err != nil {
			return fmt.Errorf("%s: %w", names[i], err)
		}
	}
	return nil
}

// holdsReferences takes a type that holds itself to do so.
func holdsReferences(t reflect.Type, outer ...reflect.Type) bool {
	for _, o := range outer {
		if o == t {
			return true
		}
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return true
	case reflect.Map:
		return holdsReferences(t.Key()) || holdsReferences(t.Elem(), append(outer, t)...)
	case reflect.Slice, reflect.Array:
		return holdsReferences(t.Elem(), append(outer, t)...)
	case reflect.Struct:
		for f := range t.Fields() {
			if holdsReferences(f.Type, append(outer, t)...) {
				return true
			}
		}
	}
	return false
}
