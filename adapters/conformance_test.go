package adapters_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// walkFrames is how long the player goes right to reach the coin.
const walkFrames = 240

// cases is the suite. Every adapter passes it on its real engine.
var cases = []struct {
	name string
	run  func(*testing.T, engine)
}{
	{"init", initIsRepeatableAndReversible},
	{"alone", doesNothingWithoutAnInspector},
	{"trace", writesAPlainTraceOfChanges},
	{"healthy", healthyLevelHasNoFindings},
	{"repeats", inputsAndSeedDecideTheRun},
	{"edit", positionAndVelocityCanBeSet},
	{"styles", gameInOtherStylesIsSeenAndRepeats},
	{"link", obeysAndOutlivesTheInspector},
	{"bug", plantedBugIsNamedShrunkAndTested},
}

func TestConformance(t *testing.T) {
	for _, e := range engines {
		e.left, e.right, e.jump = cmp.Or(e.left, "left"), cmp.Or(e.right, "right"), cmp.Or(e.jump, "jump")
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			for _, c := range cases {
				t.Run(c.name, func(t *testing.T) {
					if reason, lacks := e.lacks[c.name]; lacks {
						t.Skip(reason)
					}
					c.run(t, e)
				})
			}
		})
	}
}

// contents returns the game's files and folders.
func (g game) contents() map[string]string {
	files := map[string]string{}
	if err := fs.WalkDir(os.DirFS(g.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if files[name] = ""; err == nil && entry.Type().IsRegular() {
			files[name] = string(must(os.ReadFile(g.path(name))))
		}
		return err
	}); err != nil {
		g.tb.Fatal(err)
	}
	return files
}

