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
	Shapes
	Polygon
	Offset
	Sensor
	OneWay
	Group
	Ignores
	Meets
	Tiles
	TileColumns
	TileSize
	TileKinds
	Grounded
	Health
	Invulnerable
	Owner
	Space
	Art
	Visible
	TilesDrawn
	Listens
	// Dt and LayerNames are read from a resource.
	Dt
	LayerNames
	// Count is the number of roles.
	Count
)

// The settings are given among the roles, but are words and not paths.
const (
	// Anchor says whether a box's position is its centre or its corner of least x and y.
	Anchor = "anchor"
	// Up is the direction in which the player sees "above".
	Up = "up"
	// Filter is the engine's rule for layers and masks.
	Filter = "filter"
)

// Settings lists the words that each setting takes, the default first.
var Settings = map[string][]string{
	Anchor: {"center", "min"},
	Up:     {"-y", "+y"},
	Filter: {"both", "either", "mover"},
}

type form uint8

const (
	scalar form = iota
	point
	extent
	flag
	// word is a text or a number.
	word
	// geometry is a value of any shape whose leaves are numbers, such as a list of shapes.
	geometry
	// whole is any other value.
	whole
)

var definitions = [Count]struct {
	name, path string
	form       form
}{
	Label:             {"label", "DebugType.label", word},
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
	Color:             {"color", "Sprite.color", word},
	Shapes:            {"shapes", "Collider.shapes", geometry},
	Polygon:           {"polygon", "Collider.polygon", geometry},
	Offset:            {"offset", "Collider.offset", point},
	Sensor:            {"sensor", "Collider.sensor", flag},
	OneWay:            {"oneWay", "Collider.oneWay", geometry},
	Group:             {"group", "Collider.group", scalar},
	Ignores:           {"ignores", "Collider.ignores", whole},
	Meets:             {"meets", "Collider.meets", whole},
	Tiles:             {"tiles", "TileMap.rows", whole},
	TileColumns:       {"tileColumns", "TileMap.columns", scalar},
	TileSize:          {"tileSize", "TileMap.tileSize", extent},
	TileKinds:         {"tileKinds", "TileMap.kinds", geometry},
	Grounded:          {"grounded", "Body.grounded", flag},
	Health:            {"health", "Health.hp", scalar},
	Invulnerable:      {"invulnerable", "Health.invulnerable", scalar},
	Owner:             {"owner", "PartOf.owner", whole},
	Space:             {"space", "Collider.space", scalar},
	Art:               {"art", "Art", whole},
	Visible:           {"visible", "Art.visible", flag},
	TilesDrawn:        {"tilesDrawn", "TileMap.drawn", whole},
	Listens:           {"listens", "Listens", whole},
	Dt:                {"dt", "Time.dt", scalar},
	LayerNames:        {"layerNames", "Layers.names", whole},
}

func (r Role) String() string { return definitions[r].name }

// inResource reports whether the role is read from a resource, and not from an entity.
func (r Role) inResource() bool { return r == Dt || r == LayerNames }

// IsVector reports whether the role needs a pair of numbers.
func (r Role) IsVector() bool { return definitions[r].form == point || definitions[r].form == extent }

// Path returns where the role lives, given the roles that a game has set.
func (r Role) Path(set map[string]string) string {
	if path, ok := set[r.String()]; ok {
		return path
	}
	return definitions[r].path
}

// Default returns what a role or a setting is when nobody has set it.
func Default(name string) string {
	if IsAboutKind(name) {
		return ""
	}
	for r := range Count {
		if r.String() == name {
			return r.Path(nil)
		}
	}
	return Settings[name][0]
}

// A Set is a set of roles.
type Set uint64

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
	names := []string{Anchor, Up, Filter}
	for r := range Count {
		names = append(names, r.String())
	}
	return names
}

// Canonical checks roles given by a user, and respells their names as Names does.
func Canonical(given map[string]string) (map[string]string, error) {
	names, out := Names(), map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if IsAboutKind(name) {
			key, setting, err := canonicalKind(name, given[name])
			if err != nil {
				return nil, err
			}
			out[key] = setting
			continue
		}
		i, path := text.Match(name, names), strings.TrimSpace(given[name])
		if i < 0 {
			return nil, text.Unknown("role", name, names)
		}
		if words := Settings[names[i]]; words != nil {
			path = strings.Replace(strings.ToLower(path), "centre", "center", 1)
			if !slices.Contains(words, path) {
				return nil, fmt.Errorf(`the %s must be "%s", not %s`, names[i], strings.Join(words, `" or "`), text.Quote(given[name]))
			}
		}
		if IsExpression(path) {
			if _, err := compile(path, nil); err != nil {
				return nil, fmt.Errorf("the role %s, %s: %w", names[i], text.Quote(path), err)
			}
		}
		out[names[i]] = path
	}
	return out, nil
}

// Unknown describes what a file's roles hold that this build cannot use. Such a role is kept, and has no effect.
func Unknown(set map[string]string) (problems []string) {
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if _, err := Canonical(map[string]string{name: set[name]}); err != nil {
			problems = append(problems, err.Error()+"; it is kept, but not used")
		}
	}
	return problems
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
