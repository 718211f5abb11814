//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/view"
	"github.com/hitstop-go/hitstop/internal/value"
)

// An action is something that the user can do from a menu, a button or a key.
// It is defined once, so the three and the Help page cannot disagree.
type action struct {
	name, help string
	key        imgui.Key
	run        func()
	// blocked, if set, gives the reason that it cannot be done now, or nil.
	blocked func() error
	checked func() bool
	repeats bool
	// whileLive lets a key without Ctrl through while the keyboard is steering the player.
	whileLive bool
}

type actionGroup struct {
	title   string
	actions []*action
}

type actions struct {
	groups []actionGroup
	linkActions

	open, follow, save, compare, export, demo, quit, share, bookmark   *action
	undo, spawn, remove, copy, takeOver, verify, shrink, makeTest      *action
	play, reverse, frameBack, frameOn, systemBack, systemOn            *action
	start, end, goTo, slower, faster, contactBack, contactOn           *action
	findingBack, findingOn, difference, search, breakpoint, deselect   *action
	fit, closeUp, track, legend, whyArrows, nextBranch, reset, keyHelp *action
	sound, hunt                                                        *action
	overlays                                                           []*action
}

func (w *window) defineActions() (a actions) {
	a.groups = []actionGroup{
		{"Move in time", a.defineTransport(w)}, {"Find", a.defineFinding(w)}, {"Look", a.defineView(w)},
		{"Files", a.defineFiles(w)}, {"Try a fix", a.defineEditing(w)}, {"A linked game", a.defineLink(w)},
	}
	return a
}

func (w *window) needsMoment() error {
	if !w.Ready() {
		return errors.New("nothing is open")
	}
	return nil
}

func (w *window) needsEntity() error {
	if id, ok := w.selectedEntity(); !ok || !w.Ready() {
		return errors.New("select an entity first")
	} else if _, alive := w.Cursor().State().Slot(id); !alive {
		return errors.New("the selected entity does not exist at this moment")
	}
	return nil
}

func (w *window) needsFinding() error {
	if err := w.CanRerun(); err != nil || w.Finding != nil {
		return err
	}
	return errors.New("click a finding first")
}

// withMoment blocks those of the actions that have no reason of their own until something is open.
func (w *window) withMoment(all ...*action) []*action {
	for _, a := range all {
		if a.blocked == nil {
			a.blocked = w.needsMoment
		}
	}
	return all
}

func (a *actions) defineTransport(w *window) []*action {
	a.play = &action{name: "Play or pause", key: imgui.KeySpace, whileLive: true, run: func() { w.TogglePlay() }}
	a.reverse = &action{name: "Play backwards", key: imgui.ModShift | imgui.KeySpace, whileLive: true, run: func() { w.ToggleReverse() }}
	a.frameBack = &action{name: "Back one frame", key: imgui.KeyLeftArrow, repeats: true, run: func() { w.StepFrame(false) }}
	a.frameOn = &action{name: "Forward one frame", key: imgui.KeyRightArrow, repeats: true, run: func() { w.StepFrame(true) }}
	a.systemBack = &action{name: "Back one system", key: imgui.KeyUpArrow, repeats: true, run: func() { w.StepSystem(false) }}
	a.systemOn = &action{name: "Forward one system", key: imgui.KeyDownArrow, repeats: true, run: func() { w.StepSystem(true) }}
	a.start = &action{name: "Go to the start", key: imgui.KeyHome, run: func() { w.JumpToStart() }}
	a.end = &action{name: "Go to the end", key: imgui.KeyEnd, run: func() { w.JumpToEnd() }}
	a.goTo = &action{name: "Go to frame", help: "Type 12, or 12:Collision, and press Enter", key: imgui.KeyG, run: func() { w.toolbar.focus = true }}
	a.slower = &action{name: "Slower", key: imgui.KeyMinus, whileLive: true, run: func() { w.changeSpeed(-1) }}
	a.faster = &action{name: "Faster", key: imgui.KeyEqual, whileLive: true, run: func() { w.changeSpeed(1) }}
	return w.withMoment(a.play, a.reverse, a.frameBack, a.frameOn, a.systemBack, a.systemOn, a.start, a.end, a.goTo, a.slower, a.faster)
}

