package hunt

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/plane"
)

// A tactic plays for a second or so, or for no frames if it finds nothing to do.
type tactic struct {
	name string
	play func(*explorer, context.Context) error
	// needsSteering is set for those that aim at something, and needsBody if that is another body.
	needsSteering, needsBody bool
	// seesNews, if set, reports whether it has something in sight that it has never tried. Its record then says little.
	seesNews func(*explorer) bool
}

func allTactics() []tactic {
	return []tactic{
		{name: "explore", play: (*explorer).explore, needsSteering: true},
		{name: "bump", play: (*explorer).bump, needsSteering: true, needsBody: true, seesNews: (*explorer).seesNewBody},
		{name: "attack", play: (*explorer).attack, needsSteering: true, needsBody: true},
		{name: "take-hit", play: (*explorer).takeHit, needsSteering: true, needsBody: true},
		{name: "ram", play: (*explorer).ram, needsSteering: true, seesNews: (*explorer).seesNewWall},
		{name: "wander", play: (*explorer).wander},
	}
}

// What a tactic earns for each thing that is new. Places come by the dozen, and the others one at a time.
const placeReward, stateReward, encounterReward = 1, 2, 8

const (
	// yieldFrames is how long a tactic's record is remembered.
	yieldFrames = 3000
	// A tactic with no record is taken to have earned so much in so many frames. That is about
	// what exploring earns at its best, so each is tried, and tried again once its failures are forgotten.
	priorReward, priorFrames = 5, 50
)

// A yield is what a tactic has lately earned, and in how many frames.
type yield struct{ reward, frames float64 }

// yields has one for each tactic.
type yields []yield

// weight favours the best strongly, and starves none.
func (y yield) weight() float64 {
	rate := (y.reward + priorReward) / (y.frames + priorFrames)
	return rate * rate
}

func (all yields) record(tactic int, earned yield) {
	kept := math.Exp(-earned.frames / yieldFrames)
	for i := range all {
		all[i].reward *= kept
		all[i].frames *= kept
	}
	all[tactic].reward += earned.reward
	all[tactic].frames += earned.frames
}

// reward notes that the trip has found something new, which keeps it going.
func (x *explorer) reward(amount float64) {
	x.earned += amount
	x.dullAt = max(x.dullAt, x.world.Frame+x.patience/2)
}

// playTactic chooses by recent yield, among the wanted tactics that have something to do.
func (x *explorer) playTactic(ctx context.Context, wanted func(tactic) bool) error {
	began := x.now()
	x.earned = 0
	for isIdle := make([]bool, len(x.tactics)); ; {
		chosen, total := -1, 0.0
		for i, t := range x.tactics {
			if isIdle[i] || !wanted(t) || (t.needsSteering && len(x.keypad.steers) == 0) {
				continue
			}
			weight := x.yields[i].weight()
			if t.seesNews != nil && t.seesNews(x) {
				weight = max(weight, yield{reward: encounterReward}.weight())
			}
			total += weight
			if x.random.Float64()*total < weight {
				chosen = i
			}
		}
		if chosen < 0 {
			return x.wander(ctx)
		}
		err := x.tactics[chosen].play(x, ctx)
		if err == nil && x.now() == began {
			isIdle[chosen] = true
			continue
		}
		// A tactic answers for the fall that it ends in.
		if err == nil {
			err = x.land(ctx)
		}
		x.yields.record(chosen, yield{x.earned, float64(x.now()-began) + x.costOfEnding(err, began)})
		return err
	}
}

// costOfEnding is the frames that it will take to get back to where a tactic began, if it lost the player.
func (x *explorer) costOfEnding(err error, began int64) float64 {
	isLost := x.me == nil || x.now() >= x.outsideAt
	if !errors.Is(err, errInterrupted) || !isLost || x.driver.restores() {
		return 0
	}
	return float64(min(began-x.atlas.entry.path.length(), yieldFrames/4))
}

