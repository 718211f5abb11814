package hunt

import (
	"context"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
)

// Distances, in widths of the player.
const (
	nearSides  = 6
	chaseSides = 30
)

// A tactic plays for a second or so. One that finds nothing to do wanders instead, so each plays at least a move.
type tactic func(*explorer, context.Context) error

func (x *explorer) nextTactic() tactic {
	switch {
	case x.seat.path.length() >= x.dullAt:
		return func(*explorer, context.Context) error { return errTripOver }
	case x.options.blind || x.me == nil || len(x.hand.steers) == 0:
		return (*explorer).wander
	}
	// While new places keep coming, most of the time goes on reaching more.
	exploring := 2
	if x.hand.onARoll {
		exploring = 14
	}
	tactics := [...]struct {
		share int
		play  tactic
	}{{exploring, (*explorer).explore}, {3, (*explorer).chase}, {2, (*explorer).press}, {2, (*explorer).wander}}
	var chosen tactic
	total := 0
	for _, t := range tactics {
		if total += t.share; x.random.IntN(total) < t.share {
			chosen = t.play
		}
	}
	return chosen
}

// wander holds a random direction, or none. As chance alone picks its input, it also teaches what the keys do.
func (x *explorer) wander(ctx context.Context) error {
	const ways, restOdds, gentleOdds, longest = 8, 6, 5, 45
	direction, tilt := plane.Direction(float64(x.random.IntN(ways))*2*math.Pi/ways), 1.0
	if x.random.IntN(restOdds) == 0 {
		direction = plane.Vec{}
	}
	if x.random.IntN(gentleOdds) == 0 {
		tilt = float64(x.between(2, 9)) / 10
	}
	input, me, from := x.inputTowards(direction, false, tilt), x.me, plane.Vec{}
	if me != nil {
		from = me.Position
	}
	err := x.move(ctx, input, probeFrames)
	if me != nil && me == x.me {
		x.mu.Lock()
		x.Hunt.answers.add(x.keys, input, x.directionOf(me, from))
		x.mu.Unlock()
	}
	for left := x.random.IntN(longest); err == nil && left >= shortestHold; left -= longestMove {
		err = x.move(ctx, x.inputTowards(direction, false, tilt), min(left, longestMove))
	}
	return err
}

