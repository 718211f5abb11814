package view

import (
	"math"
	"strconv"
)

// inset is the gap between the view's edge and what sits in its corners.
const inset = 10

// roundLength returns the largest of 1, 2 or 5 times a power of ten that is at most limit.
func roundLength(limit float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(limit)))
	for _, multiple := range [...]float64{5, 2} {
		if multiple*power <= limit {
			return multiple * power
		}
	}
	return power
}

// drawGrid draws lines at two powers of ten. The finer fades in as it spreads, so zooming makes no jumps.
func (p *painter) drawGrid() {
	const closest, faint, strong = 9, 0.06, 0.12
	exponent := math.Log10(p.px(closest) / p.camera.Zoom)
	step, spread := math.Pow(10, math.Ceil(exponent)), math.Ceil(exponent)-exponent
	opacity := func(n float64) float64 {
		switch {
		case math.Mod(n, 100) == 0:
			return strong
		case math.Mod(n, 10) == 0:
			return faint + (strong-faint)*spread
		}
		return faint * math.Sqrt(spread)
	}
	first := p.camera.Visible().Min.Scale(1 / step)
	for i := range int(p.screen.LongerSide()/(step*p.camera.Zoom)) + 1 {
		n := xy(math.Ceil(first.X)+float64(i), math.Ceil(first.Y)+float64(i))
		at := p.camera.ToScreen(n.Scale(step))
		p.quad(rect(xy(at.X, 0), xy(at.X, p.screen.Max.Y)), faded(gridColor, opacity(n.X)))
		p.quad(rect(xy(0, at.Y), xy(p.screen.Max.X, at.Y)), faded(gridColor, opacity(n.Y)))
	}
}

func (p *painter) drawScaleBar() {
	const longest = 110
	length := roundLength(p.px(longest) / p.camera.Zoom)
	label := p.words.scale.of(length, func(length float64) string {
		if length == 1 {
			return "1 unit"
		}
		return strconv.FormatFloat(length, 'g', 6, 64) + " units"
	})
	size, pad, width := p.font(smallSize), p.padding(), math.Round(length*p.camera.Zoom)
	corner := snapped(spot(xy(p.px(inset), p.screen.Max.Y-p.px(inset)-size-2*pad.Y))).Min
	box := rect(corner, corner.Add(xy(width+3*pad.X+p.measure(label, size), size+2*pad.Y)))
	if !p.reserve(box) {
		return
	}
	p.panel(box, backingColor)
	left, line := xy(corner.X+pad.X, math.Round(box.Center().Y)), math.Round(p.px(1))
	p.quad(rect(left, left.Add(xy(width, line))), quietColor)
	for _, x := range [...]float64{0, width - line} {
		p.quad(rect(left.Add(xy(x, -3*line)), left.Add(xy(x+line, 4*line))), quietColor)
	}
	p.text(corner.Add(xy(width+2*pad.X, pad.Y)), size, quietColor, label)
}
