package hunt

import (
	"context"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

// In a turn one key is down for downFrames, and up for upFrames, to see what answers to it.
// Both are well over the two frames by which a physics engine may lag.
const (
	downFrames, upFrames = 7, 5
	turnFrames           = downFrames + upFrames
)

// A turn is how each entity moved while a key was pressed and let go.
type turn struct {
	motions map[*world.Entity]*motion
}

// A motion is how far an entity went in the frame before a turn, and in each frame of it.
type motion [1 + turnFrames]plane.Vec

// playTurn presses a key, and then perhaps taps it again, which undoes a pause or a map. The zero key is no input.
func (x *explorer) playTurn(ctx context.Context, k key, tapsAgain bool, eachFrame func()) (turn, error) {
	t, frame := turn{map[*world.Entity]*motion{}}, 0
	watch := func() {
		for _, e := range x.world.Moved {
			if e.Travel().IsZero() || e.Born == x.world.Tick || frame > turnFrames {
				continue
			}
			if t.motions[e] == nil {
				t.motions[e] = new(motion)
			}
			t.motions[e][frame] = e.Travel()
		}
		frame++
	}
	watch()
	var input target.Input
	if k != (key{}) {
		input = k.alone()
	}
	afterFrame := func() {
		watch()
		eachFrame()
	}
	const tapFrames = 2
	strokes := []stroke{{input, downFrames}, {frames: upFrames}}
	if tapsAgain && len(input.Hold) > 0 {
		strokes = append(strokes, stroke{input, tapFrames}, stroke{frames: releaseFrames})
	}
	if err := x.advanceThrough(ctx, strokes, afterFrame, nil); err != nil {
		return t, err
	}
	t.dropRebuilds()
	return t, nil
}

// framesMoved counts those of the turn itself.
func (m *motion) framesMoved() (frames int) {
	for _, travel := range m[1:] {
		if !travel.IsZero() {
			frames++
		}
	}
	return frames
}

// travelOf is how far an entity went in the whole turn.
func (t turn) travelOf(e *world.Entity) (sum plane.Vec) {
	if m := t.motions[e]; m != nil {
		for _, travel := range m[1:] {
			sum = sum.Add(travel)
		}
	}
	return sum
}

// dropRebuilds forgets single jumps that many entities made together. That is a level being dealt again, whose walls would seem to obey the key.
func (t turn) dropRebuilds() {
	const mostJumpers = 3
	var jumpers []*world.Entity
	wholes := map[value.ID]bool{}
	for e, m := range t.motions {
		switch m.framesMoved() {
		case 0:
			delete(t.motions, e)
		case 1:
			jumpers = append(jumpers, e)
			wholes[e.Whole()] = true
		}
	}
	if len(wholes) > mostJumpers {
		for _, e := range jumpers {
			delete(t.motions, e)
		}
	}
}

// answerOf is the direction in which an entity sped up more while the key was down than while it was up, or zero.
// So one that coasts, falls or patrols gives no answer, and one with momentum gives it at once.
func (t turn) answerOf(e *world.Entity) plane.Vec {
	m := t.motions[e]
	if m == nil {
		return plane.Vec{}
	}
	// One that steps from square to square, or is put where the pointer is and back, has no speed to go by.
	// A shorter step is a sprite that has turned round.
	if m.framesMoved() <= 2 && m[0].IsZero() {
		var least plane.Vec
		if e.Collider != nil {
			least = plane.XY(e.Side/2, e.Side/2)
		}
		return signsOf(m[slices.IndexFunc(m[:], func(travel plane.Vec) bool { return !travel.IsZero() })], least)
	}
	// The mean of two frames evens out positions that are rounded to pixels.
	speedAt := func(frame int) plane.Vec { return m[frame].Add(m[frame-1]).Scale(0.5) }
	whileDown := speedAt(downFrames).Sub(m[0]).Scale(1 / (downFrames - 0.5))
	whileUp := speedAt(turnFrames).Sub(speedAt(downFrames)).Scale(1.0 / upFrames)
	var fastest plane.Vec
	for _, travel := range m {
		fastest = plane.XY(max(fastest.X, math.Abs(travel.X)), max(fastest.Y, math.Abs(travel.Y)))
	}
	// Friction alone gains up to about so much of a body's speed, and rounding the rest of its speed along the other axis.
	const friction, rounding = 0.07, 0.01
	return signsOf(whileDown.Sub(whileUp), fastest.Scale(friction).Add(plane.XY(fastest.Y, fastest.X).Scale(rounding)))
}

// signsOf judges each axis by itself, so that a landing does not drown a step to the side.
func signsOf(v, least plane.Vec) plane.Vec {
	sign := func(x, least float64) float64 {
		if math.Abs(x) > least {
			return math.Copysign(1, x)
		}
		return 0
	}
	return plane.XY(sign(v.X, least.X), sign(v.Y, least.Y)).Unit()
}