func (a *actions) defineFinding(w *window) []*action {
	const ofSelection = "Of the selected entity, if there is one"
	a.contactBack = &action{name: "Previous contact", help: ofSelection, key: imgui.KeyLeftBracket, run: func() { w.JumpToContact(false) }}
	a.contactOn = &action{name: "Next contact", help: ofSelection, key: imgui.KeyRightBracket, run: func() { w.JumpToContact(true) }}
	a.findingBack = &action{name: "Previous finding", key: imgui.ModShift | imgui.KeyN, run: func() { w.findings.step(w, -1) }}
	a.findingOn = &action{name: "Next finding", key: imgui.KeyN, run: func() { w.findings.step(w, 1) }}
	a.difference = &action{
		name: "First difference", help: "Go to where this run and the ghosts first part", key: imgui.KeyD,
		run: func() { w.branches.showDifference(w) }, blocked: func() error { return w.branches.needsDifference(w) },
	}
	a.search = &action{name: "Search entities", key: imgui.ModCtrl | imgui.KeyF, run: func() { w.dock.show(entitiesPanel); w.entities.focus = true }}
	a.breakpoint = &action{name: "Breakpoint or search", key: imgui.KeyB, run: func() { w.dock.show(breakpointsPanel); w.breakpoints.focus = true }}
	a.deselect = &action{name: "Select nothing", key: imgui.KeyEscape, whileLive: true, run: func() {
		w.Pause()
		w.Selected, w.Finding, w.Failure = value.None, nil, nil
	}}
	a.hunt = w.huntAction()
	return w.withMoment(a.contactBack, a.contactOn, a.findingBack, a.findingOn, a.difference, a.search, a.breakpoint, a.hunt, a.deselect)
}

func (w *window) toggle(name, help string, key imgui.Key, off *bool) *action {
	return &action{name: name, help: help, key: key, whileLive: true, checked: func() bool { return !*off }, run: func() { *off = !*off }}
}

func (a *actions) defineView(w *window) []*action {
	a.fit = &action{name: "Fit", help: "Show the whole world", key: imgui.KeyF, whileLive: true, run: func() { w.Aim = &debugger.Aim{} }}
	a.closeUp = &action{name: "Close up", help: "Zoom in on the selection", key: imgui.KeyZ, blocked: w.needsEntity, run: func() {
		w.Aim = &debugger.Aim{Entities: []value.ID{w.Selected}}
	}}
	a.track = &action{
		name: "Follow", help: "Keep the selection in the middle", key: imgui.KeyC, whileLive: true,
		checked: func() bool { return w.viewport.tracking }, run: func() { w.viewport.tracking = !w.viewport.tracking },
	}
	for i, overlay := range view.AllOverlays() {
		const digits = 9
		key := imgui.Key1 + imgui.Key(i%digits)
		if i >= digits {
			key |= imgui.ModShift
		}
		a.overlays = append(a.overlays, &action{
			name: overlay.Name, help: overlay.Help, key: key, whileLive: true,
			checked: func() bool { return w.settings.shows(overlay) },
			run:     func() { w.settings.Overlays[overlay.Key] = !w.settings.shows(overlay) },
		})
	}
	a.whyArrows = w.toggle("Why arrows", "Each system's share of the selection's move, head to tail", imgui.KeyY, &w.settings.HideWhy)
	a.legend = w.toggle("Legend", "What the shapes and colours mean", imgui.Key0, &w.settings.HideLegend)
	a.sound = w.soundAction()
	a.reset = &action{name: "Reset the layout", key: imgui.ModCtrl | imgui.KeyR, run: func() { w.dock.reset = true }}
	a.keyHelp = &action{name: "Keys and mouse", key: imgui.KeyF1, run: func() { w.dialogs.open(helpDialog{}) }}
	return slices.Concat(w.withMoment(a.fit, a.closeUp, a.track), a.overlays, []*action{a.whyArrows, a.legend, a.sound, a.reset, a.keyHelp})
}

