//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"cmp"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

// rolesPanel lets the user say which fields mean what, for a file that does not.
type rolesPanel struct{}

func (p *rolesPanel) draw(w *window) {
	ui.Wrapped(ui.Dim, "Drawing and the checks read the game through these fields. Saving keeps your choices.")
	r := w.Branch().Recording
	ui.Table("roles", 0, []float32{ui.Width("knockbackVelocity"), -1}, func() {
		for role := range roles.Count {
			shown, c := w.Lens().Path(role), ui.Plain
			if !w.Lens().Knows(role) {
				shown, c = "(none)", ui.Dim
			}
			drawRole(w, role.String(), shown, c, func() []string { return append(candidates(role, r.Layouts()), "") })
		}
		anchor := cmp.Or(r.Meta().Roles[roles.Anchor], "center")
		drawRole(w, roles.Anchor, anchor, ui.Plain, func() []string { return []string{"center", "min"} })
	})
}

func drawRole(w *window, name, shown string, c ui.Color, choices func() []string) {
	imgui.TableNextColumn()
	imgui.AlignTextToFramePadding()
	ui.Text(c, name)
	imgui.TableNextColumn()
	tip := "The field that holds the " + name
	if name == roles.Anchor {
		tip = "Whether a box's position is its centre, or its top-left corner (min)"
	}
	ui.Combo("Role "+name, shown, imgui.ContentRegionAvail().X, tip, func() {
		for _, path := range choices() {
			if ui.Choice(cmp.Or(path, "(none)"), path == shown) {
				w.SetRole(name, path)
			}
		}
	})
}

// candidates lists the paths whose values have the form that a role needs.
func candidates(role roles.Role, layouts []*value.Layout) (paths []string) {
	isFlag := role == roles.Solid || role == roles.Projectile
	var visit func(l *value.Layout, path string, shape value.Value)
	visit = func(l *value.Layout, path string, shape value.Value) {
		storage, isLeaf := shape.Text()
		fits := isLeaf && storage != "bool" && (storage != "string" || role == roles.Label || role == roles.Color)
		if role.IsVector() {
			fits = !isLeaf && roles.Fits(role, l, path)
		} else if isFlag {
			fits = path == "" || storage == "bool"
		}
		if full := value.Join(l.Name, path); fits && !slices.Contains(paths, full) {
			paths = append(paths, full)
		}
		for i, f := range shape.Fields() {
			if shape.Kind() == value.Object {
				visit(l, value.Join(path, shape.NameOf(i)), f.Value)
			}
		}
	}
	for _, l := range layouts {
		if !l.IsEvent {
			visit(l, "", l.Shape)
		}
	}
	return paths
}
