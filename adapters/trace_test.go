package adapters_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"strings"
)

// An entity holds its components by name.
type entity map[string]json.RawMessage

// A trace is what the suite needs to know of a run. It is read without the inspector's help.
type trace struct {
	// worlds has the entities at the end of each frame, by id.
	worlds map[int]map[string]entity
	last   int
	events map[string]int
	// sets counts how often each component was sent for an entity.
	sets map[string]int
}

type traceLine struct {
	Frame   *int
	Set     map[string]entity
	Destroy []json.RawMessage
	Events  []struct{ Type string }
}

func (g game) readTrace(name string) trace {
	g.tb.Helper()
	t := trace{worlds: map[int]map[string]entity{}, events: map[string]int{}, sets: map[string]int{}}
	world := map[string]entity{}
	for text := range bytes.Lines(must(os.ReadFile(g.path(name)))) {
		line := decode[traceLine](g.tb, text)
		if line.Frame == nil {
			continue
		}
		for id, components := range line.Set {
			changed := entity{}
			maps.Copy(changed, world[id])
			maps.Copy(changed, components)
			world[id] = changed
			for component := range components {
				t.sets[component]++
			}
		}
		for _, id := range line.Destroy {
			delete(world, strings.Trim(string(id), `"`))
		}
		for _, event := range line.Events {
			t.events[event.Type]++
		}
		t.last, t.worlds[*line.Frame] = *line.Frame, maps.Clone(world)
	}
	return t
}

// find returns an entity with this label at the end of a frame, and its id, or nil.
func (t trace) find(frame int, label string) (entity, string) {
	for id, e := range t.worlds[frame] {
		var debug struct{ Label string }
		if json.Unmarshal(e["DebugType"], &debug) == nil && strings.EqualFold(debug.Label, label) {
			return e, id
		}
	}
	return nil, ""
}

// position returns where the entity with this label is at the end of a frame.
func (g game) position(t trace, frame int, label string) [2]float64 {
	g.tb.Helper()
	e, _ := t.find(frame, label)
	if e == nil {
		g.tb.Fatalf("frame %d has no %s", frame, label)
	}
	return decode[struct{ Position [2]float64 }](g.tb, e["Transform"]).Position
}
