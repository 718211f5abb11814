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

// A tactic plays for a second or so.
type tactic func(*explorer, context.Context) error

func (x *explorer) nextTactic() tactic {
	switch {
	case x.seat.path.length() >= x.dullAt:
		return func(*explorer, context.Context) error { return errTripOver }
	case x.options.blind || x.me == nil || len(x.hand.steers) == 0:
		return (*explorer).wander
	}
	if k, down, ok := x.nextToHop(); ok {
		return func(x *explorer, ctx context.Context) error { return x.hop(ctx, k, down) }
	}
	// While new places keep coming, most of the time goes on reaching more. The rest may end in a pit, after which a replay is dear.
	exploring := 2
	if x.hand.onARoll {
		if exploring = 14; x.jump.known() && !x.seat.restores() {
			exploring = 60
		}
	}
	chasing := 3
	if _, isNew := x.choosePrey(); isNew {
		chasing = 12
	}
	tactics := [...]struct {
		share int
		play  tactic
	}{{exploring, (*explorer).explore}, {chasing, (*explorer).chase}, {2, (*explorer).press}, {2, (*explorer).wander}}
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

// explore goes to a near place that has not been reached, or else to one that is seldom visited. Where there are
// jumps it goes on foot to a floor. Once those run out it also aims through the air, as there may be other ways to get about.
func (x *explorer) explore(ctx context.Context) error {
	const jumble, perNeighbour, onFootOdds = 12, 8, 2
	if err := x.land(ctx); err != nil || x.me == nil {
		return err
	}
	onFoot := x.isOnFoot() && (x.hand.onARoll || x.random.IntN(onFootOdds) == 0)
	wearOf := func(c cell) *wear {
		if onFoot {
			return x.atlas.floorAt(c)
		}
		return &x.atlas.at(c.middle(x.pitch())).wear
	}
	costs := map[*wear]float64{}
	r := x.routeTo(onFoot, nearCells, func(c cell) float64 {
		x.mu.Lock()
		defer x.mu.Unlock()
		w := wearOf(c)
		if _, known := costs[w]; !known {
			if costs[w] = w.staleness() + jumble*x.random.Float64(); !onFoot {
				// The gaps between known places can wait until the unknown has been seen.
				costs[w] += perNeighbour * float64(x.atlas.reachedAround(c.middle(x.pitch())))
			}
		}
		return costs[w]
	})
	if len(r.steps) == 1 {
		x.hand.onARoll = false
		return x.wander(ctx)
	}
	x.mu.Lock()
	goal, before := wearOf(r.end().cell), len(x.atlas.reached)
	goal.aims++
	fresh := *goal == wear{aims: 1}
	x.mu.Unlock()
	arrived, err := x.follow(ctx, r)
	if arrived && err == nil && !onFoot { // what lies just beyond is likely to be new too
		err = x.head(ctx, r.end().middle(1).Sub(r.steps[max(len(r.steps)-1-lookAhead, 0)].middle(1)), longestMove)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.hand.onARoll = len(x.atlas.reached) > before || onFoot && fresh
	return err
}

// land waits a while for a player who is in the air to come down.
func (x *explorer) land(ctx context.Context) (err error) {
	const mostMoves = 10
	for moves := 0; err == nil && x.me != nil && x.jump.known() && x.hand.onARoll && !x.isOnFoot() && moves < mostMoves; moves++ {
		err = x.move(ctx, x.running(x.me.Travel().X, false), shortestHold)
	}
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
		if (unmet || sides < chaseSides) && cost < least {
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
	isNear := func(at plane.Vec) bool {
		return at.Sub(goal).Len() < reach+2*nearSides*x.player.side && x.sees(at, prey)
	}
	if !isNear(r.end().middle(x.pitch())) || most == nearCells && len(r.steps) > stepsInSide*2*chaseSides {
		return x.explore(ctx) // there is no way to it, or only a long one
	}
	journey := int64(2 * r.end().cost * x.pitch() / cmp.Or(x.speed, x.pitch()))
	x.endAt = max(x.endAt, min(x.seat.path.length()+journey, x.endAt+longestReplayed))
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

// wallNear returns a point of some solid near another point, preferring thin ones: a corner if one is wanted and near, and else the nearest.
func (x *explorer) wallNear(at plane.Vec, corner bool) (aim plane.Vec, ok bool) {
	const thinShare = 4
	area, total := plane.Around(at).Grown(nearSides*x.player.side), 0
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
			if aim = origin.Add(f.Points[x.random.IntN(len(f.Points))]); !corner || !area.Touches(plane.Around(aim)) {
				gap, normal := f.DistanceTo(at.Sub(origin))
				aim = at.Sub(normal.Scale(gap))
			}
		}
	}
	return aim, total > 0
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

// framesFor estimates how long the player takes over a distance, up to a second or two.
func (x *explorer) framesFor(distance float64) int {
	const longest = 90
	if x.speed == 0 {
		return shortestHold
	}
	return int(min(distance/x.speed, longest))
}
