//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"cmp"
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/internal/text"
)

// A muteDialog asks which findings like one are meant, and why.
type muteDialog struct {
	debugger.Mute
	labels  []string
	problem error
	// refused gives the keyboard back to the form.
	refused bool
}

func (w *window) askToMute(f checks.Finding) {
	d := &muteDialog{Mute: debugger.Mute{Check: f.Check}, labels: w.LabelsIn(f)}
	if len(d.labels) > 0 {
		d.Label = d.labels[0]
	} else if len(f.Entities) > 0 {
		d.When = fmt.Sprintf("id == %q", f.Entities[0].String())
	}
	w.dialogs.open(d)
}

func (d *muteDialog) heading() string { return "Mute " + text.Clean(d.Check) }

func (d *muteDialog) draw(w *window) bool {
	paragraph(ui.Dim, "Muted findings are still counted, and no longer fail check, test or hunt. The mute is kept in "+cmp.Or(w.Settings.Path, "this session only")+".")
	entered, width := false, ui.Em(24)
	ui.Table("mute", 0, []float32{ui.Em(7), width}, func() {
		row := func(words string) {
			imgui.TableNextColumn()
			imgui.AlignTextToFramePadding()
			ui.Text(ui.Plain, words)
			imgui.TableNextColumn()
		}
		row("For the label")
		ui.Combo("Label", cmp.Or(d.Label, "(any)"), width, "Mute only findings that name an entity with this label", func() {
			for _, label := range append(d.labels[:len(d.labels):len(d.labels)], "") {
				if ui.Choice(cmp.Or(label, "(any)"), label == d.Label) {
					d.Label = label
				}
			}
		})
		row("Only when")
		entered = ui.Field("Condition", "Optional, such as has(Dash)", &d.When, width, "A condition on that entity, at the finding's step")
		row("Reason")
		if imgui.IsWindowAppearing() || d.refused {
			d.refused = false
			imgui.SetKeyboardFocusHere()
		}
		entered = ui.Field("Reason", "Why the game does this on purpose", &d.Reason, width) || entered
	})
	if d.problem != nil {
		paragraph(ui.Bad, ui.Sentence(d.problem))
	}
	if ui.Button("Mute", "Mute  (Enter)") || entered {
		d.problem = w.Mute(d.Mute)
		d.refused = d.problem != nil
		return d.problem == nil
	}
	return cancelButton()
}

// drawMuted counts the muted findings, and lists them on request.
func drawMuted(w *window) {
	muted := w.Branch().Muted
	if len(muted) == 0 || !ui.Section("Muted", ui.Dim, text.Count(len(muted), "finding"), false) {
		return
	}
	columns := append(findingColumns(), ui.Width("Unmute")+ui.Em(1))
	ui.Table("muted", 0, columns, func() {
		for i := range ui.Rows(len(muted), -1) {
			m := muted[i]
			if ui.Row(w.Finding != nil && w.Finding.Pos == m.Pos && w.Finding.Message == m.Message) {
				w.ShowFinding(m.Finding)
			}
			ui.Tip(m.Message, "Muted because: "+m.By.Reason)
			ui.Fitted(ui.Dim, m.Check)
			imgui.TableNextColumn()
			ui.Fitted(ui.Dim, fmt.Sprintf("frame %d", m.Pos.Frame))
			imgui.TableNextColumn()
			ui.Fitted(ui.Dim, m.By.Reason)
			imgui.TableNextColumn()
			if ui.SmallButton("Unmute", "Remove this mute from the settings") {
				w.Unmute(m.By)
			}
		}
	})
}
