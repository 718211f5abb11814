package trace

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Beyond these a step goes on in another line, so that no line comes near the reader's limits.
const (
	lineBytes = 4 << 20
	mostPins  = 50_000
)

// Export writes some frames of a recording as a trace.
func Export(ctx context.Context, out io.Writer, r *tape.Recording, frames tape.Range, progress tape.Progress) error {
	excerpt, err := tape.NewExcerpt(r, frames)
	if err != nil {
		return err
	}
	layouts := r.Layouts()
	w := &exporter{out: bufio.NewWriterSize(out, 1<<20), written: map[value.ID][]string{}, rivals: rivalsOf(layouts)}
	if err := w.header(excerpt, layouts); err != nil {
		return err
	}
	if err := excerpt.Feed(ctx, w, progress); err != nil {
		return err
	}
	return w.out.Flush()
}

type exporter struct {
	out *bufio.Writer
	// written holds the components of each entity as the trace has them, so that a fresh state can cancel the rest.
	written map[value.ID][]string
	rivals  [][]variant // by layout
	// inexact is set where the header could not declare the types that "exact" refers to.
	inexact bool

	line    []byte
	exact   []value.Value // of this line
	emitted int64         // events in this line
	frame   int64
	system  string
	section string
	err     error
}

func (w *exporter) header(excerpt *tape.Excerpt, layouts []*value.Layout) error {
	type declared struct {
		Name  jsontree.Text `json:"name"`
		Event bool          `json:"event,omitempty"`
		Shape value.Value   `json:"shape"`
	}
	header := struct {
		Trace int `json:"trace"`
		tape.Meta
		Types   []declared     `json:"types"`
		Records []tape.Foreign `json:"records,omitempty"`
	}{Version, excerpt.Meta, []declared{}, excerpt.Foreign}
	header.TickRate = max(header.TickRate, 0)
	for _, l := range layouts {
		header.Types = append(header.Types, declared{jsontree.Text(l.Name), l.IsEvent, l.Shape})
	}
	return json.NewEncoder(w.out).Encode(header)
}

func (w *exporter) begin(frame int64, system string, nanos int64) {
	repeats := frame == w.frame && system == w.system
	w.frame, w.system = frame, system
	w.startLine()
	if nanos > 0 || repeats {
		w.line = strconv.AppendInt(append(w.line, `,"ns":`...), nanos, 10)
	}
}

func (w *exporter) startLine() {
	w.line = strconv.AppendInt(append(w.line[:0], `{"frame":`...), w.frame, 10)
	w.line = jsontree.AppendQuoted(append(w.line, `,"system":`...), w.system)
}

func (w *exporter) closeSection() {
	if w.section == "destroy" || w.section == "events" {
		w.line = append(w.line, ']')
	} else if w.section != "" {
		w.line = append(w.line, '}')
	}
	w.section = ""
}

func (w *exporter) endLine() error {
	w.closeSection()
	if len(w.exact) > 0 {
		w.line = value.OfList(w.exact...).AppendJSON(append(w.line, `,"exact":`...))
	}
	w.exact, w.emitted = w.exact[:0], 0
	if w.err == nil && (len(w.line) >= MaxLineBytes || len(w.line) > 2*jsontree.MaxNodes && bytes.Count(w.line, []byte(",")) > jsontree.MaxNodes/2) {
		w.refuse("large")
	}
	if w.err == nil {
		_, w.err = w.out.Write(append(w.line, "}\n"...))
	}
	return w.err
}

// refuse stops short of writing what could not be read back.
func (w *exporter) refuse(how string) {
	w.err = cmp.Or(w.err, fmt.Errorf("frame %d has a value that is too %s for a trace; write a recording instead", w.frame, how))
}

func (w *exporter) continueOnNewLine() {
	_ = w.endLine() // kept in w.err
	w.startLine()
	w.line = append(w.line, `,"continues":true`...)
}

// item starts the next item of a section.
func (w *exporter) item(section string, opener byte) {
	if len(w.line) > lineBytes || len(w.exact) > mostPins {
		w.continueOnNewLine()
	}
	if section == w.section {
		w.line = append(w.line, ',')
		return
	}
	w.closeSection()
	w.section = section
	w.line = append(jsontree.AppendQuoted(append(w.line, ','), section), ':', opener)
}

func (w *exporter) member(section, key string, v value.Value) {
	w.item(section, '{')
	w.line = v.AppendJSON(append(jsontree.AppendQuoted(w.line, key), ':'))
}

