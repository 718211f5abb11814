// Package expression is the language of conditions, such as
// `Health.hp < 10 && has("Knockback")`, and of roles that are worked out, such as
// `[Hero.speedX * 60, Hero.speedY * 60]`. docs/conditions.md describes it.
//
// The syntax is that of expr-lang/expr, of which it uses the lexer alone. That
// library's parser would bring its virtual machine into every game that
// records, and reads `not a < b` as `(not a) < b`.
package expression

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hitstop-go/hitstop/internal/value"
)

// longestSource bounds the depth of an expression's tree, and so of the stack.
const longestSource = 4000

// An Expression is compiled and immutable, and may be used on any recording.
type Expression struct {
	// Reads are what it takes from the state. A Scope holds their values in the same order.
	Reads []Read
	// Events are the types of event that it asks about.
	Events []string
	// Facts are its questions about input and overlaps. A Scope holds the answers in the same order.
	Facts []Fact
	// Labels are those that it names.
	Labels    []string
	UsesFrame bool

	source string
	root   *term
}

// A Fact is a call of one of the functions below, with the name of an input or a label.
type Fact struct{ Function, Name string }

// The functions of facts.
const (
	Pressed  = "pressed"
	Held     = "held"
	Overlaps = "overlaps"
)

// String returns the source.
func (e *Expression) String() string { return e.source }

// An Error is a mistake in an expression.
type Error struct {
	// Column counts characters from 1.
	Column  int
	Message string
	// Unseen is set for a component, event or system that is not among the Names, but may yet appear.
	Unseen bool
}

func (e *Error) Error() string { return fmt.Sprintf("column %d: %s", e.Column, e.Message) }

// Names is what an expression is checked against.
type Names struct {
	Layouts []*value.Layout
	Systems []string
	// Inferred lists types of event that may be worked out, though the game reports none.
	Inferred []string
	// Ahead accepts components, events and systems that have not appeared yet.
	Ahead bool
	// Timeless refuses all that asks about a step rather than a state, such as old() and event().
	Timeless bool
}

// Compile checks an expression. Its error is an *Error.
func Compile(source string, names Names) (*Expression, error) {
	switch {
	case strings.TrimSpace(source) == "":
		return nil, &Error{Column: 1, Message: "the expression is empty; write one such as Health.hp < 10"}
	case utf8.RuneCountInString(source) > longestSource:
		return nil, &Error{Column: longestSource + 1, Message: "the expression is too long"}
	}
	tree, err := parse(source)
	if err != nil {
		return nil, err
	}
	c := compiler{Expression: &Expression{source: source}, Names: names}
	c.root = c.term(tree)
	if c.err != nil {
		return nil, c.err
	}
	if tree.kind == listNode {
		c.wantNumbers(c.root.parts...)
	}
	return c.Expression, nil
}

// A Scope is what an expression sees: one entity, just after a step or just before it.
type Scope struct {
	ID, Frame, System value.Value
	// Now and Old hold each read's value after the step and before it. They are the same before the step.
	Now, Old []value.Value
	// Events says which of the expression's types of event named the entity in the step.
	Events []bool
	Facts  []bool
	// Occurred is set once the result has relied on something that happened in the step.
	Occurred bool
}

// Value evaluates the expression.
func (e *Expression) Value(s *Scope) value.Value { return e.root.eval(s) }

// Holds evaluates the expression as true or false.
func (e *Expression) Holds(s *Scope) bool { return e.root.holds(s) }

// IsGeneral reports whether the expression has the same value for every entity.
func (e *Expression) IsGeneral(readers []Reader) bool { return e.root.isGeneral(readers) }

// GeneralPartChanged reports whether a step changed a part, such as
// `frame > 100`, that can make the expression true for entities that it did not touch.
func (e *Expression) GeneralPartChanged(readers []Reader, before, after Scope) bool {
	return e.root.generalPartChanged(readers, before, after)
}

// A term is a compiled part of an expression.
type term struct {
	eval  func(*Scope) value.Value
	parts []*term
	// reads lists the reads that the term itself makes.
	reads []int
	// personal is set if the term itself asks about an entity other than by a component.
	personal bool
	// name is "label" or "system" for those terms, which compare in any letter case.
	name string
	sort sort
}

// holds evaluates a term as true or false. What occurred within a false one does not count.
func (t *term) holds(s *Scope) bool {
	occurred := s.Occurred
	result := t.eval(s).Truthy()
	s.Occurred = occurred || s.Occurred && result
	return result
}

func (t *term) isGeneral(readers []Reader) bool {
	return !t.personal && !slices.ContainsFunc(t.reads, func(i int) bool { return !readers[i].Resource }) &&
		!slices.ContainsFunc(t.parts, func(part *term) bool { return !part.isGeneral(readers) })
}

func (t *term) generalPartChanged(readers []Reader, before, after Scope) bool {
	if !t.isGeneral(readers) {
		return slices.ContainsFunc(t.parts, func(part *term) bool { return part.generalPartChanged(readers, before, after) })
	}
	now := t.eval(&after)
	return !value.Equal(t.eval(&before), now) || after.Occurred && now.Truthy()
}

func constant(v value.Value) *term {
	return &term{sort: sortOfConstant(v), eval: func(*Scope) value.Value { return v }}
}

func mapped(result sort, a *term, f func(value.Value) value.Value) *term {
	return &term{sort: result, parts: []*term{a}, eval: func(s *Scope) value.Value { return f(a.eval(s)) }}
}

func joined(result sort, a, b *term, f func(a, b value.Value) value.Value) *term {
	return &term{sort: result, parts: []*term{a, b}, eval: func(s *Scope) value.Value { return f(a.eval(s), b.eval(s)) }}
}
