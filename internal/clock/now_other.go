//go:build !windows

package clock

import "time"

// Now returns a reading to compare with others of its own, and not with time.Now.
func Now() time.Time { return time.Now() }
