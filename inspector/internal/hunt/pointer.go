package hunt

import (
	"context"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/plane"
)

func (k key) isPointer() bool { return k.name == pointerX || k.name == pointerY }

// noteFollowsPointer is for a player that has moved because the pointer did. It is steered by that, unless keys steer it.
func (x *explorer) noteFollowsPointer() {
	for k := range x.keypad.steers {
		if !k.isPointer() {
			return
		}
	}
	x.gait.followsPointer = true
	x.resetKeypad()
}

// glidePointer plays an input while moving the pointer in a direction, at the pace of a hand. With no direction the pointer stays where it is.
func (x *explorer) glidePointer(ctx context.Context, input target.Input, direction plane.Vec, frames int) error {
	// At this pace the pointer crosses the screen in about three seconds.
	const pace, stepFrames = 0.01, 2
	for ; frames > 0; frames -= stepFrames {
		was, by := x.driver.path.held().Axes, direction.Unit().Scale(pace*stepFrames)
		input = input.WithAxis(pointerX, min(max(was[pointerX]+by.X, -1), 1)).WithAxis(pointerY, min(max(was[pointerY]+by.Y, -1), 1))
		if err := x.advance(ctx, input, min(frames, stepFrames), nil); err != nil {
			return err
		}
	}
	return nil
}
