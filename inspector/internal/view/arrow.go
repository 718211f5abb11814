package view

import (
	"image/color"

	"github.com/hitstop-go/hitstop/internal/plane"
)

// A head is what tells one kind of arrow from another without colour.
type head uint8

const (
	triangleHead head = iota
	doubleHead
	openHead
	crossHead
	diamondHead
	hollowHead
)

// An arrowStyle's lengths are in pixels before the display's scale.
type arrowStyle struct {
	color    color.NRGBA
	head     head
	width    float64
	headSize float64
	// shortest is the least length at which it is drawn.
	shortest float64
	// barred puts a bar across the tail.
	barred bool
}

var (
	mtvArrow       = arrowStyle{mtvColor, triangleHead, 2.5, 11, 28, true}
	knockbackArrow = arrowStyle{knockbackColor, doubleHead, 2.5, 9, 40, false}
	ignoredArrow   = arrowStyle{ignoredColor, crossHead, 2, 9, 40, false}
	velocityArrow  = arrowStyle{velocityColor, openHead, 1.25, 6, 18, false}
	normalArrow    = arrowStyle{mtvColor, openHead, 1.5, 6, 16, false}
	legArrow       = arrowStyle{white, diamondHead, 2, 12, 30, false}
	wrongArrow     = arrowStyle{wrongColor, hollowHead, 2.5, 13, 40, false}
	rightArrow     = arrowStyle{rightColor, triangleHead, 2.5, 13, 40, false}
)

// An arrow is on the screen.
type arrow struct {
	tail, direction vec
	length          float64
	// stretched and cut say that it is longer or shorter than what it stands for.
	stretched, cut bool
}

func (a arrow) along(distance float64) vec { return a.tail.Add(a.direction.Scale(distance)) }

func (a arrow) tip() vec { return a.along(a.length) }

func (a arrow) bounds() plane.Bounds { return spot(a.tail).Union(spot(a.tip())) }

// aim lays out an arrow from a pixel for a vector of the world. It fails if none of it is in view.
func (p *painter) aim(style *arrowStyle, from, by vec) (arrow, bool) {
	direction, length, ok := polar(p.camera.facing(by))
	if !ok || !from.Finite() {
		return arrow{}, false
	}
	shortest := p.px(style.shortest)
	length *= p.camera.Zoom
	enter, leave, ok := p.screen.Crossing(from, direction, max(length, shortest))
	if !ok {
		return arrow{}, false
	}
	a := arrow{tail: p.screen.Nearest(from.Add(direction.Scale(enter))), direction: direction, stretched: length < shortest}
	a.length = min(leave-enter, p.screen.Size().Len())
	switch {
	case a.stretched:
		a.tail, a.length = from, shortest
	case leave < length && a.length > shortest+p.px(6):
		a.length, a.cut = a.length-p.px(6), true // so that the head stays in view
	case leave < length:
		a.length = min(length-enter, a.length+shortest)
	}
	return a, true
}

// arrow draws a vector of the world from a pixel, and keeps text off it.
func (p *painter) arrow(style *arrowStyle, from, by vec) (arrow, bool) {
	a, ok := p.aim(style, from, by)
	if ok {
		p.commit(style, a)
	}
	return a, ok
}

func (p *painter) commit(style *arrowStyle, a arrow) {
	p.drawArrow(style, a)
	p.captions.arrows.markLine(a.tail, a.tip(), p.px(3))
	p.captions.arrows.mark(spot(a.along(a.length - p.px(style.headSize/2))).Grown(p.px(style.headSize * 0.6)))
	if a.stretched {
		p.shown.add(stretchedKey)
	}
	if a.cut {
		p.shown.add(cutKey)
	}
}

func (p *pen) drawArrow(style *arrowStyle, a arrow) {
	if style.width >= 2 {
		p.arrowShaft(style, arrow{tail: a.tail, direction: a.direction, length: a.length, cut: a.cut}, solid(haloColor, style.width+2))
		p.arrowHead(style, a, solid(haloColor, style.width+2))
	}
	p.arrowShaft(style, a, solid(style.color, style.width))
	p.arrowHead(style, a, solid(style.color, style.width))
}

func (p *pen) arrowShaft(style *arrowStyle, a arrow, line stroke) {
	side, end := a.direction.Perp(), a.length
	switch style.head {
	case triangleHead, diamondHead, hollowHead:
		end -= p.px(style.headSize - 1)
	case doubleHead:
		end -= p.px(style.headSize * 0.8)
	case crossHead:
		end -= p.px(style.headSize / 2)
	case openHead:
	}
	if style.barred {
		p.line(line, a.tail.Add(side.Scale(p.px(5))), a.tail.Sub(side.Scale(p.px(5))))
	}
	if a.cut {
		gap, slant := max(end-p.px(26), end/3), side.Scale(p.px(5)).Add(a.direction.Scale(p.px(2)))
		for _, at := range [...]vec{a.along(gap), a.along(gap + p.px(6))} {
			p.line(solid(line.color, line.width*0.7), at.Add(slant), at.Sub(slant))
		}
		p.line(line, a.along(gap+p.px(6)), a.along(end))
		end = gap
	}
	if a.stretched {
		line.dash, line.gap = 2.5, 2.5
	}
	p.line(line, a.tail, a.along(max(end, 0)))
}

func (p *pen) arrowHead(style *arrowStyle, a arrow, line stroke) {
	size := p.px(style.headSize)
	// at measures back from the tip and across, in sizes of the head.
	at := func(back, across float64) vec {
		return a.along(a.length - back*size).Add(a.direction.Perp().Scale(across * size))
	}
	filled := func(points ...vec) {
		if line.width > style.width {
			p.loop(solid(line.color, line.width-style.width), points)
		} else {
			p.polygon(line.color, points...)
		}
	}
	switch style.head {
	case triangleHead:
		filled(at(0, 0), at(1, 0.5), at(1, -0.5))
	case diamondHead:
		filled(at(0, 0), at(0.6, 0.4), at(1.1, 0), at(0.6, -0.4))
	case hollowHead:
		p.loop(solid(line.color, line.width-0.5), []vec{at(0.1, 0), at(1, 0.45), at(1, -0.45)})
	case doubleHead:
		p.line(line, at(1.6, 0.75), at(0.85, 0), at(1.6, -0.75))
		p.line(line, at(0.85, 0.75), at(0.1, 0), at(0.85, -0.75))
	case openHead:
		p.line(line, at(1, 0.65), at(0, 0), at(1, -0.65))
	case crossHead:
		p.line(line, at(0, 0.5), at(1, -0.5))
		p.line(line, at(0, -0.5), at(1, 0.5))
	}
}
