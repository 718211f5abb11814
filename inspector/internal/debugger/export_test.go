package debugger

import "time"

// SetAfter replaces the clock that paces slow motion.
func (s *Session) SetAfter(after func(time.Duration) <-chan time.Time) { s.after = after }

// IsHeld reports whether the branch's game has been told to wait, and has answered.
func (b *Branch) IsHeld() bool { return !b.remote.free && b.remote.orders == 0 }
