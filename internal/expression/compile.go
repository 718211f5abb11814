package expression

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A compiler keeps the first mistake and carries on with placeholders, so that callers need not check each part.
type compiler struct {
	*Expression
	Names
	err *Error
}

func (c *compiler) fail(at *node, message string) *term {
	if c.err == nil {
		c.err = &Error{Column: at.at + 1, Message: message}
	}
	return constant(value.Value{})
}

// unseen reports a name that the recording lacks, unless it may yet appear.
func (c *compiler) unseen(at *node, what, name string, known []string) {
	if !c.Ahead && c.err == nil {
		c.fail(at, text.Unknown(what, name, known).Error())
		c.err.Unseen = true
	}
}

func (c *compiler) term(n *node) *term {
	switch n.kind {
	case nameNode:
		return c.name(n)
	case memberNode:
		return c.member(n)
	case callNode:
		return c.call(n)
	case listNode, objectNode:
		return c.group(n)
	case unaryNode:
		return c.unary(n)
	case binaryNode:
		return c.binary(n)
	case choiceNode:
		question, yes, no := c.term(n.parts[0]), c.optional(n.parts[1]), c.optional(n.parts[2])
		return &term{parts: []*term{question, yes, no}, eval: func(s *Scope) value.Value {
			if question.holds(s) {
				return yes.eval(s)
			}
			return no.eval(s)
		}}
	default:
		return constant(n.literal)
	}
}

// optional compiles a term whose fields an entity need not have.
func (c *compiler) optional(n *node) *term {
	first := len(c.Reads)
	t := c.term(n)
	for i := range c.Reads[first:] {
		c.Reads[first+i].Optional = true
	}
	return t
}

// group compiles a list or an object that is written out.
func (c *compiler) group(n *node) *term {
	t, keys := &term{sort: groupSort}, []string(nil)
	for i, part := range n.parts {
		if n.kind == objectNode && i%2 == 0 {
			key, _ := part.literal.Text()
			keys = append(keys, key)
		} else {
			t.parts = append(t.parts, c.term(part))
		}
	}
	build := func(item func(*term) value.Value) value.Value {
		fields := make([]value.Field, len(t.parts))
		for i, part := range t.parts {
			fields[i].Value = item(part)
			if keys != nil {
				fields[i].Name = keys[i]
			}
		}
		return value.OfFields(n.kind == listNode, fields)
	}
	if _, ok := build(func(*term) value.Value { return value.OfNull() }).Axes(false); ok {
		t.sort = vectorSort
	}
	t.eval = func(s *Scope) value.Value { return build(func(part *term) value.Value { return part.eval(s) }) }
	return t
}

// variables lists the built-in names.
func (c *compiler) variables() []string {
	if c.Timeless {
		return []string{"id", "label"}
	}
	return []string{"id", "label", "frame", "system"}
}

// variable returns the built-in name that a name means, or "". A component spelled exactly so wins over
// one in another letter case, so that Label can be a component and label still the entity's label.
func (c *compiler) variable(name string) string {
	lower := strings.ToLower(name)
	if slices.Contains(c.variables(), lower) && (name == lower || !c.Timeless && !slices.Contains(c.names(false), name)) {
		return lower
	}
	return ""
}

func (c *compiler) name(n *node) *term {
	switch c.variable(n.word) {
	case "id":
		return &term{personal: true, eval: func(s *Scope) value.Value { return s.ID }}
	case "frame":
		c.UsesFrame = true
		return &term{sort: numberSort, eval: func(s *Scope) value.Value { return s.Frame }}
	case "system":
		return &term{sort: textSort, name: "system", eval: func(s *Scope) value.Value { return s.System }}
	case "label":
		t := c.current(Read{Label: true, sort: textSort})
		t.personal, t.name = true, "label"
		return t
	}
	return c.current(c.path(n))
}

// current makes a term for the value of a read.
func (c *compiler) current(r Read) *term {
	i := c.add(r)
	return &term{sort: r.sort, reads: []int{i}, eval: func(s *Scope) value.Value { return s.Now[i] }}
}

