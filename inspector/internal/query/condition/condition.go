// Package condition finds the steps at which a condition such as
// `Health.hp < 10 && has("Knockback")` becomes true, for search and breakpoints.
// docs/conditions.md describes the language.
//
// The syntax is that of expr-lang/expr, whose parser it uses. It evaluates the
// tree itself, since a missing component must be false rather than an error,
// and names must match in any letter case.
package condition

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// longestSource bounds the depth of a condition's tree, and so of the stack.
const longestSource = 4000

// A Condition is a compiled condition. It is immutable, and may be used on any recording.
type Condition struct {
	source string
	root   *term
	reads  []read
	// events are the types that it asks about.
	events    []string
	usesFrame bool
}

// String returns the source.
func (c *Condition) String() string { return c.source }

// An Error is a mistake in a condition.
type Error struct {
	// Column counts characters from 1.
	Column  int
	Message string
	// Unseen is set for a component, event or system that the recording lacks, which CompileAhead would accept.
	Unseen bool
}

func (e *Error) Error() string { return fmt.Sprintf("column %d: %s", e.Column, e.Message) }

// Compile checks a condition against the names in a recording. Its error is an *Error.
func Compile(source string, r *tape.Recording) (*Condition, error) {
	return compile(source, r, false)
}

// CompileAhead is Compile for a game that is still running: it accepts
// components, events and systems that have not appeared yet.
func CompileAhead(source string, r *tape.Recording) (*Condition, error) {
	return compile(source, r, true)
}

func compile(source string, r *tape.Recording, ahead bool) (*Condition, error) {
	switch {
	case strings.TrimSpace(source) == "":
		return nil, &Error{Column: 1, Message: "the condition is empty; write one such as Health.hp < 10"}
	case utf8.RuneCountInString(source) > longestSource:
		return nil, &Error{Column: longestSource + 1, Message: "the condition is too long"}
	}
	tree, err := parser.Parse(source)
	if err != nil {
		return nil, syntaxError(source, err)
	}
	c := compiler{Condition: &Condition{source: source}, layouts: r.Layouts(), systems: r.Meta().SystemNames(), ahead: ahead}
	if c.root = c.term(tree.Node); c.err != nil {
		return nil, c.err
	}
	return c.Condition, nil
}

func syntaxError(source string, err error) *Error {
	var located *file.Error
	if !errors.As(err, &located) {
		return &Error{Column: 1, Message: text.Clean(err.Error())}
	}
	switch message := located.Message; {
	case strings.Contains(message, `Operator("=")`):
		return &Error{Column: located.From + 1, Message: `write "==" to compare`}
	case strings.Contains(message, "token EOF"):
		return &Error{Column: utf8.RuneCountInString(source) + 1, Message: "the condition ends too soon"}
	default:
		return &Error{Column: located.From + 1, Message: text.Clean(message)}
	}
}
