package view

import (
	"image/color"
	"math"

	"github.com/hitstop-go/hitstop/internal/roles"
)

// largestCircle is the radius in pixels above which only the arc in view is drawn.
const largestCircle = 300

// A shape is a circle, a box or a mere point, in the world or on the screen.
type shape struct {
	center, half     vec
	radius, rotation float64
}

// shapeOf fails for a body that is off the map. A collider that makes no sense leaves a point.
func shapeOf(b *roles.Body) (shape, bool) {
	s := shape{center: b.Center}
	switch {
	case b.Radius > 0 && b.Radius <= worldLimit:
		s.radius = b.Radius
	case b.Size.X > 0 && inWorld(b.Size) && b.Rotation*0 == 0:
		s.half, s.rotation = b.Size.Scale(0.5), b.Rotation
	}
	return s, inWorld(b.Center)
}

func (s shape) isPoint() bool { return s.radius == 0 && s.half.X == 0 }

func (s shape) isUpright() bool { return s.radius == 0 && s.rotation == 0 }

func (s shape) smallerSide() float64 { return 2 * max(s.radius, min(s.half.X, s.half.Y)) }

func (s shape) area() float64 { return math.Pi*s.radius*s.radius + 4*s.half.X*s.half.Y }

func (s shape) moved(by vec) shape {
	s.center = s.center.Add(by)
	return s
}

func (s shape) grown(margin float64) shape {
	if s.half.X > 0 {
		s.half = s.half.Add(xy(margin, margin))
	} else {
		s.radius += margin
	}
	return s
}

func (s shape) axis() vec {
	sin, cos := math.Sincos(s.rotation)
	return xy(cos, sin)
}

func (s shape) bounds() Bounds {
	if s.rotation == 0 {
		return around(s.center, s.half.Add(xy(s.radius, s.radius)))
	}
	axis := s.axis()
	cos, sin := math.Abs(axis.X), math.Abs(axis.Y)
	return around(s.center, xy(cos*s.half.X+sin*s.half.Y, sin*s.half.X+cos*s.half.Y))
}

// core returns an upright box that lies within the shape.
func (s shape) core() Bounds {
	if s.isUpright() {
		return s.bounds()
	}
	return around(s.center, xy(0.38, 0.32).Scale(s.smallerSide()))
}

// nearest returns the point of the shape that is closest to p.
func (s shape) nearest(p vec) vec {
	offset := p.Sub(s.center)
	if s.radius > 0 {
		return s.center.Add(offset.Scale(min(1, s.radius/offset.Len())))
	}
	axis := s.axis()
	local := around(vec{}, s.half).nearest(xy(offset.Dot(axis), cross(axis, offset)))
	return s.center.Add(axis.Scale(local.X)).Add(perp(axis).Scale(local.Y))
}

// appendCorners appends a box's corners, clockwise on the screen.
func (s shape) appendCorners(dst []vec) []vec {
	axis := s.axis()
	for _, c := range around(vec{}, s.half).corners() {
		dst = append(dst, s.center.Add(axis.Scale(c.X)).Add(perp(axis).Scale(c.Y)))
	}
	return dst
}

func (s shape) rim(angle float64) vec {
	sin, cos := math.Sincos(angle)
	return s.center.Add(xy(cos, sin).Scale(s.radius))
}

func (c Camera) shapeToScreen(s shape) shape {
	return shape{c.ToScreen(s.center), s.half.Scale(c.Zoom), s.radius * c.Zoom, s.rotation}
}

// outline returns a polygon that looks like the shape within the view. It is valid until the next call.
func (p *pen) outline(s shape) []vec {
	p.path = p.path[:0]
	if s.radius == 0 {
		p.path = s.appendCorners(p.path)
		return p.path
	}
	sides := int(clamp(6*math.Sqrt(s.radius), 12, 96))
	toView, viewRadius := p.clip.Center().Sub(s.center), p.clip.Size().Len()/2
	first, sweep := 0.0, 2*math.Pi*float64(sides-1)/float64(sides)
	if s.radius > largestCircle && toView.Len() > viewRadius {
		// A sector whose straight sides pass outside the view.
		sweep = 2 * math.Asin(viewRadius/toView.Len())
		first = math.Atan2(toView.Y, toView.X) - sweep/2
		p.path = append(p.path, s.center)
	}
	for i := range sides {
		p.path = append(p.path, s.rim(first+sweep*float64(i)/float64(sides-1)))
	}
	return p.path
}

func (p *pen) fillShape(s shape, c color.NRGBA) {
	switch {
	case s.isUpright():
		p.quad(s.bounds(), c)
	case s.radius > 0 && s.radius <= largestCircle:
		p.circle(s.center, s.radius, c, 0)
	default:
		p.polygon(c, p.outline(s)...)
	}
}

func (p *pen) strokeShape(s shape, line stroke) {
	switch {
	case line.dash == 0 && s.isUpright():
		p.frame(s.bounds(), line.color, line.width)
	case line.dash == 0 && s.radius > 0 && s.radius <= largestCircle:
		p.circle(s.center, s.radius, line.color, line.width)
	case s.isUpright():
		corners := snapped(s.bounds()).Grown(-p.px(line.width) / 2).corners()
		p.loop(line, corners[:])
	default:
		p.loop(line, p.outline(s))
	}
}

// hatch rules a shape with diagonals. Shapes that share an origin share their lines.
func (p *pen) hatch(s shape, origin vec, spacing float64, line stroke) {
	polygon := p.clipper.toBounds(p.outline(s), p.clip)
	box := boundsOfPoints(polygon)
	phase := math.Mod(origin.X+origin.Y, spacing)
	first := math.Ceil((box.Min.X+box.Min.Y-phase)/spacing)*spacing + phase
	for sum := first; sum < box.Max.X+box.Max.Y; sum += spacing {
		var ends [2]vec
		found := 0
		for i, a := range polygon {
			b := polygon[(i+1)%len(polygon)]
			if sideA, sideB := a.X+a.Y-sum, b.X+b.Y-sum; (sideA < 0) != (sideB < 0) && found < len(ends) {
				ends[found] = lerp(a, b, sideA/(sideA-sideB))
				found++
			}
		}
		p.line(line, ends[:found]...)
	}
}
