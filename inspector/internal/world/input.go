package world

import (
	"strings"
	"unicode"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

// An Input is a button that is held or an axis that is off its centre.
type Input struct {
	Name string
	// Way is the direction in the world that its name suggests, or zero.
	Way Vec
}

// Inputs reads the resource Controls, in the form that the link gives it or as a game's own fields.
func (w *World) Inputs() (held []Input) {
	controls := w.Cursor.Get(value.World, "Controls")
	for _, button := range controls.Member("hold").Fields() {
		if name, ok := button.Value.Text(); ok {
			held = append(held, Input{name, w.wayOf(name)})
		}
	}
	for _, fields := range [...]value.Value{controls, controls.Member("axes")} {
		for i, f := range fields.Fields() {
			name := fields.NameOf(i)
			lean, _ := f.Value.Float()
			switch way, isVector := vectorOf(f.Value); {
			case isVector && !way.IsZero() && name != "axes":
				held = append(held, Input{name, way.Unit()})
			case f.Value.Kind() == value.Bool && f.Value.Truthy(), lean > 0:
				held = append(held, Input{name, w.wayOf(name)})
			case lean < 0:
				held = append(held, Input{name, w.wayOf(name).Neg()})
			}
		}
	}
	return held
}

// wayOf goes by the last word of a name such as "move_left" or "ArrowUp".
func (w *World) wayOf(name string) Vec {
	for word, way := range map[string]Vec{"left": {X: -1}, "right": plane.XY(1, 0), "up": w.Up, "down": w.Up.Neg()} {
		if at := len(name) - len(word); at >= 0 && strings.EqualFold(name[at:], word) &&
			(at == 0 || unicode.IsUpper(rune(name[at])) || !unicode.IsLetter(rune(name[at-1]))) {
			return way
		}
	}
	return Vec{}
}
