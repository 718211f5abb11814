//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"runtime"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hitstop-go/hitstop/inspector/internal/fonts"
)

// ErrNoDisplay is wrapped by the error of [Run] when there is no display to open a window on.
var ErrNoDisplay = errors.New("no display")

// Run opens a window and shows app in it until that returns [Finished]. Call
// it from the main goroutine, and once only. With no display it calls none of
// app's methods.
func Run(options Options, app App) error {
	forcedScale, err := options.forcedScale()
	if err != nil {
		return err
	}
	monitor, err := openDisplay()
	if err != nil {
		return err
	}
	if options.OnError == nil {
		options.OnError = func(err error) { fmt.Fprintln(os.Stderr, err) }
	}
	scale := cmp.Or(forcedScale, float32(monitor.DeviceScaleFactor()))
	ui, err := newContext(options, app, platform{scale, systemClipboard(), fonts.Fallbacks(), interruptSleep})
	if err != nil {
		return err
	}
	defer ui.close()

	configureWindow(options, monitor, scale)
	w := newWindow(ui, forcedScale)
	defer w.alarm.Stop()
	return ebiten.RunGameWithOptions(w, &ebiten.RunGameOptions{X11ClassName: "Hitstop", X11InstanceName: "inspector"})
}

func openDisplay() (*ebiten.MonitorType, error) {
	// Left to itself, Ebitengine would go on to take over the console's framebuffer.
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" {
		return nil, fmt.Errorf("%w: DISPLAY is not set", ErrNoDisplay)
	}
	if monitor := ebiten.Monitor(); monitor != nil {
		return monitor, nil
	}
	if runtime.GOOS == "linux" {
		return nil, fmt.Errorf("%w: cannot open DISPLAY %q", ErrNoDisplay, os.Getenv("DISPLAY"))
	}
	return nil, ErrNoDisplay
}

func configureWindow(options Options, monitor *ebiten.MonitorType, scale float32) {
	// Ebitengine's sizes already include the display's scale, but not an override.
	zoom := float64(scale) / monitor.DeviceScaleFactor()
	screen := image.Pt(monitor.Size())
	size, least := fitOn(screen, image.Pt(options.size()), zoom), fitOn(screen, image.Pt(options.MinWidth, options.MinHeight), zoom)
	ebiten.SetWindowSize(size.X, size.Y)
	ebiten.SetWindowSizeLimits(least.X, least.Y, -1, -1)
	ebiten.SetWindowTitle(options.Title)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetWindowClosingHandled(true)
	ebiten.SetScreenClearedEveryFrame(false)
	ebiten.SetTPS(ebiten.SyncWithFPS)
}

// fitOn zooms a window's size, and leaves room on the screen for its title bar and a taskbar.
// Ebitengine does not tell of those, and puts a third of the spare height above the window.
func fitOn(screen, size image.Point, zoom float64) image.Point {
	fit := func(length, room int) int {
		length = max(int(float64(length)*zoom), 1)
		if room > 0 {
			return min(length, room)
		}
		return length
	}
	return image.Pt(fit(size.X, screen.X-40), fit(size.Y, screen.Y-100))
}

// window is the ebiten.Game that joins a context to the display.
type window struct {
	ui       *uiContext
	input    input
	renderer renderer
	pacer    pacer
	alarm    *time.Timer // ends a sleep for the caret's next frame

	forcedScale float32
	size        imgui.Vec2
	title       string
	cursor      imgui.MouseCursor

	picture uint64        // the fingerprint of the last frame
	shownOn *ebiten.Image // the screen that holds the last frame, if any does
}

func newWindow(ui *uiContext, forcedScale float32) *window {
	w := &window{
		ui:          ui,
		input:       input{io: ui.io, table: keyTable()},
		renderer:    renderer{images: map[imgui.TextureID]*ebiten.Image{}},
		alarm:       time.AfterFunc(caretInterval, interruptSleep),
		forcedScale: forcedScale,
	}
	w.pacer.stir(time.Now())
	return w
}

// Layout implements ebiten.Game, which calls LayoutF instead.
func (w *window) Layout(width, height int) (int, int) { return width, height }

