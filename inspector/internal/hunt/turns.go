package hunt

import (
	"context"
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

// In a turn one key is down for downFrames, and up for upFrames, to see what answers to it.
const (
	downFrames, upFrames = 8, 6
	turnFrames           = downFrames + upFrames
)

// A turn is how each entity moved while a key was pressed and let go, so many times.
type turn struct {
	presses int
	motions map[*world.Entity]*motion
}

// A motion is how far an entity went in the frame before a turn, and in each frame of it.
type motion [1 + turnFrames]plane.Vec

// playTurn presses a key once or twice. Twice undoes a pause or a map, and once is what a menu needs. The zero key is no input.
func (x *explorer) playTurn(ctx context.Context, k key, presses int, eachFrame func()) (turn, error) {
	t, frame := turn{presses, map[*world.Entity]*motion{}}, 0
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
	for range presses {
		if err := x.advance(ctx, input, downFrames/presses, afterFrame); err != nil {
			return t, err
		}
		if err := x.advance(ctx, target.Input{}, upFrames/presses, afterFrame); err != nil {
			return t, err
		}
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
	// One that steps from square to square has no speed to go by.
	if m.framesMoved() <= t.presses && m[0].IsZero() {
		return signsOf(t.travelOf(e), plane.Vec{})
	}
	// The mean of two frames evens out positions that are rounded to pixels.
	speedAt := func(frame int) plane.Vec { return m[frame].Add(m[max(frame-1, 0)]).Scale(0.5) }
	var gain, fastest plane.Vec
	for start := 0; start < turnFrames; start += turnFrames / t.presses {
		release, end := start+downFrames/t.presses, start+turnFrames/t.presses
		gain = gain.Add(speedAt(release).Sub(speedAt(start)).Scale(1.0 / downFrames))
		gain = gain.Sub(speedAt(end).Sub(speedAt(release)).Scale(1.0 / upFrames))
	}
	for _, travel := range m {
		fastest = plane.XY(max(fastest.X, math.Abs(travel.X)), max(fastest.Y, math.Abs(travel.Y)))
	}
	// Friction alone gains up to about so much of a body's speed, and rounding the rest of its speed along the other axis.
	const friction, rounding = 0.07, 0.01
	return signsOf(gain, fastest.Scale(friction).Add(plane.XY(fastest.Y, fastest.X).Scale(rounding)))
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
