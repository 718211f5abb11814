package hunt

import (
	"context"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/internal/wire"
)

const (
	// testFrames is how long a key is held to see what it does, and how long the game is watched without it.
	testFrames = 8
	// A key that has done nothing is tried so many times, so many frames apart, as it may work only in some state.
	mostTests, framesBetweenTests = 4, 1500
	// lockedFrames is the longest that an attack or a roll is taken to hold the player.
	lockedFrames = 72
)

// learnKeys does one piece of what is due to find out what the keys do, and reports whether anything was.
func (x *explorer) learnKeys(ctx context.Context) (bool, error) {
	if k, ok := x.nextKeyToTest(); ok {
		return true, x.testKey(ctx, k)
	}
	if x.gait.usesCompass() {
		return false, nil
	}
	x.retryKeysInTheOpen()
	if k, ok := x.nextKeyToMeasure(); ok {
		return true, x.measureKey(ctx, k)
	}
	if x.needsSteering() {
		return true, x.relearnSteering(ctx)
	}
	return false, nil
}

// crampedAxis returns one along which walls leave the player too little room to show what a key does, or zero.
func (x *explorer) crampedAxis() plane.Vec {
	for _, axis := range [...]plane.Vec{{X: 1}, {Y: 1}} {
		if !x.hasRoomAlong(axis) {
			return axis
		}
	}
	return plane.Vec{}
}

func (x *explorer) hasRoomAlong(axis plane.Vec) bool {
	const roomSides = 3
	at, way := x.body.Middle(), axis.Scale(roomSides*x.player.side)
	return x.terrain.isClear(at, at.Add(way)) || x.terrain.isClear(at, at.Sub(way))
}

// retryKeysInTheOpen is for a player that was found in a corridor. Once it is out of that, the keys that did not steer there are measured anew.
func (x *explorer) retryKeysInTheOpen() {
	axis := x.probing.cramped
	if axis.IsZero() || x.me == nil || x.gait.jump.known() || x.keypad.steersAlong(axis) || !x.hasRoomAlong(axis) {
		return
	}
	x.probing.cramped = plane.Vec{}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.responses.forget(x.keypad.steers)
}

// nextKeyToMeasure returns any whose effect on the player is still unsure. An attack, a wall or a hit
// spoils many a turn, so the keys that do anything get a few more as the hunt goes on.
func (x *explorer) nextKeyToMeasure() (key, bool) {
	const leastTurns, turnsIfMoving, turnsIfLopsided, mostTurns, framesForEachTurn = 3, 5, 8, 12, 1000
	keys := x.allKeys()
	x.mu.Lock()
	defer x.mu.Unlock()
	later := int((x.budget.frames - x.player.foundAfter) / framesForEachTurn)
	keys = slices.DeleteFunc(keys, func(k key) bool {
		n, wanted := x.notesOn(k), leastTurns
		_, moves := x.keypad.way[k]
		switch {
		case n.disrupts() || (n.disruptions > 0 && n.tests == 0 && !moves) || (n.isForMenus && !moves):
			wanted = 0
		case x.keypad.isLopsided():
			wanted = turnsIfLopsided + later
		case moves:
			wanted = turnsIfMoving + later
		case n.hasEffect:
			wanted += later
		}
		return x.responses.turnsOf(k) >= min(wanted, mostTurns)
	})
	if len(keys) == 0 {
		return key{}, false
	}
	return keys[x.random.IntN(len(keys))], true
}

func (x *explorer) measureKey(ctx context.Context, k key) error {
	answer, err := x.answerTo(ctx, k)
	if err != nil {
		return err
	}
	x.mu.Lock()
	x.responses.add([]key{k}, k.alone(), answer)
	x.mu.Unlock()
	x.resetKeypad()
	if x.keypad.steers[k] || !x.notes(k).hasEffect || len(x.keypad.steers) == 0 {
		return nil
	}
	// An attack or a roll holds the player, which would pass for the next key doing nothing.
	if err := x.awaitControl(ctx); err != nil {
		return err
	}
	return x.advance(ctx, target.Input{}, upFrames, nil)
}

