package target

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/internal/wire"
)

// Input is what a game is given for one frame. Frames share their inputs, so never change one in place.
type Input struct {
	// Hold names the buttons that are down.
	Hold []string
	// Axes are 0 unless listed.
	Axes map[string]float64
	// Dt is the frame's length in seconds, 0 for the game's usual one, or NoTime.
	Dt float64
}

// NoTime is the Dt of a frame that the game measured as 0, as many do their first.
const NoTime = -1

// Controls are the names of a game's inputs.
type Controls struct{ Buttons, Axes []string }

// The inputs of a game on ecs, whose scenes and recordings say move and fire.
const (
	MoveX = "moveX"
	MoveY = "moveY"
	Fire  = "fire"
	Pause = "pause"
)

// Held reports whether a button is down.
func (in Input) Held(button string) bool { return slices.Contains(in.Hold, button) }

// Equal reports whether two inputs are the same.
func (in Input) Equal(other Input) bool {
	return in.Dt == other.Dt && slices.Equal(in.Hold, other.Hold) && maps.Equal(in.Axes, other.Axes)
}

// Names lists the buttons that are down, and then the axes that are given.
func (in Input) Names() []string { return slices.Concat(in.Hold, slices.Sorted(maps.Keys(in.Axes))) }

// Without returns the input with a button or an axis let go.
func (in Input) Without(name string) Input {
	in.Hold, in.Axes = slices.DeleteFunc(slices.Clone(in.Hold), func(held string) bool { return held == name }), maps.Clone(in.Axes)
	delete(in.Axes, name)
	return in
}

// WithAxis returns the input with an axis set.
func (in Input) WithAxis(name string, x float64) Input {
	// A negative zero is kept, so that a re-run has the same bits.
	in = in.Without(name)
	if math.Float64bits(x) != 0 {
		if in.Axes == nil {
			in.Axes = map[string]float64{}
		}
		in.Axes[name] = x
	}
	return in
}

// InputAt reads the input that was in force at the cursor.
func InputAt(c *tape.Cursor) (in Input) {
	controls := c.Get(value.World, ControlsResource)
	in.Hold, in.Axes = wire.ReadInput(controls)
	// A game on ecs has a field for each of its inputs.
	if x, y, ok := controls.Member("move").Vector(); ok {
		in = in.WithAxis(MoveX, x).WithAxis(MoveY, y)
	}
	for _, f := range controls.Fields() {
		if f.Value.Kind() == value.Bool && f.Value.Truthy() {
			in.Hold = append(in.Hold, f.Name)
		}
	}
	if dt, measured := c.Get(value.World, wire.TimeResource+".dt").Float(); measured && c.Recording().Meta().Game == "" {
		in.Dt = cmp.Or(dt, NoTime)
	}
	return in
}
