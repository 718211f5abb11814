package adapters_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/internal/testkit/xtest"
)

// A tester plays a game in a window, with no inspector.
type tester struct {
	*xtest.Display
	game  game
	title string
	stop  func()
}

func (g game) startTester(width, height int, title string, command []string, env ...string) tester {
	g.tb.Helper()
	display := xtest.Start(g.tb, width, height)
	cmd := g.process(command, append(env, "DISPLAY="+display.Name())...)
	log := must(os.Create(g.path("../log")))
	cmd.Stdout, cmd.Stderr = log, log
	end := g.launch(cmd)
	stop := func() {
		end()
		_ = log.Close()
	}
	g.tb.Cleanup(func() {
		stop()
		if g.tb.Failed() {
			g.tb.Logf("the game's log: %s", must(os.ReadFile(log.Name())))
		}
	})
	display.Focus(title)
	return tester{display, g, title, stop}
}

// save presses a key, and returns the new file in the home folder that the log then names.
func (t tester) save(key string) (path string) {
	pattern := t.game.path("../hitstop-*.jsonl")
	before := must(filepath.Glob(pattern))
	var pressed time.Time
	t.WaitFor("the log to name the saved run", func() bool {
		// A game that is starting may replace its window, and so lose the focus and the key.
		if time.Since(pressed) > 3*time.Second {
			t.Focus(t.title)
			t.Key(key)
			pressed = time.Now()
		}
		log := string(must(os.ReadFile(t.game.path("../log"))))
		for _, file := range must(filepath.Glob(pattern)) {
			if !slices.Contains(before, file) && strings.Contains(log, file) {
				path = file
			}
		}
		return path != ""
	})
	return path
}

// requireBookmarkAtEnd checks that a saved run will open on its last frame.
func (g game) requireBookmarkAtEnd(name string) trace {
	g.tb.Helper()
	first, _, _ := bytes.Cut(must(os.ReadFile(g.path(name))), []byte("\n"))
	marks := decode[struct{ Bookmarks []struct{ Frame int } }](g.tb, first).Bookmarks
	run := g.readTrace(name)
	if len(marks) != 1 || marks[0].Frame != run.last {
		g.tb.Errorf("the run ends at frame %d, and its header is %s", run.last, first)
	}
	return run
}

func (g game) letTestersSave(key string) {
	switch g.name {
	case love.name:
		g.edit("main.lua", "added by inspector init\n", "added by inspector init\nrequire('hitstop').let_testers_save("+key+")\n")
	case pygame.name:
		g.edit("game.py", "added by inspector init)\n", "added by inspector init)\nhitstop.let_testers_save("+key+")\n")
	default:
		g.edit("project.godot", "[application]", "[hitstop]\nlet_testers_save=true\ntester_key="+key+"\n[application]")
	}
}

func TestATesterSavesARunOfAReleaseBuild(t *testing.T) {
	for _, e := range []engine{love, pygame, godot3} {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			g, menu := e.install(t, filepath.Join("testdata", "menu", e.name)), menuGames[e.name]
			g.letTestersSave(`"f6"`)
			switch e.name {
			case love.name:
				menu.command = []string{"love", "--fused", "."}
			case pygame.name:
				menu.command = []string{debianPython, "-c", "import runpy, sys; sys.frozen = True; runpy.run_path('game.py', run_name='__main__')"}
			default:
				g.exportGodot3("pass")
			}
			player := g.startTester(320, 240, menu.title, menu.command, menu.env...)
			// Only a saved run shows whether the game was ready for the click.
			var saved string
			player.WaitFor("a run in which the player walks", func() bool {
				player.Click(100, 80)
				player.Hold("Right", true)
				time.Sleep(time.Second)
				player.Hold("Right", false)
				saved = filepath.Join("..", filepath.Base(player.save("F6")))
				run := g.requireBookmarkAtEnd(saved)
				found, _ := run.find(run.last, "player")
				return found != nil && g.position(run, run.last, "player")[0] > 110
			})
			// The next run holds the key's own press and the frames with the notice.
			time.Sleep(time.Second)
			saved = player.save("F6")
			if e.name == pygame.name {
				player.WaitFor("the notice to cover the navy background", func() bool { return player.Image().RGBAAt(1, 1).B == 0 })
			}
			player.stop()
			if e.name == godot3.name {
				g.exportGodot3(`ProjectSettings.set_setting("hitstop/allow_in_release", true)`)
			}
			files := must(filepath.Glob(g.path("../*hitstop-*")))
			g.linked(0, "verify", saved)
			if after := must(filepath.Glob(g.path("../*hitstop-*"))); !slices.Equal(files, after) || strings.HasSuffix(files[0], ".tmp") {
				t.Errorf("the home folder had %v, and after a replay %v", files, after)
			}
		})
	}
}

