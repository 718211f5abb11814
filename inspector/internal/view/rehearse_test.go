package view

import (
	"fmt"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
)

func TestARehearsedSeekShowsWhatAPlainOneDoes(t *testing.T) {
	var lines []string
	for frame := range 20 {
		lines = append(lines, fmt.Sprintf(`{"frame": %d, "set": {"1": %s}}`, frame, box(float64(10*frame), 0, 8, 8, "")))
	}
	s, c := stageAt(t, "2", lines...)
	spare := c.Recording().Cursor()
	for _, hop := range []struct {
		frame     int64
		rehearsed bool
	}{{15, true}, {16, false}, {7, true}, {7, false}, {9, false}} {
		if err := spare.Seek(tape.EndOf(hop.frame)); err != nil {
			t.Fatal(err)
		}
		show := s.Rehearse(c.Pos(), spare)
		if c.Swap(spare); show != nil {
			show(c)
		}
		s.Update(c)
		if x := s.Entity(1).Position.X; x != float64(10*hop.frame) || (show != nil) != hop.rehearsed {
			t.Errorf("in frame %d the body is at %v; rehearsed: %t", hop.frame, x, show != nil)
		}
	}
}
