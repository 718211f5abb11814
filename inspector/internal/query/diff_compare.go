package query

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A family is the layouts that one component has on each side.
type family struct {
	name    string // in lower case
	layouts [2][]*value.Layout
}

// isBookkeeping is true of the resources that Hitstop itself keeps about a run. A game with no ecs may have its own of those names.
func (c *comparer) isBookkeeping(id value.ID, f *family) bool {
	return id == value.World && c.onECS && (f.name == setupResource || f.name == countersResource)
}

// setupFields say how a run was started, which is worth a note but is no difference.
var setupFields = []string{"seed", "laterSeeds", "rules", "disabled"}

// ownSetup returns what a game has put in the resource Setup for itself.
func ownSetup(t *tape.Table) value.Value {
	if t == nil {
		return value.OfObject()
	}
	setup := t.Value(tape.WorldSlot)
	if setup.Kind() != value.Object {
		return setup
	}
	return value.OfObject(slices.DeleteFunc(slices.Clone(setup.Fields()), func(f value.Field) bool { return text.Match(f.Name, setupFields) >= 0 })...)
}

// table returns where one side keeps the component for a slot, or nil.
func (f *family) table(side int, s *tape.State, slot tape.Slot) *tape.Table {
	for _, l := range f.layouts[side] {
		if l.Index < len(s.Tables) && s.Tables[l.Index] != nil && s.Tables[l.Index].Present.Has(slot) {
			return s.Tables[l.Index]
		}
	}
	return nil
}

type write struct {
	id value.ID
	// family is nil for a birth or death, which concerns every component.
	family *family
}

// A comparer compares two states, looking only at what was written since they last agreed.
type comparer struct {
	ignoreNotes bool
	onECS       bool
	tolerance   float64
	sides       [2]*side
	states      [2]*tape.State

	written      []write
	setupWritten bool

	known    [2]int // how many of each side's layouts have a family
	byName   map[string]*family
	byLayout map[*value.Layout]*family
	twins    map[[2]*value.Layout]bool
	events   [2][]tape.Event
}

func newComparer(options DiffOptions, a, b *side) comparer {
	return comparer{
		tolerance: options.Tolerance, ignoreNotes: options.IgnoreNotes, sides: [2]*side{a, b},
		onECS:  a.cursor.Recording().Meta().Game != "" || b.cursor.Recording().Meta().Game != "",
		byName: map[string]*family{}, byLayout: map[*value.Layout]*family{}, twins: map[[2]*value.Layout]bool{},
	}
}

// learnLayouts catches up with recordings that have grown.
func (c *comparer) learnLayouts() {
	for i, s := range c.sides {
		layouts := s.cursor.Recording().Layouts()
		for _, l := range layouts[c.known[i]:] {
			if l.IsEvent {
				continue
			}
			name := strings.ToLower(l.Name)
			f := cmp.Or(c.byName[name], &family{name: name})
			f.layouts[i] = append(f.layouts[i], l)
			c.byName[name], c.byLayout[l] = f, f
		}
		c.known[i] = len(layouts)
	}
}

// note remembers what a step wrote, given the state after it.
func (c *comparer) note(step *tape.Step, s *tape.State) {
	c.learnLayouts()
	for _, lives := range [...][]tape.Life{step.Died, step.Born} {
		for _, life := range lives {
			c.written = append(c.written, write{id: life.ID})
		}
	}
	for i := range step.Changes {
		change := &step.Changes[i]
		f := c.byLayout[change.Layout]
		c.setupWritten = c.setupWritten || f.name == setupResource
		for _, slots := range [...][]tape.Slot{change.Removed, change.Added.Slots, change.Changed.Slots} {
			for _, slot := range slots {
				c.written = append(c.written, write{s.ID(slot), f})
			}
		}
	}
}

func (c *comparer) forget() { c.written, c.setupWritten = c.written[:0], false }

