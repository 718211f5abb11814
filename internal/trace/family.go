package trace

import (
	"maps"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// mostVariants is how many shapes of one type get flat rows. A type with more
// is probably a map, and its other values are kept whole.
const mostVariants = 8

// A family is the layouts of one component or event type, under the spelling first seen.
type family struct {
	name     string
	isEvent  bool
	variants []variant
	// declared counts the variants, at the front, that the header gave.
	declared int
	// sites are its fields that must hold numbers.
	sites []roles.Site
}

type variant struct {
	layout *value.Layout
	row    value.Row
	// plain is set if no value that fits it needs respelling, or to be made an entity.
	plain bool
}

type familyKey struct {
	name    string
	isEvent bool
}

func (s *stepper) family(name string, isEvent bool) *family {
	if f := s.families[familyKey{name, isEvent}]; f != nil {
		return f
	}
	name = strings.Clone(name)
	folded := familyKey{text.Fold(name), isEvent}
	if s.families[folded] == nil {
		s.families[folded] = &family{name: name, isEvent: isEvent, sites: s.sitesOf(name, isEvent)}
	}
	s.families[familyKey{name, isEvent}] = s.families[folded]
	return s.families[folded]
}

func (s *stepper) sitesOf(name string, isEvent bool) []roles.Site {
	if isEvent {
		return roles.EventSites(name)
	}
	set := map[string]string{}
	maps.Copy(set, s.meta.Roles)
	maps.Copy(set, s.importer.Roles)
	return roles.Sites(set, name)
}

func (f *family) add(p *tape.Pipeline, shape value.Value) (variant, error) {
	layout, err := p.Layout(f.name, f.isEvent, shape)
	if err != nil {
		return variant{}, err
	}
	v := variant{layout, layout.NewRow(), !slices.ContainsFunc(f.sites, func(site roles.Site) bool { return site.MayNeedRespelling(layout) })}
	if f.isEvent && slices.ContainsFunc(layout.Leaves, func(leaf value.Leaf) bool {
		return leaf.Storage != value.StoreID && (leaf.Path == "" || roles.NamesEntity(f.name, leaf.Path))
	}) {
		v.plain = false
	}
	f.variants = append(f.variants, v)
	return v, nil
}

func firstFit(variants []variant, v value.Value) (variant, bool) {
	for _, known := range variants {
		if known.layout.Pack(v, known.row) {
			return known, true
		}
	}
	return variant{}, false
}

// pack respells the numbers in v that a game has printed oddly, warns of what cannot be read, and flattens it.
func (s *stepper) pack(f *family, v value.Value, slot tape.Slot) (variant, error) {
	if declared, ok := firstFit(f.variants[:f.declared], v); ok {
		return declared, nil
	}
	for _, site := range f.sites {
		before := func() value.Value {
			if f.isEvent {
				return value.Value{}
			}
			return s.pipe.State().Get(slot, value.Join(f.name, site.Path))
		}
		v = site.Respell(v, before)
		if problem := site.Misfit(f.name, v, before); problem != "" {
			s.warn(value.Join(f.name, site.Path), problem)
		}
	}
	return f.pack(s.pipe, v)
}

// packDirectly flattens a value from its JSON, which is most of the work of reading a trace. It
// chooses as pack would, and gives up where that takes more than comparing keys in order.
func (f *family) packDirectly(n *jsontree.Node) (variant, bool) {
	for i, v := range f.variants {
		switch v.layout.PackJSON(n, v.row) {
		case value.Fits:
			return v, v.plain || i < f.declared
		case value.MayFit:
			return v, false
		}
	}
	return variant{}, false
}

// pack flattens v with the first layout that fits it. The row is valid until the next call.
func (f *family) pack(p *tape.Pipeline, v value.Value) (variant, error) {
	if known, ok := firstFit(f.variants, v); ok {
		return known, nil
	}
	return f.packAnew(p, v)
}

// packExactly is pack for a value whose references are marked as such. None becomes text, and nothing else becomes one.
func (f *family) packExactly(p *tape.Pipeline, v value.Value) (variant, error) {
	wouldMisread := func(leaf value.Leaf) bool {
		if leaf.Storage != value.StoreID && leaf.Storage != value.StoreString {
			return false
		}
		field := v.At(leaf.Path)
		return field.Exists() && field.Kind() != value.Null && (field.Kind() == value.Entity) != (leaf.Storage == value.StoreID)
	}
	for _, known := range f.variants {
		if known.layout.Pack(v, known.row) && !slices.ContainsFunc(known.layout.Leaves, wouldMisread) {
			return known, nil
		}
	}
	return f.packAnew(p, v)
}

func (f *family) packAnew(p *tape.Pipeline, v value.Value) (variant, error) {
	// Events may have more shapes, since their fields are only understood when flat.
	if len(f.variants) < mostVariants || f.isEvent && len(f.variants) < 8*mostVariants {
		if added, err := f.add(p, value.ShapeOf(v)); err == nil && added.layout.Pack(v, added.row) {
			return added, nil
		}
	}
	whole, err := f.add(p, value.StoreAny.Shape())
	if err == nil {
		whole.layout.Pack(v, whole.row)
	}
	return whole, err
}
