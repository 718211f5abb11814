package world

import (
	"cmp"
	"hash/fnv"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// InputResource holds the input of a game that the debugger can play.
const InputResource = "Controls"

// An Entity is one life of an id. After its death it stays as it was, and an id that is used again gets another.
type Entity struct {
	Body
	// Placed is set if it has a position in the world. Without one it has no collider either.
	Placed, Dead, EverMoved bool
	HasVelocity             bool
	// Piled is set, once Piles has been asked, while it is in one.
	Piled bool
	Slot  tape.Slot
	// Born, Reshaped and Jumped are when it last appeared, turned or changed its shape, and changed in
	// a way that leaves no path to judge: a teleport, an edit, or a collider that meets other bodies.
	Born, Reshaped, Jumped Tick
	place                  place
	touches                [2]touches // by the parity of the tick
	// separated holds the steps in which the game said that it was pushed off another.
	separated stepSet
	// Moves lists this frame's writes to its position.
	Moves []Write
	// travel and lastTravel sum up Moves and LastMoves, and starts holds where the Moves began.
	// They are kept here since most checks read them for every body, and the lists lie elsewhere in memory.
	travel, lastTravel Vec
	starts             plane.Bounds
	neighborhood       neighborhood
	// LastMoves is what Moves was in the frame before.
	LastMoves []Write
	// Velocity is in units a second, and Steers lists this frame's writes to it.
	Velocity Vec
	Steers   []Write
	// Kind stands for the set of its components that play no role, by which a game says what it is.
	Kind uint64
	// Former is the collider that it had before the frame Reshaped.
	Former *Collider
	// Knock is its knockback, or its latest, or nil.
	Knock *Knock
	// BirthStep is a place in the Steps of the frame Born, and AlteredStep is the last step to change
	// its collider. Death is set from the start of the step that destroys it.
	BirthStep, AlteredStep int
	Death                  *Death

	// Health is what it has left, if HasHealth.
	Health    float64
	HasHealth bool

	// Art and Listens are nil unless the game says what it draws, and what it listens for.
	Art     *Art
	Listens *Listening

	model *model
	angle float64
	// notes holds what else happened to it in its latest frame, and is nil for most.
	notes   *notes
	spawn   spawn
	conduct *Conduct
	// blow is the hit that may yet throw it, or nil.
	blow *blow
}

// All yields the living entities in the order of their slots.
func (w *World) All() iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		for _, e := range w.entities {
			if e != nil && !yield(e) {
				return
			}
		}
	}
}

// InSlot returns the living entity in a slot, or nil.
func (w *World) InSlot(slot tape.Slot) *Entity {
	if int(slot) < len(w.entities) {
		return w.entities[slot]
	}
	return nil
}

// Entity returns the entity that is alive or died in this frame, or nil.
func (w *World) Entity(id value.ID) *Entity {
	if id < value.ID(len(w.entities)) && w.entities[id] != nil && w.entities[id].ID == id {
		return w.entities[id] // most games number their entities as the slots are numbered
	}
	if slot, ok := w.Cursor.State().Slot(id); ok {
		if e := w.InSlot(slot); e != nil && e.ID == id {
			return e
		}
	}
	if e := w.Departed(id); e != nil && e.Death.Pos.Frame == w.Frame {
		return e
	}
	return nil
}

// Name is how a sentence refers to an entity, living or dead. It is safe to print.
func (w *World) Name(id value.ID) string {
	if e := w.Departed(id); e != nil {
		return e.Death.Name
	}
	return w.Lens.Name(w.Cursor.State(), id)
}

// NameOf is Name for a fixture of an entity, which gives a tile's cell as well.
func (w *World) NameOf(id value.ID, f Fixture) string {
	if f.Cell.Exists {
		return w.Name(id) + " at " + f.Cell.String()
	}
	return w.Name(id)
}

// Value reads a role of a living entity.
func (w *World) Value(role roles.Role, e *Entity) value.Value {
	if e.Death != nil {
		return value.Value{}
	}
	return w.Lens.Value(role, w.Cursor.State(), e.Slot)
}

// PartsOf returns the living parts of an entity, such as its hitboxes.
func (w *World) PartsOf(e *Entity) []*Entity {
	parts := slices.DeleteFunc(w.parts[e.ID], func(part *Entity) bool { return part.Dead || !part.IsPart || part.Owner != e.ID })
	if parts != nil {
		w.parts[e.ID] = parts
	}
	return slices.Clone(parts)
}

// OwnerOf returns the living owner of a part, and any other entity itself.
func (w *World) OwnerOf(e *Entity) *Entity { return cmp.Or(w.Entity(e.Whole()), e) }

func (w *World) attach(e *Entity) {
	if !e.IsPart {
		return
	}
	parts := slices.DeleteFunc(w.parts[e.Owner], func(part *Entity) bool { return part.Dead || part == e })
	w.parts[e.Owner] = append(parts, e)
}

