// Package condition finds the steps at which a condition such as
// `Health.hp < 10 && has("Knockback")` becomes true, for search and breakpoints.
// docs/conditions.md describes the language, and package expression compiles it.
package condition

import (
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/expression"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A Condition is a compiled condition. It is immutable, and may be used on any recording.
type Condition struct{ expression *expression.Expression }

// String returns the source.
func (c *Condition) String() string { return c.expression.String() }

// Labels lists those that it names.
func (c *Condition) Labels() []string { return c.expression.Labels }

// Inputs lists those that it names.
func (c *Condition) Inputs() (names []string) {
	for _, fact := range c.expression.Facts {
		if fact.Function != expression.Overlaps {
			names = append(names, fact.Name)
		}
	}
	return names
}

// AsksOnlyWhatExists reports whether it is about one label, event or component, and about no field.
func (c *Condition) AsksOnlyWhatExists() bool {
	e := c.expression
	readsField := slices.ContainsFunc(e.Reads, func(r expression.Read) bool { return len(r.Fields) > 0 })
	return !readsField && len(e.Facts) == 0 && len(e.Reads)+len(e.Events) == 1
}

// An Error is a mistake in a condition. One that is Unseen, CompileAhead would accept.
type Error = expression.Error

// Compile checks a condition against the names in a recording. Its error is an *Error.
func Compile(source string, r *tape.Recording) (*Condition, error) {
	return compile(source, r, false)
}

// CompileAhead is Compile for a game that is still running: it accepts
// components, events and systems that have not appeared yet.
func CompileAhead(source string, r *tape.Recording) (*Condition, error) {
	return compile(source, r, true)
}

// Validate reports the mistakes in a condition that show without a recording.
func Validate(source string) error {
	_, err := expression.Compile(source, expression.Names{Ahead: true})
	return err
}

func compile(source string, r *tape.Recording, ahead bool) (*Condition, error) {
	names, lens := expression.Names{Layouts: r.Layouts(), Systems: r.Meta().SystemNames(), Ahead: ahead}, roles.NewLens(r)
	for _, kind := range world.InferredKinds {
		if world.MayInfer(lens, kind) && !lens.KnowsEvent(kind) {
			names.Inferred = append(names.Inferred, kind.String())
		}
	}
	e, err := expression.Compile(source, names)
	if err != nil {
		return nil, err
	}
	return &Condition{e}, nil
}
