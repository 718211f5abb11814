package expression

import (
	"slices"

	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A sort is what is known of a term's value before it is evaluated. Sorts turn
// a comparison that could never be true into an error.
type sort uint8

const (
	anySort sort = iota
	numberSort
	flagSort
	textSort
	// vectorSort has an x and a y, and perhaps more, as a rectangle does.
	vectorSort
	// groupSort is any other list or object.
	groupSort
)

func (s sort) String() string {
	return [...]string{"a value", "a number", "true or false", "a text", "a vector", "several values"}[s]
}

func (s sort) isNested() bool { return s == vectorSort || s == groupSort }

func sortOfConstant(v value.Value) sort {
	if _, ok := v.Float(); ok {
		return numberSort
	}
	return map[value.Kind]sort{value.Bool: flagSort, value.String: textSort}[v.Kind()]
}

// sort says what a placement holds.
func (p *placement) sort() sort {
	if _, ok := p.shape.Axes(false); ok {
		return vectorSort
	}
	switch {
	case p.shape.IsNested():
		return groupSort
	case p.leaf == nil:
	case p.leaf.Storage == value.StoreBool:
		return flagSort
	case p.leaf.Storage == value.StoreString:
		return textSort
	case p.leaf.Storage <= value.StoreF64:
		return numberSort
	}
	return anySort
}

func written(n *node) string { return text.Clean(text.Shorten(n.source, 60)) }

// scalar compiles a term that must not have several fields.
func (c *compiler) scalar(n *node) *term {
	t := c.term(n)
	if t.sort.isNested() {
		return c.fail(n, written(n)+" is not one number: pick a field such as .x, or use length()")
	}
	return t
}

// require reports a term that is known to be of none of these sorts.
func (c *compiler) require(n *node, t *term, allowed ...sort) *term {
	if t.sort != anySort && !slices.Contains(allowed, t.sort) {
		return c.fail(n, written(n)+" is "+t.sort.String()+", where "+allowed[0].String()+" is needed")
	}
	return t
}

// number compiles a term that must be one number.
func (c *compiler) number(n *node) *term {
	t := c.require(n, c.scalar(n), numberSort, flagSort)
	c.wantNumbers(t)
	return t
}

// wantNumbers marks the fields that these terms are, if any, as used for numbers.
func (c *compiler) wantNumbers(terms ...*term) {
	for _, t := range terms {
		for _, i := range t.reads {
			c.Reads[i].Numeric = true
		}
	}
}

// comparable reports two terms that can never be equal. A text that is not written out may hold a number.
func (c *compiler) comparable(left, right *node, a, b *term) {
	isNil := func(n *node) bool { return n.literal.Kind() == value.Null }
	isWord := func(n *node) bool {
		_, isNumber := toNumber(n.literal)
		return n.literal.Kind() == value.String && !isNumber
	}
	switch {
	case isNil(right) && a.sort != anySort:
		c.fail(right, written(left)+" is never nil; has("+written(left)+") says whether it is there")
	case a.sort == anySort || b.sort == anySort || a.sort == b.sort:
	case a.sort.isNested() && !b.sort.isNested():
		c.scalar(left)
	case isWord(right) || a.sort == flagSort && b.sort == textSort:
		c.fail(right, written(left)+" is "+a.sort.String()+", and "+written(right)+" is a text")
	}
}
