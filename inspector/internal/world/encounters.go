package world

import (
	"iter"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// mostWalls bounds the work on one body in one frame.
const mostWalls = 1024

// An Encounter is a body that is not solid, and the fixtures of solids that it came near in this frame.
type Encounter struct {
	Body  *Entity
	Walls []Wall
}

// A Wall is a fixture of a solid, B, as it lies to a fixture of a body, A, at the time of asking.
// Neither is a sensor, unless the body is a projectile that has no other shape.
type Wall struct {
	Gap
	Solid *Entity
	// Excluded says why the two never meet, and Open is set if it is one-way and lets this body by.
	Excluded Exclusion
	Open     bool
}

// Blocks reports whether the wall should stop the body.
func (x *Wall) Blocks() bool { return x.Excluded == NotExcluded && !x.Open }

// LeastDistance bounds from below the Distance that a body had to the wall at any step of this frame, with no new measuring.
// The distance between two convex pieces never falls faster than it does along their normal.
func (x *Wall) LeastDistance(e *Entity) float64 {
	var nearer, solidNearer float64
	for i := range e.Moves {
		nearer = max(nearer, e.Position.Sub(e.Moves[i].From).Dot(x.Normal))
	}
	for i := range x.Solid.Moves {
		solidNearer = max(solidNearer, x.Solid.Moves[i].From.Sub(x.Solid.Position).Dot(x.Normal))
	}
	return x.Distance - nearer - solidNearer
}

// Stopping yields the walls that block a body which is no sensor.
func (n Encounter) Stopping() iter.Seq[*Wall] {
	return func(yield func(*Wall) bool) {
		for i := range n.Walls {
			if x := &n.Walls[i]; x.Blocks() && !x.A.Shape.Sensor && !yield(x) {
				return
			}
		}
	}
}

// Touching yields those of the Stopping walls that are within the body's Skin.
func (w *World) Touching(n Encounter) iter.Seq[*Wall] {
	return func(yield func(*Wall) bool) {
		skin := w.Skin(&n.Body.Body)
		for x := range n.Stopping() {
			if x.Distance <= skin && !yield(x) {
				return
			}
		}
	}
}

// encounters holds those of a frame.
type encounters struct {
	tick  Tick
	steps int
	all   []Encounter
	walls []Wall
	// watched holds the slots of the bodies that had an encounter, and numbers each one's place, counted from 1.
	watched tape.Bits
	numbers []int32
	// passing holds the bodies that are on their way through a one-way shape.
	passing, werePassing map[passer]bool
	piles                piles
	near                 []*Entity
}

type passer struct {
	body, solid *Entity
	shape       int
	cell        Cell
}

// Encounters returns the frame's so far, in the order of the bodies' slots. Those in Piles are left out.
// Whether a one-way shape is open depends on where a body came from, which is known best if this is asked in every frame.
func (w *World) Encounters() []Encounter {
	s := &w.encounters
	if s.tick == w.Tick && s.steps == len(w.Steps) {
		return s.all
	}
	w.watch(s.tick == 0 || s.tick+1 < w.Tick)
	if s.tick != w.Tick {
		s.passing, s.werePassing = s.werePassing, s.passing
	}
	clear(s.passing)
	s.tick, s.steps, s.all, s.walls = w.Tick, len(w.Steps), s.all[:0], s.walls[:0]
	s.numbers = append(s.numbers, make([]int32, len(w.entities)-len(s.numbers))...)
	for slot := range s.watched.All() {
		if e := w.entities[slot]; e != nil && w.findWalls(e) {
			s.numbers[slot] = int32(len(s.all))
		} else {
			s.watched.Remove(slot)
		}
	}
	for _, e := range w.Died { // it may have gone through a wall first
		w.findWalls(e)
	}
	return s.all
}

// EncounterOf returns a living entity's encounter, which has no walls if it came near none.
func (w *World) EncounterOf(e *Entity) Encounter {
	if all := w.Encounters(); !e.Dead && w.encounters.watched.Has(e.Slot) {
		return all[w.encounters.numbers[e.Slot]-1]
	}
	return Encounter{Body: e}
}

// watch adds the bodies that may have come near a solid: those that changed, and those near a solid that did.
func (w *World) watch(all bool) {
	w.Piles()
	s := &w.encounters
	if len(w.space.shelves[solidShelf].entities)+len(w.space.shelves[solidShelf|looseShelf].entities) == 0 {
		return
	}
	changed := w.space.changed
	if all {
		changed = slices.DeleteFunc(slices.Collect(w.All()), func(e *Entity) bool { return e.Solid })
	}
	for _, e := range changed {
		if !e.Solid {
			s.watched.Add(e.Slot)
		} else if e.Collider != nil && !e.Piled {
			s.near = w.OthersIn(e.SweptArea().Grown(w.Skin(&e.Body)), s.near[:0])
			for _, near := range s.near {
				s.watched.Add(near.Slot)
			}
		}
	}
}

func (w *World) findWalls(e *Entity) (met bool) {
	if e.Collider == nil || e.Solid || e.Piled || e.IsSensor() && !e.Projectile {
		return false
	}
	s, start, skin := &w.encounters, len(w.encounters.walls), w.Skin(&e.Body)
	s.near = w.SolidsNear(e, e.SweptArea().Grown(skin), s.near[:0])
	for _, solid := range s.near {
		if solid.Collider != nil && len(s.walls)-start < mostWalls {
			w.addWalls(e, solid, skin, start+mostWalls)
		}
	}
	if len(s.walls) == start {
		return false
	}
	s.all = append(s.all, Encounter{e, s.walls[start:len(s.walls):len(s.walls)]})
	return true
}

func (w *World) addWalls(e, solid *Entity, skin float64, limit int) {
	own, its := e.positions(), solid.positions()
	offsets := plane.Bounds{Min: own.Min.Sub(its.Max), Max: own.Max.Sub(its.Min)}
	if !e.IsConvex() || !solid.IsConvex() {
		w.addWallsAmongParts(e, solid, offsets, skin, limit)
		return
	}
	swept := plane.Bounds{Min: e.Bounds.Min.Add(offsets.Min), Max: e.Bounds.Max.Add(offsets.Max)}
	if swept.Grown(skin).Touches(solid.Bounds) {
		w.addWall(e, solid, Fixture{Part: e.Main}, Fixture{Part: solid.Main})
	}
}

// addWallsAmongParts stands apart for the reason that nearestAmongParts does.
func (w *World) addWallsAmongParts(e, solid *Entity, offsets plane.Bounds, skin float64, limit int) {
	for g := range fixturePairs(&e.Body, &solid.Body, offsets, skin, nil) {
		w.addWall(e, solid, g.A, g.B)
		if len(w.encounters.walls) >= limit {
			return
		}
	}
}

func (w *World) addWall(e, solid *Entity, own, its Fixture) {
	if its.Shape.Sensor || own.Shape.Sensor != e.IsSensor() || own.Shape.Disabled || its.Shape.Disabled {
		return
	}
	s := &w.encounters
	s.walls = append(s.walls, Wall{Gap: Gap{A: own, B: its}, Solid: solid, Excluded: w.Rule.Excludes(&e.Body, own.Shape, &solid.Body, its.Shape)})
	x := &s.walls[len(s.walls)-1]
	x.measure(e.Position.Sub(solid.Position))
	x.Open = !its.OneWay.IsZero() && w.letsBy(e, x)
}

// letsBy reports whether a one-way wall is open to a body: it is, unless the body was last clear of it on the side that blocks.
func (w *World) letsBy(e *Entity, x *Wall) bool {
	s, key := &w.encounters, passer{e, x.Solid, x.B.Shape.Index, x.B.Cell}
	start := OffsetBefore(e, x.Solid, 0)
	open, known := s.werePassing[key]
	if !known || open && w.isClear(e, x, start) || x.DistanceAt(start) > w.Skin(&e.Body) {
		open = !w.IsOnBlockingSide(&e.Body, x.GapAt(start), start)
	}
	if s.passing == nil {
		s.passing = map[passer]bool{}
	}
	s.passing[key] = s.passing[key] || open
	return open
}

// isClear reports whether all of a body, at an offset, is out of a wall.
func (w *World) isClear(e *Entity, x *Wall, offset Vec) bool {
	for i := range e.Parts {
		g := Gap{A: Fixture{Part: &e.Parts[i]}, B: x.B}
		g.measure(offset)
		if !g.A.Shape.Sensor && g.Depth() > w.Skin(&e.Body) {
			return false
		}
	}
	return true
}

// IsOnBlockingSide reports whether a body, at an offset from the solid of a gap, lies clear of its one-way fixture on the side that blocks.
func (w *World) IsOnBlockingSide(b *Body, g Gap, offset Vec) bool {
	side, skin := g.B.OneWay, w.Skin(b)
	lowest := math.Inf(1)
	for i := range b.Parts {
		if p := &b.Parts[i]; p.Shape.Sensor == b.IsSensor() {
			lowest = min(lowest, -p.Reach(side.Neg()))
		}
	}
	if lowest+offset.Sub(g.B.Offset).Dot(side) >= g.B.Reach(side)-skin {
		return true
	}
	// A slope's highest point says nothing about the rest of it.
	face, ok := g.B.FaceTowards(g.Normal)
	return ok && g.Depth() <= skin && g.Normal.Dot(side) > Facing && face.Normal.Dot(g.Normal) > Parallel && g.A.Part == b.Main && b.IsConvex()
}

// Cover returns the fixture of a solid that lies against one face of a wall, where a body is nearest, as the next
// tile of a floor does. The face is the one that looks along a normal, and the body is at an offset from the wall's solid.
func (w *World) Cover(e *Entity, x *Wall, normal, offset Vec) (Wall, bool) {
	face, ok := x.B.FaceTowards(normal)
	if !ok {
		return Wall{}, false
	}
	margin := min(w.Slop(&e.Body, &x.Solid.Body), x.B.Bounds.LongerSide()/4)
	// The ends of a face touch the corners of neighbours that do not cover it.
	inset := face.To.Sub(face.From).Unit().Scale(min(margin, face.To.Sub(face.From).Len()/2))
	face.From, face.To = face.From.Add(inset), face.To.Sub(inset)
	probe := face.Nearest(x.A.Middle().Add(x.between(offset))).Add(face.Normal.Scale(x.B.Radius + margin)).Add(x.B.Offset)
	var room [8]*Entity
	for _, solid := range w.SolidsIn(plane.Around(x.Solid.Position.Add(probe)).Grown(margin), room[:0]) {
		if solid.Collider == nil {
			continue
		}
		at := probe.Add(x.Solid.Position.Sub(solid.Position))
		for f := range solid.FixturesIn(plane.Around(at).Grown(margin)) {
			if solid == x.Solid && f == x.B || f.Shape.Sensor || !w.Rule.Meet(e.Body, x.A.Shape, solid.Body, f.Shape) {
				continue
			}
			// An edge has no inside, so one that goes on from the end of this one need only pass near.
			if gap, _ := f.DistanceTo(at.Sub(f.Offset)); gap <= 0 && (f.OneWay.IsZero() || f.OneWay == x.B.OneWay || f.Shape.Chain) || inset.IsZero() && gap <= margin/4 {
				cover := Wall{Gap: Gap{A: x.A, B: f}, Solid: solid}
				cover.measure(e.Position.Sub(solid.Position))
				return cover, true
			}
		}
	}
	return Wall{}, false
}
