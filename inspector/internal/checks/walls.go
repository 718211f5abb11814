package checks

import (
	"math"

	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// walls knows where the solids are, and which bodies are near them.
type walls struct {
	// Solids that have moved are kept apart, so that one lift does not have a whole map indexed again.
	fixed, moving solidIndex
	// changed is set if any solid changed in this frame. If none did, only the bodies in
	// watched can be near one: those that changed, and those that were near one before.
	changed bool
	watched tape.Bits

	encounters []encounter
	near       []slot
	found      []int
	legs       []leg
	crossings  []crossing
	// passages holds the bodies that are part of the way through a solid.
	passages, oldPassages map[pair]passage
}

type solidIndex struct {
	members tape.Bits
	stale   bool
	slots   []slot
	boxes   []geom.AABB
	grid    geom.Grid
}

// An encounter is a body and the solids that it came near in this frame, and can collide with.
type encounter struct {
	body   slot
	solids []slot
}

// note must be called before and after any change to a body, but for a plain move of one that is not solid.
func (ws *walls) note(s slot, e *entity) {
	if !e.Solid {
		ws.watched.Add(s)
		return
	}
	ws.changed = true
	index := &ws.fixed
	if e.everMoved || e.turned != 0 {
		ws.fixed.stale = ws.fixed.stale || ws.fixed.members.Has(s)
		ws.fixed.members.Remove(s)
		index = &ws.moving
	} else if ws.moving.members.Has(s) {
		ws.moving.members.Remove(s)
		ws.moving.stale = true
	}
	index.members.Add(s)
	index.stale = true
}

func (x *solidIndex) refresh(w *world) {
	if !x.stale {
		return
	}
	x.stale, x.slots, x.boxes = false, x.slots[:0], x.boxes[:0]
	for s := range x.members.All() {
		if w.entities[s].solid() {
			x.slots, x.boxes = append(x.slots, s), append(x.boxes, w.sweptBounds(s))
		} else {
			x.members.Remove(s)
		}
	}
	x.grid.Build(x.boxes)
}

func (w *world) hasSolids() bool {
	w.walls.fixed.refresh(w)
	w.walls.moving.refresh(w)
	return len(w.walls.fixed.slots)+len(w.walls.moving.slots) > 0
}

// solidsIn appends the solids in an area that a body can collide with.
func (w *world) solidsIn(area geom.AABB, body *roles.Body, solids []slot) []slot {
	for _, x := range [...]*solidIndex{&w.walls.fixed, &w.walls.moving} {
		x.refresh(w)
		w.walls.found = x.grid.Query(area, w.walls.found[:0])
		for _, i := range w.walls.found {
			if body.Meets(&w.entities[x.slots[i]].Body) {
				solids = append(solids, x.slots[i])
			}
		}
	}
	return solids
}

// surveyWalls finds the frame's encounters and crossings.
func (w *world) surveyWalls() {
	ws := &w.walls
	ws.encounters, ws.near = ws.encounters[:0], ws.near[:0]
	if w.hasSolids() {
		w.widenWatch()
		for s := range ws.watched.All() {
			w.survey(s)
		}
	}
	ws.changed = false
	w.findCrossings()
}

func (w *world) widenWatch() {
	for _, s := range w.moved {
		w.walls.watched.Add(s)
	}
	for s := 0; w.walls.changed && s < len(w.entities); s++ {
		if e := &w.entities[s]; e.collides && !e.Solid {
			w.walls.watched.Add(slot(s))
		}
	}
}

func (w *world) survey(s slot) {
	ws, e, start := &w.walls, &w.entities[s], len(w.walls.near)
	if e.collides && !e.Solid {
		margin := 2 * max(w.options.Slop*e.side, w.noise(&e.Body))
		ws.near = w.solidsIn(w.sweptBounds(s).Grown(float32(margin)), &e.Body, ws.near)
	}
	if len(ws.near) > start {
		ws.encounters = append(ws.encounters, encounter{s, ws.near[start:]})
	} else {
		ws.watched.Remove(s)
	}
}

// cameNearSolid reports whether a body has an encounter in the frame that has just been surveyed.
func (w *world) cameNearSolid(s slot) bool { return w.hasSolids() && w.walls.watched.Has(s) }

// faces returns the outward normals of a box.
func faces(box *roles.Body) [4]vec {
	x := roles.VecOf(geom.Direction(float32(box.Rotation)))
	y := vec{X: -x.Y, Y: x.X}
	return [4]vec{x, y, x.Scale(-1), y.Scale(-1)}
}

// coveredBy returns the neighbour that lies against the face of a solid which looks along
// normal, at the point nearest to a body. The body is at an offset from the solid.
func (w *world) coveredBy(solid slot, normal vec, body *roles.Body, offset vec) (slot, bool) {
	box := &w.entities[solid]
	if box.Radius > 0 {
		return 0, false
	}
	margin := min(w.tolerance(body, &box.Body), box.side/4)
	axes := faces(&box.Body)
	out, along, half := axes[0], axes[1], box.Size.Scale(0.5)
	if math.Abs(normal.Dot(along)) > math.Abs(normal.Dot(out)) {
		out, along, half = along, out, vec{X: half.Y, Y: half.X}
	}
	aside := min(max(offset.Dot(along), margin-half.Y), half.Y-margin)
	probe := box.Center.Add(out.Scale(math.Copysign(half.X+margin, normal.Dot(out)))).Add(along.Scale(aside))
	var room [8]slot
	for _, s := range w.solidsIn(geom.AABB{Min: probe.Geom(), Max: probe.Geom()}, body, room[:0]) {
		if other := &w.entities[s]; s != solid && other.shape.Contains(probe.Sub(other.Center).Geom()) {
			return s, true
		}
	}
	return 0, false
}