func (w *exporter) set(id value.ID, slot tape.Slot, tables []*tape.Table) {
	names, components := w.written[id], make([]value.Field, len(tables))
	for i, t := range tables {
		components[i] = value.Field{Name: t.Layout.Name, Value: t.Value(slot)}
		if !slices.Contains(names, t.Layout.Name) {
			names = append(names, t.Layout.Name)
		}
	}
	w.written[id] = names
	if id != value.World {
		w.member("set", id.String(), value.OfObject(components...))
	}
	for i, c := range components {
		owner := value.Field{Name: "entity", Value: value.OfEntity(id)}
		if id == value.World {
			w.member("resources", c.Name, c.Value)
			owner = value.Field{}
		}
		w.pin(owner, tables[i].Layout, c.Value)
	}
}

// removeStale removes the components that the trace has and the state does not.
func (w *exporter) removeStale(state *tape.State, slot tape.Slot) {
	id := state.IDs[slot]
	var gone []value.Value
	w.written[id] = slices.DeleteFunc(w.written[id], func(name string) bool {
		for t := range state.TablesOf(slot) {
			if text.SameName(t.Layout.Name, name) {
				return false
			}
		}
		if id == value.World {
			w.member("resources", name, value.OfNull())
		} else {
			gone = append(gone, value.OfString(name))
		}
		return true
	})
	if len(gone) > 0 {
		w.member("remove", id.String(), value.OfList(gone...))
	}
}

func (w *exporter) destroy(id value.ID) {
	w.item("destroy", '[')
	w.line = jsontree.AppendQuoted(w.line, id.String())
	delete(w.written, id)
}

func (w *exporter) WriteState(frame int64, system string, state *tape.State) error {
	w.begin(frame, system, 0)
	for _, id := range slices.Sorted(maps.Keys(w.written)) {
		if _, alive := state.Slot(id); !alive {
			w.destroy(id)
		}
	}
	w.set(value.World, tape.WorldSlot, slices.Collect(state.TablesOf(tape.WorldSlot)))
	w.removeStale(state, tape.WorldSlot)
	entities := state.Entities()
	for _, slot := range entities {
		w.set(state.IDs[slot], slot, slices.Collect(state.TablesOf(slot)))
	}
	for _, slot := range entities {
		w.removeStale(state, slot)
	}
	return w.endLine()
}

func (w *exporter) WriteStep(c *tape.Cursor) error {
	step, state := c.Step(), c.State()
	w.begin(step.Frame, step.System, step.Nanos)
	reborn := false
	for _, life := range step.Died {
		_, alive := state.Slot(life.ID)
		reborn = reborn || alive
		w.destroy(life.ID)
	}
	if reborn {
		w.continueOnNewLine() // within one line, destroy comes after set
	}
	var touched, bereft tape.Bits
	for _, life := range step.Born {
		touched.Add(life.Slot)
	}
	for i := range step.Changes {
		for _, slot := range slices.Concat(step.Changes[i].Added.Slots, step.Changes[i].Changed.Slots) {
			touched.Add(slot)
		}
		for _, slot := range step.Changes[i].Removed {
			if state.ID(slot) != value.None {
				bereft.Add(slot)
			}
		}
	}
	for slot := range touched.All() {
		w.set(state.IDs[slot], slot, writtenBy(step, state, slot))
		if slot == tape.WorldSlot {
			w.removeStale(state, slot)
		}
	}
	for slot := range bereft.All() {
		w.removeStale(state, slot)
	}
	for event := range c.Events().All() {
		w.event(event)
	}
	return w.endLine()
}

func writtenBy(step *tape.Step, state *tape.State, slot tape.Slot) (tables []*tape.Table) {
	for i := range step.Changes {
		change := &step.Changes[i]
		if t := state.Tables[change.Layout.Index]; t.Present.Has(slot) && change.Touches(slot) {
			tables = append(tables, t)
		}
	}
	return tables
}

func (w *exporter) event(e tape.Event) {
	fields := []value.Field{{Name: "id", Value: value.OfEvent(e.ID())}, {Name: "type", Value: value.OfString(e.Layout.Name)}}
	if e.Cause() != 0 {
		fields = append(fields, value.Field{Name: "cause", Value: value.OfEvent(e.Cause())})
	}
	own := e.Fields()
	w.item("events", '[')
	w.line = value.OfObject(append(fields, own.Fields()...)...).AppendJSON(w.line)
	w.pin(value.Field{Name: "event", Value: value.OfInt(w.emitted)}, e.Layout, own)
	w.emitted++
}