// nextKeyToTest returns one that has yet to be tried alone in play, or is due to be again.
func (x *explorer) nextKeyToTest() (key, bool) {
	keys := x.allKeys()
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, k := range keys {
		n := x.notesOn(k)
		// A key that pauses may seem to steer by luck, but not so plainly.
		plainlySteers := x.keypad.steers[k] && !k.isPointer() && x.keypad.effect[k].Len() >= plainEffect
		isSettled := plainlySteers || n.disrupts() || (n.tests > 0 && (n.hasEffect || n.isForMenus)) || n.tests >= mostTests
		if !isSettled && x.budget.frames >= n.nextTest {
			return k, true
		}
	}
	return key{}, false
}

// testKey presses a key alone, to learn whether it does anything, and whether it takes the player out of play.
// A key that did so is left untested, so that it is tried again until that is sure.
func (x *explorer) testKey(ctx context.Context, k key) error {
	before := x.notes(k).disruptions
	// To let go of the pointer centres it, which throws a player that follows it across the screen.
	if held := x.driver.path.held().Axes; held[pointerX] != 0 || held[pointerY] != 0 {
		if err := x.advance(ctx, target.Input{}, releaseFrames, nil); err != nil {
			return err
		}
	}
	x.sight.beginMove()
	usual, err := x.changesUnder(ctx, target.Input{})
	if err != nil {
		return err
	}
	if x.me == nil || x.sight.wasDisplaced {
		return errInterrupted
	}
	changes, err := x.changesUnder(ctx, k.alone())
	if err != nil {
		return err
	}
	if moved := (change{entity: x.myID}); k.isPointer() && changes[moved] && !usual[moved] {
		x.noteFollowsPointer()
	}
	// With no key known to move the player, there is no telling whether it has stopped answering.
	moves := x.me != nil
	if len(x.movers()) > 0 {
		// A key that seemed to pause before gets longer, in case it only starts a long move.
		moves, err = x.hasControl(ctx, lockedFrames*(1+x.notes(k).failedTests))
	}
	if err != nil {
		return err
	}
	if !moves && x.me != nil && x.notes(k).disruptions == before {
		moves, err = x.undoesPause(ctx, k)
	}
	x.note(k, func(n *keyNotes) {
		for change := range changes {
			n.hasEffect = n.hasEffect || !usual[change]
			n.makesBodies = n.makesBodies || (!usual[change] && change.entity == value.None)
		}
		if n.disruptions > before {
			n.failedTests++
			return
		}
		n.tests++
		n.nextTest = x.budget.frames + framesBetweenTests
	})
	x.resetKeypad()
	if err == nil && !moves {
		return errInterrupted
	}
	return err
}

// undoesPause presses again a key after which the player stopped answering. If play goes on where it was, the key pauses.
func (x *explorer) undoesPause(ctx context.Context, k key) (bool, error) {
	x.sight.beginMove()
	if err := x.tap(ctx, k); err != nil {
		return false, err
	}
	moves, err := x.hasControl(ctx, lockedFrames/2)
	if moves && !x.sight.wasDisplaced {
		x.noteDisruption(k, pauses)
	}
	return moves, err
}

// tap presses a key, or clicks a button, and lets go.
func (x *explorer) tap(ctx context.Context, k key) error {
	if k.isIn(x.driver.path.held()) {
		if err := x.advance(ctx, target.Input{}, releaseFrames, nil); err != nil {
			return err
		}
	}
	if err := x.advance(ctx, k.alone(), shortestHold, nil); err != nil {
		return err
	}
	return x.advance(ctx, target.Input{}, releaseFrames, nil)
}

// movers lists the keys that steer, or failing those any that are known to move the player.
func (x *explorer) movers() []key {
	if x.gait.followsPointer {
		return []key{compass[0].key, compass[1].key}
	}
	if t := &x.gait.tank; t.known() {
		return []key{t.thrust, t.turns[0], t.turns[0]}
	}
	return slices.DeleteFunc(x.allKeys(), func(k key) bool {
		_, moves := x.keypad.way[k]
		return !moves || (len(x.keypad.steers) > 0 && !x.keypad.steers[k])
	})
}

// hasControl tries the keys that move the player, or failing those all that are in use, for up to so many frames. It reports whether the player moved.
func (x *explorer) hasControl(ctx context.Context, frames int) (bool, error) {
	keys := x.movers()
	if len(keys) == 0 {
		keys = x.keys
	}
	first := x.random.IntN(len(keys) + 1)
	for turn := 0; turn*shortestHold < frames && x.me != nil; turn++ {
		var input target.Input
		if len(keys) > 0 {
			input = keys[(first+turn)%len(keys)].alone()
		}
		x.sight.hasMoved = false
		if err := x.drive(ctx, input, shortestHold); err != nil {
			return false, err
		}
		if x.me != nil && x.sight.hasMoved {
			x.stillFrames = 0
			return true, nil
		}
	}
	return false, nil
}

