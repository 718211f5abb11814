package ecs

import (
	"fmt"
	"reflect"
)

// blockSize is the number of slots that one word of a presence bitset covers.
const blockSize = 64

// Store holds one type of component for every entity that has it.
//
// A pointer to a component stays good until the system that got it returns or the
// component is removed, however many entities are added meanwhile. Do not keep it
// longer. Methods that hand out pointers mark the store as touched, which costs a
// recorder a comparison; those named Read hand out copies and do not.
type Store[T any] struct {
	world   *World
	name    string
	initial T
	present []uint64
	values  []T
	// spill holds the blocks past the end of values until the next system boundary,
	// because growing values at once would strand the pointers already handed out.
	spill   []*[blockSize]T
	count   int
	touched bool
	// blocks runs parallel to present, and clock counts the calls of Set and Remove.
	blocks []blockChanges
	clock  uint64
}

// RegisterComponent adds a component type to the world. Scenes start each such
// component as a shallow copy of initial, and name its fields by their json tags.
// It panics if the name or the type is already registered.
//
// If T has a method Validate() error, scenes refuse the values that fail it. When
// the error starts with a field's name, they point at that field, and they follow a
// path such as rules[2].on. To check names, T may have the method
// ValidateNames(w *World, checkLabel func(label string) error) error as well.
func RegisterComponent[T any](w *World, name string, initial T) *Store[T] {
	mustBeNew("component", w.columns, name)
	if other := findStore[T](w); other != nil {
		panic(fmt.Sprintf("ecs: %v is already registered as the component %q", reflect.TypeFor[T](), other.name))
	}
	s := &Store[T]{world: w, name: name, initial: initial}
	w.columns = append(w.columns, column[T]{s})
	return s
}

// StoreOf returns the store of a component type. It panics if T is not registered.
func StoreOf[T any](w *World) *Store[T] {
	s := findStore[T](w)
	if s == nil {
		panic(fmt.Sprintf("ecs: %v is not a registered component", reflect.TypeFor[T]()))
	}
	return s
}

func findStore[T any](w *World) *Store[T] {
	for _, c := range w.columns {
		if typed, ok := c.(column[T]); ok {
			return typed.store
		}
	}
	return nil
}

// Default returns the value that the component was registered with.
func (s *Store[T]) Default() T { return s.initial }

// Len returns the number of entities that have the component.
func (s *Store[T]) Len() int { return s.count }

// Has reports whether e is alive and has the component.
func (s *Store[T]) Has(e Entity) bool {
	slot := uint(e % slotsPerGeneration)
	word := slot / blockSize
	return word < uint(len(s.present)) && s.present[word]>>(slot%blockSize)&1 != 0 && s.world.slots[slot] == e
}

// Get returns e's component for writing, or nil if it has none.
func (s *Store[T]) Get(e Entity) *T {
	if !s.Has(e) {
		return nil
	}
	slot := e.Slot()
	s.touched = true
	s.blocks[slot/blockSize].lent |= 1 << (slot % blockSize)
	return s.at(slot)
}

// Read returns a copy of e's component. If it has none, Read returns the default and false.
func (s *Store[T]) Read(e Entity) (T, bool) {
	if !s.Has(e) {
		return s.initial, false
	}
	return *s.at(e.Slot()), true
}

// Set gives e the component, replacing any that it had. It panics if e is not alive.
func (s *Store[T]) Set(e Entity, value T) {
	if !s.world.Alive(e) {
		panic(fmt.Sprintf("ecs: cannot set %s on entity %d, which is not alive", s.name, e))
	}
	slot := e.Slot()
	if !s.Has(e) {
		s.reserve(slot / blockSize)
		s.present[slot/blockSize] |= 1 << (slot % blockSize)
		s.count++
		s.world.edits++
	}
	*s.at(slot) = value
	s.stamp(slot)
}

// Remove takes the component from e, if it has it.
func (s *Store[T]) Remove(e Entity) {
	if !s.Has(e) {
		return
	}
	var zero T
	slot := e.Slot()
	*s.at(slot) = zero
	s.present[slot/blockSize] &^= 1 << (slot % blockSize)
	s.count--
	s.world.edits++
	s.blocks[slot/blockSize].lent &^= 1 << (slot % blockSize)
	s.stamp(slot)
}

func (s *Store[T]) at(slot int) *T {
	if slot < len(s.values) {
		return &s.values[slot]
	}
	return &s.spill[uint(slot-len(s.values))/blockSize][uint(slot)%blockSize]
}

// span returns the values of a run of slots that lies within the flat column or one spilled block.
func (s *Store[T]) span(from, to int) []T {
	if from < len(s.values) {
		return s.values[from:to]
	}
	return s.spill[(from-len(s.values))/blockSize][from%blockSize:][:to-from]
}

// reserve makes room for a block without moving any value.
func (s *Store[T]) reserve(block int) {
	s.present, s.blocks = extend(s.present, block+1), extend(s.blocks, block+1)
	if end := (block + 1) * blockSize; end <= len(s.values) || end <= cap(s.values) && len(s.spill) == 0 {
		s.values = extend(s.values, end)
		return
	}
	index := block - len(s.values)/blockSize
	s.spill = extend(s.spill, index+1)
	if s.spill[index] == nil {
		s.spill[index] = new([blockSize]T)
	}
}

// settle moves the spilled blocks into the flat column.
func (s *Store[T]) settle() {
	if len(s.spill) == 0 {
		return
	}
	start := len(s.values)
	s.values = extend(s.values, start+len(s.spill)*blockSize)
	for i, block := range s.spill {
		if block != nil {
			copy(s.values[start+i*blockSize:], block[:])
		}
	}
	s.spill = nil
}
