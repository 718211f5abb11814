package hunt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
)

// A key is one thing that a player can hold: a button, or an axis pushed one way.
type key struct {
	name string
	axis float64 // 0 for a button
	// isOnScreen marks a button of a menu, which is clicked and never held.
	isOnScreen bool
}

func (k key) isIn(in target.Input) bool {
	if k.axis == 0 {
		return !k.isOnScreen && in.Held(k.name)
	}
	return k.axis*in.Axes[k.name] > 0
}

// alone is the input that holds only this key.
func (k key) alone() target.Input { return inputOf([]key{k}, func(key) bool { return true }, 1) }

func (k key) addedTo(in target.Input) target.Input {
	if k.axis != 0 {
		return in.WithAxis(k.name, k.axis)
	}
	in.Hold = append(slices.Clip(in.Hold), k.name)
	return in
}

// inputOf holds some keys, with the axes at a part of their travel. Buttons keep their order.
func inputOf(keys []key, held func(key) bool, tilt float64) (in target.Input) {
	for _, k := range keys {
		switch {
		case !held(k):
		case k.axis == 0:
			in.Hold = append(in.Hold, k.name)
		default:
			in = in.WithAxis(k.name, k.axis*tilt)
		}
	}
	return in
}

// A disruption is a way in which a key takes the player out of play. It completes "the key ...".
type disruption string

const (
	quits  disruption = "quits"
	pauses disruption = "pauses"
	floods disruption = "fills the level with bodies"
	leaves disruption = "restarts or leaves the level"
)

// keyNotes is what a key has been seen to do, besides moving the player.
type keyNotes struct {
	presses int
	// disruptions counts the presses after which play stopped, and lastDisruption is how.
	disruptions    int
	lastDisruption disruption
	// resumes counts the times that it got play going, and hits the times that something was hurt soon after it.
	resumes, hits int
	// hasEffect is set once it has done something in play, and isForMenus once it has been part of a click.
	hasEffect, isForMenus bool
	// makesBodies is set if something appeared when it was pressed, such as a shot or a sword.
	makesBodies bool
	// tests counts the times that it has been tried alone in play, and nextTest is the hunt's frame for the next.
	// failedTests counts, apart from those, the tries that took the player out of play.
	tests, failedTests int
	nextTest           int64
}

// disrupts allows for coincidence: the player may die just as it jumps, and the key that attacks may also talk.
func (n *keyNotes) disrupts() bool {
	const leastTimes, mostPressesForEach = 2, 5
	isFrequent := n.disruptions >= leastTimes && mostPressesForEach*n.disruptions >= n.presses
	return isFrequent || n.failedTests >= leastTimes+n.tests
}

// notesOn needs the lock.
func (h *Hunt) notesOn(k key) *keyNotes {
	if h.keyNotes[k] == nil {
		h.keyNotes[k] = new(keyNotes)
	}
	return h.keyNotes[k]
}

// note changes what is known of a key.
func (h *Hunt) note(k key, change func(*keyNotes)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change(h.notesOn(k))
}

// notes returns a copy of what is known of a key.
func (h *Hunt) notes(k key) keyNotes {
	h.mu.Lock()
	defer h.mu.Unlock()
	return *h.notesOn(k)
}

func (h *Hunt) isForbidden(k key) bool {
	return slices.ContainsFunc(h.options.Avoid, func(name string) bool { return strings.EqualFold(name, k.name) })
}

// allKeys lists the inputs that the game has named so far, as many do only when they first read one.
func (x *explorer) allKeys() (keys []key) {
	controls := x.driver.run.Controls()
	for _, button := range controls.Buttons {
		keys = append(keys, key{name: button})
	}
	for _, axis := range controls.Axes {
		keys = append(keys, key{name: axis, axis: -1}, key{name: axis, axis: 1})
	}
	return slices.DeleteFunc(keys, x.isForbidden)
}

// countPresses is called before an input is played.
func (x *explorer) countPresses(input target.Input) {
	before := x.driver.path.held()
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, name := range input.Names() {
		k := key{name: name, axis: float64(cmp.Compare(input.Axes[name], 0))}
		if !k.isIn(before) {
			x.notesOn(k).presses++
		}
	}
}

// triedInputs names those that have been pressed. It is for a hunt that is over.
func (h *Hunt) triedInputs() (names []string) {
	for k, notes := range h.keyNotes {
		if notes.presses > 0 && !k.isOnScreen {
			names = append(names, k.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// blame holds a disruption against the keys that went down just before it.
func (x *explorer) blame(frame int64, what disruption) {
	// Engines change scenes a frame or two after they are asked to.
	const soonFrames = 3
	for _, k := range x.driver.path.pressedIn(x.allKeys(), frame-soonFrames, frame) {
		x.noteDisruption(k, what)
	}
}

func (h *Hunt) noteDisruption(k key, what disruption) {
	h.note(k, func(n *keyNotes) {
		n.disruptions++
		n.lastDisruption = what
	})
}
