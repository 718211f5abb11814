//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"math"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/view"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// dragBody shows where the selection would land, and makes the edit when it is let go.
func (v *viewport) dragBody(w *window, by plane.Vec, options *view.Options) {
	e := v.stage.Entity(w.Selected)
	if e == nil {
		return
	}
	if imgui.IsItemDeactivated() {
		if path, moved, ok := w.movedPosition(e.Slot, by); ok {
			w.Edit(target.Set{Entity: w.Selected, Path: path, Value: moved})
		}
		return
	}
	options.Legs = []view.Leg{{Label: "move by " + by.String(), From: e.Middle(), By: by}}
	options.Evidence = &checks.Evidence{Outlines: []world.Body{e.Moved(by)}}
}

// movedPosition returns an entity's position field, in the game's own form, moved by some distance.
func (w *window) movedPosition(slot tape.Slot, by plane.Vec) (path string, moved value.Value, ok bool) {
	state := w.Cursor().State()
	path, ok = w.Lens().PathIn(roles.Position, state, slot)
	moved = state.Get(slot, path)
	axes, isVector := moved.Axes(false)
	if !ok || !isVector {
		return "", moved, false
	}
	for i, distance := range []float64{by.X, by.Y} {
		old := moved.Member(axes[i])
		x, _ := old.Float()
		x += distance
		if old.Kind() == value.Int || old.Kind() == value.Uint {
			x = math.Round(x)
		}
		moved, _ = moved.With(axes[i], value.OfFloat64(x))
	}
	return path, moved, true
}

// spawnAt adds a copy of the selection, or of any body if there is none.
func (w *window) spawnAt(at plane.Vec) {
	w.viewport.stage.Update(w.Cursor())
	e := w.viewport.stage.Entity(w.Selected)
	if e == nil {
		w.Edit(target.Spawn{Components: w.plainBox(at)})
		return
	}
	components := w.Cursor().State().Components(e.Slot)
	if at == e.Middle() {
		at.X += 1.5 * e.Area().Size().X
	}
	if path, moved, ok := w.movedPosition(e.Slot, at.Sub(e.Middle())); ok {
		components, _ = components.With(path, moved)
	}
	w.Edit(target.Spawn{Components: components})
}

// plainBox builds an entity from the components that hold the position and size roles.
func (w *window) plainBox(at plane.Vec) value.Value {
	side := math.Pow(2, math.Round(math.Log2(float64(ui.Em(3))/w.viewport.camera.Zoom)))
	defaults := w.program.Game.Components()
	var components []value.Field
	for role, vector := range map[roles.Role]plane.Vec{roles.Position: at, roles.Size: {X: side, Y: side}} {
		path := w.Lens().Path(role)
		if axes, ok := defaults.At(path).Axes(role == roles.Size); ok {
			defaults, _ = defaults.With(value.Join(path, axes[0]), value.OfFloat64(vector.X))
			defaults, _ = defaults.With(value.Join(path, axes[1]), value.OfFloat64(vector.Y))
			name, _, _ := strings.Cut(path, ".")
			components = append(components, value.Field{Name: name, Value: defaults.Member(name)})
		}
	}
	return value.OfObject(components...)
}
