package expression

import (
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Read is one thing that an expression takes from the state.
type Read struct {
	Component string
	Fields    []string
	// Label reads the entity's label in place of a component.
	Label bool
	// Optional is set if the expression provides for its being missing, as has() and ?? do.
	Optional bool
	// Numeric is set if the expression uses it as a number or a vector.
	Numeric bool

	// presence reads true in place of the value, which then need not be unpacked.
	presence bool
	sort     sort
	isObject bool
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
	if i < 0 && v.Kind() == value.List && strings.EqualFold(name, "z") {
		return find("2")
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

// A Reader is a Read that is bound to one recording's layouts.
type Reader struct {
	Read
	// Resource is for its user to set while the component is the world's and no entity's.
	Resource bool
	places   []placement
}

// Readers makes a reader for each of the expression's reads.
func (e *Expression) Readers() []Reader {
	readers := make([]Reader, len(e.Reads))
	for i, r := range e.Reads {
		readers[i].Read = r
	}
	return readers
}

// Bind shows the reader a new layout.
func (r *Reader) Bind(l *value.Layout) {
	if !r.Label && !l.IsEvent && strings.EqualFold(l.Name, r.Component) {
		r.places = append(r.places, place(l, r.Fields))
	}
}

// Concerns reports whether a layout is one of the component that is read.
func (r *Reader) Concerns(l *value.Layout) bool {
	return slices.ContainsFunc(r.places, func(p placement) bool { return p.layout == l })
}

// Found reports whether any layout so far has the field, or may have it.
func (r *Reader) Found() bool {
	return slices.ContainsFunc(r.places, func(p placement) bool { return p.matched == len(r.Fields) })
}

func (p *placement) table(s *tape.State) *tape.Table {
	if p.layout.Index < len(s.Tables) {
		return s.Tables[p.layout.Index]
	}
	return nil
}

// Holders reports whether the world has the component, and whether any entity does.
func (r *Reader) Holders(s *tape.State) (world, entities bool) {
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

// Value reads the field from one slot.
func (r *Reader) Value(s *tape.State, slot tape.Slot) value.Value {
	for i := range r.places {
		p := &r.places[i]
		if t := p.table(s); t != nil && t.Present.Has(slot) {
			return r.inRow(p, t.Row(slot))
		}
	}
	return value.Value{}
}

func (r *Reader) inRow(p *placement, row value.Row) (v value.Value) {
	switch {
	case r.presence && len(r.Fields) == 0:
		return value.OfBool(true)
	case p.leaf != nil:
		return p.leaf.Value(row)
	}
	v = p.layout.Unpack(row)
	for _, name := range r.Fields {
		v = member(v, name)
	}
	return v
}
