//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import (
	"fmt"
	"os"
	"strconv"

	"github.com/AllenDang/cimgui-go/imgui"
)

// App is what a window shows. Its methods are called one at a time, with the
// ImGui context current. Only Frame may submit widgets.
type App interface {
	// Start is called once, before the other methods. It is the place to keep
	// the host and to call [Host.LoadLayout].
	Start(host *Host)
	// Style adjusts ImGui's dark style, in unscaled units. It is called on a
	// fresh style before the first frame and whenever [Host.Scale] changes.
	Style(style *imgui.Style)
	// Frame submits one frame's widgets.
	Frame() Status
	// Drop receives the absolute paths of what was dropped on the window.
	Drop(paths []string)
	// CloseRequested says that the user tried to close the window. It stays
	// open until Frame returns [Finished], so the App is free to ask first.
	CloseRequested()
}

// Status is what an [App] wants after a frame.
type Status int

const (
	// Idle needs no frame until there is input or a call of [Host.Wake].
	Idle Status = iota
	// Animating needs the next frame as soon as the display can show it.
	Animating
	// Finished closes the window. Frame is not called again.
	Finished
)

// Options describes a window. The zero value works.
type Options struct {
	// Title is the window's first title.
	Title string
	// Width and Height are the first size, in unscaled units: 1280 by 800 if zero.
	Width, Height int
	// MinWidth and MinHeight limit resizing, in unscaled units.
	MinWidth, MinHeight int
	// Scale, if not zero, overrides both HITSTOP_SCALE and the display's scale.
	Scale float32
	// OnError is told, once each, of the ImGui errors that were recovered from.
	// It must not call ImGui. If it is nil, a window prints them to standard error.
	OnError func(err error)
}

const (
	scaleVariable      = "HITSTOP_SCALE"
	minScale, maxScale = 0.5, 8.0
)

func (o Options) size() (width, height int) {
	if o.Width <= 0 || o.Height <= 0 {
		return 1280, 800
	}
	return o.Width, o.Height
}

// forcedScale returns the scale that the program or the user chose, or 0 for the display's.
func (o Options) forcedScale() (float32, error) {
	text := os.Getenv(scaleVariable)
	if o.Scale != 0 || text == "" {
		return o.Scale, nil
	}
	if scale, err := strconv.ParseFloat(text, 32); err == nil && scale >= minScale && scale <= maxScale {
		return float32(scale), nil
	}
	return 0, fmt.Errorf("%s is %q: want a number from %g to %g", scaleVariable, text, minScale, maxScale)
}
