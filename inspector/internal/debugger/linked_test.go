package debugger_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/testkit/linkgame"
	"github.com/hitstop-go/hitstop/internal/value"
)

var hero = value.ParseID("Body-1")

func startGame(t *testing.T, flags ...string) driver {
	d := newDriver(t, program.Program{Name: "inspector"})
	d.Link(program.Link{Command: linkgame.Command(flags...)})
	d.StartGame()
	d.until("the game", d.Ready)
	return d
}

// toFinding plays the game until its hero has gone through the wall.
func toFinding(t *testing.T, flags ...string) driver {
	d := startGame(t, flags...)
	d.until("a pause", d.paused)
	d.rest()
	if d.Finding == nil || d.Finding.Check != "tunnelling" || d.Cursor().Frame() != linkgame.DashFrame {
		t.Fatalf("paused in frame %d, on %v", d.Cursor().Frame(), d.Finding)
	}
	return d
}

func (d driver) gameFrame() int64 {
	d.t.Helper()
	frame, running := d.Branch().Running()
	if !running {
		d.t.Fatal("the game is not running")
	}
	return frame
}

func TestALinkedGameIsPausedSteppedAndRewound(t *testing.T) {
	d := startGame(t, "-fix")
	d.until("some play", func() bool { return d.Cursor().Frame() > 20 })
	d.do(d.TogglePlay)
	held := d.gameFrame()
	if d.Cursor().Frame() != held || !d.Cursor().EndsFrame() {
		t.Fatalf("the game waits at frame %d, and the cursor is at %s", held, d.Cursor().Step().Text())
	}
	d.goTo("10")
	d.has(hero, "Body.Pos.X", "10")
	d.do(d.JumpToEnd)
	d.do(func() { d.StepFrame(true) })
	if d.gameFrame() != held+1 || d.Cursor().Frame() != held+1 || !d.Cursor().EndsFrame() {
		t.Fatalf("a step from frame %d took the game to %d, and the cursor to %s", held, d.gameFrame(), d.Cursor().Step().Text())
	}
	d.do(func() { d.StepSystem(true) })
	if d.gameFrame() != held+2 || d.Cursor().EndsFrame() {
		t.Fatalf("a system's step took the game to %d, and the cursor to %s", d.gameFrame(), d.Cursor().Step().Text())
	}
	d.TogglePlay()
	d.until("it play on", func() bool { return d.Cursor().Frame() > held+20 })
}

func TestASlowedGameTakesItsTimeOverEachFrame(t *testing.T) {
	d := startGame(t, "-fix")
	d.do(d.TogglePlay)
	from, waits := d.gameFrame(), []time.Duration{}
	d.Speed = 0.5
	d.SetAfter(func(wait time.Duration) <-chan time.Time {
		const allowed = 6
		waits = append(waits, wait)
		if len(waits) > allowed {
			return nil // the seventh frame's time never ends
		}
		return time.After(0)
	})
	d.TogglePlay()
	d.until("seven frames", func() bool { return d.gameFrame() >= from+7 })
	if d.gameFrame() != from+7 || !slices.Equal(waits, slices.Repeat([]time.Duration{time.Second / 30}, 7)) {
		t.Errorf("it played %d frames, after the waits %v", d.gameFrame()-from, waits)
	}
}

func TestABreakpointPausesALinkedGame(t *testing.T) {
	d := startGame(t, "-fix")
	d.goTo("0")
	d.breakOn("Body.Pos.X == 40 && Body.Name == 'hero'")
	d.TogglePlay()
	d.until("a pause", d.paused)
	d.rest()
	d.isAt("40:Move")
	if !d.Branch().IsHeld() {
		t.Error("the game was not told to wait")
	}
}

func TestAnEditChangesTheRunningGameAndIsRepeated(t *testing.T) {
	d := toFinding(t)
	d.do(d.JumpToEnd)
	d.do(func() { d.Edit(target.Set{Entity: hero, Path: "Body.Pos.Y", Value: value.OfFloat64(-200)}) })
	d.do(func() { d.Edit(target.Delete{Entity: value.ParseID("Body-3")}) })
	d.do(func() { d.StepFrame(true) })
	d.has(hero, "Body.Pos.Y", "-200")
	if len(d.Branches()) != 1 || d.Cursor().State().Len() != 4 {
		t.Fatalf("there are %d branches and %d entities", len(d.Branches()), d.Cursor().State().Len())
	}
	d.Edit(target.Set{Entity: hero, Path: "Body.Pos.Y", Value: value.OfString("up")})
	d.fails("the game refused", "float64")
	d.Edit(target.Delete{Entity: hero})
	d.fails("cannot do without")
	d.do(d.Verify)
	says(t, d.Notice, "replays this recording exactly")
}

