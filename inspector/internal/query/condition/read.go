package condition

import (
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A read is one thing that a condition takes from the state.
type read struct {
	component string
	fields    []string
	// presence reads true in place of the value, which then need not be unpacked.
	presence bool
	// label reads the entity's label in place of a component.
	label bool
	// nested is the path as written, if it is known to have several fields.
	nested string
}

// memberIndex finds a member by name in any letter case, or an item by number.
// A vector's parts answer to x and y, and to 0 and 1, however the game holds it.
func memberIndex(v value.Value, name string) int {
	find := func(name string) (found int) {
		found = -1
		for i := range v.Fields() {
			if own := v.NameOf(i); own == name || found < 0 && strings.EqualFold(own, name) {
				found = i
			}
		}
		return found
	}
	i := find(name)
	if alias := slices.Index([]string{"x", "y", "0", "1"}, strings.ToLower(name)); i < 0 && alias >= 0 {
		if axes, ok := v.Axes(false); ok {
			return find(axes[alias%2])
		}
	}
	return i
}

func member(v value.Value, name string) value.Value {
	if i := memberIndex(v, name); i >= 0 {
		return v.Fields()[i].Value
	}
	return value.Value{}
}

// A placement is where some fields lead within one layout.
type placement struct {
	layout *value.Layout
	// matched counts the fields that the layout has or may have, and path and shape are where they lead.
	matched int
	path    string
	shape   value.Value
	// leaf is set if they end at one, which can be read without unpacking the row.
	leaf *value.Leaf
}

func place(l *value.Layout, fields []string) placement {
	p := placement{layout: l, shape: l.Shape}
	for _, name := range fields {
		i := memberIndex(p.shape, name)
		if i < 0 {
			break
		}
		p.matched, p.path, p.shape = p.matched+1, value.Join(p.path, p.shape.NameOf(i)), p.shape.Fields()[i].Value
	}
	i := slices.IndexFunc(l.Leaves, func(leaf value.Leaf) bool { return leaf.Path == p.path })
	switch {
	case i < 0 || p.shape.IsNested():
	case p.matched == len(fields):
		p.leaf = &l.Leaves[i]
	case l.Leaves[i].Storage == value.StoreAny:
		p.matched = len(fields) // its shape varies, so only a value can tell
	}
	return p
}

// A reader is a read that is bound to one recording's layouts.
type reader struct {
	read
	places []placement
	// resource is set while the component is the world's and no entity's.
	resource bool
}

func (r *reader) concerns(l *value.Layout, lens *roles.Lens) bool {
	if r.label {
		return lens.PlayedBy(l).Has(roles.Label)
	}
	return slices.ContainsFunc(r.places, func(p placement) bool { return p.layout == l })
}

func (p *placement) table(s *tape.State) *tape.Table {
	if p.layout.Index < len(s.Tables) {
		return s.Tables[p.layout.Index]
	}
	return nil
}

// holders reports whether the world has the component, and whether any entity does.
func (r *reader) holders(s *tape.State) (world, entities bool) {
	for i := range r.places {
		if t := r.places[i].table(s); t != nil {
			for slot := range t.Present.All() {
				if slot != tape.WorldSlot {
					return world, true
				}
				world = true
			}
		}
	}
	return world, false
}

// value reads an entity, or the world if the component is a resource.
func (r *reader) value(s *tape.State, slot tape.Slot, alive bool, lens *roles.Lens) value.Value {
	if r.resource {
		slot, alive = tape.WorldSlot, true
	}
	if !alive {
		return value.Value{}
	}
	if r.label {
		return value.OfString(lens.Label(s, slot))
	}
	for i := range r.places {
		if p := &r.places[i]; p.table(s) != nil && p.table(s).Present.Has(slot) {
			return r.inRow(p, p.table(s).Row(slot))
		}
	}
	return value.Value{}
}

func (r *reader) inRow(p *placement, row value.Row) (v value.Value) {
	switch {
	case r.presence && len(r.fields) == 0:
		return value.OfBool(true)
	case p.leaf != nil:
		return p.leaf.Value(row)
	}
	v = p.layout.Unpack(row)
	for _, name := range r.fields {
		v = member(v, name)
	}
	return v
}
