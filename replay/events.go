package replay

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strconv"
	"strings"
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
// Beside those of [Recorder.Contact], [Recorder.Damaged] and [Recorder.Knockback],
// the checks understand "Teleported" with the field Entity.
func Emit[T any](r *Recorder, eventType string, cause EventID, event T) EventID {
	if r == nil {
		return 0
	}
	return emit(r, eventType, cause, 0, event)
}

// emit records an event. If from is not zero, the event's last field is to hold that line of code.
func emit[T any](r *Recorder, eventType string, cause EventID, from uintptr, event T) EventID {
	if r.listing.Load() {
		return emitLater(r, eventType, cause, from, event)
	}
	if !r.enter() {
		return 0
	}
	defer r.leave()
	id := value.EventID(r.lastEvent.Add(1))
	write(r, eventType, id, cause, from, event)
	return EventID(id)
}

// emitLater is apart from emit so that only an event that has to wait moves to the heap.
func emitLater[T any](r *Recorder, eventType string, cause EventID, from uintptr, event T) EventID {
	id := value.EventID(r.lastEvent.Add(1))
	r.postpone(func() { write(r, eventType, id, cause, from, event) })
	return EventID(id)
}

// emitUnnamed records one of the recorder's own events.
func emitUnnamed[T any](r *Recorder, eventType string, event T) value.Row {
	r.unnamed++
	return write(r, eventType, value.FirstUnnamedEvent+r.unnamed-1, 0, 0, event)
}

func write[T any](r *Recorder, eventType string, id value.EventID, cause EventID, from uintptr, event T) (row value.Row) {
	key := eventKey{eventType, reflect.TypeFor[T]()}
	plan := r.events[key]
	if plan == nil {
		made, err := r.planner.Plan(eventType, true, key.t)
		if err != nil {
			r.fail(fmt.Errorf("event %s: %w", eventType, err))
			return row
		}
		plan = &eventPlan{made, unsafe.Pointer(new(T))}
		r.events[key] = plan
	}
	r.leaveFrameZero()
	*(*T)(plan.held) = event
	row = r.pipe.Emit(plan.Layout, id, value.EventID(cause))
	plan.Fill(plan.held, row)
	if from != 0 {
		row.Blobs[len(row.Blobs)-1] = r.line(from)
	}
	return row
}

// A sourceEvent says where a system begins.
type sourceEvent struct {
	Source string `json:"source"`
}

const sourceEventType = "Source"

// caller returns the place in the game that called one of the recorder's methods, which must call it directly.
func caller() uintptr {
	var place [1]uintptr
	runtime.Callers(3, place[:])
	return place[0]
}

// line writes a place as "file.go:41". The file is relative to the working directory if it lies in that.
func (r *Recorder) line(place uintptr) string {
	line, known := r.lines[place]
	if !known {
		frame, _ := runtime.CallersFrames([]uintptr{place}).Next()
		if dir, err := os.Getwd(); err == nil {
			frame.File = strings.TrimPrefix(frame.File, filepath.ToSlash(dir)+"/")
		}
		line = frame.File + ":" + strconv.Itoa(frame.Line)
		r.lines[place] = line
	}
	return line
}

type contact struct {
	A   ID         `json:"a"`
	B   ID         `json:"b"`
	MTV [2]float64 `json:"mtv"`
}

// Contact records that a and b overlap, and that moving a by (mtvX, mtvY) parts
// them. Call it when the overlap is found, before it is resolved. The event's
// type is "Collision"; it is [Recorder.Touch] that records the type "Contact".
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
