package debugger

import (
	"fmt"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
)

// A silence watches for a game, played by hand, that stops sending frames. It
// may have hung, but it may also be in its menu or in a debugger, so it is not ended.
type silence struct {
	limit time.Duration
	frame int64
	since time.Time
	told  bool
}

func (s *silence) next() <-chan time.Time {
	const looksInLimit = 4
	return time.After(s.limit / looksInLimit)
}

// look returns a warning, once for each silence.
func (s *silence) look(run target.Playable) string {
	frame := run.Frame()
	if frame != s.frame || s.since.IsZero() {
		s.frame, s.since, s.told = frame, time.Now(), false
	}
	if s.told || time.Since(s.since) < s.limit {
		return ""
	}
	s.told = true
	warning := fmt.Sprintf("the game has sent nothing for %v since frame %d: it may have hung", s.limit, frame)
	if output := run.Output(); output != "" {
		warning += "; its last output was:\n" + output
	}
	return warning
}
