//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"bytes"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/backend"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
)

func TestTheDemoOpensOnAHitWithItsArrowsAndABugWaiting(t *testing.T) {
	d := demo(t)
	d.isAt("37:Render")
	d.see("MTV depth 2.89", "knockback 150/s", "knockback 300/s", "charger (#2)", "wall-ejection", "~ enemy circle")
	if d.Wait(2*time.Second) != backend.Idle {
		t.Error("a paused window asks for frames")
	}
}

func TestSteppingShowsWhatEachSystemChanged(t *testing.T) {
	d := demo(t)
	d.goTo("37:Collision")
	d.seeNo("knockback 300/s")
	d.press(imgui.KeyDownArrow)
	d.see("after CollisionResponse", "added by CollisionResponse", "→ (198.5, 201.7)")
	d.press(imgui.KeyUpArrow, imgui.KeyUpArrow)
	d.isAt("37:Movement")
	d.press(imgui.KeyLeftArrow)
	d.isAt("36:Render")
	d.press(imgui.KeyRightArrow, imgui.KeyRightArrow)
	d.isAt("38:Render")
	d.press(imgui.KeyG)
	d.enter("37:Colision")
	d.see(`did you mean "Collision"`)
	d.isAt("38:Render")
}

func TestPlayingKeepsTimeBothWays(t *testing.T) {
	d := demo(t)
	d.Key(imgui.KeySpace)
	d.until("frame 60", func() bool { return d.w.Cursor().Frame() >= 60 })
	d.Key(imgui.ModShift | imgui.KeySpace)
	d.until("a pause at the start", func() bool { return d.w.Mode() == debugger.Paused })
	d.isAt("0:(start)")
}

func TestTheSelectionSurvivesItsEntity(t *testing.T) {
	d := demo(t)
	d.press(imgui.KeyEnd)
	d.see("Already dead", "charger (#2) was destroyed in frame")
	d.w.inspector.namedFor = sheetKey{} // as if it had never been seen alive
	d.press(imgui.KeyLeftArrow)
	if heading := d.find("charger (#2)"); heading.Text != "charger (#2)" {
		t.Errorf("the heading has lost the label, which is only in %q", heading.Text)
	}
	d.goTo("50")
	d.click("Search entities")
	d.enter("projectile")
	d.seeNo("#8")
	d.click("#18")
	d.press(imgui.KeyHome)
	d.see("Not yet born")
}

func TestTheViewportSelectsPansAndZooms(t *testing.T) {
	d := demo(t)
	d.clickAt(d.onScreen(player))
	d.see("player (#1)")
	before := d.w.viewport.camera
	corner := d.find("World").From.Add(ui.V(30, 120))
	d.Drag(imgui.MouseButtonLeft, corner, corner.Add(ui.V(100, 0)))
	if moved := (before.Center.X - d.w.viewport.camera.Center.X) * before.Zoom; math.Abs(moved-100) > 1 || d.w.Selected != player {
		t.Errorf("a drag of 100 pixels panned by %v, and left %v selected", moved, d.w.Selected)
	}
	if d.Scroll(2); d.w.viewport.camera.Zoom <= before.Zoom {
		t.Error("the wheel does not zoom in")
	}
	d.press(imgui.KeyF)
	d.see("brute")
	d.press(imgui.Key5)
	d.seeNo("MTV depth")
}

func TestAViewOfNothingSaysHowToGetBack(t *testing.T) {
	d := demo(t)
	d.w.viewport.aimed, d.w.viewport.camera.Center.X = nil, 1e5
	d.rest()
	d.see("Nothing is in view")
	d.press(imgui.KeyF)
	d.seeNo("Nothing is in view")
}

func TestEscapeClosesAMenuAndKeepsTheSelection(t *testing.T) {
	d := demo(t)
	d.click("File")
	d.see("Open recent")
	d.press(imgui.KeyEscape)
	d.seeNo("Open recent")
	d.see("charger (#2)")
}

func TestAFindingIsListedWithItsWholeMessage(t *testing.T) {
	demo(t).see("pushed it 9.72 further.")
}

func TestACloseUpWidensOnceTheActionHasLeftIt(t *testing.T) {
	d := demo(t)
	d.press(imgui.KeyRightArrow)
	closeUp := d.w.viewport.camera
	if d.goTo("261"); d.w.viewport.camera.Zoom > closeUp.Zoom/2 {
		t.Errorf("the zoom went from %v to %v", closeUp.Zoom, d.w.viewport.camera.Zoom)
	}
}

