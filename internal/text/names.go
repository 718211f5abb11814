package text

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// longestCompared keeps Nearest quick when a "name" is a whole line of noise.
const longestCompared = 100

// Fold returns what a name has in common with its spellings in other letter
// cases. A name that is not UTF-8, such as one in Shift JIS, has no others.
func Fold(name string) string {
	if !utf8.ValidString(name) {
		return name
	}
	return strings.ToLower(name)
}

// SameName reports whether two names differ in letter case at most.
func SameName(a, b string) bool {
	return a == b || strings.EqualFold(a, b) && utf8.ValidString(a) && utf8.ValidString(b)
}

// Match returns the index of name in known, in any letter case but preferring
// an exact match, or -1.
func Match(name string, known []string) int {
	folded := -1
	for i, k := range known {
		if k == name {
			return i
		}
		if folded < 0 && SameName(k, name) {
			folded = i
		}
	}
	return folded
}

// Nearest returns the known name that name most likely misspells, or "" when
// none is close.
func Nearest(name string, known []string) string {
	want := []rune(strings.ToLower(name))
	if len(want) == 0 || len(want) > longestCompared {
		return ""
	}
	best, bestDistance := "", len(want)/2+2
	for _, k := range known {
		lower := strings.ToLower(k)
		if len(lower) > longestCompared {
			continue
		}
		d := editDistance(want, []rune(lower))
		if min(len(want), len(lower)) >= 3 && (strings.Contains(lower, string(want)) || strings.Contains(string(want), lower)) {
			d = min(d, 2)
		}
		if d < bestDistance && d < len(want) {
			best, bestDistance = k, d
		}
	}
	return best
}

// Unknown words the error for a name that is not among known: it offers the
// nearest one, or else lists them.
func Unknown(what, name string, known []string) error {
	const mostListed = 20
	shown := Quote(name)
	if near := Nearest(name, known); near != "" {
		return fmt.Errorf("unknown %s %s (did you mean %s?)", what, shown, Quote(near))
	}
	switch {
	case len(known) == 0:
		return fmt.Errorf("unknown %s %s (there are none)", what, shown)
	case len(known) > mostListed:
		return fmt.Errorf("unknown %s %s (known: %s, ...)", what, shown, Clean(strings.Join(known[:mostListed], ", ")))
	}
	return fmt.Errorf("unknown %s %s (known: %s)", what, shown, Clean(strings.Join(known, ", ")))
}

// editDistance counts a swap of neighbours as one edit, since that is the commonest typo.
func editDistance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, old, row = old, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := old[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, old[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}

// PartSeparator stands between the labels of an owner and its part, as in "Wasp/Hurtbox".
const PartSeparator = "/"

// IsLabel reports whether a name means a label: it is the same in any letter case, or is a part's own name.
func IsLabel(name, label string) bool {
	_, part, isPart := strings.Cut(label, PartSeparator)
	return strings.EqualFold(name, label) || isPart && strings.EqualFold(name, part)
}
