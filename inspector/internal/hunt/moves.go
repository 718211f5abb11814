package hunt

import (
	"cmp"
	"context"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// mostMovesAhead bounds the moves that are played before any is looked at, and so the frames that follow a death unseen.
const mostMovesAhead = 5

// advance holds an input, and reads what came of it. It calls eachFrame, unless that is nil.
func (x *explorer) advance(ctx context.Context, input target.Input, frames int, eachFrame func()) error {
	return x.advanceThrough(ctx, []stroke{{input, frames}}, eachFrame, nil)
}

// advanceThrough plays strokes in one exchange with the game, and then reads them one by one, with the path at the end
// of each. It calls afterStroke, unless that is nil. Once that has failed, the rest are only read.
func (x *explorer) advanceThrough(ctx context.Context, strokes []stroke, eachFrame func(), afterStroke func(stroke) error) error {
	played, err := x.driver.hold(ctx, strokes, func() error { return x.readAlong(ctx, framesOf(strokes)) })
	if err == nil && target.Distrust(x.driver.run) != nil {
		err = errTripOver // the game has crashed, and played on
	}
	for i, s := range played {
		x.countPresses(s.input)
		x.driver.path = x.driver.path.then(s.input, s.frames)
		if i < len(played)-1 {
			x.watchUpTo(x.now(), eachFrame)
		} else {
			x.watchUpTo(tape.MaxFrame, eachFrame)
		}
		err = cmp.Or(x.driver.cursor.Err(), err)
		if err == nil && afterStroke != nil {
			err = afterStroke(s)
		}
	}
	return err
}

// watchUpTo moves the world on to the end of a frame, or of the recording.
func (x *explorer) watchUpTo(last int64, eachFrame func()) {
	for c := x.driver.cursor; c.Next(); {
		x.world.Advance()
		if !c.EndsFrame() {
			continue
		}
		if x.player != nil {
			x.watchFrame()
		}
		if eachFrame != nil {
			eachFrame()
		}
		if c.Pos().Frame >= last {
			return
		}
	}
}

// move is one step of a tactic. It puts the moment that it ends at into the atlas.
func (x *explorer) move(ctx context.Context, input target.Input, frames int) error {
	x.beginMove()
	if err := x.drive(ctx, input, frames); err != nil {
		return err
	}
	return x.endMove(ctx, stroke{input, frames})
}

// playsMovesTogether is true unless the game must stand at the end of each move, to be saved or to be turned.
// An exchange with a small game takes about as long as four of its frames.
func (x *explorer) playsMovesTogether() bool { return !x.driver.restores() && !x.gait.usesCompass() }

// moves makes several that do not depend on each other's outcome.
func (x *explorer) moves(ctx context.Context, strokes []stroke) error {
	if !x.playsMovesTogether() {
		for _, s := range strokes {
			if err := x.move(ctx, s.input, s.frames); err != nil {
				return err
			}
		}
		return nil
	}
	x.beginMove()
	for batch := range slices.Chunk(strokes, mostMovesAhead) {
		err := x.advanceThrough(ctx, batch, nil, func(s stroke) error {
			if err := x.endMove(ctx, s); err != nil {
				return err
			}
			x.beginMove()
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// hold keeps up one input for as many moves as it takes.
func (x *explorer) hold(ctx context.Context, input target.Input, frames int) error {
	return x.moves(ctx, strokesOf(input, frames))
}

// strokesOf cuts a long hold into moves.
func strokesOf(input target.Input, frames int) (strokes []stroke) {
	for ; frames > 0; frames -= longestMove {
		strokes = append(strokes, stroke{input, min(frames, longestMove)})
	}
	return strokes
}

func (x *explorer) beginMove() {
	x.movedFrom = x.body.Middle()
	x.sight.beginMove()
}

// endMove judges a move that has just been read.
func (x *explorer) endMove(ctx context.Context, s stroke) error {
	// stallFrames is longer than an attack or a stun holds a player.
	const stallFrames = 90
	if x.me == nil || x.sight.wasDisplaced {
		return errInterrupted
	}
	if x.sight.hasMoved {
		x.stillFrames = 0
		x.gait.noteTravel(x.body.Middle().Sub(x.movedFrom), s.frames, x.player.side)
	} else if len(s.input.Hold)+len(s.input.Axes) > 0 {
		x.stillFrames += s.frames
	}
	// A moment at which the game may have stopped, or the player died, is no place to come back to.
	mayBeDead := !x.sight.hasMoved && x.isOutOfHealth()
	if x.stillFrames <= longestMove && !mayBeDead {
		if err := x.offerSpot(ctx); err != nil {
			return err
		}
	}
	switch now := x.now(); {
	case now >= x.endAt:
		return errTripOver
	case x.stillFrames >= stallFrames || now >= x.outsideAt:
		return errInterrupted
	case x.stillFrames >= stallFrames/4 && mayBeDead:
		return errInterrupted
	}
	return nil
}

// isOutOfHealth is no sure sign of death, as some games let the health run below zero.
func (x *explorer) isOutOfHealth() bool { return x.me.HasHealth && x.me.Health <= 0 }

// offerSpot gives the present moment to the atlas, as a way to its place, to the bodies near it and to the player's state.
func (x *explorer) offerSpot(ctx context.Context) error {
	s := spot{path: x.driver.path, room: x.room, at: x.body.Middle(), gone: x.gone, airborne: x.gait.jump.known() && !x.isOnFoot()}
	var meetings []*meeting
	if !s.airborne {
		meetings = x.meetingsHere()
	}
	variables := variablesOf(x.world, x.me)
	x.mu.Lock()
	here := x.room.placeAt(x.body.Middle())
	kept, isRicher := here.offer(s)
	for _, m := range meetings {
		kept = x.atlas.meet(m, s) || kept
	}
	newStates := 0
	if !here.outside {
		newStates = x.atlas.states.offer(variables, s)
	}
	x.mu.Unlock()
	if isRicher || newStates > 0 {
		x.reward(stateReward)
	}
	if !here.outside {
		x.outsideAt = x.now() + patienceOutside
	}
	if !kept && newStates == 0 {
		return nil
	}
	return x.driver.checkpoint(ctx)
}