func TestAFindingLeadsToItsCauseAndItsCure(t *testing.T) {
	d := demo(t)
	d.click("wall-ejection")
	d.isAt("249:CollisionResponse")
	d.click("from the collision with player")
	d.isAt("247:Collision")
	d.click("Try sweep")
	d.see("No findings on this branch", "other: (484, 120.1)", "ghosts: demo")
	d.has(imp, "Transform.position", "(456, 120.1)")
	d.press(imgui.KeyD)
	d.isAt("249:Knockback")
	d.press(imgui.ModCtrl | imgui.KeyZ)
	d.see("wall-ejection")
}

func TestBreakpointsStopAtTheVerySystemBothWays(t *testing.T) {
	d := demo(t)
	d.press(imgui.KeyB)
	d.enter("Helth.hp < 10")
	d.see(`did you mean "Health"`)
	d.press(imgui.KeyB)
	d.enter(`label == "imp" && has("Knockback")`)
	d.w.Speed = 16
	for _, chord := range []imgui.Key{imgui.KeySpace, imgui.ModShift | imgui.KeySpace} {
		d.Key(chord)
		d.until("the breakpoint", func() bool { return d.w.Mode() == debugger.Paused })
		d.isAt("247:CollisionResponse")
		d.goTo("260")
	}
	d.click("List all")
	d.see("becomes true 1 time")
}

func TestADeathLeadsBackToAContact(t *testing.T) {
	d := demo(t)
	d.click("Events", "Filter events")
	d.enter("died charger")
	d.click("Died")
	d.see("Caused by Damaged", "Caused by Collision")
	d.click("Caused by Collision")
	if got := d.w.Cursor().Step().System; got != "Collision" {
		t.Errorf("the cause is at %s", got)
	}
	d.click("Plot depth")
	d.see("Plot of Depth of charger")
}

func TestADepthPlotShowsAnOverlapThatItsFrameResolved(t *testing.T) {
	d := demo(t)
	d.click("Events", "Collision of player (#1) and charger", "Plot depth")
	const deepest = "3.49" // the pair's second hit
	if top := d.find(deepest); top.Text != deepest {
		t.Errorf("the plot's axis does not reach the depth, which is only in %q", top.Text)
	}
}

func TestAFieldTellsItsWriterAndIsPlottedAgainstTheTimeline(t *testing.T) {
	d := demo(t)
	d.click("Velocity.linear", "Last written by EnemyAI in frame 37")
	d.isAt("37:EnemyAI")
	d.click("Velocity.linear", "Plot it")
	plot := d.find("Plot of charger (#2) Velocity.linear")
	d.clickAt(plot.Center())
	if frame := d.w.Cursor().Frame(); frame < 295 || frame > 305 {
		t.Errorf("the middle of the plot is frame %d of 600", frame)
	}
	d.Scroll(3)
	d.rest()
	d.see("Show all")
}

func TestLabelsStayText(t *testing.T) {
	d := openText(t, "labels.jsonl", `{"frame":0,"set":{"a##b":{"DebugType":{"label":"100%s##x\n\u001b[31m敵"},`+
		`"Transform":{"position":[0,0]},"Collider":{"radius":5},"%n##":{"%s":"%s%s"}}}}`)
	d.click("#a##b")
	d.see(`100%s##x\n\x1b[31m敵`, "%n##", `"%s%s"`)
}

func TestRolesCanBePickedAndEditingSaysWhyNot(t *testing.T) {
	d := openText(t, "own.jsonl", `{"frame":0,"set":{"1":{"Spot":[0,0],"Box":[10,10]},"2":{"Spot":[7,0],"Box":[10,10]}}}`)
	d.see("--role position")
	d.click("Roles", "Role position", "Spot", "Role size", "Box")
	d.see("computed")
	d.press(imgui.KeyL)
	d.see("needs the game linked in")
}

func TestEveryPanelSaysWhatWouldFillIt(t *testing.T) {
	d := launch(t, program.Program{}, program.WindowRequest{}, privateFolders(t))
	d.see("Drop a recording")
	for _, p := range d.w.dock.panels {
		if !p.bare {
			d.click(p.title)
		}
		d.see(p.empty)
	}
}

func TestEveryActionHasItsOwnKeyAndIsInTheManual(t *testing.T) {
	d := demo(t)
	manual, err := os.ReadFile("../../../docs/window.md")
	if err != nil {
		t.Fatal(err)
	}
	d.press(imgui.KeyF1)
	taken := map[imgui.Key]string{}
	for _, group := range d.w.actions.groups {
		for _, a := range group.actions {
			if other, clash := taken[a.key]; clash || a.key == 0 {
				t.Errorf("%s shares its key with %q", a.name, other)
			}
			taken[a.key] = a.name
			d.see(strings.TrimSuffix(a.name, "…"))
			if !bytes.Contains(manual, []byte("`"+a.keyName()+"`")) {
				t.Errorf("the manual lacks the key %s, for %s", a.keyName(), a.name)
			}
		}
	}
}