// LayoutF implements ebiten.LayoutFer, asking for one pixel to each of the display's.
func (w *window) LayoutF(width, height float64) (float64, float64) {
	density := 1.0
	if monitor := ebiten.Monitor(); monitor != nil {
		density = monitor.DeviceScaleFactor()
	}
	width, height = max(math.Round(width*density), 1), max(math.Round(height*density), 1)
	size := imgui.Vec2{X: float32(width), Y: float32(height)}
	if w.ui.setScale(cmp.Or(w.forcedScale, float32(density))) || size != w.size {
		w.size = size
		w.pacer.stir(time.Now())
	}
	return width, height
}

// Update implements ebiten.Game.
func (w *window) Update() error {
	if now := time.Now(); !w.pacer.awake() && !w.pacer.due(now) {
		// An event ended the sleep. It may be that the window was uncovered.
		w.shownOn = nil
	}
	w.input.sendPointer(w.size)
	if clicked() && w.ui.inputQueued() {
		// Overlapping items, such as tabs, take a click only if they were hovered a frame earlier.
		if err := w.frame(); err != nil {
			return err
		}
	}
	w.input.sendEvents()
	if w.deliverRequests() || w.ui.inputQueued() || w.input.holding() {
		w.pacer.stir(time.Now())
	}
	if w.pacer.due(time.Now()) {
		if err := w.frame(); err != nil {
			return err
		}
	}
	w.schedule()
	return nil
}

// deliverRequests passes on drops and close requests, and reports whether
// there was one of those or a call of Wake.
func (w *window) deliverRequests() bool {
	happened := w.ui.host.woken.Swap(false)
	if drop := ebiten.DroppedFiles(); drop != nil {
		paths, err := droppedPaths(drop)
		if err != nil {
			w.ui.errors.report(fmt.Errorf("reading dropped files: %w", err))
		}
		if len(paths) > 0 {
			w.ui.app.Drop(paths)
		}
		happened = true
	}
	if ebiten.IsWindowBeingClosed() {
		w.ui.app.CloseRequested()
		happened = true
	}
	return happened
}

func (w *window) frame() error {
	now := time.Now()
	if err := w.ui.frame(w.size, now.Sub(w.pacer.lastFrame)); err != nil {
		return err
	}
	w.pacer.built(now, w.ui.io.WantTextInput() && w.input.focused)
	switch w.ui.status {
	case Finished:
		return ebiten.Termination
	case Animating:
		w.pacer.stir(now)
	}
	data := imgui.CurrentDrawData()
	picture := fingerprint(data)
	newImage := w.renderer.serveImage(w.ui.host.image)
	if serveTextures(data, &w.renderer) || newImage || picture != w.picture {
		w.picture, w.shownOn = picture, nil
	}
	w.decorate()
	return nil
}

// decorate brings the title and the pointer's shape up to date.
func (w *window) decorate() {
	if title := w.ui.host.title; title != w.title {
		w.title = title
		ebiten.SetWindowTitle(title)
	}
	if cursor := imgui.CurrentMouseCursor(); cursor != w.cursor {
		w.cursor = cursor
		mode := ebiten.CursorModeVisible
		if cursor == imgui.MouseCursorNone {
			mode = ebiten.CursorModeHidden
		}
		ebiten.SetCursorMode(mode)
		ebiten.SetCursorShape(cursorShapes[cursor])
	}
}

// schedule chooses between turning at the display's rate and sleeping.
//
//nolint:staticcheck // The deprecated FPS mode is Ebitengine's only way to block on events; its successor polls.
func (w *window) schedule() {
	if w.pacer.awake() {
		ebiten.SetFPSMode(ebiten.FPSModeVsyncOn)
		return
	}
	ebiten.SetFPSMode(ebiten.FPSModeVsyncOffMinimum)
	if w.pacer.caret {
		w.alarm.Reset(time.Until(w.pacer.lastFrame.Add(caretInterval)))
	}
}

func interruptSleep() {
	ebiten.ScheduleFrame() //nolint:staticcheck // It goes with the FPS mode in schedule.
}

// Draw implements ebiten.Game. A resize brings a new, empty screen.
func (w *window) Draw(screen *ebiten.Image) {
	if screen != w.shownOn && !w.pacer.lastFrame.IsZero() {
		w.renderer.draw(screen, imgui.CurrentDrawData())
		w.shownOn = screen
	}
}
