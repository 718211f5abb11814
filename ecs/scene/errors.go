package scene

import (
	"fmt"
	"reflect"
	"regexp"
	"strconv"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/text"
)

func (l *loader) errorAt(offset int, cause error) error {
	line, column := jsontree.Position(l.source, offset)
	return fmt.Errorf("%s:%d:%d: %w", l.name, line, column, cause)
}

func (l *loader) errorf(n *node, format string, args ...any) error {
	return l.errorAt(int(n.Offset), fmt.Errorf(format, args...))
}

func (l *loader) unknown(offset int32, kind, name string, known []string) error {
	return l.errorAt(int(offset), text.Unknown(kind, name, known))
}

func (l *loader) repeated(n *node) error {
	return l.errorAt(int(n.KeyOffset), fmt.Errorf("%s is given twice", text.Quote(n.Key)))
}

func (l *loader) wrongKind(n *node, what, want string) error {
	got := n.Kind.String()
	switch n.Kind {
	case jsontree.Number, jsontree.Bool:
		got = text.Shorten(n.Text, 30)
	case jsontree.String:
		got = "the string " + text.Quote(n.Text)
	case jsontree.Array:
		got = fmt.Sprintf("a list of %d", len(n.Kids))
	case jsontree.Null, jsontree.Object:
	}
	return l.errorf(n, "%s must be %s, not %s", what, want, got)
}

func (l *loader) expect(n *node, what string, kind jsontree.Kind) error {
	if n.Kind != kind {
		return l.wrongKind(n, what, kind.String())
	}
	return nil
}

// list returns the items of an optional member that must be a list.
func (l *loader) list(n *node) ([]node, error) {
	if n == nil {
		return nil, nil
	}
	return n.Kids, l.expect(n, n.Key, jsontree.Array)
}

// members calls visit with each member of an object and the index of its key in
// known. It refuses a key that is unknown or repeated.
func (l *loader) members(object *node, what, kind string, known []string, visit func(int, *node) error) error {
	if err := l.expect(object, what, jsontree.Object); err != nil {
		return err
	}
	var few [64]bool
	seen := few[:]
	if len(known) > len(few) {
		seen = make([]bool, len(known))
	}
	for k := range object.Kids {
		n := &object.Kids[k]
		i := text.Match(n.Key, known)
		if i < 0 {
			if kind == "field" {
				kind = what + " field"
			}
			return l.unknown(n.KeyOffset, kind, n.Key, known)
		}
		if seen[i] {
			return l.repeated(n)
		}
		seen[i] = true
		if err := visit(i, n); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) checkKeys(object *node, what, kind string, known []string) error {
	return l.members(object, what, kind, known, func(int, *node) error { return nil })
}

// require refuses an object that lacks one of the keys.
func (l *loader) require(object *node, what string, keys ...string) error {
	for _, key := range keys {
		if object.Member(key) == nil {
			return l.errorf(object, "%s needs %q", what, key)
		}
	}
	return nil
}

// validate runs a value's own Validate and ValidateNames. The error points as far along
// the path that it starts with as it can, in the last of the layers that gave that field.
func (l *loader) validate(value reflect.Value, what string, layers []*node) error {
	err := validate(value)
	if v, ok := reflect.TypeAssert[interface {
		ValidateNames(*ecs.World, func(string) error) error
	}](value.Addr()); ok && err == nil {
		err = v.ValidateNames(l.world, l.checkLabel)
	}
	if err == nil {
		return nil
	}
	path := word.FindAllString(leadingPath.FindString(err.Error()), -1)
	culprit := layers[len(layers)-1]
	for _, layer := range layers {
		if reached := follow(layer, path); reached != layer {
			culprit = reached
		}
	}
	return l.errorf(culprit, "%s: %w", what, err)
}

var (
	word        = regexp.MustCompile(`[\pL\pN_]+`)
	leadingPath = regexp.MustCompile(`^[\pL\pN_.\[\]]+`)
)

// follow goes down from n by keys and indices for as long as they exist.
func follow(n *node, path []string) *node {
	for _, step := range path {
		next := n.Member(step)
		if i, err := strconv.Atoi(step); err == nil && n.Kind == jsontree.Array && i < len(n.Kids) {
			next = &n.Kids[i]
		}
		if next == nil {
			break
		}
		n = next
	}
	return n
}

func validate(value reflect.Value) error {
	if v, ok := reflect.TypeAssert[interface{ Validate() error }](value.Addr()); ok {
		return v.Validate()
	}
	return nil
}

func orElse(n, fallback *node) *node {
	if n == nil {
		return fallback
	}
	return n
}

func firstError(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
