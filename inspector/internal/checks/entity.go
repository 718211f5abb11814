package checks

import (
	"hash/fnv"
	"math"
	"strings"

	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// An entity is what is kept for one slot. It outlives a death until the end of the frame.
type entity struct {
	roles.Body
	// placed is set if it has a finite position, and collides if it has a finite collider too.
	placed, collides bool
	dead, everMoved  bool
	// lastMove is its latest move in this frame, counted from 1.
	lastMove int32
	// shape is the collider, centred on the origin, and extent the highest corner of its bounds.
	shape  geom.Shape
	extent geom.Vec
	side   float64
	// life tells it from the slot's other tenants. It is 0 for an empty slot.
	life uint32
	// born, turned and jumped are when it last appeared, rotated, and changed in a way
	// that leaves no path to judge: a teleport, an edit, or another collider.
	born, turned, jumped tick
	diedAt               int32
	// kind stands for the set of its components that play no role, by which a game says what it is.
	kind uint64
	// stride is its whole displacement in the frame strode.
	stride vec
	strode tick
	// touched is when a Collision last named it. In that frame, firstContact is
	// the first to do so, and shoved adds up their MTVs.
	touched      tick
	firstContact int32
	shoved       float32
}

var (
	poseRoles  = roles.SetOf(roles.Position, roles.Rotation)
	knockRoles = roles.SetOf(roles.KnockbackVelocity, roles.KnockbackTime)
)

// apply brings the entities up to the end of the current step, touching only those that it changed.
func (w *world) apply() {
	w.knocks.changes = w.knocks.changes[:0]
	for _, life := range w.step.Died {
		e := &w.entities[life.Slot]
		e.dead, e.diedAt = true, w.stepIndex()
		w.walls.note(life.Slot, e)
		w.knocks.forget(life.Slot)
	}
	for _, life := range w.step.Born {
		w.admit(life)
	}
	for i := range w.step.Changes {
		w.applyChange(&w.step.Changes[i])
	}
}

func (w *world) admit(life tape.Life) {
	w.lives++
	w.entities[life.Slot] = entity{Body: roles.Body{ID: life.ID}, life: w.lives, born: w.tick}
	w.graves.remove(life.ID)
}

func (w *world) applyChange(c *tape.Change) {
	played, kind := w.lens.PlayedBy(c.Layout), w.kindOf(c.Layout)
	if w.blamable && played.Has(roles.Velocity) {
		w.steps[w.stepIndex()].steers = true
	}
	read := func(s slot) {
		if played&roles.BodyRoles != 0 {
			w.readBody(s)
		}
		if played&knockRoles != 0 {
			w.readKnock(s)
		}
	}
	for _, s := range c.Removed {
		// The rows of the dead are listed too, and their slot may have a new tenant already.
		if e := &w.entities[s]; !e.dead && !w.step.Births(s) {
			e.kind ^= kind
			read(s)
		}
	}
	for _, s := range c.Added.Slots {
		w.entities[s].kind ^= kind
		read(s)
	}
	if played&(roles.BodyRoles|knockRoles) != 0 && !w.readPoses(c, played) {
		for _, s := range c.Changed.Slots {
			read(s)
		}
	}
}

// kindOf returns what a component adds to an entity's kind.
func (w *world) kindOf(layout *value.Layout) uint64 {
	if w.lens.PlayedBy(layout) != 0 {
		return 0
	}
	w.kinds = cover(w.kinds, layout.Index+1)
	if w.kinds[layout.Index] == 0 {
		h := fnv.New64a()
		_, _ = h.Write([]byte(strings.ToLower(layout.Name))) // a hash never fails
		w.kinds[layout.Index] = scramble(h.Sum64())
	}
	return w.kinds[layout.Index]
}

// readPoses is readBody for the commonest change of all, in which bodies only move.
// It does nothing, and returns false, unless the layout is one that it can read directly.
func (w *world) readPoses(c *tape.Change, played roles.Set) bool {
	x, y, direct := w.lens.Singles(roles.Position, c.Layout)
	angle, _, turns := w.lens.Singles(roles.Rotation, c.Layout)
	if !direct || turns != played.Has(roles.Rotation) || played&(roles.BodyRoles|knockRoles)&^poseRoles != 0 {
		return false
	}
	// Where a position of zero puts the centre of a 1 by 1 box tells the anchor.
	anchor := w.lens.Placed(roles.Body{Size: vec{X: 1, Y: 1}}, vec{}).Center.X
	words, width := w.cursor.State().Tables[c.Layout.Index].Words, c.Layout.Words
	for i, s := range c.Changed.Slots {
		e, row := &w.entities[s], words[int(s)*width:]
		position := vec{X: float64(math.Float32frombits(row[x])), Y: float64(math.Float32frombits(row[y]))}
		if !e.placed || !position.Finite() || turns && row[angle] != c.Changed.Words[i*width+angle] {
			w.readBody(s)
			continue
		}
		w.positions.learn(position)
		w.moveTo(s, position.Add(e.Size.Scale(anchor)))
	}
	return true
}

func (w *world) readBody(s slot) {
	e := &w.entities[s]
	b, ok := w.lens.Body(w.cursor.State(), s)
	ok = ok && b.Center.Finite()
	if b.ID = e.ID; b.Radius > 0 {
		b.Rotation = 0
	}
	if ok {
		position, _ := w.lens.Vector(roles.Position, w.cursor.State(), s)
		w.positions.learn(position)
	}
	if ok && e.placed {
		w.moveTo(s, b.Center)
	}
	if b == e.Body && ok == e.placed {
		return
	}
	onlyTurned := e.Body
	onlyTurned.Rotation = b.Rotation
	switch {
	case b == onlyTurned && ok == e.placed && w.blamable:
		e.turned = w.tick
	case !w.blamable || !w.step.Births(s):
		e.jumped = w.tick
	}
	w.walls.note(s, e)
	e.Body, e.placed = b, ok
	e.collides = ok && b.HasCollider() && !math.IsNaN((b.Size.X+b.Size.Y+b.Radius+b.Rotation)*0)
	e.shape, e.side = b.Shape(b.Center), b.SmallerSide()
	e.extent = e.shape.Bounds().Max
	w.walls.note(s, e)
}

// solid reports whether the entity is a wall right now.
func (e *entity) solid() bool { return e.Solid && e.collides && !e.dead }

// bounds is rounded outwards, so that it holds the collider however far from the origin that is.
func (e *entity) bounds() geom.AABB {
	center, margin := e.Center.Geom(), float32(twoUlps*(math.Abs(e.Center.X)+math.Abs(e.Center.Y)))
	reach := geom.Vec{X: e.extent.X + margin, Y: e.extent.Y + margin}
	return geom.AABB{Min: center.Sub(reach), Max: center.Add(reach)}
}
