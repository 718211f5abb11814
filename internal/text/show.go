package text

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clean spells out whatever could act on a terminal or break a line of layout:
// control characters, direction overrides and bytes that are not UTF-8.
func Clean(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, acts) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case acts(r):
			quoted := strconv.QuoteRuneToASCII(r)
			b.WriteString(quoted[1 : len(quoted)-1])
		default:
			b.WriteRune(r)
		}
		s = s[size:]
	}
	return b.String()
}

func acts(r rune) bool {
	return unicode.IsControl(r) || r >= 0x2028 && r <= 0x202E || r >= 0x2066 && r <= 0x2069
}

// Shorten cuts s to at most limit characters, marking the cut.
func Shorten(s string, limit int) string {
	count, cut := 0, 0
	for i := range s {
		if count == limit-1 {
			cut = i
		}
		count++
		if count > limit {
			return s[:cut] + "…"
		}
	}
	return s
}

// Quote makes a user's word fit to stand inside a message.
func Quote(s string) string {
	return `"` + Clean(Shorten(s, 60)) + `"`
}

// Number formats a measurement for people, with about four significant digits
// and no trailing zeros.
func Number(x float64) string {
	size := max(x, -x)
	switch {
	case x == 0:
		return "0"
	case size >= 100 && size < 1e12:
		return strings.TrimSuffix(strconv.FormatFloat(x, 'f', 1, 64), ".0")
	case size >= 1 && size < 100:
		return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(x, 'f', 2, 64), "0"), ".")
	}
	return strings.TrimPrefix(strconv.FormatFloat(x, 'g', 3, 64), "+")
}

// Count writes a number with its noun: "1 frame", "3 frames", "2 entities".
func Count[N int | int64](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"), strings.HasSuffix(noun, "x"), strings.HasSuffix(noun, "ch"):
		noun += "es"
	case len(noun) > 1 && strings.HasSuffix(noun, "y") && !strings.Contains("aeou", noun[len(noun)-2:len(noun)-1]):
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
