package hunt

import (
	"context"
	"iter"
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
)

// wallsIn lists the parts of solids in an area, each with its origin.
func (x *explorer) wallsIn(area plane.Bounds) iter.Seq2[world.Fixture, plane.Vec] {
	return func(yield func(world.Fixture, plane.Vec) bool) {
		for _, solid := range x.world.SolidsIn(area, nil) {
			if solid.Collider == nil || x.terrain.isOwn(solid) {
				continue
			}
			for f := range solid.FixturesIn(area.Moved(solid.Position.Neg())) {
				if !f.Shape.Sensor && !yield(f, solid.Position.Add(f.Offset)) {
					return
				}
			}
		}
	}
}

func nearestPoint(f world.Fixture, origin, to plane.Vec) plane.Vec {
	gap, normal := f.DistanceTo(to.Sub(origin))
	return to.Sub(normal.Scale(gap))
}

// wallNear returns the nearest point of one of the solids near a point, preferring thin ones.
func (x *explorer) wallNear(at plane.Vec) (aim plane.Vec, ok bool) {
	const thinShare = 4
	total := 0
	for f, origin := range x.wallsIn(plane.Around(at).Grown(nearSides * x.player.side)) {
		share := 1
		if f.Width() < x.player.side/2 {
			share = thinShare
		}
		total += share
		if x.random.IntN(total) < share {
			aim = nearestPoint(f, origin, at)
		}
	}
	return aim, total > 0
}

// The thicknesses of walls, in doublings of the player's width.
const thinnest, thickest = -3, 1

func thicknessOf(width, side float64) int {
	return int(min(max(math.Floor(math.Log2(width/side)), thinnest), thickest))
}

// wallToRam returns the nearest point of a wall in plain sight. Walls of about one thickness that are
// met going one way count as one, and it takes that which has been rammed least, and the thinnest.
func (x *explorer) wallToRam() (aim plane.Vec, chosen encounter, ok bool) {
	at, least := x.body.Middle(), math.Inf(1)
	for f, origin := range x.wallsIn(x.body.Area().Grown(nearSides * x.player.side)) {
		point := nearestPoint(f, origin, at)
		way := point.Sub(at)
		wall := encounter{how: wallRammed, thickness: thicknessOf(f.Width(), x.player.side), way: squared(way)}
		isCorner := (wall.way.X != 0) == (wall.way.Y != 0)
		if isFloor := x.gait.jump.known() && wall.way.Y != 0; isCorner || isFloor {
			continue
		}
		x.mu.Lock()
		rams := x.encounters.counts[wall]
		x.mu.Unlock()
		if rams >= ramsWorthMaking(wall) && x.isAdvancing {
			continue
		}
		cost := float64(1+rams)*math.Exp2(float64(wall.thickness)) + way.Len()/x.player.side/nearSides
		if cost < least && x.terrain.isClear(at, point) {
			aim, chosen, ok, least = point, wall, true, cost
		}
	}
	return aim, chosen, ok
}

// ramsWorthMaking is few for a wall that is thicker than half the player, since little gets through one.
func ramsWorthMaking(wall encounter) int {
	if wall.thickness < -1 {
		return mostRewarded
	}
	return 1
}

func (x *explorer) seesNewWall() bool {
	_, wall, ok := x.wallToRam()
	x.mu.Lock()
	defer x.mu.Unlock()
	return ok && wall.thickness < 0 && x.encounters.counts[wall] < ramsWorthMaking(wall)
}

// ram tries actions, such as a dash, against a wall: from right beside it, or with a short run up.
func (x *explorer) ram(ctx context.Context) error {
	const mostActions, longest = 3, 24
	aim, wall, ok := x.wallToRam()
	if !ok {
		return nil
	}
	way := aim.Sub(x.body.Middle())
	x.noteEncounter(wall)
	strokes := strokesOf(x.steering(way, key{}), x.framesFor(way.Len())+shortestHold)
	actions := x.actions()
	for _, i := range x.random.Perm(len(actions))[:min(len(actions), mostActions)] {
		if x.random.IntN(2) == 0 {
			strokes = append(strokes, x.backOff(way)...)
		}
		strokes = append(strokes, strokesOf(x.steering(way, actions[i]), x.between(shortestHold, longest))...)
	}
	return x.moves(ctx, strokes)
}

// backOff goes away from a wall, and comes part of the way back.
func (x *explorer) backOff(way plane.Vec) []stroke {
	back := x.between(shortestHold, longestMove)
	return append(strokesOf(x.steering(way.Neg(), key{}), back), strokesOf(x.steering(way, key{}), x.between(1, back+shortestHold))...)
}
