package adapters_test

import "testing"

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
