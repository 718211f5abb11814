package hunt

import (
	"cmp"
	"context"
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/plane"
)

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
	down, rise, run := float64(x.gait.jump.down), x.gait.jump.rise/x.pitch(), way*m.pace*x.gait.speed*x.gait.jump.frames/x.pitch()
	at, fall := from.middle(1), 0.0
	if m.jumps {
		fall = -2 * rise
	} else {
		at.X += way // off the edge
	}
	for time := 0.0; time < longest; {
		tick := min(longestTick, 1/max(math.Abs(fall), math.Abs(run)))
		if ahead := at.Add(plane.XY(run*tick, 0)); time >= m.from && time < m.until && x.terrain.at(cellOf(ahead, 1)) < tight {
			at = ahead
		}
		if c := cellOf(at, 1); fall >= 0 && x.isFoothold(c) {
			return c, true
		}
		if ahead := at.Add(plane.XY(0, down*(fall+rise*tick)*tick)); x.terrain.at(cellOf(ahead, 1)) < tight {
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
	for done < len(steps)-1 {
		next := done + 1
		if s := steps[next]; s.leap != nil {
			aim := s.cell
			// It is safer to land a little way in from the edge.
			if beyond := (cell{s.x + cmp.Compare(s.x, s.from.x), s.y}); x.isFoothold(beyond) {
				aim = beyond
			}
			err = x.leap(ctx, s.leap, func() float64 { return aim.middle(x.pitch()).X })
		} else {
			const mostSteps = 8 // so that a failure is blamed on the right ones
			for next+1 < len(steps) && next-done < mostSteps && steps[next+1].leap == nil {
				next++
			}
			err = x.walkTo(ctx, steps[next].middle(x.pitch()).X)
		}
		if err != nil || x.body.Middle().Sub(steps[next].middle(x.pitch())).Len() > slackSides*x.player.side {
			break
		}
		done = next
	}
	return done, err
}

// running holds the keys that go one way along x, if any, and perhaps the jump.
func (x *explorer) running(way float64, jumping bool) target.Input {
	if jumping {
		return x.steering(plane.XY(way, 0), x.gait.jump.key)
	}
	return x.steering(plane.XY(way, 0), key{})
}

// walkTo never turns back, and gives up if it is stopped.
func (x *explorer) walkTo(ctx context.Context, goal float64) (err error) {
	way := math.Copysign(1, goal-x.body.Middle().X)
	for stalls := 0; err == nil && stalls < 2; {
		left := (goal - x.body.Middle().X) * way
		if left < x.gait.speed/2 {
			break
		}
		err = x.move(ctx, x.running(way, false), min(max(x.framesFor(left), 1), longestMove))
		if err == nil && (goal-x.body.Middle().X)*way >= left-x.gait.speed/4 {
			stalls++
		}
	}
	return err
}

// leap makes a manoeuvre, steering in the air for a goal along x, until the player has landed.
func (x *explorer) leap(ctx context.Context, m *manoeuvre, goal func() float64) error {
	const longest, leadFrames = 180, 2
	top := x.gait.jump.frames
	if m.jumps && x.gait.jump.key.isIn(x.driver.path.held()) {
		if err := x.move(ctx, x.running(0, false), leadFrames); err != nil {
			return err
		}
	}
	x.flight = flight{fromY: x.body.Middle().Y, down: x.gait.jump.down}
	for left := false; x.flight.age < longest; {
		off := goal() - x.body.Middle().X - leadFrames*x.body.Travel().X
		// One that has yet to leave its floor keeps going.
		isOverGoal := math.Abs(off) < x.pitch()/2 && (left || m.jumps)
		if x.flight.age < m.from*top || isOverGoal {
			off = 0
		} else if !left && !m.jumps {
			off = goal() - x.body.Middle().X
		}
		if err := x.move(ctx, x.running(off, m.jumps && x.flight.age <= top), shortestHold); err != nil {
			return err
		}
		hasLanded := left && x.body.Travel().Y*float64(x.gait.jump.down) >= 0
		if !x.isOnFoot() {
			left = true
		} else if hasLanded || x.flight.age > 2*top {
			break
		}
	}
	if m.jumps && x.flight.rise > x.gait.jump.rise/4 {
		x.gait.jump = x.gait.jump.with(x.flight.arc)
	}
	return nil
}
