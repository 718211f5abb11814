//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import (
	"cmp"
	"errors"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
)

// HeadlessStep is the time that passes in each frame of a [Headless].
const HeadlessStep = time.Second / 60

// Headless runs an [App] with no display, on a clock of its own. It uses
// neither the system's clipboard and fonts nor HITSTOP_SCALE, and Ctrl is the
// shortcut key everywhere, so a test does the same on every machine.
//
// Each method that gives input builds frames until the App has seen all of it.
// For anything else, add events to imgui.CurrentIO and call Settle.
type Headless struct {
	ui     *uiContext
	size   imgui.Vec2
	broken error
}

// NewHeadless starts app, but builds no frame. It fails while another Headless
// is open, so tests that use one cannot be parallel.
func NewHeadless(options Options, app App) (*Headless, error) {
	scale := cmp.Or(options.Scale, 1)
	ui, err := newContext(options, app, platform{scale: scale, clipboard: &clipboard{}, interrupt: func() {}})
	if err != nil {
		return nil, err
	}
	ui.io.SetConfigMacOSXBehaviors(false)
	width, height := options.size()
	return &Headless{ui: ui, size: imgui.Vec2{X: float32(width), Y: float32(height)}.Mul(scale)}, nil
}

// Close frees the context, and returns [Headless.Err].
func (h *Headless) Close() error {
	h.ui.close()
	return h.Err()
}

// Err returns every misuse of ImGui so far, or nil.
func (h *Headless) Err() error { return errors.Join(h.ui.errors.err(), h.broken) }

// Title returns the title that a window would have.
func (h *Headless) Title() string { return h.ui.host.title }

// Frame builds one frame, unless the App has finished or ImGui has failed for
// good, and returns the App's status.
func (h *Headless) Frame() Status {
	if h.ui.status == Finished {
		return Finished
	}
	h.ui.host.woken.Store(false)
	h.broken = h.ui.frame(h.size, HeadlessStep)
	if h.broken != nil {
		h.ui.status = Finished
		return Finished
	}
	serveTextures(imgui.CurrentDrawData(), noTextures{})
	return h.ui.status
}

// Settle builds frames until all input is consumed and its effects are laid out.
func (h *Headless) Settle() Status {
	for h.ui.inputQueued() && h.ui.status != Finished {
		h.Frame()
	}
	return h.Wait(settleFrames * HeadlessStep)
}

// Wait builds the frames that fit in a span of the App's time.
func (h *Headless) Wait(span time.Duration) Status {
	for range span / HeadlessStep {
		h.Frame()
	}
	return h.ui.status
}

// Resize sets the size in pixels and the scale, as a move to another display would.
func (h *Headless) Resize(size imgui.Vec2, scale float32) {
	h.size = size
	h.ui.setScale(scale)
	h.Settle()
}

// Move puts the pointer on a pixel.
func (h *Headless) Move(to imgui.Vec2) {
	h.ui.io.AddMousePosEvent(to.X, to.Y)
	h.Settle()
}

// Button presses or releases a mouse button.
func (h *Headless) Button(button imgui.MouseButton, down bool) {
	h.ui.io.AddMouseButtonEvent(int32(button), down)
	h.Settle()
}

// Click clicks the left button. Two in a row at one place make a double click.
func (h *Headless) Click(at imgui.Vec2) {
	h.Move(at)
	h.Button(imgui.MouseButtonLeft, true)
	h.Button(imgui.MouseButtonLeft, false)
}

// Drag moves the pointer with a button held.
func (h *Headless) Drag(button imgui.MouseButton, from, to imgui.Vec2) {
	h.Move(from)
	h.Button(button, true)
	h.Move(to)
	h.Button(button, false)
}

// Scroll turns the wheel by some notches; positive is up.
func (h *Headless) Scroll(notches float32) {
	h.ui.io.AddMouseWheelEvent(0, notches)
	h.Settle()
}

// Key taps a key with any modifiers, such as imgui.ModCtrl|imgui.KeyS.
func (h *Headless) Key(chord imgui.Key) {
	h.sendChord(chord, true)
	h.Frame()
	h.Hold(chord, false)
}

// Hold presses or releases a key with any modifiers.
func (h *Headless) Hold(chord imgui.Key, down bool) {
	h.sendChord(chord, down)
	h.Settle()
}

func (h *Headless) sendChord(chord imgui.Key, down bool) {
	for _, modifier := range modifiers {
		if chord&modifier.name != 0 {
			h.ui.io.AddKeyEvent(modifier.name, down)
		}
	}
	h.ui.io.AddKeyEvent(chord&^imgui.ModMask, down)
}

// Type enters text, without the key presses that would come with it.
func (h *Headless) Type(text string) {
	h.ui.io.AddInputCharactersUTF8(text)
	h.Settle()
}

// Drop drops files on the App.
func (h *Headless) Drop(paths ...string) {
	h.ui.app.Drop(paths)
	h.Settle()
}

// RequestClose acts as the window's close button, and returns the App's status.
func (h *Headless) RequestClose() Status {
	h.ui.app.CloseRequested()
	return h.Settle()
}

// noTextures is the store for frames that are never drawn.
type noTextures struct{}

func (noTextures) create(imgui.TextureID, imgui.TextureData) {}
func (noTextures) update(imgui.TextureID, imgui.TextureData) {}
func (noTextures) destroy(imgui.TextureID)                   {}
