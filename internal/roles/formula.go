package roles

import (
	"errors"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/expression"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// IsExpression reports whether a role is set to an expression and not to a path.
func IsExpression(setting string) bool { return strings.HasPrefix(setting, "=") }

// compile checks a role's expression, against some layouts if any are given.
func compile(setting string, layouts []*value.Layout) (*expression.Expression, error) {
	e, err := expression.Compile(setting[1:], expression.Names{Layouts: layouts, Ahead: layouts == nil, Timeless: true})
	if mistake, ok := errors.AsType[*expression.Error](err); ok {
		mistake.Column++ // for the "="
	}
	return e, err
}

// A formula is a role's expression, bound to one recording's layouts.
type formula struct {
	*expression.Expression
	readers []expression.Reader
	scope   expression.Scope
}

// newFormula returns nil for a path, and for an expression that only a later version can read.
func newFormula(role Role, setting string) *formula {
	if !IsExpression(setting) {
		return nil
	}
	e, err := compile(setting, nil)
	if err != nil {
		return nil
	}
	f := &formula{Expression: e, readers: e.Readers(), scope: expression.Scope{Now: make([]value.Value, len(e.Reads))}}
	for i := range f.readers {
		if r := &f.readers[i]; r.Label && role == Label {
			r.Label, r.Component = false, "label" // the label cannot be made from itself
		}
	}
	return f
}

// bind reports whether the formula reads the layout.
func (f *formula) bind(layout *value.Layout, holdsLabel bool) (reads bool) {
	for i := range f.readers {
		r := &f.readers[i]
		r.Bind(layout)
		reads = reads || r.Concerns(layout) || r.Label && holdsLabel
	}
	return reads
}

// found reports whether every field that the formula needs has appeared.
func (f *formula) found() bool {
	return !slices.ContainsFunc(f.readers, func(r expression.Reader) bool { return !r.Label && !r.Optional && !r.Found() })
}

// evaluate reads a role that is an expression. An entity that lacks a field that it needs lacks the role.
// One that takes nothing from the entity, such as a constant, applies if that has a position.
func (l *Lens) evaluate(role Role, s *tape.State, slot tape.Slot) value.Value {
	f := l.formulas[role]
	if f == nil || (slot == tape.WorldSlot) != role.inResource() {
		return value.Value{}
	}
	personal := false
	for i := range f.readers {
		v, own := l.operand(&f.readers[i], s, slot)
		if !v.Exists() && !f.readers[i].Optional {
			return value.Value{}
		}
		f.scope.Now[i], personal = v, personal || own
	}
	if !personal && role != Position && role != Label && slot != tape.WorldSlot {
		if _, placed := l.Vector(Position, s, slot); !placed {
			return value.Value{}
		}
	}
	f.scope.ID = value.OfEntity(s.ID(slot))
	return f.Value(&f.scope)
}

// operand reads from the entity itself, or failing that from a resource.
func (l *Lens) operand(r *expression.Reader, s *tape.State, slot tape.Slot) (v value.Value, own bool) {
	if r.Label {
		label := l.OwnLabel(s, slot)
		return value.OfString(label), label != ""
	}
	v = r.Value(s, slot)
	if v.Exists() {
		return v, true
	}
	return r.Value(s, tape.WorldSlot), false
}
