package hunt

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/internal/plane"
)

// A gait is what an explorer has learnt of how the player gets about.
type gait struct {
	// speed is how far the player has lately gone in a frame, when it has gone anywhere.
	speed float64
	jump  jump
	tank  tank
	// followsPointer is set for a player that goes where the mouse does.
	followsPointer bool
	// hops counts the times that each key has been tried as the jump.
	hops map[key]int
	// failures counts the times that each step of a route has gone wrong.
	failures map[edge]int
}

func (g *gait) usesCompass() bool { return g.tank.known() || g.followsPointer }

func (g *gait) noteTravel(travel plane.Vec, frames int, side float64) {
	// A crawl is a player who was held up, and more than its own width in a frame is one who was thrown.
	const memory, crawl = 0.9, 0.3
	if g.jump.known() {
		travel.Y = 0
	}
	if speed := travel.Len() / float64(frames); speed > crawl*g.speed && speed < side {
		g.speed = memory*cmp.Or(g.speed, speed) + (1-memory)*speed
	}
}

// framesFor estimates how long the player takes over a distance, up to a second or two.
func (x *explorer) framesFor(distance float64) int {
	const longest = 90
	if x.gait.speed == 0 {
		return shortestHold
	}
	return int(min(distance/x.gait.speed, longest))
}

// A jump is what has been learnt of how the player jumps. The zero value is a game with none.
type jump struct {
	key key
	// down is 1 or -1: the way along y that the player falls.
	down int
	arc
	// arcs are the latest that were measured.
	arcs []arc
}

func (j jump) known() bool { return j.down != 0 }

// An arc is how high the player rises, and in how many frames.
type arc struct{ rise, frames float64 }

// with takes in a measurement. It goes by one of the higher arcs, as ceilings are common and springs are rare.
func (j jump) with(a arc) jump {
	const remembered = 16
	j.arcs = append(slices.Clone(j.arcs[max(len(j.arcs)+1-remembered, 0):]), a)
	j.arc = slices.SortedFunc(slices.Values(j.arcs), func(a, b arc) int { return cmp.Compare(a.rise, b.rise) })[len(j.arcs)*3/4]
	return j
}

// A flight measures an arc as the frames go by.
type flight struct {
	arc
	fromY, age float64
	down       int
}

func (f *flight) watch(at plane.Vec) {
	// A second jump, as when the key repeats, gets no higher but for rounding.
	const higher = 1.001
	f.age++
	if rise := (f.fromY - at.Y) * float64(f.down); rise > f.rise*higher {
		f.arc = arc{rise, f.age}
	}
}

// nextToHop returns a key that may be a jump and the way down, if the player stands where that can be tried.
func (x *explorer) nextToHop() (k key, down int, ok bool) {
	const mostHops, clearClimb = 2, 0.5
	if x.gait.jump.known() || x.gait.usesCompass() || len(x.keypad.steers) == 0 || math.Abs(x.me.Travel().Y) > touchSides*x.player.side {
		return k, 0, false
	}
	switch {
	case x.terrain.supports(1):
		down = 1
	case x.terrain.supports(-1):
		down = -1
	default:
		return k, 0, false
	}
	best := math.Inf(-1)
	for _, candidate := range x.keys {
		lift := -x.keypad.effect[candidate].Y * float64(down)
		if lift < -clearClimb { // it walks down the screen, so nothing falls
			return k, 0, false
		}
		hops, runs := x.gait.hops[candidate], x.keypad.steers[candidate] && x.keypad.way[candidate].X != 0
		mayJump := lift > 0 || x.notes(candidate).hasEffect
		if hops < mostHops && mayJump && !runs && lift-float64(hops) > best {
			k, best, ok = candidate, lift-float64(hops), true
		}
	}
	return k, down, ok
}

// hop holds a key and lets go. It is a jump if the player goes up and comes down again.
func (x *explorer) hop(ctx context.Context, k key, down int) error {
	const heldMoves, mostMoves, leastRiseSides = 3, 10, 0.5
	x.gait.hops[k]++
	if err := x.wait(ctx, shortestHold); err != nil || !x.terrain.supports(down) {
		return err
	}
	x.flight = flight{fromY: x.body.Middle().Y, down: down}
	for moves := 0; moves < heldMoves || !x.terrain.supports(down); moves++ {
		input := inputOf(x.keys, func(other key) bool { return other == k && moves < heldMoves }, 1)
		if err := x.move(ctx, input, longestMove); err != nil || moves == mostMoves {
			return err
		}
	}
	if f := x.flight; f.rise > leastRiseSides*x.player.side && (f.fromY-x.body.Middle().Y)*float64(down) < f.rise/2 {
		x.gait.jump = jump{key: k, down: down}.with(f.arc)
		x.resetKeypad()
	}
	return nil
}
