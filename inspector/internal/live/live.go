// Package live runs a game built on package ecs under the debugger.
package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/ecs/scene"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/capture"
	"github.com/hitstop-go/hitstop/internal/clock"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Game implements target.Game.
type Game struct {
	game  ecs.Game
	roles map[string]string
}

// New adapts a game whose components have the default roles.
func New(g ecs.Game) *Game { return &Game{game: g} }

// WithRoles returns the game with roles, in canonical spelling, that go into its recordings.
func (g *Game) WithRoles(roles map[string]string) *Game { return &Game{g.game, roles} }

// Name is what the game's recordings call it.
func (g *Game) Name() string { return cmp.Or(g.game.Name, "game") }

// RunScene fits source.Options.RunScene.
func (g *Game) RunScene(ctx context.Context, name string, data []byte, sink tape.Sink, progress tape.Progress) error {
	return target.SceneRunner(g)(ctx, name, data, sink, progress)
}

// Components returns an object with each component's default value.
func (g *Game) Components() value.Value {
	var fields []value.Field
	for _, column := range g.game.NewWorld(ecs.Config{}).Columns() {
		fields = append(fields, value.Field{Name: column.Name(), Value: capture.ValueOf(column.Default())})
	}
	return value.OfObject(fields...)
}

// Load reads a scene file.
func (g *Game) Load(name string, data []byte) (target.World, target.Script, error) {
	s, err := scene.Parse(g.game, name, data)
	if err != nil {
		return nil, target.Script{}, err
	}
	input := func(frame int64) target.Input { return fromECS(s.Input(frame)) }
	return g.adopt(s.World), target.Script{About: s.About, Frames: s.Frames, Input: input}, nil
}

func (g *Game) adopt(w *ecs.World) *world { return &world{game: g, ecs: w, systems: w.Systems()} }

// world implements target.World.
type world struct {
	// dropped holds the paths that were recorded, and that today's code lacks.
	dropped map[string]bool

	game     *Game
	ecs      *ecs.World
	systems  []ecs.System
	recorder *recorder
	// early is set when the next frame already has a step, such as its input, though no system of it has run.
	early bool
	// hasInput is set when that step was the input, which the next Step must then leave alone.
	hasInput bool
}

func (w *world) Record(sink tape.Sink, frame int64, about string) error {
	meta := tape.Meta{TickRate: w.ecs.TickRate(), Roles: w.game.roles, Game: w.game.Name(), About: about}
	for _, s := range w.systems {
		meta.Systems = append(meta.Systems, tape.System{Name: s.Name, Phase: string(s.Phase), Priority: s.Priority})
	}
	w.recorder = newRecorder(w.ecs, tape.NewPipeline(sink, meta))
	w.recorder.skipEvents()
	w.recorder.look(true)
	w.recorder.Commit(frame, tape.StepStart, 0)
	w.early = frame > w.ecs.Frame()
	if !w.early {
		w.recorder.EndFrame()
	}
	return w.recorder.Err()
}

func (w *world) Fork(ctx context.Context, sink tape.Sink, at *tape.Cursor) error {
	pipe, err := tape.Fork(ctx, sink, at, slotOf)
	if err != nil {
		return err
	}
	w.recorder = newRecorder(w.ecs, pipe)
	w.recorder.skipEvents()
	// Today's components may differ from the recording's; that is no system's doing.
	w.recorder.look(true)
	w.commitIfChanged(tape.StepOutside)
	return pipe.Err()
}

func (w *world) Sync() error {
	if w.recorder == nil {
		return nil
	}
	return w.recorder.Sync()
}

func (w *world) Close() error {
	if w.recorder == nil {
		return nil
	}
	return w.recorder.Close()
}

func (w *world) Frame() int64 { return w.ecs.Frame() }

// nextEnabled returns the index of the first system from i on that is switched on, or -1.
func (w *world) nextEnabled(i int) int {
	for ; i < len(w.systems); i++ {
		if w.ecs.SystemEnabled(w.systems[i].Name) {
			return i
		}
	}
	return -1
}

func (w *world) BetweenFrames() bool {
	next := w.ecs.Counters().NextSystem
	return next == 0 || w.nextEnabled(next) < 0
}

func (w *world) Passed(system string) bool {
	i := slices.IndexFunc(w.systems, func(s ecs.System) bool { return s.Name == system })
	return w.BetweenFrames() || i < w.nextEnabled(w.ecs.Counters().NextSystem)
}

// recordedFrame is the frame that a step outside any system belongs to.
func (w *world) recordedFrame() int64 {
	if w.early {
		return w.ecs.Frame() + 1
	}
	return w.ecs.Frame()
}

func (w *world) commitIfChanged(name string) {
	if w.recorder.HasWrites() {
		w.recorder.Commit(w.recordedFrame(), name, 0)
	}
}

func (w *world) Step(input target.Input) error {
	if w.BetweenFrames() {
		w.BeginFrame(input)
		if w.recorder != nil {
			w.recorder.eventsTaken = 0 // the first system's turn empties the queues
		}
	}
	next := w.nextEnabled(w.ecs.Counters().NextSystem)
	name, began := tape.StepFrame, clock.Now()
	if next >= 0 {
		name = w.systems[next].Name
	}
	message, stack := w.run(next)
	w.early, w.hasInput = false, false
	if w.recorder != nil {
		w.record(name, clock.Since(began), message, stack)
		if err := w.recorder.Err(); err != nil {
			return err
		}
	}
	if stack != "" {
		return &target.Panic{Frame: w.Frame(), System: name, Message: message}
	}
	return nil
}

func (w *world) Has(id value.ID) bool { return id == value.World || w.ecs.Alive(ecs.Entity(id)) }

func (w *world) BeginFrame(input target.Input) {
	for w.ecs.Counters().NextSystem != 0 {
		w.ecs.Step() // the rest are switched off
	}
	if !w.hasInput {
		*w.ecs.Input() = toECS(input)
	}
	w.early, w.hasInput = true, true
	if w.recorder != nil {
		w.recorder.lookAtResources()
		w.commitIfChanged(tape.StepInput)
	}
}

// run steps through the system with this index, or through a whole frame if it is -1.
func (w *world) run(index int) (message, stack string) {
	defer func() {
		if cause := recover(); cause != nil {
			message, stack = fmt.Sprint(cause), string(debug.Stack())
		}
	}()
	if index < 0 {
		w.ecs.RunFrame()
		return "", ""
	}
	for ran := false; !ran; {
		_, ran = w.ecs.Step()
	}
	return "", ""
}

func (w *world) record(system string, took time.Duration, message, stack string) {
	r := w.recorder
	r.look(stack != "")
	if stack != "" {
		r.panicked(message, stack)
	}
	r.Commit(w.Frame(), system, max(int64(took), 1))
	if w.BetweenFrames() {
		// A pointer kept from an earlier system writes without marking its column.
		r.look(true)
		w.commitIfChanged(tape.StepOutside)
		r.EndFrame()
	}
}

func (w *world) Export(about string, inputs []target.Input) ([]byte, error) {
	if !w.BetweenFrames() {
		return nil, errors.New("a scene starts between frames")
	}
	for w.ecs.Counters().NextSystem != 0 {
		w.ecs.Step()
	}
	script := scene.Script{About: about, Frames: int64(len(inputs)), Inputs: make([]ecs.Input, len(inputs))}
	for i, input := range inputs {
		script.Inputs[i] = toECS(input)
	}
	return scene.Format(w.ecs, script)
}
