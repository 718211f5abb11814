package hunt

import (
	"context"
	"iter"
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

// wallsIn lists the parts of solids in an area, each with its origin.
func (x *explorer) wallsIn(area plane.Bounds) iter.Seq2[world.Fixture, plane.Vec] {
	return func(yield func(world.Fixture, plane.Vec) bool) {
		for _, solid := range x.world.SolidsIn(area, nil) {
			if solid.Collider == nil || solid == x.me {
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

// wallNear returns a point of some solid near another point, preferring thin ones: a corner if one is wanted and near, and else the nearest.
func (x *explorer) wallNear(at plane.Vec, corner bool) (aim plane.Vec, ok bool) {
	const thinShare = 4
	area, total := plane.Around(at).Grown(nearSides*x.player.side), 0
	for f, origin := range x.wallsIn(area) {
		share := 1
		if f.Width() < x.player.side/2 {
			share = thinShare
		}
		if total += share; x.random.IntN(total) >= share {
			continue
		}
		if aim = origin.Add(f.Points[x.random.IntN(len(f.Points))]); !corner || !area.Touches(plane.Around(aim)) {
			aim = nearestPoint(f, origin, at)
		}
	}
	return aim, total > 0
}

// A face stands for all the walls of about one thickness that are met going about one way.
type face struct {
	thickness int
	way       plane.Vec
}

// The thicknesses of walls, in doublings of the player's width.
const thinnest, thickest = -3, 1

func thicknessOf(width, side float64) int {
	return int(min(max(math.Floor(math.Log2(width/side)), thinnest), thickest))
}

func thinWallsOf(w *world.World, side float64) map[value.ID]bool {
	const ofEach = 2
	walls, counts := map[value.ID]bool{}, map[int]int{}
	for e := range w.All() {
		if !e.Solid || e.Collider == nil || isRestless(e) {
			continue
		}
		if t := thicknessOf(e.Side, side); t < 0 && counts[t] < ofEach {
			walls[e.ID], counts[t] = true, counts[t]+1
		}
	}
	return walls
}

// eagerRams is how often each face is rammed before anything else is done.
const eagerRams = 2

// wallToRam returns the nearest point of a wall in plain sight, of the face that has been rammed least for its thickness.
func (x *explorer) wallToRam() (aim plane.Vec, chosen face, isNew, ok bool) {
	at, least := x.me.Middle(), math.Inf(1)
	for f, origin := range x.wallsIn(x.me.Area().Grown(nearSides * x.player.side)) {
		point := nearestPoint(f, origin, at)
		way := point.Sub(at)
		kind := face{thicknessOf(f.Width(), x.player.side), squared(way)}
		if kind.way.X != 0 && kind.way.Y != 0 || kind.way.IsZero() || x.jump.known() && kind.way.Y != 0 {
			continue // a corner, or a floor
		}
		rams := x.rams[kind]
		cost := float64(1+rams)*math.Exp2(float64(kind.thickness)) + way.Len()/x.player.side/nearSides
		if cost < least && x.isClear(at, point) {
			aim, chosen, isNew, ok, least = point, kind, rams < eagerRams && kind.thickness < thickest, true, cost
		}
	}
	return aim, chosen, isNew, ok
}

// ram tries actions, such as a dash, against a wall: from right beside it, or with a short run up.
func (x *explorer) ram(ctx context.Context) error {
	const mostActions, runUpOdds, longest = 3, 2, 24
	aim, kind, _, ok := x.wallToRam()
	if !ok {
		return x.press(ctx)
	}
	x.rams[kind]++
	hold := func(way plane.Vec, action key, frames int) (err error) {
		input := inputOf(x.keys, func(k key) bool { return k == action || x.hand.steers[k] && x.hand.leads(k, way) }, 1)
		for ; err == nil && frames > 0; frames -= longestMove {
			err = x.move(ctx, input, min(frames, longestMove))
		}
		return err
	}
	way, tried := aim.Sub(x.me.Middle()), 0
	err := hold(way, key{}, x.framesFor(way.Len())+shortestHold)
	for _, i := range x.random.Perm(len(x.keys)) {
		if x.hand.steers[x.keys[i]] || tried == mostActions {
			continue
		}
		if tried++; err == nil && x.random.IntN(runUpOdds) == 0 {
			back := x.between(shortestHold, longestMove)
			if err = hold(way.Neg(), key{}, back); err == nil {
				err = hold(way, key{}, x.between(1, back+shortestHold))
			}
		}
		if err == nil {
			err = hold(way, x.keys[i], x.between(shortestHold, longest))
		}
	}
	return err
}

// press runs at a corner of a nearby solid, preferring thin ones, and then slides along it and over its seams.
func (x *explorer) press(ctx context.Context) error {
	const shortest, longest = 12, 45
	aim, ok := x.wallNear(x.me.Middle(), true)
	if !ok {
		return x.wander(ctx)
	}
	direction := aim.Sub(x.me.Middle())
	if err := x.keepHeading(ctx, direction, x.framesFor(direction.Len())+shortest); err != nil {
		return err
	}
	aside := plane.Direction(float64(2*x.random.IntN(2)-1) * math.Pi / 4)
	return x.keepHeading(ctx, direction.Turned(aside), x.between(shortest, longest))
}
