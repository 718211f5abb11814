//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/systems"
)

func TestEditsMakeOneBranchThatUndoesAStepAtATime(t *testing.T) {
	d := demo(t)
	d.click("Mass.value")
	d.enter("0")
	d.see("above 0")
	d.click("Dismiss", "Mass.value")
	d.enter("2.5")
	d.isAt("37:(edit)")
	d.has(charger, "Mass.value", "2.5")

	from := d.onScreen(charger)
	d.Drag(imgui.MouseButtonLeft, from, from.Add(ui.V(0, float32(20*d.w.viewport.camera.Zoom))))
	d.rest()
	if _, y, _ := d.w.Cursor().Get(charger, "Transform.position").Vector(); math.Abs(y-221.7) > 0.5 {
		t.Errorf("dragged down by 20 from 201.7, it is at %v", y)
	}
	d.click("Knockback.velocity", "Remove Knockback", "Switch EnemyAI")
	d.press(imgui.ModCtrl|imgui.KeyN, imgui.KeyDelete)
	d.has(charger, "Mass", "(absent)")
	d.has(18, "Mass.value", "2.5")
	if frames, _ := d.w.Branch().Recording.Frames(); len(d.w.Branches()) != 2 || frames.To != 600 {
		t.Fatalf("there are %d branches, and this one has %v", len(d.w.Branches()), frames)
	}
	d.press(imgui.ModCtrl|imgui.KeyZ, imgui.ModCtrl|imgui.KeyZ, imgui.ModCtrl|imgui.KeyZ)
	d.has(charger, "Knockback", "(absent)")
	d.press(imgui.ModCtrl|imgui.KeyZ, imgui.ModCtrl|imgui.KeyZ, imgui.ModCtrl|imgui.KeyZ)
	d.has(charger, "Mass.value", "5")
	if d.Title() != "demo - Hitstop" || len(d.w.Branches()) != 1 {
		t.Errorf("after undoing everything the window shows %q, of %d branches", d.Title(), len(d.w.Branches()))
	}
}

func TestAComponentCanBeAdded(t *testing.T) {
	d := openText(t, "one.json", `{"frames": 60, "entities": [{"DebugType": {"label": "rock"}, "Transform": {}}]}`)
	d.click("#1", "Add a component", "Velocity")
	d.enter(`{"linear": [60, 0]}`)
	d.press(imgui.KeyEnd)
	d.has(1, "Transform.position", "(60, 0)")
}

func TestEditsSurviveSavingAndRepeat(t *testing.T) {
	d := demo(t)
	d.goTo("37:Movement")
	d.click("Transform.position")
	d.enter("300, 300")
	path := filepath.Join(t.TempDir(), "edited.hsr")
	d.press(imgui.ModCtrl | imgui.KeyS)
	d.enter(path)
	d.see("Saved frames 0 to 600")
	d.Drop(path)
	d.rest()
	d.goTo("37:(edit)")
	d.has(charger, "Transform.position", "(300, 300)")
	d.press(imgui.ModCtrl | imgui.KeyY)
	d.see("replays this recording exactly")
	d.click("File", "Open recent")
	d.see(path)
}

func TestSavedEditsAreUndoneOneAtATime(t *testing.T) {
	d := demo(t)
	d.goTo("37:Movement")
	d.click("Transform.position")
	d.enter("300, 300")
	d.goTo("40")
	d.click("Mass.value")
	d.enter("7")
	path := filepath.Join(t.TempDir(), "edited.hsr")
	d.press(imgui.ModCtrl | imgui.KeyS)
	d.enter(path)
	d.Drop(path)
	d.rest()

	d.press(imgui.ModCtrl | imgui.KeyZ)
	d.goTo("41")
	d.has(charger, "Mass.value", "5")
	d.goTo("37:(edit)")
	d.has(charger, "Transform.position", "(300, 300)")
	d.press(imgui.ModCtrl | imgui.KeyZ)
	d.goTo("249")
	d.has(imp, "Transform.position", "(484, 120.1)")
	d.see("wall-ejection")
	d.press(imgui.ModCtrl | imgui.KeyZ)
	d.see("no edit to undo")
}

func TestAnEditWaitsForTheLastOneToBeRerun(t *testing.T) {
	d := demo(t)
	edit := target.Set{Entity: charger, Path: "Mass.value", Value: value.OfInt(7)}
	d.w.Edit(edit)
	// The session hears of a job's end only in a later frame than the one that started it.
	d.until("the fork", func() bool { return len(d.w.Branches()) == 2 })
	d.w.Edit(edit)
	d.rest()
	d.see("still being re-run", "frames 0 to 600")
}

func TestABranchCanBeClosedWhileItIsRerun(t *testing.T) {
	d := demo(t)
	d.w.Edit(target.Set{Entity: charger, Path: "Mass.value", Value: value.OfInt(7)})
	d.until("the fork", func() bool { return len(d.w.Branches()) == 2 })
	d.w.Undo()
	d.rest()
	if d.has(charger, "Mass.value", "5"); d.w.Failure != nil {
		t.Error(d.w.Failure)
	}
}

