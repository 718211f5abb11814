package hunt

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
)

// Distances, in widths of the player. Beyond chaseSides a body is sought out only until it has been met, and only so often.
const (
	nearSides, chaseSides = 6, 30
	mostSearches          = 4
)

// bodiesWithin lists the things to run into: all that collide, but for bullets and most walls that stand still.
func (x *explorer) bodiesWithin(sides float64) []*world.Entity {
	return slices.DeleteFunc(x.world.In(x.me.Area().Grown(sides*x.player.side), nil), func(e *world.Entity) bool {
		// One that overlaps the player and moves just as it does is a part of it.
		attached := e.EverMoved && e.Travel() == x.me.Travel() && e.Area().Touches(x.me.Area()) && !e.Solid
		return e == x.me || e.Collider == nil || e.Projectile || attached || e.Solid && !isRestless(e) && !e.IsSensor() && !x.player.thinWalls[e.ID]
	})
}

// choosePrey picks a body to run into: a near one, that has been left alone. It also reports whether that has yet to be met.
func (x *explorer) choosePrey() (prey *world.Entity, isNew bool) {
	const perPester, stillFactor, farSides = 8, 2, 300
	least, bodies := math.Inf(1), x.bodiesWithin(farSides)
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, e := range bodies {
		sides, pestered := e.Middle().Sub(x.me.Middle()).Len()/x.player.side, x.atlas.pestered[e.ID]
		unmet := x.isUnmet(e)
		cost := (sides + float64(perPester*pestered)) * (1 + x.random.Float64())
		if !e.HasVelocity && !e.EverMoved {
			cost *= stillFactor
		}
		inRange := sides < nearSides || sides < chaseSides && !x.onARoll
		if (unmet || inRange && !x.player.thinWalls[e.ID]) && cost < least {
			prey, least, isNew = e, cost, unmet
		}
	}
	return prey, isNew
}

// isUnmet needs the lock.
func (x *explorer) isUnmet(e *world.Entity) bool {
	return x.player.company[e.ID] && x.atlas.pestered[e.ID] < mostSearches && !x.atlas.met[e.ID]
}

func (x *explorer) chase(ctx context.Context) error {
	if prey, _ := x.choosePrey(); prey != nil {
		return x.runInto(ctx, prey)
	}
	return x.press(ctx)
}

// runInto comes at a body, often so as to drive it into a wall, and sometimes then waits to be hit, carried or crushed.
func (x *explorer) runInto(ctx context.Context, prey *world.Entity) error {
	const sides, waitOdds, longestWait = 3, 4, 120
	goal, reach := prey.Middle(), x.player.side
	if prey.Collider != nil {
		reach += prey.Side / 2
	}
	switch x.random.IntN(sides) {
	case 0:
		goal = goal.Add(plane.Direction(2 * math.Pi * x.random.Float64()).Scale(reach))
	case 1:
		if wall, ok := x.wallNear(goal, false); ok {
			goal = goal.Add(goal.Sub(wall).Unit().Scale(reach))
		}
	}
	x.mu.Lock()
	most := nearCells
	if x.isUnmet(prey) {
		most = farCells
	}
	x.atlas.pestered[prey.ID]++
	x.mu.Unlock()
	r := x.routeTo(x.isOnFoot(), most, func(c cell) float64 {
		// Any way round is better than to stand on the wrong side of a wall.
		const otherSide, outOfReach, stepsPerSide = 30, 1e5, 100
		switch at := c.middle(x.pitch()); {
		case at.Sub(goal).Len() < x.pitch():
			return 0
		case at.Sub(prey.Middle()).Len() < reach:
			return otherSide
		default:
			return outOfReach + stepsPerSide*at.Sub(goal).Len()/x.player.side
		}
	})
	farthest := chaseSides
	if x.onARoll {
		farthest = nearSides
	}
	isNear := func(at plane.Vec) bool {
		return at.Sub(goal).Len() < reach+2*nearSides*x.player.side && x.isClear(at, prey.Middle())
	}
	if !isNear(r.end().middle(x.pitch())) || most == nearCells && len(r.steps) > stepsInSide*2*farthest {
		return x.explore(ctx) // there is no way to it, or only a long one
	}
	journey := int64(2 * r.end().cost * x.pitch() / cmp.Or(x.speed, x.pitch()))
	if most == farCells {
		x.endAt = max(x.endAt, x.seat.path.length()+min(journey, longestReplayed))
	}
	arrived, err := x.follow(ctx, r)
	if x.me == nil || !arrived && !isNear(x.me.Middle()) {
		return err
	}
	x.mu.Lock()
	x.atlas.met[prey.ID] = x.atlas.met[prey.ID] || arrived
	x.mu.Unlock()
	boards := prey.Solid && x.isOnFoot() && x.random.IntN(2) == 0
	if err == nil && boards {
		err = x.board(ctx, prey)
	}
	for moves := x.between(2, 10); err == nil && !boards && moves > 0 && x.me != nil && !prey.Dead; moves-- {
		err = x.head(ctx, prey.Middle().Sub(x.me.Middle()), x.between(shortestHold, longestMove))
	}
	if err != nil || !prey.Dead && !boards && x.me != nil && x.random.IntN(waitOdds) > 0 {
		return err
	}
	for left := x.between(shortestHold, longestWait); err == nil && left >= shortestHold; left -= longestMove {
		err = x.move(ctx, target.Input{}, min(left, longestMove))
	}
	return err
}

// board waits a while for a moving solid to come within a jump, and jumps onto it.
func (x *explorer) board(ctx context.Context, lift *world.Entity) (err error) {
	const mostMoves = 20
	for moves := 0; err == nil && x.isOnFoot() && !lift.Dead && moves < mostMoves; moves++ {
		mine, its := x.me.Area(), lift.Area()
		across, climb := max(its.Min.X-mine.Max.X, mine.Min.X-its.Max.X), mine.Max.Y-its.Min.Y
		if x.jump.down < 0 {
			climb = its.Max.Y - mine.Min.Y
		}
		if across < x.speed*x.jump.frames && climb < x.jump.rise {
			return x.leap(ctx, &manoeuvre{jumps: true}, func() float64 { return lift.Middle().X })
		}
		err = x.move(ctx, target.Input{}, longestMove)
	}
	return err
}
