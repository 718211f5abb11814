package ecs

import (
	"fmt"
	"slices"
)

// Phase says what kind of work a system does. It is for people; priority alone sets the order.
type Phase string

// The phases of a frame.
const (
	PhaseInput      Phase = "input"
	PhaseSimulation Phase = "simulation"
	PhaseFeedback   Phase = "feedback"
	PhaseRender     Phase = "render"
)

// System is one step of every frame.
type System struct {
	Name string
	// Priority orders the systems: lower first, and equal ones in the order added.
	Priority int
	// Phase is [PhaseSimulation] if empty.
	Phase Phase
	Run   func(w *World)
}

type scheduled struct {
	system   System
	disabled bool
}

func (s scheduled) Name() string { return s.system.Name }

// AddSystem adds a system to the schedule. It panics if the name is taken or Run is nil.
func (w *World) AddSystem(s System) {
	mustBeNew("system", w.systems, s.Name)
	if s.Run == nil {
		panic(fmt.Sprintf("ecs: the system %q has no Run", s.Name))
	}
	if s.Phase == "" {
		s.Phase = PhaseSimulation
	}
	at := len(w.systems)
	for at > 0 && w.systems[at-1].system.Priority > s.Priority {
		at--
	}
	w.systems = slices.Insert(w.systems, at, scheduled{system: s})
}

// Systems returns a copy of the schedule in running order, disabled systems included.
func (w *World) Systems() []System {
	systems := make([]System, len(w.systems))
	for i, s := range w.systems {
		systems[i] = s.system
	}
	return systems
}

// SystemEnabled reports whether the named system exists and is switched on.
func (w *World) SystemEnabled(name string) bool {
	i := indexOf(w.systems, name)
	return i >= 0 && !w.systems[i].disabled
}

// Reached reports whether the named system is having its turn in the current frame, or has had it.
func (w *World) Reached(name string) bool {
	i := indexOf(w.systems, name)
	return i >= 0 && (w.counters.NextSystem == 0 || i < w.counters.NextSystem)
}

// SetSystemEnabled switches a system on or off. The name may be in any letter case.
func (w *World) SetSystemEnabled(name string, enabled bool) error {
	i := indexOf(w.systems, name)
	if i < 0 {
		return unknown("system", w.systems, name)
	}
	w.systems[i].disabled = !enabled
	return nil
}

// Step takes the next system's turn, first beginning a frame if the last one has
// ended. It returns the system's index in [World.Systems] (-1 if the game has none),
// and false if it was disabled and so did nothing.
//
// A panic in the system reaches the caller, and counts as that system's turn.
func (w *World) Step() (index int, ran bool) {
	index = w.counters.NextSystem
	if index == 0 {
		w.counters.Frame++
		w.ClearEvents()
	}
	if len(w.systems) == 0 {
		return -1, false
	}
	w.counters.NextSystem = (index + 1) % len(w.systems)
	if w.systems[index].disabled {
		return index, false
	}
	for _, column := range w.columns {
		column.settle()
	}
	w.systems[index].system.Run(w)
	return index, true
}

// RunFrame steps to the end of the current frame, or through the next if that one has ended.
func (w *World) RunFrame() {
	for w.Step(); w.counters.NextSystem != 0; {
		w.Step()
	}
}

// Counters is a world's place in time. With its entities, components, resources,
// queued events, rules and disabled systems, it is the world's whole state.
type Counters struct {
	// Frame is the frame that is running or ran last.
	Frame int64
	// NextSystem is an index into [World.Systems]. Zero means that Frame has ended.
	NextSystem int
	// LastEntity and LastEvent are the highest ids issued so far.
	LastEntity Entity
	LastEvent  EventID
}

// Counters returns the world's place in time.
func (w *World) Counters() Counters { return w.counters }

// SetCounters moves the world to a saved place in time. Call it once the entities are placed.
func (w *World) SetCounters(c Counters) error {
	if c.NextSystem < 0 || c.NextSystem >= max(len(w.systems), 1) {
		return fmt.Errorf("there is no system number %d among the game's %d", c.NextSystem, len(w.systems))
	}
	if highest := slices.Max(w.slots); c.LastEntity < highest {
		return fmt.Errorf("the last entity id cannot be %d, since entity %d exists", c.LastEntity, highest)
	}
	if c.LastEntity >= 1<<63 || c.LastEvent >= 1<<63 {
		return fmt.Errorf("the last ids (entity %d, event %d) must be below 2^63", c.LastEntity, c.LastEvent)
	}
	w.counters = c
	return nil
}
