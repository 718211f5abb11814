package expression

import (
	"math"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

var (
	aboutSteps = []string{"changed", "added", "removed", "event", "old", Pressed, Held, Overlaps}
	takeTwo    = []string{"min", "max", "bitand"}
	functions  = slices.Concat([]string{"has", "field", "length", "len", "abs", "floor", "finite"}, takeTwo, aboutSteps)

	ofOneNumber  = map[string]func(x float64) float64{"abs": math.Abs, "floor": math.Floor}
	ofTwoNumbers = map[string]func(x, y float64) float64{"min": math.Min, "max": math.Max}
)

func (c *compiler) call(n *node) *term {
	name, args := strings.ToLower(n.word), n.parts
	switch takesTwo := slices.Contains(takeTwo, name); {
	case !slices.Contains(functions, name):
		return c.fail(n, text.Unknown("function", n.word, functions).Error())
	case c.Timeless && slices.Contains(aboutSteps, name):
		return c.fail(n, name+"() asks about a step, so only a search or a breakpoint can use it")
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
	case Pressed, Held, Overlaps:
		return c.fact(name, args[0])
	case "length":
		return c.length(args[0])
	case "len":
		return mapped(numberSort, c.require(args[0], c.term(args[0]), groupSort, vectorSort, textSort), count)
	case "finite":
		return mapped(flagSort, c.term(args[0]), finite)
	case "bitand":
		return joined(numberSort, c.number(args[0]), c.number(args[1]), bitAnd)
	case "abs", "floor":
		f := ofOneNumber[name]
		return mapped(numberSort, c.number(args[0]), func(v value.Value) value.Value {
			return numeric(v, v, func(x, _ float64) float64 { return f(x) })
		})
	case "min", "max":
		f := ofTwoNumbers[name]
		return joined(numberSort, c.number(args[0]), c.number(args[1]), func(a, b value.Value) value.Value { return numeric(a, b, f) })
	}
	return c.presence(name, c.path(args[0]))
}

// presence compiles has, added, removed and changed.
func (c *compiler) presence(name string, r Read) *term {
	r.presence, r.Optional = name != "changed", true
	switch name {
	case "has":
		return mapped(flagSort, c.current(r), func(v value.Value) value.Value { return value.OfBool(v.Exists()) })
	case "added":
		return c.occurrence(r, func(old, now value.Value) bool { return !old.Exists() && now.Exists() })
	case "removed":
		return c.occurrence(r, func(old, now value.Value) bool { return old.Exists() && !now.Exists() })
	}
	return c.occurrence(r, func(old, now value.Value) bool { return old.Exists() && now.Exists() && !value.Equal(old, now) })
}

// occurrence makes a term that is true in the steps that do something to a read.
func (c *compiler) occurrence(r Read, happened relation) *term {
	i := c.add(r)
	return &term{sort: flagSort, reads: []int{i}, eval: func(s *Scope) value.Value { return s.occurs(happened(s.Old[i], s.Now[i])) }}
}

func (s *Scope) occurs(happened bool) value.Value {
	s.Occurred = s.Occurred || happened
	return value.OfBool(happened)
}

func (c *compiler) old(r Read) *term {
	i := c.add(r)
	return &term{sort: r.sort, reads: []int{i}, eval: func(s *Scope) value.Value {
		s.occurs(!value.Equal(s.Old[i], s.Now[i]))
		return s.Old[i]
	}}
}

func (c *compiler) event(arg *node) *term {
	if arg.kind != nameNode && arg.literal.Kind() != value.String {
		return c.fail(arg, `expected a type of event, such as "Collision"`)
	}
	if known := slices.Concat(c.names(true), c.Inferred); text.Match(arg.word, known) < 0 {
		c.unseen(arg, "event", arg.word, known)
	}
	i := len(c.Events)
	c.Events = append(c.Events, arg.word)
	return &term{sort: flagSort, personal: true, eval: func(s *Scope) value.Value { return s.occurs(s.Events != nil && s.Events[i]) }}
}

func (c *compiler) fact(function string, arg *node) *term {
	if arg.kind != nameNode && arg.literal.Kind() != value.String {
		return c.fail(arg, function+" takes a name in quotes")
	}
	i := len(c.Facts)
	c.Facts = append(c.Facts, Fact{function, arg.word})
	if function == Overlaps {
		c.Labels = append(c.Labels, arg.word)
	}
	return &term{sort: flagSort, personal: function == Overlaps, eval: func(s *Scope) value.Value {
		holds := s.Facts != nil && s.Facts[i]
		if function == Pressed {
			return s.occurs(holds)
		}
		return value.OfBool(holds)
	}}
}

func (c *compiler) length(arg *node) *term {
	t := c.term(arg)
	if t.sort == groupSort && len(t.reads) == 1 && c.Reads[t.reads[0]].isObject {
		return c.fail(arg, written(arg)+" has no x and y to take the length of: pick a field")
	}
	return mapped(numberSort, c.require(arg, t, vectorSort, groupSort, textSort, numberSort), length)
}

// length measures a vector, or counts what is not one.
func length(v value.Value) value.Value {
	if x, y, ok := v.Vector(); ok {
		return value.OfFloat64(math.Hypot(x, y))
	}
	if x, ok := v.Float(); ok {
		return value.OfFloat64(math.Abs(x))
	}
	return count(v)
}

// count gives the number of items in a list, members in an object or characters in a text.
func count(v value.Value) value.Value {
	if s, ok := v.Text(); ok {
		return value.OfInt(int64(len([]rune(s))))
	}
	if v.IsNested() {
		return value.OfInt(int64(len(v.Fields())))
	}
	return value.Value{}
}

func bitAnd(a, b value.Value) value.Value {
	x, okA := a.Integer()
	y, okB := b.Integer()
	if !okA || !okB {
		return value.Value{}
	}
	return value.OfUint(x & y)
}

// finite is false if v holds a NaN or an infinity anywhere.
func finite(v value.Value) value.Value {
	x, _ := v.Float()
	return value.OfBool(x-x == 0 && !slices.ContainsFunc(v.Fields(), func(f value.Field) bool { return !finite(f.Value).Truthy() }))
}
