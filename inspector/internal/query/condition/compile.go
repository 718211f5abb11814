package condition

import (
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A scope is what a term sees: one entity, just after a step or just before it.
type scope struct {
	id, frame, system value.Value
	// now and old hold each read's value after the step and before it. They are the same before the step.
	now, old []value.Value
	// events says which of the condition's event types named the entity in the step.
	events []bool
	// occurred is set once a term has relied on something that happened in the step.
	occurred bool
}

// A term is a compiled part of a condition.
type term struct {
	eval  func(*scope) value.Value
	parts []*term
	// reads lists the reads that the term itself makes.
	reads []int
	// personal is set if the term itself asks about an entity other than by a component.
	personal bool
	// name is "label" or "system" for those terms, which compare in any letter case.
	name string
	// nested is the path of a term that is known to have several fields.
	nested string
}

func constant(v value.Value) *term { return &term{eval: func(*scope) value.Value { return v }} }

// A compiler keeps the first mistake and carries on with placeholders, so that callers need not check each part.
type compiler struct {
	*Condition
	layouts []*value.Layout
	systems []string
	ahead   bool
	err     *Error
}

func (c *compiler) fail(at ast.Node, message string) *term {
	if c.err == nil {
		c.err = &Error{Column: at.Location().From + 1, Message: message}
	}
	return constant(value.Value{})
}

// unseen reports a name that the recording lacks, unless it may yet appear.
func (c *compiler) unseen(at ast.Node, what, name string, known []string) {
	if !c.ahead && c.err == nil {
		c.fail(at, text.Unknown(what, name, known).Error())
		c.err.Unseen = true
	}
}

func (c *compiler) term(node ast.Node) *term {
	switch n := node.(type) {
	case *ast.NilNode:
		return constant(value.OfNull())
	case *ast.BoolNode:
		return constant(value.OfBool(n.Value))
	case *ast.IntegerNode:
		return constant(value.OfInt(int64(n.Value)))
	case *ast.FloatNode:
		return constant(value.OfFloat64(n.Value))
	case *ast.StringNode:
		return constant(value.OfString(n.Value))
	case *ast.ArrayNode:
		return apply(func(items []value.Value) value.Value { return value.OfList(items...) }, c.terms(n.Nodes)...)
	case *ast.IdentifierNode:
		return c.identifier(n)
	case *ast.ChainNode:
		return c.term(n.Node)
	case *ast.MemberNode:
		return c.member(n)
	case *ast.UnaryNode:
		return c.unary(n)
	case *ast.BinaryNode:
		return c.binary(n)
	case *ast.BuiltinNode:
		return c.call(n, n.Name, n.Arguments)
	case *ast.CallNode:
		if callee, ok := n.Callee.(*ast.IdentifierNode); ok {
			return c.call(n, callee.Value, n.Arguments)
		}
	}
	return c.fail(node, "a condition cannot use "+text.Quote(node.String()))
}

func (c *compiler) terms(nodes []ast.Node) []*term {
	terms := make([]*term, len(nodes))
	for i, node := range nodes {
		terms[i] = c.term(node)
	}
	return terms
}

// apply makes a term that is a function of its parts' values.
func apply(f func([]value.Value) value.Value, parts ...*term) *term {
	return &term{parts: parts, eval: func(s *scope) value.Value {
		values := make([]value.Value, len(parts))
		for i, part := range parts {
			values[i] = part.eval(s)
		}
		return f(values)
	}}
}

var variables = []string{"id", "label", "frame", "system"}

// variable returns the built-in name that an identifier means, or "". A component spelled exactly so wins over
// one in another letter case, so that Label can be a component and label still the entity's label.
func (c *compiler) variable(name string) string {
	lower := strings.ToLower(name)
	if slices.Contains(variables, lower) && (name == lower || !slices.Contains(c.names(false), name)) {
		return lower
	}
	return ""
}

func (c *compiler) identifier(n *ast.IdentifierNode) *term {
	switch c.variable(n.Value) {
	case "id":
		return &term{personal: true, eval: func(s *scope) value.Value { return s.id }}
	case "frame":
		c.usesFrame = true
		return &term{eval: func(s *scope) value.Value { return s.frame }}
	case "system":
		return &term{name: "system", eval: func(s *scope) value.Value { return s.system }}
	case "label":
		t := c.current(read{label: true})
		t.personal, t.name = true, "label"
		return t
	}
	return c.current(c.path(n))
}

// current makes a term for the value of a read.
func (c *compiler) current(r read) *term {
	i := c.add(r)
	return &term{reads: []int{i}, nested: r.nested, eval: func(s *scope) value.Value { return s.now[i] }}
}

func (c *compiler) add(r read) int {
	c.reads = append(c.reads, r)
	return len(c.reads) - 1
}

func (c *compiler) member(n *ast.MemberNode) *term {
	if segments := segmentsOf(n); segments != nil {
		return c.current(c.resolve(segments))
	}
	name, ok := propertyOf(n)
	if !ok {
		return c.fail(n.Property, "an index must be a number or a name")
	}
	return apply(func(v []value.Value) value.Value { return member(v[0], name) }, c.term(n.Node))
}

// A segment is one name of a path, and where it was written.
type segment struct {
	name string
	node ast.Node
}

func propertyOf(n *ast.MemberNode) (string, bool) {
	switch p := n.Property.(type) {
	case *ast.StringNode:
		return p.Value, true
	case *ast.IntegerNode:
		return fmt.Sprint(p.Value), true
	}
	return "", false
}

// segmentsOf splits a path that is written out, or returns nil.
func segmentsOf(node ast.Node) []segment {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return []segment{{n.Value, n}}
	case *ast.ChainNode:
		return segmentsOf(n.Node)
	case *ast.MemberNode:
		if name, ok := propertyOf(n); ok {
			if head := segmentsOf(n.Node); head != nil {
				return append(head, segment{name, n.Property})
			}
		}
	}
	return nil
}

