package view

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

func TestCameraFitsAndZoomsAtAnyScale(t *testing.T) {
	for _, b := range []plane.Bounds{rect(xy(0, 0), xy(0.004, 0.001)), rect(xy(1e9, -1e9), xy(1e9+30, -1e9+80)), rect(xy(-1e12, 0), xy(1e12, 0))} {
		c := Camera{Width: 900, Height: 500}
		c.Fit(b, 20)
		if got := c.boundsToScreen(b); !near(got, around(xy(450, 250), got.Size().Scale(0.5)), 0.01) || max(got.Size().X-860, got.Size().Y-460) < -0.01 {
			t.Errorf("%v is fitted to %v", b, got)
		}
		pixel := xy(100, 400)
		held := c.ToWorld(pixel)
		if c.ZoomAt(pixel, 3); c.ToScreen(held).Sub(pixel).Len() > 0.01 {
			t.Errorf("zooming on %v moved the point to %v", b, c.ToScreen(held))
		}
	}
}

func TestBoundsLeaveOutRunaways(t *testing.T) {
	for _, runaway := range []string{at(1e12, 0), at(0, -1e300), box(0, 0, 1e13, 1, ""), `{"Transform": {"position": [nan, 0]}}`} {
		s, _ := stageAt(t, "0", `{"frame": 0, "set": {"1": `+box(5, 5, 10, 10, "")+`, "2": `+runaway+`}}`)
		if got, _ := s.Bounds(); got != (plane.Bounds{Max: xy(10, 10)}) {
			t.Errorf("beside %s the bounds are %v", runaway, got)
		}
	}
}

func TestCloseUpHoldsThePartnerAndTheKnockbacksEnd(t *testing.T) {
	s, _ := stageAt(t, "1:Respond", busy()...)
	if got, _ := s.CloseUp(2); !got.Holds(rect(xy(-26, -10), xy(29, 10))) || got.LongerSide() > 100 {
		t.Errorf("the close-up is %v", got)
	}
}

func TestPick(t *testing.T) {
	s, _ := stageAt(t, "0", `{"frame": 0, "set": {"0": `+box(0, 0, 100, 100, "")+`, "2": `+at(30, 30)+
		`, "3": {"Transform": {"position": [0, 0]}, "Collider": {"radius": 10}}}}`)
	c := camera(0, 0, 2)
	for where, want := range map[vec]value.ID{xy(3, 3): 3, xy(9, 9): 0, xy(31, 31): 2, xy(52, 0): 0, xy(60, 0): value.None} {
		if got, ok := s.Pick(c, c.ToScreen(where)); got != want || ok != (want != value.None) {
			t.Errorf("at %v: %v, %v; want %v", where, got, ok, want)
		}
	}
}

// walk moves an entity one unit a frame, and teleports it in frame 50.
func walk() (lines []string) {
	for frame := range 60 {
		events := ""
		if frame == 50 {
			events = `{"type": "Teleported", "entity": 1}`
		}
		lines = append(lines, fmt.Sprintf(`{"frame": %d, "set": {"1": %s}, "events": [%s]}`, frame, box(float64(frame), 0, 4, 4, ""), events))
	}
	return lines
}

func trailOf(s *Stage) []vec { return s.history.appendTrail(nil, s.world, s.Entity(1)) }

func TestTrailsAreTheSamePlayedOrLoaded(t *testing.T) {
	for frame, oldest := range map[int]float64{5: 0, 45: 15, 50: 50, 55: 50} {
		played, c := stageAt(t, "0", walk()...)
		for range frame {
			c.Next()
			played.Update(c)
		}
		loaded := &Stage{}
		if loaded.Update(c); played.NeedsTrails(Trails) || !loaded.NeedsTrails(Trails) {
			t.Errorf("frame %d needs trails: %v after playing, %v after a seek", frame, played.NeedsTrails(Trails), loaded.NeedsTrails(Trails))
		}
		past, err := LoadTrails(t.Context(), c.Recording().Cursor(), c.Frame())
		if err != nil {
			t.Fatal(err)
		}
		loaded.AddTrails(past)
		got := trailOf(loaded)
		if !slices.Equal(got, trailOf(played)) || got[len(got)-1].X != oldest || loaded.NeedsTrails(Trails) {
			t.Errorf("frame %d: loaded %v, played %v, want both to reach back to %v", frame, got, trailOf(played), oldest)
		}
	}
}

func TestTrailDoesNotBridgeASeek(t *testing.T) {
	s, c := stageAt(t, "10", walk()...)
	if seek(t, s, c, "30"); len(trailOf(s)) != 2 {
		t.Errorf("the trail is %v", trailOf(s))
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := LoadTrails(ctx, c, 30); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling, the error is %v", err)
	}
}

func TestBoundsFitTheLevel(t *testing.T) {
	floor, hero := `{"Transform": {"position": [100, 50]}, "Collider": {"size": [200, 10]}, "Solid": {}}`, box(50, 37, 16, 16, "")
	boundary := `{"Transform": {"position": [0, 100]}, "Collider": {"shapes": [{"box": [20000, 20000], "offset": [0, 10000]}]}`
	for _, stray := range []string{box(60, 540, 2, 2, ""), boundary + "}", boundary + `, "Solid": {}}`} {
		s, _ := stageAt(t, "0", `{"frame": 0, "set": {"1": `+floor+`, "2": `+hero+`, "3": `+stray+`}}`)
		if got, _ := s.Bounds(); got != rect(xy(0, 29), xy(200, 55)) {
			t.Errorf("beside %s the bounds are %v", stray, got)
		}
	}
}
