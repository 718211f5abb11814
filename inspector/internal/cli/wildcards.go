package cli

import (
	"path/filepath"
	"strings"
)

// expandWildcards does for * and ? what Windows' shells leave to each program.
// A name that is a file's, or that matches none, stays as it is.
func expandWildcards(args []string) (names []string) {
	for _, arg := range args {
		var matches []string
		if strings.ContainsAny(arg, "*?") && !exists(arg) {
			matches, _ = filepath.Glob(strings.ReplaceAll(arg, "[", "[[]")) // a bad pattern matches nothing
		}
		if len(matches) == 0 {
			matches = []string{arg}
		}
		names = append(names, matches...)
	}
	return names
}