// stateDifference compares what was written, or else everything.
func (c *comparer) stateDifference(whole bool) *Difference {
	c.learnLayouts()
	if whole {
		for _, s := range c.states {
			for _, id := range s.IDs {
				c.written = append(c.written, write{id: id})
			}
		}
	}
	var first *Difference
	for _, w := range c.written {
		if w.id == value.None || first != nil && !namedBefore(w.id, first.Entity) {
			continue
		}
		if c.writeDifference(w) != nil {
			// Which of an entity's components is named must not depend on the order of writes.
			first = c.writeDifference(write{id: w.id})
		}
	}
	if controls := c.byName[controlsResource]; first != nil && controls != nil {
		if d := c.writeDifference(write{value.World, controls}); d != nil && d.A.Exists() && d.B.Exists() {
			d.Kind = DifferentInput
			return d
		}
	}
	return first
}

// namedBefore orders entities by id, with the resources last.
func namedBefore(a, b value.ID) bool {
	return a != value.World && (b == value.World || a.Compare(b) < 0)
}

func (c *comparer) writeDifference(w write) *Difference {
	slotA, inA := c.states[0].Slot(w.id)
	slotB, inB := c.states[1].Slot(w.id)
	slots := [2]tape.Slot{slotA, slotB}
	switch {
	case !inA && !inB:
		return nil
	case !inB:
		return c.about(w.id, "", c.states[0].Components(slotA), value.Value{})
	case !inA:
		return c.about(w.id, "", value.Value{}, c.states[1].Components(slotB))
	case w.family != nil:
		return c.componentDifference(w.id, slots, w.family)
	}
	for i, s := range c.states {
		for t := range s.TablesOf(slots[i]) {
			if d := c.componentDifference(w.id, slots, c.byLayout[t.Layout]); d != nil {
				return d
			}
		}
	}
	return nil
}

func (c *comparer) componentDifference(id value.ID, slots [2]tape.Slot, f *family) *Difference {
	a, b := f.table(0, c.states[0], slots[0]), f.table(1, c.states[1], slots[1])
	switch {
	case a == nil && b == nil || c.isBookkeeping(id, f):
		return nil
	case id == value.World && f.name == adapterResource && (a == nil || a.Value(slots[0]).Member("version").Exists()):
		return nil // it names the engine's version, and an upgrade is no difference until the game plays differently
	case id == value.World && f.name == setupResource:
		return c.fieldDifference(id, cmp.Or(a, b).Layout.Name, ownSetup(a), ownSetup(b))
	case b == nil:
		return c.about(id, a.Layout.Name, a.Value(slots[0]), value.Value{})
	case a == nil:
		return c.about(id, b.Layout.Name, value.Value{}, b.Value(slots[1]))
	case c.sameBits(a.Layout, b.Layout, a.Row(slots[0]), b.Row(slots[1])):
		return nil
	}
	return c.fieldDifference(id, a.Layout.Name, a.Value(slots[0]), b.Value(slots[1]))
}

// sameBits is the quick way to tell that two rows agree.
func (c *comparer) sameBits(a, b *value.Layout, x, y value.Row) bool {
	skip := 0
	if a.IsEvent {
		skip = value.EventWords
	}
	if !slices.Equal(x.Words[skip:], y.Words[skip:]) || !slices.Equal(x.Blobs, y.Blobs) {
		return false
	}
	pair := [2]*value.Layout{a, b}
	twins, known := c.twins[pair]
	if !known {
		twins = value.Equal(a.Shape, b.Shape) && slices.Equal(a.Leaves, b.Leaves)
		c.twins[pair] = twins
	}
	return twins
}

func (c *comparer) fieldDifference(id value.ID, name string, a, b value.Value) *Difference {
	if _, differs := value.Difference(a, b, c.tolerance); !differs {
		return nil
	}
	a, b = withoutCauses(a, b), withoutCauses(b, a)
	path, differs := value.Difference(a, b, c.tolerance)
	if !differs {
		return nil
	}
	return c.about(id, value.Join(name, path), a.At(path), b.At(path))
}

