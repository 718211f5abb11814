package picture

import (
	"image"
	"image/color"
	"math"
)

// A reducer turns pictures into a GIF's images. Each holds only the pixels that
// changed, in a palette of their own, so what stands still cannot flicker.
type reducer struct {
	previous *image.RGBA
	shades   []shade
	numbers  map[color.RGBA]int
}

// A shade is one colour among the changed pixels.
type shade struct {
	color.RGBA
	pixels int
	// entry is the nearest in the palette so far, and distance its square distance.
	entry    uint8
	distance int
}

func (r *reducer) next(picture *image.RGBA) *image.Paletted {
	if r.previous == nil {
		r.previous, r.numbers = image.NewRGBA(picture.Rect), map[color.RGBA]int{}
	}
	r.shades = r.shades[:0]
	clear(r.numbers)
	var changed image.Rectangle
	r.eachChange(picture, picture.Rect, func(x, y int, s *shade) {
		s.pixels++
		changed = changed.Union(image.Rect(x, y, x+1, y+1))
	})
	if changed.Empty() {
		changed = image.Rect(0, 0, 1, 1)
	}
	out := image.NewPaletted(changed, r.palette())
	r.eachChange(picture, changed, func(x, y int, s *shade) { out.SetColorIndex(x, y, s.entry) })
	copy(r.previous.Pix, picture.Pix)
	return out
}

func (r *reducer) eachChange(picture *image.RGBA, area image.Rectangle, visit func(x, y int, s *shade)) {
	number := -1
	for y := area.Min.Y; y < area.Max.Y; y++ {
		start, end := picture.PixOffset(area.Min.X, y), picture.PixOffset(area.Max.X, y)
		now, before := picture.Pix[start:end], r.previous.Pix[start:end]
		for i := 0; i < len(now); i += 4 {
			if [4]byte(now[i:]) == [4]byte(before[i:]) {
				continue
			}
			if c := (color.RGBA{R: now[i], G: now[i+1], B: now[i+2], A: 0xFF}); number < 0 || r.shades[number].RGBA != c {
				number = r.number(c)
			}
			visit(area.Min.X+i/4, y, &r.shades[number])
		}
	}
}

func (r *reducer) number(c color.RGBA) int {
	n, known := r.numbers[c]
	if !known {
		n, r.numbers[c] = len(r.shades), len(r.shades)
		r.shades = append(r.shades, shade{RGBA: c, distance: math.MaxInt16})
	}
	return n
}

// palette starts with the transparent entry, and then keeps adding the colour that is worst
// served. Flat areas so get their exact colours, and a small bright mark gets one too.
func (r *reducer) palette() color.Palette {
	palette := color.Palette{color.RGBA{}}
	for len(palette) < 256 {
		var worst color.RGBA
		worstError := 0.0
		for _, s := range r.shades {
			if e := float64(s.pixels) * float64(s.distance); e > worstError {
				worst, worstError = s.RGBA, e
			}
		}
		if worstError == 0 {
			break
		}
		for i := range r.shades {
			if s, d := &r.shades[i], distance(r.shades[i].RGBA, worst); d < s.distance || s.entry == 0 {
				s.entry, s.distance = uint8(len(palette)), d
			}
		}
		palette = append(palette, worst)
	}
	return palette
}

func distance(a, b color.RGBA) int {
	r, g, bl := int(a.R)-int(b.R), int(a.G)-int(b.G), int(a.B)-int(b.B)
	return r*r + g*g + bl*bl
}
