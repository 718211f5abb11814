package adapters_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func onBothGodots(t *testing.T, test func(*testing.T, engine)) {
	for _, e := range []engine{godot3, godot4} {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			test(t, e)
		})
	}
}

// requireJSON compares the text of a component, or of one of its fields, with what it should be.
func requireJSON(t *testing.T, run trace, frame int, label, path, want string) {
	t.Helper()
	found, _ := run.find(frame, label)
	component, field, hasField := strings.Cut(path, ".")
	got := found[component]
	if hasField && got != nil {
		got = decode[entity](t, got)[field]
	}
	if string(got) != want {
		t.Errorf("at frame %d, %s of %s is %s, want %s", frame, path, label, got, want)
	}
}

// stepsWith returns the systems of the lines of run.jsonl that have some text.
func (g game) stepsWith(text string) (systems []string) {
	for line := range bytes.Lines(must(os.ReadFile(g.path("run.jsonl")))) {
		if step := decode[struct{ System string }](g.tb, line); step.System != "" && bytes.Contains(line, []byte(text)) {
			systems = append(systems, step.System)
		}
	}
	return systems
}

func TestGodotShowsVariablesArtAndAuthors(t *testing.T) {
	onBothGodots(t, func(t *testing.T, e engine) {
		g := e.install(t, filepath.Join("testdata", "watched", e.name))
		g.play("run.jsonl", 30, 1, nil)
		run := g.readTrace("run.jsonl")
		_, door := run.find(0, "Door")
		for _, c := range []struct {
			frame             int
			label, path, want string
		}{
			{0, "Hero", "Vars.mood", `"CALM"`},
			{30, "Hero", "Vars.mood", `"ANGRY"`},
			{30, "Hero", "Vars.bag", `{"keys":["iron","gold"],"coins":3}`},
			{30, "Hero", "Vars.stats", `{"health":3}`},
			{30, "Hero", "Vars.Armour", `{"plates":1}`},
			{30, "Hero", "Vars.target", `"` + door + `"`},
			{30, "Hero", "Vars.idle_frames", "30"},
			{30, "Hero", "Vars.costly", `"<getter>"`},
			{30, "Hero", "Vars.lives", "3"},
			{30, "Hero", "Vars.waited", "30"},
			{30, "Hero", "Vars.indirect", `"<getter>"`},
			{30, "Hero", "Vars.reads", "0"},
			{30, "Hero", "Vars.loop", `{"again":{"again":"<Dictionary>"}}`},
			{30, "Hero", "Vars.many", `[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,"… 24 more"]`},
			{30, "Hero", "Art", `{"visible":true,"min":[8,-16],"max":[16,0]}`},
			{5, "Bat", "Health.hp", "3"},
			{30, "Bat", "Health.hp", "2"},
			{30, "Bat", "Velocity.linear", "[60,0]"},
			{30, "Bat", "Vars.health", `"<getter>"`},
			{30, "Bat", "Vars.vel", `"<getter>"`},
			{30, "Bat", "Vars.reads", "0"},
			{0, "Hero", "Identity.path", `"/root/Main/Hero"`},
			{0, "Spikes", "Listens.signals", `["body_entered"]`},
			{0, "Preview", "Collider.space", "1"},
			{19, "shot", "Collider.shapes", `[{"circle":10,"offset":[0,0]}]`},
			{20, "shot", "Collider", ""},
		} {
			requireJSON(t, run, c.frame, c.label, c.path, c.want)
		}
		for text, want := range map[string]string{
			`"ANGRY"`:                    "main.gd _on_timeout",
			`"plates":1`:                 "spikes.gd _on_body_entered",
			`"Handled"`:                  "spikes.gd _on_body_entered",
			`"KnockbackApplied"`:         "spikes.gd _on_body_entered",
			`"idle_frames":2,`:           "hero.gd _process",
			`"position":[44,40]`:         "hero.gd",
			`"position":[300,80]`:        "Tween",
			`"source":"spikes.gd:8","en`: "spikes.gd _on_body_entered",
		} {
			if got := g.stepsWith(text); len(got) == 0 || got[0] != want {
				t.Errorf("%s first shows in %q, want %s", text, got, want)
			}
		}
		if got := g.stepsWith("AdapterProblem"); got != nil {
			t.Errorf("there were problems in %q", got)
		}
	})
}

