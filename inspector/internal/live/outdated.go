package live

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/capture"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A recording outlives the code that made it. What a fix has deleted since is left out, and named once.

func (w *world) Warnings() []string {
	if len(w.dropped) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the game no longer has %s, so what was recorded there is left out",
		text.Clean(strings.Join(slices.Sorted(maps.Keys(w.dropped)), ", ")))}
}

func (w *world) drop(path string) {
	if w.dropped == nil {
		w.dropped = map[string]bool{}
	}
	w.dropped[path] = true
}

// known returns what today's code still has of a recorded component or resource, or the absent value.
func (w *world) known(id value.ID, name string, v value.Value) value.Value {
	current, err := w.current(id, name)
	if err != nil {
		w.drop(name)
		return value.Value{}
	}
	return capture.Known(current.Type(), v, name, w.drop)
}

// putRecorded is put for a value from a recording.
func (w *world) putRecorded(id value.ID, name string, v value.Value) error {
	if _, err := w.put(id, name, v); err == nil {
		return nil
	}
	v = w.known(id, name, v)
	if !v.Exists() {
		return nil
	}
	_, err := w.put(id, name, v)
	return err
}

// knownOfEvent leaves out the fields that an event's type does not take.
func (w *world) knownOfEvent(t reflect.Type, name string, fields value.Value) value.Value {
	return value.OfObject(slices.DeleteFunc(slices.Clone(fields.Fields()), func(f value.Field) bool {
		err := capture.AssignEvent(reflect.New(t).Elem(), value.OfObject(f))
		if err != nil {
			w.drop(value.Join(name, f.Name))
		}
		return err != nil
	})...)
}

// redo makes as much of a recorded edit as still applies.
func (w *world) redo(edit target.Edit) error {
	switch e := edit.(type) {
	case target.Set:
		name, field, _ := strings.Cut(e.Path, ".")
		if field != "" {
			e.Value = value.OfObject(value.Field{Name: field, Value: e.Value})
		}
		e.Value = w.known(e.Entity, name, e.Value)
		if field != "" {
			e.Value = e.Value.Member(field)
		}
		if !e.Value.Exists() {
			return nil
		}
		return w.set(e)
	case target.Remove:
		if _, gone := w.column(e.Component); gone != nil {
			w.drop(e.Component)
			return nil //nolint:nilerr // there is nothing left to remove
		}
	case target.Spawn:
		id := value.ID(w.ecs.Spawn())
		for _, component := range e.Components.Fields() {
			if err := w.putRecorded(id, component.Name, component.Value); err != nil {
				return err
			}
		}
		return nil
	}
	return w.apply(edit)
}
