package text

import (
	"os"
	"strings"
	"unicode"
)

// ShellWord quotes s, if it needs it, for a command that is printed for the user to paste.
func ShellWord(s string) string {
	needsQuotes := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=+,@", r) && r != os.PathSeparator
	}
	if s = Clean(s); s != "" && !strings.ContainsFunc(s, needsQuotes) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
