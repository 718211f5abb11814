package replay

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/capture"
	"github.com/hitstop-go/hitstop/internal/value"
)

// EventID names a recorded event. Zero means none.
type EventID uint64

// String returns the id as the debugger shows it.
func (id EventID) String() string { return value.EventID(id).String() }

type eventKey struct {
	name string
	t    reflect.Type
}

type eventPlan struct {
	*capture.Plan
	held unsafe.Pointer // room for one event, so that the caller's need not move to the heap
}

// Emit records an event with the fields of a struct, and returns its id. The
// cause is the event that led to it, or zero.
//
// Beside those of [Recorder.Contact], the checks understand "Damaged" with the
// fields Entity and Source, and "Teleported" with the field Entity.
func Emit[T any](r *Recorder, eventType string, cause EventID, event T) EventID {
	if r.off() {
		return 0
	}
	key := eventKey{eventType, reflect.TypeFor[T]()}
	plan := r.events[key]
	if plan == nil {
		made, err := r.planner.Plan(eventType, true, key.t)
		if err != nil {
			r.fail(fmt.Errorf("event %s: %w", eventType, err))
			return 0
		}
		plan = &eventPlan{made, unsafe.Pointer(new(T))}
		r.events[key] = plan
	}
	r.leaveFrameZero()
	r.lastEvent++
	*(*T)(plan.held) = event
	plan.Fill(plan.held, r.pipe.Emit(plan.Layout, value.EventID(r.lastEvent), value.EventID(cause)))
	return r.lastEvent
}

type contact struct {
	A   ID         `json:"a"`
	B   ID         `json:"b"`
	MTV [2]float64 `json:"mtv"`
}

// Contact records that a and b overlap, and that moving a by (mtvX, mtvY) parts
// them. Call it when the overlap is found, before it is resolved.
func (r *Recorder) Contact(a, b ID, mtvX, mtvY float64) EventID {
	return Emit(r, "Collision", 0, contact{a, b, [2]float64{mtvX, mtvY}})
}

type placedContact struct {
	A    ID         `json:"a"`
	B    ID         `json:"b"`
	MTV  [2]float64 `json:"mtv"`
	PosA [2]float64 `json:"posA"`
	PosB [2]float64 `json:"posB"`
}

// ContactAt is Contact with the positions at which the pair was measured. Use
// it in a system that also moves bodies, where the debugger cannot know them.
func (r *Recorder) ContactAt(a, b ID, mtv, posA, posB [2]float64) EventID {
	return Emit(r, "Collision", 0, placedContact{a, b, mtv, posA, posB})
}