// LabelOf returns the label of an entity, living or dead.
func (w *World) LabelOf(e *Entity) string {
	if e.Death != nil {
		return e.Death.Label
	}
	return w.Lens.Label(w.Cursor.State(), e.Slot)
}

// IsNamed reports whether an entity's label suggests a noun.
func (w *World) IsNamed(e *Entity, noun roles.Noun) bool {
	return roles.Suggests(w.OwnLabelOf(e), noun)
}

// OwnLabelOf is LabelOf without the names of a part's owners.
func (w *World) OwnLabelOf(e *Entity) string {
	label := w.LabelOf(e)
	return label[strings.LastIndex(label, text.PartSeparator)+1:]
}

func (w *World) admit(state *tape.State, slot tape.Slot) *Entity {
	e := &Entity{Slot: slot, Born: w.Tick, BirthStep: w.StepNow()}
	w.entities[slot] = e
	for t := range state.TablesOf(slot) {
		e.Kind ^= w.kindOf(t.Layout)
	}
	e.Body, e.model, e.Placed = w.readBody(state, e)
	e.Velocity, e.HasVelocity = w.Lens.Vector(roles.Velocity, state, slot)
	e.Health, e.HasHealth = w.Lens.Number(roles.Health, state, slot)
	w.readKnock(state, e, true)
	w.readArt(state, e)
	w.readListening(state, e)
	w.attach(e)
	return e
}

func (w *World) readBody(state *tape.State, e *Entity) (b Body, m *model, placed bool) {
	b, m, placed = w.read(state, e.Slot, e.model)
	angle, _ := w.Lens.Number(roles.Rotation, state, e.Slot)
	if m == e.model && angle == e.angle && placed && e.Placed {
		b.Collider = e.Collider // others that share the model may have turned it since
	}
	e.angle, b.Waived = angle, e.Waived
	placed = placed && InWorld(b.Position)
	if placed {
		w.positions.learn(b.Position)
	} else {
		b.Collider = nil
	}
	return b, m, placed
}

// apply brings the entities up to the end of a step, touching only those that it changed.
func (w *World) apply(step *tape.Step, edit bool) {
	state := w.Cursor.State()
	w.KnockChanges, w.MovedNow = w.KnockChanges[:0], w.MovedNow[:0]
	for _, life := range step.Died {
		if e := w.entities[life.Slot]; e != nil {
			e.Dead, w.entities[life.Slot], w.Died = true, nil, append(w.Died, e)
			w.knocked.Remove(e.Slot)
			delete(w.parts, e.ID)
			w.space.touch(e, w.Tick)
		}
	}
	for i := range step.Changes {
		w.applyChange(state, &step.Changes[i], edit)
	}
	for _, life := range step.Born {
		if life.Slot == tape.WorldSlot {
			continue
		}
		e := w.admit(state, life.Slot)
		w.Born = append(w.Born, e)
		if edit {
			e.Jumped = w.Tick
		}
		w.dead.forget(life.ID)
		w.space.touch(e, w.Tick)
	}
}

func (w *World) applyChange(state *tape.State, c *tape.Change, edit bool) {
	played, kind := w.Lens.PlayedBy(c.Layout), w.kindOf(c.Layout)
	if played.Has(roles.Dt) {
		w.readClock(state)
	}
	if c.Layout.Name == InputResource && c.Touches(tape.WorldSlot) {
		w.InputChanged = w.Tick
	}
	for _, slots := range [...][]tape.Slot{c.Removed, c.Added.Slots} {
		for _, slot := range slots {
			if e := w.entities[slot]; e != nil {
				e.Kind ^= kind
				w.reread(state, e, played, edit)
			}
		}
	}
	if played&(BodyRoles|knockRoles|artRoles|roles.SetOf(roles.Velocity, roles.Health, roles.Listens)) == 0 {
		return
	}
	isRead := w.readPoses(state, c, played, edit) || w.readVelocities(state, c, played)
	if isRead {
		return
	}
	for i, slot := range c.Changed.Slots {
		if played.Has(roles.Tiles) && !w.Lens.ChangesTiles(c.Layout, c.Changed.Row(uint32(i)), state.Tables[c.Layout.Index].Row(slot)) {
			continue
		}
		if e := w.entities[slot]; e != nil {
			w.reread(state, e, played, edit)
		}
	}
}

