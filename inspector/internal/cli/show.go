package cli

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

const atUsage = "the moment `POS`: 12 is the end of frame 12, 12:Collision is just after that system; also start and end"

func (in *invocation) showCommand() *cobra.Command {
	var at, entity string
	cmd := &cobra.Command{
		Use:     "show FILE --at POS",
		Short:   "Print the state at a moment, and the frame's events so far",
		Example: in.examples("show demo --at 40", "show game.hsr --at 12:Collision --entity player", "show game.jsonl --at end --json"),
		Args:    takes("FILE"), PreRunE: needs("at"),
		RunE: interruptible(func(ctx context.Context, args []string) error {
			return in.withFile(ctx, args[0], func(f *input) error { return in.show(ctx, f, at, entity) })
		}),
	}
	cmd.Flags().StringVar(&at, "at", "", atUsage)
	cmd.Flags().StringVar(&entity, "entity", "", "only `ENTITY`, an id or a label, and the events that name it")
	in.readsFiles(cmd)
	return cmd
}

// A moment is what show prints.
type moment struct {
	*tape.Cursor
	lens *roles.Lens
	// only holds the entities that were asked for, in order, and is nil if all were.
	only []value.ID
	// inferred lists the events that the game did not report, but were worked out.
	inferred []query.Event
}

func (in *invocation) show(ctx context.Context, f *input, at, entity string) error {
	c, err := f.Seek(at)
	if err != nil {
		return err
	}
	m := moment{Cursor: c, lens: f.Ask().Lens()}
	if entity != "" {
		if m.only, err = query.NamedAt(ctx, c, entity); err != nil {
			return err
		}
	}
	if c.Frame() == c.Pos().Frame {
		if m.inferred, err = f.Ask().Inferred(c.Pos()); err != nil {
			return err
		}
		m.inferred = slices.DeleteFunc(m.inferred, func(e query.Event) bool { return m.only != nil && !slices.ContainsFunc(e.Entities, m.wants) })
	}
	if in.json {
		in.showJSON(m)
	} else {
		in.showText(m)
	}
	return c.Err()
}

func (m moment) entities() (slots []tape.Slot) {
	if m.only == nil {
		return m.State().Entities()
	}
	for _, id := range m.only {
		if slot, alive := m.State().Slot(id); alive {
			slots = append(slots, slot)
		}
	}
	return slots
}

func (m moment) wants(id value.ID) bool {
	_, found := slices.BinarySearchFunc(m.only, id, value.ID.Compare)
	return found
}

func (m moment) events() iter.Seq2[string, tape.Event] {
	return func(yield func(string, tape.Event) bool) {
		var room [4]value.ID
		for system, event := range query.EventsSoFar(m.Cursor) {
			wanted := m.only == nil || slices.ContainsFunc(m.lens.Entities(room[:0], event), m.wants)
			if wanted && !yield(system, event) {
				return
			}
		}
	}
}

func (in *invocation) showJSON(m moment) {
	state := m.State()
	fmt.Fprintf(in.out, `{"frame":%d,"system":%s,"entities":[`, m.Frame(), value.OfString(m.Step().System).AppendJSON(nil))
	list := jsonList{out: in.out}
	for _, slot := range m.entities() {
		list.add(value.OfObject(member("id", value.OfEntity(state.IDs[slot])),
			member("label", value.OfString(m.lens.Label(state, slot))), member("components", state.Components(slot))))
	}
	fmt.Fprintf(in.out, "],\n"+`"resources":%s,`+"\n"+`"events":[`, state.Components(tape.WorldSlot).AppendJSON(nil))
	list = jsonList{out: in.out}
	for system, event := range m.events() {
		list.add(value.OfObject(append([]value.Field{
			member("id", value.OfEvent(event.ID())), member("type", value.OfString(event.Layout.Name)),
			member("system", value.OfString(system)), member("cause", value.OfEvent(event.Cause())),
		}, event.Fields().Fields()...)...))
	}
	fmt.Fprint(in.out, "],\n"+`"inferred":[`)
	list = jsonList{out: in.out}
	for _, event := range m.inferred {
		list.add(event.Object(false))
	}
	fmt.Fprintln(in.out, "]}")
}

func (in *invocation) showText(m moment) {
	state, when := m.State(), "at its end"
	if query.MomentText(m.Cursor) != fmt.Sprint(m.Frame()) {
		when = "just after " + text.Clean(m.Step().System)
	}
	fmt.Fprintf(in.out, "Frame %d, %s: %s\n", m.Frame(), when, text.Count(state.Len(), "entity"))
	slots := m.entities()
	for _, slot := range slots {
		name := text.Clean(m.lens.Label(state, slot))
		if name == "" {
			name = "(" + m.lens.Describe(state, slot) + ", inferred)"
		}
		in.section(value.OfEntity(state.IDs[slot]).String()+" "+name, m.componentRows(slot))
	}
	if m.only == nil {
		if resources := m.componentRows(tape.WorldSlot); len(resources) > 0 {
			in.section("Resources", resources)
		}
	} else if len(slots) == 0 {
		fmt.Fprintln(in.out, "\nThat entity was destroyed earlier in this frame.")
	}
	in.showEvents(m)
	var inferred table
	for _, event := range m.inferred {
		inferred.add("by "+event.System, event.Description)
	}
	if len(inferred) > 0 {
		in.section("Inferred", inferred)
	}
}

func (in *invocation) section(title string, rows table) {
	fmt.Fprintf(in.out, "\n%s\n", title)
	rows.print(in.out, "  ")
}

func (m moment) componentRows(slot tape.Slot) (rows table) {
	for _, component := range m.State().Components(slot).Fields() {
		if slot != tape.WorldSlot || !isBookkeeping(m.Recording().Meta().Game, component.Name) {
			rows.add(component.Name, fieldsText(component.Value, value.Value.String))
		}
	}
	return rows
}

// showEvents aligns a page at a time, so that a busy frame's events are never all held.
func (in *invocation) showEvents(m moment) {
	const pageRows = 1000
	var rows table
	started := false
	for system, event := range m.events() {
		kind := m.lens.Kind(event)
		if kind == roles.Source {
			continue
		}
		fields := fieldsText(event.Fields(), func(v value.Value) string {
			if encoded, ok := v.Text(); ok && kind == roles.Picture {
				return query.PictureSize(encoded)
			}
			if id, _ := v.ID(); v.Kind() == value.Entity {
				return m.lens.Name(m.State(), id)
			}
			return v.String()
		})
		if event.Cause() != 0 {
			fields += "  <- event " + event.Cause().String()
		}
		rows.add(event.ID().String(), event.Layout.Name, "by "+system, fields)
		if !started {
			started = true
			in.section("Events", nil)
		}
		if len(rows) == pageRows {
			rows.print(in.out, "  ")
			rows = rows[:0]
		}
	}
	rows.print(in.out, "  ")
}
