package world

import (
	"math"
	"slices"
)

// steering remembers the player's input, to tell which body it moves.
type steering struct {
	// frames holds the input of this frame and of the three before it, latest first.
	frames [4][]Input
}

// ObserveInput must be called at the end of every frame, before FollowsInput.
func (w *World) ObserveInput() {
	frames := &w.steering.frames
	now := frames[0]
	if w.InputChanged == w.Tick || now == nil {
		now = append([]Input{}, w.Inputs()...)
	}
	copy(frames[1:], frames[:])
	frames[0] = now
}

// FollowsInput reports whether the input is seen to steer a change in how a body goes, at once or a frame late.
// The change and the one before it may be of its travel or of its velocity.
func (w *World) FollowsInput(change, lastChange Vec) bool {
	frames := &w.steering.frames
	for lag := range 2 {
		now, before, earlier := frames[lag], frames[lag+1], frames[min(lag+2, len(frames)-1)]
		for _, in := range slices.Concat(now, before) {
			tilted := tiltOf(now, in.Name) - tiltOf(before, in.Name)
			lastTilted := tiltOf(before, in.Name) - tiltOf(earlier, in.Name)
			turned := wayIn(now, in.Name).Sub(wayIn(before, in.Name))
			if turned.Unit().Dot(change.Unit()) > Facing || isInProportion(change, lastChange, tilted, lastTilted) {
				return true
			}
		}
	}
	return false
}

func tiltOf(inputs []Input, name string) float64 {
	if i := slices.IndexFunc(inputs, func(in Input) bool { return in.Name == name }); i >= 0 {
		return inputs[i].Tilt
	}
	return 0
}

func wayIn(inputs []Input, name string) Vec {
	if i := slices.IndexFunc(inputs, func(in Input) bool { return in.Name == name }); i >= 0 {
		return inputs[i].Way
	}
	return Vec{}
}

// isInProportion reports whether two changes of a body are the same multiple of two changes of an input, as with a paddle that follows the mouse.
func isInProportion(change, lastChange Vec, tilted, lastTilted float64) bool {
	if math.Abs(tilted) == 0 || math.Abs(lastTilted) == 0 {
		return false
	}
	return Resembles(change, lastChange.Scale(tilted/lastTilted), 0)
}
