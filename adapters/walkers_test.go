package adapters_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/testkit/xtest"
)

// walkers are the engines whose adapters find a game's world by walking its variables. Their games under testdata are written alike.
var walkers = []engine{love, pygame}

func init() {
	everyKind := func(display *xtest.Display, shows func(what, text string)) {
		display.Type("Hi")
		shows("the text", `hi"`)
		display.Key("space")
		shows("the tap", `"taps":1`)
		display.Move(150, 90)
		display.Scroll(2)
		shows("the wheel", `"wheel":2`)
		display.Key("space")
		shows("the second tap", `"taps":2`)
	}
	for _, e := range walkers {
		menuGames[e.name] = menuGame{title: "Menu", env: []string{"SDL_VIDEODRIVER=x11", "LC_ALL=C"}, more: everyKind}
	}
}

func forWalkers(t *testing.T, games string, test func(*testing.T, game)) {
	for _, e := range walkers {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			test(t, e.install(t, filepath.Join("testdata", games, e.name)))
		})
	}
}

// requireField checks a component, or a field of one as in "Vars.stats", against JSON.
func (g game) requireField(run trace, frame int, label, path, want string) {
	g.tb.Helper()
	found, _ := run.find(frame, label)
	if found == nil {
		g.tb.Errorf("frame %d has no %s", frame, label)
		return
	}
	names := strings.Split(path, ".")
	got := found[names[0]]
	for _, name := range names[1:] {
		if got != nil {
			got = decode[entity](g.tb, got)[name]
		}
	}
	if got == nil || !reflect.DeepEqual(decode[any](g.tb, got), decode[any](g.tb, []byte(want))) {
		g.tb.Errorf("in frame %d, %s has %s %s, want %s", frame, label, path, got, want)
	}
}

func (g game) requireAbsent(run trace, frame int, labels ...string) {
	g.tb.Helper()
	for _, label := range labels {
		if found, _ := run.find(frame, label); found["Collider"] != nil {
			g.tb.Errorf("frame %d has the body %s", frame, label)
		}
	}
}

// writerOf returns the system that changed a field in a frame.
func (g game) writerOf(file, label, field string, frame int) string {
	g.tb.Helper()
	history := decode[struct{ Changes []struct{ System string } }](g.tb, g.inspector(0, "history", file, "--json",
		"--entity", label, "--field", field, "--from", fmt.Sprint(frame), "--to", fmt.Sprint(frame)))
	if len(history.Changes) != 1 {
		g.tb.Fatalf("%s changed %d times in frame %d", field, len(history.Changes), frame)
	}
	return history.Changes[0].System
}

func TestAWorldIsFoundHoweverItIsKept(t *testing.T) {
	forWalkers(t, "idioms", func(t *testing.T, g game) {
		g.play("run.jsonl", 10, 1, []held{{2, 2, []string{"a"}}})
		run := g.readTrace("run.jsonl")
		_, player := run.find(1, "player")

		g.requireField(run, 1, "hurtbox", "Transform.position", `[202,104]`)
		g.requireField(run, 1, "hurtbox", "Identity.parent", player)
		g.requireField(run, 1, "guard", "Identity.shape", `"rect()"`)
		g.requireField(run, 3, "spark", "Collider.shapes", `[{"circle":1}]`)
		g.requireAbsent(run, 4, "spark", "camera", "bar", "button", "quit_button", "portrait", "second crate", "faulty")
		g.requireField(run, 5, "first crate", "Identity.found", `true`)
		g.requireField(run, 5, "level", "TileMap", `{"rows":["####","#..#","#..#","####"],"tileSize":8}`)
		g.requireField(run, 6, "level", "TileMap.rows", `["#..#","#..#","#..#","####"]`)
		g.requireAbsent(run, 6, "first crate", "guard")

		g.requireField(run, 1, "flat", "TileMap.rows", `[[0,1,1],[0,0,1]]`)
		g.requireField(run, 1, "keyed", "TileMap.rows", `[["rock",0,"ice"]]`)
		g.requireField(run, 1, "keyed", "Transform.position", `[-8,16]`)
		g.requireField(run, 1, "ghost", "Collider.shapes", `[{"box":[16,14],"offset":[19,9]}]`)
		g.requireField(run, 4, "ghost", "Collider.sensor", `true`)

		g.requireField(run, 2, "guard", "Vars.armour", `2`)
		g.requireField(run, 2, "player", "Vars.stats.hp", `4`)
		g.requireField(run, 2, "player", "Vars.steps", `[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,"… 24 more"]`)
		g.requireField(run, 2, "player", "Vars.note", `"`+strings.Repeat("é", 200)+`…"`)
		if writer := g.writerOf("run.jsonl", "guard", "Vars.armour", 3); writer != "Guard.hit" {
			t.Errorf("the hit is the work of %s", writer)
		}
		if writer := g.writerOf("run.jsonl", "player", "Vars.stats.hp", 2); g.name == "love" && writer != "love.keypressed" {
			t.Errorf("the key's effect is the work of %s", writer)
		}

		g.requireField(run, 5, "player", "Art", `{"visible":true,"min":[12,8],"max":[16,16]}`)
		g.requireField(run, 9, "player", "Art", `{"visible":false}`)
		for event, want := range map[string]int{"Damaged": 1, "KnockbackApplied": 1, "Collision": 1, "AdapterProblem": 1, "Panic": 0} {
			if run.events[event] != want {
				t.Errorf("there are %d %s events, want %d", run.events[event], event, want)
			}
		}
		if !bytes.Contains(must(os.ReadFile(g.path("run.jsonl"))), []byte(`"Clickable"`)) {
			t.Error("the button is not listed")
		}
		g.linked(0, "verify", "run.jsonl")
	})
}

