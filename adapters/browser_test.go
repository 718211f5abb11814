package adapters_test

import (
	"bytes"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/testkit/xtest"
)

// inBrowser is the row of a page that is given as the COMMAND.
func inBrowser(page string) engine {
	return engine{
		name: "phaser", adapter: "web", needs: []string{"chromium", "npm"}, prepare: linkPackages,
		command: []string{page}, env: []string{"HITSTOP_BROWSER=chromium"}, left: "left", right: "right", jump: "space",
	}
}

func openPage(t *testing.T, page string) game {
	t.Parallel()
	return inBrowser(page).install(t, filepath.Join("testdata", "pages"))
}

// script records the game on the items of an inputs file, and reads the run.
func (g game) script(frames int, inputs ...string) trace {
	g.tb.Helper()
	g.write("inputs.json", []byte(`{"inputs": [`+strings.Join(inputs, ",")+`]}`))
	g.linked(0, "run", "-o", "run.jsonl", "--frames", strconv.Itoa(frames), "--seed", "1", "--inputs", "inputs.json")
	return g.readTrace("run.jsonl")
}

func TestPhaserInABrowser(t *testing.T) {
	t.Parallel()
	healthyLevelHasNoFindings(t, inBrowser("index.html"))
}

func TestAPagePlaysEveryKindOfInput(t *testing.T) {
	g := openPage(t, "menu.html")
	run := g.script(20,
		`{"from": 1, "to": 1, "hold": ["tap:mouse1"], "axes": {"mouseX": -0.5, "mouseY": -0.8}}`,
		`{"from": 2, "to": 2, "hold": ["text:Zoë"]}`,
		`{"from": 3, "to": 3, "hold": ["tap:mouse1"], "axes": {"mouseX": -0.5, "mouseY": -0.2}}`,
		`{"from": 6, "to": 6, "hold": ["tap:Comma"]}`,
		`{"from": 7, "to": 7, "hold": ["tap:z", "order:down,z,KeyW,90,z up,z,KeyW,90,z"]}`,
		`{"from": 8, "to": 8, "hold": [], "axes": {"mouseDX": 7, "wheelY": -1}}`,
		`{"from": 9, "to": 10, "hold": ["touch1", "unfocused"], "axes": {"touch1X": 0.5, "pad1:axis0": 0.25}}`,
	)
	g.requireField(run, 3, "player", "Transform.position", "[10,10]")
	g.requireField(run, 20, "seen", "Vars",
		`{"name":"Zoë","keys":"Comma/188/, KeyW/90/z ","wheel":120,"travel":7,"clicks":0,"pad":0.5,"touch":225,"blurs":1}`)
}

// TestRealInputToAPageVerifies is TestRealInputThroughAMenuVerifies for a page, which cannot write a trace file.
func TestRealInputToAPageVerifies(t *testing.T) {
	for _, page := range []string{"menu.html", "phaser.html"} {
		t.Run(page, func(t *testing.T) {
			g := openPage(t, page)
			display := xtest.Start(t, 1400, 900)
			run := g.process([]string{must(buildInspector()), "run", "-o", "played.jsonl", "--", page}, "DISPLAY="+display.Name())
			if err := run.Start(); err != nil {
				t.Fatal(err)
			}
			stop := func() {
				_ = run.Process.Signal(os.Interrupt)
				_ = run.Wait()
			}
			defer stop()
			display.Focus("Ready")
			if page == "menu.html" {
				display.Click(100, 35)
				display.Type("Ann")
			}
			display.Click(100, 90)
			display.Focus("Playing")
			display.Key("comma")
			display.Hold("Right", true)
			display.Focus("Walked")
			display.Hold("Right", false)
			if page == "menu.html" {
				display.Scroll(-1)
				display.Click(250, 150)
				display.Focus("Clicked")
			}
			stop()

			played := g.readTrace("played.jsonl")
			g.position(played, played.last, "player")
			if page == "menu.html" {
				g.requireField(played, played.last, "seen", "Vars.name", `"Ann"`)
			}
			g.linked(0, "verify", "played.jsonl")
		})
	}
}

