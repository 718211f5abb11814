package text

import (
	"os"
	"regexp"
	"runtime"
	"strings"
	"unicode"
)

var beforeQuote = regexp.MustCompile(`\\*("|$)`)

// ShellWord quotes s, if it needs it, for a command that is printed for the user to paste.
func ShellWord(s string) string {
	needsQuotes := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=+,@", r) && r != os.PathSeparator
	}
	s = Clean(s)
	if s != "" && !strings.ContainsFunc(s, needsQuotes) {
		return s
	}
	if runtime.GOOS == "windows" {
		// cmd knows no single quotes. A backslash counts as an escape only before a quote.
		return `"` + beforeQuote.ReplaceAllStringFunc(s, func(found string) string {
			return strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(found)
		}) + `"`
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