// reread reads the roles of an entity that a step may have changed.
func (w *World) reread(state *tape.State, e *Entity, played roles.Set, edit bool) {
	if played&colliderRoles != 0 || played&poseRoles != 0 && !w.readPose(state, e, edit) {
		w.rereadBody(state, e, edit)
	}
	if played.Has(roles.Velocity) {
		var velocity Vec
		velocity, e.HasVelocity = w.Lens.Vector(roles.Velocity, state, e.Slot)
		w.steer(e, velocity)
	}
	if played&knockRoles != 0 {
		w.readKnock(state, e, edit)
	}
	if played.Has(roles.Health) {
		w.readHealth(state, e, edit)
	}
	if played&artRoles != 0 {
		w.readArt(state, e)
	}
	if played.Has(roles.Listens) {
		w.readListening(state, e)
	}
}

func (w *World) rereadBody(state *tape.State, e *Entity, edit bool) {
	b, m, placed := w.readBody(state, e)
	if placed && e.Placed {
		w.move(e, b.Position, edit)
	}
	if b.IsPart != e.IsPart || b.Owner != e.Owner {
		e.IsPart, e.Owner = b.IsPart, b.Owner
		w.attach(e)
	}
	sameKind := placed == e.Placed && b.Solid == e.Solid && b.Projectile == e.Projectile
	e.model = m
	if sameKind && b.Collider == e.Collider {
		return
	}
	if sameKind && !edit && b.Collider != nil && e.Collider != nil && b.filtersAs(e.Collider) {
		w.reshape(e, b.Collider)
		return
	}
	w.space.leave(e)
	e.Body, e.Placed, e.Jumped, e.AlteredStep = b, placed, w.Tick, w.StepNow()
	w.space.touch(e, w.Tick)
}

func (w *World) reshape(e *Entity, c *Collider) {
	if e.Reshaped != w.Tick {
		e.Reshaped, e.Former = w.Tick, e.Collider
	}
	e.Collider, e.AlteredStep = c, w.StepNow()
	w.space.touch(e, w.Tick)
}

// readPose spares a body that only moves and turns the reading of its shapes. It fails if there is more to it.
func (w *World) readPose(state *tape.State, e *Entity, edit bool) bool {
	position, ok := w.Lens.Vector(roles.Position, state, e.Slot)
	angle, _ := w.Lens.Number(roles.Rotation, state, e.Slot)
	if !ok || !e.Placed || edit || !InWorld(position) {
		return false
	}
	if angle != e.angle {
		turned := e.model.at(angle)
		if (turned == nil) != (e.Collider == nil) {
			return false
		}
		e.angle = angle
		if turned != e.Collider {
			w.reshape(e, turned)
		}
	}
	w.positions.learn(position)
	w.move(e, position, edit)
	return true
}

// readPoses is readPose for the commonest change of all, with no call for each row.
// It does nothing, and returns false, unless the layout is one that it can read directly.
func (w *World) readPoses(state *tape.State, c *tape.Change, played roles.Set, edit bool) bool {
	x, y, direct := w.Lens.Singles(roles.Position, c.Layout)
	angle, _, turns := w.Lens.Singles(roles.Rotation, c.Layout)
	if !direct || turns != played.Has(roles.Rotation) || played&^poseRoles != 0 {
		return false
	}
	words, width := state.Tables[c.Layout.Index].Words, c.Layout.Words
	for i, slot := range c.Changed.Slots {
		e, row := w.entities[slot], words[int(slot)*width:]
		position := singlesAt(row, x, y)
		switch {
		case e == nil:
		case !e.Placed || !InWorld(position) || turns && row[angle] != c.Changed.Words[i*width+angle]:
			w.reread(state, e, played, edit)
		default:
			w.positions.learn(position)
			w.move(e, position, edit)
		}
	}
	return true
}

// readVelocities is readPoses for a component whose only role is the velocity.
func (w *World) readVelocities(state *tape.State, c *tape.Change, played roles.Set) bool {
	x, y, direct := w.Lens.Singles(roles.Velocity, c.Layout)
	if !direct || played != roles.SetOf(roles.Velocity) {
		return false
	}
	words, width := state.Tables[c.Layout.Index].Words, c.Layout.Words
	for _, slot := range c.Changed.Slots {
		if e := w.entities[slot]; e != nil {
			e.HasVelocity = true
			w.steer(e, singlesAt(words[int(slot)*width:], x, y))
		}
	}
	return true
}

func singlesAt(row []uint32, x, y int) Vec {
	return plane.XY(float64(math.Float32frombits(row[x])), float64(math.Float32frombits(row[y])))
}

// kindOf returns what a component adds to an entity's Kind.
func (w *World) kindOf(layout *value.Layout) uint64 {
	if w.Lens.PlayedBy(layout) != 0 {
		return 0
	}
	w.kinds = append(w.kinds, make([]uint64, max(layout.Index+1-len(w.kinds), 0))...)
	if w.kinds[layout.Index] == 0 {
		h := fnv.New64a()
		_, _ = h.Write([]byte(strings.ToLower(layout.Name))) // a hash never fails
		w.kinds[layout.Index] = h.Sum64()
	}
	return w.kinds[layout.Index]
}
