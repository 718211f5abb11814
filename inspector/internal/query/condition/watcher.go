package condition

import (
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/expression"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Match is a step at which a condition became true.
type Match struct {
	Pos    tape.Pos
	System string
	// Entity is value.None for a condition about no entity, and for an event that names none.
	Entity value.ID
	// Name is what to call the entity in a sentence, or "".
	Name string
}

// A Watcher tests single steps against a condition, as for a breakpoint. It
// needs no history, so the cursor may come to a step from anywhere, and may be
// on another recording each time. It is for one goroutine.
type Watcher struct {
	condition *expression.Expression
	only      []value.ID

	recording *tape.Recording
	lens      *roles.Lens
	layouts   int // how many the readers know
	readers   []expression.Reader
	// scout finds the frame before the current one, which may be far back in a game that skips frames.
	scout *tape.Cursor
	// lookup is nil until an inferred event is asked about.
	lookup *world.Lookup

	// The step being tested:
	cursor   *tape.Cursor
	oldFrame int64
	ids      []value.ID
	events   map[value.ID][]bool
	old, now []value.Value
	existed  []bool
	// oldFacts and facts are laid out as old and now are.
	oldFacts, facts []bool
	bodies          world.Reader
}

// Watch returns a watcher. If entities are given, only they match, and a condition about no entity.
func (c *Condition) Watch(entities ...value.ID) *Watcher {
	return &Watcher{condition: c.expression, only: entities, events: map[value.ID][]bool{}}
}

// Check returns the matches of the step that the cursor is on, lowest id first. It does not move the cursor.
func (w *Watcher) Check(c *tape.Cursor) []Match {
	if !c.Placed() {
		return nil
	}
	w.bind(c)
	worldWritten := w.findResources() || w.inputChanged()
	w.oldFrame = w.frameBefore()
	w.ids = w.ids[:0]
	if w.condition.IsGeneral(w.readers) {
		w.ids = append(w.ids, value.None)
		return w.judge()
	}
	everyone := c.Step().IsFresh() || w.overlapsMayHaveChanged()
	if !everyone && (worldWritten || w.oldFrame != c.Pos().Frame) {
		w.ids = append(w.ids, value.None)
		w.readAll()
		before, after := w.scopes(0)
		everyone = w.condition.GeneralPartChanged(w.readers, before, after)
	}
	w.findCandidates(everyone)
	return w.judge()
}

// HoldsFor reports whether the condition is true of any of the entities in the cursor's step, whether or not it was before.
// One that the step destroyed is judged as it last was.
func (w *Watcher) HoldsFor(c *tape.Cursor, ids ...value.ID) bool {
	w.bind(c)
	w.findResources()
	w.noteEvents()
	w.ids = append(w.ids[:0], ids...)
	w.readAll()
	for i, id := range w.ids {
		_, after := w.scopes(i)
		if _, alive := slotOf(c.State(), id); !alive && id != value.None {
			after.Now = after.Old
		}
		if w.condition.Holds(&after) {
			return true
		}
	}
	return false
}

// bind catches up with the cursor's recording.
func (w *Watcher) bind(c *tape.Cursor) {
	w.cursor = c
	if w.recording != c.Recording() {
		w.recording, w.lens, w.layouts, w.readers, w.scout = c.Recording(), roles.NewLens(c.Recording()), 0, w.condition.Readers(), nil
		w.lookup, w.bodies = nil, world.Reader{Lens: w.lens}
	}
	w.lens.Refresh()
	layouts := w.recording.Layouts()
	for _, l := range layouts[w.layouts:] {
		for i := range w.readers {
			w.readers[i].Bind(l)
		}
	}
	w.layouts = len(layouts)
	clear(w.events)
}

// findResources tells resources from components, which only their holders can.
// It reports whether the step wrote a resource that the condition reads.
func (w *Watcher) findResources() (written bool) {
	changes := w.cursor.Step().Changes
	for i := range w.readers {
		r := &w.readers[i]
		touched := slices.ContainsFunc(changes, func(c tape.Change) bool {
			return r.Concerns(c.Layout) && c.Touches(tape.WorldSlot)
		})
		world, entities := r.Holders(w.cursor.State())
		r.Resource = (world || touched) && !entities
		written = written || touched && r.Resource
	}
	return written
}

// frameBefore returns the frame of the step before the current one, if the condition asks about frames.
func (w *Watcher) frameBefore() int64 {
	pos := w.cursor.Pos()
	if !w.condition.UsesFrame || pos.Step != 0 {
		return pos.Frame
	}
	if w.scout == nil {
		w.scout = w.recording.Cursor()
	}
	if w.scout.SeekNear(tape.Pos{Frame: pos.Frame, Step: -1}) != nil {
		return pos.Frame - 1 // the usual answer; the playing cursor will meet the failure and report it
	}
	return w.scout.Pos().Frame
}

// concerns reports whether the condition reads anything of a layout.
func (w *Watcher) concerns(l *value.Layout) bool {
	return slices.ContainsFunc(w.readers, func(r expression.Reader) bool {
		return r.Concerns(l) || r.Label && w.lens.PlayedBy(l).Has(roles.Label)
	})
}

// read reads an entity, or the world if the component is a resource.
func (w *Watcher) read(r *expression.Reader, s *tape.State, slot tape.Slot, alive bool) value.Value {
	switch {
	case r.Resource:
		return r.Value(s, tape.WorldSlot)
	case !alive:
		return value.Value{}
	case r.Label:
		return value.OfString(w.lens.Label(s, slot))
	}
	return r.Value(s, slot)
}

// findCandidates lists the entities for which the step may have made the condition true.
func (w *Watcher) findCandidates(everyone bool) {
	step, state := w.cursor.Step(), w.cursor.State()
	w.ids = w.ids[:0]
	if everyone {
		w.ids = append(w.ids, state.IDs...)
	}
	for _, life := range slices.Concat(step.Born, step.Died) {
		w.ids = append(w.ids, life.ID)
	}
	for i := range step.Changes {
		change := &step.Changes[i]
		if !w.concerns(change.Layout) {
			continue
		}
		for _, slots := range [...][]tape.Slot{change.Removed, change.Added.Slots, change.Changed.Slots} {
			for _, slot := range slots {
				w.ids = append(w.ids, state.ID(slot))
			}
		}
	}
	w.ids = slices.DeleteFunc(w.ids, func(id value.ID) bool { return id == value.None || id == value.World })
	w.noteEvents()
	if len(w.only) > 0 {
		w.ids = slices.DeleteFunc(w.ids, func(id value.ID) bool { return !slices.Contains(w.only, id) })
	}
	slices.Sort(w.ids)
	w.ids = slices.Compact(w.ids)
}

// noteEvents makes a candidate of each entity that an event of interest names, whether the game reported it or it was inferred.
func (w *Watcher) noteEvents() {
	if len(w.condition.Events) == 0 {
		return
	}
	var named []value.ID
	for e := range w.cursor.Events().All() {
		named = w.lens.Entities(named[:0], e)
		w.noteEvent(e.Layout.Name, named)
	}
	for _, inference := range w.inferred() {
		named = append(named[:0], inference.Entity)
		if inference.Other != value.None {
			named = append(named, inference.Other)
		}
		w.noteEvent(inference.Kind.String(), named)
	}
}

func (w *Watcher) noteEvent(eventType string, named []value.ID) {
	if len(named) == 0 {
		named = []value.ID{value.None}
	}
	for i, name := range w.condition.Events {
		if !strings.EqualFold(name, eventType) {
			continue
		}
		for _, id := range named {
			if w.events[id] == nil {
				w.events[id], w.ids = make([]bool, len(w.condition.Events)), append(w.ids, id)
			}
			w.events[id][i] = true
		}
	}
}

// inferred returns the step's inferences, if the condition asks about any kind that there may be.
func (w *Watcher) inferred() []world.Inference {
	if w.lookup == nil {
		kinds := slices.DeleteFunc(slices.Clone(world.InferredKinds), func(kind roles.EventKind) bool {
			return text.Match(kind.String(), w.condition.Events) < 0
		})
		if !slices.ContainsFunc(kinds, func(kind roles.EventKind) bool { return world.MayInfer(w.lens, kind) }) {
			return nil
		}
		w.lookup = world.NewLookup(w.recording, kinds...)
	}
	return w.lookup.In(w.cursor.Pos())
}

// readAll reads the candidates after the step and before it. The two states share
// their memory, so the values are taken out first and compared afterwards.
func (w *Watcher) readAll() {
	take := func(values []value.Value, s *tape.State) []value.Value {
		w.existed = w.existed[:0]
		for _, id := range w.ids {
			slot, alive := slotOf(s, id)
			w.existed = append(w.existed, alive)
			for i := range w.readers {
				values = append(values, w.read(&w.readers[i], s, slot, alive))
			}
		}
		return values
	}
	w.now, w.facts = take(w.now[:0], w.cursor.State()), w.readFacts(w.facts[:0], w.cursor.State())
	if w.cursor.Step().IsFresh() {
		w.old, w.oldFacts = append(w.old[:0], w.now...), append(w.oldFacts[:0], w.facts...)
	} else {
		w.cursor.Before(func(s *tape.State) { w.old, w.oldFacts = take(w.old[:0], s), w.readFacts(w.oldFacts[:0], s) })
	}
	w.findPresses()
}

func slotOf(s *tape.State, id value.ID) (tape.Slot, bool) {
	if id == value.None {
		return 0, false
	}
	return s.Slot(id)
}

// scopes returns what the i-th candidate looks like before the step and after it.
func (w *Watcher) scopes(i int) (before, after expression.Scope) {
	n, step := len(w.readers), w.cursor.Step()
	after = expression.Scope{
		Frame: value.OfInt(step.Frame), System: value.OfString(step.System),
		Now: w.now[i*n:][:n], Old: w.old[i*n:][:n], Events: w.events[w.ids[i]],
	}
	if w.ids[i] != value.None {
		after.ID = value.OfEntity(w.ids[i])
	}
	before = expression.Scope{ID: after.ID, Frame: value.OfInt(w.oldFrame), System: after.System, Now: after.Old, Old: after.Old}
	facts := len(w.condition.Facts)
	before.Facts, after.Facts = w.oldFacts[i*facts:][:facts], w.facts[i*facts:][:facts]
	// Beside state, the system says where a change must happen. With none, each run of it is the change.
	if n+facts == 0 {
		before.System = value.Value{}
	}
	return before, after
}

// judge returns the candidates for which the condition became true.
func (w *Watcher) judge() (matches []Match) {
	if len(w.ids) == 0 {
		return nil
	}
	w.readAll()
	step, general := w.cursor.Step(), w.condition.IsGeneral(w.readers)
	var before, after expression.Scope
	for i, id := range w.ids {
		before, after = w.scopes(i)
		_, alive := slotOf(w.cursor.State(), id)
		for j := range w.readers {
			if w.readers[j].Label && !alive {
				after.Now[j] = after.Old[j] // so that a death can be picked out by label
			}
		}
		if !w.condition.Holds(&after) {
			continue
		}
		isNew := step.IsFresh() || !general && !w.existed[i]
		if after.Occurred || (alive || general) && (isNew || !w.condition.Holds(&before)) {
			matches = append(matches, Match{Pos: step.Pos, System: step.System, Entity: id})
		}
	}
	slices.SortFunc(matches, func(a, b Match) int { return a.Entity.Compare(b.Entity) })
	w.name(matches)
	return matches
}

// name fills in the matches' names, from the state before the step for the entities that it destroyed.
func (w *Watcher) name(matches []Match) {
	var gone []*Match
	for i := range matches {
		m := &matches[i]
		if _, alive := slotOf(w.cursor.State(), m.Entity); alive {
			m.Name = w.lens.Name(w.cursor.State(), m.Entity)
		} else if m.Entity != value.None {
			gone = append(gone, m)
		}
	}
	if len(gone) > 0 {
		w.cursor.Before(func(s *tape.State) {
			for _, m := range gone {
				m.Name = w.lens.Name(s, m.Entity)
			}
		})
	}
}
