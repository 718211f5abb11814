//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/internal/text"
)

// A dialog is a modal window.
type dialog interface {
	heading() string
	// draw reports whether the dialog is finished with.
	draw(w *window) (done bool)
}

// dialogs shows one at a time, in the order asked for.
type dialogs struct {
	queue   []dialog
	showing bool
}

func (d *dialogs) open(next dialog) { d.queue = append(d.queue, next) }

func (d *dialogs) draw(w *window) {
	if len(d.queue) == 0 {
		return
	}
	current := d.queue[0]
	name := current.heading() + "###dialog"
	if !d.showing {
		w.Pause()
		imgui.OpenPopupStr(name)
		d.showing = true
	}
	imgui.SetNextWindowPosV(imgui.MainViewport().Center(), imgui.CondAlways, ui.V(0.5, 0.5))
	imgui.SetNextWindowSizeConstraints(ui.V(0, 0), imgui.MainViewport().Size().Mul(0.96))
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, ui.V(ui.Em(1), ui.Em(0.8)))
	imgui.PushStyleVarVec2(imgui.StyleVarItemSpacing, ui.V(ui.Em(0.5), ui.Em(0.4)))
	defer imgui.PopStyleVarV(2)
	if !imgui.BeginPopupModalV(name, nil, imgui.WindowFlagsAlwaysAutoResize|imgui.WindowFlagsNoMove|imgui.WindowFlagsNoSavedSettings) {
		d.showing = false
		return
	}
	if current.draw(w) || imgui.IsKeyPressedBoolV(imgui.KeyEscape, false) {
		imgui.CloseCurrentPopup()
		d.queue, d.showing = d.queue[1:], false
		w.host.Wake()
	}
	imgui.EndPopup()
}

func paragraph(c ui.Color, words string) { ui.WrappedTo(ui.Em(32), c, words) }

func cancelButton() bool {
	imgui.SameLine()
	return ui.Button("Cancel", "Cancel  (Esc)")
}

// askToDiscard calls proceed once every unsaved branch has been saved or given up.
func (w *window) askToDiscard(proceed func()) { w.askAbout(w.Unsaved(), proceed) }

func (w *window) askAbout(unsaved []*debugger.Branch, proceed func()) {
	if len(unsaved) == 0 {
		proceed()
	} else if !slices.ContainsFunc(w.dialogs.queue, func(d dialog) bool {
		asked, ok := d.(*unsavedDialog)
		return ok && asked.unsaved[0] == unsaved[0]
	}) {
		w.dialogs.open(&unsavedDialog{unsaved, proceed})
	}
}

func (w *window) askToUndo() {
	if w.UndoLosesPlay() {
		w.askAbout([]*debugger.Branch{w.Branch()}, w.Undo)
	} else {
		w.Undo()
	}
}

type unsavedDialog struct {
	unsaved []*debugger.Branch
	proceed func()
}

func (*unsavedDialog) heading() string { return "Save the recording?" }

func (d *unsavedDialog) draw(w *window) bool {
	b, rest := d.unsaved[0], d.unsaved[1:]
	frames, _ := b.Recording.Frames()
	paragraph(ui.Plain, fmt.Sprintf("The branch %s (%v) has not been saved.", text.Quote(b.Name), frames))
	imgui.Spacing()
	if ui.Button("Save…", "Choose a file for it  (Enter)") || imgui.IsKeyPressedBoolV(imgui.KeyEnter, false) {
		w.askToSave(b, func() { w.askAbout(rest, d.proceed) })
		return true
	}
	imgui.SameLine()
	if ui.Button("Discard", "Lose this branch  (Delete)") || imgui.IsKeyPressedBoolV(imgui.KeyDelete, false) {
		w.askAbout(rest, d.proceed)
		return true
	}
	if len(rest) > 0 {
		imgui.SameLine()
		if ui.Button(fmt.Sprintf("Discard all %d", len(d.unsaved)), "Lose every branch that is not saved") {
			d.proceed()
			return true
		}
	}
	return cancelButton()
}

