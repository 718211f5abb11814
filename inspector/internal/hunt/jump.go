package hunt

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/plane"
)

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
	if f.age++; (f.fromY-at.Y)*float64(f.down) > f.rise*higher {
		f.arc = arc{(f.fromY - at.Y) * float64(f.down), f.age}
	}
}

// nextToHop returns a key that may be a jump and the way down, if the player stands where that can be tried.
func (x *explorer) nextToHop() (k key, down int, ok bool) {
	const mostHops, clearClimb = 2, 0.5
	if x.me == nil || x.jump.known() || x.options.blind || math.Abs(x.me.Travel().Y) > touchSides*x.player.side {
		return k, 0, false
	}
	if down = 1; !x.standsOn(down) {
		if down = -1; !x.standsOn(down) {
			return k, 0, false
		}
	}
	best := math.Inf(-1)
	for _, candidate := range x.keys {
		lift := -x.hand.effect[candidate].Y * float64(down)
		if lift < -clearClimb { // it walks down the screen, so nothing falls
			return k, 0, false
		}
		if hops := x.hops[candidate]; hops < mostHops && !(x.hand.steers[candidate] && x.hand.way[candidate].X != 0) && lift-float64(hops) > best {
			k, best, ok = candidate, lift-float64(hops), true
		}
	}
	return k, down, ok
}

// hop holds a key and lets go. It is a jump if the player goes up and comes down again.
func (x *explorer) hop(ctx context.Context, k key, down int) error {
	const heldMoves, mostMoves, leastRiseSides = 3, 10, 0.5
	x.hops[k]++
	me, err := x.me, x.move(ctx, target.Input{}, shortestHold)
	if err != nil || x.me != me || !x.standsOn(down) {
		return err
	}
	x.flight = flight{fromY: me.Middle().Y, down: down}
	for moves := 0; moves < heldMoves || !x.standsOn(down); moves++ {
		input := inputOf(x.keys, func(other key) bool { return other == k && moves < heldMoves }, 1)
		if err := x.move(ctx, input, longestMove); err != nil || x.me != me || moves == mostMoves {
			return err
		}
	}
	if f := x.flight; f.rise > leastRiseSides*x.player.side && (f.fromY-me.Middle().Y)*float64(down) < f.rise/2 {
		x.jump = jump{key: k, down: down}.with(f.arc)
		x.takeUpHand()
	}
	return nil
}

// A manoeuvre is one way to leave a foothold. Its times are in units of the time to the top of a jump.
type manoeuvre struct {
	jumps bool
	// The player runs from one time until another, at a part of its speed.
	from, until, pace float64
	// risk is added to the cost, so that a leap with room to spare is taken first.
	risk float64
}

var manoeuvres = [...]manoeuvre{
	{false, 0, 0.4, 0.8, 2}, {false, 0, math.Inf(1), 0.8, 3},
	{true, 0, 0, 0, 6}, {true, 0, 1, 0.8, 6}, {true, 0, math.Inf(1), 0.75, 6}, {true, 0.6, math.Inf(1), 0.8, 10},
	{true, 0, math.Inf(1), 0.95, 20}, {true, 0, math.Inf(1), 1.2, 60},
}

// strides appends the steps of a player who walks, drops and jumps.
func (x *explorer) strides(from cell, steps []step) []step {
	for _, way := range [...]int{-1, 1} {
		walks := false
		for rise := -1; rise <= 1; rise++ {
			if c := (cell{from.x + way, from.y + rise}); x.isFoothold(c) {
				steps, walks = append(steps, step{cell: c, cost: 1}), true
			}
		}
		for i := range manoeuvres {
			if m := &manoeuvres[i]; m.jumps || !walks {
				if c, lands := x.landing(from, float64(way), m); lands && c != from {
					steps = append(steps, step{cell: c, cost: m.risk + math.Abs(float64(c.x-from.x)), leap: m})
				}
			}
		}
	}
	return steps
}

