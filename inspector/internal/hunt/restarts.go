package hunt

import "time"

const (
	// startFrames is about how many frames a linked game plays in the time that it takes to start.
	startFrames = 1500
	// restartShare bounds the restarts that a hunt could do without, as a part of its frames.
	restartShare = 0.1
)

// takeSpareRestart reports whether the budget has room for one more restart that the hunt could do without, and counts it.
func (h *Hunt) takeSpareRestart() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	b := &h.budget
	if b.mostFrames > 0 && float64((b.spareRestarts+1)*startFrames) > restartShare*float64(b.mostFrames) {
		return false
	}
	b.spareRestarts++
	return true
}

// goesBackToEntry decides, once the player is found, whether to start again where play began.
// To play on puts the probing, and the learning of the keys, into the way to every place.
func (x *explorer) goesBackToEntry(entry *path) bool {
	const slowStart, learningFrames = 2 * time.Second, 800
	// Other jobs wait for the keys to be learnt.
	if x.driver.restores() || x.options.Jobs > 1 {
		return true
	}
	isFar := entry.length() > x.now()-entry.length()+learningFrames
	// Only a hunt that is bounded by time may go by the clock, since any other must be deterministic.
	isSlow := x.options.Time > 0 && x.driver.startTook > slowStart
	return !isFar && !isSlow && x.takeSpareRestart()
}

// endsWhenDull decides whether a trip that has stopped finding anything new gives way to another.
func (x *explorer) endsWhenDull() bool {
	return x.driver.restores() || x.needsRestart() || x.takeSpareRestart()
}

// needsRestart reports whether a restart would give the hunt anything that the player cannot walk to.
func (x *explorer) needsRestart() bool {
	x.mu.Lock()
	rooms := len(x.atlas.rooms)
	x.mu.Unlock()
	if x.me == nil || len(x.keypad.steers) == 0 || x.gone > 0 || rooms > 1 {
		return true
	}
	spawn := x.player.spawn
	back := x.routeToPoint(spawn)
	return back.end().middle(x.pitch()).Sub(spawn).Len() > nearSides*x.player.side/2
}
