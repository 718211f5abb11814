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
	// levels holds the members of the containers at each depth, so that each is parsed where it stays.
	levels [][]Node
	root   Node
	// printed and python say how far the text may stray from JSON.
	printed, python bool
}

// Parse reads one document. Text with nothing but space and comments gives nil.
func (p *Parser) Parse(src string) (*Node, *SyntaxError) {
	if hasTooManyValues(src) {
		return nil, tooManyValues(0)
	}
	if err := p.start(src, 0); err != nil {
		return nil, err
	}
	if err := p.skipSpace(); err != nil || p.at == len(src) {
		return nil, err
	}
	root := &p.root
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

func (p *Parser) start(src string, at int) *SyntaxError {
	if len(src) > math.MaxInt32 {
		return &SyntaxError{Cause: "the text is longer than 2 GiB", OverLimit: true}
	}
	p.src, p.at, p.nodes, p.root, p.printed, p.python = src, at, 0, Node{}, false, false
	for i := range p.levels {
		p.levels[i] = p.levels[i][:0]
	}
	return nil
}

// hasTooManyValues lets a text over the limit be refused before its tree is built.
func hasTooManyValues(src string) bool { return len(src) > 2*MaxNodes && commas(src) > MaxNodes }

// commas counts those outside strings.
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

// skipSpace is small enough to be inlined, for the usual case that there is none.
func (p *Parser) skipSpace() *SyntaxError {
	if p.at < len(p.src) && p.src[p.at] > ' ' && p.src[p.at] != '/' {
		return nil
	}
	return p.skipSomeSpace()
}

func (p *Parser) skipSomeSpace() *SyntaxError {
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
	p.nodes++
	if p.nodes > MaxNodes {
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
	}
	if p.atQuote() {
		n.Kind = String
		n.Text, err = p.quoted()
		return err
	}
	return p.word(n, depth)
}

func (p *Parser) members(n *Node, closer byte, depth int) *SyntaxError {
	if depth > MaxDepth {
		return &SyntaxError{Offset: p.at, Cause: fmt.Sprintf("nested deeper than the limit of %d levels", MaxDepth), OverLimit: true}
	}
	p.at++
	if depth > len(p.levels) {
		p.levels = append(p.levels, nil)
	}
	level := p.levels[depth-1]
	first := len(level)
	for {
		if err := p.skipSpace(); err != nil {
			return err
		}
		if p.peek() == closer {
			break
		}
		if len(level) == cap(level) { // the containers before this one keep the old memory
			level, first = append(make([]Node, 0, len(level)-first+min(cap(level)+16, max(len(level)-first, 1<<16))), level[first:]...), 0
		}
		level = level[:len(level)+1]
		kid := &level[len(level)-1]
		*kid = Node{}
		if n.Kind == Object {
			if err := p.key(kid); err != nil {
				return err
			}
		}
		if err := p.value(kid, depth); err != nil {
			return err
		}
		if p.peek() != ',' {
			if err := p.skipSpace(); err != nil {
				return err
			}
		}
		if p.peek() == ',' {
			p.at++
		} else if p.peek() != closer {
			return p.expected(fmt.Sprintf("a comma or %c", closer))
		}
	}
	p.at++
	n.Kids, p.levels[depth-1] = level[first:len(level):len(level)], level
	return nil
}

func (p *Parser) key(n *Node) (err *SyntaxError) {
	if !p.atQuote() {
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

func (p *Parser) atQuote() bool { return p.peek() == '"' || p.python && p.peek() == '\'' }
