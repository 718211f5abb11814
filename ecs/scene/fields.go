package scene

import (
	"reflect"
	"strings"

	"github.com/hitstop-go/hitstop/ecs"
)

// The few names that scenes expect of a game, and only for the features that need them.
const (
	labelComponent    = "DebugType"
	labelField        = "label"
	positionComponent = "Transform"
	positionField     = "position"
	boundsResource    = "Bounds"
)

var entityType = reflect.TypeFor[ecs.Entity]()

// structInfo is how a struct type appears in a scene.
type structInfo struct {
	names   []string
	indices []int
	vector  bool // just x and y, so it may be written [x, y]
}

type structCache map[reflect.Type]*structInfo

func (c *structCache) of(t reflect.Type) *structInfo {
	if info := (*c)[t]; info != nil {
		return info
	}
	info := new(structInfo)
	for i := range t.NumField() {
		f := t.Field(i)
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" || name == "-" { // hidden from JSON or not, it is state
			name = f.Name
		}
		if f.Name != "_" {
			info.names, info.indices = append(info.names, name), append(info.indices, i)
		}
	}
	info.vector = len(info.names) == 2 && strings.EqualFold(info.names[0], "x") && strings.EqualFold(info.names[1], "y")
	if *c == nil {
		*c = structCache{}
	}
	(*c)[t] = info
	return info
}

// field returns a field of an addressable struct, settable even if it is
// unexported: an exported scene that left those out would not run the same.
func (s *structInfo) field(v reflect.Value, i int) reflect.Value {
	f := v.Field(s.indices[i])
	if f.CanSet() {
		return f
	}
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

// sharesMemory reports whether copies of a value of this type can affect each other.
func sharesMemory(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return true
	case reflect.Array:
		return sharesMemory(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if sharesMemory(f.Type) {
				return true
			}
		}
		return false
	default:
		return false
	}
}
