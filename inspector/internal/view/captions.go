package view

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/internal/plane"
)

// A rank orders captions: the first get the best spots, and the last may get none.
type rank uint8

const (
	evidenceRank rank = iota
	legRank
	selectionRank
	contactRank
	knockbackRank
	labelRank
)

// A caption is a line or two of text that wants to be near something.
type caption struct {
	rank          rank
	title, detail string
	color         color.NRGBA
	// target is what it is about, on the screen.
	target plane.Bounds
	// inside is the part of the target on which it may lie, if any.
	inside plane.Bounds
	// close keeps it from standing off with a leader line.
	close bool
	// below makes it try the underside first.
	below bool
	small bool
}

type placedCaption struct {
	*caption
	box plane.Bounds
}

// captions collects text during drawing, to be placed once all that it must avoid is known.
type captions struct {
	wanted               []caption
	placed               []placedCaption
	text, arrows, bodies mask
}

func (c *captions) reset(size vec, scale float64) {
	c.wanted, c.placed = c.wanted[:0], c.placed[:0]
	for _, m := range [...]*mask{&c.text, &c.arrows, &c.bodies} {
		m.reset(size, 3*scale)
	}
}

func (p *painter) say(c caption) {
	c.target = c.target.Within(p.screen)
	if c.target.Exists() && c.title != "" {
		p.captions.wanted = append(p.captions.wanted, c)
	}
}

func (p *painter) font(size float64) float64 { return math.Round(p.px(size)) }

func (p *painter) measure(s string, size float64) float64 {
	if p.MeasureText != nil {
		return math.Ceil(p.MeasureText(s, size))
	}
	const firstWideRune = 0x1100
	width := 0.0
	for _, r := range s {
		width += 0.5
		if r >= firstWideRune {
			width += 0.5
		}
	}
	return math.Ceil(width * size)
}

func (p *painter) titleSize(c *caption) float64 {
	if c.small {
		return p.font(smallSize)
	}
	return p.font(textSize)
}

func (p *painter) padding() vec { return xy(math.Round(p.px(5)), math.Round(p.px(2))) }

func (p *painter) captionSize(c *caption) vec {
	size := xy(p.measure(c.title, p.titleSize(c)), p.titleSize(c))
	if c.detail != "" {
		size = xy(max(size.X, p.measure(c.detail, p.font(smallSize))), size.Y+p.font(smallSize)+p.padding().Y)
	}
	return size.Add(p.padding().Scale(2))
}

func (p *painter) placeCaptions() {
	k := &p.captions
	slices.SortStableFunc(k.wanted, func(a, b caption) int { return cmp.Compare(a.rank, b.rank) })
	for i := range k.wanted {
		c := &k.wanted[i]
		if box, ok := p.bestSpot(c); ok {
			k.text.mark(box)
			k.placed = append(k.placed, placedCaption{c, box})
			p.drawLeader(c, box)
		}
	}
	for _, c := range k.placed {
		p.drawCaption(c.caption, c.box)
	}
}

// sides lists where a caption may stand beside its target, best first.
var sides = [...]vec{{Y: -1}, {Y: 1}, {X: 1}, {X: -1}, {X: 1, Y: -1}, {X: -1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}}

// sideCosts prices each side, as so many pixels of distance.
var sideCosts = [len(sides)]float64{0, 12, 30, 34, 50, 52, 56, 58}

// standoffs lists how far from its target a caption may stand.
var standoffs = [...]float64{3, 8, 16, 28, 42, 58, 76, 96, 120, 150}

// bestSpot weighs distance against what a spot would hide.
func (p *painter) bestSpot(c *caption) (best plane.Bounds, found bool) {
	size, bestCost := p.captionSize(c), math.Inf(1)
	half := size.Scale(0.5)
	try := func(center vec, cost float64, overBodies bool) {
		if cost >= bestCost {
			return
		}
		if box, hidden, ok := p.trySpot(c, center, size, overBodies); ok && cost+hidden < bestCost {
			best, bestCost, found = box, cost+hidden, true
		}
	}
	inside := c.inside.Within(p.screen)
	if room := inside.Size().Scale(0.5).Sub(half); room.X >= p.px(2) && room.Y >= -p.padding().Y {
		rise := xy(0, max(0, room.Y-p.px(7)))
		try(inside.Center().Sub(rise), 0, true)
		try(inside.Center().Add(rise), 1, true)
	}
	tall := c.target.Size().Y > 2*c.target.Size().X
	for ring, standoff := range standoffs {
		if c.close && ring > 1 {
			break
		}
		reach := c.target.Size().Scale(0.5).Add(half).Add(xy(p.px(standoff), p.px(standoff)))
		for i, side := range sides {
			if c.below {
				side.Y = -side.Y
			}
			if tall {
				side = xy(-side.Y, side.X)
			}
			try(c.target.Center().Add(xy(side.X*reach.X, side.Y*reach.Y)), standoff+sideCosts[i], false)
		}
	}
	return best, found
}

// trySpot nudges a box into the view, and prices what it would hide there.
func (p *painter) trySpot(c *caption, center, size vec, overBodies bool) (box plane.Bounds, cost float64, ok bool) {
	k, view := &p.captions, p.screen.Grown(-p.px(3))
	corner := rect(view.Min, view.Max.Sub(size)).Nearest(center.Sub(size.Scale(0.5)))
	corner = xy(math.Round(corner.X), math.Round(corner.Y))
	box = rect(corner, corner.Add(size))
	if !p.screen.Holds(box) || k.text.count(box) > 0 {
		return box, 0, false
	}
	if n := k.arrows.count(box); n > 0 {
		if c.rank > selectionRank || c.close {
			return box, 0, false
		}
		cost += 500 + float64(n)
	}
	if n := k.bodies.count(box); n > 0 && !overBodies {
		cost += 50 + 200*float64(n)*k.bodies.cell*k.bodies.cell/(size.X*size.Y)
	}
	return box, cost + box.Center().Sub(center).Len()/p.scale/2, true
}

func (p *painter) drawLeader(c *caption, box plane.Bounds) {
	to := c.target.Nearest(box.Center())
	if from := box.Nearest(to); !c.close && from.Sub(to).Len() > p.px(14) {
		center := xy(0.5, 0.5)
		from, to = snapped(spot(from)).Min.Add(center), snapped(spot(to)).Min.Add(center)
		p.line(solid(faded(c.color, 0.55), 1), from, to)
		p.captions.arrows.markLine(from, to, 0)
	}
}

func (p *painter) drawCaption(c *caption, box plane.Bounds) {
	p.panel(box, backingColor)
	at := box.Min.Add(p.padding())
	p.text(at, p.titleSize(c), c.color, c.title)
	if c.detail != "" {
		p.text(at.Add(xy(0, p.titleSize(c)+p.padding().Y/2)), p.font(smallSize), mixed(quietColor, textColor, 0.5), c.detail)
	}
}

// pin draws a caption at a fixed place, if that is free. The alignment runs from 0 to 1 across its box.
func (p *painter) pin(c caption, at, alignment vec) bool {
	size := p.captionSize(&c)
	corner := xy(math.Round(at.X-alignment.X*size.X), math.Round(at.Y-alignment.Y*size.Y))
	box := rect(corner, corner.Add(size))
	if !p.reserve(box) {
		return false
	}
	p.drawCaption(&c, box)
	return true
}

// reserve keeps all later text out of a box. It fails if that is taken or not all in view.
func (p *painter) reserve(box plane.Bounds) bool {
	if !p.screen.Holds(box) || p.captions.text.count(box) > 0 {
		return false
	}
	p.captions.text.mark(box)
	return true
}
