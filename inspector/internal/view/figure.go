package view

import (
	"image/color"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
)

// A figure is all that lies within a radius of a core, on the screen. The core goes clockwise, and must be convex to be filled.
type figure struct {
	core   []vec
	radius float64
}

// figureAt puts an outline that is relative to a point of the world on the screen. It is valid until the next call.
func (p *painter) figureAt(at vec, outline []vec, radius float64) figure {
	origin := p.camera.ToScreen(at)
	p.core = p.core[:0]
	for _, corner := range outline {
		p.core = append(p.core, origin.Add(p.camera.toPixels(corner)))
	}
	return clockwise(p.core, radius*p.camera.Zoom)
}

// clockwise makes a figure of some pixels, in place.
func clockwise(core []vec, radius float64) figure {
	core = slices.Compact(core)
	if len(core) > 1 && core[0] == core[len(core)-1] {
		core = core[:len(core)-1]
	}
	area := 0.0
	for i := 2; i < len(core); i++ {
		area += core[i-1].Sub(core[0]).Cross(core[i].Sub(core[0]))
	}
	if area < 0 {
		slices.Reverse(core)
	}
	return figure{core, radius}
}

func (f figure) grown(margin float64) figure { return figure{f.core, f.radius + margin} }

func (f figure) bounds() plane.Bounds { return plane.Around(f.core...).Grown(f.radius) }

// isBox reports whether the figure looks like its own bounds.
func (f figure) isBox() bool {
	const sharp = 1.5 // the radius, in pixels, of a corner that does not look round
	c := f.core
	return len(c) == 4 && f.radius < sharp && (c[0].Y == c[1].Y && c[1].X == c[2].X && c[2].Y == c[3].Y && c[3].X == c[0].X ||
		c[0].X == c[1].X && c[1].Y == c[2].Y && c[2].X == c[3].X && c[3].Y == c[0].Y)
}

// isDisc reports whether the figure is a circle that is small enough to leave to the renderer.
func (f figure) isDisc() bool {
	const largest = 300
	return len(f.core) == 1 && f.radius <= largest
}

// outline returns a polygon that looks like the figure within the view. It is valid until the next call.
func (p *pen) outline(f figure) []vec {
	if f.radius == 0 {
		return f.core
	}
	p.path = p.path[:0]
	for i, corner := range f.core {
		in := f.core[(i+len(f.core)-1)%len(f.core)].Sub(corner).Unit().Perp()
		out := corner.Sub(f.core[(i+1)%len(f.core)]).Unit().Perp()
		if len(f.core) == 1 {
			in, out = xy(1, 0), xy(-1, 0)
			p.arc(corner, f.radius, out, out.Perp(), in)
		}
		switch {
		case len(f.core) <= 2:
			p.arc(corner, f.radius, in, in.Perp(), out)
		case in.Cross(out) >= 0:
			p.arc(corner, f.radius, in, out)
		default:
			const longestMitre = 4
			p.path = append(p.path, corner.Add(in.Add(out).Scale(f.radius/max(1+in.Dot(out), 1.0/longestMitre))))
		}
	}
	p.path = slices.Compact(p.path)
	if last := len(p.path) - 1; last > 0 && p.path[0] == p.path[last] {
		return p.path[:last]
	}
	return p.path
}

// arc adds the rim that runs through some unit directions.
func (p *pen) arc(center vec, radius float64, directions ...vec) {
	p.path = append(p.path, center.Add(directions[0].Scale(radius)))
	for i := 1; i < len(directions); i++ {
		p.bend(center, radius, directions[i-1], directions[i])
	}
}

// bend halves an arc until it looks round, but only where it is in view.
func (p *pen) bend(center vec, radius float64, from, to vec) {
	const flat = 0.1 // in pixels
	chord, end := to.Sub(from), center.Add(to.Scale(radius))
	bulge, middle := radius*chord.Dot(chord)/7, from.Add(to).Unit()
	if bulge > flat && !from.IsZero() && !to.IsZero() && !middle.IsZero() && plane.Around(center.Add(from.Scale(radius)), end).Grown(2*bulge).Touches(p.clip) {
		p.bend(center, radius, from, middle)
		p.bend(center, radius, middle, to)
		return
	}
	p.path = append(p.path, end)
}

func (p *pen) fillFigure(f figure, c color.NRGBA) {
	switch {
	case c.A == 0:
	case f.isBox():
		p.quad(f.bounds(), c)
	case f.isDisc():
		p.circle(f.core[0], f.radius, c, 0)
	default:
		p.polygon(c, p.outline(f)...)
	}
}

func (p *pen) strokeFigure(f figure, line stroke) {
	switch {
	case line.width == 0:
	case line.dash == 0 && f.isBox():
		p.frame(f.bounds(), line.color, line.width)
	case line.dash == 0 && f.isDisc():
		p.circle(f.core[0], f.radius, line.color, line.width)
	case f.isBox():
		corners := snapped(f.bounds()).Grown(-p.px(line.width) / 2).Corners()
		p.loop(line, corners[:])
	default:
		p.loop(line, p.outline(f))
	}
}

// hatch rules a figure with diagonals. Figures that share an origin share their lines.
func (p *pen) hatch(f figure, origin vec, line stroke) {
	spacing := p.px(10)
	polygon := p.clipper.toBounds(p.outline(f), p.clip)
	box := plane.Around(polygon...)
	phase := math.Mod(origin.X+origin.Y, spacing)
	first := math.Ceil((box.Min.X+box.Min.Y-phase)/spacing)*spacing + phase
	for sum := first; sum < box.Max.X+box.Max.Y; sum += spacing {
		var ends [2]vec
		found := 0
		for i, a := range polygon {
			b := polygon[(i+1)%len(polygon)]
			if sideA, sideB := a.X+a.Y-sum, b.X+b.Y-sum; (sideA < 0) != (sideB < 0) && found < len(ends) {
				ends[found] = a.Lerp(b, sideA/(sideA-sideB))
				found++
			}
		}
		p.line(line, ends[:found]...)
	}
}

// strokeShape outlines a shape at some pixels from it. A chain has no outside, and is stroked along its length.
func (p *painter) strokeShape(at vec, shape *world.Shape, margin float64, line stroke) {
	if !shape.Chain {
		p.strokeFigure(p.figureAt(at, shape.Outline, shape.Radius).grown(margin), line)
		return
	}
	p.core = p.core[:0]
	for _, corner := range shape.Outline {
		p.core = append(p.core, p.camera.ToScreen(at).Add(p.camera.toPixels(corner)))
	}
	p.line(line, p.core...)
}

// strokeBody outlines a body, with room to see the line round one that is tiny. A tile map gets only its bounds.
func (p *painter) strokeBody(b *world.Body, margin float64, line stroke) {
	if !world.InWorld(b.Position) {
		return
	}
	box := p.camera.boundsToScreen(b.Area())
	margin = max(margin, p.px(3)+margin-box.LongerSide()/2)
	if b.Collider == nil || b.Tiles != nil {
		corners := box.Grown(margin).Corners()
		p.strokeFigure(figure{core: corners[:]}, line)
		return
	}
	for _, shape := range b.Shapes {
		p.strokeShape(b.Position, shape, margin, line)
	}
}

func (p *painter) fillCollider(at vec, c *world.Collider, fill color.NRGBA) {
	for i := 0; c != nil && i < len(c.Parts); i++ {
		if part := &c.Parts[i]; part.Bounds.Moved(at).Touches(p.area) {
			p.fillFigure(p.figureAt(at, part.Points, part.Radius), fill)
		}
	}
}
