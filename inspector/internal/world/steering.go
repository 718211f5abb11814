package world

import (
	"math"
	"slices"
)

// steering remembers the player's input, to tell which body it moves.
type steering struct {
	// frames holds the input of this frame and of the three before it, latest first.
	frames [4][]Input
	// turns holds how it changed in this frame and in the one before.
	turns []inputTurn
}

// An inputTurn is one frame's change in one input.
type inputTurn struct {
	// way is the unit direction of the change, if the input has one.
	way Vec
	// tilted is the change of an axis, and lastTilted its change a frame earlier.
	tilted, lastTilted float64
}

// ObserveInput must be called at the end of every frame, before FollowsInput.
func (w *World) ObserveInput() {
	s := &w.steering
	now := s.frames[0]
	if w.InputChanged == w.Tick || now == nil {
		now = append([]Input{}, w.Inputs()...)
	}
	copy(s.frames[1:], s.frames[:])
	s.frames[0], s.turns = now, s.turns[:0]
	for lag := range 2 {
		s.addTurns(s.frames[lag], s.frames[lag+1], s.frames[lag+2])
	}
}

func (s *steering) addTurns(now, before, earlier []Input) {
	for _, inputs := range [...][]Input{now, before} {
		for _, in := range inputs {
			turn := inputTurn{
				way:        wayIn(now, in.Name).Sub(wayIn(before, in.Name)).Unit(),
				tilted:     tiltOf(now, in.Name) - tiltOf(before, in.Name),
				lastTilted: tiltOf(before, in.Name) - tiltOf(earlier, in.Name),
			}
			if !turn.way.IsZero() || turn.tilted != 0 {
				s.turns = append(s.turns, turn)
			}
		}
	}
}

// FollowsInput reports whether the input is seen to steer a change in how a body goes, at once or a frame late.
// The change and the one before it may be of its travel or of its velocity.
func (w *World) FollowsInput(change, lastChange Vec) bool {
	return slices.ContainsFunc(w.steering.turns, func(turn inputTurn) bool {
		return turn.way.Dot(change.Unit()) > Facing || isInProportion(change, lastChange, turn.tilted, turn.lastTilted)
	})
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
