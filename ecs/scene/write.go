package scene

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/hitstop-go/hitstop/ecs"
)

// Script is what a scene holds besides the world.
type Script struct {
	// About is an optional line of description.
	About string
	// Frames is how long the scene should run.
	Frames int64
	// Inputs has one item for each frame, starting with the scene's frame 1.
	Inputs []ecs.Input
}

// Format writes a world that is between frames as a scene. Parsing the result gives
// the same ids and values, bit for bit except that all NaNs become one, at frame 0.
// It fails on a value that [Parse] would refuse or that JSON cannot hold, such as a func.
func Format(w *ecs.World, script Script) ([]byte, error) {
	if w.Counters().NextSystem != 0 {
		return nil, errors.New("a scene starts between frames, and the world is in the middle of one")
	}
	return format(w, script)
}

func format(w *ecs.World, script Script) ([]byte, error) {
	entities := slices.DeleteFunc(slices.Clone(w.Slots()), func(e ecs.Entity) bool { return e == 0 })
	if len(entities) > maxEntities || len(entities) > 0 && entities[len(entities)-1].Slot() > maxSlot {
		return nil, fmt.Errorf("the world is over a scene's limit of %d entities", maxEntities)
	}
	slices.Sort(entities)
	out := &writer{world: w}
	out.header(script)
	out.switches()
	out.counters(entities)
	out.resources()
	out.entities(entities)
	out.inputs(script.Inputs)
	out.raw("\n}\n")
	if out.err != nil {
		return nil, out.err
	}
	return out.out, nil
}

type writer struct {
	encoder
	world *ecs.World
}

func (w *writer) header(script Script) {
	w.raw("{\n  ")
	if script.About != "" {
		w.raw(`"about": `)
		w.quoted(script.About)
		w.raw(",\n  ")
	}
	w.raw(`"tickRate": `)
	w.float(w.world.TickRate(), 64)
	w.printf(`, "frames": %d, "seed": %d`, script.Frames, w.world.Seed())
}

// section writes a member of the scene on a line of its own, unless body writes nothing.
func (w *writer) section(name, open, end string, body func(start int)) {
	before := len(w.out)
	w.printf(",\n  %q: %s", name, open)
	start := len(w.out)
	if body(start); len(w.out) == start {
		w.out = w.out[:before]
		return
	}
	w.raw(end)
}

func (w *writer) switches() {
	w.section("rules", "{", "}", func(start int) {
		for _, rule := range w.world.Rules() {
			w.key(start, rule.Name())
			w.printf("%t", rule.On())
		}
	})
	w.section("disable", "[", "]", func(start int) {
		for _, system := range w.world.Systems() {
			if !w.world.SystemEnabled(system.Name) {
				w.comma(start)
				w.quoted(system.Name)
			}
		}
	})
}

func (w *writer) counters(entities []ecs.Entity) {
	c := w.world.Counters()
	if c.LastEntity != highest(entities) {
		w.printf(",\n  \"lastEntity\": %d", c.LastEntity)
	}
	if c.LastEvent != 0 {
		w.printf(",\n  \"lastEvent\": %d", c.LastEvent)
	}
}

func highest(sorted []ecs.Entity) ecs.Entity {
	if len(sorted) == 0 {
		return 0
	}
	return sorted[len(sorted)-1]
}

func (w *writer) resources() {
	w.section("resources", "{", "}", func(start int) {
		for _, r := range w.world.Resources() {
			if initial := r.Default(); !same(r.Value(), initial) {
				w.member(start, r.Name(), r.Value(), initial)
			}
		}
	})
}

// member writes a component or a resource.
func (w *writer) member(start int, name string, value, initial reflect.Value) {
	if w.err != nil {
		return
	}
	w.fail(validate(value))
	w.key(start, name)
	if w.value(value, initial); w.err != nil {
		w.err = fmt.Errorf("%s: %w", name, w.err)
	}
}

// line starts an item of a list that has one item a line.
func (w *writer) line(start int) {
	if len(w.out) > start {
		w.raw(",")
	}
	w.raw("\n    ")
}

func (w *writer) entities(entities []ecs.Entity) {
	columns := w.world.Columns()
	defaults := make([]reflect.Value, len(columns))
	for c, column := range columns {
		defaults[c] = column.Default()
	}
	needIDs := highest(entities) != ecs.Entity(len(entities))
	w.raw(",\n  \"entities\": [")
	listStart := len(w.out)
	for i := 0; i < len(entities) && w.err == nil; i++ {
		e := entities[i]
		w.line(listStart)
		w.raw("{")
		start := len(w.out)
		if needIDs {
			w.printf(`"id": %d`, e)
		}
		for c, column := range columns {
			if column.Has(e) {
				w.member(start, column.Name(), column.Read(e), defaults[c])
			}
		}
		if w.raw("}"); w.err != nil {
			w.err = fmt.Errorf("entity %d: %w", e, w.err)
		}
	}
	w.raw("\n  ]")
}

func (w *writer) inputs(inputs []ecs.Input) {
	w.section("inputs", "[", "\n  ]", func(start int) {
		for from, to := 0, 0; from < len(inputs); from = to {
			input := inputs[from]
			for to < len(inputs) && moveBits(inputs[to]) == moveBits(input) && inputs[to].Fire == input.Fire && inputs[to].Pause == input.Pause {
				to++
			}
			if moveBits(input) != 0 || input.Fire || input.Pause {
				w.line(start)
				w.input(from+1, to, input)
			}
		}
	})
}

func (w *writer) input(from, to int, input ecs.Input) {
	w.printf(`{"from": %d, "to": %d`, from, to)
	if moveBits(input) != 0 {
		w.raw(`, "move": `)
		w.whole(reflect.ValueOf(&input.Move).Elem())
	}
	if input.Fire {
		w.raw(`, "fire": true`)
	}
	if input.Pause {
		w.raw(`, "pause": true`)
	}
	w.raw("}")
}

func moveBits(input ecs.Input) uint64 {
	return uint64(math.Float32bits(input.Move[0]))<<32 | uint64(math.Float32bits(input.Move[1]))
}
