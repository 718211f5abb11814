package world

import (
	"sort"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// teleports tells a body that was put somewhere from one that travelled there, in a game that does not say.
type teleports struct {
	// found lists this frame's.
	found []teleport
	// levelChanged is when most of the scenery last came or went.
	levelChanged Tick
	// ahead looks at the next frame, and behind at where an entity began. They are made when first needed.
	ahead, behind *tape.Cursor
}

type teleport struct {
	entity *Entity
	step   int
}

// A spawn is where an entity ended the first frame of its life.
type spawn struct {
	at    Vec
	known bool
}

func (w *World) endFrameOfTeleports() {
	w.teleports.found = w.teleports.found[:0]
	for _, e := range w.Born {
		e.spawn = spawn{e.Position, true}
	}
}

// inferTeleports looks at the moves of the step that has just been read.
func (w *World) inferTeleports() {
	step := w.Cursor.Step()
	if len(step.Born)+len(step.Died) > 0 && w.isNewLevel() {
		w.teleports.levelChanged = w.Tick
	}
	earlier := len(w.teleports.found)
	for _, e := range w.MovedNow {
		if e.Collider == nil || e.IsPart && w.OwnerOf(e).Collider != nil {
			continue
		}
		by, shortest := e.Moves[len(e.Moves)-1].By(), shortestTeleport*e.Bounds.LongerSide()
		if by.Dot(by) <= shortest*shortest || w.noted(e, w.StepNow(), saidTeleported) {
			continue
		}
		if reason, is := w.whyTeleport(e, by); is {
			w.markTeleport(e, reason)
			w.teleports.found = append(w.teleports.found, teleport{e, w.StepNow()})
		}
	}
	for _, t := range w.teleports.found[earlier:] {
		for _, part := range w.PartsOf(t.entity) {
			w.markTeleport(part, wentWithOwner)
		}
	}
}

func (w *World) markTeleport(e *Entity, reason factKind) {
	e.Jumped = w.Tick
	w.note(e, reason)
}

// isNewLevel reports whether this frame has made or destroyed a tile map, or at least half of the solids.
func (w *World) isNewLevel() bool {
	const fewest = 4
	changed := 0
	for _, list := range [...][]*Entity{w.Born, w.Died} {
		for _, e := range list {
			if e.Collider != nil && e.Tiles != nil {
				return true
			}
			if e.Solid {
				changed++
			}
		}
	}
	solids := len(w.space.shelves[solidShelf].entities) + len(w.space.shelves[solidShelf|looseShelf].entities)
	return changed >= fewest && 2*changed >= solids
}

// whyTeleport judges a long move. It is never a teleport if a velocity accounts for it or the body keeps up that pace, as a fast bullet does.
func (w *World) whyTeleport(e *Entity, by Vec) (reason factKind, is bool) {
	if w.isCarriedByVelocity(e, w.StepNow(), by) || keepsPace(by, e.LastTravel()) {
		return 0, false
	}
	length := e.Bounds.LongerSide()
	switch {
	case w.teleports.levelChanged+1 >= w.Tick:
		reason = wentWithLevel
	case w.isAtSpawn(e, length):
		reason = wentToSpawn
	case by.Len() > longestDash*length && w.IsRealGame():
		// The author of a scene or a trace writes its events, and can say what is a teleport.
		reason = wentFar
	default:
		return 0, false
	}
	return reason, !keepsPace(by, w.nextTravel(e))
}

// keepsPace reports whether another frame's travel is at least half as long as a move, and no turning back.
func keepsPace(by, other Vec) bool { return 2*other.Len() >= by.Len() && other.Dot(by) > 0 }

// nextTravel returns how far an entity goes in the next frame, or zero if that has not been recorded.
func (w *World) nextTravel(e *Entity) Vec {
	if w.teleports.ahead == nil {
		w.teleports.ahead = w.Cursor.Recording().Cursor()
	}
	then, alive := w.positionAt(w.teleports.ahead, e, w.Frame+1)
	if !alive || w.teleports.ahead.Pos().Frame != w.Frame+1 {
		return Vec{}
	}
	return then.Sub(e.Position)
}

func (w *World) isAtSpawn(e *Entity, within float64) bool {
	if e.Born == w.Tick {
		return false
	}
	if !e.spawn.known {
		e.spawn = spawn{w.searchSpawn(e), true}
	}
	return e.Position.Sub(e.spawn.at).Len() <= within
}

// searchSpawn is for an entity that was born before the world began to read.
func (w *World) searchSpawn(e *Entity) Vec {
	if w.teleports.behind == nil {
		w.teleports.behind = w.Cursor.Recording().Cursor()
	}
	frames, _ := w.Cursor.Recording().Frames()
	if at, alive := w.positionAt(w.teleports.behind, e, frames.From); alive {
		return at
	}
	born := sort.Search(int(w.Frame-frames.From), func(i int) bool {
		_, alive := w.positionAt(w.teleports.behind, e, frames.From+int64(i))
		return alive
	})
	at, _ := w.positionAt(w.teleports.behind, e, frames.From+int64(born))
	return at
}

// positionAt moves a cursor to the end of a frame, and returns where an entity is then.
func (w *World) positionAt(c *tape.Cursor, e *Entity, frame int64) (Vec, bool) {
	if c.SeekNear(tape.EndOf(frame)) != nil {
		return Vec{}, false
	}
	w.Lens.Refresh()
	slot, alive := c.State().Slot(e.ID)
	if !alive {
		return Vec{}, false
	}
	return w.Lens.Vector(roles.Position, c.State(), slot)
}
