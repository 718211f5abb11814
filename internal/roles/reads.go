package roles

import (
	"slices"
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

// Candidates lists the paths whose values have the form that a role needs.
func Candidates(r Role, layouts []*value.Layout) (paths []string) {
	var visit func(l *value.Layout, path string, shape value.Value)
	visit = func(l *value.Layout, path string, shape value.Value) {
		if full := value.Join(l.Name, path); r.couldBe(l, path, shape) && !slices.Contains(paths, full) {
			paths = append(paths, full)
		}
		for _, f := range shape.Fields() {
			if shape.Kind() == value.Object {
				visit(l, value.Join(path, f.Name), f.Value)
			}
		}
	}
	for _, l := range layouts {
		if !l.IsEvent {
			visit(l, "", l.Shape)
		}
	}
	return paths
}

func (r Role) couldBe(l *value.Layout, path string, shape value.Value) bool {
	storage, isLeaf := shape.Text()
	isFlag, isText, isAny := storage == "bool", storage == "string", storage == "any"
	switch definitions[r].form {
	case point, extent:
		return Fits(r, l, path) && (!isLeaf || r == TileSize) || isAny
	case flag:
		return path == "" || isFlag
	case scalar:
		return isLeaf && !isText && (!isFlag || r == Invulnerable)
	case word:
		return isLeaf && !isFlag
	default:
		return isAny || shape.Kind() == value.List || r == OneWay && (isFlag || Fits(Offset, l, path)) || !isLeaf && (r == TileKinds || r == LayerNames)
	}
}
