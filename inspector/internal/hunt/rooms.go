package hunt

import (
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
)

const (
	// marginPlaces is how far beyond its bodies a room is taken to reach.
	marginPlaces = 6
	// sameRoom is the part of their solids that two sights of a room have in common, which allows for a broken brick or an open door.
	sameRoom = 0.9
	// mostRooms bounds the atlas of a game that deals a new level after each death.
	mostRooms = 64
	// mostSolids bounds the work of telling a room.
	mostSolids = 20_000
)

// A room is a level or a screen: one set of solids, with coordinates of its own.
type room struct {
	// number counts from 1, in the order of discovery.
	number    int
	placeSize float64
	solids    solidSet
	// bounds holds its bodies.
	bounds plane.Bounds
	places map[cell]*place
	// floors are the stretches that the player can stand on, in a game with jumps.
	floors map[cell]*usage
	// isExplored is set while the latest search for a new place in it has found none.
	isExplored bool
	// scene shows it, with the player in it.
	scene snapshot
}

// A solidSet has the rough bounds of each solid that stands still, and of each tile.
type solidSet map[[2]cell]bool

func isLevelGeometry(e *world.Entity) bool {
	return e.Collider != nil && e.Solid && !e.HasHealth && !isMobile(e)
}

// isBoundless reports whether a body is a half plane, or as good as one, which says nothing of the room's size.
func isBoundless(e *world.Entity, side float64) bool {
	const boundlessSides = 500
	return e.Tiles == nil && len(e.Parts) == 1 && e.Bounds.LongerSide() > boundlessSides*side
}

// layoutOf returns a world's solids, and the bounds of all its bodies.
func layoutOf(w *world.World, side float64) (solidSet, plane.Bounds) {
	const stepsInSide = 4
	solids, bounds := solidSet{}, plane.Nowhere
	for e := range w.All() {
		if e.Collider == nil || e.Projectile {
			continue
		}
		if !isBoundless(e, side) {
			bounds = bounds.Union(e.Area())
		}
		if !isLevelGeometry(e) {
			continue
		}
		for f := range e.FixturesIn(e.Bounds) {
			if len(solids) == mostSolids {
				break
			}
			area := f.Bounds.Moved(e.Position.Add(f.Offset))
			solids[[2]cell{cellOf(area.Min, side/stepsInSide), cellOf(area.Max, side/stepsInSide)}] = true
		}
	}
	return solids, bounds
}

// likeness is the Jaccard index.
func (s solidSet) likeness(other solidSet) float64 {
	shared := 0
	for solid := range s {
		if other[solid] {
			shared++
		}
	}
	if either := len(s) + len(other) - shared; either > 0 {
		return float64(shared) / float64(either)
	}
	return 1
}

// isRebuiltBy reports whether so many solids coming and going in one frame make a new level, even if the player stays put.
func (x *explorer) isRebuiltBy(solids int) bool {
	const fewest = 4
	x.mu.Lock()
	defer x.mu.Unlock()
	return solids >= fewest && 2*solids >= len(x.room.solids)
}

// roomOf returns the known room that has these solids, or else a new one.
func (a *atlas) roomOf(solids solidSet, scene snapshot) *room {
	var closest *room
	best := -1.0
	for _, r := range a.rooms {
		if likeness := r.solids.likeness(solids); likeness > best {
			closest, best = r, likeness
		}
	}
	if best >= sameRoom || len(a.rooms) == mostRooms {
		return closest
	}
	r := &room{
		number: len(a.rooms) + 1, placeSize: a.placeSize, solids: solids, bounds: plane.Nowhere,
		places: map[cell]*place{}, floors: map[cell]*usage{}, scene: scene,
	}
	a.rooms = append(a.rooms, r)
	return r
}

// enterRoom works out which room the player is in.
func (x *explorer) enterRoom() {
	solids, bounds := layoutOf(x.world, x.player.side)
	if len(solids) == 0 && x.room != nil {
		return // the old room has gone, and the new one is yet to be built
	}
	x.mu.Lock()
	r := x.atlas.roomOf(solids, snapshot{x.driver.buffer, x.world.Frame})
	r.include(bounds.Union(x.body.Area()))
	x.mu.Unlock()
	if r == x.room {
		return
	}
	x.room, x.gone, x.sight.wasDisplaced = r, 0, true
	x.sight.rooms = append(x.sight.rooms, roomEntry{x.world.Frame, r})
	x.terrain.follow(x.world, x.body, x.player.side, r, x.gone)
}

// remeasureRoom is for when the guesses about what is solid have changed.
func (x *explorer) remeasureRoom() {
	solids, bounds := layoutOf(x.world, x.player.side)
	x.terrain.forget()
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.me != nil {
		x.room.solids = solids
		x.room.include(bounds)
	}
}

// roomAt returns the room that the trip was in at a frame, or nil if that is not known.
func (x *explorer) roomAt(frame int64) (r *room) {
	for _, entry := range x.sight.rooms {
		if entry.frame <= frame {
			r = entry.room
		}
	}
	return r
}

func (r *room) include(area plane.Bounds) { r.bounds = r.bounds.Union(area) }

// reach is where the player counts as inside the room.
func (r *room) reach() plane.Bounds { return r.bounds.Grown(marginPlaces * r.placeSize) }

// cellAt makes places outside the room ever larger, so that an endless fall is not endlessly new.
func (r *room) cellAt(at plane.Vec) (c cell, outside bool) {
	reach := r.reach()
	inside := plane.XY(min(max(at.X, reach.Min.X), reach.Max.X), min(max(at.Y, reach.Min.Y), reach.Max.Y))
	squeeze := func(beyond float64) float64 {
		return math.Copysign(r.placeSize*math.Log2(1+math.Abs(beyond)/r.placeSize), beyond)
	}
	return cellOf(inside.Add(plane.XY(squeeze(at.X-inside.X), squeeze(at.Y-inside.Y))), r.placeSize), inside != at
}

func (r *room) placeAt(at plane.Vec) *place {
	c, outside := r.cellAt(at)
	if r.places[c] == nil {
		r.places[c] = &place{cell: c, room: r, outside: outside}
	}
	return r.places[c]
}

func (r *room) hasReached(c cell) bool { return r.places[c] != nil && r.places[c].visits > 0 }

// reachedAround counts the reached places that border on a point's.
func (r *room) reachedAround(at plane.Vec) (count int) {
	c, _ := r.cellAt(at)
	for _, neighbour := range c.neighbours() {
		if r.hasReached(neighbour) {
			count++
		}
	}
	return count
}

func (r *room) floorAt(foothold cell) *usage {
	const footholdsLong = 4
	c := cell{int(math.Floor(float64(foothold.x) / footholdsLong)), foothold.y}
	if r.floors[c] == nil {
		r.floors[c] = new(usage)
	}
	return r.floors[c]
}
