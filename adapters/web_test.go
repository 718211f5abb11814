package adapters_test

import (
	"os"
	"os/exec"
	"path/filepath"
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

func TestPhaser4(t *testing.T) {
	t.Parallel()
	e := phaser
	e.left, e.right, e.env = "left", "right", []string{"PHASER=phaser4"}
	healthyLevelHasNoFindings(t, e)
}

func TestPhaserInChromium(t *testing.T) {
	t.Parallel()
	flags := "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
	if os.Geteuid() == 0 {
		flags += " --no-sandbox"
	}
	e := phaser
	e.left, e.right, e.needs = "left", "right", append([]string{"chromium"}, e.needs...)
	e.command = []string{"sh", "-c", `exec chromium ` + flags + ` --user-data-dir="$(mktemp -d -p "$HOME")" "file://$PWD/index.html?hitstop=$0"`, "{hitstop}"}
	healthyLevelHasNoFindings(t, e)
	inputsAndSeedDecideTheRun(t, e)
}
