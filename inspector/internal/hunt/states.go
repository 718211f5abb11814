package hunt

import (
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/value"
)

const (
	// mostValues is how many a variable may take and still be a state, and not a timer or a position.
	mostValues = 12
	// mostVariables bounds what is read of an entity that holds a large table.
	mostVariables = 256
)

// A variable is one field of an entity, with its value now.
type variable struct {
	path string
	text string
	bits uint64
	// isContinuous is set for a vector, or a number with a fraction.
	isNumber, isContinuous bool
}

// variablesOf lists an entity's fields, at any depth.
func variablesOf(w *world.World, e *world.Entity) []variable {
	return appendVariables(nil, "", w.Cursor.State().Components(e.Slot))
}

func appendVariables(all []variable, path string, v value.Value) []variable {
	switch {
	case len(all) >= mostVariables:
		return all
	case v.IsVector():
		x, y, _ := v.Vector()
		return append(all, variable{path: path, bits: math.Float64bits(x) ^ math.Float64bits(y)>>1, isContinuous: true})
	case v.IsNested():
		for i, field := range v.Fields() {
			all = appendVariables(all, value.Join(path, v.NameOf(i)), field.Value)
		}
		return all
	}
	text, _ := v.Text()
	number, isNumber := v.Float()
	if isNumber {
		return append(all, variable{path: path, bits: math.Float64bits(number), isNumber: true, isContinuous: number != math.Trunc(number)})
	}
	return append(all, variable{path: path, text: text, bits: v.Bits()})
}

// states has the first way to each value that the player's variables have taken, such as "rolling" or one heart left.
// Each variable counts by itself, as their combinations are too many to try.
type states struct {
	byPath map[string]*stateField
	order  []*stateField
}

type stateField struct {
	values []variable
	spots  []*spot
	// isContinuous is set once it has shown that it is no state.
	isContinuous bool
}

// offer returns how many of the variables have values that are new.
func (s *states) offer(variables []variable, here spot) (fresh int) {
	if s.byPath == nil {
		s.byPath = map[string]*stateField{}
	}
	for _, v := range variables {
		field := s.byPath[v.path]
		if field == nil {
			field = new(stateField)
			s.byPath[v.path] = field
			s.order = append(s.order, field)
		}
		switch {
		case field.isContinuous || slices.Contains(field.values, v):
		case v.isContinuous || len(field.values) == mostValues:
			*field = stateField{isContinuous: true}
		case len(field.values) == 0: // the value that it starts with is no news
			field.values = append(field.values, v)
		default:
			field.values = append(field.values, v)
			field.spots = append(field.spots, &here)
			fresh++
		}
	}
	return fresh
}

func (s *states) spots() (all []*spot) {
	for _, field := range s.order {
		all = append(all, field.spots...)
	}
	return all
}
