package roles

import (
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// An EventKind is a type of event that Hitstop understands.
type EventKind uint8

// The kinds, each named as the event's type is, in any letter case.
const (
	OtherEvent EventKind = iota
	Collision
	Separated
	KnockbackApplied
	KnockbackIgnored
	Damaged
	Teleported
	// Panic is written by the recorder when a system panics, with a message and a stack.
	Panic
	// EngineContact is the type "Contact": an engine's own, with a normal in place of an MTV.
	EngineContact
	// ContactDisabled is a pair that the game's own callback let pass, as for a one-way platform.
	ContactDisabled
	// Handled is a pair for which the game's signal handler or callback ran, and Overlap one that the game tested and found to overlap.
	Handled
	Overlap
	// The rest describe the game to the debugger, and are no part of its play.
	Ray
	Draw
	Log
	Picture
	Source
)

// PanicEvent is the type name of Panic.
const PanicEvent = "Panic"

// PanicFields are the fields of a Panic, as every recorder writes them.
type PanicFields struct {
	Message string `json:"message"`
	Stack   string `json:"stack"`
}

var eventNames = []string{
	Collision: "Collision", Separated: "Separated", KnockbackApplied: "KnockbackApplied", KnockbackIgnored: "KnockbackIgnored",
	Damaged: "Damaged", Teleported: "Teleported", Panic: PanicEvent, EngineContact: "Contact",
	ContactDisabled: "ContactDisabled", Handled: "Handled", Overlap: "Overlap",
	Ray: "Ray", Draw: "Draw", Log: "Log", Picture: "Picture", Source: "Source",
}

// IsContact reports whether the kind is a Collision or an engine's Contact.
func (k EventKind) IsContact() bool { return k == Collision || k == EngineContact }

// IsGamePlay reports whether the game's own rules emit the kind, as against its engine, its logger or its adapter.
func (k EventKind) IsGamePlay() bool {
	return slices.Contains([]EventKind{OtherEvent, Collision, Separated, KnockbackApplied, KnockbackIgnored, Damaged, Teleported, Panic}, k)
}

// String returns the event's type.
func (k EventKind) String() string { return eventNames[k] }

func kindOf(eventType string) EventKind {
	return EventKind(max(slices.IndexFunc(eventNames, func(name string) bool { return strings.EqualFold(name, eventType) }), 0))
}

// NamesEntity reports whether, by convention, this field of this type of event holds an entity's id.
func NamesEntity(eventType, field string) bool {
	switch kind := kindOf(eventType); strings.ToLower(field) {
	case "entity":
		return true
	case "a", "b":
		return slices.Contains([]EventKind{Collision, Separated, EngineContact, ContactDisabled, Handled, Overlap}, kind)
	case "hit":
		return kind == Ray
	case "source":
		return kind == Damaged
	case "other":
		return kind == KnockbackApplied || kind == KnockbackIgnored
	}
	return false
}

type eventFields struct {
	kind                          EventKind
	entities                      []value.Leaf
	a, b, entity, source          *value.Leaf
	mtv, posA, posB, toi, portion *field
}

func resolveEvent(layout *value.Layout) eventFields {
	e := eventFields{kind: kindOf(layout.Name)}
	named := map[string]**value.Leaf{"a": &e.a, "b": &e.b, "entity": &e.entity, "source": &e.source}
	for i, leaf := range layout.Leaves {
		if leaf.Storage == value.StoreID || leaf.Storage == value.StoreHandle || NamesEntity(layout.Name, leaf.Path) {
			e.entities = append(e.entities, leaf)
			if target := named[strings.ToLower(leaf.Path)]; target != nil {
				*target = &layout.Leaves[i]
			}
		}
	}
	optional := func(path string, form form) *field {
		if f, ok := resolveField(layout, path, form); ok {
			return &f
		}
		return nil
	}
	e.mtv, e.posA, e.posB = optional("mtv", point), optional("posA", point), optional("posB", point)
	if e.kind == EngineContact {
		e.mtv = optional("normal", point)
	}
	e.toi, e.portion = optional("toi", scalar), optional("share", scalar)
	return e
}

func (l *Lens) event(e tape.Event) *eventFields {
	if e.Layout.Index >= len(l.events) {
		l.Refresh()
	}
	return &l.events[e.Layout.Index]
}

// Kind says what an event is.
func (l *Lens) Kind(e tape.Event) EventKind { return l.event(e).kind }

// KnowsEvent reports whether the recording so far has a layout for events of this kind.
func (l *Lens) KnowsEvent(kind EventKind) bool {
	return slices.ContainsFunc(l.events, func(e eventFields) bool { return e.kind == kind })
}

func readID(leaf *value.Leaf, row value.Row) value.ID {
	if leaf == nil {
		return value.None
	}
	if leaf.Storage == value.StoreID || leaf.Storage == value.StoreHandle {
		if id := value.ID(value.Wide(row.Words, leaf.At)); id != 0 || leaf.Storage == value.StoreID {
			return id
		}
		return value.None
	}
	id, _ := leaf.Value(row).ID()
	return id
}

// Entities appends the entities that an event names.
func (l *Lens) Entities(dst []value.ID, e tape.Event) []value.ID {
	leaves := l.event(e).entities
	for i := range leaves {
		if id := readID(&leaves[i], e.Row); id != value.None {
			dst = append(dst, id)
		}
	}
	return dst
}

// Names reports whether an event names the entity.
func (l *Lens) Names(e tape.Event, id value.ID) bool {
	var room [4]value.ID
	return slices.Contains(l.Entities(room[:0], e), id)
}

// Subject returns an event's "entity" field, or value.None.
func (l *Lens) Subject(e tape.Event) value.ID { return readID(l.event(e).entity, e.Row) }

// Source returns an event's "source" field, or value.None.
func (l *Lens) Source(e tape.Event) value.ID { return readID(l.event(e).source, e.Row) }

// Pair returns an event's fields "a" and "b". Either may be value.None.
func (l *Lens) Pair(e tape.Event) (a, b value.ID) {
	f := l.event(e)
	return readID(f.a, e.Row), readID(f.b, e.Row)
}

// A Contact is a Collision or Separated event. Adding MTV to A parts the pair.
// For an EngineContact, MTV is the normal.
type Contact struct {
	A, B value.ID
	MTV  Vec
	// PosA and PosB are the positions that the game measured at, as it states positions.
	PosA, PosB Vec
	// Share is the part of the MTV that A took.
	Share                                   float64
	HasMTV, HasPositions, HasShare, IsSwept bool
}

// Contact reads an event that has the fields a and b. Kind tells a Collision from a Separated.
func (l *Lens) Contact(e tape.Event) (c Contact, ok bool) {
	f := l.event(e)
	c.A, c.B = readID(f.a, e.Row), readID(f.b, e.Row)
	if c.A == value.None || c.B == value.None {
		return c, false
	}
	if f.mtv != nil {
		c.MTV, c.HasMTV = f.mtv.vector(e.Row)
	}
	if f.posA != nil && f.posB != nil {
		var okA, okB bool
		c.PosA, okA = f.posA.vector(e.Row)
		c.PosB, okB = f.posB.vector(e.Row)
		c.HasPositions = okA && okB
	}
	if f.toi != nil {
		_, c.IsSwept = f.toi.number(e.Row)
	}
	if f.portion != nil {
		c.Share, c.HasShare = f.portion.number(e.Row)
	}
	return c, true
}
