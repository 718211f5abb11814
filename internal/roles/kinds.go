package roles

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/text"
)

// Among the roles, "kind:LABEL" says how the entities with a label take part in collisions,
// and "tiles:LABEL" lists, with spaces between, the cell values that block in a tile map.
const (
	KindPrefix  = "kind:"
	TilesPrefix = "tiles:"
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

var behaviors = []string{string(AsBody), string(AsSolid), string(AsOneWay), string(AsSensor), string(AsProjectile), string(AsIgnored)}

// KindName makes one name of the labels "Bat", "Bat2" and "bat_3".
func KindName(label string) string {
	if bare := strings.TrimRight(label, "0123456789_- @#"); bare != "" {
		label = bare
	}
	return strings.ToLower(label)
}

// IsAboutKind reports whether a key among the roles starts with KindPrefix or TilesPrefix.
func IsAboutKind(key string) bool {
	key = strings.ToLower(key)
	return strings.HasPrefix(key, KindPrefix) || strings.HasPrefix(key, TilesPrefix)
}

func canonicalKind(key, setting string) (string, string, error) {
	prefix, label, _ := strings.Cut(key, ":")
	prefix = strings.ToLower(prefix) + ":"
	setting = strings.TrimSpace(setting)
	if prefix == KindPrefix {
		setting = strings.ToLower(setting)
		if setting != "" && !slices.Contains(behaviors, setting) {
			return "", "", fmt.Errorf(`%s must be "%s", not %s`, text.Quote(key), strings.Join(behaviors, `", "`), text.Quote(setting))
		}
	}
	return prefix + KindName(strings.TrimSpace(label)), setting, nil
}

// HasKinds reports whether the roles say anything about any kind.
func (l *Lens) HasKinds() bool { return l.hasKinds }

// Behavior returns what the roles say about the entities with a label, or "".
func (l *Lens) Behavior(label string) Behavior { return Behavior(l.set[KindPrefix+KindName(label)]) }

// SolidTiles returns the cell values that block in the tile maps with a label, if the roles say.
func (l *Lens) SolidTiles(label string) (values string, said bool) {
	values, said = l.set[TilesPrefix+KindName(label)]
	return values, said
}
