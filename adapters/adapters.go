// Package adapters holds the files that join a game in another engine to the
// inspector, a folder for each engine. They describe the game's world and obey
// the link; all judgement stays in Go. "inspector init" copies them into a game.
package adapters

import "embed"

// Files holds the adapters, under paths such as "love/hitstop/init.lua".
//
//go:embed godot3/*.gd
//go:embed godot4/*.gd
//go:embed love/hitstop
var Files embed.FS
