package debugger

import (
	"context"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
)

type (
	// ShrinkOptions are what Game.Shrink takes.
	ShrinkOptions = lab.ShrinkOptions
	// Shrunk is what it gives.
	Shrunk = lab.Shrunk
	// TestFiles is for Game.WriteTest.
	TestFiles = lab.TestFiles
)

// DefaultTrials is how often Game.Shrink starts a linked game, unless it is told otherwise.
const DefaultTrials = lab.DefaultTrials

// ErrNotInputs is ParseInputs' error for a file of some other kind.
var ErrNotInputs = lab.ErrNotInputs

// ParseInputs reads an inputs file.
func ParseInputs(name string, data []byte) (target.Script, error) { return lab.ParseInputs(name, data) }

// Inputs returns what the player did, without any edits.
func (f *File) Inputs(ctx context.Context) (target.Script, error) {
	return lab.InputsOf(ctx, f.Recording)
}

// StartDifference returns how a re-run's first frame differs from the file's, or nil.
func (f *File) StartDifference(ctx context.Context, again *File) (*query.Difference, error) {
	return lab.StartDifference(ctx, f.Recording, again.Recording)
}

// ExportScene writes a moment of a built-in game's recording, and the inputs that follow, as a scene.
func (f *File) ExportScene(ctx context.Context, g target.Game, at tape.Pos) ([]byte, error) {
	return lab.ExportScene(ctx, g, f.Recording, at, f.Meta().About)
}

// EmptyRun records a built-in game with nothing in it, which still names its rules and systems.
func EmptyRun(ctx context.Context, g target.Game) (*tape.Recording, error) {
	return lab.RecordScene(ctx, g, "an empty scene", []byte(`{"frames": 0, "entities": []}`))
}

// CanWriteTest returns nil if a Go test can judge by these options, and otherwise the reason.
func (g *Game) CanWriteTest(options checks.Options) error {
	if !lab.FitsTest(options) {
		return lab.ErrOtherTolerances
	}
	return nil
}

// WriteTest writes a shrunk scene, and a Go test that fails on it, into a folder.
func (g *Game) WriteTest(dir string, shrunk Shrunk) (TestFiles, error) {
	return lab.WriteTest(dir, shrunk, g.program.Test)
}
