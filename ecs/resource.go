package ecs

import (
	"fmt"
	"reflect"
)

// Resource is one value that belongs to the whole world, as tools see it.
type Resource struct {
	name           string
	value, initial reflect.Value
}

// Name returns the name that the resource was registered under.
func (r Resource) Name() string { return r.name }

// Value returns the resource itself, which is addressable and may be set.
func (r Resource) Value() reflect.Value { return r.value }

// Default returns an addressable copy of the value that the resource was registered with.
func (r Resource) Default() reflect.Value {
	value := reflect.New(r.initial.Type()).Elem()
	value.Set(r.initial)
	return value
}

// Resources returns the world's resources in the order registered. Do not change the slice.
func (w *World) Resources() []Resource { return w.resources }

// RegisterResource adds a resource to the world and returns a pointer to it, which
// stays good for the life of the world. Scenes treat its fields and its Validate
// method as they do a component's. It panics if the name is already registered.
func RegisterResource[T any](w *World, name string, initial T) *T {
	mustBeNew("resource", w.resources, name)
	value := initial
	w.resources = append(w.resources, Resource{name, reflect.ValueOf(&value).Elem(), reflect.ValueOf(&initial).Elem()})
	return &value
}

// ResourceOf returns the first resource of type T. It panics if there is none.
func ResourceOf[T any](w *World) *T {
	for _, r := range w.resources {
		if value, ok := reflect.TypeAssert[*T](r.value.Addr()); ok {
			return value
		}
	}
	panic(fmt.Sprintf("ecs: %v is not a registered resource", reflect.TypeFor[T]()))
}
