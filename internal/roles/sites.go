package roles

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Site is a field of a component or an event whose meaning says what it must hold.
type Site struct {
	// Path is the field within the component or event.
	Path string
	// role is Count for a field of an event.
	role Role
	form form
	// loose is set if the field need not suit the role: it is one of several alternatives, or a part of an expression.
	loose bool
	// rectangle is set if it is both the position and the size.
	rectangle bool
}

// Sites lists the fields of a component that play a role.
func Sites(set map[string]string, component string) (sites []Site) {
	for role := range Count {
		setting, form := role.Path(set), definitions[role].form
		if form == word || form == whole {
			continue
		}
		if f := newFormula(role, setting); f != nil && form != flag {
			for _, read := range f.Reads {
				if read.Numeric && text.SameName(read.Component, component) {
					sites = append(sites, Site{Path: strings.Join(read.Fields, "."), role: role, form: extent, loose: true})
				}
			}
		}
		paths := alternatives(setting)
		for _, path := range paths {
			rest, named := tape.CutComponent(path, component)
			if !named {
				rest, named = tape.CutComponent(path, "*")
			}
			if named {
				isRectangle := role.IsVector() && slices.Contains(alternatives(Position.Path(set)), path) && slices.Contains(alternatives(Size.Path(set)), path)
				sites = append(sites, Site{rest, role, form, len(paths) > 1 || path[0] == '*', isRectangle})
			}
		}
	}
	return sites
}

// eventSites has the fields, in lower case, of the events that Hitstop understands.
var eventSites = map[string]map[string]form{
	"collision": {"mtv": point, "posA": point, "posB": point, "toi": scalar},
	"separated": {"mtv": point, "share": scalar},
	"contact":   {"normal": point, "point": point, "depth": scalar, "impulse": extent},
	"ray":       {"from": point, "to": point, "point": point, "normal": point, "mask": scalar},
	"draw":      {"shapes": geometry, "arrow": geometry, "at": point},
}

// EventSites lists the fields of a type of event that hold numbers.
func EventSites(eventType string) (sites []Site) {
	for path, form := range eventSites[strings.ToLower(eventType)] {
		sites = append(sites, Site{Path: path, role: Count, form: form})
	}
	slices.SortFunc(sites, func(a, b Site) int { return strings.Compare(a.Path, b.Path) })
	return sites
}

// MayNeedRespelling reports whether values of a layout could be changed by Respell.
func (s Site) MayNeedRespelling(l *value.Layout) bool {
	return slices.ContainsFunc(l.Leaves, func(leaf value.Leaf) bool {
		_, within := tape.CutComponent(leaf.Path, s.Path)
		_, around := tape.CutComponent(s.Path, leaf.Path)
		return leaf.Storage >= value.StoreString && (within || around || s.Path == "" || leaf.Path == "")
	})
}

// Respell turns the site's numbers in quotes, vectors as text and nulls for NaN into numbers.
// Before returns what the entity had there until now.
func (s Site) Respell(whole value.Value, before func() value.Value) value.Value {
	given := whole.At(s.Path)
	if !given.Exists() {
		return whole
	}
	v := respell(given, s.form)
	if parts := v.Fields(); s.rectangle && v.Kind() == value.List && len(parts) == 4 {
		v = value.OfObject(value.Field{Name: "x", Value: parts[0].Value}, value.Field{Name: "y", Value: parts[1].Value},
			value.Field{Name: "w", Value: parts[2].Value}, value.Field{Name: "h", Value: parts[3].Value})
	}
	// A null may also mean "has none". It is taken for NaN where that is no likely meaning, or a number stood before.
	switch moves := s.role == Position || s.role == Velocity || s.role == Count; {
	case s.form == geometry && v.Kind() == value.Object && len(v.Fields()) == 0 && s.role != TileKinds:
		v = value.OfList() // Lua cannot tell them apart
	case s.form == flag || s.form == geometry || s.role == KnockbackTime || s.role == Invulnerable:
	case v.IsNested() && (moves || before().IsVector()):
		v = nullsAsNaN(v)
	case v.Kind() == value.Null && s.form != point:
		if _, wasNumber := before().Float(); wasNumber || s.loose && s.role == Position {
			v = value.OfFloat64(math.NaN())
		}
	}
	if changed, ok := whole.With(s.Path, v); ok {
		return changed
	}
	return whole
}

const commaAdvice = "; if the game prints a decimal comma, as in 20,5, make it print numbers in the C locale"

// Misfit says why the site cannot be read from a component or event of this name, or returns "".
func (s Site) Misfit(name string, whole value.Value, before func() value.Value) string {
	v := whole.At(s.Path)
	if !v.Exists() || v.Kind() == value.Null || s.form == flag || s.form == geometry || v.IsNested() && len(v.Fields()) == 0 {
		return ""
	}
	what := text.Clean(value.Join(name, s.Path))
	if s.role < Count {
		what = fmt.Sprintf("the %s (%s)", s.role, what)
	}
	_, isNumber := v.Float()
	_, isVector := vectorOf(v, s.form, false)
	switch wants := map[form]string{scalar: "a number", point: "a vector", extent: "a vector or a number"}[s.form]; {
	case s.form == scalar && (isNumber || v.Kind() == value.Bool):
	case s.form != scalar && isVector:
		if old := before(); v.Kind() == value.List && old.Kind() == value.List && len(old.Fields()) != len(v.Fields()) {
			return fmt.Sprintf("%s has %d numbers here, and had %d%s", what, len(v.Fields()), len(old.Fields()), commaAdvice)
		}
	case !s.loose && !slices.ContainsFunc(v.Fields(), func(f value.Field) bool { return f.Value.Kind() == value.Null }):
		problem := fmt.Sprintf("%s must be %s, and is not read where it is not, as in %s", what, wants, v.Brief())
		if spelling, _ := v.Text(); v.Kind() == value.List && len(v.Fields()) > 1 || decimalComma().MatchString(spelling) {
			problem += commaAdvice
		}
		return problem
	}
	return ""
}
