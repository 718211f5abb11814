package world

import (
	"iter"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

var artRoles = roles.SetOf(roles.Art, roles.Visible)

// Art is what the game draws of an entity.
type Art struct {
	// bounds holds its opaque pixels as they were last drawn, relative to its position. It is Nowhere if they are not known.
	bounds  plane.Bounds
	Visible bool
	// WasDrawn is set once it has been visible, and Hidden is when it last stopped being so.
	WasDrawn bool
	Hidden   Tick
}

func (w *World) readArt(state *tape.State, e *Entity) {
	if !w.Lens.Knows(roles.Art) && !w.Lens.Knows(roles.Visible) {
		return
	}
	bounds, known := w.artBounds(w.Lens.Value(roles.Art, state, e.Slot))
	flagged := w.Lens.Value(roles.Visible, state, e.Slot).Exists()
	if !known && !flagged {
		e.Art = nil
		return
	}
	if e.Art == nil {
		e.Art = &Art{bounds: plane.Nowhere, Hidden: w.Tick}
		w.drawn.Add(e.Slot)
	}
	art, visible := e.Art, !flagged || w.Lens.Is(roles.Visible, state, e.Slot)
	if known {
		art.bounds = bounds
	}
	if art.Visible && !visible {
		art.Hidden = w.Tick
	}
	art.Visible, art.WasDrawn = visible, art.WasDrawn || visible
}

// artBounds reads a rectangle with min and max, or a size, which is anchored as a collider's is.
func (w *World) artBounds(v value.Value) (plane.Bounds, bool) {
	low, hasMin := pointOf(v, "min")
	high, hasMax := pointOf(v, "max")
	if hasMin && hasMax {
		return plane.Around(low, high), low != high
	}
	size, isSize := vectorOf(v)
	if w.Lens.Setting(roles.Anchor) != "min" {
		low = size.Scale(-0.5)
	}
	return plane.Around(low, low.Add(size)), isSize && InWorld(size) && !size.IsZero()
}

// ArtArea returns where the entity's opaque pixels are in the world, if it is drawn.
func (e *Entity) ArtArea() (plane.Bounds, bool) {
	if e.Art == nil || !e.Art.Visible || !e.Placed || !e.Art.bounds.Exists() {
		return plane.Nowhere, false
	}
	return e.Art.bounds.Moved(e.Position), true
}

// Drawn yields the living entities that have Art.
func (w *World) Drawn() iter.Seq[*Entity] {
	return w.inSlots(&w.drawn, func(e *Entity) bool { return e.Art != nil })
}

// inSlots yields the entities in some slots that still pass a test, and forgets the other slots.
func (w *World) inSlots(slots *tape.Bits, keep func(*Entity) bool) iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		for slot := range slots.All() {
			e := w.InSlot(slot)
			if e == nil || !keep(e) {
				slots.Remove(slot)
			} else if !yield(e) {
				return
			}
		}
	}
}
