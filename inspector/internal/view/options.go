package view

import (
	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/why"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Overlays is a set of things to draw.
type Overlays uint16

// The overlays. AllOverlays describes them.
const (
	Grid Overlays = 1 << iota
	Colliders
	Labels
	Overlaps
	MTVs
	Knockbacks
	IgnoredKnockbacks
	Velocities
	Trails
	Contacts
	Rays
	Drawings
	Logs
	Pictures
	Sources
	Art
)

// Has reports whether any of the given overlays is in the set.
func (o Overlays) Has(some Overlays) bool { return o&some != 0 }

// An Overlay describes one switch.
type Overlay struct {
	Bit Overlays
	// Key is for flags and settings, Name for a menu, and Help is one line.
	Key, Name, Help string
	Default         bool
}

// AllOverlays lists the overlays in the order of a menu.
func AllOverlays() []Overlay {
	return []Overlay{
		{Grid, "grid", "Grid", "A grid in world units, with a scale bar", true},
		{Colliders, "colliders", "Colliders", "Each body's shapes; a sensor is dashed, and a one-way side has teeth", true},
		{Labels, "labels", "Labels", "Each entity's label; ~ marks one inferred from its components", true},
		{Overlaps, "overlaps", "Overlaps", "Where two colliders overlapped when this frame's contact was measured", true},
		{MTVs, "mtv", "MTV arrows", "The minimum translation vector: the shortest push that parts each pair, with its depth and each body's share", true},
		{Knockbacks, "knockback", "Knockback arrows", "Hits, and each knockback's speed, time left, and where it ends", true},
		{IgnoredKnockbacks, "ignored", "Ignored knockbacks", "Knockbacks that the game dropped this frame", true},
		{Velocities, "velocity", "Velocity", "How far each body's own velocity carries it in 0.1 s", true},
		{Trails, "trails", "Trails", "Where each body ended its last frames", true},
		{Contacts, "contacts", "Engine contacts", "The point and normal of each contact that the engine reported", true},
		{Rays, "rays", "Rays", "The game's casts, and what they hit", true},
		{Drawings, "draw", "The game's drawing", "Shapes, arrows and text from the game itself", true},
		{Logs, "log", "Log", "The lines that the game logged in this frame", true},
		{Pictures, "picture", "The game's picture", "What the player saw, dimmed, if it was recorded", true},
		{Sources, "source", "Source lines", "The line of code behind a move, a contact, a ray or a line of the log", true},
		{Art, "art", "Drawn bounds", "A faint outline round each body's opaque pixels, where that differs from its collider", true},
	}
}

// DefaultOverlays returns the overlays that start switched on.
func DefaultOverlays() (set Overlays) {
	for _, o := range AllOverlays() {
		if o.Default {
			set |= o.Bit
		}
	}
	return set
}

// Options says what to draw. Start from DefaultOptions, since zero is a real entity id.
type Options struct {
	Overlays Overlays
	// Selected and Hovered are entities, or value.None.
	Selected, Hovered value.ID
	// Scale is the display's scale. Zero means 1.
	Scale float64
	// MeasureText returns the width of a line of text whose height is size, both in pixels.
	// If it is nil, widths are estimated.
	MeasureText func(text string, size float64) float64
	// Ghost is another run, already updated, to draw dashed over this one.
	Ghost *Stage
	// Legs are the moves that explain a displacement, in order.
	Legs []Leg
	// Holds are the faces that explain a standstill, and Meeting what passed between two entities.
	Holds    []why.Hold
	Meeting  *why.Meeting
	Evidence *checks.Evidence
	Legend   bool
	// Playing keeps marks in the legend for a while after they have gone, so that it does not flicker.
	Playing bool
	// Coverage is painted if it is not empty.
	Coverage Coverage
	// Controls is the size in pixels of what the caller lays over the top-right corner. Text stays out of it.
	Controls plane.Vec
	// Lost is what to say when there are bodies, and none is in view.
	Lost string
	// Title and Subtitle, if any, go in the top-left corner.
	Title, Subtitle string
}

// DefaultOptions returns the default overlays and the legend, with nothing selected.
func DefaultOptions() Options {
	return Options{Overlays: DefaultOverlays(), Selected: value.None, Hovered: value.None, Legend: true}
}

// A Leg is one system's part in a move.
type Leg struct {
	Label, Source string
	From, By      plane.Vec
}

func (o *Options) displayScale() float64 {
	if o.Scale > 0 {
		return clamp(o.Scale, 0.5, 8)
	}
	return 1
}
