//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import "time"

const (
	// settleFrames is how many frames ImGui needs to lay out a change: a new
	// window is measured in one frame and shown in the next.
	settleFrames = 3
	// lingerTime outlasts ImGui's longest tooltip delay and its fades.
	lingerTime = time.Second
	// lingerInterval is the time between frames that wait for those.
	lingerInterval = 30 * time.Millisecond
	// caretInterval divides both parts of the caret's blink: 0.8 s on and 0.4 s off.
	caretInterval = 400 * time.Millisecond
)

// pacer decides when frames are built.
type pacer struct {
	owed        int // frames to build without waiting
	lingerUntil time.Time
	lastFrame   time.Time
	caret       bool
}

// stir notes that something happened.
func (p *pacer) stir(now time.Time) {
	p.owed = settleFrames
	p.lingerUntil = now.Add(lingerTime)
}

// built notes a frame, and whether it has a caret.
func (p *pacer) built(now time.Time, caret bool) {
	p.owed = max(p.owed-1, 0)
	p.lastFrame, p.caret = now, caret
}

// awake reports whether the event loop should keep turning by itself.
func (p *pacer) awake() bool {
	return p.owed > 0 || p.lastFrame.Before(p.lingerUntil)
}

func (p *pacer) due(now time.Time) bool {
	since := now.Sub(p.lastFrame)
	return p.owed > 0 || p.awake() && since >= lingerInterval || p.caret && since >= caretInterval
}
