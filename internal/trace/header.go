package trace

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

func (s *stepper) header(root *jsontree.Node) error {
	meta, err := readMeta(root)
	if err != nil {
		return err
	}
	if s.started {
		if meta.TickRate != s.meta.TickRate || !maps.Equal(meta.Roles, s.meta.Roles) {
			return errors.New("a header must come before the first frame")
		}
		return nil
	}
	s.meta = meta
	if err := s.pipeline().Do(func(w *tape.Writer) error { w.SetMeta(meta); return nil }); err != nil {
		return err
	}
	return s.declareTypes(root.Member("types"))
}

func readMeta(root *jsontree.Node) (meta tape.Meta, err error) {
	if n := root.Member("trace"); n != nil {
		if version, ok := n.Int(); !ok || version < 1 {
			return meta, wrongType(n, `"trace"`, "the version number, 1")
		} else if version > Version {
			return meta, fmt.Errorf("the trace is in version %d, newer than the version %d that this build reads; update Hitstop", version, Version)
		}
	}
	if n := root.Member("tickRate"); n != nil {
		var ok bool
		if meta.TickRate, ok = n.Float(64); !ok || !(meta.TickRate > 0) || math.IsInf(meta.TickRate, 0) {
			return meta, wrongType(n, `"tickRate"`, "a number above 0")
		}
	}
	if meta.Roles, err = readRoles(root.Member("roles")); err != nil {
		return meta, err
	}
	err = errors.Join(
		readInto(root, "about", "a string", &meta.About),
		readInto(root, "game", "a string", &meta.Game),
		readInto(root, "systems", `a list of objects with a "name"`, &meta.Systems),
		readInto(root, "lost", `a list of objects with "from" and "to"`, &meta.Lost),
	)
	if err == nil && slices.ContainsFunc(meta.Lost, func(r tape.Range) bool { return !r.Valid() }) {
		err = &fault{root.Member("lost").Offset, errors.New(`each range in "lost" must go from one frame to a later or the same one`)}
	}
	return meta, err
}

func readInto[T any](root *jsontree.Node, key, want string, target *T) error {
	if n := root.Member(key); n != nil && json.Unmarshal(value.FromJSON(n).AppendJSON(nil), target) != nil {
		return &fault{n.Offset, fmt.Errorf("%q must be %s", key, want)}
	}
	return nil
}

func readRoles(n *jsontree.Node) (map[string]string, error) {
	if n == nil {
		return nil, nil
	}
	if n.Kind != jsontree.Object {
		return nil, wrongType(n, `"roles"`, "an object")
	}
	all := map[string]string{}
	for i := range n.Kids {
		kid := &n.Kids[i]
		if kid.Kind != jsontree.String && kid.Kind != jsontree.Null {
			return nil, wrongType(kid, "a role", `a path such as "Transform.position"`)
		}
		one, err := roles.Canonical(map[string]string{kid.Key: strings.Clone(kid.Text)})
		if err != nil {
			return nil, &fault{kid.KeyOffset, err}
		}
		maps.Copy(all, one)
	}
	return all, nil
}

// declareTypes reads the exact field types that convert writes, which JSON alone would lose.
func (s *stepper) declareTypes(n *jsontree.Node) error {
	if n == nil {
		return nil
	}
	if n.Kind != jsontree.Array {
		return wrongType(n, `"types"`, "a list")
	}
	s.declared = nil
	for i := range n.Kids {
		kid := &n.Kids[i]
		name, shape, event := kid.Member("name"), kid.Member("shape"), kid.Member("event")
		if name == nil || shape == nil {
			return &fault{kid.Offset, errors.New(`a type needs a "name" and a "shape"`)}
		}
		f := s.family(name.Text, event != nil && event.Text == "true")
		declared, err := f.add(s.pipeline(), value.FromJSON(shape))
		if err != nil {
			return &fault{shape.Offset, err}
		}
		s.declared, f.declared = append(s.declared, declared), len(f.variants)
	}
	return nil
}
