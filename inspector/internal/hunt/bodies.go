package hunt

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Distances, in widths of the player. Beyond chaseSides a body is gone for only until it has been met, and only so often.
const (
	nearSides, chaseSides, farSides = 6, 30, 300
	mostSearches                    = 4
)

// A bodyID names a body from trip to trip. Walls, and those that were not there from the start, are known only by their kind.
type bodyID struct {
	room *room
	kind string
	id   value.ID
}

// A meeting is a body that a spot is near.
type meeting struct {
	body     bodyID
	isMobile bool
}

func (x *explorer) idOf(e *world.Entity) bodyID {
	id := bodyID{x.room, x.kindOf(e), value.None}
	if x.player.company[e.ID] && !isWall(e) {
		id.id = e.ID
	}
	return id
}

func isWall(e *world.Entity) bool { return isLevelGeometry(e) && !e.IsSensor() }

func isLively(e *world.Entity) bool { return e.HasVelocity || e.EverMoved || e.HasHealth }

// bodiesWithin lists the things to run into: all that collide, but for bullets and walls. A kind of thin wall counts until it is met.
// One that has a shape stands for its parts.
func (x *explorer) bodiesWithin(sides float64) []*world.Entity {
	return slices.DeleteFunc(x.world.In(x.body.Area().Grown(sides*x.player.side), nil), func(e *world.Entity) bool {
		if e.Collider == nil || e.Projectile || e.Tiles != nil || x.terrain.isOwn(e) || bodyOf(x.world, x.world.OwnerOf(e)) != e {
			return true
		}
		if isWall(e) {
			if e.Side >= x.player.side/2 {
				return true
			}
			_, isUnmet := x.historyOf(e)
			return !isUnmet
		}
		// One that overlaps the player and moves just as it does is a part of it, though the game does not say so.
		return e.EverMoved && !e.Solid && e.Travel() == x.body.Travel() && e.Area().Touches(x.body.Area())
	})
}

// meetingsHere lists the bodies that are near the player, and in its sight.
func (x *explorer) meetingsHere() (all []*meeting) {
	for _, e := range x.bodiesWithin(nearSides) {
		hasLasted := x.player.company[e.ID] || e.HasHealth || x.world.Tick-e.Born > lastingFrames
		if hasLasted && x.terrain.isClear(x.body.Middle(), e.Middle()) {
			all = append(all, &meeting{x.idOf(e), isLively(x.world.OwnerOf(e))})
		}
	}
	return all
}

// meetAgain begins a trip from a spot that was kept for being near a body.
func (x *explorer) meetAgain(ctx context.Context, m *meeting) error {
	near := x.bodiesWithin(nearSides)
	i := slices.IndexFunc(near, func(e *world.Entity) bool { return x.idOf(e) == m.body })
	if i < 0 {
		return nil
	}
	x.quarry = near[i]
	defer func() { x.quarry = nil }()
	return x.playTactic(ctx, func(t tactic) bool { return t.needsBody })
}

// chooseBody picks one to go for: a near one that has been left alone, or any that has yet to be met. It returns nil if there is none.
func (x *explorer) chooseBody(wanted func(*world.Entity) bool) (chosen *world.Entity) {
	// Costs are in widths of the player.
	const perApproach, stillFactor = 8, 2
	if x.quarry != nil {
		if wanted(x.quarry) {
			return x.quarry
		}
		return nil
	}
	least := math.Inf(1)
	for _, e := range x.bodiesWithin(farSides) {
		if !wanted(e) {
			continue
		}
		sides := e.Middle().Sub(x.body.Middle()).Len() / x.player.side
		approaches, isUnmet := x.historyOf(e)
		cost := (sides + float64(perApproach*approaches)) * (1 + x.random.Float64())
		if !isLively(x.world.OwnerOf(e)) {
			cost *= stillFactor
		}
		isInRange := sides < nearSides || (sides < chaseSides && !x.isAdvancing)
		if (isUnmet || isInRange) && cost < least {
			chosen, least = e, cost
		}
	}
	return chosen
}

// historyOf returns how often a body has been gone for, and whether it is still worth a journey.
func (x *explorer) historyOf(e *world.Entity) (approaches int, isUnmet bool) {
	id := x.idOf(e)
	x.mu.Lock()
	defer x.mu.Unlock()
	approaches = x.encounters.approaches[id]
	return approaches, approaches < mostSearches && !x.encounters.isMet[id]
}

// seesNewBody reports whether one that is near has never been gone for.
func (x *explorer) seesNewBody() bool {
	return slices.ContainsFunc(x.bodiesWithin(nearSides), func(e *world.Entity) bool {
		approaches, _ := x.historyOf(e)
		return approaches == 0 && x.terrain.isClear(x.body.Middle(), e.Middle())
	})
}

