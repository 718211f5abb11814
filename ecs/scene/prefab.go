package scene

import (
	"reflect"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/text"
)

// maxPrefabDepth bounds a chain of prefabs, and so also catches one that builds on itself.
const maxPrefabDepth = 16

// recipe says how to make an entity: for each column, the objects to read over the
// component's default, from the deepest prefab's to the entity's own.
type recipe [][]*node

type prefab struct {
	node   *node
	recipe recipe // nil until first needed
	depth  int    // the length of its chain of prefabs, itself included
	// definitions is what a Prefab field holds for it, once one has named it.
	definitions string
}

func (l *loader) declarePrefabs(prefabs *node) error {
	l.prefabs = map[string]*prefab{}
	if prefabs == nil {
		return nil
	}
	if err := l.expect(prefabs, "prefabs", jsontree.Object); err != nil {
		return err
	}
	if len(prefabs.Kids) > maxPrefabs {
		return l.errorf(prefabs, "there are more than the limit of %d prefabs", maxPrefabs)
	}
	for i := range prefabs.Kids {
		n := &prefabs.Kids[i]
		if l.prefabs[strings.ToLower(n.Key)] != nil {
			return l.repeated(n)
		}
		l.prefabs[strings.ToLower(n.Key)] = &prefab{node: n}
		l.prefabNames = append(l.prefabNames, n.Key)
	}
	return nil
}

// checkPrefabs reads every prefab, so that a mistake in an unused one is not
// missed. It does not validate them: an entity may supply what they lack.
func (l *loader) checkPrefabs() error {
	for _, name := range l.prefabNames {
		p, err := l.prefabNamed(&node{Kind: jsontree.String, Text: name}, 0)
		if err != nil {
			return err
		}
		for c, layers := range p.recipe {
			if _, err := l.layered(l.world.Columns()[c], layers); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loader) prefabNamed(name *node, depth int) (*prefab, error) {
	if name.Kind != jsontree.String {
		return nil, l.wrongKind(name, "prefab", "a prefab's name")
	}
	p := l.prefabs[strings.ToLower(name.Text)]
	if p == nil {
		return nil, l.unknown(name.Offset, "prefab", name.Text, l.prefabNames)
	}
	if p.recipe == nil && depth < maxPrefabDepth {
		r, below, err := l.recipeAt(p.node, "a prefab", nil, depth+1)
		if err != nil {
			return nil, err
		}
		p.recipe, p.depth = r, below+1
	}
	if p.recipe == nil || p.depth > maxPrefabDepth {
		return nil, l.errorf(p.node, "the prefab %s builds on itself, or on a chain of more than %d others",
			text.Quote(name.Text), maxPrefabDepth-1)
	}
	return p, nil
}

// recipeOf reads an object of components, which may name a prefab and have the extra keys.
func (l *loader) recipeOf(n *node, what string, extra ...string) (recipe, error) {
	r, _, err := l.recipeAt(n, what, extra, 0)
	return r, err
}

// recipeAt also returns the length of the chain of prefabs under n.
func (l *loader) recipeAt(n *node, what string, extra []string, depth int) (recipe, int, error) {
	r, below := make(recipe, len(l.world.Columns())), 0
	if name := n.Member("prefab"); name != nil {
		base, err := l.prefabNamed(name, depth)
		if err != nil {
			return nil, 0, err
		}
		copy(r, base.recipe)
		below = base.depth
	}
	err := l.members(n, what, "component", append(l.entityKeys, extra...), func(c int, component *node) error {
		switch {
		case c >= len(r):
		case component.Kind == jsontree.Null:
			r[c] = nil
		default:
			r[c] = append(slices.Clip(r[c]), component)
		}
		return nil
	})
	return r, below, err
}

func (l *loader) layered(column ecs.Column, layers []*node) (reflect.Value, error) {
	value := column.Default()
	for _, layer := range layers {
		if err := l.decode(layer, value, column.Name()); err != nil {
			return value, err
		}
	}
	return value, nil
}

// component makes one valid component of a recipe.
func (l *loader) component(r recipe, c int) (reflect.Value, error) {
	column := l.world.Columns()[c]
	value, err := l.layered(column, r[c])
	if err != nil {
		return value, err
	}
	return value, l.validate(value, column.Name(), r[c])
}
