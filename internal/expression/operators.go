package expression

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A relation is the test that a comparison makes.
type relation func(a, b value.Value) bool

// test makes a comparison, which is false when either side is missing, whichever answer is wanted.
func test(a, b *term, holds relation, want bool) *term {
	return joined(flagSort, a, b, func(a, b value.Value) value.Value {
		return value.OfBool(a.Exists() && b.Exists() && holds(a, b) == want)
	})
}

// negation turns a bare comparison round, as "not in" does, so that it is still false when a side is missing.
func (c *compiler) negation(n *node) *term {
	operand := c.term(n)
	var sides []*term
	if operator := strings.TrimPrefix(n.word, "not "); n.kind == binaryNode && !n.bracketed && precedence[operator] == comparing {
		sides = operand.parts
	}
	return &term{sort: flagSort, parts: []*term{operand}, eval: func(s *Scope) value.Value {
		return value.OfBool(!slices.ContainsFunc(sides, func(side *term) bool { return !side.eval(s).Exists() }) && !operand.holds(s))
	}}
}

func (c *compiler) unary(n *node) *term {
	if n.word == "not" {
		return c.negation(n.parts[0])
	}
	operand := c.quantity(n.parts[0])
	if n.word == "+" {
		return operand
	}
	return mapped(operand.sort, operand, func(v value.Value) value.Value {
		if whole, ok := v.Integer(); ok && v.Kind() == value.Int {
			return value.OfInt(-int64(whole))
		}
		return calculate(v, value.OfInt(-1), arithmetic["*"])
	})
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

func (c *compiler) binary(n *node) *term {
	operator, negated := strings.CutPrefix(n.word, "not ")
	left, right := n.parts[0], n.parts[1]
	switch {
	case orderings[operator] != nil:
		a, b := c.scalar(left), c.scalar(right)
		c.comparable(left, right, a, b)
		c.comparable(right, left, b, a)
		return test(a, b, func(a, b value.Value) bool { return inOrder(a, b, orderings[operator]) }, true)
	case arithmetic[operator] != nil:
		return c.arithmetic(operator, left, right)
	case textTests[operator] != nil:
		return c.textTest(operator, left, right, !negated)
	}
	switch operator {
	case "&&", "and", "||", "or":
		return c.logic(operator == "&&" || operator == "and", left, right)
	case "==", "!=":
		a, b := c.term(left), c.term(right)
		c.checkPair(left, right, a, b)
		if b.name != "" {
			a, b = b, a
		}
		return test(a, b, a.equality(), operator == "==")
	case "in":
		return c.membership(left, right, !negated)
	case "??":
		return joined(anySort, c.optional(left), c.optional(right), func(a, b value.Value) value.Value {
			if a.Exists() && a.Kind() != value.Null {
				return a
			}
			return b
		})
	}
	return c.fail(n, `a range such as 1..5 must follow "in"`)
}

// quantity compiles a number or a vector.
func (c *compiler) quantity(n *node) *term {
	t := c.require(n, c.term(n), numberSort, vectorSort, flagSort)
	c.wantNumbers(t)
	return t
}

func (c *compiler) arithmetic(operator string, left, right *node) *term {
	if operator == "+" && (isText(left) || isText(right)) {
		return joined(textSort, c.scalar(left), c.scalar(right), concatenate)
	}
	a, b, f := c.quantity(left), c.quantity(right), arithmetic[operator]
	result := numberSort
	if a.sort == vectorSort || b.sort == vectorSort {
		result = vectorSort
	} else if a.sort == anySort || b.sort == anySort {
		result = anySort
	}
	return joined(result, a, b, func(a, b value.Value) value.Value { return calculate(a, b, f) })
}

// isText reports whether a node is a text that is written out, or a sum with one in it.
func isText(n *node) bool {
	return n.literal.Kind() == value.String || n.kind == binaryNode && n.word == "+" && slices.ContainsFunc(n.parts, isText)
}

func concatenate(a, b value.Value) value.Value {
	if !a.Exists() || !b.Exists() {
		return value.Value{}
	}
	spell := func(v value.Value) string {
		if s, ok := v.Text(); ok {
			return s
		}
		return v.String()
	}
	return value.OfString(spell(a) + spell(b))
}

func (c *compiler) logic(needsBoth bool, left, right *node) *term {
	for _, n := range []*node{left, right} {
		if n.kind == literalNode && n.literal.Kind() != value.Bool {
			c.fail(n, written(n)+" is compared with nothing; write the whole comparison, or use in [...]")
		}
	}
	a, b := c.term(left), c.term(right)
	return &term{sort: flagSort, parts: []*term{a, b}, eval: func(s *Scope) value.Value {
		if needsBoth {
			return value.OfBool(a.holds(s) && b.holds(s))
		}
		first, second := a.holds(s), b.holds(s) // both, since either may hold an occurrence
		return value.OfBool(first || second)
	}}
}

func (c *compiler) textTest(operator string, left, right *node, want bool) *term {
	a, b := c.term(left), c.term(right)
	if operator == "contains" && a.sort != textSort {
		c.require(left, a, textSort, groupSort, vectorSort)
	} else {
		c.require(left, a, textSort)
		c.require(right, b, textSort)
	}
	same := b.equality()
	return test(a, b, func(a, b value.Value) bool {
		if a.IsNested() && operator == "contains" {
			return isIn(b, a, same)
		}
		return textsPass(a, b, textTests[operator])
	}, want)
}

func textsPass(a, b value.Value, passes func(s, part string) bool) bool {
	s, okA := a.Text()
	part, okB := b.Text()
	return okA && okB && passes(strings.ToLower(s), strings.ToLower(part))
}

func (c *compiler) membership(left, right *node, want bool) *term {
	if right.kind == binaryNode && right.word == ".." {
		bounds := joined(anySort, c.number(right.parts[0]), c.number(right.parts[1]), func(low, high value.Value) value.Value {
			if !low.Exists() || !high.Exists() {
				return value.Value{}
			}
			return value.OfList(low, high)
		})
		return test(c.number(left), bounds, func(v, bounds value.Value) bool {
			atMost := orderings["<="]
			return inOrder(bounds.Fields()[0].Value, v, atMost) && inOrder(v, bounds.Fields()[1].Value, atMost)
		}, want)
	}
	a, b := c.term(left), c.term(right)
	c.require(right, b, groupSort, vectorSort, textSort)
	if right.kind == listNode {
		for i, item := range right.parts {
			c.checkPair(left, item, a, b.parts[i])
		}
	}
	same := a.equality()
	return test(a, b, func(v, group value.Value) bool { return isIn(v, group, same) }, want)
}

// isIn looks for a value in a list, for a key or a value in an object, and for a part in a text.
func isIn(v, group value.Value, same relation) bool {
	key, isText := v.Text()
	switch {
	case !group.IsNested():
		return textsPass(group, v, strings.Contains)
	case isText && group.Kind() == value.Object && group.Member(key).Truthy():
		return true
	}
	return slices.ContainsFunc(group.Fields(), func(f value.Field) bool { return same(v, f.Value) })
}

// checkPair catches two terms that are tested for equality in vain.
func (c *compiler) checkPair(left, right *node, a, b *term) {
	check := func(own, other *node, t, o *term) {
		c.comparable(own, other, t, o)
		if name, ok := other.literal.Text(); ok && t.name == "label" && name != "" {
			c.Labels = append(c.Labels, name)
		}
		if name, ok := other.literal.Text(); ok && t.name == "system" && tape.IsSystem(name) && text.Match(name, c.Systems) < 0 {
			c.unseen(other, "system", name, c.Systems)
		}
	}
	check(left, right, a, b)
	check(right, left, b, a)
}

// equality returns how the term's value is compared with another. A part's label is also equal to the part's own name.
func (t *term) equality() relation {
	return func(own, other value.Value) bool {
		return equal(own, other, t.name != "") || t.name == "label" && textsPass(other, own, text.IsLabel)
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
	case isTextA && isTextB:
		return s == t || fold && strings.EqualFold(s, t)
	case isTextA != isTextB || (a.Kind() == value.Bool) != (b.Kind() == value.Bool):
		// C prints true as 1, and many games put numbers in quotes.
		return value.Equal(a, b) || inOrder(a, b, func(x, y float64) bool { return x == y })
	case isPlace(a) && isPlace(b) && (a.IsVector() || b.IsVector()):
		return value.Equal(value.OfList(member(a, "x"), member(a, "y")), value.OfList(member(b, "x"), member(b, "y")))
	}
	return value.Equal(a, b)
}

func toNumber(v value.Value) (float64, bool) {
	switch v.Kind() {
	case value.Entity:
		_, isText := value.Spelling(v.Bits())
		return float64(v.Bits()), !isText
	case value.Bool:
		return float64(v.Bits()), true
	case value.String:
		s, _ := v.Text()
		x, err := strconv.ParseFloat(s, 64)
		return x, err == nil
	default:
		return v.Float()
	}
}

// inOrder compares in single precision if either side is, so that a field that shows as 0.1 is not above 0.1.
// Texts that are not numbers are in the order of their bytes.
func inOrder(a, b value.Value, ordered func(x, y float64) bool) bool {
	x, okA := toNumber(a)
	y, okB := toNumber(b)
	if (!okA || !okB) && a.Kind() == value.String && b.Kind() == value.String {
		s, _ := a.Text()
		t, _ := b.Text()
		return ordered(float64(strings.Compare(s, t)), 0)
	}
	if a.Kind() == value.Float32 || b.Kind() == value.Float32 {
		x, y = float64(float32(x)), float64(float32(y))
	}
	return okA && okB && ordered(x, y)
}

// numeric applies f to two numbers. For anything else the result is missing.
func numeric(a, b value.Value, f func(x, y float64) float64) value.Value {
	x, okA := toNumber(a)
	y, okB := toNumber(b)
	switch {
	case !okA || !okB:
		return value.Value{}
	case a.Kind() == value.Float32 || b.Kind() == value.Float32:
		return value.OfFloat32(float32(f(x, y)))
	}
	return value.OfFloat64(f(x, y))
}

// isPlace reports whether v has an x and a y, whatever else it has.
func isPlace(v value.Value) bool {
	_, _, ok := v.Vector()
	return ok
}

// calculate is numeric, on x and y if either side has them.
func calculate(a, b value.Value, f func(x, y float64) float64) value.Value {
	if !a.IsNested() && !b.IsNested() {
		return numeric(a, b, f)
	}
	axis := func(v value.Value, name string) value.Value {
		if _, ok := v.Axes(false); ok {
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
