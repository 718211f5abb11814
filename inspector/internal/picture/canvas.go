package picture

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	"golang.org/x/image/vector"

	"github.com/hitstop-go/hitstop/inspector/internal/view"
)

// A canvas draws a view's list with smooth edges.
type canvas struct {
	image *image.RGBA
	fonts *typesetter

	// The path being built: its points, and where each of its loops ends.
	points []view.Point
	ends   []int
	raster vector.Rasterizer
	mask   []uint8
}

func (c *canvas) draw(list *view.List) {
	for i := range list.Items {
		switch item := &list.Items[i]; item.Kind {
		case view.Quads:
			for _, q := range item.Quads {
				r := image.Rect(int(q.Min.X), int(q.Min.Y), int(q.Max.X), int(q.Max.Y))
				draw.Draw(c.image, r, image.NewUniform(q.Color), image.Point{}, draw.Over)
			}
		case view.Polygon:
			c.loop(item.Points...)
			c.fill(item.Color)
		case view.Polyline:
			c.stroke(item)
			c.fill(item.Color)
		case view.Circle:
			c.circle(item.At, item.Radius+item.Width/2, 1)
			if item.Width > 0 && item.Radius > item.Width/2 {
				c.circle(item.At, item.Radius-item.Width/2, -1)
			}
			c.fill(item.Color)
		case view.Text:
			c.fonts.draw(c.image, item)
		case view.Image:
			c.stretch(list, item)
		}
	}
}

func (c *canvas) stretch(list *view.List, item *view.Item) {
	from, to, part, size := item.Points[0], item.Points[1], list.ImagePart, list.Image.Rect.Size()
	x, y := float64(to.X-from.X)/float64(part[1].X-part[0].X), float64(to.Y-from.Y)/float64(part[1].Y-part[0].Y)
	if !math.IsInf(x+y, 0) {
		placing := f64.Aff3{x / float64(size.X), 0, float64(from.X) - x*float64(part[0].X), 0, y / float64(size.Y), float64(from.Y) - y*float64(part[0].Y)}
		draw.NearestNeighbor.Transform(c.image, placing, list.Image, list.Image.Rect, draw.Over, &draw.Options{SrcMask: image.NewUniform(color.Alpha{A: item.Color.A})})
	}
}

func (c *canvas) loop(points ...view.Point) {
	c.points = append(c.points, points...)
	c.ends = append(c.ends, len(c.points))
}

// circle adds a loop that goes clockwise if turn is 1. With -1 it cuts a hole.
func (c *canvas) circle(center view.Point, radius float32, turn float64) {
	sides := max(12, int(8*math.Sqrt(float64(radius))))
	for i := range sides {
		sin, cos := math.Sincos(turn * 2 * math.Pi * float64(i) / float64(sides))
		c.points = append(c.points, view.Point{X: center.X + radius*float32(cos), Y: center.Y + radius*float32(sin)})
	}
	c.loop()
}

// stroke adds a clockwise box for each segment, and a disc at each sharp corner.
func (c *canvas) stroke(line *view.Item) {
	n, half := len(line.Points), line.Width/2
	var last view.Point
	for i := 0; i < n-1 || line.Closed && i < n; i++ {
		a, b := line.Points[i], line.Points[(i+1)%n]
		length := float32(math.Hypot(float64(b.X-a.X), float64(b.Y-a.Y)))
		if length == 0 {
			continue
		}
		side := view.Point{X: (b.Y - a.Y) / length * half, Y: (a.X - b.X) / length * half}
		c.loop(
			view.Point{X: a.X + side.X, Y: a.Y + side.Y}, view.Point{X: b.X + side.X, Y: b.Y + side.Y},
			view.Point{X: b.X - side.X, Y: b.Y - side.Y}, view.Point{X: a.X - side.X, Y: a.Y - side.Y})
		if (i > 0 || line.Closed) && side.X*last.X+side.Y*last.Y < 0.9*half*half {
			c.circle(a, half, 1)
		}
		last = side
	}
}

// fill paints the path and clears it. Only the path's own rectangle is rasterized.
func (c *canvas) fill(paint color.NRGBA) {
	var box image.Rectangle
	for _, p := range c.points {
		x, y := int(math.Floor(float64(p.X))), int(math.Floor(float64(p.Y)))
		box = box.Union(image.Rect(x, y, x+1, y+1))
	}
	c.raster.Reset(box.Dx(), box.Dy())
	start := 0
	for _, end := range c.ends {
		for i, p := range c.points[start:end] {
			if x, y := p.X-float32(box.Min.X), p.Y-float32(box.Min.Y); i == 0 {
				c.raster.MoveTo(x, y)
			} else {
				c.raster.LineTo(x, y)
			}
		}
		c.raster.ClosePath()
		start = end
	}
	c.points, c.ends = c.points[:0], c.ends[:0]
	if !box.Overlaps(c.image.Rect) {
		return
	}
	c.mask = append(c.mask[:0], make([]uint8, box.Dx()*box.Dy())...)
	mask := &image.Alpha{Pix: c.mask, Stride: box.Dx(), Rect: image.Rectangle{Max: box.Size()}}
	c.raster.DrawOp = draw.Src
	c.raster.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	draw.DrawMask(c.image, box, image.NewUniform(paint), image.Point{}, mask, image.Point{}, draw.Over)
}
