package roles

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Among the roles, "kind:LABEL" says how the entities with a label take part in collisions,
// "tiles:LABEL" lists, with spaces between, the cell values that block in a tile map, and
// "inset:LABEL" says how much of their shapes does not collide: the left, top, right and bottom, or one number for all.
const (
	KindPrefix  = "kind:"
	TilesPrefix = "tiles:"
	InsetPrefix = "inset:"
)

// A Behavior is how the entities of one kind take part in collisions.
type Behavior string

// The behaviors.
const (
	// AsBody is stopped by solids.
	AsBody   Behavior = "body"
	AsSolid  Behavior = "solid"
	AsOneWay Behavior = "one-way"
	// AsSensor neither blocks nor is blocked, as with a pickup, a hitbox or smoke.
	AsSensor     Behavior = "sensor"
	AsProjectile Behavior = "projectile"
	// AsIgnored has no collider at all.
	AsIgnored Behavior = "ignored"
)

// Behaviors lists them all.
func Behaviors() []string {
	return []string{string(AsBody), string(AsSolid), string(AsOneWay), string(AsSensor), string(AsProjectile), string(AsIgnored)}
}

// KindName makes one name of the labels "Bat", "Bat2" and "bat_3", and likewise of their parts.
func KindName(label string) string {
	if owner, part, isPart := strings.Cut(label, text.PartSeparator); isPart {
		return KindName(owner) + text.PartSeparator + KindName(part)
	}
	if bare := strings.TrimRight(label, "0123456789_- @#"); bare != "" {
		label = bare
	}
	return strings.ToLower(label)
}

// IsAboutKind reports whether a key among the roles starts with one of those prefixes.
func IsAboutKind(key string) bool {
	key = strings.ToLower(key)
	return strings.HasPrefix(key, KindPrefix) || strings.HasPrefix(key, TilesPrefix) || strings.HasPrefix(key, InsetPrefix)
}

func canonicalKind(key, setting string) (string, string, error) {
	prefix, label, _ := strings.Cut(key, ":")
	prefix = strings.ToLower(prefix) + ":"
	setting = strings.TrimSpace(setting)
	if prefix == KindPrefix {
		setting = strings.ToLower(setting)
		if setting != "" && !slices.Contains(Behaviors(), setting) {
			return "", "", fmt.Errorf(`%s must be "%s", not %s`, text.Quote(key), strings.Join(Behaviors(), `", "`), text.Quote(setting))
		}
	}
	if _, ok := parseInset(setting); prefix == InsetPrefix && !ok {
		return "", "", fmt.Errorf(`%s must be one number, or four such as "0 0 0 2" for the left, top, right and bottom, not %s`, text.Quote(key), text.Quote(setting))
	}
	return prefix + KindName(strings.TrimSpace(label)), setting, nil
}

const (
	// IdentityComponent is where an adapter says what an object is, and where it found it.
	IdentityComponent = "Identity"
	// AdapterResource names the adapter that made a recording.
	AdapterResource = "Adapter"
	// GuessedComponent maps the name of each role that was guessed for an object to the variables that it was read from.
	GuessedComponent = "Guessed"
)

// HasKinds reports whether the roles say anything about any kind.
func (l *Lens) HasKinds() bool { return l.hasKinds }

// HasIdentities reports whether the recording so far is an adapter's that leaves meaning to Go.
func (l *Lens) HasIdentities() bool { return l.hasIdentities && l.hasAdapter }

// Identity returns what an adapter said that an entity is, or the absent value.
func (l *Lens) Identity(s *tape.State, slot tape.Slot) value.Value {
	if !l.HasIdentities() {
		return value.Value{}
	}
	return s.Get(slot, IdentityComponent)
}

// IsFound reports whether neither the engine nor the user has said if an entity blocks, or is blocked.
func (l *Lens) IsFound(s *tape.State, slot tape.Slot) bool {
	return l.Identity(s, slot).Member("found").Truthy()
}

// HasSolidVariable reports whether an object that was only found says in a variable of its own if it is solid.
func (l *Lens) HasSolidVariable(s *tape.State, slot tape.Slot) bool {
	return s.Get(slot, value.Join(GuessedComponent, Solid.String())).Exists()
}

// Behavior returns what the roles say about the entities with a label, or "".
func (l *Lens) Behavior(label string) Behavior { return Behavior(l.set[KindPrefix+KindName(label)]) }

// SolidTiles returns the cell values that block in the tile maps with a label, if the roles say.
func (l *Lens) SolidTiles(label string) (values string, said bool) {
	values, said = l.set[TilesPrefix+KindName(label)]
	return values, said
}

// An Inset is how much of a body's shapes does not collide, at the left, top, right and bottom as the player sees them.
type Inset [4]float64

func parseInset(setting string) (inset Inset, ok bool) {
	words := strings.Fields(setting)
	if len(words) == 0 {
		return inset, true
	}
	for i := range inset {
		x, err := strconv.ParseFloat(words[i%len(words)], 64)
		if err != nil || !(x >= 0) || math.IsInf(x, 0) {
			return Inset{}, false
		}
		inset[i] = x
	}
	return inset, len(words) == 1 || len(words) == len(inset)
}

// Inset returns that of the entities with a label.
func (l *Lens) Inset(label string) Inset {
	inset, _ := parseInset(l.set[InsetPrefix+KindName(label)])
	return inset
}
