package adapters_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestCurrentPygames runs on the newest pygame and pygame-ce. The other tests run on Debian's, which is the oldest that is supported.
func TestCurrentPygames(t *testing.T) {
	for _, library := range []string{"pygame", "pygame-ce"} {
		t.Run(library, func(t *testing.T) {
			t.Parallel()
			need(t, debianPython)
			script := filepath.Join("..", "scripts", "pygame-versions.sh")
			needSuccess(t, library, script, library)
			e := pygame
			e.left, e.right = "left", "right"
			e.command = []string{strings.TrimSpace(string(must(exec.Command(script, library).Output()))), "game.py"}

			healthyLevelHasNoFindings(t, e)
			gameInOtherStylesIsSeenAndRepeats(t, e)
			menu := e.install(t, filepath.Join("testdata", "menu", e.name))
			playsEveryKindOfInput(t, menu)
			if library == "pygame-ce" {
				menu.edit("game.py", "pygame.Rect(100, 100, 16, 16)", "pygame.FRect(100.5, 100, 16, 16)")
				menu.edit("game.py", "screen = pygame.display.set_mode((320, 240))", `window = pygame.Window("Menu", (320, 240)); screen = window.get_surface()`)
				menu.edit("game.py", "pygame.display.flip()", "window.flip(); pygame.mouse.get_pos(desktop=False); pygame.mouse.get_pressed(desktop=False)")
				playsEveryKindOfInput(t, menu)
				menu.requireField(menu.readTrace("run.jsonl"), 11, "player", "Transform.position", "[100.5,100]")
			}
		})
	}
}

// TestLove12sPhysicsIsSeen runs on LÖVE 11, which its game's conf.lua makes look as the source of 12 does.
func TestLove12sPhysicsIsSeen(t *testing.T) {
	g := love.install(t, filepath.Join("testdata", "love12"))
	g.play("run.jsonl", 30, 1, nil)
	run := g.readTrace("run.jsonl")
	g.requireField(run, 2, "floor", "Transform.position", "[100,100]")
	g.requireField(run, 2, "crate", "Collider.sensor", "false")
	g.requireField(run, 30, "crate", "Collider.sensor", "true")
}

// TestAnOlderLuaJITRecordsTheSame takes away string.buffer, which LuaJIT has had only since 2021.
func TestAnOlderLuaJITRecordsTheSame(t *testing.T) {
	g := love.install(t, filepath.Join("testdata", "fight", "love"))
	g.play("new.jsonl", 30, 1, nil)
	g.edit("conf.lua", "function love.conf", `package.preload["string.buffer"] = error function love.conf`)
	g.play("old.jsonl", 30, 1, nil)
	g.inspector(0, "diff", "new.jsonl", "old.jsonl")
}
