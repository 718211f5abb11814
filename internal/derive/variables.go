package derive

import (
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

// ScaleKey is the member of Guessed by which the velocity's variables were multiplied, if they count by the frame.
const ScaleKey = "velocityScale"

// spentKnockback is the speed, in units a second, below which a knockback has ended. One that decays by a factor never reaches zero.
const spentKnockback = 1

// deriveFromVars sets the components that an object's variables stand for.
func (d *Deriver) deriveFromVars(o *object) {
	if !o.vars.Exists() {
		return
	}
	if o.written.position {
		o.motion.moveTo(d.game.Get(o.id, transform).Member("position"))
	}
	if !o.motion.placed {
		return // an autoload that keeps the player's health is not itself hurt
	}
	if formOf(o.vars) != o.fields.form {
		o.fields, o.guessedFrom = findFields(o.vars), value.Value{}
	}
	scale := d.velocityScale(o)
	if scale == o.motion.scale && (!o.written.vars || o.fields.agreeIn(o.guessedFrom, o.vars)) {
		return
	}
	o.motion.scale, o.guessedFrom = scale, o.vars

	guesses := guesses{object: o}
	d.put(o, velocity, guesses.velocity(scale))
	d.put(o, health, guesses.health())
	d.put(o, body, guesses.body())
	d.put(o, knockback, guesses.knockback(scale))
	d.put(o, solid, guesses.solid())
	var noted value.Value
	if len(guesses.noted) > 0 {
		noted = value.OfObject(guesses.noted...)
	}
	d.put(o, Guessed, noted)
}

// guesses makes an object's components, and notes where each came from. A method returns the absent value if there is none to make.
type guesses struct {
	*object
	noted []value.Field
}

func (g *guesses) note(role roles.Role, variables string) {
	g.noted = append(g.noted, value.Field{Name: role.String(), Value: value.OfString(variables)})
}

func vectorValue(v plane.Vec) value.Value {
	return value.OfList(value.OfFloat64(v.X), value.OfFloat64(v.Y))
}

func (g *guesses) velocity(scale float64) value.Value {
	field := g.fields.velocity
	if !field.exists() || g.states(velocity) {
		return value.Value{}
	}
	g.note(roles.Velocity, field.String())
	if scale != 1 {
		g.noted = append(g.noted, value.Field{Name: ScaleKey, Value: value.OfFloat64(scale)})
	}
	return objectOf("linear", vectorValue(field.read(g.vars).Scale(scale)))
}

func (g *guesses) health() value.Value {
	if g.fields.health == "" || g.states(health) {
		return value.Value{}
	}
	g.note(roles.Health, g.fields.health)
	members := []value.Field{{Name: "hp", Value: g.vars.At(g.fields.health)}}
	if path := g.fields.invulnerable; path != "" && g.hasBeenVulnerable(g.vars.At(path)) {
		g.note(roles.Invulnerable, path)
		members = append(members, value.Field{Name: "invulnerable", Value: g.vars.At(path)})
	}
	return value.OfObject(members...)
}

func (g *guesses) hasBeenVulnerable(protection value.Value) bool {
	left, isTimer := protection.Float()
	g.wasVulnerable = g.wasVulnerable || !isTimer || protection.Kind() == value.Bool || left <= 0
	return g.wasVulnerable
}

func (g *guesses) body() value.Value {
	if g.fields.grounded == "" || g.states(body) {
		return value.Value{}
	}
	g.note(roles.Grounded, g.fields.grounded)
	return objectOf("grounded", g.vars.At(g.fields.grounded))
}

// solid passes over what walks or flies, for which such a variable more often says that walls stop it.
func (g *guesses) solid() value.Value {
	isActor := g.fields.velocity.exists() || g.fields.grounded != "" || roles.Suggests(g.kind, roles.PlayerNoun)
	if !g.isFound || isActor || g.states(solid) || !roles.Suggests(g.fields.solid, roles.SolidFlagNoun) {
		return value.Value{}
	}
	g.note(roles.Solid, g.fields.solid)
	if !g.vars.At(g.fields.solid).Truthy() {
		return value.Value{}
	}
	return value.OfObject()
}

func (g *guesses) knockback(scale float64) value.Value {
	field := g.fields.knockback
	// A hitbox's knockback is the one that it deals.
	if !field.exists() || g.states(knockback) || !g.fields.velocity.exists() && !g.states(velocity) && g.fields.health == "" {
		return value.Value{}
	}
	push := field.read(g.vars).Scale(scale)
	if push.Len() < spentKnockback {
		push = plane.Vec{}
		g.knockbackWasZero = true
	}
	if !g.knockbackWasZero {
		return value.Value{}
	}
	g.note(roles.KnockbackVelocity, field.String())
	return objectOf("velocity", vectorValue(push))
}
