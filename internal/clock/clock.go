// Package clock times work that takes microseconds. On Windows, package time
// moves on only once in half a millisecond or more.
package clock

import "time"

// Since returns the time that has passed since a reading of [Now].
func Since(t time.Time) time.Duration { return Now().Sub(t) }