// reachOf is how far the player's middle is from a body's when there is a small gap between them.
func (x *explorer) reachOf(e *world.Entity) float64 {
	if e.Collider == nil {
		return x.player.side
	}
	return x.player.side + e.Side/2
}

// approach goes to a point beside a body, and reports whether the player got near. It plays no frames if there is no way, or only a long one.
func (x *explorer) approach(ctx context.Context, e *world.Entity, goal plane.Vec) (bool, error) {
	id, reach := x.idOf(e), x.reachOf(e)
	_, isUnmet := x.historyOf(e)
	x.mu.Lock()
	x.encounters.approaches[id]++
	x.mu.Unlock()
	mostCells, mostSides := nearCells, chaseSides
	if isUnmet {
		mostCells, mostSides = farCells, math.MaxInt32
	} else if x.isAdvancing {
		mostSides = nearSides
	}
	r := x.routeTo(x.isOnFoot(), mostCells, func(c cell) float64 {
		// Any way round is better than to stand on the wrong side of a wall.
		const otherSide, outOfReach, stepsPerSide = 30, 1e5, 100
		switch at := c.middle(x.pitch()); {
		case at.Sub(goal).Len() < x.pitch():
			return 0
		case at.Sub(e.Middle()).Len() < reach:
			return otherSide
		default:
			return outOfReach + stepsPerSide*at.Sub(goal).Len()/x.player.side
		}
	})
	isNear := func(at plane.Vec) bool {
		return at.Sub(goal).Len() < reach+2*nearSides*x.player.side && x.terrain.isClear(at, e.Middle())
	}
	if !isNear(r.end().middle(x.pitch())) || len(r.steps)/(2*stepsInSide) > mostSides {
		return false, nil
	}
	if isUnmet {
		journey := int64(2 * r.end().cost * x.pitch() / cmp.Or(x.gait.speed, x.pitch()))
		x.endAt = max(x.endAt, x.now()+min(journey, longestReplayed))
	}
	arrived, err := x.follow(ctx, r)
	if err != nil {
		return false, err
	}
	x.mu.Lock()
	x.encounters.isMet[id] = x.encounters.isMet[id] || arrived
	x.mu.Unlock()
	return arrived || isNear(x.body.Middle()), nil
}

// sideOf picks where to come at a body from: anywhere, or so as to drive it into a wall.
func (x *explorer) sideOf(e *world.Entity) plane.Vec {
	way := plane.Direction(2 * math.Pi * x.random.Float64())
	if wall, ok := x.wallNear(e.Middle()); ok && x.random.IntN(2) == 0 {
		way = e.Middle().Sub(wall).Unit()
	}
	if x.gait.jump.known() {
		way = plane.XY(math.Copysign(1, way.X), 0)
	}
	return e.Middle().Add(way.Scale(x.reachOf(e)))
}

// bump runs into a body, or boards one that is solid, and sometimes then waits to be carried or crushed.
func (x *explorer) bump(ctx context.Context) error {
	const waitOdds, longestWait = 4, 120
	e := x.chooseBody(func(*world.Entity) bool { return true })
	if e == nil {
		return nil
	}
	goal := e.Middle()
	if x.random.IntN(3) > 0 {
		goal = x.sideOf(e)
	}
	isNear, err := x.approach(ctx, e, goal)
	if !isNear {
		return err
	}
	boards := e.Solid && x.isOnFoot() && x.random.IntN(2) == 0
	if boards {
		err = x.board(ctx, e)
	}
	for moves := x.between(2, 10); err == nil && !boards && moves > 0 && !e.Dead; moves-- {
		err = x.head(ctx, e.Middle().Sub(x.body.Middle()), x.between(shortestHold, longestMove))
	}
	if err == nil && (boards || x.random.IntN(waitOdds) == 0) {
		err = x.wait(ctx, x.between(shortestHold, longestWait))
	}
	return err
}

// board waits a while for a moving solid to come within a jump, and jumps onto it.
func (x *explorer) board(ctx context.Context, lift *world.Entity) (err error) {
	const mostMoves = 20
	jump := x.gait.jump
	for moves := 0; err == nil && x.isOnFoot() && !lift.Dead && moves < mostMoves; moves++ {
		mine, its := x.body.Area(), lift.Area()
		across, climb := max(its.Min.X-mine.Max.X, mine.Min.X-its.Max.X), mine.Max.Y-its.Min.Y
		if jump.down < 0 {
			climb = its.Max.Y - mine.Min.Y
		}
		if across < x.gait.speed*jump.frames && climb < jump.rise {
			return x.leap(ctx, &manoeuvre{jumps: true}, func() float64 { return lift.Middle().X })
		}
		err = x.wait(ctx, longestMove)
	}
	return err
}
