// Package scene reads and writes scene files: the starting state and scripted
// input of a game on package ecs, for whatever components that game registers.
// The format is described in docs/scenes.md.
package scene

import (
	"fmt"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/text"
)

// Limits on one scene, well above real use.
const (
	maxBytes    = 256 << 20
	maxEntities = 1_000_000
	maxSlot     = 1_300_000 // room for maxEntities and the allocator's slack
	maxPrefabs  = 10_000    // and as many symbols in a legend
	maxFrames   = 1_000_000_000
	maxTickRate = 100_000
	minTickRate = 0.001
	maxValues   = 64 << 20 // read in all, counting a prefab again for each use
)

// idsPerGeneration is what one generation adds to an entity's id.
const idsPerGeneration = 10_000_000

const (
	defaultTickRate = 60
	defaultFrames   = 600
	defaultSeed     = 1
)

// Scene is a loaded scene file.
type Scene struct {
	// World is at frame 0, ready to run.
	World *ecs.World
	// Frames is how long the scene is meant to run.
	Frames int64
	// About is the scene's description of itself, if it has one.
	About string

	timeline timeline
}

// Input returns the scripted input of a frame. The first frame is 1.
func (s *Scene) Input(frame int64) ecs.Input { return s.timeline.at(frame) }

// RunFrame runs the world's next frame with its scripted input.
func (s *Scene) RunFrame() {
	if s.World.Counters().NextSystem == 0 {
		*s.World.Input() = s.Input(s.World.Frame() + 1)
	}
	s.World.RunFrame()
}

// Parse loads a scene into a new world of the game. An error has the form
// "name:line:column: cause".
func Parse(game ecs.Game, name string, data []byte) (*Scene, error) {
	if len(data) > maxBytes {
		return nil, fmt.Errorf("%s:1:1: the scene is larger than the limit of %d MiB", name, maxBytes>>20)
	}
	l := &loader{name: name, source: string(text.Decode(data))}
	var parser jsontree.Parser
	root, syntaxErr := parser.Parse(l.source)
	if syntaxErr != nil {
		return nil, l.errorAt(syntaxErr.Offset, syntaxErr)
	}
	if root == nil {
		return nil, fmt.Errorf(`%s:1:1: the scene is empty; the least it needs is {"entities": []}`, name)
	}
	return l.load(game, root)
}
