package capture

import (
	"reflect"

	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Known returns a recorded value without the fields that a type no longer has, at any depth. It tells drop each one's path.
func Known(t reflect.Type, v value.Value, path string, drop func(path string)) value.Value {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	isStruct := t.Kind() == reflect.Struct && v.Kind() == value.Object
	hasItems := t.Kind() == reflect.Slice || t.Kind() == reflect.Array || t.Kind() == reflect.Map && v.Kind() == value.Object
	if !isStruct && (!hasItems || !v.IsNested()) {
		return v
	}
	var kept []value.Field
	for _, f := range v.Fields() {
		if !isStruct {
			f.Value = Known(t.Elem(), f.Value, path, drop)
		} else if i := text.Match(f.Name, fieldNames(t)); i >= 0 {
			f.Value = Known(t.Field(i).Type, f.Value, value.Join(path, f.Name), drop)
		} else {
			drop(value.Join(path, f.Name))
			continue
		}
		kept = append(kept, f)
	}
	return value.OfFields(v.Kind() == value.List, kept)
}

func fieldNames(t reflect.Type) []string {
	names := make([]string, t.NumField())
	for i := range names {
		names[i] = fieldName(t.Field(i))
	}
	return names
}