func TestColoursAndLayersAreReadAndTypedInHex(t *testing.T) {
	d := openText(t, "one.json", `{"frames": 2, "entities": [{"Transform": {}, "Collider": {"radius": 4}, "Sprite": {"color": "#ff8800"}}]}`)
	d.click("#1")
	d.see("all bits", "#ff8800")
	d.click("Sprite.color")
	d.enter("#123456")
	d.click("Collider.mask")
	d.enter("0x30")
	d.has(1, "Sprite.color", "1193046")
	d.has(1, "Collider.mask", "48")
}

func playLive(d *driver, key imgui.Key, frames int64) {
	d.t.Helper()
	until := d.w.Cursor().Frame() + frames
	d.Hold(key, true)
	d.until("the frames played", func() bool { return d.w.Cursor().Frame() >= until })
	d.Hold(key, false)
}

func TestLivePlayRecordsAndTypingDoesNotSteer(t *testing.T) {
	d := demo(t)
	d.press(imgui.KeyHome)
	d.Key(imgui.KeyL)
	d.until("live play", func() bool { return d.w.Mode() == debugger.Live })
	playLive(d, imgui.KeyW, 10)
	d.Click(d.find("Search entities").Center())
	before := d.w.Cursor().Get(player, "Transform.position")
	playLive(d, imgui.KeyS, 5)
	_, y, _ := before.Vector()
	if now := d.w.Cursor().Get(player, "Transform.position"); y > 190 || now.Member("y").Bits() != before.Member("y").Bits() {
		t.Errorf("W took the player from y 200 to %v, and typing S to %v", y, now)
	}
	d.Key(imgui.KeyEnter)
	d.press(imgui.KeySpace, imgui.KeyHome)
	d.has(player, "Transform.position", "(120, 200)")
	d.press(imgui.KeyEnd)
	last := d.w.Cursor().Frame()
	d.press(imgui.KeyDownArrow)
	d.isAt(fmt.Sprintf("%d:Input", last+1))
}

func TestAnUnsavedRecordingIsNeverDiscardedUnasked(t *testing.T) {
	f := privateFolders(t)
	d := launch(t, bundled(), program.WindowRequest{}, f)
	d.press(imgui.KeyDelete)
	d.RequestClose()
	d.rest()
	d.click("Cancel")
	d.Drop(writeFile(t, "other.json", `{"entities": []}`))
	d.rest()
	d.see("has not been saved")
	d.press(imgui.KeyEscape)
	d.close()

	d = launch(t, bundled(), program.WindowRequest{}, f)
	d.click("Recover")
	d.goTo("38")
	d.has(charger, "Mass", "(absent)")
	d.press(imgui.ModCtrl | imgui.KeyQ)
	d.click("Discard")
	if left, err := os.ReadDir(f.recovery); !d.w.finished || len(left) > 0 || err != nil {
		t.Errorf("finished: %v; left behind: %v, %v", d.w.finished, left, err)
	}
}

func TestSavingAsksBeforeReplacingAndSaysWhenItCannot(t *testing.T) {
	d := demo(t)
	path := writeFile(t, "precious.hsr", "precious")
	d.press(imgui.ModCtrl | imgui.KeyS)
	d.enter(path)
	d.see("exists. Replace it?")
	d.click("Cancel")
	if content, err := os.ReadFile(path); string(content) != "precious" {
		t.Errorf("the file holds %q, %v", content, err)
	}
	d.press(imgui.ModCtrl | imgui.KeyS)
	d.enter(filepath.Join(path, "below.hsr"))
	d.see("Cannot write")
}

func TestABadFileIsReportedInTheWindow(t *testing.T) {
	d := demo(t)
	d.Drop(writeFile(t, "bad.json", "{\n\"entities\": [{\"Mas\": {}}]}"))
	d.rest()
	d.see(`bad.json:2:15: unknown component "Mas"`, "charger (#2)")
}

func TestAPanicPausesOnItsSystem(t *testing.T) {
	p := bundled()
	p.Game = live.New(ecs.Game{Setup: func(w *ecs.World) {
		systems.Setup(w)
		w.AddSystem(ecs.System{Name: "Fragile", Priority: 25, Run: func(w *ecs.World) {
			if w.Input().Move[1] > 0 && w.Frame() < 200 {
				panic("cannot go down")
			}
		}})
	}})
	d := launch(t, p, program.WindowRequest{}, privateFolders(t))
	d.Key(imgui.KeyL)
	d.until("live play", func() bool { return d.w.Mode() == debugger.Live })
	d.Hold(imgui.KeyS, true)
	d.until("a pause", func() bool { return d.w.Mode() == debugger.Paused })
	d.Hold(imgui.KeyS, false)
	d.see("Fragile panicked here: cannot go down", "after Fragile")
	d.press(imgui.KeyHome)
	d.isAt("0:(start)")
}

