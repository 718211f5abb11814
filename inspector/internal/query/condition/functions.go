package condition

import (
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

var functions = []string{"has", "changed", "added", "removed", "event", "old", "field", "length", "abs", "min", "max", "finite"}

func (c *compiler) call(n ast.Node, written string, args []ast.Node) *term {
	name := strings.ToLower(written)
	switch takesTwo := name == "min" || name == "max"; {
	case !slices.Contains(functions, name):
		return c.fail(n, text.Unknown("function", written, functions).Error())
	case takesTwo && len(args) != 2:
		return c.fail(n, name+" takes two arguments")
	case !takesTwo && len(args) != 1:
		return c.fail(n, name+" takes one argument")
	}
	switch name {
	case "field":
		return c.current(c.path(args[0]))
	case "old":
		return c.old(c.path(args[0]))
	case "event":
		return c.event(args[0])
	case "length":
		return mapped(c.term(args[0]), length)
	case "finite":
		return mapped(c.term(args[0]), finite)
	case "abs":
		return mapped(c.scalar(args[0]), func(v value.Value) value.Value {
			return numeric(v, v, func(x, _ float64) float64 { return math.Abs(x) })
		})
	case "min", "max":
		choose := map[string]func(x, y float64) float64{"min": math.Min, "max": math.Max}[name]
		return joined(c.scalar(args[0]), c.scalar(args[1]), func(a, b value.Value) value.Value { return numeric(a, b, choose) })
	}
	r := c.path(args[0])
	r.presence = name != "changed"
	switch name {
	case "has":
		return mapped(c.current(r), func(v value.Value) value.Value { return value.OfBool(v.Exists()) })
	case "added":
		return c.occurrence(r, func(old, now value.Value) bool { return !old.Exists() && now.Exists() })
	case "removed":
		return c.occurrence(r, func(old, now value.Value) bool { return old.Exists() && !now.Exists() })
	}
	return c.occurrence(r, func(old, now value.Value) bool { return old.Exists() && now.Exists() && !value.Equal(old, now) })
}

// occurrence makes a term that is true in the steps that do something to a read.
func (c *compiler) occurrence(r read, happened func(old, now value.Value) bool) *term {
	i := c.add(r)
	return &term{reads: []int{i}, eval: func(s *scope) value.Value { return s.occurs(happened(s.old[i], s.now[i])) }}
}

func (s *scope) occurs(happened bool) value.Value {
	s.occurred = s.occurred || happened
	return value.OfBool(happened)
}

func (c *compiler) old(r read) *term {
	i := c.add(r)
	return &term{reads: []int{i}, nested: r.nested, eval: func(s *scope) value.Value {
		s.occurs(!value.Equal(s.old[i], s.now[i]))
		return s.old[i]
	}}
}

func (c *compiler) event(arg ast.Node) *term {
	var name string
	switch n := arg.(type) {
	case *ast.StringNode:
		name = n.Value
	case *ast.IdentifierNode:
		name = n.Value
	default:
		return c.fail(arg, `expected a type of event, such as "Collision"`)
	}
	if known := c.names(true); text.Match(name, known) < 0 {
		c.unseen(arg, "event", name, known)
	}
	i := len(c.events)
	c.events = append(c.events, name)
	return &term{personal: true, eval: func(s *scope) value.Value { return s.occurs(s.events != nil && s.events[i]) }}
}

// length measures a vector, or counts the items of another list or the characters of a text.
func length(v value.Value) value.Value {
	if x, y, ok := v.Vector(); ok && len(v.Fields()) == 2 {
		return value.OfFloat64(math.Hypot(x, y))
	}
	if x, ok := v.Float(); ok {
		return value.OfFloat64(math.Abs(x))
	}
	if s, ok := v.Text(); ok {
		return value.OfInt(int64(len([]rune(s))))
	}
	if v.Kind() == value.List {
		return value.OfInt(int64(len(v.Fields())))
	}
	return value.Value{}
}

// finite is false if v holds a NaN or an infinity anywhere.
func finite(v value.Value) value.Value {
	x, _ := v.Float()
	return value.OfBool(x-x == 0 && !slices.ContainsFunc(v.Fields(), func(f value.Field) bool { return !finite(f.Value).Truthy() }))
}
