package jsontree

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// ParsePrinted reads the value that starts at a byte of src, and returns where
// it ends. It also takes what programs print in place of JSON: True and None,
// (1, 2) and Vector2(1, 2) for lists, and a Python dict's single quotes.
func (p *Parser) ParsePrinted(src string, at int) (*Node, int, *SyntaxError) {
	if at == 0 && hasTooManyValues(src) {
		return nil, at, tooManyValues(0)
	}
	if err := p.start(src, at); err != nil {
		return nil, at, err
	}
	p.printed = true
	p.python = strings.HasPrefix(strings.TrimLeft(src[min(at+1, len(src)):], " \t\n"), "'")
	if err := p.value(&p.root, 0); err != nil {
		return nil, at, err
	}
	return &p.root, p.at, nil
}

// SkipSpace returns the first byte from at on that is neither space nor in a comment.
func SkipSpace(src string, at int) int {
	p := Parser{src: src, at: at}
	_ = p.skipSpace() // a comment that is never closed is not skipped
	return p.at
}

var tupleStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(<?[A-Za-z][\w.]*)?\(`) })

// printedWord reads what is neither JSON nor a number that is not finite, and reports whether it knew it.
func (p *Parser) printedWord(n *Node, word string, depth int) (bool, *SyntaxError) {
	if opener := tupleStart().FindString(word); opener != "" {
		n.Kind, p.at = Array, p.at+len(opener)-1
		err := p.members(n, ')', depth+1)
		if err == nil && opener[0] == '<' && p.peek() == '>' {
			p.at++
		}
		return true, err
	}
	switch word {
	case "True", "False":
		n.Kind, n.Text = Bool, strings.ToLower(word)
	case "None", "nil", "undefined", "<null>", "NULL":
		n.Kind = Null
	default:
		// Formats give .5, 5. and +5. A leading zero is still refused, for the sake of decimal commas.
		x, err := strconv.ParseFloat(word, 64)
		if err != nil || strings.ContainsAny(word, "_xX") || hasLeadingZero(word) {
			return false, nil
		}
		n.Kind, n.Text = Number, strconv.FormatFloat(x, 'g', -1, 64)
	}
	p.at += len(word)
	return true, nil
}

func hasLeadingZero(number string) bool {
	number = strings.TrimLeft(number, "+-")
	return len(number) > 1 && number[0] == '0' && isDigit(number[1])
}

// NonFinite returns "NaN", "Inf" or "-Inf" for the spellings of glibc, MSVC, .NET, Go, Python and JavaScript, or else "".
func NonFinite(word string) string {
	bare := strings.ToLower(strings.TrimLeft(word, "+-"))
	switch {
	case len(word)-len(bare) > 1:
	case bare == "nan", strings.HasPrefix(bare, "nan(") && strings.HasSuffix(bare, ")"),
		strings.HasPrefix(bare, "1.#ind"), strings.HasPrefix(bare, "1.#qnan"):
		return "NaN"
	case bare == "inf", bare == "infinity", bare == "∞", strings.HasPrefix(bare, "1.#inf"):
		if word[0] == '-' {
			return "-Inf"
		}
		return "Inf"
	}
	return ""
}