func TestACharacterThatWalksOnTilesHasAContactInEveryTick(t *testing.T) {
	t.Parallel()
	const landed, frames = 10, 40
	g := godot3.example(t)
	g.play("run.jsonl", frames, 1, []held{{landed, frames, []string{"right"}}})
	_, player := g.readTrace("run.jsonl").find(frames, "player")
	if ticks := len(g.stepsWith(`"type":"Contact","a":"` + player + `"`)); ticks < frames-1 {
		t.Errorf("it touched the floor in %d ticks of %d", ticks, frames)
	}
}

func TestGodotsVariablesCanBeSet(t *testing.T) {
	onBothGodots(t, func(t *testing.T, e engine) {
		g := e.install(t, filepath.Join("testdata", "watched", e.name))
		g.play("plain.jsonl", 4, 1, nil)
		hero, id := g.readTrace("plain.jsonl").find(2, "Hero")
		vars := strings.NewReplacer("CALM", "ANGRY", `"health":4`, `"health":9`, `"coins":3`, `"coins":7`, "[0,1,", "[5,1,", `"plates":2`, `"plates":6`)
		edit := fmt.Sprintf(`{"frame":2,"system":"(edit)","set":{"%s":{"Vars":%s}}}`, id, vars.Replace(string(hero["Vars"])))
		g.write("edited.jsonl", bytes.Replace(must(os.ReadFile(g.path("plain.jsonl"))), []byte(`{"frame":3,`), []byte(edit+"\n"+`{"frame":3,`), 1))
		g.linked(0, "rerun", "edited.jsonl", "-o", "again.jsonl")
		run := g.readTrace("again.jsonl")
		requireJSON(t, run, 4, "Hero", "Vars.mood", `"ANGRY"`)
		requireJSON(t, run, 4, "Hero", "Vars.stats", `{"health":9}`)
		requireJSON(t, run, 4, "Hero", "Vars.Armour", `{"plates":6}`)
		requireJSON(t, run, 4, "Hero", "Vars.bag", `{"keys":["iron"],"coins":7}`)
		requireJSON(t, run, 4, "Hero", "Vars.many", `[5,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,"… 24 more"]`)
	})
}

func TestGodotPlaysEveryKindOfInput(t *testing.T) {
	onBothGodots(t, func(t *testing.T, e engine) {
		g := e.install(t, filepath.Join("testdata", "typed", e.name))
		right := map[string]string{"godot3": "BUTTON_RIGHT", "godot4": "MOUSE_BUTTON_RIGHT"}[e.name]
		g.write("inputs.json", []byte(`{"inputs": [
			{"from": 2, "to": 3, "hold": ["ui_select", "KEY_SPACE"]},
			{"from": 5, "to": 6, "hold": ["ui_select"]},
			{"from": 4, "to": 8, "hold": ["KEY_RIGHT"]},
			{"from": 9, "to": 9, "hold": ["KEY_F2"]},
			{"from": 11, "to": 11, "hold": ["text:Hé!"]},
			{"from": 12, "to": 12, "hold": ["tap:KEY_BACKSPACE"]},
			{"from": 13, "to": 13, "hold": ["tap:KEY_Z@W"]},
			{"from": 14, "to": 14, "hold": ["touch1"]},
			{"from": 16, "to": 16, "axes": {"wheelY": 2, "mouseDX": 5}},
			{"from": 17, "to": 20, "axes": {"mouseX": 0.5, "mouseY": -0.5, "pad1:axis2": 0.25}},
			{"from": 18, "to": 18, "hold": ["tap:`+right+`"]}]}`))
		g.linked(0, "run", "-o", "run.jsonl", "--frames", "20", "--inputs", "inputs.json")
		run := g.readTrace("run.jsonl")
		requireJSON(t, run, 2, "Main", "Vars.jumps", "1")
		requireJSON(t, run, 8, "Main", "Vars.walking", "true")
		for field, want := range map[string]string{
			"jumps": "2", "idle_jumps": "2", "walking": "false", "text": `"Héz"`, "touches": "1", "wheel": "2",
			"dragged": "[5,0]", "stick": "0.25", "clicks": "1", "pointer": "[0.75,0.25]",
		} {
			requireJSON(t, run, 20, "Main", "Vars."+field, want)
		}
	})
}

