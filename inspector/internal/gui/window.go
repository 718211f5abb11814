//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

// Package gui is the inspector's window: Dear ImGui panels, one a file, that
// show a debugger.Session and call its methods.
package gui

import (
	"errors"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/backend"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/sound"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Run opens the window, and returns when it has closed. Call it from the main goroutine.
func Run(p program.Program, request program.WindowRequest) error {
	if _, err := os.Stat(request.Path); err != nil && request.Path != "" && request.Example.Data == nil && !request.Follow {
		return err
	}
	w := newWindow(p, request, userFolders())
	signals := make(chan os.Signal, 1)
	w.onStart = func() {
		signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		go func() {
			<-signals
			signal.Stop(signals) // a second one ends the process at once
			w.signalled.Store(true)
			w.host.Wake()
		}()
	}
	err := backend.Run(backend.Options{Title: "Hitstop", Width: 1440, Height: 860, MinWidth: 960, MinHeight: 560}, w)
	if errors.Is(err, backend.ErrNoDisplay) {
		return program.ErrNoDisplay
	}
	return err
}

// window implements backend.App.
type window struct {
	*debugger.Session
	program   program.Program
	request   program.WindowRequest
	folders   folders
	host      *backend.Host
	onStart   func()
	signalled atomic.Bool
	finished  bool

	settings settings
	speaker  speaker
	actions  actions
	dock     dock
	dialogs  dialogs
	axis     timeAxis
	shown    *debugger.Branch // the branch that the panels last drew

	toolbar     toolbar
	viewport    viewport
	timeline    timeline
	entities    entityList
	systems     systemList
	inspector   inspector
	why         whyPanel
	pair        pairQuestion
	roles       rolesPanel
	findings    findingList
	events      eventList
	plots       plotList
	meter       frameMeter
	breakpoints breakpointList
	branches    branchList
	hunts       huntPanel
}

func newWindow(p program.Program, request program.WindowRequest, f folders) *window {
	w := &window{program: p, request: request, folders: f, settings: loadSettings(f.config), speaker: new(sound.Speaker)}
	w.actions = w.defineActions()
	w.dock.panels = w.definePanels()
	return w
}

func (w *window) Start(host *backend.Host) {
	w.host, w.Session = host, debugger.New(w.program, w.folders.recovery, host.Wake)
	w.Rehearse(w.viewport.stage.Rehearse, w.viewport.ghost.Rehearse)
	if w.settings.Layout != "" {
		host.LoadLayout(w.settings.Layout)
		// A panel that is newer than the layout would float over the others.
		w.dock.reset = slices.ContainsFunc(w.dock.panels, func(p panel) bool { return !strings.Contains(w.settings.Layout, p.title+"]") })
	}
	if orphans := w.Orphans(); len(orphans) > 0 {
		w.dialogs.open(&recoveryDialog{orphans: orphans})
	}
	w.openRequest()
	if w.onStart != nil {
		w.onStart()
	}
}

func (w *window) openRequest() {
	r := w.request
	w.SetDefaultRoles(r.Roles)
	w.link()
	switch {
	case r.Follow && r.Example.Data == nil:
		w.Follow(r.Path)
	case r.Path != "" || r.Example.Data != nil:
		w.Open(debugger.Source{Path: r.Path, Example: r.Example, Run: r.Run, At: r.At, Entity: r.Entity}, func() {
			w.remember(w.Branch().Path)
			if r.Compare != "" {
				w.OpenToCompare(debugger.Source{Path: r.Compare, Example: r.CompareExample})
				w.dock.show(branchesPanel)
			}
		})
	}
}

func (w *window) Style(style *imgui.Style) { ui.Style(style) }

func (w *window) Drop(paths []string) {
	if len(paths) == 0 {
		return
	}
	w.askToDiscard(func() {
		w.Open(debugger.Source{Path: paths[0]}, func() {
			w.remember(paths[0])
			if len(paths) > 1 {
				w.compareWith(paths[1])
			}
		})
	})
}

func (w *window) CloseRequested() { w.askToDiscard(func() { w.finished = true }) }

func (w *window) Frame() backend.Status {
	w.actions.pollKeys(w)
	w.PlayThroughFindings = w.settings.PlayThroughFindings
	w.Tick(w.host.Elapsed(), w.steering())
	w.playCues()
	if err := w.host.CopyFailure(); err != nil {
		w.Notice = "Not copied for other programs: " + err.Error() + "."
	}
	w.noticeNewBranch()
	w.findings.comeForward(w)
	w.branches.compare(w)

	w.drawTopBar()
	w.drawStatusBar()
	w.dock.draw(w)
	w.dialogs.draw(w)
	w.host.SetTitle(w.title())
	ui.EndFrame()

	signalled := w.signalled.Load()
	if w.host.LayoutChanged() || w.finished || signalled {
		w.saveSettings()
	}
	switch mode := w.Mode(); {
	case w.finished || signalled:
		w.Close(signalled)
		return backend.Finished
	case mode != debugger.Paused && mode != debugger.Tailing:
		return backend.Animating
	}
	return backend.Idle
}

// noticeNewBranch lets the panels drop what belonged to the last file.
func (w *window) noticeNewBranch() {
	b := w.Branch()
	if b == w.shown {
		return
	}
	if !slices.Contains(w.Branches(), w.shown) && len(w.Branches()) <= 1 {
		w.meter = frameMeter{}
		w.axis, w.plots, w.breakpoints, w.events = timeAxis{}, plotList{}, breakpointList{}, eventList{}
	}
	w.shown = b
}

func (w *window) title() string {
	b := w.Branch()
	switch {
	case b == nil:
		return "Hitstop"
	case b.Unsaved:
		return text.Clean(b.Name) + " (not saved) - Hitstop"
	}
	return text.Clean(b.Name) + " - Hitstop"
}

// steering reads the player's keys, which never count while a text box or a dialog has the keyboard.
func (w *window) steering() (input target.Input) {
	if w.Mode() != debugger.Live || keyboardIsTaken() || imgui.CurrentIO().KeyCtrl() {
		return input
	}
	down := func(keys ...imgui.Key) float64 {
		if slices.ContainsFunc(keys, imgui.IsKeyDown) {
			return 1
		}
		return 0
	}
	if down(imgui.KeyX, imgui.KeyJ) > 0 {
		input.Hold = append(input.Hold, target.Fire)
	}
	if down(imgui.KeyP) > 0 {
		input.Hold = append(input.Hold, target.Pause)
	}
	return input.WithAxis(target.MoveX, down(imgui.KeyD, imgui.KeyRightArrow)-down(imgui.KeyA, imgui.KeyLeftArrow)).
		WithAxis(target.MoveY, down(imgui.KeyS, imgui.KeyDownArrow)-down(imgui.KeyW, imgui.KeyUpArrow))
}

const steeringHelp = "W A S D or the arrows move, X or J fires, Space pauses"

func keyboardIsTaken() bool {
	return imgui.CurrentIO().WantTextInput() || imgui.IsPopupOpenStrV("", imgui.PopupFlagsAnyPopup)
}

// A moment identifies what the panels are showing, so that they can keep what they have worked out.
type moment struct {
	cursor *tape.Cursor
	pos    tape.Pos
	frame  int64
}

func (w *window) moment() moment { return moment{w.Cursor(), w.Cursor().Pos(), w.Cursor().Frame()} }

// selectedEntity returns the selection, unless that is nothing or the resources.
func (w *window) selectedEntity() (value.ID, bool) {
	return w.Selected, w.Selected != value.None && w.Selected != value.World
}

func (w *window) nameOf(id value.ID) string {
	if id == value.World {
		return "Resources"
	}
	return w.Lens().Name(w.Cursor().State(), id)
}

func (w *window) copy(what, content string) {
	imgui.SetClipboardText(content)
	w.Notice = "Copied " + what + "."
}
