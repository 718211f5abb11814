package view

import (
	"image/color"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/internal/plane"
)

// A pen adds to a list, clipping in float64 so that what is huge or far away costs nothing.
type pen struct {
	list *List
	// screen is the view, and clip reaches far enough beyond it to hide cut edges.
	screen, clip plane.Bounds
	scale        float64
	clipper      clipper
	run, path    []vec
}

// A stroke is a kind of line. Its lengths are before the display's scale.
type stroke struct {
	color color.NRGBA
	width float64
	// dash is the length of each dash and gap, or zero for a solid line.
	dash, gap float64
}

func solid(c color.NRGBA, width float64) stroke { return stroke{color: c, width: width} }

// px scales a length for the display.
func (p *pen) px(length float64) float64 { return length * p.scale }

// snapped rounds a rectangle to whole pixels, and keeps at least one.
func snapped(b plane.Bounds) plane.Bounds {
	low := xy(math.Round(b.Min.X), math.Round(b.Min.Y))
	return rect(low, xy(max(math.Round(b.Max.X), low.X+1), max(math.Round(b.Max.Y), low.Y+1)))
}

func (p *pen) quad(b plane.Bounds, c color.NRGBA) {
	b = b.Within(p.clip)
	if b.Exists() {
		b = snapped(b)
		p.list.addQuad(Quad{point(b.Min), point(b.Max), c})
	}
}

// frame strokes the inside of a rectangle's edge with crisp quads.
func (p *pen) frame(b plane.Bounds, c color.NRGBA, width float64) {
	b = snapped(b.Within(p.clip))
	in := b.Grown(-max(1, math.Round(p.px(width))))
	if in.Min.X >= in.Max.X || in.Min.Y >= in.Max.Y {
		p.quad(b, c)
		return
	}
	p.quad(rect(b.Min, xy(b.Max.X, in.Min.Y)), c)
	p.quad(rect(xy(b.Min.X, in.Max.Y), b.Max), c)
	p.quad(rect(xy(b.Min.X, in.Min.Y), xy(in.Min.X, in.Max.Y)), c)
	p.quad(rect(xy(in.Max.X, in.Min.Y), xy(b.Max.X, in.Max.Y)), c)
}

// polygon fills convex points that go clockwise.
func (p *pen) polygon(c color.NRGBA, points ...vec) {
	if inside := p.clipper.toBounds(points, p.clip); len(inside) >= 3 {
		p.list.addPath(Item{Kind: Polygon, Color: c}, inside)
	}
}

// panel fills a rectangle with rounded corners.
func (p *pen) panel(b plane.Bounds, c color.NRGBA) {
	r := min(p.px(4), b.Size().Y/2)
	p.path = p.path[:0]
	from := xy(-r, 0)
	for _, corner := range b.Grown(-r).Corners() {
		to := from.Perp()
		p.path = append(p.path, corner.Add(from), corner.Add(from.Add(to).Scale(math.Sqrt2/2)), corner.Add(to))
		from = to
	}
	p.polygon(c, p.path...)
}

// circle fills, or with a width strokes, a circle of modest radius.
func (p *pen) circle(center vec, radius float64, c color.NRGBA, width float64) {
	if spot(center).Grown(radius).Touches(p.clip) {
		p.list.Items = append(p.list.Items, Item{Kind: Circle, Color: c, At: point(center), Radius: float32(radius), Width: float32(p.px(width))})
	}
}

func (p *pen) text(at vec, size float64, c color.NRGBA, s string) {
	at = xy(math.Round(at.X), math.Round(at.Y))
	p.list.Items = append(p.list.Items, Item{Kind: Text, Color: c, At: point(at), Size: float32(size), Text: s})
}

func (p *pen) line(s stroke, points ...vec) { p.trace(s, points, false) }

func (p *pen) loop(s stroke, points []vec) { p.trace(s, points, true) }

func (p *pen) trace(s stroke, points []vec, closed bool) {
	if len(points) < 2 {
		return
	}
	if s.dash == 0 && !slices.ContainsFunc(points, func(v vec) bool { return !p.clip.Holds(spot(v)) }) {
		p.list.addPath(Item{Kind: Polyline, Color: s.color, Width: float32(p.px(s.width)), Closed: closed}, points)
		return
	}
	travelled := 0.0
	for i := 1; i < len(points) || closed && i == len(points); i++ {
		from := points[i-1]
		direction, length, ok := polar(points[i%len(points)].Sub(from))
		if !ok {
			continue
		}
		if enter, leave, ok := p.clip.Crossing(from, direction, length); ok {
			start := p.clip.Nearest(from.Add(direction.Scale(enter)))
			p.stretch(s, start, direction, min(leave-enter, 2*p.clip.LongerSide()), travelled+enter)
		}
		travelled += length
	}
	p.lift(s)
}

// stretch draws a visible piece of a line, which begins so far along the dash pattern.
func (p *pen) stretch(s stroke, from, direction vec, length, along float64) {
	at := func(distance float64) vec {
		return p.clip.Nearest(from.Add(direction.Scale(clamp(distance, 0, length))))
	}
	if s.dash == 0 {
		p.extend(s, from, at(length))
		return
	}
	dash, period := p.px(s.dash), p.px(s.dash+s.gap)
	for start := -math.Mod(along, period); start < length; start += period {
		if start+dash > 0 {
			p.extend(s, at(start), at(start+dash))
		}
	}
}

// extend adds a segment to the run of joined segments, or starts a new run with it.
func (p *pen) extend(s stroke, from, to vec) {
	if n := len(p.run); n == 0 || p.run[n-1].Sub(from).Len() > 0.01 {
		p.lift(s)
		p.run = append(p.run, from)
	}
	p.run = append(p.run, to)
}

func (p *pen) lift(s stroke) {
	if len(p.run) > 1 {
		p.list.addPath(Item{Kind: Polyline, Color: s.color, Width: float32(p.px(s.width))}, p.run)
	}
	p.run = p.run[:0]
}

// A clipper intersects convex polygons that go clockwise. A result is valid until the next call.
type clipper struct{ kept, spare []vec }

func (c *clipper) toBounds(points []vec, b plane.Bounds) []vec {
	corners := b.Corners()
	inside := c.intersect(points, corners[:])
	for i, p := range inside {
		inside[i] = b.Nearest(p) // a cut between far points is rounded coarsely
	}
	return inside
}

func (c *clipper) intersect(points, window []vec) []vec {
	c.kept = append(c.kept[:0], points...)
	for i, corner := range window {
		edge := window[(i+1)%len(window)].Sub(corner)
		c.kept, c.spare = c.spare[:0], c.kept
		for j, p := range c.spare {
			q := c.spare[(j+1)%len(c.spare)]
			sideP, sideQ := edge.Cross(p.Sub(corner)), edge.Cross(q.Sub(corner))
			if sideP >= 0 {
				c.kept = append(c.kept, p)
			}
			if sideP > 0 && sideQ < 0 || sideP < 0 && sideQ > 0 {
				c.kept = append(c.kept, p.Lerp(q, sideP/(sideP-sideQ)))
			}
		}
	}
	return c.kept
}
