package adapters_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// needSuccess is need for a library: the command succeeds if it is installed.
func needSuccess(tb testing.TB, library string, command ...string) {
	tb.Helper()
	if out, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil && os.Getenv("CI") == "true" {
		tb.Fatalf("%s is not installed; run make tools\n%s", library, out)
	} else if err != nil {
		tb.Skipf("%s is not installed", library)
	}
}

var (
	webTools   = must(filepath.Abs(filepath.Join("testdata", "web")))
	installing sync.Mutex
)

// linkPackages gives a game the engines, as "npm install" would.
func linkPackages(tb testing.TB, dir string) {
	installing.Lock()
	defer installing.Unlock()
	needSuccess(tb, "an npm package", "../scripts/npm-packages.sh")
	if err := os.Symlink(filepath.Join(webTools, "node_modules"), filepath.Join(dir, "node_modules")); err != nil && !os.IsExist(err) {
		tb.Fatal(err)
	}
}

// keyTour leaves a title screen, shoots, walks, starts the level again and walks on.
var keyTour = []held{{3, 4, []string{"enter", "return"}}, {10, 10, []string{"x"}}, {20, 89, []string{"d"}}, {90, 90, []string{"r"}}, {91, 150, []string{"d"}}}

// page is the row of a game that is a page, simulated in Node.
func page(name string, moving []string, planted bug) engine {
	return engine{
		name: name, adapter: "web", needs: []string{"node", "npm"}, prepare: linkPackages,
		command: []string{"node", filepath.Join(webTools, "page.cjs")},
		jump:    "space", bug: planted, styles: styles{keyTour, moving},
	}
}

var (
	phaser = page("phaser", []string{"hero", "star", "bullet", "door"}, bug{
		file: "game.js", healthy: "WALK_SPEED = 160", buggy: "WALK_SPEED = 6600",
		check: "tunnelling", inputs: []held{{5, 5, []string{"left"}}}, frames: 12,
	})
	matter = page("matter", []string{"hero", "crate", "bob"}, bug{
		file: "game.js", healthy: "ROLL_SPEED = 3", buggy: "ROLL_SPEED = 110",
		check: "tunnelling", inputs: []held{{5, 5, []string{"left"}}}, frames: 12,
	})
	canvas = page("canvas", nil, bug{
		file: "game.js", healthy: "WALK_SPEED = 160", buggy: "WALK_SPEED = 6000",
		check: "snap", inputs: []held{{2, 4, []string{"right"}}}, frames: 12,
	})
	planck = engine{
		name: "planck", adapter: "web", needs: []string{"node", "npm"}, prepare: linkPackages,
		command: []string{"node", "game.js"},
		styles:  styles{keyTour, []string{"hero", "link", "bullet"}},
		bug: bug{
			// The player is moved by hand, as a dash, so planck never sweeps it.
			file: "game.js", healthy: "  world.step(", buggy: "  if (way < 0) player.setPosition({ x: player.getPosition().x - 3.0, y: RADIUS });\n  world.step(",
			check: "tunnelling", inputs: []held{{5, 5, []string{"left"}}}, frames: 12,
		},
	}
)

// TestOldestAndNewestPhasers runs on the two ends of what is supported. The other tests run on the last of Phaser 3.
func TestOldestAndNewestPhasers(t *testing.T) {
	for _, library := range []string{"phaser355", "phaser4"} {
		t.Run(library, func(t *testing.T) {
			t.Parallel()
			e := phaser
			e.left, e.right, e.env = "left", "right", []string{"PHASER=" + library}
			healthyLevelHasNoFindings(t, e)
			g := e.install(t, filepath.Join("testdata", "fight", e.name))
			g.play("fight.jsonl", 30, 1, nil)
			run := g.readTrace("fight.jsonl")
			g.requireField(run, 30, "enemy", "Vars", `{"hp":2,"state":"stun"}`)
			g.requireField(run, 30, "sword", "Listens.signals", `["overlap"]`)
			written := string(must(os.ReadFile(g.path("fight.jsonl"))))
			if !regexp.MustCompile(`"system":"strike".*"hp":2`).MatchString(written) || run.events["Handled"] == 0 {
				t.Errorf("the hit is not the callback's doing; the events are %v", run.events)
			}
		})
	}
}

