package world

import (
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// behaviorOf returns how an entity takes part in collisions, or "" if it does so as its own components say.
func (r *Reader) behaviorOf(state *tape.State, slot tape.Slot, b *Body) roles.Behavior {
	found := r.Lens.IsFound(state, slot)
	if !found && !r.Lens.HasKinds() {
		return ""
	}
	if found && b.Solid && r.Lens.Behavior(r.Lens.Label(state, slot)) == "" {
		return "" // by a variable of its own
	}
	if found && r.undecided {
		return roles.AsSensor
	}
	label := r.Lens.Label(state, slot)
	if set := r.Lens.Behavior(label); set != "" || !found {
		return set
	}
	if _, chosen := r.Lens.SolidTiles(label); chosen {
		return ""
	}
	if r.Lens.HasSolidVariable(state, slot) {
		return roles.AsSensor
	}
	return behaviorByName(label, b)
}

// behaviorByName stands in until a kind has shown what it is. A sensor raises no false alarm.
func behaviorByName(label string, b *Body) roles.Behavior {
	switch {
	case b.Projectile:
		return roles.AsProjectile
	case b.IsPart:
		return roles.AsSensor
	case roles.Suggests(label, roles.SolidNoun):
		return roles.AsSolid
	case roles.Suggests(label, roles.PlayerNoun):
		return roles.AsBody
	}
	return roles.AsSensor
}

// behave lays a behavior over what the entity's own components say.
func behave(behavior roles.Behavior, b *Body, key *recipe) {
	if behavior == "" {
		return
	}
	b.Solid = behavior == roles.AsSolid || behavior == roles.AsOneWay
	b.Projectile = behavior == roles.AsProjectile
	key.Sensor = behavior == roles.AsSensor || behavior == roles.AsProjectile
	if behavior == roles.AsOneWay {
		key.oneWay, key.fromAbove = key.up, true
	}
}

func (r *Reader) tilesOf(state *tape.State, slot tape.Slot) (choice tileChoice) {
	if r.undecided && r.Lens.IsFound(state, slot) {
		return tileChoice{chosen: true, every: true}
	}
	if r.Lens.HasKinds() {
		choice.values, choice.chosen = r.Lens.SolidTiles(r.Lens.Label(state, slot))
	}
	return choice
}

// trim takes an inset off the outlines of a body's shapes, unless that would leave nothing.
func trim(shapes []*Shape, inset roles.Inset, up Vec) {
	if inset == (roles.Inset{}) {
		return
	}
	all := plane.Nowhere
	for _, s := range shapes {
		all = all.Union(plane.Around(s.Outline...).Grown(s.Radius))
	}
	low, high := plane.XY(inset[0], inset[1]), plane.XY(inset[2], inset[3])
	if up.Y > 0 {
		low.Y, high.Y = high.Y, low.Y
	}
	kept := plane.Bounds{Min: all.Min.Add(low), Max: all.Max.Sub(high)}
	if !kept.Exists() {
		return
	}
	for _, s := range shapes {
		s.Radius = min(s.Radius, kept.Size().X/2, kept.Size().Y/2)
		core := kept.Grown(-s.Radius)
		for i, p := range s.Outline {
			s.Outline[i] = plane.XY(max(core.Min.X, min(p.X, core.Max.X)), max(core.Min.Y, min(p.Y, core.Max.Y)))
		}
	}
}