// explore walks to a near place that has not been reached, or else to one that is seldom visited.
func (x *explorer) explore(ctx context.Context) error {
	// Each is a detour, in steps of a route, that is worth making to avoid such a place.
	const visited, perVisit, perAim, jumble = 400, 4, 60, 12
	type opinion struct {
		place *place
		cost  float64
	}
	opinions := map[cell]opinion{}
	route := x.routeTo(func(at plane.Vec) float64 {
		x.mu.Lock()
		defer x.mu.Unlock()
		c, _ := x.atlas.cellAt(at)
		o, known := opinions[c]
		if !known {
			o = opinion{x.atlas.places[c], jumble * x.random.Float64()}
			if p := o.place; p != nil {
				o.cost += float64(visited*min(p.visits, 1) + perVisit*p.visits + perAim*p.aims)
			}
			opinions[c] = o
		}
		return o.cost
	})
	if len(route) <= 1 {
		x.hand.onARoll = false
		return x.wander(ctx)
	}
	x.mu.Lock()
	x.atlas.at(route[len(route)-1]).aims++
	before := len(x.atlas.reached)
	x.mu.Unlock()
	arrived, err := x.follow(ctx, route)
	if arrived && err == nil { // what lies just beyond is likely to be new too
		err = x.head(ctx, route[len(route)-1].Sub(route[max(len(route)-1-lookAhead, 0)]), longestMove)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.hand.onARoll = len(x.atlas.reached) > before
	return err
}

// bodiesWithin lists the things to run into: all that collide, but for bullets and walls that stand still.
func (x *explorer) bodiesWithin(sides float64) []*world.Entity {
	return slices.DeleteFunc(x.world.In(x.me.Area().Grown(sides*x.player.side), nil), func(e *world.Entity) bool {
		// One that overlaps the player and moves just as it does is a part of it.
		attached := e.EverMoved && e.Travel() == x.me.Travel() && e.Area().Touches(x.me.Area()) && !e.Solid
		return e == x.me || e.Collider == nil || e.Projectile || attached || e.Solid && !isRestless(e) && !e.IsSensor()
	})
}

func isRestless(e *world.Entity) bool { return e.EverMoved || !e.Velocity.IsZero() }

// chase runs into another body, often from a new side, and sometimes then waits to be hit, carried or crushed.
func (x *explorer) chase(ctx context.Context) error {
	const perPester, flankOdds, waitOdds, longestWait = 8, 2, 4, 120
	var prey *world.Entity
	least := math.Inf(1)
	x.mu.Lock()
	for _, e := range x.bodiesWithin(chaseSides) {
		sides := e.Middle().Sub(x.me.Middle()).Len() / x.player.side
		if cost := (sides + float64(perPester*x.atlas.pestered[e.ID])) * (1 + x.random.Float64()); cost < least {
			prey, least = e, cost
		}
	}
	if prey != nil {
		x.atlas.pestered[prey.ID]++
	}
	x.mu.Unlock()
	if prey == nil {
		return x.press(ctx)
	}
	goal := prey.Middle()
	if x.random.IntN(flankOdds) == 0 {
		goal = goal.Add(plane.Direction(2 * math.Pi * x.random.Float64()).Scale(prey.Side/2 + x.player.side))
	}
	route := x.routeTo(func(at plane.Vec) float64 {
		const stepsPerSide = 100 // far more than it takes, so that any way round is worth it
		return stepsPerSide * max(at.Sub(goal).Len()/x.player.side-1, 0)
	})
	if len(route) > stepsInSide*2*chaseSides { // it is near only as the crow flies
		return x.explore(ctx)
	}
	_, err := x.follow(ctx, route)
	for moves := x.between(2, 10); err == nil && moves > 0 && x.me != nil && !prey.Dead; moves-- {
		err = x.head(ctx, prey.Middle().Sub(x.me.Middle()), x.between(shortestHold, longestMove))
	}
	if err != nil || !prey.Dead && x.random.IntN(waitOdds) > 0 {
		return err
	}
	for left := x.between(shortestHold, longestWait); err == nil && left >= shortestHold; left -= longestMove {
		err = x.move(ctx, target.Input{}, min(left, longestMove))
	}
	return err
}

// press runs at a corner of a nearby solid, preferring thin ones, and then slides along it and over its seams.
func (x *explorer) press(ctx context.Context) error {
	const thinShare, shortest, longest = 4, 12, 45
	area := x.me.Area().Grown(nearSides * x.player.side)
	var aim plane.Vec
	total := 0
	for _, solid := range x.world.SolidsIn(area, nil) {
		if solid.Collider == nil || solid == x.me {
			continue
		}
		for f := range solid.FixturesIn(area.Moved(solid.Position.Neg())) {
			share := 1
			if f.Width() < x.player.side/2 {
				share = thinShare
			}
			if total += share; x.random.IntN(total) >= share {
				continue
			}
			origin := solid.Position.Add(f.Offset)
			// The corners of a long wall may be far off, so then its nearest point will do.
			if aim = origin.Add(f.Points[x.random.IntN(len(f.Points))]); !area.Touches(plane.Around(aim)) {
				gap, normal := f.DistanceTo(x.me.Middle().Sub(origin))
				aim = x.me.Middle().Sub(normal.Scale(gap))
			}
		}
	}
	if total == 0 {
		return x.wander(ctx)
	}
	direction := aim.Sub(x.me.Middle())
	if err := x.keepHeading(ctx, direction, x.framesFor(direction.Len())+shortest); err != nil {
		return err
	}
	aside := plane.Direction(float64(2*x.random.IntN(2)-1) * math.Pi / 4)
	return x.keepHeading(ctx, direction.Turned(aside), x.between(shortest, longest))
}

// framesFor estimates how long the player takes over a distance, up to a second or two.
func (x *explorer) framesFor(distance float64) int {
	const longest = 90
	if x.speed == 0 {
		return shortestHold
	}
	return int(min(distance/x.speed, longest))
}
