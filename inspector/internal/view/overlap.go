package view

import "math"

// shapes returns the pair with the smaller first.
func (c *contact) shapes() (small, large shape) {
	small, _ = shapeOf(&c.a)
	large, _ = shapeOf(&c.b)
	if small.area() > large.area() {
		return large, small
	}
	return small, large
}

func (c *contact) bounds() Bounds {
	small, _ := c.shapes()
	return small.bounds()
}

// locate finds a contact's overlap region, and the point from which its arrows start.
func (k *contacts) locate(c *contact) {
	if c.located {
		return
	}
	c.located = true
	small, large := c.shapes()
	c.at = small.nearest(large.nearest(small.center))
	if small.isPoint() {
		return
	}
	origin := c.a.Center.Scale(-1)
	small, large = small.moved(origin), large.moved(origin)
	k.outlines[0] = small.appendFacing(k.outlines[0][:0], large)
	k.outlines[1] = large.appendFacing(k.outlines[1][:0], small)
	region := k.clipper.intersect(k.outlines[0], k.outlines[1])
	if len(region) < 3 {
		return
	}
	c.at = c.a.Center.Add(boundsOfPoints(region).Center())
	if !c.swept {
		k.regions = append(k.regions, region...)
		c.region = k.regions[len(k.regions)-len(region):]
	}
}

// appendFacing appends the shape's outline. A circle's corners crowd on the side
// that faces the other shape, so that even a shallow overlap keeps its form.
func (s shape) appendFacing(dst []vec, other shape) []vec {
	const half = 24
	if s.radius == 0 {
		return s.appendCorners(dst)
	}
	toward := other.nearest(s.center).Sub(s.center)
	facing := math.Atan2(toward.Y, toward.X)
	for i := -half; i < half; i++ {
		t := float64(i) / half
		dst = append(dst, s.rim(facing+math.Pi*t*math.Abs(t)))
	}
	return dst
}
