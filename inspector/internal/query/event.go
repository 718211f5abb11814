package query

import (
	"encoding/base64"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// longestDescription keeps an event's description to one line.
const longestDescription = 200

// An Event is a recorded event that no longer depends on a cursor.
type Event struct {
	// Pos is the step that emitted it, and Index its place among that step's events.
	Pos    tape.Pos
	Index  int
	System string

	ID, Cause value.EventID
	Type      string
	Kind      roles.EventKind
	Fields    value.Value
	// Entities lists the entities that it names, and Names what to call each.
	Entities []value.ID
	Names    []string
	// Description is one line for people, as in "Collision of player (#1) and #2, MTV (-1, 0)".
	Description string
	// Source is the line of the game's code that reported it, or "".
	Source string
	// Inferred is set if the game did not report it. It then has no ID, and no Index.
	Inferred bool
}

// Detach copies the i-th event of the cursor's current step.
func Detach(c *tape.Cursor, lens *roles.Lens, i int) Event {
	return DetachAt(c, lens, c.Pos().Step, c.Step().System, i)
}

// FrameEvents copies the frame's events up to and including the cursor's current step.
func FrameEvents(c *tape.Cursor, lens *roles.Lens) []Event {
	events := make([]Event, 0, c.FrameEvents().Len())
	for step, head := range c.FrameSteps() {
		for i := range c.EventsOf(step).Len() {
			events = append(events, DetachAt(c, lens, step, head.System, i))
		}
	}
	return events
}

// DetachAt copies the i-th event of one of the frame's steps so far.
func DetachAt(c *tape.Cursor, lens *roles.Lens, step int, system string, i int) Event {
	raw := c.EventsOf(step).At(i)
	e := Event{
		Pos: tape.Pos{Frame: c.Pos().Frame, Step: step}, Index: i, System: system,
		ID: raw.ID(), Cause: raw.Cause(), Type: raw.Layout.Name, Kind: lens.Kind(raw),
		Fields: raw.Fields(), Entities: lens.Entities(nil, raw),
	}
	for _, id := range e.Entities {
		e.Names = append(e.Names, nameAt(c, lens, id))
	}
	if source := e.Fields.Member("source"); source.Kind() == value.String {
		e.Source, _ = source.Text()
	}
	e.Description = text.Shorten(e.describe(), longestDescription)
	return e
}

// Entity reads a field that names an entity.
func (e *Event) Entity(field string) (value.ID, bool) {
	v := e.Fields.Member(field)
	id, ok := v.ID()
	return id, ok && (v.Kind() == value.Entity || roles.NamesEntity(e.Type, field)) && slices.Contains(e.Entities, id)
}

// NameOf returns what to call one of the event's entities.
func (e *Event) NameOf(id value.ID) string { return e.Names[slices.Index(e.Entities, id)] }

func (e *Event) describe() string {
	head, told := text.Clean(e.Type), []string(nil)
	a, hasA := e.Entity("a")
	b, hasB := e.Entity("b")
	if hasA && hasB {
		link := ": "
		if e.Kind == roles.Collision {
			link = " of "
		}
		head, told = head+link+e.NameOf(a)+" and "+e.NameOf(b), []string{"a", "b"}
	} else if subject, ok := e.Entity("entity"); ok {
		head, told = head+": "+e.NameOf(subject), []string{"entity"}
	}
	var parts []string
	for i, f := range e.Fields.Fields() {
		name := e.Fields.NameOf(i)
		if slices.Contains(told, strings.ToLower(name)) || e.Source != "" && strings.EqualFold(name, "source") {
			continue
		}
		shown := Brief(f.Value)
		if encoded, ok := f.Value.Text(); ok && e.Kind == roles.Picture {
			shown = PictureSize(encoded)
		}
		if id, ok := e.Entity(name); ok {
			shown = e.NameOf(id)
		}
		if strings.EqualFold(name, "mtv") {
			name = "MTV"
		}
		parts = append(parts, text.Clean(name)+" "+shown)
	}
	switch {
	case len(parts) == 0:
		return head
	case told == nil:
		return head + ": " + strings.Join(parts, ", ")
	}
	return head + ", " + strings.Join(parts, ", ")
}

// PictureSize stands for a Picture's base64, which nobody can read.
func PictureSize(encoded string) string {
	return "of " + text.Count(base64.StdEncoding.DecodedLen(len(encoded)), "byte")
}

// Brief writes a value for a sentence, with vectors in one style however the game holds them.
func Brief(v value.Value) string {
	if x, y, _ := v.Vector(); v.IsVector() {
		return plane.Vec{X: x, Y: y}.String()
	}
	return v.Brief()
}

// Object returns the event as the commands print it: id, type, system and
// cause, then the frame if asked for, then the event's own fields.
func (e Event) Object(withFrame bool) value.Value {
	fields := []value.Field{
		{Name: "id", Value: value.OfEvent(e.ID)},
		{Name: "type", Value: value.OfString(e.Type)},
		{Name: "system", Value: value.OfString(e.System)},
		{Name: "cause", Value: value.OfEvent(e.Cause)},
	}
	if withFrame {
		fields = append(fields, value.Field{Name: "frame", Value: value.OfInt(e.Pos.Frame)})
	}
	if e.Fields.Kind() != value.Object && e.Fields.Exists() {
		return value.OfObject(append(fields, value.Field{Name: "value", Value: e.Fields})...)
	}
	for _, f := range e.Fields.Fields() {
		fields = append(fields, value.Field{Name: value.EventFieldName(f.Name), Value: f.Value})
	}
	return value.OfObject(fields...)
}

// MarshalJSON writes Object, without the frame.
func (e Event) MarshalJSON() ([]byte, error) { return e.Object(false).MarshalJSON() }

// InFrame words a frame for the end of a sentence.
func InFrame(frame int64) string { return "in frame " + strconv.FormatInt(frame, 10) }

// EventsSoFar yields the frame's events up to the cursor, each with its system.
func EventsSoFar(c *tape.Cursor) iter.Seq2[string, tape.Event] {
	return func(yield func(string, tape.Event) bool) {
		if c.Frame() != c.Pos().Frame {
			return // nothing happened in this frame
		}
		for step, head := range c.FrameSteps() {
			if step > c.Pos().Step {
				return
			}
			for event := range c.EventsOf(step).All() {
				if !yield(head.System, event) {
					return
				}
			}
		}
	}
}
