package adapters_test

import (
	"os"
	"testing"
)

// godotBug is a dash that sets the position, and so goes through the wall.
var godotBug = bug{
	file:    "player.gd",
	healthy: "\tif eye.is_colliding():",
	buggy:   "\tif is_on_wall() and Input.is_action_just_pressed(\"jump\"):\n\t\tposition.x -= 60\n\tif eye.is_colliding():",
	check:   "tunnelling",
	inputs:  []held{{1, 59, []string{"left"}}, {60, 80, []string{"left", "jump"}}},
	frames:  120,
}

var godotStyles = styles{
	inputs: []held{{3, 4, []string{"ui_accept"}}, {10, 10, []string{"KEY_X"}}, {20, 120, []string{"ui_right"}}},
	moving: []string{"hero", "door", "rock", "bullet"},
}

var godot3 = engine{
	name: "godot3", adapter: "godot3",
	needs:   []string{"godot3-server"},
	command: []string{"godot3-server", "--fixed-fps", "60"},
	bug:     godotBug,
	styles:  godotStyles,
}

// No registry has Godot 4, so $HITSTOP_GODOT4 names it.
var godot4 = engine{
	name: "godot4", adapter: "godot4",
	prepare: func(tb testing.TB, _ string) {
		if os.Getenv("HITSTOP_GODOT4") == "" {
			tb.Skip("HITSTOP_GODOT4 does not name Godot 4")
		}
	},
	command: []string{os.Getenv("HITSTOP_GODOT4"), "--headless", "--fixed-fps", "60"},
	bug:     godotBug,
	styles:  godotStyles,
}

func init() {
	menuGames[godot3.name] = menuGame{title: "Menu", command: []string{"godot3-runner", "--fixed-fps", "60", "--audio-driver", "Dummy"}}
	menuGames[godot4.name] = menuGame{title: "Menu", command: []string{os.Getenv("HITSTOP_GODOT4"), "--fixed-fps", "60"}, env: []string{"GODOTWEB_WINDOW=1"}}
}