func (a *actions) defineFiles(w *window) []*action {
	a.open = &action{name: "Open…", help: "A recording, a trace or a scene", key: imgui.ModCtrl | imgui.KeyO, run: func() {
		w.browse(browser{title: "Open", verb: "Open"}, func(path string) { w.Drop([]string{path}) })
	}}
	a.follow = &action{name: "Follow a running game…", help: "Watch a recording or trace as it grows", key: imgui.ModCtrl | imgui.ModShift | imgui.KeyO, run: func() {
		w.browse(browser{title: "Follow a running game", verb: "Follow"}, func(path string) { w.askToDiscard(func() { w.Follow(path) }) })
	}}
	a.compare = &action{name: "Compare with…", help: "Draw another file over this one, as ghosts", key: imgui.ModCtrl | imgui.KeyD, run: func() {
		w.browse(browser{title: "Compare with", verb: "Compare"}, w.compareWith)
	}}
	a.save = &action{name: "Save…", help: "This branch, as a recording (.hsr) or a trace (.jsonl)", key: imgui.ModCtrl | imgui.KeyS, run: func() {
		w.askToSave(w.Branch(), nil)
	}}
	a.share = &action{name: "Share…", help: "One HTML file that plays this run in any browser", key: imgui.ModCtrl | imgui.KeyH, run: w.askToShare}
	a.bookmark = &action{name: "Bookmark or note…", help: "Mark this frame, or write a note on the run", key: imgui.ModCtrl | imgui.KeyB, run: w.askForNotes}
	a.export = &action{
		name: "Export as a scene…", help: "This moment, with the inputs that follow it", key: imgui.ModCtrl | imgui.KeyE,
		blocked: func() error { return w.CanRun() }, run: func() {
			name := fmt.Sprintf("frame-%d.json", w.Cursor().Frame())
			w.browse(browser{title: "Export as a scene", verb: "Export", saves: ".json", name: name}, w.ExportScene)
		},
	}
	a.demo = &action{name: "Open the demo", key: imgui.ModCtrl | imgui.KeyHome, run: func() { w.openExample(w.program.Demo) }, blocked: func() error {
		if w.program.Demo.Data == nil {
			return errors.New("this inspector has no demo")
		}
		return nil
	}}
	a.quit = &action{name: "Quit", key: imgui.ModCtrl | imgui.KeyQ, run: w.CloseRequested}
	w.withMoment(a.compare, a.save, a.share, a.bookmark)
	return []*action{a.open, a.follow, a.compare, a.save, a.share, a.bookmark, a.export, a.demo, a.quit}
}