func (w *window) askToSave(b *debugger.Branch, saved func()) {
	stem := strings.Map(func(r rune) rune {
		if r < '0' || strings.ContainsRune(`:<>=?\|[]`, r) {
			return '-'
		}
		return r
	}, strings.TrimSuffix(b.Name, filepath.Ext(b.Path)))
	stem = strings.Join(strings.FieldsFunc(stem, func(r rune) bool { return r == '-' }), "-")
	w.browse(browser{title: "Save the recording", verb: "Save", saves: ".hsr", name: stem + ".hsr"}, func(path string) {
		w.Save(b, path, func() {
			w.remember(path)
			if saved != nil {
				saved()
			}
		})
	})
}

func (w *window) openExample(example program.Example) {
	w.askToDiscard(func() { w.Open(debugger.Source{Example: example}, nil) })
}

func (w *window) compareWith(path string) {
	w.OpenToCompare(debugger.Source{Path: path})
	w.dock.show(branchesPanel)
}

type recoveryDialog struct{ orphans []debugger.Orphan }

func (*recoveryDialog) heading() string { return "Recover a recording?" }

func (d *recoveryDialog) draw(w *window) bool {
	o := d.orphans[0]
	paragraph(ui.Plain, fmt.Sprintf("Hitstop ended without saving a live recording (%s, %s KB).",
		o.Modified.Format("2 Jan 15:04"), text.Number(math.Ceil(float64(o.Size)/1000))))
	if len(d.orphans) > 1 {
		paragraph(ui.Dim, fmt.Sprintf("There are %d in all; the rest are kept until you decide on them.", len(d.orphans)))
	}
	imgui.Spacing()
	if ui.Button("Recover", "Open it  (Enter)") || imgui.IsKeyPressedBoolV(imgui.KeyEnter, false) {
		w.Recover(o)
		return true
	}
	imgui.SameLine()
	if ui.Button("Delete", "Delete it for good") {
		w.Check(os.Remove(o.Path))
		d.orphans = d.orphans[1:]
		return len(d.orphans) == 0
	}
	imgui.SameLine()
	return ui.Button("Later", "Keep it, and ask at the next start  (Esc)")
}

type helpDialog struct{}

func (helpDialog) heading() string { return "Keys and mouse" }

var mouseHelp = [][2]string{
	{"Select", "Click a body"}, {"Why did they not collide?", "Shift-click another"},
	{"Pan", "Drag"}, {"Zoom the view or time", "Wheel"}, {"Move a body", "Drag the selection"},
	{"Edit, plot or pin", "Click a field"},
}

func (helpDialog) draw(w *window) bool {
	list := func(title string, rows [][2]string) {
		ui.Text(ui.Accent, title)
		ui.Table(title, 0, []float32{-1, ui.Em(8)}, func() {
			for _, row := range rows {
				imgui.TableNextColumn()
				ui.Text(ui.Plain, strings.TrimSuffix(row[0], "…"))
				imgui.TableNextColumn()
				ui.Text(ui.Dim, row[1])
			}
		})
	}
	ui.Table("columns", 0, []float32{ui.Em(19.5), ui.Em(19.5), ui.Em(19.5)}, func() {
		for i, group := range w.actions.groups {
			if i == 0 || i == 2 || i == 3 {
				imgui.TableNextColumn()
			}
			var rows [][2]string
			for _, a := range group.actions {
				rows = append(rows, [2]string{a.name, a.keyName()})
			}
			list(group.title, rows)
			if i == 1 {
				list("Mouse", mouseHelp)
			}
			if i == len(w.actions.groups)-1 {
				list("Live play", [][2]string{{"Move the player", "W A S D, arrows"}, {"Fire", "X or J"}})
			}
		}
	})
	closed := ui.Button("Close", "Close  (Esc)")
	imgui.SameLine()
	ui.RightAligned(ui.Faint, "Hitstop "+w.program.Version)
	return closed
}
