package trace

import (
	"strings"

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
}

type variant struct {
	layout *value.Layout
	row    value.Row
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
		s.families[folded] = &family{name: name, isEvent: isEvent}
	}
	s.families[familyKey{name, isEvent}] = s.families[folded]
	return s.families[folded]
}

func (f *family) add(p *tape.Pipeline, shape value.Value) (variant, error) {
	layout, err := p.Layout(f.name, f.isEvent, shape)
	if err != nil {
		return variant{}, err
	}
	v := variant{layout, layout.NewRow()}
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

// pack flattens v with the first layout that fits it. The row is valid until the next call.
func (f *family) pack(p *tape.Pipeline, v value.Value) (variant, error) {
	if known, ok := firstFit(f.variants, v); ok {
		return known, nil
	}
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
