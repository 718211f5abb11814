package derive

import (
	"path"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

// mostLooseParts is how many areas a plain node may hold and still be one thing, and not a folder of coins or spikes.
const mostLooseParts = 3

func (d *Deriver) readIdentity(o *object) {
	o.kind = roles.KindName(d.labelOf(o.id))
	o.isFound = d.game.Get(o.id, Identity).Member("found").Truthy()
	o.perFrame = d.game.Get(o.id, Identity).Member("perFrame")
	parent, named := d.game.Get(o.id, Identity).Member("parent").ID()
	if !named || parent == o.id {
		parent = value.None
	}
	d.setParent(o, parent)
}

func (d *Deriver) setParent(o *object, parent value.ID) {
	d.children[o.parent]--
	if d.children[o.parent] <= 0 {
		delete(d.children, o.parent)
	}
	o.parent = parent
	d.children[parent]++
}

func (d *Deriver) labelOf(id value.ID) string {
	return textOf(d.game.Get(id, debugType).Member("label"))
}

func (d *Deriver) deriveFromIdentity(o *object) {
	var part, shot value.Value
	owner, isPart := d.ownerOf(o)
	if isPart {
		part = objectOf("owner", value.OfEntity(owner))
	}
	hasShape := d.game.Get(o.id, collider).Exists() && !d.game.Get(o.id, solid).Exists()
	// A shot that is a plain node flies by its area.
	flies := d.isNamedProjectile(o.id) || isPart && !d.game.Get(owner, collider).Exists() && d.isNamedProjectile(owner)
	if hasShape && flies {
		shot = value.OfObject()
	}
	d.put(o, partOf, part)
	d.put(o, projectile, shot)
}

func (d *Deriver) isNamedProjectile(id value.ID) bool {
	identity := d.game.Get(id, Identity)
	scene := path.Base(textOf(identity.Member("scene")))
	names := []string{d.labelOf(id), textOf(identity.Member("class")), strings.TrimSuffix(scene, path.Ext(scene))}
	for _, group := range identity.Member("groups").Fields() {
		names = append(names, textOf(group.Value))
	}
	return slices.ContainsFunc(names, func(name string) bool { return roles.Suggests(name, roles.ProjectileNoun) })
}

// ownerOf tells a part, such as a hurtbox, from a thing that merely lies in its parent, as a coin does in a level.
func (d *Deriver) ownerOf(o *object) (value.ID, bool) {
	identity, parent := d.game.Get(o.id, Identity), d.game.Get(o.parent, Identity)
	if declared, ok := identity.Member("owner").ID(); ok {
		return declared, declared != o.id
	}
	if !d.game.Get(o.parent, transform).Exists() || d.game.Get(o.parent, "TileMap").Exists() || !d.mayBePart(o) {
		return value.None, false
	}
	if d.game.Get(o.parent, collider).Exists() {
		return o.parent, true
	}
	if parent.Member("root").Truthy() || d.children[o.parent] > mostLooseParts {
		return value.None, false
	}
	// A spawner makes its coins one by one, and an enemy its attack.
	isLate := d.objects[o.parent] != nil && d.objects[o.parent].born < o.born
	if isLate && identity.Member("scene").Exists() && !roles.Suggests(o.kind, roles.HitboxNoun) && !roles.Suggests(o.kind, roles.HurtboxNoun) {
		return value.None, false
	}
	// Instances of a scene under a plain node are only kept in order there.
	isThing := parent.Member("scene").Exists() || parent.Member("script").Exists()
	return o.parent, isThing || !identity.Member("scene").Exists()
}

// mayBePart rules out what has a life of its own.
func (d *Deriver) mayBePart(o *object) bool {
	shape := d.game.Get(o.id, collider)
	switch {
	case !shape.Exists(), d.game.Get(o.id, solid).Exists(), d.isNamedProjectile(o.id), roles.Suggests(d.labelOf(o.id), roles.PlayerNoun):
		return false
	case shape.Member("sensor").Truthy():
		return true
	}
	return o.isFound && o.fields.health == "" && !o.fields.velocity.exists()
}
