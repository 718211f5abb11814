package jsontree

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// word reads a number or a bare word.
func (p *Parser) word(n *Node) *SyntaxError {
	end := p.at
	for end < len(p.src) && !endsWord(p.src[end]) {
		end++
	}
	word := p.src[p.at:end]
	switch {
	case isNumber(word):
		n.Kind, n.Text = Number, word
	case word == "true" || word == "false":
		n.Kind, n.Text = Bool, word
	case word == "null":
		n.Kind = Null
	default:
		if n.Kind, n.Text = Number, nonFinite(word); n.Text == "" {
			err := p.expected("a value")
			err.CutOff = end == len(p.src)
			return err
		}
	}
	p.at = end
	return nil
}

func endsWord(c byte) bool {
	return c <= ' ' || c == ',' || c == ']' || c == '}' || c == '/' || c == '"' || c == ':'
}

// isNumber refuses leading zeros, so that "0,05" from a program in a
// decimal-comma locale is not taken for two numbers.
func isNumber(s string) bool {
	i := 0
	digits := func() int {
		start := i
		for i < len(s) && s[i]-'0' < 10 {
			i++
		}
		return i - start
	}
	skip := func(a, b byte) bool {
		found := i < len(s) && (s[i] == a || s[i] == b)
		if found {
			i++
		}
		return found
	}
	skip('-', '-')
	if n := digits(); n == 0 || n > 1 && s[i-n] == '0' {
		return false
	}
	if skip('.', '.') && digits() == 0 {
		return false
	}
	if skip('e', 'E') {
		if skip('+', '-'); digits() == 0 {
			return false
		}
	}
	return i == len(s)
}

// nonFinite knows the spellings of glibc, MSVC, Go, Python and JavaScript.
func nonFinite(word string) string {
	bare := strings.ToLower(strings.TrimLeft(word, "+-"))
	switch {
	case len(word)-len(bare) > 1:
	case bare == "nan", strings.HasPrefix(bare, "nan(") && strings.HasSuffix(bare, ")"),
		strings.HasPrefix(bare, "1.#ind"), strings.HasPrefix(bare, "1.#qnan"):
		return "NaN"
	case bare == "inf", bare == "infinity", strings.HasPrefix(bare, "1.#inf"):
		if word[0] == '-' {
			return "-Inf"
		}
		return "Inf"
	}
	return ""
}

// quoted lets raw control characters through, bar line ends: fprintf with %s
// does not escape them.
func (p *Parser) quoted() (string, *SyntaxError) {
	opened := p.at
	p.at++
	var unescaped []byte
	for start := p.at; p.at < len(p.src); {
		switch p.src[p.at] {
		case '"':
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
