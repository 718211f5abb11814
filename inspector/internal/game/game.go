// Package game declares what the debugger needs of a game that is linked in,
// so that it can run, restore and edit one without knowing its ECS.
package game

import (
	"context"
	"errors"
	"fmt"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// The resources that a linked-in game's recordings hold beside its own.
const (
	// ControlsResource is the player's Input.
	ControlsResource = "Controls"
	// SetupResource has the fields seed, rules (name to on or off) and disabled (system names).
	SetupResource = "Setup"
	// CountersResource is the last ids issued, which restoring needs and people do not.
	CountersResource = "Counters"
)

// A Game makes worlds. It is safe for concurrent use.
type Game interface {
	// Name is what the game's recordings call it.
	Name() string
	// Components returns an object with each component's default value.
	Components() value.Value
	// Load reads a scene file.
	Load(name string, scene []byte) (World, Script, error)
	// Restore makes a world that stands where the cursor does.
	Restore(at *tape.Cursor) (World, error)
}

// A World is one run of a game, for one goroutine at a time. Once it records, it must be closed.
type World interface {
	// Record starts a recording with the world's state, as the first step of the frame.
	Record(sink tape.Sink, frame int64, about string) error
	// Fork starts a recording with all the steps up to the cursor, from which the world was restored.
	Fork(ctx context.Context, sink tape.Sink, at *tape.Cursor) error
	// Sync waits until every step so far can be read from the sink.
	Sync() error
	// Close finishes the recording.
	Close() error

	// Frame returns the frame that is running or ran last.
	Frame() int64
	// BetweenFrames reports whether the next Step begins a frame.
	BetweenFrames() bool
	// Passed reports whether the named system has had its turn in the current frame.
	Passed(system string) bool
	// Has reports whether an entity is alive. The world always is.
	Has(id value.ID) bool
	// BeginFrame takes the next frame's input ahead of its first Step. Call it only between frames.
	BeginFrame(input Input)
	// Step runs the next system that is switched on. The input counts only if
	// that begins a frame. A panic is recorded, and returned as a *Panic.
	Step(input Input) error

	// Edit changes the world, as one recorded step. After an error, discard the world.
	Edit(edits ...Edit) error
	// Export writes the world, which must be between frames, as a scene with an input for each frame.
	Export(about string, inputs []Input) ([]byte, error)
}

// Input is what the player does during one frame.
type Input struct {
	Move  [2]float32
	Fire  bool
	Pause bool
}

// InputAt reads the input that was in force at the cursor.
func InputAt(c *tape.Cursor) Input {
	controls := c.Get(value.World, ControlsResource)
	x, y, _ := controls.Member("move").Vector()
	return Input{[2]float32{float32(x), float32(y)}, controls.Member("fire").Truthy(), controls.Member("pause").Truthy()}
}

// A Script is what a scene holds besides its world.
type Script struct {
	About  string
	Frames int64
	Input  func(frame int64) Input
}

// A Panic is a system that panicked. The recording ends with what it had done.
type Panic struct {
	Frame           int64
	System, Message string
}

func (p *Panic) Error() string {
	return fmt.Sprintf("system %s panicked in frame %d: %s", text.Clean(p.System), p.Frame, text.Clean(p.Message))
}

// CanRun returns nil if g, which may be nil, can re-run the recording, and otherwise the reason.
func CanRun(g Game, r *tape.Recording) error {
	switch name := r.Meta().Game; {
	case name == "":
		return errors.New("re-running needs the game linked in, and this was recorded from a game that is not")
	case g == nil || g.Name() != name:
		return fmt.Errorf("re-running needs the game linked in, and this was recorded from the game %s; use that game's own inspector", text.Quote(name))
	}
	return nil
}
