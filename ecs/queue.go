package ecs

import "reflect"

// Queue is an [Events] as tools see it, whatever its type. The slices that it
// returns are its own: they are for reading, until the next frame begins.
type Queue interface {
	// Name returns the name that the event was registered under. Queues may share one.
	Name() string
	// Type returns the event's Go type.
	Type() reflect.Type
	// Values returns the frame's events as a []T.
	Values() reflect.Value
	// IDs returns the id of each event.
	IDs() []EventID
	// Causes returns the cause of each event.
	Causes() []EventID
	// Push puts back a recorded event without calling listeners. It panics if the type is wrong.
	Push(id, cause EventID, event reflect.Value)

	reset()
}

// EventRef locates an event: its queue in [World.Queues], and its place in that queue.
type EventRef struct{ Queue, Index int32 }

// Queues returns the world's event types in the order registered. Do not change the slice.
func (w *World) Queues() []Queue { return w.queues }

// EventOrder returns the frame's events so far, in the order emitted. Do not change the slice.
func (w *World) EventOrder() []EventRef { return w.order }

// ClearEvents empties every queue, as the start of a frame does.
func (w *World) ClearEvents() {
	w.order = w.order[:0]
	for _, q := range w.queues {
		q.reset()
	}
}

type queue[T any] struct{ events *Events[T] }

func (q queue[T]) Name() string          { return q.events.name }
func (q queue[T]) Type() reflect.Type    { return reflect.TypeFor[T]() }
func (q queue[T]) Values() reflect.Value { return reflect.ValueOf(&q.events.values).Elem() }
func (q queue[T]) IDs() []EventID        { return q.events.ids }
func (q queue[T]) Causes() []EventID     { return q.events.causes }

func (q queue[T]) Push(id, cause EventID, event reflect.Value) {
	q.events.push(id, cause, typed[T](event))
}

func (q queue[T]) reset() {
	e := q.events
	e.values, e.ids, e.causes = e.values[:0], e.ids[:0], e.causes[:0]
}
