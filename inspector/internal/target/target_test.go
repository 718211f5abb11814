package target

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
)

func TestAnInputIsNeverChangedInPlace(t *testing.T) {
	shared := Input{Hold: []string{"left", "jump"}, Axes: map[string]float64{"aim": 1}}
	changed := shared.Without("left").WithAxis("aim", 0).WithAxis("run", math.Copysign(0, -1))
	if !slices.Equal(changed.Names(), []string{"jump", "run"}) {
		t.Errorf("the changed input has %v; a negative zero must be kept", changed.Names())
	}
	if !shared.Equal(Input{Hold: []string{"left", "jump"}, Axes: map[string]float64{"aim": 1}}) {
		t.Errorf("the first is now %+v", shared)
	}
}

func TestInputIsReadBackFromARecording(t *testing.T) {
	const trace = `{"frame": 0, "resources": {"Controls": {"hold": [], "axes": {}}, "Time": {"dt": 0}}}
{"frame": 1, "resources": {"Controls": {"hold": ["z"], "axes": {"mouseX": 40}}, "Time": {"dt": 0.02}}}
`
	file, err := source.OpenBytes(t.Context(), "trace", []byte(trace), source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }() // it was only read
	for frame, want := range []Input{{Dt: NoTime}, {Hold: []string{"z"}, Axes: map[string]float64{"mouseX": 40}, Dt: 0.02}} {
		c := file.Cursor()
		if err := c.Seek(tape.EndOf(int64(frame))); err != nil {
			t.Fatal(err)
		}
		if got := InputAt(c); !got.Equal(want) {
			t.Errorf("frame %d has %+v, want %+v", frame, got, want)
		}
	}
}

func TestOnlyTheGamesOwnEndLeavesAWholeRecording(t *testing.T) {
	for _, c := range []struct {
		err  error
		want bool
	}{{&Panic{}, true}, {fmt.Errorf("frame 3: %w", &Stopped{How: Hung}), true}, {errors.New("the disk is full"), false}, {nil, false}} {
		if Ended(c.err) != c.want {
			t.Errorf("Ended(%v) is %v", c.err, !c.want)
		}
	}
}
