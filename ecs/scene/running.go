package scene

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/text"
)

// The types here are pieces of a scene that a component holds, for a system to use while
// the game runs. Each is plain text, so it is recorded and restored like any other field.

// A Prefab is a field that a scene sets to the name of one of its prefabs.
type Prefab struct {
	Name string `json:"name"`
	// Definitions is a JSON object of that prefab and all that it needs. Parse fills it in.
	Definitions string `json:"definitions"`
}

// A Patch is a field that a scene sets to an object of components and resources,
// to be laid over the present ones field by field. A null removes a component.
type Patch string

// A Snapshot is the entities and resources of a world, as text.
type Snapshot string

var (
	prefabType = reflect.TypeFor[Prefab]()
	patchType  = reflect.TypeFor[Patch]()
)

// Spawn makes an entity from the prefab.
func (p Prefab) Spawn(w *ecs.World) (ecs.Entity, error) {
	l, root, err := loaderInto(w, "the prefab "+text.Quote(p.Name), p.Definitions)
	if err != nil {
		return 0, err
	}
	if err := l.declarePrefabs(root); err != nil {
		return 0, err
	}
	e, entity := w.Spawn(), &node{Kind: jsontree.Object, Kids: []node{{Key: "prefab", Kind: jsontree.String, Text: p.Name}}}
	if err := l.fillEntity(e, entity); err != nil {
		w.Destroy(e)
		return 0, err
	}
	return e, nil
}

// Apply changes an entity, which must be alive, and the resources. After an error, some of the patch may be in place.
func (p Patch) Apply(w *ecs.World, e ecs.Entity) error {
	l, root, err := loaderInto(w, "the patch", string(p))
	if err != nil {
		return err
	}
	return l.eachPatched(root, e, func(n *node, name string, value reflect.Value, store func()) error {
		if err := l.validate(value, name, []*node{n}); err != nil {
			return err
		}
		store()
		return nil
	})
}

// Save takes a snapshot. Unlike [Format] it may be called from within a system.
func Save(w *ecs.World) (Snapshot, error) {
	saved, err := format(w, Script{})
	return Snapshot(saved), err
}

// Restore replaces all of a world's entities and resources, but for the input, with those saved. Time goes
// on, and since ids are never reused, the entities come back in the same slots of a later generation.
func (s Snapshot) Restore(w *ecs.World) error {
	l, root, err := loaderInto(w, "the snapshot", string(s))
	if err != nil {
		return err
	}
	for _, e := range w.Slots() {
		w.Destroy(e)
	}
	input, counters := *w.Input(), w.Counters()
	defer func() { *w.Input() = input }()
	for _, resource := range w.Resources() {
		resource.Value().Set(resource.Default())
	}
	l.idShift = (counters.LastEntity/idsPerGeneration + 1) * idsPerGeneration
	counters.LastEntity = l.idShift
	if err := w.SetCounters(counters); err != nil {
		return err
	}
	if err := l.populate(root); err != nil {
		return err
	}
	return l.resources(root)
}

// loaderInto parses some text that is to change a running world.
func loaderInto(w *ecs.World, name, source string) (*loader, *node, error) {
	l := &loader{name: name, source: source, world: w, running: true, entityKeys: entityKeys(w)}
	var parser jsontree.Parser
	root, syntaxErr := parser.Parse(source)
	if syntaxErr != nil {
		return nil, nil, l.errorAt(syntaxErr.Offset, syntaxErr)
	}
	if root == nil {
		return nil, nil, errors.New(name + " is empty")
	}
	return l, root, nil
}

// eachPatched reads each member of a patch over a copy of what it changes. With no entity, that is the component's default.
func (l *loader) eachPatched(patch *node, e ecs.Entity, visit func(n *node, name string, value reflect.Value, store func()) error) error {
	columns, resources := l.world.Columns(), l.world.Resources()
	known := slices.Concat(names(columns), names(resources))
	return l.members(patch, "a patch", "component or resource", known, func(i int, n *node) error {
		var value reflect.Value
		var store func()
		switch {
		case i >= len(columns):
			resource := resources[i-len(columns)].Value()
			value, store = addressable(resource), func() { resource.Set(value) }
		case n.Kind == jsontree.Null:
			columns[i].Remove(e)
			return nil
		default:
			value, store = columns[i].Read(e), func() { columns[i].Set(e, value) }
		}
		if err := l.decode(n, value, known[i]); err != nil {
			return err
		}
		return visit(n, known[i], value, store)
	})
}

// decodePatch checks names and types. Whether the values are valid depends on what they are laid over.
func (l *loader) decodePatch(n *node, v reflect.Value) error {
	v.SetString(string(appendNode(nil, n)))
	return l.eachPatched(n, 0, func(*node, string, reflect.Value, func()) error { return nil })
}

func (l *loader) decodePrefab(name *node, v reflect.Value) error {
	p, err := l.prefabNamed(name, 0)
	if err != nil {
		return err
	}
	first := p.definitions == ""
	if first {
		needed := &node{Kind: jsontree.Object}
		l.gatherPrefabs(name, needed, map[*prefab]bool{})
		p.definitions = string(appendNode(nil, needed))
	}
	v.Set(reflect.ValueOf(Prefab{p.node.Key, p.definitions}))
	// It will be spawned as it stands, so it must be valid. Checking once also ends the recursion of one that spawns itself.
	for c := 0; first && c < len(p.recipe); c++ {
		if p.recipe[c] != nil {
			if _, err := l.component(p.recipe, c); err != nil {
				return err
			}
		}
	}
	return nil
}

// gatherPrefabs adds every prefab that a string within n names, and those that they name.
func (l *loader) gatherPrefabs(n, into *node, seen map[*prefab]bool) {
	if p := l.prefabs[strings.ToLower(n.Text)]; n.Kind == jsontree.String && p != nil && !seen[p] {
		seen[p], into.Kids = true, append(into.Kids, *p.node)
		l.gatherPrefabs(p.node, into, seen)
	}
	for i := range n.Kids {
		l.gatherPrefabs(&n.Kids[i], into, seen)
	}
}

func appendNode(out []byte, n *node) []byte {
	switch n.Kind {
	case jsontree.Null:
		return append(out, "null"...)
	case jsontree.String:
		return jsontree.AppendQuoted(out, n.Text)
	case jsontree.Bool, jsontree.Number:
		return append(out, n.Text...)
	default:
	}
	brackets := "[]"
	if n.Kind == jsontree.Object {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i := range n.Kids {
		if i > 0 {
			out = append(out, ", "...)
		}
		if n.Kind == jsontree.Object {
			out = append(jsontree.AppendQuoted(out, n.Kids[i].Key), ": "...)
		}
		out = appendNode(out, &n.Kids[i])
	}
	return append(out, brackets[1])
}

func (e *encoder) patch(source string) {
	var parser jsontree.Parser
	if n, err := parser.Parse(source); err == nil && n != nil {
		e.out = appendNode(e.out, n)
		return
	}
	e.fail(fmt.Errorf("the patch %s is not JSON", text.Quote(source)))
}
