package roles

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Lens reads one recording's states and events by role. Paths are resolved
// once for each layout, so reading costs a few loads. It is for one goroutine.
type Lens struct {
	recording *tape.Recording
	revision  int
	set       map[string]string
	minAnchor bool
	hasKinds  bool
	// A game may have an Identity of its own, which means nothing here without an adapter.
	hasIdentities, hasAdapter bool
	layouts                   []*value.Layout
	fields                    [Count][]field
	formulas                  [Count]*formula // for the roles that are expressions
	played                    []Set           // by layout
	events                    []eventFields   // by layout
}

// NewLens resolves the recording's roles.
func NewLens(r *tape.Recording) *Lens {
	l := &Lens{recording: r, revision: -1}
	l.Refresh()
	return l
}

// Refresh catches up with a recording that has grown or got new roles. It is
// cheap when nothing has changed. Call it after moving a cursor.
func (l *Lens) Refresh() {
	revision := l.recording.Revision()
	if revision == l.revision {
		return
	}
	l.revision = revision
	if set := l.recording.Meta().Roles; !maps.Equal(set, l.set) {
		*l = Lens{recording: l.recording, revision: revision, set: set, minAnchor: set[Anchor] == "min"}
		l.hasKinds = slices.ContainsFunc(slices.Collect(maps.Keys(set)), IsAboutKind)
		for role := range Count {
			l.formulas[role] = newFormula(role, role.Path(set))
		}
	}
	layouts := l.recording.Layouts()
	for _, layout := range layouts[len(l.layouts):] {
		l.resolve(layout)
	}
	l.layouts = layouts
}

func (l *Lens) resolve(layout *value.Layout) {
	var played Set
	var events eventFields
	if layout.IsEvent {
		events = resolveEvent(layout)
	}
	for role := Role(0); role < Count && !layout.IsEvent; role++ {
		if f := l.formulas[role]; f != nil && f.bind(layout, played.Has(Label)) {
			played |= SetOf(role)
		}
		for rank, path := range alternatives(role.Path(l.set)) {
			if f, ok := resolvePath(layout, path, definitions[role].form); ok {
				f.rank, f.minAnchor = rank, l.minAnchor
				l.fields[role] = append(l.fields[role], f)
				slices.SortStableFunc(l.fields[role], func(a, b field) int { return a.rank - b.rank })
				played |= SetOf(role)
				if !f.dynamic {
					break
				}
			}
		}
	}
	if !layout.IsEvent && layout.Name == IdentityComponent {
		l.hasIdentities = true
		played |= SetOf(Solid) // what was found, and not declared, may be a solid
	}
	l.hasAdapter = l.hasAdapter || !layout.IsEvent && layout.Name == AdapterResource
	l.played, l.events = append(l.played, played), append(l.events, events)
}

// alternatives splits a role's setting into its paths. An expression has none.
func alternatives(setting string) (paths []string) {
	if IsExpression(setting) {
		return nil
	}
	for path := range strings.SplitSeq(setting, "|") {
		paths = append(paths, strings.TrimSpace(path))
	}
	return paths
}

func resolvePath(layout *value.Layout, path string, form form) (field, bool) {
	if rest, ok := tape.CutComponent(path, layout.Name); ok {
		return resolveField(layout, rest, form)
	}
	if rest, ok := tape.CutComponent(path, "*"); ok {
		return resolveField(layout, rest, form)
	}
	return field{}, false
}

// Fits reports whether a path within a layout could play the role.
func Fits(role Role, layout *value.Layout, path string) bool {
	f, ok := resolveField(layout, path, definitions[role].form)
	return ok && !f.dynamic
}

// Knows reports whether any component so far can play the role.
func (l *Lens) Knows(r Role) bool {
	return len(l.fields[r]) > 0 || l.formulas[r] != nil && l.formulas[r].found()
}

// Path returns the path that the role is set to.
func (l *Lens) Path(r Role) string { return r.Path(l.set) }

