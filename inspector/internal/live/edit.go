package live

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/capture"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

func (w *world) Edit(edits ...target.Edit) error {
	for _, edit := range edits {
		if err := w.apply(edit); err != nil {
			return err
		}
	}
	if w.recorder == nil {
		return nil
	}
	w.recorder.lookAtSetup()
	w.recorder.look(true)
	w.recorder.Commit(w.recordedFrame(), tape.StepEdit, 0)
	if !w.early && w.BetweenFrames() {
		w.recorder.EndFrame()
	}
	return w.recorder.Err()
}

func (w *world) apply(edit target.Edit) error {
	switch e := edit.(type) {
	case target.Recorded:
		return w.redo(e.Edit)
	case target.Set:
		return w.set(e)
	case target.Remove:
		column, err := w.column(e.Component)
		if err == nil {
			column.Remove(ecs.Entity(e.Entity))
		}
		return err
	case target.Spawn:
		id := value.ID(w.ecs.Spawn())
		for _, component := range e.Components.Fields() {
			if err := w.putValid(id, component.Name, component.Value); err != nil {
				return err
			}
		}
		return nil
	case target.Delete:
		w.ecs.Destroy(ecs.Entity(e.Entity))
		return nil
	case target.SwitchRule:
		return w.ecs.SetRule(e.Name, e.On)
	case target.SwitchSystem:
		return w.ecs.SetSystemEnabled(e.Name, e.On)
	}
	return fmt.Errorf("the game cannot make the edit %q", edit)
}

func (w *world) set(e target.Set) error {
	if !w.Has(e.Entity) {
		return fmt.Errorf("entity %v does not exist at this moment", e.Entity)
	}
	name, path, _ := strings.Cut(e.Path, ".")
	if path == "" {
		return w.putValid(e.Entity, name, e.Value)
	}
	current, err := w.current(e.Entity, name)
	if err != nil {
		return err
	}
	changed, ok := capture.ValueOf(current).With(path, e.Value)
	if !ok {
		return fmt.Errorf("there is no field %s", text.Quote(e.Path))
	}
	return w.putValid(e.Entity, name, changed)
}

// current returns an entity's component, or the default if it has none.
func (w *world) current(id value.ID, name string) (reflect.Value, error) {
	if id == value.World {
		res, err := named("resource", name, w.ecs.Resources())
		if err != nil {
			return reflect.Value{}, err
		}
		return res.Value(), nil
	}
	column, err := w.column(name)
	if err != nil {
		return reflect.Value{}, err
	}
	if e := ecs.Entity(id); w.Has(id) && column.Has(e) {
		return column.Values().Index(e.Slot()), nil
	}
	return column.Default(), nil
}

// putValid refuses what a scene would refuse, such as a mass of 0.
func (w *world) putValid(id value.ID, name string, v value.Value) error {
	into, err := w.put(id, name, v)
	if err != nil {
		return err
	}
	if checked, ok := reflect.TypeAssert[interface{ Validate() error }](into.Addr()); ok {
		if err := checked.Validate(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
