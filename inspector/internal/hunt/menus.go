package hunt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

// The names under which adapters offer the mouse, and list what can be clicked.
const (
	pointerX, pointerY = "mouseX", "mouseY"
	clickableResource  = "Clickable"
)

var leftMouseButtons = []string{"mouse1", "MOUSE_BUTTON_LEFT", "BUTTON_LEFT"}

const (
	// releaseFrames is how long a key is let go between two presses.
	releaseFrames = 3
	// How long to try to get back into play, in frames: just enough to see a respawn through, or to try each key as well.
	respawnFrames, regainFrames, regainFramesPerKey = 120, 240, 30
)

// A button is a place on the screen to click, in the units of the pointer's axes.
type button struct {
	key
	at plane.Vec
}

// mouseButton returns the game's name for the left one, if it reads the mouse.
func (x *explorer) mouseButton() (string, bool) {
	keys := x.allKeys()
	i := slices.IndexFunc(keys, func(k key) bool { return slices.Contains(leftMouseButtons, k.name) })
	if i < 0 {
		return "", false
	}
	return keys[i].name, true
}

// buttons lists those that the adapter sees on the screen.
func (x *explorer) buttons() (all []button) {
	for _, item := range x.world.Cursor.Get(value.World, clickableResource).Fields() {
		name, _ := item.Value.Member("name").Text()
		atX, atY, placed := item.Value.Member("at").Vector()
		if k := (key{name: name, isOnScreen: true}); placed && !x.isForbidden(k) {
			all = append(all, button{k, plane.XY(atX, atY)})
		}
	}
	return all
}

// bestButton returns the first of those that have been clicked least. A click that led on counts half, so that all get a turn.
func (x *explorer) bestButton(buttons []button) button {
	const disruptionClicks = 8
	cost := func(b button) int {
		n := x.notes(b.key)
		return 2*n.presses + disruptionClicks*n.disruptions - n.resumes
	}
	return slices.MinFunc(buttons, func(a, b button) int { return cmp.Compare(cost(a), cost(b)) })
}

// blindButton is a place to click in a game that draws its own menus. Most put them down the middle.
func (x *explorer) blindButton() button {
	at := plane.XY(0, float64(x.between(-6, 8))/10)
	if x.random.IntN(3) == 0 {
		at.X = float64(x.between(-9, 9)) / 10
	}
	return button{key{name: fmt.Sprintf("the screen at %v, %v", at.X, at.Y), isOnScreen: true}, at}
}