func (c *compiler) add(r Read) int {
	c.Reads = append(c.Reads, r)
	return len(c.Reads) - 1
}

func (c *compiler) member(n *node) *term {
	if segments := segmentsOf(n); segments != nil {
		return c.current(c.resolve(segments))
	}
	return joined(anySort, c.term(n.parts[0]), c.scalar(n.parts[1]), func(owner, key value.Value) value.Value {
		return member(owner, keyOf(key))
	})
}

// keyOf spells a name or an index.
func keyOf(v value.Value) string {
	if name, ok := v.Text(); ok {
		return name
	}
	return v.String()
}

// A segment is one name of a path, and where it was written.
type segment struct {
	name string
	node *node
}

// segmentsOf splits a path that is written out, or returns nil.
func segmentsOf(n *node) []segment {
	switch {
	case n.kind == nameNode:
		return []segment{{n.word, n}}
	case n.kind == memberNode && n.parts[1].kind == literalNode:
		if head := segmentsOf(n.parts[0]); head != nil {
			return append(head, segment{keyOf(n.parts[1].literal), n.parts[1]})
		}
	}
	return nil
}

// path reads a path that is written out or quoted.
func (c *compiler) path(n *node) Read {
	segments := segmentsOf(n)
	if n.literal.Kind() == value.String {
		segments = c.split(n)
	}
	if segments == nil {
		c.fail(n, `expected a component or field, such as "Health.hp"`)
		return Read{}
	}
	return c.resolve(segments)
}

// split cuts a quoted path into segments. A component's own name may hold dots.
func (c *compiler) split(n *node) (segments []segment) {
	component, rest, _ := strings.Cut(n.word, ".")
	for _, name := range c.names(false) {
		if inner, ok := tape.CutComponent(n.word, name); ok && len(name) > len(component) {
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
	for _, l := range c.Layouts {
		if l.IsEvent == events && !slices.Contains(names, l.Name) {
			names = append(names, l.Name)
		}
	}
	return names
}

// resolve checks a path against every shape that its component has had.
func (c *compiler) resolve(segments []segment) Read {
	r := Read{Component: segments[0].name}
	for _, s := range segments[1:] {
		r.Fields = append(r.Fields, s.name)
	}
	var best *placement
	for _, l := range c.Layouts {
		if l.IsEvent || !strings.EqualFold(l.Name, r.Component) {
			continue
		}
		switch p := place(l, r.Fields); {
		case best == nil || p.matched > best.matched:
			best, r.sort, r.isObject = &p, p.sort(), p.shape.Kind() == value.Object
		case p.matched == best.matched && p.sort() != r.sort:
			r.sort = anySort
		}
	}
	switch {
	case best == nil:
		c.unknownComponent(segments)
	case best.matched < len(r.Fields):
		wrong, known := segments[1+best.matched], []string(nil)
		for i := range best.shape.Fields() {
			known = append(known, best.shape.NameOf(i))
		}
		if best.shape.Kind() == value.List && len(known) == 2 {
			known = []string{"x", "y"}
		}
		c.fail(wrong.node, text.Unknown("field", wrong.name, known).Error()+" in "+text.Clean(value.Join(r.Component, best.path)))
	}
	return r
}

func (c *compiler) unknownComponent(segments []segment) {
	first, known := segments[0], c.names(false)
	if i := text.Match(first.name, c.names(true)); i >= 0 && !c.Timeless {
		c.fail(first.node, fmt.Sprintf("%s is an event: write event(%s)", text.Quote(first.name), text.Quote(c.names(true)[i])))
	}
	for _, l := range c.Layouts {
		if !l.IsEvent && !c.Ahead && l.Shape.Kind() == value.Object && l.Shape.Member(first.name).Exists() {
			c.fail(first.node, fmt.Sprintf("unknown component %s (did you mean %s?)", text.Quote(first.name), text.Quote(l.Name+"."+first.name)))
		}
	}
	if first.node.kind == nameNode && len(segments) == 1 {
		known = slices.Concat(known, c.variables(), []string{"true", "false", "nil"})
	}
	c.unseen(first.node, "component", first.name, known)
}