// landing follows a parabola over the grid, sliding along walls, to where it comes down.
func (x *explorer) landing(from cell, way float64, m *manoeuvre) (cell, bool) {
	const longest, longestTick = 4, 0.1
	// Distances are in cells, and y is measured downwards.
	down, rise, run := float64(x.jump.down), x.jump.rise/x.pitch(), way*m.pace*x.speed*x.jump.frames/x.pitch()
	at, fall := from.middle(1), 0.0
	if m.jumps {
		fall = -2 * rise
	} else {
		at.X += way // off the edge
	}
	for time := 0.0; time < longest; {
		tick := min(longestTick, 1/max(math.Abs(fall), math.Abs(run)))
		if ahead := at.Add(plane.XY(run*tick, 0)); time >= m.from && time < m.until && x.terrainOf(cellOf(ahead, 1)) < tight {
			at = ahead
		}
		if c := cellOf(at, 1); fall >= 0 && x.isFoothold(c) {
			return c, true
		}
		if ahead := at.Add(plane.XY(0, down*(fall+rise*tick)*tick)); x.terrainOf(cellOf(ahead, 1)) < tight {
			at = ahead
		} else {
			fall = 0
		}
		time, fall = time+tick, fall+2*rise*tick
	}
	return from, false
}

// stride walks and leaps along a route, and returns the last step that it reached.
func (x *explorer) stride(ctx context.Context, steps []*step) (done int, err error) {
	const slackSides = 1.5
	for me := x.me; done < len(steps)-1; {
		next := done + 1
		if s := steps[next]; s.leap != nil {
			aim := s.cell
			// It is safer to land a little way in from the edge.
			if beyond := (cell{s.x + cmp.Compare(s.x, s.from.x), s.y}); x.isFoothold(beyond) {
				aim = beyond
			}
			err = x.leap(ctx, s.leap, func() float64 { return aim.middle(x.pitch()).X })
		} else {
			const mostSteps = 8 // so that a mishap is blamed on the right ones
			for next+1 < len(steps) && next-done < mostSteps && steps[next+1].leap == nil {
				next++
			}
			err = x.walkTo(ctx, steps[next].middle(x.pitch()).X)
		}
		if err != nil || x.me != me || me.Middle().Sub(steps[next].middle(x.pitch())).Len() > slackSides*x.player.side {
			break
		}
		done = next
	}
	return done, err
}

// running holds the keys that go one way along x, if any, and perhaps the jump.
func (x *explorer) running(way float64, jumping bool) target.Input {
	return inputOf(x.keys, func(k key) bool {
		return k == x.jump.key && jumping || x.hand.steers[k] && x.hand.leads(k, plane.XY(way, 0))
	}, 1)
}

// walkTo never turns back, and gives up if it is stopped.
func (x *explorer) walkTo(ctx context.Context, goal float64) (err error) {
	me := x.me
	way := math.Copysign(1, goal-me.Middle().X)
	for stalls := 0; err == nil && x.me == me && stalls < 2; {
		left := (goal - me.Middle().X) * way
		if left < x.speed/2 {
			break
		}
		err = x.move(ctx, x.running(way, false), min(max(x.framesFor(left), 1), longestMove))
		if !((goal-me.Middle().X)*way < left-x.speed/4) {
			stalls++
		}
	}
	return err
}

// leap makes a manoeuvre, steering in the air for a goal along x, until the player has landed.
func (x *explorer) leap(ctx context.Context, m *manoeuvre, goal func() float64) (err error) {
	const longest, leadFrames = 180, 2
	me, top := x.me, x.jump.frames
	if m.jumps && x.seat.path != nil && x.jump.key.isIn(x.seat.path.input) {
		err = x.move(ctx, x.running(0, false), leadFrames)
	}
	x.flight = flight{fromY: me.Middle().Y, down: x.jump.down}
	for left := false; err == nil && x.me == me && x.flight.age < longest; {
		off := goal() - me.Middle().X - leadFrames*me.Travel().X
		// One that has yet to leave its floor keeps going.
		if x.flight.age < m.from*top || math.Abs(off) < x.pitch()/2 && (left || m.jumps) {
			off = 0
		} else if !left && !m.jumps {
			off = goal() - me.Middle().X
		}
		err = x.move(ctx, x.running(off, m.jumps && x.flight.age <= top), shortestHold)
		if stands := x.isOnFoot(); !stands {
			left = true
		} else if left && me.Travel().Y*float64(x.jump.down) >= 0 || x.flight.age > 2*top {
			break
		}
	}
	if err == nil && x.me == me && m.jumps && x.flight.rise > x.jump.rise/4 {
		x.jump = x.jump.with(x.flight.arc)
	}
	return err
}
