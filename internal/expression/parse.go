package expression

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser/lexer"

	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

type nodeKind uint8

const (
	literalNode nodeKind = iota
	nameNode
	memberNode // the owner, and the name or index
	callNode
	listNode
	objectNode // each key, then its value
	unaryNode
	binaryNode
	choiceNode // the question, and the two answers
)

// A node is a piece of syntax.
type node struct {
	kind nodeKind
	// word is the name, function or operator.
	word      string
	literal   value.Value
	parts     []*node
	bracketed bool
	// at is the place of the node's own token, and source all that it was read from.
	at     int
	source string
}

// precedence says how tightly each operator binds. A `not` takes a whole comparison, as people read it.
var precedence = map[string]int{
	"|": 1, "?": 2, "or": 3, "||": 3, "and": 4, "&&": 4,
	"==": comparing, "!=": comparing, "<": comparing, "<=": comparing, ">": comparing, ">=": comparing,
	"in": comparing, "not": comparing, "contains": comparing, "startsWith": comparing, "endsWith": comparing,
	"..": 6, "+": 7, "-": 7, "*": 8, "/": 8, "%": 8, "**": power, "^": power, "??": 10,
}

const comparing, power = 5, 9

// A parser keeps the first mistake, and then sees only the end of the text.
type parser struct {
	source []rune
	tokens []lexer.Token
	// end is where the last token taken ends.
	end int
	err *Error
}

func parse(source string) (*node, *Error) {
	tokens, err := lexer.Lex(file.NewSource(source))
	if located, ok := errors.AsType[*file.Error](err); ok {
		return nil, &Error{Column: min(located.From, utf8.RuneCountInString(source)) + 1, Message: text.Clean(located.Message)}
	} else if err != nil {
		return nil, &Error{Column: 1, Message: text.Clean(err.Error())}
	}
	p := parser{source: []rune(source), tokens: tokens}
	root := p.expression(0)
	if p.peek().Kind != lexer.EOF {
		p.unexpected(p.peek())
	}
	return root, p.err
}

func (p *parser) peek() lexer.Token {
	if len(p.tokens) == 0 || p.err != nil || p.tokens[0].Kind == lexer.EOF {
		return lexer.Token{Kind: lexer.EOF, Location: file.Location{From: len(p.source), To: len(p.source)}}
	}
	return p.tokens[0]
}

func (p *parser) next() lexer.Token {
	t := p.peek()
	if t.Kind != lexer.EOF {
		p.tokens, p.end = p.tokens[1:], t.To
	}
	return t
}

// sign returns the next token if it is an operator or a bracket.
func (p *parser) sign() string {
	if t := p.peek(); t.Kind == lexer.Operator || t.Kind == lexer.Bracket {
		return t.Value
	}
	return ""
}

