package adapters_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/internal/testkit/xtest"
)

// A menuGame is an engine's game under testdata/menu. A click near the window's top left corner starts it, and then
// an entity labelled "player" walks right while the right arrow is held.
type menuGame struct {
	// title matches its window's title.
	title string
	// command, if set, starts it with a window, which the engine's does not.
	command []string
	// env is added to the engine's, so that the game opens a real window.
	env []string
	// more, if set, gives other input once the player walks, and returns when the trace shows that it took.
	more func(display *xtest.Display, shows func(what, text string))
}

// menuGames has a row for each engine that can open a window here. An engine's own file adds it, from an init function.
var menuGames = map[string]menuGame{}

// TestRealInputThroughAMenuVerifies sends the events that a player would, from outside the game.
func TestRealInputThroughAMenuVerifies(t *testing.T) {
	for _, e := range engines {
		menu, exists := menuGames[e.name]
		if !exists {
			continue
		}
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			e.install(t, filepath.Join("testdata", "menu", e.name)).verifyRealInput(menu)
		})
	}
}

func (g game) verifyRealInput(menu menuGame) {
	g.tb.Helper()
	display := xtest.Start(g.tb, 320, 240)
	if menu.command == nil {
		menu.command = g.command
	}
	cmd := g.process(menu.command, slices.Concat(menu.env, []string{"DISPLAY=" + display.Name(), "HITSTOP_TRACE=" + g.path("played.jsonl")})...)
	stop := g.launch(cmd)
	defer stop()
	written := func() []byte {
		text, _ := os.ReadFile(g.path("played.jsonl"))
		return text[:bytes.LastIndexByte(text, '\n')+1]
	}
	shows := func(what, text string) {
		display.WaitFor(what, func() bool { return bytes.Contains(bytes.ToLower(written()), []byte(text)) })
	}

	shows("the first frames", `"frame":1,`)
	display.Focus(menu.title)
	// SDL takes a click that comes just after the focus for the one that gave it.
	display.WaitFor("the player", func() bool {
		display.Click(100, 80)
		return bytes.Contains(bytes.ToLower(written()), []byte(`"label":"player"`))
	})
	moves := func() int { return bytes.Count(written(), []byte(`"Transform"`)) }
	before := moves()
	display.Hold("Right", true)
	display.WaitFor("the player to walk", func() bool { return moves() > before+10 })
	display.Hold("Right", false)
	if menu.more != nil {
		menu.more(display, shows)
	}
	stop()

	// The frame in which the game was ended may be incomplete.
	lines := slices.Collect(bytes.Lines(written()))
	last := decode[traceLine](g.tb, lines[len(lines)-1]).Frame
	lines = slices.DeleteFunc(lines, func(line []byte) bool {
		frame := decode[traceLine](g.tb, line).Frame
		return frame != nil && *frame == *last
	})
	g.write("whole.jsonl", bytes.Join(lines, nil))
	g.linked(0, "verify", "whole.jsonl")
}

// launch starts a game that runs until stop is called.
func (g game) launch(cmd *exec.Cmd) (stop func()) {
	g.tb.Helper()
	if err := cmd.Start(); err != nil {
		g.tb.Fatal(err)
	}
	return func() {
		// A launcher needs the chance to end what it has started, and a game may ignore the request.
		_ = cmd.Process.Signal(syscall.SIGTERM)
		defer time.AfterFunc(2*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
	}
}
