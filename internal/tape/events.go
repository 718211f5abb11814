package tape

import (
	"iter"
	"slices"

	"github.com/hitstop-go/hitstop/internal/value"
)

// Events holds events in the order emitted, with the rows of each layout side by side.
type Events struct {
	layouts []uint32 // of each event
	rows    []uint32 // of each event, within its table
	tables  []Rows   // by layout
}

func (e *Events) reset() {
	e.layouts, e.rows = e.layouts[:0], e.rows[:0]
	for i := range e.tables {
		t := &e.tables[i]
		t.Words, t.Blobs = t.Words[:0], t.Blobs[:0]
	}
}

func (e *Events) table(l *value.Layout) *Rows {
	e.tables = extend(e.tables, l.Index+1)
	t := &e.tables[l.Index]
	t.Layout = l
	return t
}

func (r *Rows) count() int { return len(r.Words) / r.Layout.Words }

// grow adds n rows with unspecified words, and returns the index of the first.
func (r *Rows) grow(n int) int {
	first := r.count()
	r.Words = slices.Grow(r.Words, n*r.Layout.Words)[:(first+n)*r.Layout.Words]
	r.Blobs = extend(r.Blobs, (first+n)*r.Layout.Blobs)
	return first
}

// An EventList is a stretch of one frame's events. It is valid until its cursor leaves the frame.
type EventList struct {
	events   *Events
	from, to int
}

// Len returns the number of events.
func (l EventList) Len() int { return l.to - l.from }

// At returns the i-th event.
func (l EventList) At(i int) Event {
	t := &l.events.tables[l.events.layouts[l.from+i]]
	return Event{t.Layout, t.Row(l.events.rows[l.from+i])}
}

// All yields the events in the order emitted.
func (l EventList) All() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for i := range l.Len() {
			if !yield(l.At(i)) {
				return
			}
		}
	}
}

// An Event is a view of one event's row. Its type is its layout's name.
type Event struct {
	Layout *value.Layout
	Row    value.Row
}

// ID returns the event's id.
func (e Event) ID() value.EventID { return value.EventID(value.Wide(e.Row.Words, 0)) }

// Cause returns the id of the event that caused this one, or zero.
func (e Event) Cause() value.EventID { return value.EventID(value.Wide(e.Row.Words, 2)) }

// Fields unpacks the event's own fields.
func (e Event) Fields() value.Value { return e.Layout.Unpack(e.Row) }

// Clone returns a copy that outlives the cursor's frame.
func (e Event) Clone() Event {
	return Event{e.Layout, value.Row{Words: slices.Clone(e.Row.Words), Blobs: slices.Clone(e.Row.Blobs)}}
}
