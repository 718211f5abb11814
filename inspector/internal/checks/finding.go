package checks

import (
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Finding is one episode of one fault, placed at the step where it began.
type Finding struct {
	Check  string
	Pos    tape.Pos
	System string
	// Until is the last frame in which it is known to show.
	Until int64
	// Entities lists the entity at fault first.
	Entities []value.ID
	// Message is plain words with the numbers, and Cure the usual fix. Both are safe to print.
	Message, Cure string
	Evidence      Evidence
	// Hint marks something that a game might do on purpose.
	Hint bool
	// SymptomOf names the check that is nearest the cause of this episode, if that is another.
	SymptomOf string
	// Symptoms are the other findings of the same episode. Only Leads sets them.
	Symptoms []Finding
	// Source is the game's code behind the step, or "".
	Source string
	// RepeatOf is the frame of the first finding of the same Bug, if this is a later one. Only Bugs sets Repeats, on that first one.
	RepeatOf *int64
	Repeats  []Finding

	// kinds stands for those of its first two entities.
	kinds string
	// judge, if set, weighs the finding against what the recording has shown so far, and verdict is its latest answer.
	judge   func() verdict
	verdict verdict
}

// Evidence is what to draw to show a finding, in world coordinates.
type Evidence struct {
	// Path is where the entity's centre went, in order.
	Path []world.Vec
	// Outlines are colliders as they were at telling moments, such as before and after a wall.
	Outlines []world.Body
	Arrows   []Arrow
}

// An Arrow is a vector that bears on a finding, such as a reported MTV or the right one.
type Arrow struct {
	From, By world.Vec
	Label    string
	// Wrong marks what the game did, as against what it should have done.
	Wrong bool
}
