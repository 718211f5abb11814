package hunt

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
)

const (
	// shortcutFrames is the least that a shortcut must be able to save, to be worth a run.
	shortcutFrames = 500
	// runUpFrames is how much of what led up to a bug a shortcut plays as it was, at the least and at the most.
	runUpFrames, longestRunUp = 30, 240
	// restFrames is how long an action, such as a dash or a swing, is taken to have an effect on the next.
	restFrames = 30
)

// A runUp is a moment a little before a bug, from which the same inputs may lead to it again.
type runUp struct {
	frame int64
	// at is where the player was.
	at plane.Vec
}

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
	inputs := b.inputs.since(nil)
	runUps := x.runUpsOf(b, inputs)
	if len(runUps) == 0 {
		return nil
	}
	err := x.setOut(ctx, from, runUps[0].frame-shortcutFrames/2)
	// One that fails leaves the player near the next, so they are all tried in the one run.
	isShown := false
	for _, r := range runUps {
		if err == nil && !isShown {
			isShown, err = x.tryRunUp(ctx, b, inputs, r)
		}
	}
	if errors.Is(err, errTripOver) || errors.Is(err, errInterrupted) || target.Ended(err) {
		return nil
	}
	return err
}

// tryRunUp gives the bug this run if it comes again.
func (x *explorer) tryRunUp(ctx context.Context, b *bug, inputs []target.Input, r runUp) (isShown bool, err error) {
	if err := x.travel(ctx, r.at); err != nil {
		return false, err
	}
	// The inputs go on a little past the finding, as a check may need that to tell it.
	last := min(int64(len(inputs)), b.Finding.Pos.Frame+episodeFrames, max(b.Finding.Until, b.Finding.Pos.Frame)+settleFrames)
	var strokes []stroke
	for _, input := range inputs[r.frame:last] {
		strokes = append(strokes, stroke{input, 1})
	}
	if err := x.advanceThrough(ctx, strokes, nil, nil); err != nil {
		return false, err
	}
	return x.reportIfShown(ctx, b, &buffer{data: x.driver.buffer.bytes()}, func(b *Bug) { b.Unconfirmed = false })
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

// runUpsOf lists the latest moment at which the player had left its actions alone for a while, since what
// they leave behind is not rebuilt, and the latest of all. In both it is on the ground, if it jumps.
func (x *explorer) runUpsOf(b *bug, inputs []target.Input) (runUps []runUp) {
	x.mu.Lock()
	steers := x.responses.scheme().steers
	x.mu.Unlock()
	acts := func(input target.Input) bool {
		return slices.ContainsFunc(input.Hold, func(name string) bool { return !steers[key{name: name}] })
	}
	for frame := b.Finding.Pos.Frame - runUpFrames; frame > b.Finding.Pos.Frame-longestRunUp; frame -= shortestHold {
		isRested := !slices.ContainsFunc(inputs[frame-restFrames:frame], acts)
		if len(runUps) > 0 && !isRested {
			continue
		}
		at, isSteady, found := x.playerAt(snapshot{b.played, frame})
		if !found || (b.Placed && at.Sub(b.At).Len() >= chaseSides*x.player.side) {
			break
		}
		if !isSteady {
			continue
		}
		runUps = slices.Insert(runUps, 0, runUp{frame, at})
		if isRested {
			break
		}
	}
	return runUps
}

// playerAt returns where the player was. It was steady unless it was in the middle of a jump or a fall.
func (x *explorer) playerAt(s snapshot) (at plane.Vec, isSteady, found bool) {
	c, err := x.open(s)
	if err != nil {
		return at, false, false
	}
	w := world.Open(c)
	w.CatchUp()
	me := x.player.in(w, x.player.id)
	if me == nil {
		return at, false, false
	}
	return bodyOf(w, me).Middle(), !x.gait.jump.known() || me.Travel().Y == 0, true
}

// setOut begins a trip from a spot, on which no action is pressed that need not be. It gives up at a frame.
func (x *explorer) setOut(ctx context.Context, from *spot, lastFrame int64) error {
	if err := x.driver.returnTo(ctx, from.path); err != nil {
		return err
	}
	x.trip = trip{world: world.Open(x.driver.cursor), room: from.room, gone: from.gone, endAt: lastFrame, outsideAt: math.MaxInt64}
	x.world.CatchUp()
	x.takeControl()
	clear(x.keypad.odds)
	return nil
}

// travel goes to a point.
func (x *explorer) travel(ctx context.Context, goal plane.Vec) error {
	const mostRoutes = 4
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

// closeIn makes up the last few pixels, along one axis and then the other. It looks again, as the speed is only an estimate.
func (x *explorer) closeIn(ctx context.Context, goal plane.Vec) error {
	for _, axis := range [...]plane.Vec{{X: 1}, {Y: 1}, {X: 1}, {Y: 1}} {
		left := goal.Sub(x.body.Middle()).Dot(axis)
		if err := x.hold(ctx, x.steering(axis.Scale(left), key{}), x.framesFor(math.Abs(left)+x.gait.speed/2)); err != nil {
			return err
		}
	}
	return nil
}
