package hunt

import (
	"context"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/plane"
)

// How long inputs are held, in frames. The least is about as fast as a person can tap, and
// keeps the hand from shaking the player in a way that would pass for the game's own jitter.
const (
	shortestHold = 5
	// longestMove cuts up a long hold, so that the atlas gets spots all along it.
	longestMove = 12
	// An action, such as a jump, is held for up to this long.
	longestAction = 30
)

// urges are the chances that a hand gives an action of being pressed at each move. Many hands never
// press a given one, since firing all the time would clear the level of the bodies to run into.
var urges = [...]float64{0, 0, 0, 0.1, 0.3, 0.7}

// helpfulUrge is the chance for an action that leads the right way, as a jump does to a ledge.
const helpfulUrge = 0.7

// A hand works the keys as a person would.
type hand struct {
	pad
	urge map[key]float64
	// releaseAt has the actions that are down, each with the frame at which it is let go.
	releaseAt map[key]int64
	// until is the frame at which other urges take over.
	until int64
}

func (x *explorer) takeUpHand() {
	const lasts = 400
	x.mu.Lock()
	x.hand = hand{x.answers.pad(), map[key]float64{}, map[key]int64{}, x.seat.path.length() + lasts}
	x.mu.Unlock()
	for k, way := range x.hand.way {
		if x.jump.known() && way.X == 0 {
			delete(x.hand.steers, k)
		}
	}
	choices := urges[:]
	if len(x.hand.steers) == 0 || x.options.blind {
		choices = urges[len(urges)-3:] // actions are all that there is
	}
	for _, k := range x.keys {
		x.hand.urge[k] = choices[x.random.IntN(len(choices))]
	}
}

// inputTowards steers in a direction, and presses actions by chance. With intent it favours those that lead that way.
func (x *explorer) inputTowards(direction plane.Vec, intent bool, tilt float64) target.Input {
	h, now := &x.hand, x.seat.path.length()
	return inputOf(x.keys, func(k key) bool {
		if h.steers[k] {
			return h.leads(k, direction)
		}
		if at, down := h.releaseAt[k]; down {
			if now >= at {
				delete(h.releaseAt, k)
			}
			return now < at
		}
		urge := h.urge[k]
		if intent && h.leads(k, direction) {
			urge = helpfulUrge
		}
		if x.random.Float64() >= urge {
			return false
		}
		h.releaseAt[k] = now + 1 + x.random.Int64N(longestAction)
		return true
	}, tilt)
}

// pressSomething makes the hand keen on one of its actions, which may be what clears the way.
func (x *explorer) pressSomething() {
	if actions := slices.DeleteFunc(slices.Clone(x.keys), func(k key) bool { return x.hand.steers[k] }); len(actions) > 0 {
		x.hand.urge[actions[x.random.IntN(len(actions))]] = helpfulUrge
	}
}

// head makes one move in a direction.
func (x *explorer) head(ctx context.Context, direction plane.Vec, frames int) error {
	return x.move(ctx, x.inputTowards(direction, true, 1), min(max(frames, shortestHold), longestMove))
}

// keepHeading goes one way for about so many frames.
func (x *explorer) keepHeading(ctx context.Context, direction plane.Vec, frames int) (err error) {
	for end := x.seat.path.length() + int64(frames); err == nil && x.seat.path.length() < end; {
		err = x.head(ctx, direction, x.between(shortestHold, longestMove))
	}
	return err
}

func (x *explorer) between(least, most int) int { return least + x.random.IntN(most-least+1) }
