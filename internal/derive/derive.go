// Package derive works out the components that adapters leave to Go: Velocity, Health, Body, Knockback,
// Solid, Projectile and PartOf. It reads an object's own variables and its Identity, and notes each guess in
// the component Guessed, so that it can be shown and overruled. What an adapter sends itself always stands.
package derive

import (
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

// The components and the resource that adapters send.
const (
	Vars            = "Vars"
	Identity        = roles.IdentityComponent
	AdapterResource = roles.AdapterResource

	transform = "Transform"
	collider  = "Collider"
	debugType = "DebugType"
	solid     = "Solid"
)

// The components that are worked out.
const (
	Guessed = roles.GuessedComponent

	velocity   = "Velocity"
	health     = "Health"
	body       = "Body"
	knockback  = "Knockback"
	projectile = "Projectile"
	partOf     = "PartOf"
)

// A Game is the state that is being recorded.
type Game interface {
	Get(id value.ID, component string) value.Value
	// Set replaces a component. The absent value removes it.
	Set(id value.ID, component string, v value.Value)
}

// A Deriver follows one run. Tell it what each step wrote, and call Finish before the step ends.
type Deriver struct {
	game     Game
	tickRate float64
	objects  map[value.ID]*object
	// changed lists the objects that this step wrote, in order.
	changed []*object
	units   units
	// children counts the objects that name each id as their parent.
	children map[value.ID]int
	// steps counts those that are finished.
	steps int
	// dt is the length of the frame, once this step has needed it, and otherwise absent.
	dt value.Value
}

// An object is what is remembered of one entity.
type object struct {
	id      value.ID
	born    int // the step
	written writes
	// stated lists the components that the adapter sent itself, and derived holds the rest as they were last set.
	stated  []string
	derived map[string]value.Value

	vars value.Value
	// guessedFrom is the variables that the derived components were last made of. It is absent if they must be made again.
	guessedFrom value.Value
	fields      fields
	kind        string
	isFound     bool
	parent      value.ID
	// perFrame is the unit of its velocity, if the user has declared one.
	perFrame value.Value
	motion   motion
	// knockbackWasZero tells a knockback from a constant of the same name, which says how hard to hit.
	knockbackWasZero bool
	// wasVulnerable does the same for a timer of invincibility.
	wasVulnerable bool
}

type writes struct{ listed, vars, position, identity bool }

// New returns a deriver for a game with so many frames in a second.
func New(game Game, tickRate float64) *Deriver {
	return &Deriver{game: game, tickRate: tickRate, objects: map[value.ID]*object{}, children: map[value.ID]int{}}
}

func (d *Deriver) touch(id value.ID) *object {
	o := d.objects[id]
	if o == nil {
		o = &object{id: id, born: d.steps, parent: value.None, derived: map[string]value.Value{}}
		d.objects[id] = o
	}
	if !o.written.listed {
		o.written.listed = true
		d.changed = append(d.changed, o)
	}
	return o
}

// Wrote notes that the adapter set or removed a component.
func (d *Deriver) Wrote(id value.ID, component string) {
	switch component {
	case Vars:
		d.WroteVars(id, d.game.Get(id, Vars))
	case transform:
		d.touch(id).written.position = true
	case Identity, debugType, collider:
		o := d.touch(id)
		o.written.identity, o.guessedFrom = true, value.Value{}
	case velocity, health, body, knockback, projectile, partOf, solid:
		o := d.touch(id)
		if !slices.Contains(o.stated, component) {
			o.stated, o.guessedFrom = append(o.stated, component), value.Value{}
		}
	}
}

// WroteVars is Wrote for a caller that has the whole of the new Vars at hand.
func (d *Deriver) WroteVars(id value.ID, vars value.Value) {
	o := d.touch(id)
	o.vars = vars
	o.written.vars = true
}

// Destroyed forgets an entity.
func (d *Deriver) Destroyed(id value.ID) {
	if o := d.objects[id]; o != nil {
		d.setParent(o, value.None)
		o.written = writes{}
		delete(d.objects, id)
	}
}

// Finish sets the components that follow from what the step wrote.
func (d *Deriver) Finish() {
	// Whether a child is a part depends on its siblings, so all parents are noted first.
	for _, o := range d.changed {
		if o.written.identity {
			d.readIdentity(o)
		}
	}
	for _, o := range d.changed {
		if o.written.vars || o.written.position || o.written.identity {
			d.deriveFromVars(o)
		}
	}
	for _, o := range d.changed {
		if o.written.identity {
			d.deriveFromIdentity(o)
		}
		o.written = writes{}
	}
	d.changed, d.dt = d.changed[:0], value.Value{}
	d.steps++
}

func (o *object) states(component string) bool { return slices.Contains(o.stated, component) }

// put sets or removes a derived component, unless the adapter has its own.
func (d *Deriver) put(o *object, component string, v value.Value) {
	if o.states(component) || value.Equal(o.derived[component], v) {
		return
	}
	o.derived[component] = v
	d.game.Set(o.id, component, v)
}

func objectOf(name string, v value.Value) value.Value {
	return value.OfObject(value.Field{Name: name, Value: v})
}

func textOf(v value.Value) string {
	s, _ := v.Text()
	return s
}
