package debugger_test

import (
	"bytes"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/testkit/workload"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/systems"
)

// amongWalls opens 130 frames of play in a level of any size.
func amongWalls(t *testing.T, walls int) *debugger.Session {
	s := debugger.New(program.Program{Game: live.New(systems.Game())}, "", func() {})
	t.Cleanup(func() { s.Close(false) })
	scene := bytes.Replace(workload.Walled(walls), []byte("{"), []byte(`{"frames": 130,`), 1)
	s.Open(debugger.Source{Example: program.Example{Name: "level", Data: scene}, At: "10"}, nil)
	if drain(s); s.Failure != nil {
		t.Fatal(s.Failure)
	}
	return s
}

const crowdedWalls = 13_000

func playUntilPaused(s *debugger.Session) {
	for s.Mode() != debugger.Paused {
		s.Tick(50*time.Millisecond, target.Input{})
		time.Sleep(time.Millisecond)
	}
	drain(s)
}

func TestACrowdedWorldSeeksInTheBackgroundAndEndsUpWhereASmallOneDoes(t *testing.T) {
	small, crowded := amongWalls(t, 100), amongWalls(t, crowdedWalls)
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 40 {
		before := crowded.Cursor().Pos()
		for range 1 + random.IntN(4) {
			pos, forward := tape.Pos{Frame: 5 + random.Int64N(80), Step: random.IntN(20)}, random.IntN(2) == 0
			act := []func(*debugger.Session){
				func(s *debugger.Session) { s.Jump(pos) },
				func(s *debugger.Session) { s.StepFrame(forward) },
				func(s *debugger.Session) { s.StepSystem(forward) },
				func(s *debugger.Session) {
					s.JumpToText(strconv.Itoa(int(pos.Frame)), func(err error) { t.Error(err) })
				},
			}[random.IntN(4)]
			act(small)
			act(crowded)
		}
		if small.Seeking() || !crowded.Seeking() || crowded.Cursor().Pos() != before {
			t.Fatalf("round %d: only the crowded world should be seeking, and still show %v", round, before)
		}
		drain(crowded)
		want := crowded.Branch().Recording.Cursor()
		if err := want.Seek(small.Cursor().Pos()); err != nil {
			t.Fatal(err)
		}
		player := func(c *tape.Cursor) string { return c.Get(c.State().IDs[1], "Transform.position").String() }
		if got := crowded.Cursor(); got.Pos() != want.Pos() || player(got) != player(want) || crowded.Seeking() {
			t.Fatalf("round %d: at %v with the player at %s, want %v and %s", round, got.Pos(), player(got), want.Pos(), player(want))
		}
	}
}

func TestPlaybackOfACrowdedWorldStopsWhereItShould(t *testing.T) {
	s := amongWalls(t, crowdedWalls)
	seen := s.Cursor().Pos()
	s.TogglePlay()
	s.Tick(time.Second, target.Input{})
	s.Pause()
	if drain(s); s.Cursor().Pos() != seen {
		t.Errorf("a pause at %v went on to %v", seen, s.Cursor().Pos())
	}

	breakpoint, err := s.Compile("frame == 77")
	if err != nil {
		t.Fatal(err)
	}
	s.AddBreakpoint(breakpoint)
	s.TogglePlay()
	if playUntilPaused(s); s.Cursor().Frame() != 77 {
		t.Errorf("the breakpoint stopped it in frame %d", s.Cursor().Frame())
	}
	breakpoint.Enabled = false
	s.ToggleReverse()
	if playUntilPaused(s); s.Cursor().Frame() != 0 {
		t.Errorf("playing backwards ended in frame %d", s.Cursor().Frame())
	}

	var refusal error
	s.JumpToText("50:NoSuchSystem", func(err error) { refusal = err })
	if drain(s); refusal == nil || s.Cursor().Frame() != 0 || s.Failure != nil {
		t.Errorf("a bad position led to frame %d: %v, %v", s.Cursor().Frame(), refusal, s.Failure)
	}
}

func TestBranchesOfACrowdedWorldKeepTheMoment(t *testing.T) {
	s := amongWalls(t, crowdedWalls)
	original, player := s.Branch(), s.Cursor().State().IDs[1]
	s.Jump(tape.EndOf(100))
	drain(s)
	s.TryBefore(target.Set{Entity: player, Path: "Transform.rotation", Value: value.OfFloat64(1)})
	drain(s)
	edited := s.Branch()
	for _, b := range []*debugger.Branch{original, edited, original} {
		s.Switch(b)
		s.Tick(0, target.Input{})
	}
	drain(s)
	s.Ghost()
	drain(s)
	_, ghost := s.Ghost()
	if s.Cursor().Frame() != 100 || ghost == nil || ghost.Frame() != 100 || ghost.Recording() != edited.Recording || s.Failure != nil {
		t.Errorf("in frame %d, with a ghost: %t; %v", s.Cursor().Frame(), ghost != nil, s.Failure)
	}
}
