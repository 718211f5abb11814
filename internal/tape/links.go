package tape

import (
	"cmp"
	"strings"

	"github.com/hitstop-go/hitstop/internal/value"
)

// At follows a path within v, which lies in the named component, and on through any links to other entities.
func (s *State) At(component string, v value.Value, path string) value.Value {
	if found := v.At(path); found.Exists() {
		return found
	}
	for i, c := range path {
		if c != '.' {
			continue
		}
		if link := v.At(path[:i]); i > 0 && link.Kind() == value.Entity {
			component, target := s.Follow(component, link)
			return s.At(component, target, path[i+1:])
		}
	}
	return value.Value{}
}

// Follow returns what a link in the named component leads to, and the component that this lies in.
// A link that does not say leads to the same component of the other entity.
func (s *State) Follow(component string, link value.Value) (string, value.Value) {
	path := cmp.Or(link.LinkPath(), component)
	if slot, alive := s.Slot(value.ID(link.Bits())); alive {
		for t := range s.TablesOf(slot) {
			if rest, ok := CutComponent(path, t.Layout.Name); ok {
				return t.Layout.Name, t.Value(slot).At(rest)
			}
		}
	}
	return "", value.Value{}
}

// PassesLink reports whether Get would follow a link, so that the value depends on another entity.
func (s *State) PassesLink(slot Slot, path string) bool {
	for dot := strings.LastIndexByte(path, '.'); dot > 0; dot = strings.LastIndexByte(path[:dot], '.') {
		if s.Get(slot, path[:dot]).Kind() == value.Entity {
			return true
		}
	}
	return false
}
