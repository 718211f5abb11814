//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// findingList shows what the checks found, and offers the next steps for the chosen one.
type findingList struct {
	revealed *checks.Finding
	// announced is the finding that a live game last paused on.
	announced *checks.Finding
}

// comeForward shows the panel when a live game has just paused on a finding.
func (l *findingList) comeForward(w *window) {
	if w.PausedOn != l.announced {
		l.announced = w.PausedOn
		w.dock.show(findingsPanel)
	}
}

// listedFinding returns a row of the panel, which lists the findings and then the hints.
func listedFinding(b *debugger.Branch, row int) checks.Finding {
	if row < len(b.Findings) {
		return b.Findings[row]
	}
	return b.Hints[row-len(b.Findings)]
}

func listedCount(b *debugger.Branch) int { return len(b.Findings) + len(b.Hints) }

// chosenFinding returns the row of the finding that is shown, or whose symptom is, or -1.
func chosenFinding(w *window) int {
	isShown := func(f checks.Finding) bool {
		return f.Pos == w.Finding.Pos && f.Check == w.Finding.Check && slices.Equal(f.Entities, w.Finding.Entities)
	}
	for row := 0; w.Finding != nil && row < listedCount(w.Branch()); row++ {
		f := listedFinding(w.Branch(), row)
		if isShown(f) || slices.ContainsFunc(f.Symptoms, isShown) || slices.ContainsFunc(f.Repeats, isShown) {
			return row
		}
	}
	return -1
}

// step shows the next or previous finding, going round at the ends.
func (l *findingList) step(w *window, by int) {
	findings := w.Branch().Findings
	if len(findings) == 0 {
		findings = w.Branch().Hints
	}
	if len(findings) == 0 {
		w.Notice = "There are no findings."
		return
	}
	i := chosenFinding(w)
	if i < 0 || i >= len(findings) || findings[i].Pos != w.Cursor().Pos() {
		i = sort.Search(len(findings), func(i int) bool { return !findings[i].Pos.Before(w.Cursor().Pos()) })
		by = min(by, 0)
	} else if by == 0 {
		return
	}
	w.ShowFinding(findings[(i+by+len(findings))%len(findings)])
	w.dock.show(findingsPanel)
}

func (l *findingList) draw(w *window) {
	b := w.Branch()
	chosen := chosenFinding(w)
	switch {
	case listedCount(b) <= fewFindings:
		ui.Child("few", ui.V(0, 0), func() { drawFewFindings(w, chosen) })
	case chosen < 0:
		l.drawList(w, -1, 0)
	default:
		rows := min(float32(listedCount(b))*imgui.TextLineHeightWithSpacing(), imgui.ContentRegionAvail().Y*0.35)
		l.drawList(w, chosen, max(rows, imgui.TextLineHeightWithSpacing()))
		imgui.Separator()
		ui.Child("details", ui.V(0, 0), func() { drawFindingDetails(w, listedFinding(b, chosen), true) })
	}
}

// fewFindings is as many as can be listed with their whole messages.
const fewFindings = 3

func findingColumns() []float32 { return []float32{ui.Em(11.5), ui.Em(5.2), -1} }

// drawFewFindings wraps the chosen finding's message, or all of them if none is chosen.
func drawFewFindings(w *window, chosen int) {
	b, columns := w.Branch(), findingColumns()
	width := max(imgui.ContentRegionAvail().X-columns[0]-columns[1]-4*imgui.CurrentStyle().CellPadding().X-1, 1)
	wraps := width > ui.Em(22) // a narrower column would push the buttons out of sight
	ui.Table("findings", 0, columns, func() {
		for i := range listedCount(b) {
			f := listedFinding(b, i)
			imgui.TableNextRow()
			imgui.TableNextColumn()
			imgui.PushIDInt(int32(i))
			message := f.Message
			if !wraps || chosen >= 0 && i != chosen {
				message = ui.Fit(message, width)
			}
			drawFindingRow(w, f, i == chosen, ui.WrappedHeight(width+1, message))
			ui.WrappedTo(width+1, messageTone(f, i == chosen), message)
			imgui.PopID()
		}
	})
	if chosen < 0 {
		drawCheckStatus(b)
		drawMuted(w)
		drawExcused(w)
		listBookmarks(w)
		return
	}
	imgui.Spacing()
	drawFindingDetails(w, listedFinding(b, chosen), !wraps)
}

// drawFindingRow ends in the message's cell, which it leaves to the caller.
func drawFindingRow(w *window, f checks.Finding, isChosen bool, height float32) {
	if ui.TallRow(isChosen, height) {
		w.ShowFinding(f)
	}
	if !isChosen {
		ui.Tip(f.Message, "Click to go there  (N for the next)")
	}
	name := f.Check
	if len(f.Repeats) > 0 {
		name += fmt.Sprintf(" ×%d", len(f.Repeats)+1)
	}
	if f.Hint {
		ui.Fitted(messageTone(f, isChosen), "hint: "+name)
	} else {
		ui.Fitted(ui.Bad, name)
	}
	imgui.TableNextColumn()
	ui.Fitted(ui.Dim, fmt.Sprintf("frame %d", f.Pos.Frame))
	imgui.TableNextColumn()
}

func messageTone(f checks.Finding, isChosen bool) ui.Color {
	if f.Hint && !isChosen {
		return ui.Dim
	}
	return ui.Plain
}

