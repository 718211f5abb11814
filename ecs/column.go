package ecs

import "reflect"

// Column is a [Store] as tools see it, whatever its type. Call Values only between systems.
type Column interface {
	// Name returns the name that the component was registered under.
	Name() string
	// Type returns the component's Go type.
	Type() reflect.Type
	// Default returns an addressable copy of the component's default value.
	Default() reflect.Value
	// Values returns the store's own []T, indexed by slot, for reading. It has 64
	// values for each word of Present, so it may be shorter than [World.Slots].
	Values() reflect.Value
	// Present returns the store's own bitset: bit slot%64 of word slot/64.
	Present() []uint64
	// TakeTouched reports whether the column may have changed since the last call.
	TakeTouched() bool
	// Changed is [Store.Changed] by the block: it appends the indices of the words of Present that have such a slot.
	Changed(mark *Mark, blocks []int) []int
	// Has reports whether e is alive and has the component.
	Has(e Entity) bool
	// Read returns an addressable copy of e's component, or of the default if it has none.
	Read(e Entity) reflect.Value
	// Set gives e the component. It panics if e is not alive or the type is wrong.
	Set(e Entity, value reflect.Value)
	// Remove takes the component from e, if it has it.
	Remove(e Entity)

	settle()
}

// Columns returns the world's components in the order registered. Do not change the slice.
func (w *World) Columns() []Column { return w.columns }

type column[T any] struct{ store *Store[T] }

func (c column[T]) Name() string       { return c.store.name }
func (c column[T]) Type() reflect.Type { return reflect.TypeFor[T]() }
func (c column[T]) Present() []uint64  { return c.store.present }
func (c column[T]) Has(e Entity) bool  { return c.store.Has(e) }
func (c column[T]) Remove(e Entity)    { c.store.Remove(e) }
func (c column[T]) settle()            { c.store.settle() }

func (c column[T]) Default() reflect.Value {
	value := c.store.initial
	return reflect.ValueOf(&value).Elem()
}

func (c column[T]) Read(e Entity) reflect.Value {
	value, _ := c.store.Read(e)
	return reflect.ValueOf(&value).Elem()
}

func (c column[T]) Values() reflect.Value {
	c.store.settle()
	return reflect.ValueOf(&c.store.values).Elem()
}

func (c column[T]) TakeTouched() bool {
	touched := c.store.touched
	c.store.touched = false
	return touched
}

func (c column[T]) Set(e Entity, value reflect.Value) { c.store.Set(e, typed[T](value)) }

func typed[T any](value reflect.Value) T {
	v, ok := reflect.TypeAssert[T](value)
	if !ok {
		panic("ecs: got a " + value.Type().String() + " in place of a " + reflect.TypeFor[T]().String())
	}
	return v
}
