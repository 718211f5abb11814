package adapters_test

import (
	"path/filepath"
	"testing"
)

// debianPython is the one that Debian's pygame is installed for, which need not be the first on the path.
const debianPython = "/usr/bin/python3"

var pygame = engine{
	name: "pygame", adapter: "pygame",
	needs:   []string{debianPython},
	prepare: func(tb testing.TB, _ string) { needSuccess(tb, "pygame", debianPython, "-c", "import pygame") },
	command: []string{debianPython, "game.py"},
	env:     []string{"SDL_VIDEODRIVER=dummy", "SDL_AUDIODRIVER=dummy"},
	jump:    "space",
	styles:  styles{keyTour, []string{"hero", "spark", "bullet"}},
	bug: bug{
		file: "game.py", healthy: "= 1, 3, 12, 12", buggy: "= 1, 100, 12, 12",
		check: "tunnelling", inputs: []held{{5, 5, []string{"left"}}}, frames: 12,
	},
}

func TestPygamesQuickReadsLoseNoChange(t *testing.T) {
	t.Parallel()
	g := pygame.install(t, filepath.Join("testdata", "changes", "pygame"))
	g.play("run.jsonl", 8, 1, nil)
	run := g.readTrace("run.jsonl")
	g.requireField(run, 3, "Bug", "Vars", `{"rect":{"x":3,"y":0,"w":4,"h":4},"legs":3,"age":3}`)
	g.requireField(run, 4, "Bug", "Vars", `{"rect":{"x":0,"y":0,"w":4,"h":4},"legs":0,"age":4,"mood":"new"}`)
	g.requireField(run, 4, "Bug", "Transform.position", `[0,0]`)
	g.requireField(run, 7, "Bug", "Collider.shapes", `[{"box":[6,4],"offset":[3,2]}]`)
	g.requireField(run, 8, "Bug", "Transform.position", `[21,1]`)
	g.requireField(run, 4, "door", "Transform.position", `[800,50]`)
	g.requireField(run, 5, "door", "Transform.position", `[800,42]`)
}
