package hunt

import (
	"context"
	"math"

	"github.com/hitstop-go/hitstop/internal/plane"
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
	exploring := 3
	if x.onARoll {
		if exploring = 30; x.jump.known() && !x.seat.restores() {
			exploring = 90
		}
	}
	chasing, ramming := 3, 2
	if _, isNew := x.choosePrey(); isNew {
		chasing = 24
	}
	if _, _, isNew, _ := x.wallToRam(); isNew {
		ramming = 40
	}
	tactics := [...]struct {
		share int
		play  tactic
	}{{exploring, (*explorer).explore}, {chasing, (*explorer).chase}, {ramming, (*explorer).ram}, {2, (*explorer).press}, {2, (*explorer).wander}}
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
		x.answers.add(x.keys, input, x.directionOf(me, from))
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
	onFoot := x.isOnFoot() && (x.onARoll || x.random.IntN(onFootOdds) == 0)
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
		x.onARoll = false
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
	x.onARoll = len(x.atlas.reached) > before || fresh && onFoot == x.jump.known()
	return err
}

// land waits a while for a player who is in the air to come down.
func (x *explorer) land(ctx context.Context) (err error) {
	const mostMoves = 10
	for moves := 0; err == nil && x.me != nil && x.jump.known() && x.onARoll && !x.isOnFoot() && moves < mostMoves; moves++ {
		err = x.move(ctx, x.running(x.me.Travel().X, false), shortestHold)
	}
	return err
}

// framesFor estimates how long the player takes over a distance, up to a second or two.
func (x *explorer) framesFor(distance float64) int {
	const longest = 90
	if x.speed == 0 {
		return shortestHold
	}
	return int(min(distance/x.speed, longest))
}
