//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/internal/text"
)

// drawExcused counts what the checks let pass as the game's design, and lists it on request.
func drawExcused(w *window) {
	all, total := w.Branch().Excused, 0
	for _, x := range all {
		total += x.Count
	}
	if total == 0 || !ui.Section("Excused", ui.Dim, fmt.Sprintf("%d let pass as the game's design", total), false) {
		return
	}
	columns := append(findingColumns(), ui.Width("Switch off")+ui.Width("Save inset")+ui.Em(2.2))
	ui.Table("excused", 0, columns, func() {
		for i := range ui.Rows(len(all), -1) {
			drawExcuse(w, all[i])
		}
	})
}

func drawExcuse(w *window, x checks.Excused) {
	if ui.Row(w.Finding != nil && w.Finding.Pos == x.First.Pos && w.Finding.Message == x.First.Message) {
		w.ShowFinding(x.First)
	}
	ui.Tip(x.First.Message, "Excused: "+x.Says, "Click to see the first")
	ui.Fitted(ui.Dim, x.Check)
	imgui.TableNextColumn()
	ui.Fitted(ui.Dim, fmt.Sprintf("frame %d", x.First.Pos.Frame))
	imgui.TableNextColumn()
	ui.Fitted(ui.Dim, fmt.Sprintf("%s, %s: %s", x.Name, text.Count(x.Count, "time"), x.Says))
	imgui.TableNextColumn()
	if ui.SmallButton("Switch off", "Report these as findings, and save that in the settings") {
		w.RefuseExcuse(x)
	}
	if len(x.Roles) == 0 {
		return
	}
	imgui.SameLine()
	if ui.SmallButton("Save inset", "Keep this inset in the settings, so that short runs know it too") {
		w.KeepLearnt(x)
	}
}