func TestAnUnsupportedPhaserIsRefused(t *testing.T) {
	t.Parallel()
	g := phaser.example(t)
	g.edit("game.js", "hitstop.attach(", `Phaser.VERSION = "3.24.1"; hitstop.attach(`)
	if said := g.failure("run", "--frames", "5", "-o", "run.hsr"); !strings.Contains(said, "3.24.1") {
		t.Errorf("the refusal is %s", said)
	}
}

// failure runs the game with a command that must fail, and returns all that it said.
func (g game) failure(args ...string) string {
	g.tb.Helper()
	out, err := g.process(slices.Concat([]string{must(buildInspector())}, args, []string{"--"}, g.command)).CombinedOutput()
	if err == nil {
		g.tb.Fatalf("inspector %v passed: %s", args, out)
	}
	return string(out)
}

var plainNode = engine{name: "web", adapter: "web", needs: []string{"node"}, command: []string{"node", "game.js"}}

func TestAScriptsOwnObjectsAreSeen(t *testing.T) {
	t.Parallel()
	need(t, "node")
	g := plainNode.copyOf(t, filepath.Join("testdata", "idioms", "web"))
	g.inspector(0, "init", "--engine", "web")
	g.play("run.jsonl", 6, 1, nil)
	run := g.readTrace("run.jsonl")
	_, hero := run.find(6, "hero")
	for _, want := range [][3]string{
		{"hero", "Collider.shapes", `[{"box":[12,12],"offset":[9,6]}]`},
		{"hero", "Identity.class", `"Hero"`},
		{"hero", "Health.hp", `2`},
		{"hero", "Vars.stats.kit.bag", `"<Object>"`},
		{"hero", "Vars.trail", "[" + strings.Repeat("0,", 16) + `"… 4 more"]`},
		{"hero", "Vars.tags", `["brave"]`},
		{"hero", "Vars.mood", `"sore"`},
		{"hero", "Vars.danger", `"<getter>"`},
		{"hero", "Vars.reads", `0`},
		{"rules", "Vars.best", `"<getter>"`},
		{"rules", "Vars.hero", strconv.Quote(hero)},
		{"blade", "PartOf.owner", strconv.Quote(hero)},
		{"rock", "Solid", `{}`},
		{"ground", "TileMap.columns", `3`},
	} {
		g.requireField(run, 6, want[0], want[1], want[2])
	}
	for _, event := range []string{"AdapterProblem", "Collision", "Damaged", "KnockbackApplied"} {
		if run.events[event] != 1 {
			t.Errorf("there should be one %s among %v", event, run.events)
		}
	}

	const next = `{"frame":3,`
	edit := `{"frame":2,"system":"(edit)","vars":{"` + hero + `":{"stats":{"hp":50,"kit":{"bag":"<Object>"}}}}}` + "\n"
	g.write("edited.jsonl", []byte(strings.Replace(string(must(os.ReadFile(g.path("run.jsonl")))), next, edit+next, 1)))
	g.linked(0, "rerun", "edited.jsonl", "-o", "again.jsonl")
	g.requireField(g.readTrace("again.jsonl"), 6, "hero", "Vars.stats", `{"hp":49,"kit":{"bag":"<Object>"}}`)
}

func TestASecondLaunchKeepsTheFirstTrace(t *testing.T) {
	t.Parallel()
	g := canvas.crowd(t)
	for range 2 {
		g.runAlone("CROWD_FRAMES=2", "HITSTOP_TRACE="+g.path("both.jsonl"))
	}
	g.inspector(0, "info", "both.jsonl", "--run", "2")
}

// A page from elsewhere is simulated, so that no other host is named to a browser.
func TestAPageFromElsewhereAsksNobodyUnlessItOptsIn(t *testing.T) {
	t.Parallel()
	need(t, "node")
	g := plainNode.copyOf(t, filepath.Join("testdata", "idioms", "web"))
	g.inspector(0, "init", "--engine", "web")
	g.write("game.js", []byte(`
let knocks = 0;
const page = {
  URL, location: new URL("https://game.invalid/?hitstop=1:x:play:7"), console: { warn() {} },
  XMLHttpRequest: class { open() { knocks++; } },
};
require("node:vm").runInNewContext(require("node:fs").readFileSync("hitstop.js", "utf8"), page);
page.hitstop.track("player", {});
const before = knocks;
page.hitstop.allowInRelease();
console.log(before, knocks);
`))
	if out := strings.TrimSpace(g.runAlone()); out != "0 1" {
		t.Errorf("the knocks before and after opting in are %s", out)
	}
}
