package view

import (
	"image/color"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

func (p *painter) drawKnockbacks() {
	s := p.stage
	inFocus := func(i int) bool { return p.inFocus(s.bodies[s.knockbacks.running[i].body].id) }
	chosen := p.choose(&s.knockbacks.runningIndex, inFocus)
	for _, i := range chosen {
		k := &s.knockbacks.running[i]
		r, captioned := rankAmong(len(chosen), knockbackRank, inFocus(i))
		b, style := &s.bodies[k.body], knockbackArrow
		if !captioned {
			style = style.slight()
		}
		if landing := b.moved(k.reach); k.Timed && k.reach != (vec{}) && inWorld(landing.center) && b.smallerSide()*p.camera.Zoom >= p.px(5) {
			p.drawLanding(p.camera.shapeToScreen(landing))
		}
		center := p.camera.ToScreen(b.center)
		target := spot(center)
		way := k.reach
		if k.blocked && way == (vec{}) {
			way = k.Velocity.Scale(1 / k.Velocity.Len() / p.camera.Zoom) // only its direction is left to show
		}
		if a, ok := p.arrow(&style, center, way); ok {
			target = spot(a.along(max(a.length/2, a.length-p.px(34))))
		}
		p.circle(center, p.px(1.3*style.width), style.color, 0)
		p.shown.add(knockbackKey)
		if captioned {
			k.describe()
			p.say(caption{rank: r, title: k.title, detail: k.detail, color: knockbackColor, target: target.Grown(p.px(4)), below: true})
		}
	}
}

func (p *painter) drawLanding(s shape) {
	if s.bounds().touches(p.screen) {
		p.fillShape(s, faded(knockbackColor, 0.04))
		p.strokeShape(s, landingLine)
		p.captions.bodies.mark(s.bounds())
		p.shown.add(landingKey)
	}
}

func (k *knockback) describe() {
	if k.title != "" {
		return
	}
	k.title = "knockback " + magnitude(k.Velocity) + "/s"
	switch {
	case k.blocked && k.reach == vec{}:
		k.detail = text.Number(k.Left) + " s left  ·  held by a solid"
	case k.blocked:
		k.detail = text.Number(k.Left) + " s left  ·  " + magnitude(k.reach) + " to go, against a solid"
	case k.Timed:
		k.detail = text.Number(k.Left) + " s left  ·  " + magnitude(k.reach) + " to go"
	}
}

func (p *painter) drawIgnoredKnockbacks() {
	all := p.stage.knockbacks.ignored
	inFocus := func(i int) bool { return p.inFocus(all[i].body.id) }
	chosen := p.choose(&p.stage.knockbacks.ignoredIndex, inFocus)
	for _, i := range chosen {
		k := &all[i]
		r, captioned := rankAmong(len(chosen), knockbackRank, inFocus(i))
		style := ignoredArrow
		if !captioned {
			style = style.slight()
		}
		// It moves nothing, so it has no true length. It stands aside from the knockback that did count.
		a := arrow{tail: p.camera.ToScreen(k.body.center), direction: xy(1, 0)}
		if direction, _, ok := polar(k.velocity); ok {
			a = arrow{tail: a.tail.Add(perp(direction).Scale(p.px(1.7 * style.headSize))), direction: direction, length: p.px(style.shortest)}
		}
		if !a.bounds().touches(p.screen) {
			continue
		}
		p.commit(&style, a)
		p.shown.add(ignoredKey)
		if !captioned {
			continue
		}
		if k.detail == "" && a.length > 0 {
			k.detail = magnitude(k.velocity) + "/s"
		}
		p.say(caption{rank: r, title: "knockback ignored", detail: k.detail, color: ignoredColor, target: spot(a.tip()).Grown(p.px(6)), small: true})
	}
}

// eachMover calls draw for the bodies in view that are large enough to follow, if there
// are at most limit, and for those in focus. It reports whether it left out a crowd.
func (p *painter) eachMover(limit int, draw func(*body)) (crowded bool) {
	followed := func(b *body) bool {
		return b.kind == pointBody || b.kind == projectileBody || b.smallerSide()*p.camera.Zoom >= p.px(3)
	}
	count := 0
	for _, i := range p.visible {
		if b := &p.stage.bodies[i]; b.kind != solidBody && followed(b) {
			count++
		}
	}
	for _, i := range p.visible {
		if b := &p.stage.bodies[i]; p.inFocus(b.id) || count <= limit && len(p.visible) <= maxPlainBodies && followed(b) {
			draw(b)
		}
	}
	return count > limit
}

func (p *painter) drawVelocities() {
	s := p.stage
	if !s.lens.Knows(roles.Velocity) {
		return
	}
	crowded := p.eachMover(maxArrows, func(b *body) {
		velocity, _ := s.lens.Vector(roles.Velocity, s.cursor.State(), b.slot)
		style := velocityArrow
		if _, knocked := s.lens.Knockback(s.cursor.State(), b.slot); knocked {
			style.color = faded(style.color, 0.55)
		}
		if _, ok := p.arrow(&style, p.camera.ToScreen(b.center), velocity.Scale(glance)); ok {
			p.shown.add(velocityKey)
		}
	})
	if crowded {
		p.dropped |= someArrows
	}
}

func (p *painter) drawTrails() {
	s := p.stage
	crowded := p.eachMover(maxTrails, func(b *body) {
		p.points = s.history.appendTrail(p.points[:0], b, s.moment.pos.Frame)
		for i, at := range p.points {
			p.points[i] = p.camera.ToScreen(at)
		}
		if len(p.points) > 1 && boundsOfPoints(p.points).longerSide() >= p.px(3) {
			p.drawTrail(p.points, s.tint(b))
			p.shown.add(trailKey)
		}
	})
	if crowded {
		p.dropped |= someTrails
	}
}

// drawTrail fades towards the oldest point, and marks each frame where they are far enough apart.
func (p *pen) drawTrail(points []vec, tint color.NRGBA) {
	const shades = 5
	last := len(points) - 1
	for shade := range shades {
		piece := points[shade*last/shades : (shade+1)*last/shades+1]
		c := faded(tint, 0.5*(1-float64(shade)/shades))
		p.line(solid(c, 1.25), piece...)
		for i := 1; i < len(piece); i++ {
			if piece[i].Sub(piece[i-1]).Len() >= p.px(6) {
				p.circle(piece[i], p.px(1.75), c, 0)
			}
		}
	}
}