func TestAnEditOfThePastRestartsTheGame(t *testing.T) {
	d := toFinding(t)
	first := d.Branch()
	d.goTo("30")
	d.do(func() { d.Edit(target.Set{Entity: hero, Path: "Body.Pos.Y", Value: value.OfFloat64(-200)}) })
	d.isAt("30:(edit)")
	frames, _ := first.Recording.Frames()
	if ghost, _ := d.Ghost(); ghost != first || d.gameFrame() != frames.To || len(d.Branch().Findings) > 0 {
		t.Fatalf("the ghosts are %v, the game is at frame %d of %d, and found %v", ghost, d.gameFrame(), frames.To, d.Branch().Findings)
	}
	if _, running := first.Running(); running {
		t.Error("the first game is still running")
	}
}

func TestTodaysCodeIsRunOnTheSameInputs(t *testing.T) {
	mended := filepath.Join(t.TempDir(), "mended")
	d := toFinding(t, "-fix-if", mended)
	if err := os.WriteFile(mended, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	d.do(d.RunAgain)
	d.has(hero, "Body.Pos.X", "54")
	_, ghost := d.Ghost()
	if x, _ := ghost.Get(hero, "Body.Pos.X").Float(); x <= 54 || len(d.Branch().Findings) > 0 {
		t.Errorf("the ghost is at %v, and the new run has %v", x, d.Branch().Findings)
	}
}

func TestPlayingLiveFromThePastReplaysUpToThere(t *testing.T) {
	d := toFinding(t)
	d.goTo("20")
	luck := d.Cursor().Get(hero, "Body.Luck").Brief()
	d.PlayThroughFindings = true
	d.TakeOver()
	d.until("the new run", func() bool { return len(d.Branches()) == 2 && len(d.Branch().Findings) > 0 && d.Cursor().Frame() > 80 })
	d.goTo("20")
	d.has(hero, "Body.Luck", luck)
}

func TestAFindingOfALinkedGameIsShrunkAndKept(t *testing.T) {
	d := toFinding(t, "-bystanders", "1")
	dir := t.TempDir()
	d.do(func() { d.MakeTest(*d.Finding, dir) })
	says(t, d.Notice, "2 entities", "inspector test")
	d.do(func() { d.Open(debugger.Source{Path: filepath.Join(dir, "tunnelling.hsr")}, nil) })
	if d.lastFrame() >= linkgame.DashFrame || len(d.Branch().Findings) != 1 {
		t.Errorf("the test has %d frames, and finds %v", d.lastFrame(), d.Branch().Findings)
	}
}

func TestWhatAGameCannotDoSaysWhy(t *testing.T) {
	d := startGame(t, "-rigid")
	if err := d.CanEdit(target.CanSet); err != nil {
		t.Error(err)
	}
	says(t, d.CanEdit(target.CanDestroy).Error(), "cannot destroy an entity")
	says(t, d.CanRun().Error(), "a linked game can only")
	says(t, d.CanUndo().Error(), "cannot take an edit back")
}

func TestAGamesEndIsToldAndItsRunKept(t *testing.T) {
	d := startGame(t, "-fix", "-quit", "30")
	d.until("the end", d.paused)
	says(t, d.Notice, "quit after frame 30")
	d.isAt("30:Move")

	d = startGame(t, "-fix", "-crash", "30")
	d.fails("crashed", "out of cheese")
	d.until("the end", d.paused)
	if d.Cursor().Step().System != "(crash)" || !d.Branch().Unsaved {
		t.Errorf("the cursor is at %s", d.Cursor().Step().Text())
	}

	d = newDriver(t, program.Program{})
	d.Link(program.Link{Command: linkgame.Command("-hang", "30"), Timeout: 2 * time.Second})
	d.StartGame()
	d.fails("since frame 29", "may have hung", "thinking hard")
	d.Jump(tape.EndOf(10))
	d.has(hero, "Body.Pos.X", "10")

	d = newDriver(t, program.Program{})
	d.Link(program.Link{Command: linkgame.Command("-no-such-flag")})
	d.StartGame()
	d.fails("exit status 2", "without connecting", "never connect")
}

func TestAListeningSessionTakesEachRunOfAGame(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	d := newDriver(t, program.Program{})
	d.Link(program.Link{Listen: true})
	d.PlayThroughFindings = true
	play := func(flags ...string) {
		command := linkgame.Command(flags...)
		game := exec.CommandContext(t.Context(), command[0], command[1:]...)
		if err := game.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = game.Wait() }) // the context has killed it
	}
	for run := 1; run <= 2; run++ {
		play()
		d.until("a run", func() bool { return len(d.Branches()) == run && d.Ready() && d.Cursor().Frame() > 60 })
	}
	d.goTo("55")
	published, _ := os.ReadFile(filepath.Join(os.Getenv("HOME"), ".hitstop", "link"))
	d.RunAgain()
	says(t, d.Awaiting, "start it from its editor")
	d.until("a new ticket", func() bool {
		now, _ := os.ReadFile(filepath.Join(os.Getenv("HOME"), ".hitstop", "link"))
		return string(now) != string(published)
	})
	play("-fix")
	d.rest()
	d.isAt("55:Move")
	d.has(hero, "Body.Pos.X", "54")
}

func TestRunningAgainSaysIfTheGameDoesNotRepeatItself(t *testing.T) {
	d := toFinding(t, "-clock")
	d.RunAgain()
	d.fails("not deterministic", "Body.Luck")
}