func (a *actions) defineEditing(w *window) []*action {
	canRun, canRerun := func() error { return w.CanRun() }, func() error { return w.CanRerun() }
	a.takeOver = &action{
		name: "Play live", help: "Take over from this moment, and record what you play", key: imgui.KeyL, whileLive: true,
		blocked: canRerun, run: func() { w.TakeOver() },
	}
	a.undo = &action{name: "Undo the edit", key: imgui.ModCtrl | imgui.KeyZ, blocked: func() error { return w.CanUndo() }, run: w.askToUndo}
	a.spawn = &action{
		name: "New entity", help: "A copy of the selection, or else a box, in the middle of the view", key: imgui.ModCtrl | imgui.KeyN,
		blocked: canRun, run: func() { w.spawnAt(w.viewport.camera.Center) },
	}
	a.remove = &action{
		name: "Delete the entity", key: imgui.KeyDelete,
		blocked: func() error { return cmp.Or(w.CanEdit(target.CanDestroy), w.needsEntity()) }, run: func() { w.Edit(target.Delete{Entity: w.Selected}) },
	}
	a.copy = &action{name: "Copy the selection", help: "All of its values, as JSON", key: imgui.ModCtrl | imgui.KeyC, run: func() { w.inspector.copyAll(w) }}
	a.nextBranch = &action{name: "Next branch", key: imgui.KeyV, run: func() {
		all := w.Branches()
		w.Switch(all[(slices.Index(all, w.Branch())+1)%len(all)])
	}}
	a.shrink = &action{
		name: "Shrink", help: "Open the smallest scene or run that still shows this finding", key: imgui.ModCtrl | imgui.KeyK,
		blocked: w.needsFinding, run: func() { w.Shrink(*w.Finding) },
	}
	a.makeTest = &action{
		name: "Make a test…", help: "Shrink it, and write a test that fails while the bug is there", key: imgui.ModCtrl | imgui.KeyT,
		blocked: w.needsFinding, run: func() {
			finding := *w.Finding
			w.browse(browser{title: "Choose the folder for the test", verb: "Write the test", folder: true}, func(dir string) { w.MakeTest(finding, dir) })
		},
	}
	a.verify = &action{
		name: "Verify", help: "Run the game again, and compare after every system", key: imgui.ModCtrl | imgui.KeyY,
		blocked: canRerun, run: func() { w.Verify() },
	}
	return w.withMoment(a.takeOver, a.undo, a.spawn, a.remove, a.copy, a.nextBranch, a.shrink, a.makeTest, a.verify)
}

func (a *actions) pollKeys(w *window) {
	if keyboardIsTaken() {
		return
	}
	mods := imgui.Key(imgui.CurrentIO().KeyMods())
	for _, group := range a.groups {
		for _, act := range group.actions {
			if act.key&imgui.ModMask != mods || !imgui.IsKeyPressedBoolV(act.key&^imgui.ModMask, act.repeats) {
				continue
			}
			if w.Mode() == debugger.Live && !act.whileLive && mods&imgui.ModCtrl == 0 {
				continue
			}
			if reason := act.reason(); reason != nil {
				w.Notice = act.name + ": " + reason.Error() + "."
			} else {
				act.run()
			}
		}
	}
}

func (a *action) reason() error {
	if a.blocked == nil {
		return nil
	}
	return a.blocked()
}

func (a *action) keyName() string {
	return strings.NewReplacer("LeftArrow", "Left", "RightArrow", "Right", "UpArrow", "Up", "DownArrow", "Down",
		"LeftBracket", "[", "RightBracket", "]", "Minus", "-", "Equal", "=", "Escape", "Esc",
	).Replace(imgui.InternalKeyChordName(imgui.KeyChord(a.key)))
}

func (a *action) tip() []string {
	return []string{strings.TrimSuffix(a.name, "…") + "  (" + a.keyName() + ")", a.help, ui.Sentence(a.reason())}
}

func (a *action) isOn() bool { return a.checked != nil && a.checked() }

func menuItems(all ...*action) {
	for _, a := range all {
		if a == nil {
			imgui.Separator()
		} else if ui.MenuItem(a.name, a.keyName(), a.isOn(), a.reason(), a.help) {
			a.run()
		}
	}
}

// control draws the action as any kind of button.
func (a *action) control(draw func(tip ...string) bool) {
	lit := a.isOn()
	if lit {
		imgui.PushStyleColorU32(imgui.ColButton, ui.Highlight)
	}
	imgui.BeginDisabledV(a.reason() != nil)
	pressed := draw(a.tip()...)
	imgui.EndDisabled()
	if lit {
		imgui.PopStyleColor()
	}
	if pressed {
		a.run()
	}
}

func (a *action) button() { a.control(func(tip ...string) bool { return ui.Button(a.name, tip...) }) }

func (a *action) iconButton(icon ui.Icon, c ui.Color, words string) {
	a.control(func(tip ...string) bool { return ui.IconButton(a.name, icon, c, words, tip...) })
}
