package ecs

import (
	"fmt"
	"slices"
	"strings"
)

// Game describes a game to the tools that load, run and restore it.
type Game struct {
	// Name identifies the game in its recordings.
	Name string
	// Setup registers the game's components, resources, events, rules, systems and
	// listeners on a fresh World. Entities come from a scene, not from Setup.
	Setup func(w *World)
}

// Config holds what stays fixed for the life of a World.
type Config struct {
	// TickRate is the number of frames in a second of game time. Zero means 60.
	TickRate float64
	// Seed is where all randomness starts from.
	Seed uint64
}

// Input is what the player does during one frame. Every World holds one as the
// resource "Controls", which whoever drives the World sets before each frame.
type Input struct {
	Move [2]float32 `json:"move"`
	Fire bool       `json:"fire"`
	// Pause is the button that opens a game's own menu.
	Pause bool `json:"pause"`
}

// World is one running game. Make one with [Game.NewWorld].
type World struct {
	config   Config
	counters Counters

	slots   []Entity
	live    int
	version uint64 // rises when slots changes
	edits   uint64 // rises when any entity gains or loses a component

	columns   []Column
	resources []Resource
	queues    []Queue
	order     []EventRef
	listeners []func(EventRef)
	handlers  []collisionHandler
	systems   []scheduled
	rules     []*Rule

	input  *Input
	random *Random
}

// NewWorld returns the game's world at frame 0, with no entities.
func (g Game) NewWorld(config Config) *World {
	if config.TickRate == 0 {
		config.TickRate = 60
	}
	w := &World{config: config, slots: make([]Entity, blockSize)}
	w.input = RegisterResource(w, "Controls", Input{})
	w.random = RegisterResource(w, "Random", NewRandom(config.Seed, 0))
	if g.Setup != nil {
		g.Setup(w)
	}
	return w
}

// TickRate returns the number of frames in a second of game time.
func (w *World) TickRate() float64 { return w.config.TickRate }

// Dt returns the length of a frame in seconds.
func (w *World) Dt() float32 { return float32(1 / w.config.TickRate) }

// Seed returns the seed that the world was made with.
func (w *World) Seed() uint64 { return w.config.Seed }

// Frame returns the number of the frame that is running or ran last. The first is 1.
func (w *World) Frame() int64 { return w.counters.Frame }

// Input returns the "Controls" resource.
func (w *World) Input() *Input { return w.input }

// Random returns the "Random" resource, a generator seeded from the world's seed.
func (w *World) Random() *Random { return w.random }

type named interface{ Name() string }

// indexOf ignores letter case, as scenes and the command line do.
func indexOf[T named](items []T, name string) int {
	return slices.IndexFunc(items, func(item T) bool { return strings.EqualFold(item.Name(), name) })
}

func mustBeNew[T named](kind string, items []T, name string) {
	if name == "" {
		panic(fmt.Sprintf("ecs: a %s needs a name", kind))
	}
	if indexOf(items, name) >= 0 {
		panic(fmt.Sprintf("ecs: the %s %q is already registered", kind, name))
	}
}

func unknown[T named](kind string, items []T, name string) error {
	if len(items) == 0 {
		return fmt.Errorf("unknown %s %q (the game has none)", kind, name)
	}
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.Name()
	}
	return fmt.Errorf("unknown %s %q (known: %s)", kind, name, strings.Join(names, ", "))
}