// Setting returns the word that one of the Settings is set to.
func (l *Lens) Setting(name string) string {
	words := Settings[name]
	return words[max(slices.Index(words, l.set[name]), 0)]
}

// PathIn returns the field that plays the role for one entity, as in "Transform.position". An expression is no field.
func (l *Lens) PathIn(r Role, s *tape.State, slot tape.Slot) (string, bool) {
	f, _ := l.find(r, s, slot)
	if f == nil {
		return "", false
	}
	return value.Join(f.layout.Name, f.path), true
}

// PlayedBy returns the roles that a component layout holds.
func (l *Lens) PlayedBy(layout *value.Layout) Set {
	if layout.Index >= len(l.played) {
		l.Refresh()
	}
	return l.played[layout.Index]
}

func (l *Lens) find(r Role, s *tape.State, slot tape.Slot) (*field, value.Row) {
	if (slot == tape.WorldSlot) != r.inResource() {
		return nil, value.Row{}
	}
	for i := range l.fields[r] {
		f := &l.fields[r][i]
		if f.layout.Index < len(s.Tables) {
			if t := s.Tables[f.layout.Index]; t != nil && t.Present.Has(slot) && (!f.dynamic || f.isIn(t.Row(slot))) {
				return f, t.Row(slot)
			}
		}
	}
	return nil, value.Row{}
}

// Vector reads a role that is a pair of numbers. Position is as the game holds it, whatever the anchor.
func (l *Lens) Vector(r Role, s *tape.State, slot tape.Slot) (Vec, bool) {
	if f, row := l.find(r, s, slot); f != nil {
		return f.vector(row)
	}
	return vectorOf(l.evaluate(r, s, slot), definitions[r].form, l.minAnchor)
}

// Number reads a role that is a number.
func (l *Lens) Number(r Role, s *tape.State, slot tape.Slot) (float64, bool) {
	if f, row := l.find(r, s, slot); f != nil {
		return f.number(row)
	}
	return l.evaluate(r, s, slot).Float()
}

// Value reads any role.
func (l *Lens) Value(r Role, s *tape.State, slot tape.Slot) value.Value {
	if f, row := l.find(r, s, slot); f != nil {
		return f.value(row)
	}
	return l.evaluate(r, s, slot)
}

// Is reads a role such as Solid: a component that is there, or a field that is true.
func (l *Lens) Is(r Role, s *tape.State, slot tape.Slot) bool {
	if f, row := l.find(r, s, slot); f != nil {
		if f.nested {
			return true
		}
		// Some ECSs make a tag of a string that is left empty.
		v := f.value(row)
		return v.Truthy() || f.path == "" && v.Kind() == value.String
	}
	return l.evaluate(r, s, slot).Truthy()
}

// A field is a path resolved against one layout.
type field struct {
	layout *value.Layout
	path   string
	form   form
	rank   int // among the role's alternatives
	leaves [2]value.Leaf
	// nested is set for an object or list; dynamic, when the path ends in or passes through a blob.
	nested, dynamic bool
	minAnchor       bool
}

func resolveField(layout *value.Layout, path string, form form) (field, bool) {
	f := field{layout: layout, path: path, form: form}
	next := 0
	part := numberLeaves(layout.Shape, &next).At(path)
	leaf := func(v value.Value) value.Leaf { return layout.Leaves[v.Bits()] }
	switch {
	case !part.Exists():
		f.dynamic = true
		return f, slices.ContainsFunc(layout.Leaves, func(leaf value.Leaf) bool {
			_, within := tape.CutComponent(path, leaf.Path)
			return leaf.Storage == value.StoreAny && (within || leaf.Path == "")
		})
	case !part.IsNested():
		f.leaves[0] = leaf(part)
		f.dynamic = leaf(part).Storage == value.StoreAny || leaf(part).Storage == value.StoreString && form < word
		if form == extent && !f.dynamic {
			f.leaves[1] = leaf(part) // one number is a square
			return f, isNumber(leaf(part))
		}
		return f, f.dynamic || form != point
	case form != point && form != extent:
		f.nested = true
		return f, true
	case part.Member("min").IsNested() && part.Member("max").IsNested():
		f.dynamic = true
		return f, true
	}
	axes, ok := part.Axes(form == extent)
	if x, y := part.Member(axes[0]), part.Member(axes[1]); ok && !x.IsNested() && !y.IsNested() {
		f.leaves, f.nested = [2]value.Leaf{leaf(x), leaf(y)}, true
		f.dynamic = f.leaves[0].Storage >= value.StoreString || f.leaves[1].Storage >= value.StoreString
		return f, f.dynamic || isNumber(f.leaves[0]) && isNumber(f.leaves[1])
	}
	return f, false
}

