//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
)

const (
	// maxStep caps ImGui's time step after a sleep. It exceeds the time of a
	// double click, so that two distant clicks never make one.
	maxStep = 500 * time.Millisecond
	// layoutDelay is shorter than lingerTime, so that a changed layout is
	// reported before the window sleeps.
	layoutDelay = 500 * time.Millisecond
	// maxTextureSize is a size that every supported graphics driver accepts.
	maxTextureSize = 4096
)

// current is the context in use. ImGui keeps its own in a global too.
var current atomic.Pointer[uiContext]

// uiContext is the part that a window and a Headless share: an ImGui context
// and the App that draws in it.
type uiContext struct {
	app    App
	host   *Host
	imgui  *imgui.Context
	io     *imgui.IO
	errors errorLog
	status Status
}

// platform is what differs between a window and a Headless.
type platform struct {
	scale     float32
	clipboard *clipboard
	fallbacks []string
	interrupt func()
}

func newContext(options Options, app App, p platform) (*uiContext, error) {
	c := &uiContext{
		app:    app,
		host:   &Host{scale: p.scale, title: options.Title, clipboard: p.clipboard, interrupt: p.interrupt},
		errors: errorLog{notify: options.OnError},
	}
	if !current.CompareAndSwap(nil, c) {
		return nil, errors.New("an ImGui context is already in use")
	}
	c.imgui = imgui.CreateContext()
	c.io = imgui.CurrentIO()
	p.clipboard.wake = c.host.Wake
	c.configure(p.clipboard)
	c.routeErrors()
	c.host.fonts = loadFonts(c.io.Fonts(), p.fallbacks)
	app.Start(c.host)
	c.restyle()
	return c, nil
}

func (c *uiContext) configure(board *clipboard) {
	// The setters cannot pass the null pointer that switches these files off.
	c.io.CData.IniFilename = nil
	c.io.CData.LogFilename = nil
	c.io.SetIniSavingRate(float32(layoutDelay.Seconds()))
	c.io.SetConfigFlags(imgui.ConfigFlagsDockingEnable)
	c.io.SetBackendFlags(imgui.BackendFlagsHasMouseCursors |
		imgui.BackendFlagsRendererHasVtxOffset | imgui.BackendFlagsRendererHasTextures)

	platformIO := imgui.CurrentPlatformIO()
	platformIO.SetClipboardHandler(board)
	platformIO.SetRendererTextureMaxWidth(maxTextureSize)
	platformIO.SetRendererTextureMaxHeight(maxTextureSize)
}

func (c *uiContext) close() {
	if current.Load() == c {
		imgui.DestroyContextV(c.imgui)
		current.Store(nil)
	}
}

// setScale reports whether the scale changed.
func (c *uiContext) setScale(scale float32) bool {
	if scale == c.host.scale {
		return false
	}
	c.host.scale = scale
	c.restyle()
	return true
}

// restyle starts from a fresh style because ScaleAllSizes rounds, and so cannot be undone.
func (c *uiContext) restyle() {
	fresh := imgui.NewStyle()
	defer fresh.Destroy()
	style := imgui.CurrentStyle()
	*style.CData = *fresh.CData
	style.SetFontSizeBase(FontSize)
	c.app.Style(style)
	style.ScaleAllSizes(c.host.scale)
	style.SetFontScaleDpi(c.host.scale)
	// Below scale 1 these round down to 0, which ImGui refuses.
	style.SetWindowBorderHoverPadding(max(style.WindowBorderHoverPadding(), 1))
	least := style.WindowMinSize()
	style.SetWindowMinSize(imgui.Vec2{X: max(least.X, 1), Y: max(least.Y, 1)})
}

// frame builds one frame, whose draw data lasts until the next. After an error
// the context is of no further use.
func (c *uiContext) frame(size imgui.Vec2, elapsed time.Duration) error {
	c.host.elapsed = 0
	if c.status == Animating {
		c.host.elapsed = elapsed
	}
	c.io.SetDisplaySize(size)
	c.io.SetDeltaTime(float32(min(max(elapsed, time.Microsecond), maxStep).Seconds()))
	return catchAssertion(func() {
		imgui.NewFrame()
		if err := catchAssertion(func() { c.status = c.app.Frame() }); err != nil {
			c.errors.report(err)
		}
		imgui.Render()
	})
}

// inputQueued reports whether ImGui has kept events back for a later frame.
func (c *uiContext) inputQueued() bool {
	return c.imgui.CData.InputEventsQueue.Size > 0
}