func TestGodotPressesAgainWhatTheEngineDropped(t *testing.T) {
	onBothGodots(t, func(t *testing.T, e engine) {
		g := e.install(t, filepath.Join("testdata", "typed", e.name))
		// This is what losing focus does. The call is spelled so that the adapter does not take it for the game's own.
		g.edit("main.gd", "\tstick = ", "\tInput.call(\"action_\" + \"release\", \"ui_right\")\n\tstick = ")
		g.play("run.jsonl", 6, 1, []held{{1, 4, []string{"ui_right"}}})
		run := g.readTrace("run.jsonl")
		requireJSON(t, run, 4, "Main", "Vars.walking", "true")
		requireJSON(t, run, 5, "Main", "Vars.walking", "false")
	})
}

func TestAGodotProjectThatWasNotImportedFails(t *testing.T) {
	onBothGodots(t, func(t *testing.T, e engine) {
		g := e.install(t, filepath.Join("testdata", "fight", e.name))
		g.write("rules.gd", []byte("class_name Rules\n\nconst DAMAGE := 1\n"))
		g.edit("fighter.gd", "hp -= 1", "hp -= Rules.DAMAGE")
		out, err := g.process(slices.Concat([]string{must(buildInspector()), "run", "-o", "run.hsr", "--frames", "5", "--"}, g.command)).CombinedOutput()
		if err == nil || !bytes.Contains(out, []byte("has not imported this project")) {
			t.Errorf("run gave %v: %s", err, out)
		}
	})
}

// exportGodot3 runs a statement, and makes the project like an export, which differs in having its settings in project.binary.
func (g game) exportGodot3(setting string) {
	g.write("export.gd", []byte("extends SceneTree\nfunc _init():\n\t"+setting+"\n\tProjectSettings.save_custom(\"project.binary\")\n\tquit()\n"))
	if out, err := g.process([]string{"godot3-server", "--script", "export.gd"}).CombinedOutput(); err != nil {
		g.tb.Fatalf("%v: %s", err, out)
	}
	_ = os.Remove(g.path("project.godot"))
}

func TestAnExportedGodotGameIsInertUnlessAllowed(t *testing.T) {
	g := godot3.crowd(t)
	isTraced := func() bool {
		g.runAlone("CROWD_FRAMES=2", "HITSTOP_TRACE="+g.path("run.jsonl"))
		_, err := os.Stat(g.path("run.jsonl"))
		return err == nil
	}
	g.exportGodot3("pass")
	if isTraced() {
		t.Fatal("an export obeyed HITSTOP_TRACE")
	}
	g.exportGodot3(`ProjectSettings.set_setting("hitstop/allow_in_release", true)`)
	if !isTraced() {
		t.Error("an export that allows it wrote no trace")
	}
}

func TestASecondLaunchKeepsTheFirstInItsTrace(t *testing.T) {
	for _, e := range []engine{godot3, box2d} {
		t.Run(e.name, func(t *testing.T) {
			g := e.crowd(t)
			for range 2 {
				g.runAlone("CROWD_FRAMES=2", "HITSTOP_TRACE="+g.path("run.jsonl"))
			}
			if runs := bytes.Count(must(os.ReadFile(g.path("run.jsonl"))), []byte(`{"trace":1`)); runs != 2 {
				t.Errorf("the trace has %d runs", runs)
			}
			g.inspector(0, "info", "run.jsonl", "--run", "2")
		})
	}
}

func TestGodot4PlaysTheSameWithNothingDrawn(t *testing.T) {
	t.Run(godot4.name, func(t *testing.T) {
		g := godot4.install(t, filepath.Join("testdata", "headless", "godot4"))
		g.play("run.jsonl", 40, 1, []held{{5, 6, []string{"ui_accept"}}, {12, 14, []string{"ui_accept"}}})
		run := g.readTrace("run.jsonl")
		requireJSON(t, run, 0, "Main", "Vars.copied_speed", "5")
		requireJSON(t, run, 40, "Main", "Vars.jump_ticks", "[5,12]")
		requireJSON(t, run, 10, "Main", "Vars.is_seen", "true")
		requireJSON(t, run, 40, "Main", "Vars.is_seen", "false")
		requireJSON(t, run, 40, "Main", "Vars.exits", "1")
		if walked := g.position(run, 40, "Walker")[0]; walked > -10 || walked < -30 {
			t.Errorf("the walker should stop just off the screen, and is at x %v", walked)
		}
		if g.stepsWith(`"hit":"`) == nil {
			t.Error("the ShapeCast2D was not seen to hit")
		}
	})
}