func (l *findingList) drawList(w *window, chosen int, height float32) {
	b, reveal := w.Branch(), -1
	if w.Finding != l.revealed {
		l.revealed, reveal = w.Finding, chosen
	}
	ui.Child("list", ui.V(0, height), func() {
		ui.Table("findings", 0, findingColumns(), func() {
			for i := range ui.Rows(listedCount(b), reveal) {
				f := listedFinding(b, i)
				drawFindingRow(w, f, i == chosen, 0)
				ui.Fitted(messageTone(f, i == chosen), f.Message)
			}
		})
		if chosen < 0 {
			drawCheckStatus(b)
			drawMuted(w)
			drawExcused(w)
			listBookmarks(w)
		}
	})
}

func drawCheckStatus(b *debugger.Branch) {
	origin, _ := b.Origin()
	switch {
	case len(b.Findings) >= checks.MaxFindings:
		ui.Hint(fmt.Sprintf("Only the first %d findings are listed.", checks.MaxFindings))
	case len(b.Findings) > 0:
		ui.Hint("Click a finding to see it, and what caused it.")
	case !b.Checked():
		ui.Hint("The checks are running. Bugs that they find will be listed here.")
	case len(b.BlindSpots) > 0:
	case len(b.Muted) > 0 && len(b.Hints) == 0:
		ui.Hint("No findings but those that are muted.")
	case len(b.Hints) > 0:
		ui.Hint("No findings. A hint is something that a game might do on purpose.")
	case origin != nil && len(origin.Findings) > 0:
		imgui.Spacing()
		ui.Wrapped(ui.Good, fmt.Sprintf("No findings on this branch. %s has %s.", origin.Name, text.Count(len(origin.Findings), "finding")))
	default:
		ui.Hint("No findings. Bodies that pass through walls, wrong MTVs, stuck knockbacks and the like would be listed here.")
	}
	for _, warning := range b.BlindSpots {
		ui.Wrapped(ui.Changed, "Warning: "+warning+".")
	}
	for _, skip := range b.Skipped {
		if skip.IsMistake {
			ui.Wrapped(ui.Bad, ui.Sentence(errors.New(text.Clean(skip.Mistake())))+".")
		}
	}
	if len(b.Skipped) == 0 {
		return
	}
	names, lacks := make([]string, len(b.Skipped)), make([]string, len(b.Skipped))
	for i, skip := range b.Skipped {
		names[i], lacks[i] = skip.Check, skip.Check+": the recording has no "+skip.Lacks
	}
	ui.Wrapped(ui.Faint, "Skipped, as the recording lacks their data: "+strings.Join(names, ", "))
	ui.Tip(append([]string{"What each lacks"}, lacks...)...)
}

// likelyFixes lists the game's rules, starting with any that the finding's fix mentions.
func likelyFixes(w *window, f checks.Finding) []target.SwitchRule {
	rules := target.SetupFrom(w.Cursor().Get(value.World, target.SetupResource)).Rules
	mention := func(rule target.SwitchRule) int {
		return strings.Index(strings.ToLower(f.Cure), strings.ToLower(rule.Name))
	}
	slices.SortStableFunc(rules, func(a, b target.SwitchRule) int { return mention(b) - mention(a) })
	return rules
}

func drawFindingDetails(w *window, f checks.Finding, withMessage bool) {
	first := true
	for _, rule := range likelyFixes(w, f) {
		if words := "Try " + rule.Name; !rule.On {
			if !first {
				ui.Flow(words)
			}
			first = false
			if ui.ButtonIf(w.CanRun(), words, "Switch this rule on half a second earlier, and re-run the same inputs on a new branch") {
				w.Jump(f.Pos)
				w.TryBefore(target.SwitchRule{Name: rule.Name, On: true})
			}
		}
	}
	next := []*action{w.actions.shrink, w.actions.makeTest}
	if w.Game().Linked() {
		next = append(next, w.actions.runAgain)
	}
	for _, a := range next {
		if !first {
			ui.Flow(a.name)
		}
		a.button()
		first = false
	}
	ui.Flow("Mute this…")
	if ui.Button("Mute this…", "Set findings like this one aside, for a game that does it on purpose") {
		w.askToMute(f)
	}
	ui.Flow("Copy")
	if ui.Button("Copy", "Copy the finding as text") {
		w.copy("the finding", fmt.Sprintf("%s in frame %d, %s: %s", f.Check, f.Pos.Frame, f.System, f.Message))
	}
	if withMessage {
		ui.Wrapped(ui.Plain, f.Message)
	}
	if f.Source != "" {
		ui.Wrapped(ui.Accent, "Source: "+f.Source)
	}
	if f.Cure != "" {
		ui.Wrapped(ui.Dim, "The usual fix: "+f.Cure)
	}
	drawRelated(w, "Symptoms:", f.Symptoms, func(s checks.Finding) string { return fmt.Sprintf("%s, frame %d", s.Check, s.Pos.Frame) })
	drawRelated(w, "Again in frame:", f.Repeats, func(again checks.Finding) string { return fmt.Sprint(again.Pos.Frame) })
}

// drawRelated gives a button to each of the first few.
func drawRelated(w *window, title string, related []checks.Finding, name func(checks.Finding) string) {
	const mostButtons = 8
	if len(related) == 0 {
		return
	}
	imgui.AlignTextToFramePadding()
	ui.Text(ui.Dim, title)
	for i, f := range related[:min(len(related), mostButtons)] {
		imgui.PushIDStr(fmt.Sprint(title, i))
		ui.Flow(name(f))
		if ui.Button(name(f), f.Message) {
			w.ShowFinding(f)
		}
		imgui.PopID()
	}
}
