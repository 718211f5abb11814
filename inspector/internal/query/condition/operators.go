package condition

import (
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

func mapped(a *term, f func(value.Value) value.Value) *term {
	return &term{parts: []*term{a}, eval: func(s *scope) value.Value { return f(a.eval(s)) }}
}

func joined(a, b *term, f func(a, b value.Value) value.Value) *term {
	return &term{parts: []*term{a, b}, eval: func(s *scope) value.Value { return f(a.eval(s), b.eval(s)) }}
}

// test makes a comparison, which is false when either side is missing.
func test(a, b *term, holds func(a, b value.Value) bool) *term {
	return joined(a, b, func(a, b value.Value) value.Value { return value.OfBool(a.Exists() && b.Exists() && holds(a, b)) })
}

// holds evaluates a term as true or false. What occurred within a false one does not count.
func (t *term) holds(s *scope) bool {
	occurred := s.occurred
	result := t.eval(s).Truthy()
	s.occurred = occurred || s.occurred && result
	return result
}

// scalar compiles a term that must not have several fields, since it could then never be true.
func (c *compiler) scalar(node ast.Node) *term {
	t := c.term(node)
	if t.nested != "" {
		return c.fail(node, t.nested+" is not one number: pick a field such as .x, or use length()")
	}
	return t
}

func (c *compiler) unary(n *ast.UnaryNode) *term {
	operand := c.term(n.Node)
	switch n.Operator {
	case "-":
		return mapped(operand, func(v value.Value) value.Value { return calculate(v, value.OfInt(-1), arithmetic["*"]) })
	case "+":
		return operand
	}
	return &term{parts: []*term{operand}, eval: func(s *scope) value.Value { return value.OfBool(!operand.holds(s)) }}
}

var (
	arithmetic = map[string]func(x, y float64) float64{
		"+": func(x, y float64) float64 { return x + y },
		"-": func(x, y float64) float64 { return x - y },
		"*": func(x, y float64) float64 { return x * y },
		"/": func(x, y float64) float64 { return x / y },
		"%": math.Mod, "**": math.Pow, "^": math.Pow,
	}
	orderings = map[string]func(x, y float64) bool{
		"<":  func(x, y float64) bool { return x < y },
		"<=": func(x, y float64) bool { return x <= y },
		">":  func(x, y float64) bool { return x > y },
		">=": func(x, y float64) bool { return x >= y },
	}
	textTests = map[string]func(s, part string) bool{
		"contains": strings.Contains, "startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix,
	}
)

func (c *compiler) binary(n *ast.BinaryNode) *term {
	if ordered := orderings[n.Operator]; ordered != nil {
		return test(c.scalar(n.Left), c.scalar(n.Right), func(a, b value.Value) bool { return inOrder(a, b, ordered) })
	}
	a := c.term(n.Left)
	if bounds, ok := n.Right.(*ast.BinaryNode); ok && n.Operator == "in" && bounds.Operator == ".." {
		atMost := func(a, b value.Value) bool { return inOrder(a, b, orderings["<="]) }
		return both(test(c.scalar(bounds.Left), a, atMost), test(a, c.scalar(bounds.Right), atMost))
	}
	b := c.term(n.Right)
	if f := arithmetic[n.Operator]; f != nil {
		return joined(a, b, func(a, b value.Value) value.Value { return calculate(a, b, f) })
	}
	if f := textTests[n.Operator]; f != nil {
		return test(a, b, func(a, b value.Value) bool {
			s, okA := a.Text()
			part, okB := b.Text()
			return okA && okB && f(strings.ToLower(s), strings.ToLower(part))
		})
	}
	fold := a.name != "" || b.name != ""
	switch n.Operator {
	case "&&", "and":
		return both(a, b)
	case "||", "or":
		return &term{parts: []*term{a, b}, eval: func(s *scope) value.Value {
			first, second := a.holds(s), b.holds(s) // both, since either may hold an occurrence
			return value.OfBool(first || second)
		}}
	case "==", "!=":
		c.checkSystem(a, n.Right)
		c.checkSystem(b, n.Left)
		want := n.Operator == "=="
		return test(a, b, func(a, b value.Value) bool { return equal(a, b, fold) == want })
	case "in":
		return test(a, b, func(a, list value.Value) bool {
			return slices.ContainsFunc(list.Fields(), func(f value.Field) bool { return equal(a, f.Value, fold) })
		})
	}
	return c.fail(n, "a condition cannot use "+text.Quote(n.Operator))
}

func both(a, b *term) *term {
	return &term{parts: []*term{a, b}, eval: func(s *scope) value.Value { return value.OfBool(a.holds(s) && b.holds(s)) }}
}

// checkSystem catches a mistyped name that is compared with the system.
func (c *compiler) checkSystem(t *term, other ast.Node) {
	if name, ok := other.(*ast.StringNode); ok && t.name == "system" && tape.IsSystem(name.Value) && text.Match(name.Value, c.systems) < 0 {
		c.unseen(name, "system", name.Value, c.systems)
	}
}

func equal(a, b value.Value, fold bool) bool {
	if b.Kind() == value.Entity {
		a, b = b, a
	}
	s, isTextA := a.Text()
	t, isTextB := b.Text()
	switch {
	case a.Kind() == value.Entity && isTextB:
		return strings.EqualFold(s, t) || strings.EqualFold("#"+s, t)
	case a.Kind() == value.Entity:
		id, ok := b.ID()
		return ok && uint64(id) == a.Bits()
	case fold && isTextA && isTextB:
		return strings.EqualFold(s, t)
	}
	return value.Equal(a, b)
}

func number(v value.Value) (float64, bool) {
	if v.Kind() == value.Entity {
		_, isText := value.Spelling(v.Bits())
		return float64(v.Bits()), !isText
	}
	return v.Float()
}

// inOrder compares in single precision if either side is, so that a field that shows as 0.1 is not above 0.1.
func inOrder(a, b value.Value, ordered func(x, y float64) bool) bool {
	x, okA := number(a)
	y, okB := number(b)
	if a.Kind() == value.Float32 || b.Kind() == value.Float32 {
		x, y = float64(float32(x)), float64(float32(y))
	}
	return okA && okB && ordered(x, y)
}

// numeric applies f to two numbers. For anything else the result is missing.
func numeric(a, b value.Value, f func(x, y float64) float64) value.Value {
	x, okA := number(a)
	y, okB := number(b)
	switch {
	case !okA || !okB:
		return value.Value{}
	case a.Kind() == value.Float32 || b.Kind() == value.Float32:
		return value.OfFloat32(float32(f(x, y)))
	}
	return value.OfFloat64(f(x, y))
}

// calculate is numeric, axis by axis if either side is a vector.
func calculate(a, b value.Value, f func(x, y float64) float64) value.Value {
	if !a.IsVector() && !b.IsVector() {
		return numeric(a, b, f)
	}
	axis := func(v value.Value, name string) value.Value {
		if v.IsVector() {
			return member(v, name)
		}
		return v
	}
	result := value.OfList(numeric(axis(a, "x"), axis(b, "x"), f), numeric(axis(a, "y"), axis(b, "y"), f))
	if !result.IsVector() {
		return value.Value{}
	}
	return result
}