func isNumber(leaf value.Leaf) bool {
	return leaf.Storage >= value.StoreI32 && leaf.Storage <= value.StoreF64
}

// numberLeaves mirrors a shape with each leaf's index, so that paths are followed as they are in values.
func numberLeaves(shape value.Value, next *int) value.Value {
	if !shape.IsNested() {
		*next++
		return value.OfInt(int64(*next - 1))
	}
	fields, items := slices.Clone(shape.Fields()), make([]value.Value, len(shape.Fields()))
	for i := range fields {
		fields[i].Value = numberLeaves(fields[i].Value, next)
		items[i] = fields[i].Value
	}
	if shape.Kind() == value.List {
		return value.OfList(items...)
	}
	return value.OfObject(fields...)
}

func (f *field) value(row value.Row) value.Value {
	if !f.dynamic && !f.nested {
		return f.leaves[0].Value(row)
	}
	v := f.layout.Unpack(row).At(f.path)
	if f.dynamic && f.form < word {
		return respell(v, f.form) // for a role that was set after the trace was read
	}
	return v
}

// isIn reports whether a row has the field, which for one in a blob differs from row to row.
func (f *field) isIn(row value.Row) bool {
	if f.form == point || f.form == extent {
		_, ok := f.vector(row)
		return ok
	}
	return f.value(row).Exists()
}

func (f *field) number(row value.Row) (float64, bool) {
	if f.dynamic || f.nested {
		return f.value(row).Float()
	}
	return f.leaves[0].Float(row)
}

func (f *field) vector(row value.Row) (Vec, bool) {
	if f.dynamic {
		return vectorOf(f.value(row), f.form, f.minAnchor)
	}
	if f.leaves[0].Storage == value.StoreF32 && f.leaves[1].Storage == value.StoreF32 {
		return Vec{X: float64(math.Float32frombits(row.Words[f.leaves[0].At])), Y: float64(math.Float32frombits(row.Words[f.leaves[1].At]))}, true
	}
	x, okX := f.leaves[0].Float(row)
	y, okY := f.leaves[1].Float(row)
	return Vec{X: x, Y: y}, okX && okY
}

func vectorOf(v value.Value, form form, minAnchor bool) (Vec, bool) {
	if side, ok := v.Float(); ok && form == extent {
		return Vec{X: side, Y: side}, true
	}
	axes, ok := v.Axes(form == extent)
	if !ok {
		return ofCorners(v, form, minAnchor)
	}
	x, okX := v.Member(axes[0]).Float()
	y, okY := v.Member(axes[1]).Float()
	return Vec{X: x, Y: y}, okX && okY
}

// ofCorners reads a rectangle that is given by two corners, as Go's image.Rectangle is. As a point, it is where the anchor says.
func ofCorners(v value.Value, form form, minAnchor bool) (Vec, bool) {
	left, top, okMin := v.Member("min").Vector()
	right, bottom, okMax := v.Member("max").Vector()
	switch {
	case !okMin || !okMax:
		return Vec{}, false
	case form == extent:
		return Vec{X: right - left, Y: bottom - top}, true
	case minAnchor:
		return Vec{X: left, Y: top}, true
	}
	return Vec{X: (left + right) / 2, Y: (top + bottom) / 2}, true
}