func TestATesterDownloadsAPagesRun(t *testing.T) {
	g := openPage(t, "phaser.html")
	g.edit("phaser.html", `hitstop.js"></script>`, `hitstop.js"></script><script>hitstop.letTestersSave()</script>`)
	browser := []string{"chromium", "--disable-gpu", "--disable-background-networking", "--disable-component-update", "--no-first-run"}
	if os.Geteuid() == 0 {
		browser = append(browser, "--no-sandbox")
	}
	player := g.startTester(1400, 900, "Ready", append(browser, "--user-data-dir="+g.path("../profile"), "--app=file://"+g.path("phaser.html")))
	player.Click(100, 90)
	player.Focus("Playing")
	player.Hold("Right", true)
	player.Focus("Walked")
	player.Hold("Right", false)
	player.Key("F8")
	var saved []string
	player.WaitFor("the download", func() bool {
		saved = must(filepath.Glob(g.path("../Downloads/hitstop-*.jsonl")))
		return len(saved) > 0 && must(os.Stat(saved[0])).Size() > 0
	})
	player.stop()
	run := g.requireBookmarkAtEnd(filepath.Join("..", "Downloads", filepath.Base(saved[0])))
	g.position(run, run.last, "player")
	g.linked(0, "verify", saved[0])
}

func TestATestersRunBecomesATestThatPassesOnceTheGameIsFixed(t *testing.T) {
	t.Parallel()
	const name = "jump-is-kept"
	g := love.install(t, filepath.Join("..", "examples", "duel"))
	g.letTestersSave("")
	// Xvfb has no vertical sync, and an assert counts frames.
	g.edit("main.lua", "function love.draw()\n", "function love.draw()\n  love.timer.sleep(1 / 60)\n")
	g.write("hitstop.json", []byte(`{"asserts": [{"name": "`+name+`",
		"after": "label == 'player' && pressed('z') && Vars.state == 'fall'", "expect": "Vars.vy < 0", "within": 20}]}`))

	// Otherwise a fused game's first save folder is its own folder, which LÖVE unmounts as conf.lua sets the identity.
	g.env = append(slices.Clone(g.env), "XDG_DATA_HOME="+t.TempDir())
	player := g.startTester(400, 200, "Duel", []string{"love", "--fused", "."}, menuGames[love.name].env...)
	var saved string
	// A jump rises for 0.27 seconds and falls for as long. On a busy machine the second press may miss the fall.
	player.WaitFor("a run with an eaten jump", func() bool {
		player.Key("Right", "z")
		time.Sleep(330 * time.Millisecond)
		player.Key("z")
		time.Sleep(time.Second)
		saved = player.save("F8")
		out, _ := g.process([]string{must(buildInspector()), "check", "--json", saved}).Output()
		for _, finding := range decode[checkReport](t, out).Findings {
			if finding.Check == name {
				return true
			}
		}
		return false
	})
	player.stop()

	g.linked(0, "verify", saved)
	g.linked(0, "shrink", saved, "--check", name, "-o", "bugs/jump.jsonl")
	if whole, shrunk := g.readTrace(filepath.Join("..", filepath.Base(saved))), g.readTrace("bugs/jump.jsonl"); shrunk.last >= whole.last {
		t.Errorf("%d frames were shrunk to %d", whole.last, shrunk.last)
	}
	g.linked(1, "test", "bugs", "--report", "report")
	pages := slices.DeleteFunc(must(filepath.Glob(g.path("report/*.html"))), func(page string) bool { return filepath.Base(page) == "index.html" })
	if len(pages) != 1 {
		t.Fatalf("the report has the pages %v", pages)
	}
	shown := xtest.ShownBy(t, "file://"+pages[0])
	// The frame's heading is written by the page's script, from the recording.
	if !regexp.MustCompile(`>frame [1-9]\d*,`).MatchString(shown) || !strings.Contains(shown, name) || !strings.Contains(shown, ">player") {
		t.Errorf("the page does not show the bug: %.2000s", shown)
	}

	g.edit("main.lua", `  elseif key == "x"`, "  elseif key == \"z\" then\n    player.wants_jump = true\n  elseif key == \"x\"")
	g.edit("main.lua", "  move(troll, dt)\n", `  if player.grounded and player.wants_jump then
    player.vy, player.grounded, player.wants_jump = -JUMP, false, false
    enter(player, "jump")
  end
  move(troll, dt)
`)
	g.linked(0, "test", "bugs")
}
