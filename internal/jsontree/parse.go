package jsontree

import (
	"fmt"
	"math"
	"strings"

	"github.com/hitstop-go/hitstop/internal/text"
)

// Limits on one document. They bound the stack and the tree's memory.
const (
	MaxDepth = 100
	MaxNodes = 8 << 20
)

// A SyntaxError says where and why the text is not JSON.
type SyntaxError struct {
	Offset int
	Cause  string
	// CutOff is set when the text was fine as far as it went.
	CutOff bool
	// OverLimit is set when the text may well be JSON, but is too large or too deep.
	OverLimit bool
}

func (e *SyntaxError) Error() string { return e.Cause }

// A Parser reuses its memory, so a tree is valid until the next Parse. Strings
// in the tree share memory with the source.
type Parser struct {
	src   string
	at    int
	nodes int
	open  []Node // members of the containers still being read
	block []Node // finished members
}

// Parse reads one document. Text with nothing but space and comments gives nil.
func (p *Parser) Parse(src string) (*Node, *SyntaxError) {
	if len(src) > math.MaxInt32 {
		return nil, &SyntaxError{Cause: "the text is longer than 2 GiB", OverLimit: true}
	}
	if len(src) > 2*MaxNodes && commas(src) > MaxNodes {
		return nil, tooManyValues(0)
	}
	p.src, p.at, p.nodes, p.open, p.block = src, 0, 0, p.open[:0], p.block[:0]
	if err := p.skipSpace(); err != nil || p.at == len(src) {
		return nil, err
	}
	root := new(Node)
	if err := p.value(root, 0); err != nil {
		return nil, err
	}
	if err := p.skipSpace(); err != nil {
		return nil, err
	}
	if p.at < len(src) {
		return nil, p.expected("nothing more after the value")
	}
	return root, nil
}

// commas counts those outside strings, so that a text over the limit is refused before its tree is built.
func commas(src string) (n int) {
	for i, quoted := 0, false; i < len(src); i++ {
		switch c := src[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == ',' && !quoted:
			n++
		}
	}
	return n
}

func tooManyValues(offset int) *SyntaxError {
	return &SyntaxError{Offset: offset, Cause: fmt.Sprintf("more than the limit of %d values", MaxNodes), OverLimit: true}
}

func (p *Parser) expected(what string) *SyntaxError {
	if p.at >= len(p.src) {
		return &SyntaxError{Offset: len(p.src), Cause: "the text ends where it needs " + what, CutOff: true}
	}
	found, _, _ := strings.Cut(p.src[p.at:], "\n")
	found = text.Quote(text.Shorten(strings.TrimSuffix(found, "\r"), 16))
	return &SyntaxError{Offset: p.at, Cause: fmt.Sprintf("expected %s, found %s", what, found)}
}

func (p *Parser) peek() byte {
	if p.at < len(p.src) {
		return p.src[p.at]
	}
	return 0
}

func (p *Parser) skipSpace() *SyntaxError {
	for p.at < len(p.src) {
		switch rest := p.src[p.at:]; {
		case rest[0] == ' ' || rest[0] == '\n' || rest[0] == '\r' || rest[0] == '\t':
			p.at++
		case rest[0] != '/':
			return nil
		case strings.HasPrefix(rest, "//"):
			end := strings.IndexAny(rest, "\r\n")
			if end < 0 {
				end = len(rest)
			}
			p.at += end
		case strings.HasPrefix(rest, "/*"):
			end := strings.Index(rest[2:], "*/")
			if end < 0 {
				return &SyntaxError{Offset: p.at, Cause: "the comment is never closed", CutOff: true}
			}
			p.at += end + 4
		default:
			return nil
		}
	}
	return nil
}

func (p *Parser) value(n *Node, depth int) (err *SyntaxError) {
	if p.nodes++; p.nodes > MaxNodes {
		return tooManyValues(p.at)
	}
	n.Offset = int32(p.at)
	switch p.peek() {
	case '{':
		n.Kind = Object
		return p.members(n, '}', depth+1)
	case '[':
		n.Kind = Array
		return p.members(n, ']', depth+1)
	case '"':
		n.Kind = String
		n.Text, err = p.quoted()
		return err
	}
	return p.word(n)
}

func (p *Parser) members(n *Node, closer byte, depth int) *SyntaxError {
	if depth > MaxDepth {
		return &SyntaxError{Offset: p.at, Cause: fmt.Sprintf("nested deeper than the limit of %d levels", MaxDepth), OverLimit: true}
	}
	p.at++
	first := len(p.open)
	for {
		if err := p.skipSpace(); err != nil {
			return err
		}
		if p.peek() == closer {
			break
		}
		var kid Node
		if n.Kind == Object {
			if err := p.key(&kid); err != nil {
				return err
			}
		}
		if err := p.value(&kid, depth); err != nil {
			return err
		}
		p.open = append(p.open, kid)
		if err := p.skipSpace(); err != nil {
			return err
		}
		if p.peek() == ',' {
			p.at++
		} else if p.peek() != closer {
			return p.expected(fmt.Sprintf("a comma or %c", closer))
		}
	}
	p.at++
	n.Kids, p.open = p.keep(p.open[first:]), p.open[:first]
	return nil
}

func (p *Parser) keep(kids []Node) []Node {
	if len(kids) > cap(p.block)-len(p.block) {
		p.block = make([]Node, 0, max(len(kids), min(2*cap(p.block)+64, 1<<19)))
	}
	start := len(p.block)
	p.block = append(p.block, kids...)
	return p.block[start:len(p.block):len(p.block)]
}

func (p *Parser) key(n *Node) (err *SyntaxError) {
	if p.peek() != '"' {
		return p.expected("a key in double quotes")
	}
	n.KeyOffset = int32(p.at)
	if n.Key, err = p.quoted(); err != nil {
		return err
	}
	if err := p.skipSpace(); err != nil {
		return err
	}
	if p.peek() != ':' {
		return p.expected("a colon")
	}
	p.at++
	return p.skipSpace()
}
