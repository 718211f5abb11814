package derive

import (
	"strings"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

// fields says which of an object's variables play roles. Each is a path within Vars, or empty.
type fields struct {
	velocity, knockback                   vectorField
	health, invulnerable, grounded, solid string
	// form is that of the variables in which these were looked for.
	form uint64
}

// agreeIn reports whether these fields are the same in two sets of variables. Most writes change only others, such as the position.
func (f fields) agreeIn(before, now value.Value) bool {
	if !before.Exists() || f.velocity.read(before) != f.velocity.read(now) || f.knockback.read(before) != f.knockback.read(now) {
		return false
	}
	for _, path := range [...]string{f.health, f.invulnerable, f.grounded, f.solid} {
		if path != "" && !value.Equal(before.At(path), now.At(path)) {
			return false
		}
	}
	return true
}

// A vectorField is one variable that holds a vector, or one for each axis, of which a game may have only one.
type vectorField struct{ whole, x, y string }

func (f vectorField) exists() bool { return f != vectorField{} }

func (f vectorField) read(vars value.Value) (v plane.Vec) {
	if f.whole != "" {
		v.X, v.Y, _ = vars.At(f.whole).Vector()
		return v
	}
	v.X, _ = vars.Member(f.x).Float()
	v.Y, _ = vars.Member(f.y).Float()
	return v
}

// noAxis stands in Guessed for an axis that has no variable.
const noAxis = "0"

func (f vectorField) String() string {
	if f.whole != "" {
		return f.whole
	}
	axes := []string{f.x, f.y}
	for i := range axes {
		if axes[i] == "" {
			axes[i] = noAxis
		}
	}
	return strings.Join(axes, ", ")
}

// formOf changes when a variable appears or holds another kind of value, which is when to look for the fields again.
func formOf(vars value.Value) (form uint64) {
	for _, f := range vars.Fields() {
		form = 31*form + uint64(f.Value.Kind()) + uint64(len(f.Value.Fields()))<<4
	}
	return form
}

func findFields(vars value.Value) fields {
	return fields{
		velocity:     findVector(vars, roles.Velocity),
		knockback:    findVector(vars, roles.KnockbackVelocity),
		health:       findStat(vars, roles.Health, isNumber),
		invulnerable: findStat(vars, roles.Invulnerable, isFlagOrNumber),
		grounded:     findStat(vars, roles.Grounded, isFlag),
		solid:        findField(vars, roles.Solid, isFlag),
		form:         formOf(vars),
	}
}

func isNumber(v value.Value) bool {
	_, ok := v.Float()
	return ok
}

func isFlag(v value.Value) bool { return v.Kind() == value.Bool }

func isFlagOrNumber(v value.Value) bool { return isFlag(v) || isNumber(v) }

func isVector(v value.Value) bool {
	_, _, ok := v.Vector()
	return ok
}

// namesOf lists the members of an object whose values suit.
func namesOf(object value.Value, suits func(value.Value) bool) (names []string) {
	for _, f := range object.Fields() {
		if f.Name != "" && suits(f.Value) {
			names = append(names, f.Name)
		}
	}
	return names
}

func findField(object value.Value, role roles.Role, suits func(value.Value) bool) string {
	if found := roles.FieldsFor(role, namesOf(object, suits)); len(found) > 0 {
		return found[0]
	}
	return ""
}

func findVector(vars value.Value, role roles.Role) vectorField {
	if whole := findField(vars, role, isVector); whole != "" {
		return vectorField{whole: whole}
	}
	if pairs := roles.AxesFor(role, namesOf(vars, isNumber)); len(pairs) > 0 {
		return vectorField{x: pairs[0][0], y: pairs[0][1]}
	}
	return vectorField{}
}

// findStat also looks one level down, as in stats.health or health.current. An object's own field wins,
// since a game that has both keeps the maximum in the other.
func findStat(vars value.Value, role roles.Role, suits func(value.Value) bool) string {
	if own := findField(vars, role, suits); own != "" {
		return own
	}
	holders := namesOf(vars, value.Value.IsNested)
	for _, holder := range holders {
		inner := findField(vars.Member(holder), role, suits)
		if inner != "" && (roles.Suggests(holder, roles.StatsNoun) || roles.Suggests(holder, roles.HurtboxNoun)) {
			return value.Join(holder, inner)
		}
	}
	for _, holder := range roles.FieldsFor(role, holders) {
		for _, inner := range [...]string{"current", "value"} {
			if suits(vars.Member(holder).Member(inner)) {
				return value.Join(holder, inner)
			}
		}
	}
	return ""
}
