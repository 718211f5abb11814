//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
)

// drawBar runs body in a strip along one edge of the window.
func drawBar(name string, edge imgui.Dir, height float32, padding imgui.Vec2, body func()) {
	imgui.PushStyleColorU32(imgui.ColWindowBg, ui.Canvas)
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, padding)
	const flags = imgui.WindowFlagsNoScrollbar | imgui.WindowFlagsNoScrollWithMouse | imgui.WindowFlagsNoSavedSettings
	open := imgui.InternalBeginViewportSideBar(name, imgui.MainViewport(), edge, height, flags)
	imgui.PopStyleVar()
	imgui.PopStyleColor()
	if open {
		body()
	}
	imgui.End()
}

// drawTopBar keeps the menus in a region of their own, since a text box within a menu bar cannot be given the keyboard.
func (w *window) drawTopBar() {
	drawBar("##top", imgui.DirUp, ui.Em(2.2), ui.V(ui.Em(0.2), ui.Em(0.4)), func() {
		if imgui.BeginChildStrV("menus", ui.V(ui.Em(12.8), imgui.FrameHeight()), 0, imgui.WindowFlagsMenuBar) && imgui.BeginMenuBar() {
			w.drawMenus()
			imgui.EndMenuBar()
		}
		imgui.EndChild()
		w.toolbar.draw(w)
	})
}

func (w *window) drawMenus() {
	a := &w.actions
	ui.Menu("File", w.drawFileMenu)
	ui.Menu("Edit", func() {
		menuItems(a.undo, nil, a.takeOver, a.spawn, a.remove, a.copy, nil, a.shrink, a.makeTest, a.verify, nil, a.runAgain, a.startGame, a.pauseOnFinding)
	})
	ui.Menu("Go", func() {
		menuItems(slices.Concat(a.groups[0].actions, []*action{nil}, a.groups[1].actions, []*action{a.nextBranch})...)
	})
	ui.Menu("View", func() {
		menuItems(slices.Concat([]*action{a.fit, a.closeUp, a.track, nil}, a.overlays, []*action{a.whyArrows, a.legend, a.sound, nil, a.reset})...)
	})
	ui.Menu("Help", func() { menuItems(a.keyHelp) })
}

func (w *window) drawFileMenu() {
	a := &w.actions
	menuItems(a.open)
	ui.Menu("Open recent", func() {
		for _, path := range w.settings.Recent {
			if ui.MenuItem(path, "", false, nil, "") {
				w.Drop([]string{path})
			}
		}
		if len(w.settings.Recent) == 0 {
			ui.Text(ui.Dim, "Files that you open or save are listed here.")
		}
	})
	if len(w.program.Gallery) > 0 {
		ui.Menu("Gallery of bugs", func() {
			for _, example := range w.program.Gallery {
				if ui.MenuItem(example.Name, "", false, nil, example.About) {
					w.openExample(example)
				}
			}
		})
	}
	menuItems(a.demo, nil, a.follow, a.compare, nil, a.save, a.share, a.bookmark, a.export, nil, a.quit)
}