func initIsRepeatableAndReversible(t *testing.T, e engine) {
	type report struct {
		Engine  string
		Changed []string
	}
	g := e.copyOf(t, filepath.Join("..", "examples", e.name))
	before := g.contents()
	first := decode[report](t, g.inspector(0, "init", "--json"))
	var changed []string
	for name, text := range g.contents() {
		if text != before[name] {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	if slices.Sort(first.Changed); first.Engine != e.adapter || len(changed) == 0 || !slices.Equal(first.Changed, changed) {
		t.Errorf("init reported %v, and changed %q in a game for %s", first, changed, e.adapter)
	}
	if second := decode[report](t, g.inspector(0, "init", "--json")); len(second.Changed) > 0 {
		t.Errorf("a second init changed %q", second.Changed)
	}
	g.inspector(0, "init", "--remove")
	if after := g.contents(); !maps.Equal(before, after) {
		t.Errorf("--remove did not restore the game, which now has %q", slices.Sorted(maps.Keys(after)))
	}
}

// runAlone runs a game that quits by itself, and returns its output.
func (g game) runAlone(env ...string) string {
	g.tb.Helper()
	out, err := g.process(g.command, env...).CombinedOutput()
	if err != nil {
		g.tb.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

func doesNothingWithoutAnInspector(t *testing.T, e engine) {
	if out := e.crowd(t).runAlone("CROWD_FRAMES=5"); strings.Contains(strings.ToLower(out), "hitstop") {
		t.Errorf("the adapter spoke: %s", out)
	}
}

func writesAPlainTraceOfChanges(t *testing.T, e engine) {
	const frames, bodies = 20, 200
	g := e.crowd(t)
	g.runAlone("CROWD_FRAMES=20", "HITSTOP_TRACE="+g.path("crowd.jsonl"))
	g.inspector(0, "info", "crowd.jsonl")
	run := g.readTrace("crowd.jsonl")
	if run.last < frames-1 || run.sets["Transform"] < bodies*frames/2 {
		t.Errorf("the trace has %d frames and %d moves", run.last, run.sets["Transform"])
	}
	if shapes, entities := run.sets["Collider"]+run.sets["TileMap"], len(run.worlds[run.last]); shapes < bodies || shapes > 2*entities {
		t.Errorf("shapes were sent %d times for %d entities", shapes, entities)
	}
}

// tour goes right to the coin, and then back, jumping.
func (e engine) tour() (inputs []held, frames int) {
	inputs = []held{{1, walkFrames, []string{e.right}}}
	for frames = walkFrames; frames < 2*walkFrames; frames += 60 {
		inputs = append(inputs, held{frames + 1, frames + 10, []string{e.left, e.jump}}, held{frames + 11, frames + 60, []string{e.left}})
	}
	return inputs, frames
}

type checkReport struct {
	Findings, Skipped []struct {
		Check, Message string
	}
}

func healthyLevelHasNoFindings(t *testing.T, e engine) {
	g := e.example(t)
	inputs, frames := e.tour()
	g.play("tour.jsonl", frames, 1, inputs)
	for _, skipped := range decode[checkReport](t, g.inspector(0, "check", "tour.jsonl", "--json")).Skipped {
		if skipped.Check == "tunnelling" || skipped.Check == "penetration" {
			t.Errorf("%s could see nothing", skipped.Check)
		}
	}

	run := g.readTrace("tour.jsonl")
	if run.last != frames {
		t.Errorf("the run ends at frame %d, not %d", run.last, frames)
	}
	start, far, back := g.position(run, 1, "player"), g.position(run, walkFrames, "player"), g.position(run, frames, "player")
	if far[0] <= start[0] || back[0] >= far[0] {
		t.Errorf("the player went from %v to %v to %v", start, far, back)
	}
	if g.position(run, 1, "lift") == g.position(run, 30, "lift") {
		t.Error("the lift stands still")
	}
	g.position(run, 1, "coin")
	if coin, _ := run.find(walkFrames, "coin"); coin != nil {
		t.Error("the coin was not destroyed")
	}
	for _, event := range []string{"Contact", "Ray", "Draw", "Log"} {
		if run.events[event] == 0 {
			t.Errorf("there is no %s event among %v", event, run.events)
		}
	}
}

func inputsAndSeedDecideTheRun(t *testing.T, e engine) {
	g := e.example(t)
	inputs, frames := e.tour()
	g.play("one.jsonl", frames, 1, inputs)
	g.linked(0, "verify", "one.jsonl")
	g.play("two.jsonl", walkFrames, 2, inputs)
	if one, two := g.readTrace("one.jsonl"), g.readTrace("two.jsonl"); reflect.DeepEqual(one.worlds[walkFrames], two.worlds[walkFrames]) {
		t.Error("another seed gave the same world")
	}
}

// positionAndVelocityCanBeSet writes an edit into a run, which a re-run then asks the game for.
func positionAndVelocityCanBeSet(t *testing.T, e engine) {
	const at, frames = 10, 12
	g := e.example(t)
	g.play("plain.jsonl", frames, 1, nil)
	plain := g.readTrace("plain.jsonl")
	player, id := plain.find(at, "player")
	from, floor := g.position(plain, at, "player"), g.position(plain, frames, "player")
	// Up is towards the lift, and a third of the way there is open air.
	rise := (g.position(plain, at, "lift")[1] - from[1]) / 3
	with := func(component, field string, to [2]float64) json.RawMessage {
		fields := decode[entity](t, player[component])
		fields[field] = must(json.Marshal(to))
		return must(json.Marshal(fields))
	}
	changes := entity{"Transform": with("Transform", "position", [2]float64{from[0], from[1] + rise})}
	if player["Velocity"] != nil {
		changes["Velocity"] = with("Velocity", "linear", [2]float64{0, 5 * rise})
	}
	edit := fmt.Sprintf(`{"frame":%d,"system":"(edit)","set":%s}`, at, must(json.Marshal(map[string]entity{id: changes})))
	next := fmt.Sprintf(`{"frame":%d,`, at+1)
	g.write("edited.jsonl", []byte(strings.Replace(string(must(os.ReadFile(g.path("plain.jsonl")))), next, edit+"\n"+next, 1)))

	g.linked(0, "rerun", "edited.jsonl", "-o", "again.jsonl")
	risen := (g.position(g.readTrace("again.jsonl"), frames, "player")[1] - floor[1]) / rise
	if risen < 0.5 || player["Velocity"] != nil && risen <= 1 {
		t.Errorf("the player rose %.2f times as far as it was put", risen)
	}
}

func gameInOtherStylesIsSeenAndRepeats(t *testing.T, e engine) {
	if e.styles.moving == nil {
		t.Skip("there is no second game")
	}
	const frames = 150
	g := e.install(t, filepath.Join("testdata", "styles", e.name))
	g.play("run.jsonl", frames, 1, e.styles.inputs)
	g.inspector(0, "check", "run.jsonl")
	g.linked(0, "verify", "run.jsonl")
	run := g.readTrace("run.jsonl")
	for _, label := range e.styles.moving {
		places := map[string]bool{}
		for frame := range frames {
			if found, _ := run.find(frame, label); found != nil {
				places[string(found["Transform"])] = true
			}
		}
		if len(places) < 10 {
			t.Errorf("the %s was seen in %d places", label, len(places))
		}
	}
}

func plantedBugIsNamedShrunkAndTested(t *testing.T, e engine) {
	g := e.example(t)
	g.edit(e.bug.file, e.bug.healthy, e.bug.buggy)
	requireFinding := func(file string) {
		t.Helper()
		report := decode[checkReport](t, g.inspector(1, "check", file, "--json"))
		for _, finding := range report.Findings {
			if finding.Check == e.bug.check && strings.Contains(strings.ToLower(finding.Message), "player") {
				return
			}
		}
		t.Fatalf("%s has no %s of the player among %v", file, e.bug.check, report.Findings)
	}
	g.play("bug.hsr", e.bug.frames, 1, e.bug.inputs)
	requireFinding("bug.hsr")

	shrunk := decode[struct{ To int }](t, g.linked(0, "shrink", "bug.hsr", "--check", e.bug.check, "-o", "small.hsr", "--json"))
	if shrunk.To >= e.bug.frames {
		t.Errorf("shrinking left %d of %d frames", shrunk.To, e.bug.frames)
	}
	requireFinding("small.hsr")

	g.linked(1, "test", "small.hsr")
	g.edit(e.bug.file, e.bug.buggy, e.bug.healthy)
	g.linked(0, "test", "small.hsr")
}