const clickPhasersButton = `{"from": 2, "to": 3, "hold": ["mouse1"], "axes": {"mouseX": -0.3, "mouseY": -0.2}}`

func TestHeadlessPhaserDrawsOnlyForAPicture(t *testing.T) {
	g := openPage(t, "phaser.html?count&deaf")
	run := g.script(12, clickPhasersButton, `{"from": 7, "to": 8, "hold": ["left", "up"]}`, `{"from": 11, "to": 12, "hold": ["down"]}`)
	g.requireField(run, 12, "player", "Transform.position", "[1060,80]")
	g.requireField(run, 12, "player", "Collider.shapes", `[{"box":[80,40],"offset":[50,20]}]`)
	g.requireField(run, 12, "default scene", "Vars.draws", "0")
	g.requireField(run, 6, "player", "Vars", `{"reads":0,"danger":"<getter>"}`)
	g.requireField(run, 6, "player", "Art", `{"visible":true,"min":[0,10],"max":[20,40]}`)
	g.requireField(run, 8, "player", "Art", `{"visible":true,"min":[60,10],"max":[80,40]}`)
	g.requireField(run, 12, "player", "Art", `{"visible":false}`)

	g.env = append(g.env, "HITSTOP_PICTURE=1")
	run = g.script(3)
	if run.events["Picture"] == 0 {
		t.Errorf("there is no picture among %v", run.events)
	}
	g.requireField(run, 3, "default scene", "Vars.draws", "3")
}

func TestArtIsFoundOnAPlainCanvas(t *testing.T) {
	g := openPage(t, "canvas.html")
	run := g.script(15)
	g.requireField(run, 5, "hero", "Art", `{"visible":true,"min":[15,4],"max":[20,20]}`)
	g.requireField(run, 5, "coin", "Art", `{"visible":true,"min":[0,0],"max":[8,8]}`)
	g.requireField(run, 15, "coin", "Art", `{"visible":false}`)
	g.requireField(run, 15, "ground", "TileMap.drawn", `["#","%"]`)
}

func TestAPageThatThrowsAsItLoadsFails(t *testing.T) {
	if said := openPage(t, "saves.html?throw").failure("run", "--frames", "5", "-o", "run.hsr"); !strings.Contains(said, "no level") {
		t.Errorf("the error is %s", said)
	}
}

func TestAPagesStorageIsSparedAndRecorded(t *testing.T) {
	g := openPage(t, "saves.html")
	browser := []string{"chromium", "--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update", "--no-first-run"}
	if os.Geteuid() == 0 {
		browser = append(browser, "--no-sandbox")
	}
	browser = append(browser, "--user-data-dir="+filepath.Join(filepath.Dir(g.dir), "profile"))
	address := "file://" + filepath.ToSlash(g.path("saves.html")) + "?hitstop="

	// This stands for a port that some other program has, and that a made-up ticket names.
	stranger := must(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	defer func() { _ = stranger.Close() }()
	go func() {
		for socket, err := stranger.Accept(); err == nil; socket, err = stranger.Accept() {
			_ = socket.Close()
		}
	}()
	visit := func(want string) {
		t.Helper()
		madeUp := strconv.Itoa(stranger.Addr().(*net.TCPAddr).Port) + ":x:headless:7"
		if page := must(g.process(slices.Concat(browser, []string{"--dump-dom", address + madeUp})).Output()); !bytes.Contains(page, []byte(want)) {
			t.Fatalf("the page does not say %q: %s", want, page)
		}
	}

	visit("plain start 1")
	g.command = append(slices.Clone(browser), address+"{hitstop}")
	g.play("run.hsr", 3, 1, nil)
	visit("plain start 2")
	g.command = []string{"saves.html"}
	g.linked(0, "rerun", "run.hsr", "-o", "again.jsonl")
	g.requireField(g.readTrace("again.jsonl"), 3, "save", "Vars.starts", "2")
}
