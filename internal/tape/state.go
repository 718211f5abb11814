package tape

import (
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Slot is an entity's row in every table. It is fixed while the entity
// lives, and may be given to another afterwards.
type Slot = uint32

// WorldSlot holds the resources.
const WorldSlot Slot = 0

// Bits is a set of slots.
type Bits []uint64

// Has reports whether the slot is in the set.
func (b Bits) Has(s Slot) bool { return int(s>>6) < len(b) && b[s>>6]>>(s&63)&1 != 0 }

// Word returns slots 64i to 64i+63.
func (b Bits) Word(i int) uint64 {
	if i < len(b) {
		return b[i]
	}
	return 0
}

// Add puts the slot in the set.
func (b *Bits) Add(s Slot) {
	if int(s>>6) >= len(*b) {
		*b = extend(*b, int(s>>6)+1)
	}
	(*b)[s>>6] |= 1 << (s & 63)
}

// Remove takes the slot out of the set.
func (b Bits) Remove(s Slot) {
	if int(s>>6) < len(b) {
		b[s>>6] &^= 1 << (s & 63)
	}
}

// All yields the slots in rising order.
func (b Bits) All() iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		for i, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(Slot(i<<6 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// extend lengthens s to at least n, with zeros.
func extend[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	return append(s, make([]T, n-len(s))...)
}

// resize gives s the length n, with unspecified contents.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Rows is a run of rows that share a layout.
type Rows struct {
	Layout *value.Layout
	Words  []uint32
	Blobs  []string
}

// Row returns the i-th row, sharing its memory.
func (r *Rows) Row(i uint32) value.Row {
	w, b := r.Layout.Words, r.Layout.Blobs
	return value.Row{Words: r.Words[int(i)*w : (int(i)+1)*w], Blobs: r.Blobs[int(i)*b : (int(i)+1)*b]}
}

// Value unpacks the i-th row.
func (r *Rows) Value(i uint32) value.Value { return r.Layout.Unpack(r.Row(i)) }

// A Table holds one layout's rows by slot. Only rows in Present mean anything.
type Table struct {
	Rows
	Present Bits
	room    int
}

// State is the whole game at one step.
type State struct {
	// IDs holds the entity in each slot, or value.None.
	IDs []value.ID
	// Tables is indexed by layout, and is nil where a layout has not been used.
	Tables []*Table

	alive int
	bytes int
	// slots is built on first use, since most seeks never look up an id.
	slots map[value.ID]Slot
}

func (s *State) reset() {
	s.IDs, s.alive, s.slots = append(s.IDs[:0], value.World), 0, nil
	for t := range s.tables() {
		clear(t.Present)
	}
}

func (s *State) tables() iter.Seq[*Table] {
	return func(yield func(*Table) bool) {
		for _, t := range s.Tables {
			if t != nil && !yield(t) {
				return
			}
		}
	}
}

// table returns the layout's table, with room for slots below n.
func (s *State) table(l *value.Layout, n int) (*Table, error) {
	s.Tables = extend(s.Tables, l.Index+1)
	if s.Tables[l.Index] == nil {
		s.Tables[l.Index] = &Table{Rows: Rows{Layout: l}}
	}
	t := s.Tables[l.Index]
	if n <= t.room {
		return t, nil
	}
	n = (n + 63) &^ 63
	grown := s.bytes + (n-t.room)*(l.RowBytes()+1)
	if grown > maxStateBytes {
		return nil, &LimitError{"MiB of state (entities times the size of all component types)", maxStateBytes >> 20}
	}
	s.bytes, t.room = grown, n
	t.Words, t.Blobs, t.Present = extend(t.Words, n*l.Words), extend(t.Blobs, n*l.Blobs), extend(t.Present, n/64)
	return t, nil
}

func (s *State) enter(life Life) {
	for len(s.IDs) <= int(life.Slot) {
		s.IDs = append(s.IDs, value.None)
	}
	s.IDs[life.Slot] = life.ID
	s.alive++
	if s.slots != nil {
		s.slots[life.ID] = life.Slot
	}
}

func (s *State) leave(life Life) {
	s.IDs[life.Slot] = value.None
	s.alive--
	delete(s.slots, life.ID)
}

// Len returns the number of entities.
func (s *State) Len() int { return s.alive }

// ID returns the entity in a slot, or value.None.
func (s *State) ID(slot Slot) value.ID {
	if int(slot) < len(s.IDs) {
		return s.IDs[slot]
	}
	return value.None
}

// Slot finds a living entity.
func (s *State) Slot(id value.ID) (Slot, bool) {
	// Most games number their entities as the slots are numbered, or from zero.
	if id < MaxEntities {
		if s.ID(Slot(id)) == id {
			return Slot(id), true
		}
		if s.ID(Slot(id+1)) == id {
			return Slot(id + 1), true
		}
	}
	if s.slots == nil {
		s.slots = make(map[value.ID]Slot, s.alive+1)
		for slot, id := range s.IDs {
			if id != value.None {
				s.slots[id] = Slot(slot)
			}
		}
	}
	slot, ok := s.slots[id]
	return slot, ok
}

// Entities returns the living entities' slots in the order of their ids.
func (s *State) Entities() []Slot {
	slots := make([]Slot, 0, s.alive)
	for slot, id := range s.IDs {
		if id != value.None && id != value.World {
			slots = append(slots, Slot(slot))
		}
	}
	slices.SortFunc(slots, func(a, b Slot) int { return s.IDs[a].Compare(s.IDs[b]) })
	return slots
}

// TablesOf yields the tables in which a slot has a row.
func (s *State) TablesOf(slot Slot) iter.Seq[*Table] {
	return func(yield func(*Table) bool) {
		for _, t := range s.Tables {
			if t != nil && t.Present.Has(slot) && !yield(t) {
				return
			}
		}
	}
}

// Components returns an object with a member for each of the slot's components.
func (s *State) Components(slot Slot) value.Value {
	var fields []value.Field
	for t := range s.TablesOf(slot) {
		fields = append(fields, value.Field{Name: t.Layout.Name, Value: t.Value(slot)})
	}
	return value.OfObject(fields...)
}

// Get follows a path such as "Transform.position", in any letter case.
func (s *State) Get(slot Slot, path string) value.Value {
	for t := range s.TablesOf(slot) {
		if rest, ok := CutComponent(path, t.Layout.Name); ok {
			return s.At(t.Layout.Name, t.Value(slot), rest)
		}
	}
	return value.Value{}
}

// CutComponent reports whether path lies in the named component, and returns the path within it.
func CutComponent(path, component string) (rest string, ok bool) {
	n := len(component)
	if len(path) < n || !text.SameName(path[:n], component) {
		return "", false
	}
	if len(path) == n {
		return "", true
	}
	return strings.CutPrefix(path[n:], ".")
}