func TestVariablesAreEditedInPlace(t *testing.T) {
	forWalkers(t, "idioms", func(t *testing.T, g game) {
		g.play("plain.jsonl", 3, 1, []held{{3, 3, []string{"a"}}})
		player, id := g.readTrace("plain.jsonl").find(1, "player")
		vars := bytes.Replace(player["Vars"], []byte(`"hp":5`), []byte(`"hp":9`), 1)
		edit := fmt.Sprintf(`{"frame":1,"system":"(edit)","set":{%q:{"Vars":%s}}}`+"\n"+`{"frame":2,`, id, vars)
		g.write("edited.jsonl", bytes.Replace(must(os.ReadFile(g.path("plain.jsonl"))), []byte(`{"frame":2,`), []byte(edit), 1))
		g.linked(0, "rerun", "edited.jsonl", "-o", "again.jsonl")
		g.requireField(g.readTrace("again.jsonl"), 3, "player", "Vars.stats.hp", `8`)
	})
}

// playsEveryKindOfInput plays the menu game with the inputs that no test can send from outside.
func playsEveryKindOfInput(t *testing.T, g game) {
	button, stick, place, want := "pad1:a", "pad1:leftx", "scancode:w=z", `"w"`
	if g.adapter == "pygame" {
		button, stick, place, want = "pad1:button0", "pad1:axis0", "scancode:26=z", `"26"`
	}
	type input struct {
		held
		Axes map[string]float64 `json:"axes,omitempty"`
	}
	g.write("inputs.json", must(json.Marshal(map[string][]input{"inputs": {
		{held{2, 2, []string{"tap:mouse1"}}, nil},
		{held{4, 5, []string{"tap:space"}}, map[string]float64{"wheelY": 1, "mouseDX": 7}},
		{held{6, 9, []string{button}}, map[string]float64{stick: 0.5}},
		{held{10, 10, []string{"touch1", "z", place}}, map[string]float64{"touch1X": 0.5}},
	}})))
	g.linked(0, "run", "-o", "run.jsonl", "--frames", "11", "--inputs", "inputs.json")
	run := g.readTrace("run.jsonl")
	for field, value := range map[string]string{"clicked": "280", "taps": "2", "wheel": "2", "swept": "14", "tilt": "2", "touched": "240", "place": want} {
		g.requireField(run, 11, "player", "Vars."+field, value)
	}
	if run.events["AdapterProblem"] > 0 {
		t.Error("the adapter reported a problem")
	}
}

func TestEveryKindOfInputIsPlayed(t *testing.T) { forWalkers(t, "menu", playsEveryKindOfInput) }

func TestAPadThatTheGameCannotHaveFailsTheRun(t *testing.T) {
	forWalkers(t, "menu", func(t *testing.T, g game) {
		if g.name == "love" {
			g.edit("main.lua", "  local pad = love.joystick.getJoysticks()[1]\n", "")
			g.edit("main.lua", "local floor, player\n", "local floor, player\nlocal pad = love.joystick.getJoysticks()[1]\n")
		} else {
			g.edit("game.py", "pads = []", "pads = [pygame.joystick.Joystick(i) for i in range(pygame.joystick.get_count())]")
			g.edit("game.py", "pygame.JOYDEVICEADDED", "pygame.QUIT")
		}
		g.write("inputs.json", []byte(`{"inputs": [{"from": 1, "to": 9, "hold": ["pad1:button1"]}]}`))
		cmd := g.process(append([]string{must(buildInspector()), "run", "-o", "run.jsonl", "--frames", "9", "--inputs", "inputs.json", "--"}, g.command...))
		_ = cmd.Run()
		if text := must(os.ReadFile(g.path("run.jsonl"))); !bytes.Contains(text, []byte("pad1 was played")) || !bytes.Contains(text, []byte(`"error"`)) {
			t.Errorf("no error was recorded: %s", text)
		}
	})
}

