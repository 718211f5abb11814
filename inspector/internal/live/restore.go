package live

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/capture"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Restore makes a world that stands where the cursor does. It goes by names,
// so today's code may have components, fields and systems that the recording lacks, and may lack some that it has.
func (g *Game) Restore(at *tape.Cursor) (target.World, error) {
	if err := target.CanRun(g, at.Recording()); err != nil {
		return nil, err
	}
	var was setup
	if err := capture.Assign(reflect.ValueOf(&was).Elem(), at.Get(value.World, target.SetupResource)); err != nil {
		return nil, fmt.Errorf("the recording's %s: %w", target.SetupResource, err)
	}
	w := g.adopt(g.game.NewWorld(ecs.Config{TickRate: at.Recording().Meta().TickRate, Seed: was.Seed}))
	if err := errors.Join(w.restoreSetup(was), w.restoreState(at.State()), w.restoreTime(at)); err != nil {
		return nil, fmt.Errorf("cannot restore frame %d: %w", at.Pos().Frame, err)
	}
	return w, nil
}

// restoreSetup lets a rule that no longer exists pass, as when a fix has become the only way.
func (w *world) restoreSetup(was setup) (err error) {
	for _, rule := range w.ecs.Rules() {
		if on, known := was.Rules[rule.Name()]; known {
			err = errors.Join(err, w.ecs.SetRule(rule.Name(), on))
		}
	}
	for _, system := range w.systems {
		err = errors.Join(err, w.ecs.SetSystemEnabled(system.Name, !slices.Contains(was.Disabled, system.Name)))
	}
	return err
}

func (w *world) restoreState(state *tape.State) error {
	for _, slot := range state.Entities() {
		if err := w.ecs.Place(ecs.Entity(state.IDs[slot])); err != nil {
			return err
		}
	}
	for _, t := range state.Tables {
		if t == nil {
			continue
		}
		for slot := range t.Present.All() {
			name := t.Layout.Name
			if slot == tape.WorldSlot && (name == target.SetupResource || name == target.CountersResource) {
				continue
			}
			if err := w.putRecorded(state.IDs[slot], name, t.Value(slot)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *world) column(name string) (ecs.Column, error) {
	return named("component", name, w.ecs.Columns())
}

func named[T interface{ Name() string }](what, name string, all []T) (found T, err error) {
	if i := slices.IndexFunc(all, func(item T) bool { return item.Name() == name }); i >= 0 {
		return all[i], nil
	}
	names := make([]string, len(all))
	for i, item := range all {
		names[i] = item.Name()
	}
	if i := text.Match(name, names); i >= 0 {
		return all[i], nil
	}
	return found, text.Unknown(what, name, names)
}

// put gives an entity a component, or the world a resource, and returns its Go value.
func (w *world) put(id value.ID, name string, v value.Value) (into reflect.Value, err error) {
	var store func()
	if id == value.World {
		res, err := named("resource", name, w.ecs.Resources())
		if err != nil {
			return into, err
		}
		into, store = res.Default(), func() { res.Value().Set(into) }
	} else {
		column, err := w.column(name)
		if err != nil {
			return into, err
		}
		into, store = column.Default(), func() { column.Set(ecs.Entity(id), into) }
	}
	if err := capture.Assign(into, v); err != nil {
		return into, fmt.Errorf("%s: %w", name, err)
	}
	store()
	return into, nil
}

// restoreTime works out from the frame's steps which system is next, and puts back their events.
func (w *world) restoreTime(at *tape.Cursor) error {
	var last counters
	if err := capture.Assign(reflect.ValueOf(&last).Elem(), at.Get(value.World, target.CountersResource)); err != nil {
		return fmt.Errorf("%s: %w", target.CountersResource, err)
	}
	now := ecs.Counters{Frame: at.Pos().Frame, LastEntity: ecs.Entity(last.LastEntity), LastEvent: ecs.EventID(last.LastEvent)}
	w.early = now.Frame > 0
	for step, head := range at.FrameSteps() {
		if step > at.Pos().Step {
			break
		}
		i := slices.IndexFunc(w.systems, func(s ecs.System) bool { return s.Name == head.System })
		if i >= 0 {
			now.NextSystem = (i + 1) % len(w.systems)
		}
		w.early = w.early && i < 0 && head.System != tape.StepFrame
		w.hasInput = w.early && (w.hasInput || head.System == tape.StepInput)
	}
	if w.early {
		now.Frame--
	}
	if err := w.ecs.SetCounters(now); err != nil {
		return err
	}
	for event := range at.FrameEvents().All() {
		if err := w.push(event); err != nil {
			return err
		}
	}
	return at.Err()
}

// push tries each type that has the event's name, fewest fields first, since a type with more would also take it.
func (w *world) push(event tape.Event) error {
	fields := event.Fields()
	err := w.pushFields(event, fields)
	for _, q := range w.ecs.Queues() {
		if err != nil && q.Name() == event.Layout.Name {
			err = w.pushFields(event, w.knownOfEvent(q.Type(), q.Name(), fields))
		}
	}
	return err
}

func (w *world) pushFields(event tape.Event, fields value.Value) (err error) {
	var best ecs.Queue
	var held reflect.Value
	for _, q := range w.ecs.Queues() {
		if q.Name() != event.Layout.Name || best != nil && best.Type().Size() <= q.Type().Size() {
			continue
		}
		into := reflect.New(q.Type()).Elem()
		if err = capture.AssignEvent(into, fields); err == nil {
			best, held = q, into
		}
	}
	if best != nil {
		best.Push(ecs.EventID(event.ID()), ecs.EventID(event.Cause()), held)
		return nil
	}
	if err != nil && event.Layout.Name != roles.PanicEvent {
		return fmt.Errorf("event %s: %w", event.Layout.Name, err)
	}
	return nil // today's code no longer has this event, so nothing reads it
}