// path reads a path that is written out or quoted.
func (c *compiler) path(node ast.Node) read {
	segments := segmentsOf(node)
	if quoted, ok := node.(*ast.StringNode); ok {
		segments = c.split(quoted)
	}
	if segments == nil {
		c.fail(node, `expected a component or field, such as "Health.hp"`)
		return read{}
	}
	return c.resolve(segments)
}

// split cuts a quoted path into segments. A component's own name may hold dots.
func (c *compiler) split(n *ast.StringNode) (segments []segment) {
	component, rest, _ := strings.Cut(n.Value, ".")
	for _, name := range c.names(false) {
		if inner, ok := tape.CutComponent(n.Value, name); ok && len(name) > len(component) {
			component, rest = name, inner
		}
	}
	segments = append(segments, segment{component, n})
	for name := range strings.FieldsFuncSeq(rest, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		segments = append(segments, segment{name, n})
	}
	return segments
}

// names lists the recording's event types, or its components and resources.
func (c *compiler) names(events bool) (names []string) {
	for _, l := range c.layouts {
		if l.IsEvent == events && !slices.Contains(names, l.Name) {
			names = append(names, l.Name)
		}
	}
	return names
}

// resolve checks a path against every shape that its component has had.
func (c *compiler) resolve(segments []segment) read {
	r := read{component: segments[0].name}
	for _, s := range segments[1:] {
		r.fields = append(r.fields, s.name)
	}
	var best *placement
	for _, l := range c.layouts {
		if !l.IsEvent && strings.EqualFold(l.Name, r.component) {
			if p := place(l, r.fields); best == nil || p.matched > best.matched {
				best = &p
			}
		}
	}
	written := text.Clean(strings.Join(append([]string{r.component}, r.fields...), "."))
	switch {
	case best == nil:
		c.unknownComponent(segments)
	case best.matched < len(r.fields):
		wrong, known := segments[1+best.matched], []string(nil)
		for i := range best.shape.Fields() {
			known = append(known, best.shape.NameOf(i))
		}
		if best.shape.Kind() == value.List && len(known) == 2 {
			known = []string{"x", "y"}
		}
		c.fail(wrong.node, text.Unknown("field", wrong.name, known).Error()+" in "+text.Clean(value.Join(r.component, best.path)))
	case best.shape.IsNested():
		r.nested = written
	}
	return r
}

func (c *compiler) unknownComponent(segments []segment) {
	first, known := segments[0], c.names(false)
	if i := text.Match(first.name, c.names(true)); i >= 0 {
		c.fail(first.node, fmt.Sprintf("%s is an event: write event(%s)", text.Quote(first.name), text.Quote(c.names(true)[i])))
	}
	for _, l := range c.layouts {
		if !l.IsEvent && !c.ahead && l.Shape.Kind() == value.Object && l.Shape.Member(first.name).Exists() {
			c.fail(first.node, fmt.Sprintf("unknown component %s (did you mean %s?)", text.Quote(first.name), text.Quote(l.Name+"."+first.name)))
		}
	}
	if _, bare := first.node.(*ast.IdentifierNode); bare && len(segments) == 1 {
		known = append(known, variables...)
	}
	c.unseen(first.node, "component", first.name, known)
}
