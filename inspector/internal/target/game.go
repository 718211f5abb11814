package target

import (
	"context"
	"errors"
	"fmt"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/internal/wire"
)

// The resources that describe a run, rather than the world.
const (
	// ControlsResource is the player's Input.
	ControlsResource = wire.ControlsResource
	// SetupResource has the field seed, and on ecs also rules (name to on or off) and disabled (system names).
	SetupResource = wire.SetupResource
	// CountersResource is the last ids that an ecs issued, which restoring needs and people do not.
	CountersResource = "Counters"
)

// A Rewinder is a target that can start at any step of a recording.
type Rewinder interface {
	Target
	// Restore makes a world that stands where the cursor does, and does not record yet.
	Restore(at *tape.Cursor) (World, error)
}

// A Game is one that is built into the inspector. It has no beginning of its own: see Scene.
type Game interface {
	Rewinder
	// Name is what the game's recordings call it.
	Name() string
	// Components returns an object with each component's default value.
	Components() value.Value
	// Load reads a scene file.
	Load(name string, scene []byte) (World, Script, error)
}

// A World is a run of a Game. It also steps by system, and need not record. After a failed edit, discard it.
type World interface {
	Run
	Editor

	// Record starts a recording with the world's state, as the first step of the frame.
	Record(sink tape.Sink, frame int64, about string) error
	// Fork starts a recording with all the steps up to the cursor, from which the world was restored.
	Fork(ctx context.Context, sink tape.Sink, at *tape.Cursor) error
	// Export writes the world, which must be between frames, as a scene with an input for each frame.
	Export(about string, inputs []Input) ([]byte, error)

	// BetweenFrames reports whether the next Step begins a frame.
	BetweenFrames() bool
	// Passed reports whether the named system has had its turn in the current frame.
	Passed(system string) bool
	// BeginFrame takes the next frame's input ahead of its first Step. Call it only between frames.
	BeginFrame(input Input)
	// Step runs the next system that is switched on. The input counts only if
	// that begins a frame. A panic is recorded, and returned as a *Panic.
	Step(input Input) error
}

// A Script is what a scene holds besides its world.
type Script struct {
	About  string
	Frames int64
	Input  func(frame int64) Input
}

// CanRun returns nil if g, which may be nil, can re-run the recording, and otherwise the reason.
func CanRun(g Game, r *tape.Recording) error {
	switch name := r.Meta().Game; {
	case name == "":
		return errors.New("re-running needs the game linked in, or the command that starts it after --")
	case g == nil || g.Name() != name:
		return fmt.Errorf("re-running needs the game linked in, and this was recorded from the game %s; use that game's own inspector", text.Quote(name))
	}
	return nil
}
