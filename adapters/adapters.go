// Package adapters holds the files that join a game in another engine to the
// inspector, a folder for each engine. They describe the game's world and obey
// the link; all judgement stays in Go. "inspector init" copies them into a game.
package adapters

import "embed"

//go:generate go run ./internal/godot3gen

// Files holds the adapters, under paths such as "love/hitstop/init.lua".
//
//go:embed godot3/*.gd
//go:embed godot4
//go:embed love/hitstop
//go:embed web/*.js web/*.d.ts
//go:embed pygame/hitstop/*.py
//go:embed box2d/*.h
var Files embed.FS