func TestAFindingBecomesASceneAndATest(t *testing.T) {
	d, dir := demo(t), t.TempDir()
	d.click("wall-ejection", "Make a test…")
	d.enter(dir)
	d.see("with a scene of 3 entities")
	d.click("Shrink")
	d.see("Shrunk to 3 entities", "wall-ejection")
	d.press(imgui.KeyHome, imgui.ModCtrl|imgui.KeyE)
	d.enter(filepath.Join(dir, "moment"))
	for _, name := range []string{"moment.json", "testdata/wall-ejection.json"} {
		d.Drop(filepath.Join(dir, name))
		d.rest()
		d.see("3 entities", "wall-ejection")
	}
}

func TestFollowingKeepsUpAndLetsTheUserRewind(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.jsonl")
	lines := func(x, frames int) (trace string) {
		for frame := range frames {
			trace += fmt.Sprintf(`{"frame":%d,"set":{"1":{"Transform":{"position":[%d,%d]}}}}`+"\n", frame, x, frame)
		}
		return trace
	}
	d := launch(t, bundled(), program.WindowRequest{Path: path, Follow: true}, privateFolders(t))
	write := func(trace, wantFrames string) {
		if err := os.WriteFile(path+".new", []byte(trace), 0o666); err != nil || os.Rename(path+".new", path) != nil {
			t.Fatal("cannot write the trace", err)
		}
		d.until(wantFrames, func() bool { return d.screen.Has(wantFrames) })
		d.rest()
	}
	d.see("Waiting for the game")
	write(lines(1, 5)+`{"frame":5,"se`, "frames 0 to 4")
	d.isAt("4:(frame)")
	d.press(imgui.KeyB)
	d.enter(`event("Died")`)
	d.see("has not produced this yet", "Remove")
	write(lines(2, 3), "frames 0 to 2")
	d.has(1, "Transform.position", "(2, 2)")
	d.press(imgui.KeyLeftArrow)
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := file.WriteString(`{"frame":9}` + "\n"); errors.Join(err, file.Close()) != nil {
		t.Fatal(err)
	}
	d.until("frame 9", func() bool { return d.screen.Has("frames 0 to 9") })
	d.isAt("1:(frame)")
	d.press(imgui.KeyV)
	d.has(1, "Transform.position", "(1, 1)")
}

func TestAFollowedBodyStaysInView(t *testing.T) {
	start := `{"frame":0,"set":{"1":{"Transform":{"position":[0,0]}},"2":{"Transform":{"position":[100,100]}}}}` + "\n"
	path := writeFile(t, "game.jsonl", start)
	d := launch(t, bundled(), program.WindowRequest{Path: path, Follow: true}, privateFolders(t))
	d.until("the first frame", func() bool { return d.screen.Has("2 entities") })
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := file.WriteString(`{"frame":1,"set":{"2":{"Transform":{"position":[100,300]}}}}` + "\n"); errors.Join(err, file.Close()) != nil {
		t.Fatal(err)
	}
	d.until("frame 1", func() bool { return d.w.Cursor().Frame() == 1 })
	if d.rest(); d.w.viewport.camera.Visible().Max.Y < 300 {
		t.Errorf("the view is %v", d.w.viewport.camera.Visible())
	}
}

func TestLostFramesAreDrawnOnTheTimeline(t *testing.T) {
	d := demo(t)
	path := filepath.Join(t.TempDir(), "damaged.hsr")
	d.press(imgui.ModCtrl | imgui.KeyS)
	d.enter(path)
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	clear(data[len(data)/2:][:2000])
	d.Drop(writeFile(t, "damaged.hsr", string(data)))
	d.rest()
	d.see("lost frames", "the file is damaged")
	d.press(imgui.KeyEnd)
	d.isAt("600:Render")
}

func TestTheLayoutAndOverlaysAreRemembered(t *testing.T) {
	f := privateFolders(t)
	d := launch(t, bundled(), program.WindowRequest{}, f)
	edge := ui.V(d.find("World").From.X-1, 300)
	d.Move(edge)
	d.Wait(time.Second)
	d.Drag(imgui.MouseButtonLeft, edge, edge.Add(ui.V(80, 0)))
	d.press(imgui.Key5)
	moved := d.find("World").From.X
	d.close()

	d = launch(t, bundled(), program.WindowRequest{}, f)
	d.seeNo("MTV depth")
	if got := d.find("World").From.X; got != moved || moved < edge.X+70 {
		t.Errorf("the viewport was moved from %v to %v, and came back at %v", edge.X, moved, got)
	}
	if d.press(imgui.ModCtrl | imgui.KeyR); d.find("World").From.X != edge.X+1 {
		t.Error("the layout was not reset")
	}
}
