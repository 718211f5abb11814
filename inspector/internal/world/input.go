package world

import (
	"strings"
	"unicode"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/internal/wire"
)

// An Input is a button that is held or an axis that is off its centre.
type Input struct {
	Name string
	// Way is the direction in the world that its name suggests, or zero.
	Way Vec
	// Tilt is an axis's value, and 0 for a button.
	Tilt     float64
	IsButton bool
}

// Button returns the name without the mark of a tap that was shorter than a frame.
func (in Input) Button() string { return wire.ButtonOf(in.Name) }

// Inputs returns what is held now.
func (w *World) Inputs() []Input { return w.InputsIn(w.Cursor.State()) }

// InputsIn reads the resource Controls, in the form that the link gives it or as a game's own fields.
func (r *Reader) InputsIn(state *tape.State) (held []Input) {
	controls := state.Get(tape.WorldSlot, InputResource)
	for _, button := range controls.Member("hold").Fields() {
		if name, ok := button.Value.Text(); ok {
			held = append(held, Input{Name: name, Way: r.wayOf(name), IsButton: true})
		}
	}
	for _, fields := range [...]value.Value{controls, controls.Member("axes")} {
		for i, f := range fields.Fields() {
			name := fields.NameOf(i)
			lean, _ := f.Value.Float()
			switch way, isVector := vectorOf(f.Value); {
			case isVector && !way.IsZero() && name != "axes":
				held = append(held, Input{Name: name, Way: way.Unit()})
			case f.Value.Kind() == value.Bool && f.Value.Truthy(), lean > 0:
				held = append(held, Input{name, r.wayOf(name), lean, f.Value.Kind() == value.Bool})
			case lean < 0:
				held = append(held, Input{name, r.wayOf(name).Neg(), lean, false})
			}
		}
	}
	return held
}

// wayOf goes by the last word of a name such as "move_left", "ArrowUp" or "KEY_W".
func (r *Reader) wayOf(name string) Vec {
	left, right, down := plane.XY(-1, 0), plane.XY(1, 0), r.Up().Neg()
	ways := map[string]Vec{"left": left, "right": right, "up": r.Up(), "down": down, "a": left, "d": right, "w": r.Up(), "s": down}
	for word, way := range ways {
		if at := len(name) - len(word); at >= 0 && strings.EqualFold(name[at:], word) &&
			(at == 0 || unicode.IsUpper(rune(name[at])) && !unicode.IsUpper(rune(name[at-1])) || !unicode.IsLetter(rune(name[at-1]))) {
			return way
		}
	}
	return Vec{}
}
