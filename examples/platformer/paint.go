package main

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

const (
	skyColor, hillColor               = 0x9ad7f5, 0x86c5b8
	grassColor, earthColor, woodColor = 0x58b947, 0x8a5a3b, 0xd9a05b
	grassDepth                        = 3
)

func rgb(c uint32) color.RGBA { return color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 0xff} }

// covers reports whether the centre of a pixel lies in a tile's outline, and in which kind.
func (l *level) covers(x, y int) (kind string, covered bool) {
	t := l.tileAt(x/tileSize, y/tileSize)
	p := vec{float64(x%tileSize) + 0.5 - half, float64(y%tileSize) + 0.5 - half}
	for _, o := range l.Kinds[t.kind] {
		inside := true
		for i, a := range o.Polygon {
			b := o.Polygon[(i+1)%len(o.Polygon)]
			inside = inside && (b.X-a.X)*(p.Y-a.Y) >= (b.Y-a.Y)*(p.X-a.X)
		}
		covered = covered || inside
	}
	return t.kind, covered
}

func paintLevel(l *level) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, len(l.Rows[0])*tileSize, len(l.Rows)*tileSize))
	for x := range img.Rect.Dx() {
		horizon, depth := 100+18*math.Sin(float64(x)/47)+7*math.Sin(float64(x)/19), 0
		for y := range img.Rect.Dy() {
			kind, covered := l.covers(x, y)
			if depth++; !covered {
				depth = 0
			}
			var c uint32 = skyColor
			switch {
			case covered && kind == ledge:
				c = woodColor
			case depth > grassDepth:
				c = earthColor
			case covered:
				c = grassColor
			case float64(y) > horizon:
				c = hillColor
			}
			img.SetRGBA(x, y, rgb(c))
		}
	}
	return img
}

// paint draws the game in plain pixels, so that it needs no window.
func (w *world) paint() {
	fill := func(r image.Rectangle, c uint32) {
		draw.Draw(w.screen, r, image.NewUniform(rgb(c)), image.Point{}, draw.Src)
	}
	copy(w.screen.Pix, w.scenery.Pix)
	for _, b := range w.bodies {
		corner := image.Pt(int(math.Round(b.Pos.X)), int(math.Round(b.Pos.Y)))
		fill(image.Rect(0, 0, int(b.Size.X), int(b.Size.Y)).Add(corner), b.Color)
		if !b.is("pickup") {
			face := corner.Add(image.Pt(int(b.Size.X/2+math.Copysign(1, b.Vel.X)), 3))
			fill(image.Rect(-3, 0, -1, 3).Add(face), 0xffffff)
			fill(image.Rect(1, 0, 3, 3).Add(face), 0xffffff)
		}
	}
}
