//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

// rolesPanel lets the user say which fields mean what, for a file that does not.
type rolesPanel struct {
	// typed and problem belong to the list that is open.
	typed   string
	problem error
}

func (p *rolesPanel) draw(w *window) {
	ui.Wrapped(ui.Dim, "Drawing and the checks read the game through these fields.")
	drawSaveRoles(w, "Save to the settings")
	ui.Table("roles", 0, []float32{ui.Width("knockbackVelocity"), -1}, func() {
		p.drawKinds(w)
		for role := range roles.Count {
			p.drawRole(w, role)
			switch role {
			case roles.Position:
				drawSetting(w, roles.Anchor, "Whether a box's position is its centre, or its corner of least x and y (min)")
				drawSetting(w, roles.Up, "The direction that the player sees as up")
			case roles.Mask:
				drawSetting(w, roles.Filter, "Whose mask must meet the other's layer: both, either one, or only the mover's")
			}
		}
	})
}

// drawKinds lists the kinds that were guessed or set. They come first, since with an adapter they are all that there is to correct.
func (p *rolesPanel) drawKinds(w *window) {
	set := w.Branch().Recording.Meta().Roles
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if strings.HasPrefix(name, roles.KindPrefix) {
			drawChoice(w, name, set[name], roles.Behaviors(), "How the entities with this label take part in collisions")
		} else if strings.HasPrefix(name, roles.TilesPrefix) {
			p.drawTiles(w, name, set[name])
		}
	}
}

func (p *rolesPanel) drawTiles(w *window, name, current string) {
	drawRoleName(w, name, true)
	ui.Combo("Role "+name, cmp.Or(current, "(none)"), imgui.ContentRegionAvail().X, "The cell values that block: "+current, func() {
		if imgui.IsWindowAppearing() {
			p.typed = current
			imgui.SetKeyboardFocusHere()
		}
		if ui.Field("Cell values", "1 2 3", &p.typed, ui.Em(22)) && w.Check(w.SetRole(name, p.typed)) {
			imgui.CloseCurrentPopup()
		}
		ui.WrappedTo(ui.Em(22), ui.Dim, "Type the cell values that block, with spaces between, and press Enter.")
	})
}

func drawSaveRoles(w *window, words string) {
	var reason error
	unsaved := w.UnsavedRoles()
	if len(unsaved) == 0 {
		reason = errors.New("no role has been changed")
	}
	tip := "Keep " + text.Count(len(unsaved), "role") + " in " + cmp.Or(w.Settings.Path, "this session") + ", for every run of this game"
	if ui.ButtonIf(reason, words, tip) {
		w.SaveRoles()
	}
}

// drawRoleName ends in the cell beside the name, which it leaves to the caller.
func drawRoleName(w *window, name string, inUse bool) {
	imgui.TableNextColumn()
	imgui.AlignTextToFramePadding()
	switch _, guessed := w.Guesses[name]; {
	case guessed:
		ui.Fitted(ui.Changed, name+"?")
		ui.Tip(name, "A guess. Saving confirms it")
	case inUse:
		ui.Fitted(ui.Plain, name)
	default:
		ui.Text(ui.Dim, name)
	}
	imgui.TableNextColumn()
}

func drawSetting(w *window, name, tip string) {
	drawChoice(w, name, w.Lens().Setting(name), roles.Settings[name], tip)
}

func drawChoice(w *window, name, current string, words []string, tip string) {
	drawRoleName(w, name, true)
	ui.Combo("Role "+name, current, imgui.ContentRegionAvail().X, tip, func() {
		for _, word := range words {
			if ui.Choice(word, word == current) {
				w.Check(w.SetRole(name, word))
			}
		}
	})
}

func (p *rolesPanel) drawRole(w *window, role roles.Role) {
	name, current, known := role.String(), w.Lens().Path(role), w.Lens().Knows(role)
	drawRoleName(w, name, known)
	shown := current
	if !known && (current == "" || current == roles.Default(name)) {
		shown = "(none)"
	} else if !known {
		shown = "(not found) " + current
	}
	ui.Combo("Role "+name, shown, imgui.ContentRegionAvail().X, name+": "+shown, func() {
		if imgui.IsWindowAppearing() {
			p.typed, p.problem = current, nil
			imgui.SetKeyboardFocusHere()
		}
		if ui.Field("Path or expression", "Body.pos, or =[12, 16]", &p.typed, ui.Em(22)) {
			p.problem = w.SetRole(name, p.typed)
			if p.problem == nil {
				imgui.CloseCurrentPopup()
			} else {
				imgui.SetKeyboardFocusHereV(-1)
			}
		}
		if p.problem != nil {
			ui.WrappedTo(ui.Em(22), ui.Bad, ui.Sentence(p.problem))
		} else {
			ui.WrappedTo(ui.Em(22), ui.Dim, "Pick a field, or type a path, or = and an expression, and press Enter.")
		}
		imgui.Separator()
		for _, path := range slices.Concat(roles.Candidates(role, w.Branch().Recording.Layouts()), []string{""}) {
			if ui.Choice(cmp.Or(path, "(none)"), path == current) {
				w.Check(w.SetRole(name, path))
			}
		}
	})
}

func drawOfferOfGuesses(w *window, width float32) {
	offer("guesses", width, "The file does not say what its fields mean, so this view and the findings rest on guesses.", func() {
		drawSaveRoles(w, "They are right")
		imgui.SameLine()
		if ui.Button("Show them", "Look at the guesses in the Roles panel, and change any") {
			w.dock.show(rolesPanelTitle)
		}
		imgui.SameLine()
		if ui.Button("Drop them", "Go back to the file's own roles") {
			w.DropGuesses()
		}
	})
}
