package hunt

import (
	"context"
	"math"

	"github.com/hitstop-go/hitstop/internal/plane"
)

// stepsInMove is the most of a route that one move may cover.
const stepsInMove = 16

// glide steers from cell to cell, and returns the last step that it reached.
func (x *explorer) glide(ctx context.Context, steps []*step) (done int, err error) {
	mostMoves := 1
	// There is no telling where a player who falls will be.
	if x.playsMovesTogether() && !x.gait.jump.known() {
		mostMoves = mostMovesAhead
	}
	stepAt := func(at plane.Vec) int {
		return done + x.nearestStep(steps[done:min(done+mostMoves*stepsInMove, len(steps))], at)
	}
	for stalls := 0; err == nil && stalls < mostStalls; {
		at, before := x.body.Middle(), done
		done = stepAt(at)
		if done == len(steps)-1 && stalls+done > 0 {
			break
		}
		stalls++
		if done > before {
			stalls = 0
		}
		if stalls <= 1 && x.stillFrames <= longestMove {
			err = x.moves(ctx, x.planGlide(steps[done:], at, mostMoves))
			continue
		}
		// It is caught on a corner or held up by a body, so try a little to one side, and an action.
		direction := x.aimAlong(steps[done:], at).Turned(plane.Direction((x.random.Float64() - 0.5) * math.Pi))
		x.favourAnAction()
		err = x.head(ctx, direction, x.framesFor(direction.Len()))
	}
	// The moves before the one that went wrong are not to blame.
	if err != nil {
		done = stepAt(x.movedFrom)
	}
	return done, err
}

// planGlide returns up to so many moves along a route, each from where the player should be by then.
func (x *explorer) planGlide(steps []*step, at plane.Vec, mostMoves int) (strokes []stroke) {
	for {
		direction := x.aimAlong(steps, at)
		s := x.heading(x.now()+int64(framesOf(strokes)), direction, x.framesFor(direction.Len()))
		strokes = append(strokes, s)
		at = at.Add(x.travelUnder(s))
		steps = steps[x.nearestStep(steps[:min(stepsInMove, len(steps))], at):]
		if len(strokes) == mostMoves || len(steps) == 1 {
			return strokes
		}
	}
}

func (x *explorer) nearestStep(steps []*step, at plane.Vec) (nearest int) {
	distance := func(i int) float64 { return steps[i].middle(x.pitch()).Sub(at).Len() }
	for i := range steps {
		if distance(i) < distance(nearest) {
			nearest = i
		}
	}
	return nearest
}

// aimAlong returns the way from a point to a little further along a route, and on a straight further still.
func (x *explorer) aimAlong(steps []*step, at plane.Vec) plane.Vec {
	aim := min(lookAhead, len(steps)-1)
	for aim+1 < min(stepsInMove, len(steps)) && (steps[aim+1].x == steps[0].x || steps[aim+1].y == steps[0].y) {
		aim++
	}
	return steps[aim].middle(x.pitch()).Sub(at)
}
