package jsontree

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// word reads a number or a bare word.
func (p *Parser) word(n *Node, depth int) *SyntaxError {
	end := numberEnd(p.src, p.at)
	if end > p.at && (end == len(p.src) || endsWord(p.src[end])) {
		n.Kind, n.Text, p.at = Number, p.src[p.at:end], end
		return nil
	}
	for end < len(p.src) && !endsWord(p.src[end]) {
		end++
	}
	if strings.Contains(strings.ToLower(p.src[p.at:end]), "nan(") && end < len(p.src) && p.src[end] == ')' {
		end++
	}
	switch word := p.src[p.at:end]; {
	case word == "true" || word == "false":
		n.Kind, n.Text = Bool, word
	case word == "null":
		n.Kind = Null
	case NonFinite(word) != "":
		n.Kind, n.Text = Number, NonFinite(word)
	default:
		if p.printed {
			if known, err := p.printedWord(n, word, depth); known {
				return err
			}
		}
		err := p.expected("a value")
		err.CutOff = end == len(p.src)
		return err
	}
	p.at = end
	return nil
}

func endsWord(c byte) bool {
	return c == ',' || c == ']' || c == '}' || c <= ' ' || c == '/' || c == '"' || c == ':' || c == ')'
}

func isDigit(c byte) bool { return c-'0' < 10 }

func digitsEnd(s string, i int) int {
	for i < len(s) && isDigit(s[i]) {
		i++
	}
	return i
}

// numberEnd returns where the number at start ends, or start if there is none. It refuses leading
// zeros, so that "0,05" from a program in a decimal-comma locale is not taken for two numbers.
func numberEnd(s string, start int) int {
	first := start
	if first < len(s) && s[first] == '-' {
		first++
	}
	i := digitsEnd(s, first)
	if i == first || i > first+1 && s[first] == '0' {
		return start
	}
	if i < len(s) && s[i] == '.' {
		first, i = i+1, digitsEnd(s, i+1)
		if i == first {
			return start
		}
	}
	if i < len(s) && s[i]|' ' == 'e' {
		first = i + 1
		if first < len(s) && (s[first] == '+' || s[first] == '-') {
			first++
		}
		i = digitsEnd(s, first)
		if i == first {
			return start
		}
	}
	return i
}

// quoted lets raw control characters through, bar line ends: fprintf with %s
// does not escape them.
func (p *Parser) quoted() (string, *SyntaxError) {
	src, opened := p.src, p.at
	quote, end := src[opened], opened+1
	for end < len(src) && src[end] != quote && src[end] != '\\' && src[end] != '\n' {
		end++
	}
	p.at = end
	if end < len(src) && src[end] == quote {
		p.at++
		return src[opened+1 : end], nil
	}
	return p.quotedWithEscapes(opened)
}

func (p *Parser) quotedWithEscapes(opened int) (string, *SyntaxError) {
	var unescaped []byte
	for start := opened + 1; p.at < len(p.src); {
		switch p.src[p.at] {
		case p.src[opened]:
			s := p.src[start:p.at]
			p.at++
			if unescaped != nil {
				s = string(append(unescaped, s...))
			}
			return s, nil
		case '\n':
			return "", &SyntaxError{Offset: opened, Cause: "the string is not closed on its line"}
		case '\\':
			unescaped = append(unescaped, p.src[start:p.at]...)
			r, ok := p.escape()
			if !ok {
				err := p.expected(`an escape such as \\ or \u00e9`)
				err.CutOff = !strings.Contains(p.src[p.at:], `"`)
				return "", err
			}
			// Bytes that are not UTF-8 travel as lone surrogates, as in Python's surrogateescape.
			if r >= 0xDC80 && r <= 0xDCFF {
				unescaped = append(unescaped, byte(r))
			} else {
				unescaped = utf8.AppendRune(unescaped, r)
			}
			start = p.at
		default:
			p.at++
		}
	}
	return "", &SyntaxError{Offset: opened, Cause: "the string is never closed", CutOff: true}
}

func (p *Parser) escape() (rune, bool) {
	rest := p.src[p.at:]
	if len(rest) >= 2 {
		if i := strings.IndexByte(`"\/bfnrt`, rest[1]); i >= 0 {
			p.at += 2
			return rune("\"\\/\b\f\n\r\t"[i]), true
		}
	}
	if p.python && strings.HasPrefix(rest, `\'`) {
		p.at += 2
		return '\'', true
	}
	r, ok := hexEscape(rest)
	if !ok {
		return 0, false
	}
	p.at += 6
	if low, ok := hexEscape(rest[6:]); ok {
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			p.at += 6
			return pair, true
		}
	}
	return r, true
}

func hexEscape(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` {
		return 0, false
	}
	r, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(r), err == nil
}

// AppendQuoted writes s as a JSON string that Parse reads back byte for byte,
// and that is safe to print on a terminal.
func AppendQuoted(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		broken := r == utf8.RuneError && size == 1
		if broken {
			r = 0xDC00 + rune(s[i])
		}
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case r == '\n':
			dst = append(dst, '\\', 'n')
		case broken || r < ' ' || r >= 0x7F && r < 0xA0 || r >= 0x2028 && r <= 0x202E || r >= 0x2066 && r <= 0x2069:
			dst = append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		default:
			dst = append(dst, s[i:i+size]...)
		}
		i += size
	}
	return append(dst, '"')
}

// Text is a string that goes through encoding/json byte for byte, even if it is not UTF-8.
type Text string

// MarshalJSON implements json.Marshaler.
func (t Text) MarshalJSON() ([]byte, error) { return AppendQuoted(nil, string(t)), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(data []byte) error {
	n, err := new(Parser).Parse(string(data))
	if err != nil || n == nil || n.Kind != String {
		return &SyntaxError{Cause: "expected a string"}
	}
	*t = Text(n.Text)
	return nil
}
