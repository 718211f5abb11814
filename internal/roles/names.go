package roles

import (
	"slices"
	"strings"
	"unicode"
)

// This file is the one list of what games call things. Every name in it is spelled as plainName spells it.

// usualNames lists the names of the field that plays each role, likeliest first.
var usualNames = map[Role]string{
	Label:      "label name debugname kind type tag class",
	Position:   "position pos location loc translation center centre coords xy at origin",
	Rotation:   "rotation rot angle",
	Size:       "size dimensions dims",
	Radius:     "radius r",
	Layer:      "collisionlayer categorybits category",
	Mask:       "collisionmask maskbits mask",
	Solid:      "solid wall static obstacle block blocking platform floor terrain",
	Projectile: "projectile bullet missile",
	Velocity:   "velocity vel linearvelocity linvel linearvel motion v speed",
	Shapes:     "shapes colliders fixtures parts",
	Polygon:    "polygon vertices verts",
	Sensor:     "sensor trigger",
	OneWay:     "oneway",
	Grounded:   "grounded onground onfloor",
	Health:     "hp health hitpoints currenthealth currenthp curhp curhealth healthpoints hearts",

	Invulnerable: "invulnerable invincible iframes invuln invincibility invulnerability " +
		"invincibletime invincibletimer invincibilitytime invincibilitytimer invulnerabletime invulnerabletimer invulntime invulntimer",
	KnockbackVelocity: "knockback knockbackvelocity knockbackvel knockbackvector knockbackforce kb",
}

// usualRectangles are those that a game collides, as against those that it draws.
const usualRectangles = "hitbox collider aabb bbox box bounds body rect"

// usualAxes lists the names of vectors that are kept as two fields.
var usualAxes = map[Role][][2]string{
	Position: {{"posx", "posy"}, {"positionx", "positiony"}, {"px", "py"}, {"x", "y"}},
	Size:     {{"sizex", "sizey"}, {"w", "h"}, {"width", "height"}},
	Velocity: {
		{"vx", "vy"}, {"velx", "vely"}, {"xvel", "yvel"}, {"velocityx", "velocityy"}, {"xvelocity", "yvelocity"}, {"speedx", "speedy"},
		{"xspeed", "yspeed"}, {"hspeed", "vspeed"}, {"hsp", "vsp"}, {"changex", "changey"}, {"dx", "dy"},
	},
}

var knockbackAxes = [][2]string{{"knockbackx", "knockbacky"}, {"kbx", "kby"}, {"knockx", "knocky"}}

// plainName makes one name of is_solid, IsSolid and m_solid, and of position and global_position.
func plainName(name string) string {
	name = strings.ToLower(name[strings.LastIndexAny(name, ":.")+1:])
	name = separators.Replace(strings.TrimPrefix(name, "m_"))
	for _, prefix := range []string{"is", "global", "world"} {
		name = strings.TrimPrefix(name, prefix)
	}
	return strings.TrimSuffix(name, "component")
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func rankAmong(names, name string) int { return slices.Index(strings.Fields(names), name) }

// FieldsFor returns those of an object's fields that are named as a role usually is, likeliest first.
func FieldsFor(role Role, fields []string) (found []string) {
	rank := func(field string) int { return rankAmong(usualNames[role], plainName(field)) }
	for _, field := range fields {
		if rank(field) >= 0 {
			found = append(found, field)
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return rank(a) - rank(b) })
	return found
}

// AxesFor returns the pairs of an object's fields that are named as the x and y of a role usually are.
// Whole pairs come first. In the rest one is "", as when a platformer keeps only its vertical speed.
func AxesFor(role Role, fields []string) [][2]string {
	spelled := map[string]string{}
	for _, field := range fields {
		spelled[plainName(field)] = field
	}
	usual := usualAxes[role]
	if role == KnockbackVelocity {
		usual = knockbackAxes
	}
	var whole, halves [][2]string
	for _, axes := range usual {
		switch pair := [2]string{spelled[axes[0]], spelled[axes[1]]}; {
		case pair[0] != "" && pair[1] != "":
			whole = append(whole, pair)
		case pair != [2]string{}:
			halves = append(halves, pair)
		}
	}
	return append(whole, halves...)
}

// A Noun is a sort of thing that the name of a class or a variable can suggest.
type Noun uint8

// The nouns.
const (
	PlayerNoun Noun = iota
	SolidNoun
	// PlatformNoun is a solid that is often one-way.
	PlatformNoun
	// SolidFlagNoun is a variable that is true of what blocks.
	SolidFlagNoun
	ProjectileNoun
	// HitboxNoun deals damage, and HurtboxNoun takes it.
	HitboxNoun
	HurtboxNoun
	// EffectNoun is there only to be seen.
	EffectNoun
	// StatsNoun is an object in which a body keeps its health.
	StatsNoun
)

var usualNouns = [...]string{
	PlayerNoun:     "player hero",
	SolidNoun:      usualNames[Solid] + " ground",
	PlatformNoun:   "platform ledge",
	SolidFlagNoun:  "solid wall blocking",
	ProjectileNoun: usualNames[Projectile] + " shot fireball arrow bolt rocket torpedo laser grenade",
	HitboxNoun:     "hitbox attack attackbox attackarea sword blade weapon slash swing punch spike killzone hazard",
	HurtboxNoun:    "hurtbox hurtarea",
	EffectNoun:     "debris particle spark puff smoke dust gib",
	StatsNoun:      "stat status attribute health hp life vital data physic state",
}

// Suggests reports whether a name such as "EnemyBullet2", "hit_box" or "walls" ends in such a noun. A "BulletSpawner" is no bullet.
func Suggests(name string, noun Noun) bool {
	words := wordsOf(name)
	for len(words) > 1 && slices.Contains([]string{"component", "rect", "body", "sprite", "node", "list", "group"}, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	for _, count := range [...]int{1, 2} {
		ending := strings.Join(words[max(len(words)-count, 0):], "")
		for _, spelling := range [...]string{ending, strings.TrimSuffix(ending, "s"), strings.TrimSuffix(ending, "es")} {
			if rankAmong(usualNouns[noun], spelling) >= 0 {
				return true
			}
		}
	}
	return false
}

// wordsOf splits a name at capitals and at all that is not a letter, and lowers it. The "2D" of Godot's names is no word.
func wordsOf(name string) []string {
	var spaced []rune
	previous := ' '
	for _, r := range strings.ReplaceAll(name, "2D", " ") {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(string(spaced), func(r rune) bool { return !unicode.IsLetter(r) })
}
