package trace

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A line's "exact" list says what plain JSON cannot, about the few values that
// need it: which of the header's types a value has, and the bits of its NaNs.

// The NaNs that a plain "NaN" reads back as.
var (
	plainNaN64 = math.Float64bits(math.NaN())
	plainNaN32 = uint64(0x7FC00000)
)

// readsAsNaN reports whether JSON spells v as "NaN", be it a number or a text.
func readsAsNaN(v value.Value) bool {
	if x, ok := v.Float(); ok {
		return math.IsNaN(x)
	}
	if v.Kind() != value.String {
		return false
	}
	s, _ := v.Text()
	return s == "NaN"
}

// appendNaNs lists the bits of each of v's NaNs in hex, or "" for the text "NaN", and reports whether any is not plain.
func appendNaNs(list []string, v value.Value) (_ []string, odd bool) {
	for _, f := range v.Fields() {
		var inner bool
		list, inner = appendNaNs(list, f.Value)
		odd = odd || inner
	}
	switch {
	case !readsAsNaN(v):
		return list, odd
	case v.Kind() == value.String:
		return append(list, ""), true
	}
	return append(list, strconv.FormatUint(v.Bits(), 16)), v.Bits() != plainNaN32 && v.Bits() != plainNaN64
}

// withNaNs is the inverse of appendNaNs. It takes from the front of nans.
func withNaNs(v value.Value, nans *[]value.Value) value.Value {
	switch {
	case len(*nans) == 0:
		return v
	case readsAsNaN(v):
		v, *nans = (*nans)[0], (*nans)[1:]
		return v
	case !v.IsNested():
		return v
	}
	fields, items := slices.Clone(v.Fields()), make([]value.Value, len(v.Fields()))
	for i := range fields {
		items[i] = withNaNs(fields[i].Value, nans)
		fields[i].Value = items[i]
	}
	if v.Kind() == value.List {
		return value.OfList(items...)
	}
	return value.OfObject(fields...)
}

// rivalsOf lists, for each layout, the earlier ones of its name. An importer tries those first.
func rivalsOf(layouts []*value.Layout) [][]variant {
	rivals, families := make([][]variant, len(layouts)), map[familyKey][]variant{}
	for i, l := range layouts {
		key := familyKey{text.Fold(l.Name), l.IsEvent}
		rivals[i] = families[key]
		families[key] = append(families[key], variant{layout: l, row: l.NewRow()})
	}
	return rivals
}

// pin adds an entry to the line's "exact" list, if v would not read back as it is without one.
func (w *exporter) pin(owner value.Field, l *value.Layout, v value.Value) {
	const levelsAround = 3 // the line, "set" and the entity
	if l.Blobs > 0 && isDeeper(v, jsontree.MaxDepth-levelsAround) {
		w.refuse("deeply nested")
	}
	if w.inexact {
		return
	}
	nans, odd := appendNaNs(nil, v)
	nullResource := owner.Name == "" && v.Kind() == value.Null
	if !odd && !nullResource && !fitsRival(w.rivals[l.Index], v) {
		return
	}
	entry := []value.Field{{Name: "type", Value: value.OfInt(int64(l.Index))}}
	if owner.Name != "" {
		entry = append(entry, owner)
	}
	if odd {
		items := make([]value.Value, len(nans))
		for i, bits := range nans {
			items[i] = value.OfString(bits)
		}
		entry = append(entry, value.Field{Name: "nan", Value: value.OfList(items...)})
	}
	w.exact = append(w.exact, value.OfObject(entry...))
}

func isDeeper(v value.Value, levels int) bool {
	return v.IsNested() && (levels == 0 || slices.ContainsFunc(v.Fields(), func(f value.Field) bool { return isDeeper(f.Value, levels-1) }))
}

func fitsRival(rivals []variant, v value.Value) bool {
	if len(rivals) == 0 {
		return false
	}
	read, err := value.Parse(string(v.AppendJSON(nil)))
	_, fits := firstFit(rivals, read)
	return fits || err != nil
}

// A pinKey names one value of a line: an entity's component, a resource, or the event at some place in "events".
type pinKey struct {
	family *family
	entity value.ID
	event  int64
}

type pinned struct {
	variant
	nans []value.Value
}

func (s *stepper) readExact(n *jsontree.Node) error {
	kind := n.Member("type")
	if kind == nil {
		return &fault{n.Offset, errors.New(`an entry of "exact" needs a "type"`)}
	}
	index, ok := kind.Int()
	if !ok || index < 0 || index >= int64(len(s.declared)) {
		return wrongType(kind, `"type"`, fmt.Sprintf(`a place among the header's %d "types"`, len(s.declared)))
	}
	p := pinned{variant: s.declared[index]}
	key := pinKey{family: s.family(p.layout.Name, p.layout.IsEvent), entity: value.World}
	if entity := n.Member("entity"); entity != nil {
		key.entity = value.ParseID(entity.Text)
	}
	if event := n.Member("event"); event != nil {
		key.event, _ = event.Int()
	}
	if nans := n.Member("nan"); nans != nil {
		for i := range nans.Kids {
			nan, ok := parseNaN(nans.Kids[i].Text)
			if !ok {
				return &fault{nans.Kids[i].Offset, errors.New(`an item of "nan" must be the bits of a NaN, as 8 or 16 hex digits`)}
			}
			p.nans = append(p.nans, nan)
		}
	}
	s.pins[key] = p
	return nil
}

func parseNaN(hex string) (value.Value, bool) {
	if hex == "" {
		return value.OfString("NaN"), true
	}
	bits, err := strconv.ParseUint(hex, 16, 64)
	nan := value.OfBits(value.Float64, bits)
	if bits <= math.MaxUint32 {
		nan = value.OfBits(value.Float32, bits)
	}
	return nan, err == nil && readsAsNaN(nan)
}

// packPinned flattens v as the line's "exact" list says, if it says anything and v still fits.
func (s *stepper) packPinned(key pinKey, v value.Value) (variant, bool) {
	p, ok := s.pins[key]
	return p.variant, ok && p.layout.Pack(withNaNs(v, &p.nans), p.row)
}
