package world

import (
	"math"
	"testing"
)

func TestAKnockbackLastsAsManyTicksAsInTheGame(t *testing.T) {
	for rate, want := range map[int]float64{60: 17.5, 120: 16.25} {
		if got := 150 * ticksLeft(float64(float32(0.1)), 1/float64(rate), true) / float64(rate); math.Abs(got-want) > 1e-9 {
			t.Errorf("at %d Hz it goes %v, want %v", rate, got, want)
		}
	}
}
