package view

import (
	"image"
	"image/color"
)

// A Point is in pixels from the view's top-left corner. A pixel's centre is at .5.
type Point struct{ X, Y float32 }

// A Quad is an upright filled rectangle on whole pixels.
type Quad struct {
	Min, Max Point
	Color    color.NRGBA
}

// A Kind says which fields of an Item count.
type Kind uint8

// The kinds. All but Quads use Color.
const (
	// Quads fills each of Quads, with no smoothing.
	Quads Kind = iota
	// Polygon fills Points, which are convex and go clockwise on the screen.
	Polygon
	// Polyline strokes Points with Width, back to the first if Closed.
	Polyline
	// Circle is at At with Radius: stroked with Width, or filled if that is zero.
	Circle
	// Text is one line, with its top-left corner at At, and Size from ascender to descender.
	Text
	// Image stretches the list's image between two Points, as opaque as its Color.
	Image
)

// An Item is one thing to draw.
type Item struct {
	Kind                Kind
	Closed              bool
	Color               color.NRGBA
	At                  Point
	Width, Radius, Size float32
	Points              []Point
	Quads               []Quad
	// Text is printable, and is no format string.
	Text string
}

// A List is a picture, from the back to the front, beginning with its background.
// Nothing in it lies more than a few hundred pixels outside the view, to which
// the renderer must clip. Drawing into a list again reuses its memory.
type List struct {
	Items []Item
	// Image is for the one item of that kind, which shows the part between two corners, given from 0 to 1. It never changes.
	Image     *image.RGBA
	ImagePart [2]Point

	points []Point
	quads  []Quad
}

func (l *List) reset() { l.Items, l.points, l.quads = l.Items[:0], l.points[:0], l.quads[:0] }

func point(v vec) Point { return Point{float32(v.X), float32(v.Y)} }

// addQuad extends the last batch if it can.
func (l *List) addQuad(q Quad) {
	if n := len(l.Items); n == 0 || l.Items[n-1].Kind != Quads {
		l.Items = append(l.Items, Item{Kind: Quads})
	}
	batch := &l.Items[len(l.Items)-1]
	l.quads = append(l.quads, q)
	batch.Quads = l.quads[len(l.quads)-len(batch.Quads)-1:]
}

func (l *List) addPath(item Item, path []vec) {
	start := len(l.points)
	for _, p := range path {
		l.points = append(l.points, point(p))
	}
	item.Points = l.points[start:]
	l.Items = append(l.Items, item)
}