// wander holds a random direction, or none.
func (x *explorer) wander(ctx context.Context) error {
	const ways, restOdds, gentleOdds, longest = 8, 6, 5, 45
	if len(x.keypad.steers) == 0 && len(x.keys) > 0 && x.random.IntN(2) == 0 {
		return x.tapInRhythm(ctx)
	}
	direction, tilt := plane.Direction(float64(x.random.IntN(ways))*2*math.Pi/ways), 1.0
	if x.random.IntN(restOdds) == 0 {
		direction = plane.Vec{}
	}
	if x.random.IntN(gentleOdds) == 0 {
		tilt = float64(x.between(2, 9)) / 10
	}
	var strokes []stroke
	for at, end := x.now(), x.now()+int64(longestMove+x.random.IntN(longest)); end-at >= shortestHold; at += longestMove {
		strokes = append(strokes, stroke{x.inputTowards(at, direction, false, tilt), int(min(end-at, longestMove))})
	}
	return x.moves(ctx, strokes)
}

// tapInRhythm taps one key at a steady rate, which is how a game of one button is played.
func (x *explorer) tapInRhythm(ctx context.Context) error {
	const mostTaps, longestRest, tapFrames = 8, 60, 3
	k, rest := x.keys[x.random.IntN(len(x.keys))], x.between(shortestHold, longestRest)
	tap := append(strokesOf(target.Input{}, rest), stroke{k.alone(), tapFrames})
	return x.moves(ctx, slices.Repeat(tap, x.between(1, mostTaps)))
}

// explore goes to a near place that has not been reached, or else to one that is seldom visited. Where there are
// jumps it goes on foot to a floor. Once those run out it also aims through the air, as there may be other ways to get about.
func (x *explorer) explore(ctx context.Context) error {
	// Costs are in steps of a route. The gaps between known places can wait until the unknown has been seen.
	const noise, perNeighbour = 12, 8
	if err := x.land(ctx); err != nil {
		return err
	}
	onFoot := x.isOnFoot() && (x.isAdvancing || x.random.IntN(2) == 0)
	usageOf := func(c cell) *usage {
		if onFoot {
			return x.room.floorAt(c)
		}
		return &x.room.placeAt(c.middle(x.pitch())).usage
	}
	costs := map[*usage]float64{}
	r := x.routeTo(onFoot, nearCells, func(c cell) float64 {
		x.mu.Lock()
		defer x.mu.Unlock()
		u := usageOf(c)
		if _, known := costs[u]; !known {
			costs[u] = u.staleness() + noise*x.random.Float64()
			if !onFoot {
				costs[u] += perNeighbour * float64(x.room.reachedAround(c.middle(x.pitch())))
			}
		}
		return costs[u]
	})
	if len(r.steps) == 1 {
		x.isAdvancing = false
		return nil
	}
	x.mu.Lock()
	goal, before := usageOf(r.end().cell), len(x.atlas.reached)
	goal.aims++
	isFresh := *goal == usage{aims: 1}
	x.room.isExplored = !isFresh
	// Another room's places are worth a restart soon.
	if !isFresh && slices.ContainsFunc(x.atlas.rooms, func(r *room) bool { return !r.isExplored }) {
		x.patience = min(x.patience, patienceReplayed/2)
		x.dullAt = min(x.dullAt, x.now()+x.patience)
	}
	x.mu.Unlock()
	arrived, err := x.follow(ctx, r)
	if arrived && err == nil && !onFoot { // what lies just beyond is likely to be new too
		err = x.head(ctx, r.end().middle(1).Sub(r.steps[max(len(r.steps)-1-lookAhead, 0)].middle(1)), longestMove)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.isAdvancing = len(x.atlas.reached) > before || (isFresh && onFoot == x.gait.jump.known())
	return err
}

// land waits a while for a player who is in the air to come down.
func (x *explorer) land(ctx context.Context) (err error) {
	const mostMoves = 40
	if !x.gait.jump.known() {
		return nil
	}
	// One that hangs in the air is on a ladder, or swims.
	for moves := 0; err == nil && !x.isOnFoot() && x.me.Travel().Y != 0 && moves < mostMoves; moves++ {
		err = x.move(ctx, x.running(x.me.Travel().X, false), shortestHold)
	}
	return err
}

// wait gives no input for a while.
func (x *explorer) wait(ctx context.Context, frames int) error {
	return x.hold(ctx, target.Input{}, frames)
}
