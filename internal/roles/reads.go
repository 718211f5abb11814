package roles

import (
	"strings"

	"github.com/hitstop-go/hitstop/internal/value"
)

// MayBeAt reports whether a role that is set to this path could be read from a component of this layout.
func (r Role) MayBeAt(layout *value.Layout, path string) bool {
	_, ok := resolvePath(layout, path, definitions[r].form)
	return ok
}

// Reads lists the paths that the role is read from, given the roles that a game has set.
func (r Role) Reads(set map[string]string) []string {
	paths := alternatives(r.Path(set))
	if f := newFormula(r, r.Path(set)); f != nil {
		for _, read := range f.Reads {
			paths = append(paths, strings.Join(append([]string{read.Component}, read.Fields...), "."))
		}
	}
	return paths
}
