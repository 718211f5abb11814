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
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A header is what the line before a run's first frame says.
type header struct {
	tape.Meta
	types   []declaredType
	foreign []tape.Foreign
	// adapter says which adapter wrote the trace, if one did.
	adapter value.Value
}

// A declaredType has the exact field types that convert writes, which JSON alone would lose.
type declaredType struct {
	name    string
	isEvent bool
	shape   value.Value
}

func readHeader(root *jsontree.Node) (h *header, err error) {
	h = new(header)
	if h.Meta, err = readMeta(root); err != nil {
		return nil, err
	}
	if h.Roles, err = readRoles(root.Member("roles"), root.Member("types") != nil); err != nil {
		return nil, err
	}
	if h.types, err = readTypes(root.Member("types")); err != nil {
		return nil, err
	}
	if n := root.Member("adapter"); n != nil && n.Kind == jsontree.Object {
		h.adapter = value.FromJSON(n)
	}
	const wanted = `a list of objects with an unknown "kind", "from", "to" and a "payload" in base64`
	if err := readInto(root, "records", wanted, &h.foreign); err != nil {
		return nil, err
	} else if slices.ContainsFunc(h.foreign, func(f tape.Foreign) bool { return !f.Valid() }) {
		return nil, &fault{root.Member("records").Offset, errors.New(`"records" must be ` + wanted)}
	}
	return h, nil
}

func (s *stepper) declare(h *header) error {
	s.meta, s.declared = h.Meta, nil
	clear(s.families)
	s.expectAdapter(h.adapter)
	if err := s.pipeline().Do(func(w *tape.Writer) error { w.SetMeta(h.Meta); w.Keep(h.foreign); return nil }); err != nil {
		return err
	}
	for _, t := range h.types {
		f := s.family(t.name, t.isEvent)
		declared, err := f.add(s.pipe, t.shape)
		if err != nil {
			return fmt.Errorf("the type %s: %w", text.Quote(t.name), err)
		}
		s.declared, f.declared = append(s.declared, declared), len(f.variants)
	}
	return nil
}

func readMeta(root *jsontree.Node) (meta tape.Meta, err error) {
	if n := root.Member("trace"); n != nil {
		if version, ok := unquoted(n).Int(); !ok || version < 1 {
			return meta, wrongType(n, `"trace"`, "the version number, 1")
		} else if version > Version {
			return meta, fmt.Errorf("the trace is in version %d, newer than the version %d that this build reads; update Hitstop", version, Version)
		}
	}
	if n := root.Member("tickRate"); n != nil {
		var ok bool
		if meta.TickRate, ok = unquoted(n).Float(64); !ok || !(meta.TickRate > 0) || math.IsInf(meta.TickRate, 0) {
			return meta, wrongType(n, `"tickRate"`, "a number above 0")
		}
	}
	err = errors.Join(
		readInto(root, "about", "a string", &meta.About),
		readInto(root, "until", "a string", &meta.Until),
		readInto(root, "bookmarks", `a list of objects with "frame" and "text"`, &meta.Bookmarks),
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
	if n := root.Member(key); n != nil && !isEmpty(n) && json.Unmarshal(value.FromJSON(n).AppendJSON(nil), target) != nil {
		return &fault{n.Offset, fmt.Errorf("%q must be %s", key, want)}
	}
	return nil
}

// readRoles refuses a role that is wrongly set, unless convert has passed it on from a file of a later version.
func readRoles(n *jsontree.Node, converted bool) (map[string]string, error) {
	if n == nil || isEmpty(n) {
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
		if err != nil && !converted && text.Match(kid.Key, roles.Names()) >= 0 {
			return nil, &fault{kid.KeyOffset, err}
		} else if err != nil {
			all[strings.Clone(kid.Key)] = strings.Clone(kid.Text)
		}
		maps.Copy(all, one)
	}
	return all, nil
}

func readTypes(n *jsontree.Node) (types []declaredType, err error) {
	if n == nil || isEmpty(n) {
		return nil, nil
	}
	if n.Kind != jsontree.Array {
		return nil, wrongType(n, `"types"`, "a list")
	}
	for i := range n.Kids {
		kid := &n.Kids[i]
		name, shape, event := kid.Member("name"), kid.Member("shape"), kid.Member("event")
		if name == nil || shape == nil {
			return nil, &fault{kid.Offset, errors.New(`a type needs a "name" and a "shape"`)}
		}
		types = append(types, declaredType{strings.Clone(name.Text), event != nil && event.Text == "true", value.FromJSON(shape)})
	}
	return types, nil
}

// isEmpty reports whether n is null, {} or []. Lua and PHP print the one for the other.
func isEmpty(n *jsontree.Node) bool {
	return n.Kind == jsontree.Null || (n.Kind == jsontree.Array || n.Kind == jsontree.Object) && len(n.Kids) == 0
}
