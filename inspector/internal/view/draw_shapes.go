package view

import (
	"image/color"
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
)

// A look is how a shape is drawn. The line stands off by the margin.
type look struct {
	fill        color.NRGBA
	hatch, line stroke
	margin      float64
	// asSensor, if set, is the look of the body's sensors, and sensorKey their mark in the legend.
	asSensor  *look
	sensorKey legendKey
}

var (
	sensorLook   = look{fill: faded(sensorColor, 0.07), line: stroke{sensorColor, 1.25, 4, 3}}
	disabledLook = look{line: stroke{faded(quietColor, 0.7), 1, 1.5, 3.5}}
	oneWayLook   = look{fill: faded(oneWayColor, 0.1), line: solid(faded(oneWayColor, 0.35), 1)}
)

// boxLook is that of a hitbox or a hurtbox: its fill says which, and its line whose it is.
func boxLook(fill, owner color.NRGBA) look {
	return look{fill: faded(fill, 0.28), line: stroke{owner, 1.25, 4, 3}}
}

// lookOfSensors returns how a body's sensors are drawn, if its name or its owner says more than that they are sensors.
func (p *painter) lookOfSensors(b *body) (*look, legendKey) {
	w := p.stage.world
	line := func(own color.NRGBA) color.NRGBA {
		if b.IsPart {
			return p.stage.tint(b)
		}
		return own
	}
	switch {
	case !b.IsSensor() || b.Projectile:
	case w.IsNamed(b.Entity, roles.HitboxNoun):
		return new(boxLook(hitboxColor, line(hitboxColor))), hitboxKey
	case w.IsNamed(b.Entity, roles.HurtboxNoun):
		return new(boxLook(hurtboxColor, line(hurtboxColor))), hurtboxKey
	case b.IsPart:
		return &look{line: stroke{faded(p.stage.tint(b), 0.6), 1, 4, 3}}, sensorKey
	}
	return nil, sensorKey
}

// lookOf takes the length of the body's smaller side in pixels.
func (p *pen) lookOf(kind bodyKind, tint color.NRGBA, side float64) look {
	switch kind {
	case solidBody:
		return look{fill: faded(tint, 0.2), hatch: solid(faded(tint, 0.4), 1), line: solid(tint, 1)}
	case projectileBody: // arrows must show on a large one
		return look{fill: faded(tint, clamp(p.px(12)/side, 0.4, 1)), line: solid(faded(tint, 0.45), 1), margin: p.px(2.5)}
	}
	return look{fill: faded(tint, 0.2), line: solid(tint, clamp(side/p.px(16), 1, 2))}
}

// lookOfPart lets what a shape does win over the look of its body.
func (p *painter) lookOfPart(part *world.Part, usual look) look {
	switch shape := part.Shape; {
	case shape.Disabled:
		p.shown.add(disabledKey)
		return disabledLook
	case shape.Sensor && usual.margin > 0: // a projectile is still told by its fill
		p.shown.add(sensorKey)
		usual.line = sensorLook.line
	case shape.Sensor && usual.asSensor != nil:
		p.shown.add(usual.sensorKey)
		return *usual.asSensor
	case shape.Sensor:
		p.shown.add(sensorKey)
		return sensorLook
	case !part.OneWay.IsZero():
		p.shown.add(oneWayKey)
		return oneWayLook
	case shape.Chain:
		usual.line = solid(mixed(usual.line.color, white, 0.25), 2)
	}
	return usual
}

func (p *painter) drawCollider(at vec, c *world.Collider, usual look) {
	var stroked *world.Shape
	for f := range c.FixturesIn(p.area.Moved(at.Neg())) {
		l, shape := p.lookOfPart(f.Part, usual), p.figureAt(at, f.Points, f.Radius)
		if f.Shape.Chain && shape.radius < p.px(2) {
			p.line(l.line, shape.core...)
		} else if p.fillPart(shape, l, f.Width()); f.Shape.Chain {
			p.strokeFigure(shape, solid(l.line.color, 1))
		} else if f.Shape != stroked {
			stroked = f.Shape
			p.strokeShape(at, f.Shape, l.margin, l.line)
		}
		if !f.OneWay.IsZero() && !f.Shape.Sensor && !f.Shape.Disabled {
			p.drawBlockingSide(at, f.Part)
		}
	}
}

func (p *painter) fillPart(f figure, l look, width float64) {
	if !p.spendInk(f.bounds()) {
		return
	}
	p.fillFigure(f, l.fill)
	if l.hatch.width > 0 && width*p.camera.Zoom >= p.px(4) {
		p.hatch(f, p.camera.ToScreen(vec{}), l.hatch)
	}
}

