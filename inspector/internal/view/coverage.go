package view

import "github.com/hitstop-go/hitstop/internal/plane"

// Coverage is what a hunt has seen of a level.
type Coverage struct {
	// Places are the squares that the player has reached.
	Places []plane.Bounds
	Marks  []Mark
}

// A Mark is where a bug is.
type Mark struct {
	At    plane.Vec
	Label string
}