// withoutCauses leaves out of v whatever refers to an event there or in its counterpart.
func withoutCauses(v, counterpart value.Value) value.Value {
	if v.Kind() == value.Event || counterpart.Kind() == value.Event {
		return value.Value{}
	}
	if !v.IsNested() {
		return v
	}
	var members []value.Field
	var items []value.Value
	for i, f := range v.Fields() {
		kept := withoutCauses(f.Value, counterpart.Member(v.NameOf(i)))
		items = append(items, kept)
		if kept.Exists() {
			members = append(members, value.Field{Name: f.Name, Value: kept})
		}
	}
	if v.Kind() == value.List {
		return value.OfList(items...)
	}
	return value.OfObject(members...)
}

// eventDifference compares the events of the steps just taken. When those are
// several systems, their order may differ, so only events of one type keep theirs.
func (c *comparer) eventDifference(byType bool) *Difference {
	for i, s := range c.sides {
		c.events[i] = c.events[i][:0]
		for _, list := range s.events {
			c.events[i] = slices.AppendSeq(c.events[i], list.All())
		}
		c.events[i] = slices.DeleteFunc(c.events[i], func(e tape.Event) bool { return c.ignores(s.lens.Kind(e)) })
		if byType {
			slices.SortStableFunc(c.events[i], func(a, b tape.Event) int {
				return strings.Compare(strings.ToLower(a.Layout.Name), strings.ToLower(b.Layout.Name))
			})
		}
	}
	a, b := c.events[0], c.events[1]
	if slices.EqualFunc(a, b, c.sameEvent) {
		return nil
	}
	sortContacts(a)
	sortContacts(b)
	for len(a) > 0 && len(b) > 0 && c.sameEvent(a[0], b[0]) {
		a, b = a[1:], b[1:]
	}
	switch {
	case len(a)+len(b) == 0:
		return nil
	case len(b) == 0 || len(a) > len(b) && c.hasEvent(a[1:], b[0]):
		return c.aboutEvent(0, a[0], &Difference{Field: a[0].Layout.Name, A: a[0].Fields()})
	case len(a) == 0 || len(b) > len(a) && c.hasEvent(b[1:], a[0]):
		return c.aboutEvent(1, b[0], &Difference{Field: b[0].Layout.Name, B: b[0].Fields()})
	case !strings.EqualFold(a[0].Layout.Name, b[0].Layout.Name):
		return c.aboutEvent(0, a[0], &Difference{
			Field: value.Join(a[0].Layout.Name, "type"), A: value.OfString(a[0].Layout.Name), B: value.OfString(b[0].Layout.Name),
		})
	}
	return c.aboutEvent(0, a[0], c.fieldDifference(value.None, a[0].Layout.Name, comparedFields(a[0]), comparedFields(b[0])))
}

// ignores is true of events that differ between runs of the same game.
func (c *comparer) ignores(kind roles.EventKind) bool {
	return kind == roles.Picture || kind == roles.Source || c.ignoreNotes && (kind == roles.Draw || kind == roles.Log)
}

// withoutPlace leaves out the line of code that an event came from, which any fix may move, and a crash's stack, which holds addresses.
func withoutPlace(e tape.Event) value.Value {
	return value.OfObject(slices.DeleteFunc(slices.Clone(e.Fields().Fields()), func(f value.Field) bool {
		if f.Name == "stack" && strings.EqualFold(e.Layout.Name, roles.PanicEvent) {
			return true
		}
		return f.Value.Kind() == value.String && (f.Name == "source" || f.Name == "code") && codePlace.MatchString(f.Value.String())
	})...)
}

var codePlace = regexp.MustCompile(`:\d+"$`)

func (c *comparer) hasEvent(events []tape.Event, e tape.Event) bool {
	return slices.ContainsFunc(events, func(other tape.Event) bool { return c.sameEvent(other, e) })
}

func (c *comparer) sameEvent(a, b tape.Event) bool {
	return strings.EqualFold(a.Layout.Name, b.Layout.Name) &&
		(c.sameBits(a.Layout, b.Layout, a.Row, b.Row) || c.fieldDifference(value.None, "", comparedFields(a), comparedFields(b)) == nil)
}