func (p *parser) takes(sign string) bool {
	found := p.sign() == sign
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(sign string) {
	if !p.takes(sign) {
		p.unexpected(p.peek())
	}
}

var advice = map[string]string{
	"=": `write "==" to compare`, "&": `write "&&" for "and", or bitand(a, b) for bits`, "#": `write an id with no "#", as in id == 7`,
	"|": `write "||" for "or"`,
}

func (p *parser) unexpected(t lexer.Token) *node {
	message := "unexpected " + text.Quote(t.Value)
	if t.Kind == lexer.EOF {
		message = "the expression ends too soon"
	} else if t.Kind == lexer.Operator && advice[t.Value] != "" {
		message = advice[t.Value]
	}
	if p.err == nil {
		p.err = &Error{Column: t.From + 1, Message: message}
	}
	return &node{}
}

// finish notes what a node was read from.
func (p *parser) finish(n *node, start int) *node {
	end := min(p.end, len(p.source))
	n.source = string(p.source[min(start, end):end])
	return n
}

// expression reads operands joined by operators that bind at least this tightly.
func (p *parser) expression(least int) *node {
	start := p.peek().From
	left, chains := p.finish(p.operand(), start), false
	for {
		binds := precedence[p.sign()]
		if binds == 0 || binds < least {
			return left
		}
		n := p.infix(left, binds)
		ordering := n.kind == binaryNode && orderings[n.word] != nil
		if ordering && chains { // 1 < x < 5
			last := left
			if last.word == "&&" {
				last = last.parts[1]
			}
			n.parts[0] = last.parts[1]
			n = &node{kind: binaryNode, word: "&&", parts: []*node{left, n}, at: n.at}
		}
		left, chains = p.finish(n, start), ordering
	}
}

func (p *parser) infix(left *node, binds int) *node {
	t := p.next()
	n := &node{kind: binaryNode, word: t.Value, parts: []*node{left}, at: t.From}
	switch t.Value {
	case "?":
		yes := p.expression(0)
		p.expect(":")
		n.kind, n.parts = choiceNode, append(n.parts, yes, p.expression(binds))
		return n
	case "|":
		call := p.operand()
		if call.kind != callNode {
			return p.unexpected(t)
		}
		call.parts = slices.Insert(call.parts, 0, left)
		return call
	case "not":
		negated := p.next()
		if !negated.Is(lexer.Operator, "in", "contains", "startsWith", "endsWith") {
			return p.unexpected(t)
		}
		n.word += " " + negated.Value
	case "**", "^":
		binds--
	}
	n.parts = append(n.parts, p.expression(binds+1))
	return n
}

func (p *parser) operand() *node {
	start := p.peek().From
	switch sign := p.sign(); sign {
	case "not", "!":
		return &node{kind: unaryNode, word: "not", at: p.next().From, parts: []*node{p.expression(comparing)}}
	case "-", "+":
		return &node{kind: unaryNode, word: sign, at: p.next().From, parts: []*node{p.expression(power)}}
	}
	for n := p.primary(); ; {
		p.finish(n, start)
		var property *node
		switch dotted := p.takes(".") || p.takes("?."); {
		case p.takes("["):
			property = p.expression(0)
			p.expect("]")
		case dotted:
			property = p.key()
		default:
			return n
		}
		n = &node{kind: memberNode, parts: []*node{n, property}, at: property.at}
	}
}

// key reads the name of a field, which may be a word that is otherwise an operator.
func (p *parser) key() *node {
	t := p.next()
	isWord := t.Kind == lexer.Operator && t.Value[0] >= 'a' && t.Value[0] <= 'z'
	if t.Kind != lexer.Identifier && t.Kind != lexer.String && !isWord {
		return p.unexpected(t)
	}
	return &node{literal: value.OfString(t.Value), at: t.From}
}

var words = map[string]value.Value{"true": value.OfBool(true), "false": value.OfBool(false), "nil": value.OfNull()}

func (p *parser) primary() *node {
	t := p.next()
	n := &node{word: t.Value, at: t.From}
	switch {
	case t.Kind == lexer.Number:
		n.literal = parseNumber(t.Value)
		if !n.literal.Exists() {
			return p.unexpected(t)
		}
	case t.Kind == lexer.String:
		n.literal = value.OfString(t.Value)
	case t.Kind == lexer.Identifier && words[t.Value].Exists():
		n.literal = words[t.Value]
	case t.Kind == lexer.Identifier && p.takes("("):
		n.kind, n.parts = callNode, p.items(")")
	case t.Kind == lexer.Identifier:
		n.kind = nameNode
	case t.Is(lexer.Bracket, "["):
		n.kind, n.parts = listNode, p.items("]")
	case t.Is(lexer.Bracket, "{"):
		n.kind, n.parts = objectNode, p.items("}")
	case t.Is(lexer.Bracket, "("):
		n = p.expression(0)
		p.expect(")")
		n.bracketed = true
	default:
		return p.unexpected(t)
	}
	return n
}

func (p *parser) items(closer string) (items []*node) {
	for p.err == nil && !p.takes(closer) {
		if closer == "}" {
			items = append(items, p.key())
			p.expect(":")
		}
		items = append(items, p.expression(0))
		if p.sign() != closer {
			p.expect(",")
		}
	}
	return items
}

func parseNumber(written string) value.Value {
	written, base := strings.ReplaceAll(written, "_", ""), 10
	if strings.ContainsAny(written, "xXoObB") {
		base = 0
	}
	if n, err := strconv.ParseInt(written, base, 64); err == nil {
		return value.OfInt(n)
	}
	if n, err := strconv.ParseUint(written, base, 64); err == nil {
		return value.OfUint(n)
	}
	if x, err := strconv.ParseFloat(written, 64); err == nil {
		return value.OfFloat64(x)
	}
	return value.Value{}
}
