package view

import (
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
)

const (
	minZoom, maxZoom = 1e-13, 1e7
	// maxSide bounds the memory that goes with the size of a view.
	maxSide = 1 << 14
)

// A Camera maps the world to pixels, which count from the view's top-left corner.
type Camera struct {
	Center plane.Vec
	// Zoom is in pixels per unit.
	Zoom          float64
	Width, Height float64
	// YUp shows greater y higher up.
	YUp bool
}

// facing turns a vector of the world to the way that it points on the screen, and back.
func (c Camera) facing(v vec) vec {
	if c.YUp {
		v.Y = -v.Y
	}
	return v
}

func (c Camera) toPixels(v vec) vec { return c.facing(v).Scale(c.Zoom) }

// ToUnits returns the vector of the world that spans some pixels.
func (c Camera) ToUnits(pixels plane.Vec) plane.Vec { return c.facing(pixels).Scale(1 / c.Zoom) }

// ToScreen returns the pixel at which a point of the world is shown.
func (c Camera) ToScreen(p plane.Vec) plane.Vec {
	return c.toPixels(p.Sub(c.Center)).Add(xy(c.Width/2, c.Height/2))
}

// ToWorld is the inverse of ToScreen.
func (c Camera) ToWorld(pixel plane.Vec) plane.Vec {
	return c.ToUnits(pixel.Sub(xy(c.Width/2, c.Height/2))).Add(c.Center)
}

// Visible returns the part of the world that is in view.
func (c Camera) Visible() plane.Bounds {
	return plane.Around(c.ToWorld(vec{}), c.ToWorld(xy(c.Width, c.Height)))
}

// Pan drags the world by some pixels.
func (c *Camera) Pan(pixels plane.Vec) {
	*c = c.sound()
	c.Center = c.Center.Sub(c.ToUnits(pixels))
}

// ZoomAt multiplies the zoom, and keeps what is under the pixel there.
func (c *Camera) ZoomAt(pixel plane.Vec, factor float64) {
	*c = c.sound()
	if !(factor > 0) || !pixel.Finite() {
		return
	}
	held := c.ToWorld(pixel)
	c.Zoom = c.allowed(c.Zoom * factor)
	c.Center = c.Center.Add(held.Sub(c.ToWorld(pixel)))
}

// Fit shows all of b, with a margin in pixels. For a mere point it keeps the zoom.
func (c *Camera) Fit(b plane.Bounds, margin float64) {
	*c = c.sound()
	if !b.Exists() || !world.InWorld(b.Min) || !world.InWorld(b.Max) {
		return
	}
	c.Center = b.Center()
	room := xy(max(c.Width-2*margin, c.Width/2), max(c.Height-2*margin, c.Height/2))
	if zoom := min(room.X/b.Size().X, room.Y/b.Size().Y); zoom > 0 && !math.IsInf(zoom, 0) {
		c.Zoom = c.allowed(zoom)
	}
}

// allowed stops the zoom before a pixel gets finer than float64 is at the centre.
func (c Camera) allowed(zoom float64) float64 {
	far := max(math.Abs(c.Center.X), math.Abs(c.Center.Y))
	return clamp(zoom, minZoom, min(maxZoom, world.Limit/far))
}

// sound replaces whatever would make the mapping meaningless.
func (c Camera) sound() Camera {
	if !c.Center.Finite() {
		c.Center = vec{}
	}
	c.Center = spot(vec{}).Grown(world.Limit).Nearest(c.Center)
	if !(c.Zoom > 0) {
		c.Zoom = 1
	}
	c.Zoom = c.allowed(c.Zoom)
	if !(c.Width >= 1 && c.Height >= 1) {
		c.Width, c.Height = 1, 1
	}
	c.Width, c.Height = min(c.Width, maxSide), min(c.Height, maxSide)
	return c
}

func (c Camera) boundsToScreen(b plane.Bounds) plane.Bounds {
	return plane.Around(c.ToScreen(b.Min), c.ToScreen(b.Max))
}

// Frame is Fit into the part of the view that the title, the controls and the legend leave free.
func (c *Camera) Frame(b plane.Bounds, options Options) {
	*c = c.sound()
	scale := options.displayScale()
	top, bottom := inset*scale, inset*scale
	if options.Title != "" {
		top += 28 * scale
	}
	top = max(top, options.Controls.Y)
	if options.Legend {
		bottom += 68 * scale
	}
	if !b.Exists() || top+bottom > c.Height/2 {
		c.Fit(b, inset*scale)
		return
	}
	free := *c
	free.Height -= top + bottom
	free.Width -= 2 * inset * scale
	free.Fit(b, 0)
	c.Zoom, c.Center = free.Zoom, free.Center.Add(free.ToUnits(xy(0, (bottom-top)/2)))
}
