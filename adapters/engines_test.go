package adapters_test

import "testing"

// An engine is one row of the conformance suite. Its example game has:
//   - an entity labelled "player", which starts on the floor and obeys three inputs;
//   - a ramp, tiles, a one-way platform, a "lift" that moves from the first frame, and a "coin"
//     that is destroyed when the player goes right for 240 frames;
//   - something that the engine's ordinary random numbers decide;
//   - a Contact, a Ray, a Draw and a Log event within those frames.
//
// The adapter uses the default paths of the roles.
type engine struct {
	// name is the game's folder, both under examples and under testdata/crowd. The crowd is
	// 200 moving bodies on 10,000 tiles, and quits by itself after $CROWD_FRAMES frames, played at full speed.
	name string
	// adapter is what init calls the engine.
	adapter string
	// needs lists programs. Without one the row is skipped, which under CI=true is a failure.
	needs []string
	// prepare, if set, runs in a copy of a game after init, and again after its source is edited. It may skip the test.
	prepare func(tb testing.TB, dir string)
	// command starts a game from its folder, with env added to the environment.
	command, env []string
	// left, right and jump are the inputs' names, if they are not those words.
	left, right, jump string
	bug               bug
	styles            styles
	// lacks names the cases of the suite that do not apply, each with the reason.
	lacks map[string]string
}

// A bug is planted in the healthy example by replacing text that occurs once in one file.
type bug struct {
	file, healthy, buggy string
	// check must name the player when inputs are played for this many frames.
	check  string
	inputs []held
	frames int
}

// styles is for a second game, under testdata/styles, which is written in other habits than the example. A row may have none.
type styles struct {
	inputs []held
	// moving has the labels of entities that must be seen to move.
	moving []string
}

// held is an item of an inputs file.
type held struct {
	From int      `json:"from"`
	To   int      `json:"to"`
	Hold []string `json:"hold"`
}

// engines has a row from each ENGINE_test.go.
var engines = []engine{
	love,
	godot3,
	godot4,
	phaser,
	matter,
	planck,
	canvas,
	pygame,
	box2d,
}
