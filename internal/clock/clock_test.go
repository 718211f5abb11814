package clock_test

import (
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/internal/clock"
)

func TestTheClockTellsMicrosecondsApart(t *testing.T) {
	finest := time.Hour
	for range 100 {
		began, tick := clock.Now(), time.Duration(0)
		for tick == 0 {
			tick = clock.Since(began)
		}
		finest = min(finest, tick)
	}
	if finest < 0 || finest > 20*time.Microsecond {
		t.Errorf("the clock's finest step is %v", finest)
	}
}

func TestTheClockKeepsTime(t *testing.T) {
	outer, inner := time.Now(), clock.Now()
	time.Sleep(100 * time.Millisecond)
	const coarseness = 32 * time.Millisecond
	if got, most := clock.Since(inner), time.Since(outer)+coarseness; got < 100*time.Millisecond-coarseness || got > most {
		t.Errorf("a sleep of 100ms took %v, and at most %v by package time", got, most)
	}
}
