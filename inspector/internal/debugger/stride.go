package debugger

import (
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/query/condition"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A stride is some frames of playback, and what they came across. Its move touches nothing else of the session.
type stride struct {
	forward     bool
	breakpoints []*Breakpoint

	frames  int // played so far
	atEdge  bool
	cues    []string
	stopped *Breakpoint
	match   condition.Match
}

func (s *Session) newStride(forward bool) *stride {
	t := &stride{forward: forward}
	for _, b := range s.Breakpoints {
		if b.Enabled {
			t.breakpoints = append(t.breakpoints, b)
		}
	}
	return t
}

// play goes on for some frames, or until a breakpoint, the edge of the recording or the end of playBudget.
func (t *stride) play(c *tape.Cursor, frames int) error {
	deadline := time.Now().Add(playBudget)
	for t.frames < frames && !t.atEdge && t.stopped == nil && (t.frames == 0 || time.Now().Before(deadline)) {
		t.frames++
		t.atEdge = !stepFrame(c, t.forward, t.notice)
	}
	return c.Err()
}

// notice reports whether a breakpoint stops playback at a step.
func (t *stride) notice(c *tape.Cursor) bool {
	if t.forward {
		t.cues = appendCues(t.cues, c.Events())
	}
	for _, b := range t.breakpoints {
		if matches := b.watcher.Check(c); len(matches) > 0 {
			t.stopped, t.match = b, matches[0]
			return true
		}
	}
	return false
}

// finish passes on what a stride came across, and reports whether playback goes on.
func (s *Session) finish(t *stride, err error) bool {
	s.cues = append(s.cues, t.cues[:min(len(t.cues), mostCues-len(s.cues))]...)
	if !s.checkSeek(err) {
		s.Pause()
	} else if t.stopped != nil {
		s.ShowMatch(t.stopped, t.match)
	}
	return s.mode != Paused
}

func step(c *tape.Cursor, forward bool) bool {
	if forward {
		return c.Next()
	}
	return c.Prev()
}

// stepFrame moves to the next end of a frame, or to a step at which it is told to stop, and reports whether it moved.
func stepFrame(c *tape.Cursor, forward bool, stop func(*tape.Cursor) bool) (moved bool) {
	for step(c, forward) {
		moved = true
		if stop != nil && stop(c) || c.EndsFrame() {
			break
		}
	}
	return moved
}
