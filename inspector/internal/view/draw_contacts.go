package view

import (
	"math"
	"strconv"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

// roomy is the size in pixels from which a body has room for the finer marks of a contact.
const roomy = 56

func (p *painter) contactInFocus(i int) bool {
	c := &p.stage.contacts.all[i]
	return p.inFocus(c.a.ID) || p.inFocus(c.b.ID)
}

func (p *painter) isRoomy(c *contact) bool {
	return min(c.a.SmallerSide(), c.b.SmallerSide())*p.camera.Zoom >= p.px(roomy)
}

func (p *painter) drawOverlaps() {
	k := &p.stage.contacts
	for _, i := range p.choose(&k.index, p.contactInFocus) {
		c := &k.all[i]
		k.locate(c)
		if p.isRoomy(c) || c.swept {
			p.drawMeasured(&c.a)
			p.drawMeasured(&c.b)
		}
		p.points = p.points[:0]
		for _, corner := range c.region {
			p.points = append(p.points, p.camera.ToScreen(c.a.Center).Add(corner.Scale(p.camera.Zoom)))
		}
		if len(p.points) > 0 {
			p.drawRegion(p.points)
			p.shown.add(overlapKey)
		}
	}
}

func (p *pen) drawRegion(corners []vec) {
	p.polygon(faded(mtvColor, 0.34), corners...)
	p.loop(solid(faded(mtvColor, 0.85), 1), corners)
}

// drawMeasured outlines a body where it was at the contact, if it has left that place.
func (p *painter) drawMeasured(then *roles.Body) {
	now := p.stage.body(then.ID)
	if s, ok := shapeOf(then); ok && !s.isPoint() && (now == nil || now.center.Sub(s.center).Len()*p.camera.Zoom > p.px(3)) {
		p.strokeShape(p.camera.shapeToScreen(s), measuredLine)
		p.shown.add(measuredKey)
	}
}

func (p *painter) drawMTVs() {
	k := &p.stage.contacts
	if k.incomplete {
		p.dropped |= someOverlaps
	}
	chosen := p.choose(&k.index, p.contactInFocus)
	for _, i := range chosen {
		c := &k.all[i]
		k.locate(c)
		r, captioned := rankAmong(len(chosen), contactRank, p.contactInFocus(i))
		p.drawMTV(c, r, captioned)
	}
}

// bYields reports whether b, rather than a, is the natural one to move.
func (c *contact) bYields() bool {
	return !c.b.Solid && (c.a.Solid || c.b.Projectile && !c.a.Projectile)
}

// pushes returns the move of each body: what it took, or else the whole MTV for the one that can move.
func (c *contact) pushes() [2]vec {
	switch {
	case c.parted:
		return [2]vec{c.push.Scale(c.share), c.push.Scale(c.share - 1)}
	case c.bYields():
		return [2]vec{1: c.mtv.Scale(-1)}
	}
	return [2]vec{0: c.mtv}
}

func (p *painter) mtvStyle(c *contact, captioned bool) arrowStyle {
	style := mtvArrow
	if c.computed {
		style.head = hollowHead
	}
	if !captioned {
		return style.slight()
	}
	if !p.isRoomy(c) {
		style.width, style.headSize, style.shortest = 2, 8, 22
	}
	return style
}

// drawPushes draws an arrow for each body that moves. Where there is room, short ones keep their proportion.
func (p *painter) drawPushes(c *contact, at vec, captioned bool) (arrows [2]arrow) {
	style, pushes := p.mtvStyle(c, captioned), c.pushes()
	least, most := style.shortest, style.shortest
	if captioned && p.isRoomy(c) {
		most = clamp(0.36*min(c.a.SmallerSide(), c.b.SmallerSide())*p.camera.Zoom/p.scale, least, 60)
	}
	for i, push := range pushes {
		if c.parted {
			style.shortest = max(least, most*[2]float64{c.share, 1 - c.share}[i]/max(c.share, 1-c.share))
		} else {
			style.shortest = (least + most) / 2
		}
		arrows[i], _ = p.arrow(&style, at, push)
	}
	if arrows == [2]arrow{} {
		p.circle(at, p.px(4), mtvColor, 2)
	}
	return arrows
}

func (p *painter) drawMTV(c *contact, r rank, captioned bool) {
	at := p.camera.ToScreen(c.at)
	if !p.clip.holds(spot(at)) {
		return
	}
	if c.computed {
		p.shown.add(computedKey)
	} else {
		p.shown.add(mtvKey)
	}
	arrows := p.drawPushes(c, at, captioned)
	if !captioned {
		return
	}
	p.stage.describe(c)
	p.say(caption{rank: r, title: c.title, detail: c.detail, color: mtvColor, target: spot(at).Grown(p.px(6))})
	for i, a := range arrows {
		if a.length > 0 && c.shares[i] != "" && p.isRoomy(c) {
			target := spot(a.along(a.length - p.px(2))).Grown(p.px(6))
			p.say(caption{rank: r, title: c.shares[i], color: mtvColor, target: target, close: true, small: true, below: true})
		}
	}
}

// slight returns a style for an arrow in a crowd.
func (s arrowStyle) slight() arrowStyle {
	s.width, s.headSize, s.shortest, s.barred = 1.5, 0.65*s.headSize, 0.55*s.shortest, false
	return s
}

func magnitude(v vec) string { return text.Number(math.Hypot(v.X, v.Y)) }

func (s *Stage) describe(c *contact) {
	if c.title != "" {
		return
	}
	switch c.title = "MTV depth " + magnitude(c.mtv); {
	case c.swept:
		c.title = "swept hit, " + magnitude(c.mtv) + " cut off"
	case c.computed:
		c.title += " (computed)"
	case c.mtv == vec{}:
		c.title = "contact, no depth"
	}
	a, b := s.shortName(c.a.ID, c.labels[0]), s.shortName(c.b.ID, c.labels[1])
	relation := " out of "
	if c.swept {
		relation = " stopped by "
	}
	if c.detail = a + relation + b; c.bYields() {
		c.detail = b + relation + a
	}
	if !c.parted {
		return
	}
	percent := int(math.Round(100 * c.share))
	shares := [2]string{strconv.Itoa(percent) + "%", strconv.Itoa(100-percent) + "%"}
	c.detail = a + " " + shares[0] + "  ·  " + b + " " + shares[1]
	if math.Abs(c.push.Len()-c.mtv.Len()) > 0.01*c.mtv.Len() {
		c.title += ", " + magnitude(c.push) + " when pushed"
	}
	if c.share > 0 && c.share < 1 {
		c.shares = [2]string{magnitude(c.pushes()[0]), magnitude(c.pushes()[1])}
	}
}
