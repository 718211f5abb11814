package hunt

import (
	"context"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/plane"
)

// How long inputs are held, in frames. The least is about as fast as a person can tap, and
// keeps the hunt from shaking the player in a way that would pass for the game's own jitter.
const (
	shortestHold = 5
	// longestMove cuts up a long hold, so that the atlas gets spots all along it.
	longestMove = 12
	// An action, such as a jump, is held for up to this long.
	longestAction = 30
	// oddsFrames is how long the actions keep their odds.
	oddsFrames = 400
)

// pressOdds are the odds that an action may be given of being pressed at each move. Half of the time it is
// not pressed at all, since firing without end would clear the level of the bodies to run into.
var pressOdds = [...]float64{0, 0, 0, 0.1, 0.3, 0.7}

const (
	// eagerOdds are those of an action that leads the right way, as a jump does to a ledge.
	eagerOdds = 0.7
	// idleFactor lowers the odds of a key that has done nothing so far. It may yet climb a ladder or open a door.
	idleFactor = 0.3
)

// A keypad works the keys as a person would.
type keypad struct {
	scheme
	odds map[key]float64
	// releaseAt has the actions that are down, each with the frame at which it is let go.
	releaseAt map[key]int64
	// until is the frame at which the odds are drawn again.
	until int64
}

// steersBothWays reports whether the player can be steered along y as well as x.
func (p *keypad) steersBothWays() bool {
	return p.steersAlong(plane.XY(1, 0)) && p.steersAlong(plane.XY(0, 1))
}

// resetKeypad takes in what has been learnt of the keys, and draws new odds for the actions.
func (x *explorer) resetKeypad() {
	x.mu.Lock()
	x.keypad = keypad{x.responses.scheme(), map[key]float64{}, map[key]int64{}, x.now() + oddsFrames}
	x.mu.Unlock()
	for k, way := range x.keypad.way {
		notes := x.notes(k)
		if notes.disrupts() || (x.gait.jump.known() && way.X == 0) {
			delete(x.keypad.steers, k)
		} else if x.gait.jump.known() && x.keypad.steers[k] {
			x.keypad.way[k] = plane.XY(way.X, 0).Unit()
		}
	}
	x.keys = slices.DeleteFunc(x.allKeys(), func(k key) bool {
		notes := x.notes(k)
		return !x.isForMoving(k) && (notes.tests == 0 || notes.disrupts())
	})
	if x.gait.usesCompass() {
		x.fitCompass()
	}
	if len(x.keys) == 0 {
		x.keys = x.allKeys() // in a game of one button, that also starts it again
	}
	choices := pressOdds[:]
	if len(x.keypad.steers) == 0 {
		choices = pressOdds[len(pressOdds)/2:] // actions are all that there is
	}
	for _, k := range x.keys {
		x.keypad.odds[k] = choices[x.random.IntN(len(choices))]
		if _, moves := x.keypad.way[k]; !moves && !x.notes(k).hasEffect && len(x.keypad.steers) > 0 {
			x.keypad.odds[k] *= idleFactor
		}
	}
}

func (x *explorer) isForMoving(k key) bool {
	return x.keypad.steers[k] || (x.gait.jump.known() && k == x.gait.jump.key)
}

// actions lists the keys in use that do not steer.
func (x *explorer) actions() []key {
	return slices.DeleteFunc(slices.Clone(x.keys), func(k key) bool { return x.keypad.steers[k] })
}

// steering holds the keys that go in a direction, and an action unless that is the zero key.
func (x *explorer) steering(direction plane.Vec, action key) target.Input {
	return inputOf(x.keys, func(k key) bool { return k == action || (x.keypad.steers[k] && x.keypad.leads(k, direction)) }, 1)
}

// inputTowards steers in a direction after a frame, and presses actions at random. With intent it favours those that lead that way.
func (x *explorer) inputTowards(now int64, direction plane.Vec, intent bool, tilt float64) target.Input {
	pad := &x.keypad
	return inputOf(x.keys, func(k key) bool {
		if pad.steers[k] {
			return pad.leads(k, direction)
		}
		if at, down := pad.releaseAt[k]; down {
			if now >= at {
				delete(pad.releaseAt, k)
			}
			return now < at
		}
		odds := pad.odds[k]
		if intent && pad.leads(k, direction) {
			odds = eagerOdds
		}
		if x.random.Float64() >= odds {
			return false
		}
		pad.releaseAt[k] = now + 1 + x.random.Int64N(longestAction)
		return true
	}, tilt)
}

// favourAnAction raises the odds of one, which may be what clears the way.
func (x *explorer) favourAnAction() {
	if actions := x.actions(); len(actions) > 0 {
		x.keypad.odds[actions[x.random.IntN(len(actions))]] = eagerOdds
	}
}

// head makes one move in a direction.
func (x *explorer) head(ctx context.Context, direction plane.Vec, frames int) error {
	s := x.heading(x.now(), direction, frames)
	return x.move(ctx, s.input, s.frames)
}

// heading is a move in a direction, after a frame, for as near to so many frames as a move can last.
func (x *explorer) heading(now int64, direction plane.Vec, frames int) stroke {
	return stroke{x.inputTowards(now, direction, true, 1), min(max(frames, shortestHold), longestMove)}
}

// travelUnder estimates how far a move takes the player, if nothing is in the way.
func (x *explorer) travelUnder(s stroke) plane.Vec {
	var way plane.Vec
	for _, k := range x.keys {
		if x.keypad.steers[k] && k.isIn(s.input) {
			way = way.Add(x.keypad.way[k])
		}
	}
	return way.Unit().Scale(x.gait.speed * float64(s.frames))
}
