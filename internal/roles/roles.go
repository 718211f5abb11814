// Package roles finds meaning in a recording: which field is the position,
// what is a wall, which events are contacts. Drawing and checks read a game
// through it alone, and so work on any game.
package roles

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/text"
)

// A Role is a meaning that a field can have.
type Role uint8

// The roles.
const (
	Label Role = iota
	Position
	Rotation
	Size
	Radius
	Layer
	Mask
	Solid
	Projectile
	Velocity
	KnockbackVelocity
	KnockbackTime
	Color
	// Count is the number of roles.
	Count
)

// Anchor is the one setting among the roles that is not a path: "center", or
// "min" when a box's position is its top-left corner.
const Anchor = "anchor"

type form uint8

const (
	scalar form = iota
	point
	extent
	flag
)

var definitions = [Count]struct {
	name, path string
	form       form
}{
	Label:             {"label", "DebugType.label", scalar},
	Position:          {"position", "Transform.position", point},
	Rotation:          {"rotation", "Transform.rotation", scalar},
	Size:              {"size", "Collider.size", extent},
	Radius:            {"radius", "Collider.radius", scalar},
	Layer:             {"layer", "Collider.layer", scalar},
	Mask:              {"mask", "Collider.mask", scalar},
	Solid:             {"solid", "Solid", flag},
	Projectile:        {"projectile", "Projectile", flag},
	Velocity:          {"velocity", "Velocity.linear", point},
	KnockbackVelocity: {"knockbackVelocity", "Knockback.velocity", point},
	KnockbackTime:     {"knockbackTime", "Knockback.remainingTime", scalar},
	Color:             {"color", "Sprite.color", scalar},
}

func (r Role) String() string { return definitions[r].name }

// IsVector reports whether the role needs a pair of numbers.
func (r Role) IsVector() bool { return definitions[r].form == point || definitions[r].form == extent }

// Path returns where the role lives, given the roles that a game has set.
func (r Role) Path(set map[string]string) string {
	if path, ok := set[r.String()]; ok {
		return path
	}
	return definitions[r].path
}

// A Set is a set of roles.
type Set uint32

// SetOf makes a set.
func SetOf(roles ...Role) (s Set) {
	for _, r := range roles {
		s |= 1 << r
	}
	return s
}

// Has reports whether the role is in the set.
func (s Set) Has(r Role) bool { return s>>r&1 != 0 }

// Names lists every key that a map of roles may have.
func Names() []string {
	names := []string{Anchor}
	for r := range Count {
		names = append(names, r.String())
	}
	return names
}

// Canonical checks roles given by a user, and respells their names as Names does.
func Canonical(given map[string]string) (map[string]string, error) {
	names, out := Names(), map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		i, path := text.Match(name, names), strings.TrimSpace(given[name])
		if i < 0 {
			return nil, text.Unknown("role", name, names)
		}
		if names[i] == Anchor {
			if path = strings.ToLower(path); path == "centre" {
				path = "center"
			}
			if path != "center" && path != "min" {
				return nil, fmt.Errorf(`the anchor must be "center" or "min" (the top-left corner), not %s`, text.Quote(given[name]))
			}
		}
		out[names[i]] = path
	}
	return out, nil
}

// FromFields is Canonical for a struct of strings that are named after the roles. Empty ones are left out.
func FromFields[T any](given T) (map[string]string, error) {
	set := map[string]string{}
	for field, path := range reflect.ValueOf(given).Fields() {
		if path.String() != "" {
			set[field.Name] = path.String()
		}
	}
	return Canonical(set)
}