// spendInk reports whether a box may still be filled. A heap of large bodies would otherwise paint the view thousands of times.
func (p *painter) spendInk(box plane.Bounds) bool {
	if size := box.Within(p.screen).Size(); size.X > 0 && size.Y > 0 {
		p.ink -= size.X * size.Y
	}
	if p.ink < 0 {
		p.dropped |= someFills
	}
	return p.ink >= 0
}

// drawBlockingSide marks the faces of a one-way part that block.
func (p *painter) drawBlockingSide(at vec, part *world.Part) {
	mark := func(from, to, normal vec) {
		out := at.Add(normal.Scale(part.Radius))
		from, to = p.camera.ToScreen(out.Add(from)), p.camera.ToScreen(out.Add(to))
		p.drawOneWay(from, to, p.camera.facing(normal))
		if from.X == to.X || from.Y == to.Y {
			p.captions.arrows.mark(plane.Around(from, to).Grown(p.px(3)))
		}
	}
	for _, face := range part.Faces {
		if face.Normal.Dot(part.OneWay) > world.Aslant && face.From != face.To {
			mark(face.From, face.To, face.Normal)
		}
	}
	if len(part.Points) == 1 {
		along := part.OneWay.Perp().Scale(part.Radius / 2)
		mark(part.Points[0].Sub(along), part.Points[0].Add(along), part.OneWay)
	}
}

// drawOneWay draws a bold edge, with teeth that point the way in which bodies pass.
func (p *pen) drawOneWay(from, to, normal vec) {
	p.line(solid(oneWayColor, 2), from, to)
	direction, length, _ := polar(to.Sub(from))
	enter, leave, inView := p.clip.Crossing(from, direction, length)
	if !inView || length < p.px(6) {
		return
	}
	spacing := length / math.Ceil(length/p.px(16))
	half, rise, first := direction.Scale(p.px(3)), normal.Scale(p.px(4.5)), math.Floor(enter/spacing)+0.5
	for i := range int(min(leave-enter, 2*p.clip.LongerSide())/spacing + 0.5) {
		at := from.Add(direction.Scale((first + float64(i)) * spacing))
		if half.Cross(rise) > 0 {
			half = half.Neg()
		}
		p.polygon(oneWayColor, at.Sub(half), at.Add(rise), at.Add(half))
	}
}

// drawTiles draws the cells in view. Where they are many or tiny, it draws each run of a row as one quad.
func (p *painter) drawTiles(b *body, l look) {
	area, side := p.area.Moved(b.Position.Neg()).Within(b.Bounds), b.Side*p.camera.Zoom
	count := 0
	for range b.Tiles.In(area) {
		count++
		if count > maxDetailedTiles || side < p.px(4) {
			p.drawPlainTiles(b, area, int(min(math.Ceil(p.px(2)/side), math.MaxInt32)))
			return
		}
	}
	// The seams show, since bodies catch on them, but less than the outlines of bodies.
	l.line.color = faded(l.line.color, 0.6)
	if count > maxHatchedSolids {
		l.hatch = stroke{}
	}
	for cell, tile := range b.Tiles.In(area) {
		p.drawCollider(b.Position.Add(b.Tiles.CenterOf(cell)), tile, l)
	}
}

func (p *painter) drawPlainTiles(b *body, area plane.Bounds, stride int) {
	p.dropped |= someShapes
	var run plane.Bounds
	var runColor color.NRGBA
	margin := float64(stride-1) * b.Side / 2
	for cell, tile := range b.Tiles.Sample(area, stride) {
		box := p.camera.boundsToScreen(tile.Bounds.Moved(b.Position.Add(b.Tiles.CenterOf(cell))).Grown(margin))
		c := plainColor(tile, p.stage.tint(b))
		if c == runColor && box.Min.Y == run.Min.Y && box.Max.Y == run.Max.Y && box.Grown(0.5).Touches(run) {
			run = run.Union(box)
			continue
		}
		if runColor.A > 0 {
			p.quad(run, runColor)
		}
		run, runColor = box, c
	}
	if runColor.A > 0 {
		p.quad(run, runColor)
	}
}

// plainColor is for a collider that is drawn as one quad.
func plainColor(c *world.Collider, tint color.NRGBA) color.NRGBA {
	switch {
	case c == nil || c.Main == nil:
	case c.Main.Shape.Disabled:
		return faded(quietColor, 0.15)
	case c.IsSensor():
		return faded(sensorColor, 0.4)
	case !c.Main.OneWay.IsZero():
		tint = oneWayColor
	}
	return faded(tint, 0.7)
}
