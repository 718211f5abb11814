package tape

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/value"
)

// Pos is the moment just after one step of a frame.
type Pos struct {
	Frame int64
	// Step counts from 0. A keyframe that opens a recording, or follows lost frames, is step -1.
	Step int
}

// EndOf returns the position that a seek takes to mean a frame's last step.
func EndOf(frame int64) Pos { return Pos{frame, math.MaxInt32} }

// Compare orders positions in time.
func (p Pos) Compare(q Pos) int {
	return cmp.Or(cmp.Compare(p.Frame, q.Frame), cmp.Compare(p.Step, q.Step))
}

// Before reports whether p is earlier than q.
func (p Pos) Before(q Pos) bool { return p.Compare(q) < 0 }

// The names of steps that are not systems.
const (
	StepStart   = "(start)"   // the initial state
	StepResync  = "(resync)"  // the state that follows lost frames
	StepFrame   = "(frame)"   // a whole frame of a game that marks no systems
	StepOutside = "(outside)" // changes made outside any system
	StepInput   = "(input)"   // the frame's input arriving
	StepEdit    = "(edit)"    // a change made in the debugger
)

// IsSystem tells a game's system from the steps named above.
func IsSystem(name string) bool {
	return !strings.HasPrefix(name, "(") || !strings.HasSuffix(name, ")")
}

// A Life places an entity in a slot.
type Life struct {
	Slot Slot
	ID   value.ID
}

// A Batch is rows for some slots, in rising order of slot.
type Batch struct {
	Rows
	Slots []Slot
}

// Find returns the index of a slot's row.
func (b *Batch) Find(slot Slot) (uint32, bool) {
	i, ok := slices.BinarySearch(b.Slots, slot)
	return uint32(i), ok
}

// swap exchanges the batch's rows with the table's, which both does and undoes a write.
func (b *Batch) swap(t *Table) {
	swapRows(b.Words, t.Words, b.Slots, b.Layout.Words)
	swapRows(b.Blobs, t.Blobs, b.Slots, b.Layout.Blobs)
}

func swapRows[T any](packed, table []T, slots []Slot, width int) {
	if width == 0 {
		return
	}
	for i, slot := range slots {
		a, b := packed[i*width:][:width], table[int(slot)*width:][:width]
		for j := range a {
			a[j], b[j] = b[j], a[j]
		}
	}
}

// gatherRows copies the slots' rows out of a table, a run of neighbours at a time.
func gatherRows[T any](packed, table []T, slots []Slot, width int) {
	for i := 0; i < len(slots) && width > 0; {
		end := runEnd(slots, i)
		copy(packed[i*width:end*width], table[int(slots[i])*width:])
		i = end
	}
}

// scatterRows is the inverse of gatherRows.
func scatterRows(table, packed []uint32, slots []Slot, width int) {
	for i := 0; i < len(slots) && width > 0; {
		end := runEnd(slots, i)
		copy(table[int(slots[i])*width:], packed[i*width:end*width])
		i = end
	}
}

// runEnd returns the index after the run of neighbouring slots that starts at i.
func runEnd(slots []Slot, i int) int {
	// Slots rise, so if the last of a stretch is in its place, so are the others.
	const stretch = 16
	for i+stretch < len(slots) && slots[i+stretch] == slots[i]+stretch {
		i += stretch
	}
	for i+1 < len(slots) && slots[i+1] == slots[i]+1 {
		i++
	}
	return i + 1
}

// A Change is what one step did to one table.
//
// Going into a Writer, the batches hold the new rows. In a cursor's current
// step they hold the rows as they were before it, and the new ones are in the state.
type Change struct {
	Layout *value.Layout
	// Removed also lists, when read from a cursor, the slots of entities that died.
	Removed        []Slot
	Added, Changed Batch

	// flipped, on the way into a Writer, is zero for each word that no changed row has changed.
	flipped []uint32
}

// Touches reports whether the change added, removed or wrote the slot's row.
func (c *Change) Touches(slot Slot) bool {
	_, changed := c.Changed.Find(slot)
	_, added := c.Added.Find(slot)
	_, removed := slices.BinarySearch(c.Removed, slot)
	return changed || added || removed
}

// A Step is what one system did: first the deaths, then the births, then the changes.
type Step struct {
	Pos
	System string
	// Nanos is how long the system took, or 0 if that is not known.
	Nanos      int64
	Died, Born []Life
	Changes    []Change

	// Only on the way into a Writer:
	events  Events
	layouts []*value.Layout
}

// IsFresh reports whether the step states the whole world anew, so that
// nothing may be concluded from comparing it with what came before.
func (s *Step) IsFresh() bool { return s.System == StepStart || s.System == StepResync }

// Touches reports whether the step changed anything about the slot.
func (s *Step) Touches(slot Slot) bool {
	inSlot := func(l Life) bool { return l.Slot == slot }
	return slices.ContainsFunc(s.Changes, func(c Change) bool { return c.Touches(slot) }) ||
		slices.ContainsFunc(s.Born, inSlot) || slices.ContainsFunc(s.Died, inSlot)
}

// Births reports whether the entity now in the slot was born in this step.
func (s *Step) Births(slot Slot) bool {
	_, ok := slices.BinarySearchFunc(s.Born, slot, func(l Life, slot Slot) int { return cmp.Compare(l.Slot, slot) })
	return ok
}

func (s *Step) redo(state *State) {
	for _, life := range s.Died {
		state.leave(life)
	}
	for _, life := range s.Born {
		state.enter(life)
	}
	for i := range s.Changes {
		c := &s.Changes[i]
		c.flip(state.Tables[c.Layout.Index], c.Removed, c.Added.Slots)
	}
}

func (s *Step) undo(state *State) {
	for i := range s.Changes {
		c := &s.Changes[i]
		c.flip(state.Tables[c.Layout.Index], c.Added.Slots, c.Removed)
	}
	for _, life := range s.Born {
		state.leave(life)
	}
	for _, life := range s.Died {
		state.enter(life)
	}
}

func (c *Change) flip(t *Table, out, in []Slot) {
	for _, slot := range out {
		t.Present.Remove(slot)
	}
	for _, slot := range in {
		t.Present.Add(slot)
	}
	c.Added.swap(t)
	c.Changed.swap(t)
}