// A change is something that happened in a game: to a field, to an entity's position, or the birth of a kind.
type change struct {
	entity value.ID
	what   string
}

// changesUnder holds an input, and lists what changed meanwhile.
func (x *explorer) changesUnder(ctx context.Context, input target.Input) (map[change]bool, error) {
	changes, before := map[change]bool{}, x.watchedVariables()
	err := x.advance(ctx, input, testFrames, func() {
		for _, e := range x.world.Born {
			changes[change{value.None, x.kindOf(e)}] = true
		}
		for _, e := range x.world.Moved {
			changes[change{entity: e.ID}] = true
		}
		now := x.watchedVariables()
		for field, v := range now {
			if before[field] != v {
				changes[field] = true
			}
		}
		before = now
	})
	return changes, err
}

// watchedVariables reads the player, its parts, and what holds the game's own state: resources, and entities with no position.
func (x *explorer) watchedVariables() map[change]variable {
	const mostEntities = 64
	all := map[change]variable{}
	for _, resource := range x.world.Cursor.State().Components(tape.WorldSlot).Fields() {
		if resource.Name == wire.ControlsResource {
			continue
		}
		for _, v := range appendVariables(nil, resource.Name, resource.Value) {
			all[change{value.World, v.path}] = v
		}
	}
	read := 0
	for e := range x.world.All() {
		isMine := e.Whole() == x.myID
		if !isMine && (e.Placed || read >= mostEntities) {
			continue
		}
		read++
		for _, v := range variablesOf(x.world, e) {
			all[change{e.ID, v.path}] = v
		}
	}
	return all
}

// needsSteering reports whether it is time to look again for keys that steer, if none is known. The player may
// have been found while a dialogue held it. Some games have none, so the looks grow further apart.
func (x *explorer) needsSteering() bool {
	x.mu.Lock()
	frames := x.budget.frames
	x.mu.Unlock()
	return len(x.keypad.steers) == 0 && len(x.allKeys()) > 1 && frames >= x.probing.nextLesson
}

// relearnSteering tries each key alone, and goes by that in place of all that was seen before, if it shows a way to steer.
func (x *explorer) relearnSteering(ctx context.Context) error {
	const rounds = 3
	keys := slices.DeleteFunc(x.allKeys(), func(k key) bool {
		notes := x.notes(k)
		return notes.disrupts()
	})
	x.mu.Lock()
	x.probing.nextLesson = 3*x.budget.frames/2 + int64(rounds*turnFrames*len(keys))
	x.mu.Unlock()
	var seen responses
	for range rounds {
		for _, i := range x.random.Perm(len(keys)) {
			answer, err := x.answerTo(ctx, keys[i])
			if err != nil {
				return err
			}
			seen.add(keys, keys[i].alone(), answer)
		}
	}
	if len(seen.scheme().steers) == 0 {
		return nil
	}
	x.mu.Lock()
	x.responses = seen
	for _, notes := range x.keyNotes {
		notes.tests, notes.nextTest = 0, 0
	}
	x.mu.Unlock()
	x.resetKeypad()
	return nil
}

// answerTo gives a key one turn, as probing does, and returns how the player answered.
func (x *explorer) answerTo(ctx context.Context, k key) (plane.Vec, error) {
	// One that has passed a test with steering known does not pause, so it needs no second tap to undo that.
	mayPause := x.notes(k).tests == 0 || len(x.keypad.steers) == 0
	t, err := x.playTurn(ctx, k, mayPause, func() {})
	if err != nil {
		return plane.Vec{}, err
	}
	if x.me == nil {
		return plane.Vec{}, errInterrupted
	}
	answer := t.answerOf(x.me)
	// A corpse answers to nothing, which says nothing of the key.
	if answer.IsZero() && x.isOutOfHealth() {
		err = x.awaitControl(ctx)
	}
	return answer, err
}

// awaitControl interrupts unless the player can be moved before long.
func (x *explorer) awaitControl(ctx context.Context) error {
	moves, err := x.hasControl(ctx, lockedFrames)
	if err == nil && !moves {
		return errInterrupted
	}
	return err
}
