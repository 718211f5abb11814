//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import (
	"image"
	"sync/atomic"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
)

// Host is an [App]'s handle on its window. Apart from Wake, its methods are
// for use within the App's own methods.
type Host struct {
	fonts   Fonts
	scale   float32
	title   string
	elapsed time.Duration
	image   *image.RGBA

	clipboard *clipboard
	woken     atomic.Bool
	interrupt func() // ends the event loop's sleep
}

// Wake asks for a frame. Any goroutine may call it at any time, and it does not block.
func (h *Host) Wake() {
	if !h.woken.Swap(true) {
		h.interrupt()
	}
}

// Scale returns the number of pixels to an unscaled unit.
func (h *Host) Scale() float32 { return h.scale }

// Fonts returns the loaded fonts.
func (h *Host) Fonts() Fonts { return h.fonts }

// SetTitle sets the window's title. It is cheap enough to call on every frame.
func (h *Host) SetTitle(title string) { h.title = title }

// Elapsed returns the time since the last frame if that was [Animating], and
// otherwise 0. Unlike ImGui's DeltaTime it leaves out time spent asleep, so
// playback does not jump when it starts.
func (h *Host) Elapsed() time.Duration { return h.elapsed }

// LoadLayout restores what [Host.Layout] returned. Call it from [App.Start].
func (h *Host) LoadLayout(layout string) {
	if layout != "" {
		imgui.LoadIniSettingsFromMemory(layout)
	}
}

// Layout returns the arrangement of docks, windows and tables as text, and
// clears [Host.LayoutChanged].
func (h *Host) Layout() string {
	imgui.CurrentIO().SetWantSaveIniSettings(false)
	return imgui.SaveIniSettingsToMemory()
}

// LayoutChanged reports whether the layout is worth saving again. It lags a
// change by half a second, so also save before returning [Finished].
func (h *Host) LayoutChanged() bool { return imgui.CurrentIO().WantSaveIniSettings() }
