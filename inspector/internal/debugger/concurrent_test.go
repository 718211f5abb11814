package debugger_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/systems"
)

func drain(s *debugger.Session) {
	for s.Tick(0, target.Input{}); len(s.Jobs()) > 0; s.Tick(0, target.Input{}) {
		time.Sleep(time.Millisecond)
	}
}

// The window's own tests cannot run under the race detector, so this one does
// what an impatient user would, without waiting for any of it to finish.
func TestActingWithoutWaitingLosesNothingAndLeavesNothing(t *testing.T) {
	for seed := range uint64(3) {
		recovery, random := t.TempDir(), rand.New(rand.NewPCG(seed, 1))
		s := debugger.New(program.Program{Game: live.New(systems.Game())}, recovery, func() {})
		s.Open(debugger.Source{Example: program.Example{Name: "demo", Data: systems.Arena()}}, nil)
		drain(s)
		original := s.Branch()
		anyBranch := func() *debugger.Branch { return s.Branches()[random.IntN(len(s.Branches()))] }
		actions := []func(){
			func() { s.Jump(tape.Pos{Frame: random.Int64N(600), Step: random.IntN(20)}) },
			func() {
				s.Edit(target.Set{Entity: 6, Path: "Transform.rotation", Value: value.OfFloat64(random.Float64())})
			},
			func() { s.TryBefore(target.SwitchRule{Name: "sweep", On: random.IntN(2) == 0}) },
			func() { s.StepSystem(random.IntN(2) == 0) },
			func() { s.Switch(anyBranch()) },
			func() { s.Save(anyBranch(), filepath.Join(t.TempDir(), "saved.hsr"), nil) },
			func() { s.JumpToContact(true) },
			func() {
				if b := anyBranch(); b != original {
					s.Discard(b)
				}
			},
			func() {
				if s.CanUndo() == nil {
					s.Undo()
				}
			},
			s.TakeOver, s.TogglePlay, s.JumpToEnd,
		}
		for i := range 120 {
			actions[random.IntN(len(actions))]()
			time.Sleep(time.Duration(random.IntN(4)) * time.Millisecond)
			s.Tick(20*time.Millisecond, target.Input{}.WithAxis(target.MoveX, 1))
			if s.Ghost(); s.Failure != nil && !strings.Contains(s.Failure.Error(), "wait for that") {
				t.Fatalf("seed %d, action %d: %v", seed, i, s.Failure)
			}
			s.Failure = nil
		}
		s.Pause()
		drain(s)
		for _, b := range s.Branches() {
			if c := b.Recording.Cursor(); c.SeekText("end") != nil || c.Get(6, "DebugType.label").String() != `"thin wall"` {
				t.Errorf("seed %d: the branch %s cannot be read: %v", seed, b.Name, c.Err())
			}
		}
		if frames, _ := original.Recording.Frames(); frames.To != 600 || original.Unsaved {
			t.Errorf("seed %d: the original now has %v", seed, frames)
		}
		s.Close(false)
		if left, err := os.ReadDir(recovery); len(left) > 0 || err != nil {
			t.Errorf("seed %d: left behind: %v, %v", seed, left, err)
		}
	}
}
