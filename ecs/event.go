package ecs

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
)

// EventID numbers a world's events 1, 2, 3 in the order emitted. Zero means none.
type EventID uint64

// EventID returns id as a number. Recorders know an event field by this method.
func (id EventID) EventID() uint64 { return uint64(id) }

// Events is the queue of one type of event. It holds those of the current frame,
// however many, and is emptied when the next frame begins.
type Events[T any] struct {
	world     *World
	name      string
	index     int32
	values    []T
	ids       []EventID
	causes    []EventID
	listeners []*listener[T]
}

type listener[T any] struct {
	hear    func(EventID, T)
	removed bool
}

// RegisterEvent adds an event type to the world. Several types may share a name,
// for an event that has optional fields. It panics if T is already registered.
func RegisterEvent[T any](w *World, name string) *Events[T] {
	if name == "" {
		panic("ecs: an event needs a name")
	}
	if other := findEvents[T](w); other != nil {
		panic(fmt.Sprintf("ecs: %v is already registered as the event %q", reflect.TypeFor[T](), other.name))
	}
	q := &Events[T]{world: w, name: name, index: int32(len(w.queues))}
	w.queues = append(w.queues, queue[T]{q})
	return q
}

// EventsOf returns the queue of an event type. It panics if T is not registered.
func EventsOf[T any](w *World) *Events[T] {
	q := findEvents[T](w)
	if q == nil {
		panic(fmt.Sprintf("ecs: %v is not a registered event", reflect.TypeFor[T]()))
	}
	return q
}

func findEvents[T any](w *World) *Events[T] {
	for _, q := range w.queues {
		if typed, ok := q.(queue[T]); ok {
			return typed.events
		}
	}
	return nil
}

// Emit queues an event, calls its listeners and returns its id. The cause is the
// event that led to this one, or zero.
func (q *Events[T]) Emit(cause EventID, event T) EventID {
	id := q.world.counters.LastEvent + 1
	ref := EventRef{q.index, int32(len(q.values))}
	q.push(id, cause, event)
	for _, l := range q.listeners {
		if !l.removed {
			l.hear(id, event)
		}
	}
	for _, hear := range q.world.listeners {
		hear(ref)
	}
	return id
}

func (q *Events[T]) push(id, cause EventID, event T) {
	w := q.world
	w.counters.LastEvent = max(w.counters.LastEvent, id)
	w.order = append(w.order, EventRef{q.index, int32(len(q.values))})
	q.values = append(q.values, event)
	q.ids = append(q.ids, id)
	q.causes = append(q.causes, cause)
}

// Len returns the number of events so far in this frame.
func (q *Events[T]) Len() int { return len(q.values) }

// All visits the events that this frame had when the loop began, oldest first.
func (q *Events[T]) All() iter.Seq2[EventID, T] {
	return func(yield func(EventID, T) bool) {
		for i, event := range q.values {
			if !yield(q.ids[i], event) {
				return
			}
		}
	}
}

// Listen has hear called from within every later Emit, until remove is called.
// Listeners are code, not state: a restored world has those that Setup registers.
func (q *Events[T]) Listen(hear func(id EventID, event T)) (remove func()) {
	added := &listener[T]{hear: hear}
	q.listeners = append(q.listeners, added)
	return func() {
		added.removed = true
		// An Emit may be walking the old slice, so it must stay as it is.
		q.listeners = slices.DeleteFunc(slices.Clone(q.listeners), func(l *listener[T]) bool { return l == added })
	}
}

// Listen has hear called from within every later Emit, of any type, after that type's own listeners.
func (w *World) Listen(hear func(EventRef)) { w.listeners = append(w.listeners, hear) }

type collisionHandler struct {
	column Column
	handle func(cause EventID, self, other Entity)
}

// OnCollision has [World.Collide] call handle for each side that has this component, as self.
func (s *Store[T]) OnCollision(handle func(cause EventID, self, other Entity)) {
	s.world.handlers = append(s.world.handlers, collisionHandler{column[T]{s}, handle})
}

// Collide runs the collision handlers of both entities, in the order registered,
// for as long as both are alive. The cause is the event that reported the contact.
func (w *World) Collide(cause EventID, a, b Entity) {
	for _, h := range w.handlers {
		if h.column.Has(a) && w.Alive(b) {
			h.handle(cause, a, b)
		}
		if h.column.Has(b) && w.Alive(a) {
			h.handle(cause, b, a)
		}
	}
}
