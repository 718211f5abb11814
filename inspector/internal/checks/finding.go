package checks

import (
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Finding is one episode of one fault, placed at the step where it began.
type Finding struct {
	Check  string
	Pos    tape.Pos
	System string
	// Entities lists the entity at fault first.
	Entities []value.ID
	// Message is one plain sentence with its numbers, and Cure the usual remedy. Both are safe to print.
	Message, Cure string
	Evidence      Evidence
}

// Evidence is what to draw to show a finding, in world coordinates.
type Evidence struct {
	// Path is where the entity's centre went, in order.
	Path []roles.Vec
	// Outlines are colliders as they were at telling moments, such as before and after a wall.
	Outlines []roles.Body
	Arrows   []Arrow
}

// An Arrow is a vector that bears on a finding, such as a reported MTV or the right one.
type Arrow struct {
	From, By roles.Vec
	Label    string
	// Wrong marks what the game did, as against what it should have done.
	Wrong bool
}