func TestAHeadlessRunSendsItsPictureOnRequest(t *testing.T) {
	forWalkers(t, "idioms", func(t *testing.T, g game) {
		g.env = append([]string{"HITSTOP_PICTURE=1"}, g.env...)
		g.play("run.jsonl", 2, 1, nil)
		if pictures := g.readTrace("run.jsonl").events["Picture"]; pictures != 1 {
			t.Errorf("there are %d pictures", pictures)
		}
	})
}

func TestASecondLaunchAddsARunToTheTrace(t *testing.T) {
	forWalkers(t, "fight", func(t *testing.T, g game) {
		g.quitAtFrame3()
		g.write("run.jsonl", []byte(`{"frame":0,"set":{"1":{"Name":"earlier"}}}`+"\n"+`{"frame":1,"se`))
		g.runAlone("HITSTOP_TRACE=" + g.path("run.jsonl"))
		if text := string(must(os.ReadFile(g.path("run.jsonl")))); !strings.Contains(text, `"se`+"\n{") || !strings.Contains(text, `"player"`) {
			t.Errorf("the trace is %.300s", text)
		}
	})
}

func (g game) quitAtFrame3() {
	if g.name == "love" {
		g.edit("main.lua", "  frame = frame + 1\n", "  frame = frame + 1\n  if frame == 3 then love.event.quit() end\n")
	} else {
		g.edit("game.py", "while not pygame", "while frame < 3 and not pygame")
	}
}

func TestAReleaseBuildIsInertUnlessItOptsIn(t *testing.T) {
	forWalkers(t, "fight", func(t *testing.T, g game) {
		g.quitAtFrame3()
		script, optIn := "main.lua", `require("hitstop").allow_in_release()`+"\n"
		if g.name == "love" {
			g.command = []string{"love", "--fused", "."}
		} else {
			script, optIn = "game.py", "hitstop.allow_in_release()\n"
			g.command = []string{debianPython, "-c", "import runpy, sys; sys.frozen = True; runpy.run_path('game.py', run_name='__main__')"}
		}
		isTraced := func() bool {
			g.runAlone("HITSTOP_TRACE=" + g.path("run.jsonl"))
			_, err := os.Stat(g.path("run.jsonl"))
			return err == nil
		}
		if isTraced() {
			t.Error("a release build wrote a trace")
		}
		line := map[string]string{"love": "added by inspector init\n", "pygame": "added by inspector init)\n"}[g.name]
		g.edit(script, line, line+optIn)
		if !isTraced() {
			t.Error("a release build that opted in wrote no trace")
		}
	})
}

func TestAWorldOfBumpIsSeenThroughACameraThatIsSubtractedByHand(t *testing.T) {
	t.Parallel()
	g := love.install(t, filepath.Join("testdata", "scrolling", "love"))
	g.play("run.jsonl", 30, 1, nil)
	run := g.readTrace("run.jsonl")
	for _, frame := range []int{3, 30} {
		g.requireField(run, frame, "player", "Art", `{"visible":true,"min":[0,0],"max":[16,14]}`)
		g.requireField(run, frame, "wall", "Art", `{"visible":true,"min":[0,0],"max":[32,30]}`)
	}
	g.requireField(run, 30, "player", "Transform.position", `[1044,100]`)
	if g.stepsWith(`"signal":"cross","source":"main.lua:14"`) == nil || run.events["Contact"] == 0 {
		t.Errorf("the coin or the wall was not reported among %v", run.events)
	}
	g.linked(0, "verify", "run.jsonl")
}

func TestPygamesArtIsMeasuredBeforeTheUpdateThatFollowsIt(t *testing.T) {
	t.Parallel()
	g := pygame.install(t, filepath.Join("testdata", "scrolling", "pygame"))
	g.play("run.jsonl", 130, 1, nil)
	run := g.readTrace("run.jsonl")
	for frame := 3; frame <= 12; frame++ {
		g.requireField(run, frame, "Walker", "Art", `{"visible":true,"min":[4,0],"max":[12,16]}`)
		g.requireField(run, frame, "Post", "Art", `{"visible":true,"min":[0,0],"max":[8,8]}`)
	}
	if g.stepsWith(`"visible":false`) != nil {
		t.Error("something that is always drawn was recorded as hidden")
	}
}

func TestPygamesCollisionTestsAreReportedWithTheirLines(t *testing.T) {
	t.Parallel()
	g := pygame.example(t)
	g.play("run.jsonl", walkFrames, 1, []held{{1, walkFrames, []string{"right"}}})
	if g.stepsWith(`"signal":"spritecollide","source":"game.py:`) == nil {
		t.Errorf("no test was reported among %v", g.readTrace("run.jsonl").events)
	}
}
