package replay

import (
	"context"

	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Recording is an open recording or trace. It is safe for concurrent use.
type Recording tape.Recording

// Open opens a recording or a trace. Damaged frames are skipped. Of several runs in one file, it opens the last.
func Open(path string) (*Recording, error) {
	file, err := source.Open(context.Background(), path, source.Options{})
	if err != nil {
		return nil, err
	}
	for _, earlier := range file.Runs[:len(file.Runs)-1] {
		_ = earlier.Close() // it was only read
	}
	return (*Recording)(file.Recording), nil
}

func (r *Recording) inner() *tape.Recording { return (*tape.Recording)(r) }

// Close frees the recording. No cursor may use it afterwards.
func (r *Recording) Close() error { return r.inner().Close() }

// Frames returns the numbers of the first and last frame.
func (r *Recording) Frames() (first, last int64) {
	frames, _ := r.inner().Frames()
	return frames.From, frames.To
}

// Systems lists the game's systems in running order.
func (r *Recording) Systems() []string { return r.inner().Meta().SystemNames() }

// Cursor returns a cursor that stands before the first step.
func (r *Recording) Cursor() *Cursor { return (*Cursor)(r.inner().Cursor()) }

// A Cursor moves through a recording one system at a time. It is for one goroutine.
type Cursor tape.Cursor

func (c *Cursor) inner() *tape.Cursor { return (*tape.Cursor)(c) }

// Next moves one step on. It returns false at the end, or on an error.
func (c *Cursor) Next() bool { return c.inner().Next() }

// Prev moves one step back. It returns false at the start, or on an error.
func (c *Cursor) Prev() bool { return c.inner().Prev() }

// Err returns the error, if any, that made Next or Prev return false.
func (c *Cursor) Err() error { return c.inner().Err() }

// Seek moves to a position: "12" is the end of frame 12, and "12:Collision" is just after that system.
func (c *Cursor) Seek(position string) error { return c.inner().SeekText(position) }

// Moment returns the game where the cursor stands. It changes as the cursor moves.
func (c *Cursor) Moment() *Moment { return (*Moment)(c) }

// A Moment is the game just after one step.
type Moment tape.Cursor

func (m *Moment) inner() *tape.Cursor { return (*tape.Cursor)(m) }

// Frame returns the frame's number.
func (m *Moment) Frame() int64 { return m.inner().Frame() }

// System names the system that has just run. Steps that are not systems have names in brackets, such as "(start)".
func (m *Moment) System() string { return m.inner().Step().System }

// EndsFrame reports whether this is the frame's last step.
func (m *Moment) EndsFrame() bool { return m.inner().EndsFrame() }

// Entities lists the living entities in the order of their ids.
func (m *Moment) Entities() []ID {
	state := m.inner().State()
	ids := make([]ID, state.Len())
	for i, slot := range state.Entities() {
		ids[i] = ID(state.IDs[slot])
	}
	return ids
}

// Components lists the names of an entity's components.
func (m *Moment) Components(entity ID) (names []string) {
	state := m.inner().State()
	if slot, alive := state.Slot(value.ID(entity)); alive {
		for t := range state.TablesOf(slot) {
			names = append(names, t.Layout.Name)
		}
	}
	return names
}

// Changed lists the entities whose component this step added or wrote.
func (m *Moment) Changed(component string) (ids []ID) {
	state := m.inner().State()
	for _, change := range m.inner().Step().Changes {
		if rest, ok := tape.CutComponent(component, change.Layout.Name); !ok || rest != "" {
			continue
		}
		for _, slots := range [][]tape.Slot{change.Added.Slots, change.Changed.Slots} {
			for _, slot := range slots {
				if slot != tape.WorldSlot {
					ids = append(ids, ID(state.IDs[slot]))
				}
			}
		}
	}
	return ids
}

// Get returns an entity's component or field, by a path such as "Transform.position".
// The path may go on through a link to another entity, as in "Actor.Target.Name".
func (m *Moment) Get(entity ID, path string) Value {
	return Value{m.inner().Get(value.ID(entity), path)}
}

// Resource returns a resource or one of its fields.
func (m *Moment) Resource(path string) Value { return Value{m.inner().Get(value.World, path)} }

// An Event is something that a system reported.
type Event struct {
	ID, Cause EventID
	Type      string
	Fields    Value
}

// Events returns the events of this step.
func (m *Moment) Events() (events []Event) {
	for e := range m.inner().Events().All() {
		if !isSource(e) {
			events = append(events, Event{EventID(e.ID()), EventID(e.Cause()), e.Layout.Name, Value{e.Fields()}})
		}
	}
	return events
}

// isSource tells the recorder's note of a line of code from a game's own event of the same type.
func isSource(e tape.Event) bool {
	return e.Layout.Name == sourceEventType && e.ID() >= value.FirstUnnamedEvent
}

// Source returns the line of code at which this step's system begins, as in "world.go:41", or "" if that is not known.
func (m *Moment) Source() string {
	for e := range m.inner().Events().All() {
		if isSource(e) {
			line, _ := e.Fields().Member("source").Text()
			return line
		}
	}
	return ""
}

// A Value is a recorded value of any shape. The zero Value is one that does not exist.
type Value struct{ inner value.Value }

// Exists reports whether there is such a field.
func (v Value) Exists() bool { return v.inner.Exists() }

// Get follows a path into the value, such as "position.x" or "tags.0".
func (v Value) Get(path string) Value { return Value{v.inner.At(path)} }

// Float returns the value if it is a number.
func (v Value) Float() (float64, bool) { return v.inner.Float() }

// Int returns the value, with no rounding, if it is a whole number that fits.
func (v Value) Int() (int64, bool) {
	bits, ok := value.StoreI64.Bits(v.inner)
	if !ok {
		return 0, false
	}
	return int64(bits), true
}

// Uint is Int for a number that is not negative.
func (v Value) Uint() (uint64, bool) {
	if bits, ok := value.StoreU64.Bits(v.inner); ok {
		return bits, true
	}
	return 0, false
}

// Len returns the number of a list's items or an object's members, and otherwise 0.
func (v Value) Len() int { return len(v.inner.Fields()) }

// Index returns the i-th item or member, or a value that does not exist.
func (v Value) Index(i int) Value {
	if i < 0 || i >= v.Len() {
		return Value{}
	}
	return Value{v.inner.Fields()[i].Value}
}

// Keys returns the names of an object's members, in the order of Index, and otherwise nil.
func (v Value) Keys() (keys []string) {
	if v.inner.Kind() == value.Object {
		for _, f := range v.inner.Fields() {
			keys = append(keys, f.Name)
		}
	}
	return keys
}

// Bool reports whether the value is true, or is anything else that is not zero, empty or absent.
func (v Value) Bool() bool { return v.inner.Truthy() }

// Text returns the value if it is a string.
func (v Value) Text() (string, bool) { return v.inner.Text() }

// Vector returns the value if it is [x, y], or an object with x and y or w and h.
func (v Value) Vector() (x, y float64, ok bool) { return v.inner.Vector() }

// ID returns the value if it can name an entity.
func (v Value) ID() (ID, bool) {
	id, ok := v.inner.ID()
	return ID(id), ok
}

// String writes the value for people.
func (v Value) String() string { return v.inner.String() }

// MarshalJSON writes the value as the command line does.
func (v Value) MarshalJSON() ([]byte, error) { return v.inner.MarshalJSON() }