// click moves the pointer first, as many buttons answer only once it is over them.
func (x *explorer) click(ctx context.Context, b button) error {
	name, hasMouse := x.mouseButton()
	over := target.Input{}.WithAxis(pointerX, b.at.X).WithAxis(pointerY, b.at.Y)
	down := over
	if hasMouse {
		down.Hold = []string{name}
	}
	x.note(b.key, func(n *keyNotes) { n.presses++ })
	for _, input := range []target.Input{over, down, over} {
		err := x.advance(ctx, input, shortestHold, nil)
		if stopped, ok := errors.AsType[*target.Stopped](err); ok && stopped.How == target.Quit {
			x.noteDisruption(b.key, quits)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// clickAndWait lets a button take effect. One that has then gone was a way on, and not a switch that is always there.
func (x *explorer) clickAndWait(ctx context.Context, b button, frames int) error {
	if err := x.click(ctx, b); err != nil {
		return err
	}
	if err := x.advance(ctx, target.Input{}, frames, nil); err != nil {
		return err
	}
	if !slices.Contains(x.buttons(), b) {
		name, _ := x.mouseButton()
		x.note(b.key, func(n *keyNotes) { n.resumes++ })
		for _, k := range []key{{name: name}, {name: pointerX, axis: -1}, {name: pointerX, axis: 1}, {name: pointerY, axis: -1}, {name: pointerY, axis: 1}} {
			x.note(k, func(n *keyNotes) { n.isForMenus = true })
		}
	}
	return nil
}

// buttonInPlay returns one that is worth a click though the player can move, as it can behind some games' menus.
func (x *explorer) buttonInPlay() (button, bool) {
	const framesBetweenClicks = 120
	if x.now() < x.clickAt {
		return button{}, false
	}
	buttons := slices.DeleteFunc(x.buttons(), func(b button) bool {
		notes := x.notes(b.key)
		return notes.disrupts() || notes.presses > 2*notes.resumes
	})
	if len(buttons) == 0 {
		return button{}, false
	}
	x.clickAt = x.now() + framesBetweenClicks
	return x.bestButton(buttons), true
}

// clickInPlay holds it against a button if the player then stops answering.
func (x *explorer) clickInPlay(ctx context.Context, b button) error {
	if err := x.clickAndWait(ctx, b, shortestHold); err != nil {
		return err
	}
	moves, err := x.hasControl(ctx, lockedFrames)
	if err != nil || moves {
		return err
	}
	x.noteDisruption(b.key, pauses)
	return errInterrupted
}

// screen sums up what is on show: the kinds of entity, the buttons, the inputs asked about, and the game's own words for its state.
func (x *explorer) screen() string {
	const mostStates = 16
	signs, states := map[string]bool{}, 0
	for e := range x.world.All() {
		if !e.Projectile && !e.IsPart {
			signs[x.kindOf(e)] = true
		}
		if e.Placed || states == mostStates {
			continue
		}
		states++
		for _, v := range variablesOf(x.world, e) {
			signs[v.text] = true
		}
	}
	for _, b := range x.buttons() {
		signs[b.name] = true
	}
	return fmt.Sprint(len(x.allKeys()), strings.Join(slices.Sorted(maps.Keys(signs)), "\n"))
}

// regainControl gets back into play after a death, a change of room, a pause or a menu, or else ends the trip.
func (x *explorer) regainControl(ctx context.Context) error {
	patience := int64(regainFrames + regainFramesPerKey*len(x.allKeys()))
	// A game that seldom comes back by itself is mostly started again instead.
	isBrief := x.driver.restores() || x.random.IntN(1+x.regains.lost*x.regains.lost) > x.regains.won
	if isBrief {
		patience = respawnFrames
	}
	giveUpAt, stalledAt := x.now()+patience, x.now()-int64(x.stillFrames)
	lostAt := x.driver.path
	isStalled := x.me != nil && x.stillFrames > longestMove
	playing, err := x.isInPlay(ctx)
	if isStalled {
		for _, k := range x.driver.path.pressedIn(x.actions(), stalledAt-longestMove, stalledAt+1) {
			if err == nil && !playing {
				playing, err = x.undoesPause(ctx, k)
			}
		}
	}
	// The way back may lead through a few screens, such as a game over, the scores and the title.
	const mostScreens = 6
	screens := map[string]bool{}
	for turn := 0; err == nil && !playing; turn++ {
		if screen := x.screen(); !isBrief && !screens[screen] && len(screens) < mostScreens {
			screens[screen], giveUpAt = true, x.now()+patience
		}
		if x.now() >= giveUpAt {
			if !isBrief {
				x.regains.lost++
			}
			x.mu.Lock()
			x.atlas.noteDeath(lostAt)
			x.mu.Unlock()
			return errTripOver
		}
		playing, err = x.tryToResume(ctx, turn)
		if playing {
			x.regains.won++
		}
	}
	x.outsideAt = x.now() + patienceOutside
	return err
}

// isInPlay reports whether the player is in the room, and moves when it is told to.
func (x *explorer) isInPlay(ctx context.Context) (bool, error) {
	moves, err := x.hasControl(ctx, 4*shortestHold)
	if !moves {
		return false, err
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.room.reach().Touches(x.body.Area()), err
}

// tryToResume presses one thing. It first waits, as many games come back by themselves, and then gives half of the turns to what has worked before.
func (x *explorer) tryToResume(ctx context.Context, turn int) (playing bool, err error) {
	const waitFrames, waitTurns = 20, 2
	keys := slices.DeleteFunc(x.allKeys(), func(k key) bool {
		notes := x.notes(k)
		return notes.resumes == 0 && notes.disrupts() && notes.lastDisruption == quits
	})
	var tried key
	switch buttons := x.buttons(); {
	case turn < waitTurns || len(keys) == 0:
		err = x.advance(ctx, target.Input{}, waitFrames, nil)
	case len(buttons) > 0 && turn%2 == 0:
		err = x.clickAndWait(ctx, x.bestButton(buttons), transitionFrames)
	default:
		tried = slices.MaxFunc(keys, func(a, b key) int { return cmp.Compare(x.notes(a).resumes, x.notes(b).resumes) })
		if x.notes(tried).resumes == 0 || x.random.IntN(2) == 0 {
			tried = keys[(turn+x.regains.won)%len(keys)]
		}
		err = x.tap(ctx, tried)
	}
	if err != nil {
		return false, err
	}
	playing, err = x.isInPlay(ctx)
	if playing && tried != (key{}) {
		x.note(tried, func(n *keyNotes) { n.resumes++ })
	}
	return playing, err
}
