package debugger_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/value"
)

type counter struct{ N, Step int }

// counting is a game whose one entity counts up in the system Add, by way of an event.
func counting[Counter, Event any](add func(*Counter), more func(*ecs.World)) program.Program {
	return program.Program{Game: live.New(ecs.Game{Name: "counting", Setup: func(w *ecs.World) {
		counters := ecs.RegisterComponent(w, "Counter", *new(Counter))
		added := ecs.RegisterEvent[Event](w, "Added")
		w.AddSystem(ecs.System{Name: "Add", Run: func(*ecs.World) {
			for _, c := range counters.All() {
				add(c)
				added.Emit(0, *new(Event))
			}
		}})
		w.AddSystem(ecs.System{Name: "Rest", Run: func(*ecs.World) {}})
		more(w)
	}})}
}

func count(t *testing.T) driver {
	d := newDriver(t, counting[counter, struct{ By, Old int }](func(c *counter) { c.N += c.Step }, func(w *ecs.World) { ecs.RegisterComponent(w, "Spare", struct{}{}) }))
	scene := `{"frames": 20, "entities": [{"Counter": {"Step": 1}, "Spare": {}}]}`
	d.do(func() { d.Open(debugger.Source{Example: program.Example{Name: "scene", Data: []byte(scene)}}, nil) })
	return d
}

func step(n int64) target.Edit {
	return target.Set{Entity: 1, Path: "Counter.Step", Value: value.OfInt(n)}
}

func TestSteppingGoesBySystemAndByFrameAndRunsTheGameOn(t *testing.T) {
	d := count(t)
	d.goTo("5:Add")
	d.StepSystem(true)
	d.isAt("5:Rest")
	d.StepFrame(false)
	d.isAt("4:Rest")
	d.has(1, "Counter.N", "4")
	d.JumpToEnd()
	d.do(func() { d.StepFrame(true) })
	d.isAt("21:Rest")
	if frames, _ := d.Branches()[0].Recording.Frames(); frames.To != 20 || !slices.Equal(d.Unsaved(), d.Branches()[1:]) {
		t.Errorf("the original has %v, and %d branches are not saved", frames, len(d.Unsaved()))
	}
}

func TestABreakpointStopsPlaybackEitherWay(t *testing.T) {
	d := count(t)
	d.goTo("1")
	d.breakOn("Counter.N == 7")
	d.TogglePlay()
	d.until("a pause", d.paused)
	d.isAt("7:Add")
	d.goTo("15")
	d.ToggleReverse()
	d.until("a pause", d.paused)
	d.isAt("7:Add")
	d.Breakpoints[0].Enabled = false
	d.goTo("1")
	d.TogglePlay()
	d.until("a pause", d.paused)
	d.isAt("20:Rest")
}

func TestEditsShareABranchAndAreUndoneOneByOne(t *testing.T) {
	d := count(t)
	original := d.Branch()
	d.goTo("10")
	d.do(func() { d.Edit(step(2)) })
	d.goTo("15")
	d.do(func() { d.Edit(step(0)) })
	d.JumpToEnd()
	d.has(1, "Counter.N", "20")
	if ghost, _ := d.Ghost(); ghost != original || len(d.Branches()) != 2 {
		t.Fatalf("there are %d branches, and the ghosts are %v", len(d.Branches()), ghost)
	}
	d.do(d.Undo)
	d.has(1, "Counter.N", "30")
	d.do(d.Undo)
	if d.Branch() != original || d.CanUndo() == nil {
		t.Errorf("it is on %s", d.Branch().Name)
	}
	d.Edit(target.Set{Entity: 1, Path: "Counter.Stride", Value: value.OfInt(1)})
	d.fails(`no field "Counter.Stride"`)
}

func TestASavedEditIsVerifiedAndUndone(t *testing.T) {
	d, path := count(t), filepath.Join(t.TempDir(), "edited.hsr")
	d.goTo("10")
	d.do(func() { d.Edit(step(2)) })
	d.do(func() { d.Save(d.Branch(), path, nil) })
	if len(d.Unsaved()) > 0 {
		t.Error("it is still not saved")
	}
	d.do(func() { d.Open(debugger.Source{Path: path, At: "end"}, nil) })
	d.has(1, "Counter.N", "30")
	d.do(d.Verify)
	says(t, d.Notice, "replays this recording exactly")
	d.do(d.Undo)
	d.JumpToEnd()
	d.has(1, "Counter.N", "20")
}

func TestAFileThatCannotBeOpenedLeavesTheSessionAsItWas(t *testing.T) {
	d := count(t)
	was := d.Branch()
	d.Open(debugger.Source{Path: filepath.Join(t.TempDir(), "missing.hsr")}, nil)
	if d.fails("missing.hsr"); d.Branch() != was {
		t.Error("the branch has gone")
	}
	says(t, d.CanRunAgain().Error(), "give the inspector its command")
}

func TestARerunGoesOnWhenAFixHasDeletedAndAddedFields(t *testing.T) {
	d, path := count(t), filepath.Join(t.TempDir(), "old.hsr")
	d.goTo("10")
	d.do(func() {
		d.Edit(step(2), target.Set{Entity: 1, Path: "Counter.N", Value: value.OfInt(100)}, target.Remove{Entity: 1, Component: "Spare"})
	})
	d.do(func() { d.Save(d.Branch(), path, nil) })

	type mended struct{ N, Bonus int }
	today := counting[mended, struct{ By int }](func(c *mended) { c.N += 3 + c.Bonus }, func(*ecs.World) {})
	old, err := debugger.OpenFile(t.Context(), today, debugger.Source{Path: path}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer old.Close() //nolint:errcheck // it was only read
	game, warnings, again := debugger.NewGame(today, program.Link{}, nil), []string{}, new(bytes.Buffer)
	game.Warn = func(warning string) { warnings = append(warnings, warning) }
	if err := game.Rerun(t.Context(), old.Recording, nil, again, nil); err != nil {
		t.Fatal(err)
	}
	says(t, strings.Join(warnings, "\n"), "no longer has Counter.Step, Spare,")
	if err := os.WriteFile(path+".new", again.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	d.do(func() { d.Open(debugger.Source{Path: path + ".new", At: "end"}, nil) })
	d.has(1, "Counter.N", "130")

	// In mid-frame there are events to put back too.
	d = newDriver(t, today)
	d.do(func() { d.Open(debugger.Source{Path: path, At: "15:Add"}, nil) })
	d.do(func() { d.Edit(target.Set{Entity: 1, Path: "Counter.Bonus", Value: value.OfInt(1)}) })
	d.JumpToEnd()
	d.has(1, "Counter.N", "130")
}
