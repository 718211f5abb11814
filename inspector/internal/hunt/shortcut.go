package hunt

import (
	"context"
	"errors"
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
)

const (
	// shortcutFrames is the least that a shortcut must be able to save, to be worth a run.
	shortcutFrames = 500
	// runUpFrames is how much of what led up to a bug a shortcut plays as it was, at the least and at the most.
	runUpFrames, longestRunUp = 30, 150
)

// shortcut goes straight to where the player was just before a bug, and plays the same inputs from there.
// Where a bug is in the level and not in the timing, this one run saves more than dozens of cuts would.
func (h *Hunt) shortcut(ctx context.Context, b *bug) error {
	from := h.entranceTo(b.Room)
	if from == nil || b.hasTriedShortcut || b.Finding.Check == Crash || b.Finding.Pos.Frame-from.path.length() < shortcutFrames {
		return nil
	}
	b.hasTriedShortcut = true
	x := h.newExplorer(MostJobs)
	x.gait = h.explorers[0].gait
	x.driver.mustReplay, x.driver.isOffBudget = true, true
	defer x.driver.close()
	frame, at, found := x.runUpOf(b)
	if !found {
		return nil
	}
	err := x.travel(ctx, from, at, frame-shortcutFrames/2)
	if err == nil {
		inputs := b.inputs.since(nil)
		err = x.driver.replay(ctx, inputs[frame:min(int64(len(inputs)), b.Finding.Pos.Frame+episodeFrames)])
	}
	if errors.Is(err, errTripOver) || errors.Is(err, errInterrupted) || target.Ended(err) {
		return nil
	}
	if err != nil {
		return err
	}
	x.driver.close()
	return h.reportIfShown(ctx, b, x.driver.buffer, func(b *Bug) { b.Unconfirmed = false })
}

// entranceTo returns the quickest way into the room of a number, or nil.
func (h *Hunt) entranceTo(number int) (quickest *spot) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.atlas == nil {
		return nil
	}
	if h.atlas.entry.room.number == number {
		return h.atlas.entry
	}
	for _, p := range h.atlas.reached {
		if s := p.quickest; s != nil && p.room.number == number && (quickest == nil || s.path.length() < quickest.path.length()) {
			quickest = s
		}
	}
	return quickest
}

// runUpOf returns the frame at which the run-up to a bug begins, and where the player then was: on the ground, if it jumps.
// It finds none if the bug was far from the player.
func (x *explorer) runUpOf(b *bug) (frame int64, at plane.Vec, found bool) {
	for frame = b.Finding.Pos.Frame - runUpFrames; frame > b.Finding.Pos.Frame-longestRunUp; frame -= shortestHold {
		c, err := x.open(snapshot{b.played, frame})
		if err != nil {
			break
		}
		w := world.Open(c)
		w.CatchUp()
		me := x.player.in(w, x.player.id)
		if me == nil {
			break
		}
		if !x.gait.jump.known() || me.Travel().Y == 0 {
			at = bodyOf(w, me).Middle()
			return frame, at, !b.Placed || at.Sub(b.At).Len() < chaseSides*x.player.side
		}
	}
	return 0, at, false
}

// travel starts from a spot and goes to a point, pressing no actions that it need not. It gives up at a frame.
func (x *explorer) travel(ctx context.Context, from *spot, goal plane.Vec, lastFrame int64) error {
	const mostRoutes = 4
	if err := x.driver.returnTo(ctx, from.path); err != nil {
		return err
	}
	x.trip = trip{world: world.Open(x.driver.cursor), room: from.room, gone: from.gone, endAt: lastFrame, outsideAt: math.MaxInt64}
	x.world.CatchUp()
	x.takeControl()
	clear(x.keypad.odds)
	if x.me == nil || len(x.keypad.steers) == 0 {
		return errInterrupted
	}
	for range mostRoutes {
		if err := x.land(ctx); err != nil {
			return err
		}
		if goal.Sub(x.body.Middle()).Len() < x.player.side {
			return x.closeIn(ctx, goal)
		}
		if _, err := x.follow(ctx, x.routeToPoint(goal)); err != nil {
			return err
		}
	}
	return errTripOver
}

// closeIn makes up the last few pixels, along one axis and then the other.
func (x *explorer) closeIn(ctx context.Context, goal plane.Vec) error {
	for _, axis := range [...]plane.Vec{{X: 1}, {Y: 1}} {
		left := goal.Sub(x.body.Middle()).Dot(axis)
		if err := x.hold(ctx, x.steering(axis.Scale(left), key{}), x.framesFor(math.Abs(left))); err != nil {
			return err
		}
	}
	return nil
}
