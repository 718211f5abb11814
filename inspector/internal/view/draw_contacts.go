package view

import (
	"math"
	"strconv"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/text"
)

// roomy is the size in pixels from which a body has room for the finer marks of a contact.
const roomy = 56

// A contact is a measurement, with its words once it has been drawn.
type contact struct {
	*world.Measurement
	title, detail string
	shares        [2]string
}

func (c *contact) isSwept() bool { return c.Contact != nil && c.Contact.Swept }

func (c *contact) isEngines() bool { return c.Contact != nil && c.Contact.Engine }

// side returns the length in pixels of the smaller side of the pair.
func (p *painter) side(c *contact) float64 { return min(sideOf(&c.A), sideOf(&c.B)) * p.camera.Zoom }

func (p *painter) isRoomy(c *contact) bool { return p.side(c) >= p.px(roomy) }

// region returns where a pair overlapped, on the screen. It is valid until the next call.
func (p *painter) region(c *contact) []vec {
	a, b := c.Gap.A, c.Gap.B
	if c.Gap.Depth() == 0 || c.isSwept() {
		return nil
	}
	at := [2]vec{c.A.Position.Add(a.Offset), c.B.Position.Add(b.Offset)}
	if len(b.Points) == 2 && b.Radius == 0 { // an edge has no inside to cut by
		a, b, at = b, a, [2]vec{at[1], at[0]}
	}
	p.window = append(p.window[:0], p.outline(p.figureAt(at[1], b.Points, b.Radius))...)
	p.points = append(p.points[:0], p.clipper.intersect(p.outline(p.figureAt(at[0], a.Points, a.Radius)), p.window)...)
	return p.points
}

// place returns the pixel from which a contact's arrows start.
func (p *painter) place(c *contact) vec {
	if c.HasPoint {
		return p.camera.ToScreen(c.Point)
	}
	if region := p.region(c); len(region) > 0 {
		return plane.Around(region...).Center()
	}
	if c.Gap.A.Part == nil {
		return p.camera.ToScreen(c.A.Middle())
	}
	at, _ := c.Gap.Ends(&c.A, &c.B)
	return p.camera.ToScreen(at)
}

func (p *painter) drawOverlaps() {
	for i := range p.contacts {
		c := &p.contacts[i]
		if c.isEngines() {
			continue
		}
		if p.isRoomy(c) || c.isSwept() {
			p.drawMeasured(&c.A)
			p.drawMeasured(&c.B)
		}
		if region := p.region(c); len(region) > 0 {
			p.shown.add(overlapKey)
			if p.spendInk(plane.Around(region...)) {
				p.drawRegion(region)
			}
		}
	}
}

// drawMeasured outlines a body where it was at the contact, if it has left that place.
func (p *painter) drawMeasured(then *world.Body) {
	if now := p.stage.Entity(then.ID); then.Collider != nil && (now == nil || now.Position.Sub(then.Position).Len()*p.camera.Zoom > p.px(3)) {
		p.strokeBody(then, 0, measuredLine)
		p.shown.add(measuredKey)
	}
}

func (p *painter) drawMTVs() {
	for i := range p.contacts {
		if c := &p.contacts[i]; !c.isEngines() && (c.Contact != nil || !c.MTV.IsZero()) {
			r, captioned := rankAmong(len(p.contacts), contactRank, p.inFocus(c.A.ID) || p.inFocus(c.B.ID))
			p.drawMTV(c, r, captioned)
		}
	}
}

func (p *pen) drawRegion(corners []vec) {
	p.polygon(faded(mtvColor, 0.34), corners...)
	p.loop(solid(faded(mtvColor, 0.85), 1), corners)
}

// bYields reports whether b, rather than a, is the natural one to move.
func (c *contact) bYields() bool {
	return !c.B.Solid && (c.A.Solid || c.B.Projectile && !c.A.Projectile)
}

// pushes returns the move of each body: what it took, or else the whole MTV for the one that can move.
func (c *contact) pushes() [2]vec {
	switch {
	case c.Parted:
		return [2]vec{c.Push.Scale(c.Share), c.Push.Scale(c.Share - 1)}
	case c.bYields():
		return [2]vec{1: c.MTV.Scale(-1)}
	}
	return [2]vec{0: c.MTV}
}

func (p *painter) mtvStyle(c *contact, captioned bool) arrowStyle {
	style := mtvArrow
	if c.Contact == nil {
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
		most = clamp(0.36*p.side(c)/p.scale, least, 60)
	}
	for i, push := range pushes {
		if c.Parted {
			style.shortest = max(least, most*[2]float64{c.Share, 1 - c.Share}[i]/max(c.Share, 1-c.Share))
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
	at := p.place(c)
	if !p.clip.Holds(spot(at)) {
		return
	}
	if c.Contact == nil {
		p.shown.add(computedKey)
	} else {
		p.shown.add(mtvKey)
	}
	arrows := p.drawPushes(c, at, captioned)
	if !captioned {
		return
	}
	p.stage.describe(c)
	if c.Inferred {
		p.drawShortest(c, at, r)
	}
	p.say(caption{rank: r, title: c.title, detail: c.detail, color: mtvColor, target: spot(at).Grown(p.px(6))})
	for i, a := range arrows {
		if a.length > 0 && c.shares[i] != "" && p.isRoomy(c) {
			target := spot(a.along(a.length - p.px(2))).Grown(p.px(6))
			p.say(caption{rank: r, title: c.shares[i], color: mtvColor, target: target, close: true, small: true, below: true})
		}
	}
}

// drawShortest draws the right MTV beside a push-out that went another way, or further.
func (p *painter) drawShortest(c *contact, at vec, r rank) {
	if world.Resembles(c.Push, c.MTV, 0) {
		return
	}
	if c.Push.Unit().Dot(c.MTV.Unit()) > world.Parallel {
		at = at.Add(p.sidestep(p.camera.facing(c.MTV).Unit()))
	}
	if a, ok := p.arrow(&rightArrow, at, c.MTV); ok {
		p.shown.add(rightKey)
		p.say(caption{rank: r, title: "shortest MTV " + magnitude(c.MTV), color: rightColor, target: spot(a.tip()).Grown(p.px(6)), small: true})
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
	switch c.title = "MTV depth " + magnitude(c.MTV); {
	case c.isSwept():
		c.title = "swept hit, " + magnitude(c.MTV) + " cut off"
	case c.Inferred:
		c.title = "MTV depth " + magnitude(c.Push) + " (inferred)"
	case c.Contact == nil:
		c.title += " (computed)"
	case c.MTV.IsZero():
		c.title = "contact, no depth"
	}
	a, b := s.shortName(c.A.ID), s.shortName(c.B.ID)
	relation := " out of "
	if c.isSwept() {
		relation = " stopped by "
	}
	c.detail = a + relation + b
	if c.bYields() {
		c.detail = b + relation + a
	}
	if !c.Parted || c.Inferred {
		return
	}
	percent := int(math.Round(100 * c.Share))
	shares := [2]string{strconv.Itoa(percent) + "%", strconv.Itoa(100-percent) + "%"}
	c.detail = a + " " + shares[0] + "  ·  " + b + " " + shares[1]
	if math.Abs(c.Push.Len()-c.MTV.Len()) > 0.01*c.MTV.Len() {
		c.title += ", " + magnitude(c.Push) + " when pushed"
	}
	if c.Share > 0 && c.Share < 1 {
		c.shares = [2]string{magnitude(c.pushes()[0]), magnitude(c.pushes()[1])}
	}
}
