package view

import (
	"image/color"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

func (p *painter) drawKnockbacks() {
	for i := range p.knockbacks {
		k, style := &p.knockbacks[i], knockbackArrow
		r, captioned := rankAmong(len(p.knockbacks), knockbackRank, p.inFocus(k.ID))
		if !captioned {
			style = style.slight()
		}
		if k.Knock.Timed && !k.Reach.IsZero() && sideOf(&k.Body)*p.camera.Zoom >= p.px(5) {
			p.drawLanding(k.Moved(k.Reach))
		}
		center, way := p.camera.ToScreen(k.Middle()), k.Reach
		target := spot(center)
		if k.Blocked && way.IsZero() {
			way = k.velocity.Unit().Scale(1 / p.camera.Zoom) // only its direction is left to show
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

func (p *painter) drawLanding(b world.Body) {
	if b.Area().Touches(p.area) {
		p.fillCollider(b.Position, b.Collider, faded(knockbackColor, 0.04))
		p.strokeBody(&b, 0, landingLine)
		p.captions.bodies.mark(p.camera.boundsToScreen(b.Area()))
		p.shown.add(landingKey)
	}
}

func (k *knockback) describe() {
	if k.title != "" {
		return
	}
	k.title = "knockback " + magnitude(k.velocity) + "/s"
	switch {
	case k.Knock.Throw != nil && k.Knock.Throw.Inferred:
		k.title += " (inferred)"
	case k.Blocked && k.Reach.IsZero():
		k.detail = text.Number(k.Knock.Left) + " s left  ·  held by a solid"
	case k.Blocked:
		k.detail = text.Number(k.Knock.Left) + " s left  ·  " + magnitude(k.Reach) + " to go, against a solid"
	case k.Knock.Timed:
		k.detail = text.Number(k.Knock.Left) + " s left  ·  " + magnitude(k.Reach) + " to go"
	}
}

func (p *painter) drawIgnoredKnockbacks() {
	for i := range p.ignored {
		k := &p.ignored[i]
		r, captioned := rankAmong(len(p.ignored), knockbackRank, p.inFocus(k.ID))
		style := ignoredArrow
		if !captioned {
			style = style.slight()
		}
		// It moves nothing, so it has no true length. It stands aside from the knockback that did count.
		a := arrow{tail: p.camera.ToScreen(k.Middle()), direction: xy(1, 0)}
		if direction, _, ok := polar(p.camera.facing(k.velocity)); ok {
			a = arrow{tail: a.tail.Add(direction.Perp().Scale(p.px(1.7 * style.headSize))), direction: direction, length: p.px(style.shortest)}
		}
		if !a.bounds().Touches(p.screen) {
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
	followed := func(b *body) bool { return b.Collider == nil || b.Projectile || b.Side*p.camera.Zoom >= p.px(3) }
	count := 0
	for i := range p.bodies {
		if b := &p.bodies[i]; !b.Solid && followed(b) {
			count++
		}
	}
	for i := range p.bodies {
		if b := &p.bodies[i]; p.inFocus(b.ID) || count <= limit && len(p.bodies) <= maxPlainBodies && followed(b) {
			draw(b)
		}
	}
	return count > limit
}

func (p *painter) drawVelocities() {
	if p.stage.world.Lens.Knows(roles.Velocity) && p.eachMover(maxArrows, p.drawVelocity) {
		p.dropped |= someArrows
	}
}

func (p *painter) drawVelocity(b *body) {
	style := velocityArrow
	if b.IsKnocked() {
		style.color = faded(style.color, 0.55)
	}
	// A solver leaves a trace of velocity on a body at rest.
	if by := b.Velocity.Scale(glance); by.Len() > world.DefaultJitter*sideOf(&b.Body) {
		if _, ok := p.arrow(&style, p.camera.ToScreen(b.Middle()), by); ok {
			p.shown.add(velocityKey)
		}
	}
}

func (p *painter) drawTrails() {
	s := p.stage
	crowded := p.eachMover(maxTrails, func(b *body) {
		if b.IsPart && s.world.OwnerOf(b.Entity).Collider != nil {
			return // its owner's trail is enough
		}
		p.points = s.history.appendTrail(p.points[:0], s.world, b.Entity)
		for i, at := range p.points {
			p.points[i] = p.camera.ToScreen(at)
		}
		if plane.Around(p.points...).LongerSide() >= p.px(3) {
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
