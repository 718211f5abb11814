package view

import (
	"image/color"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
)

var kindKeys = [bodyKinds]legendKey{solidKey, pointKey, colliderKey, projectileKey}

func (p *painter) drawBodies() {
	p.bins.reset(p.screen.Max, max(p.px(2), math.Sqrt(p.screen.Max.X*p.screen.Max.Y/(2*maxPlainBodies))))
	if len(p.bodies) > maxDetailedBodies {
		p.drawPlainBodies()
		return
	}
	solids := 0
	for i := range p.bodies {
		if p.bodies[i].Solid {
			solids++
		}
	}
	for kind := range bodyKinds {
		for i := range p.bodies {
			if b := &p.bodies[i]; kindOf(&b.Body) == kind {
				p.drawBody(b, solids <= maxHatchedSolids)
				if kind != solidBody {
					p.captions.bodies.mark(p.camera.boundsToScreen(b.Area()))
				}
			}
		}
	}
}

func (p *painter) drawBody(b *body, hatched bool) {
	kind, tint := kindOf(&b.Body), p.stage.tint(b)
	if b.Collider == nil || !b.IsSensor() || b.Projectile {
		p.shown.add(kindKeys[kind])
	}
	switch box := p.camera.boundsToScreen(b.Area()); {
	case kind == pointBody:
		p.drawCross(box.Min, tint)
	case box.LongerSide() < p.px(4):
		p.quad(box.Union(spot(box.Center()).Grown(p.px(1))), tint)
	case b.Tiles != nil:
		p.drawTiles(b, p.lookOf(kind, tint, 0))
	case p.ink < 0 && !p.bins.claim(box.Min): // of a heap, one outline for every few pixels
	default:
		l := p.lookOf(kind, tint, b.Side*p.camera.Zoom)
		l.asSensor, l.sensorKey = p.lookOfSensors(b)
		if !hatched {
			l.hatch = stroke{}
		}
		p.drawCollider(b.Position, b.Collider, l)
	}
}

func (p *pen) drawCross(at vec, tint color.NRGBA) {
	arm, thickness := math.Round(p.px(3)), math.Round(p.px(1))
	low := snapped(spot(at)).Min
	high := low.Add(xy(thickness, thickness))
	p.quad(rect(low.Sub(xy(arm, 0)), high.Add(xy(arm, 0))), tint)
	p.quad(rect(low.Sub(xy(0, arm)), high.Add(xy(0, arm))), tint)
}

// drawPlainBodies draws each body as one quad. Of a multitude it draws one for every few pixels.
func (p *painter) drawPlainBodies() {
	p.dropped |= someShapes
	binned := len(p.bodies) > maxPlainBodies
	large := 0
	for _, solids := range [...]bool{true, false} {
		for i := range p.bodies {
			b := &p.bodies[i]
			if b.Solid != solids {
				continue
			}
			switch box := p.camera.boundsToScreen(b.Area()); {
			case box.LongerSide() > p.px(24) && large < maxDetailedBodies:
				large++
				p.drawBody(b, false)
			case !binned && p.spendInk(box):
				p.quad(box, plainColor(b.Collider, p.stage.tint(b)))
			case box.LongerSide() > p.px(24) && p.ink < 0:
			case p.bins.claim(box.Center()):
				p.quad(box.Union(spot(box.Center()).Grown(p.bins.cell/3)), plainColor(b.Collider, p.stage.tint(b)))
			}
		}
	}
}

func (p *painter) drawSelection() {
	if e := p.stage.Entity(p.Hovered); e != nil && p.Hovered != p.Selected {
		p.fillCollider(e.Position, e.Collider, faded(white, 0.08))
		p.strokeBody(&e.Body, p.px(3), solid(faded(white, 0.7), 1))
	}
	if e := p.stage.Entity(p.Selected); e != nil && e.Area().Touches(p.area) {
		p.drawBrackets(p.camera.boundsToScreen(e.Area()), white)
		if !e.Solid {
			p.captions.bodies.mark(p.camera.boundsToScreen(e.Area()).Grown(p.px(5)))
		}
	}
}

// drawBrackets marks the corners of a box, and so hides none of its edges.
func (p *pen) drawBrackets(box plane.Bounds, c color.NRGBA) {
	box = snapped(box.Union(spot(box.Center()).Grown(p.px(3))).Grown(p.px(4)))
	arm := clamp(min(box.Size().X, box.Size().Y)/4, p.px(4), p.px(14))
	for _, corner := range box.Corners() {
		inward := box.Center().Sub(corner)
		p.line(solid(c, 2), corner.Add(xy(math.Copysign(arm, inward.X), 0)), corner, corner.Add(xy(0, math.Copysign(arm, inward.Y))))
	}
}

func (p *painter) labelBodies() {
	const smallest, mostRepeats, mostNamesakes = 5, 3, 24
	p.chosen = p.chosen[:0]
	for i := range p.bodies {
		if b := &p.bodies[i]; p.inFocus(b.ID) {
			p.labelBody(b, selectionRank)
		} else if b.IsPart && p.stage.world.OwnerOf(b.Entity).Collider != nil && !p.inFocus(b.Owner) {
			continue // its colour says whose it is
		} else if b.Collider == nil || b.Bounds.LongerSide()*p.camera.Zoom >= p.px(smallest) {
			p.chosen = append(p.chosen, b)
		}
	}
	if len(p.chosen) > maxDetailedBodies {
		p.dropped |= someLabels
		return
	}
	if p.repeats == nil {
		p.repeats = map[string]int{}
	}
	clear(p.repeats)
	for _, b := range p.chosen {
		p.repeats[p.stage.label(b)]++
	}
	// Tiles, bullets, sparks and hordes are told by their looks.
	p.chosen = slices.DeleteFunc(p.chosen, func(b *body) bool {
		if kindOf(&b.Body) == movingBody {
			return p.repeats[b.label] > mostNamesakes || b.inferred && p.repeats[b.label] > mostRepeats
		}
		return b.inferred || p.repeats[b.label] > mostRepeats
	})
	if len(p.chosen) > maxLabels {
		p.dropped |= someLabels
		return
	}
	for _, b := range p.chosen {
		p.labelBody(b, labelRank)
	}
}

func (p *painter) labelBody(b *body, r rank) {
	c := caption{rank: r, title: p.stage.label(b), color: mixed(p.stage.tint(b), white, 0.55), close: r == labelRank}
	c.target = p.camera.boundsToScreen(b.Area())
	if b.Collider != nil && (b.Main == nil || b.Main.Shape.Chain) {
		c.target = p.firstFixtureInView(b)
	} else if b.Collider != nil {
		c.inside = p.figureAt(b.Position, b.Main.Points, b.Main.Radius).bounds()
		if !(figure{core: p.core}).isBox() {
			half := xy(0.38, 0.32).Scale(b.Main.Width() * p.camera.Zoom)
			middle := p.camera.ToScreen(b.Position.Add(b.Main.Middle()))
			c.inside = rect(middle.Sub(half), middle.Add(half))
			if b.Solid && !p.screen.Holds(spot(middle)) && !p.inFocus(b.ID) {
				return // beside its bounds, the label would seem to be a neighbour's
			}
		}
	}
	c.small = r == labelRank && (kindOf(&b.Body) != movingBody || b.Side*p.camera.Zoom < p.px(48))
	if b.inferred {
		c.color = quietColor
		p.shown.add(inferredKey)
	}
	if b.Collider == nil || p.inFocus(b.ID) && c.target.LongerSide() < p.px(48) {
		c.target = c.target.Grown(p.px(4))
	}
	p.say(c)
}

// firstFixtureInView gives the label of a tile map or a chain something to stand by, as their bounds are mostly air.
func (p *painter) firstFixtureInView(b *body) plane.Bounds {
	for f := range b.FixturesIn(p.area.Grown(-p.px(40) / p.camera.Zoom).Moved(b.Position.Neg())) {
		return p.camera.boundsToScreen(f.Bounds.Moved(b.Position.Add(f.Offset)))
	}
	return plane.Nowhere
}

func (p *painter) drawGhosts() {
	if p.Ghost == nil {
		return
	}
	p.Ghost.catchUp()
	p.near = p.Ghost.world.In(p.area, p.near[:0])
	drawn := 0
	for _, ghost := range p.near {
		twin := p.stage.Entity(ghost.ID)
		same := twin != nil && twin.Area() == ghost.Area()
		if same && (kindOf(&ghost.Body) != movingBody || len(p.near) > maxGhosts) {
			continue
		}
		drawn++
		if drawn > maxGhosts && !p.inFocus(ghost.ID) {
			p.dropped |= someGhosts
			continue
		}
		p.drawGhost(ghost, twin, same)
	}
}

func (p *painter) drawGhost(ghost, twin *world.Entity, same bool) {
	p.shown.add(ghostKey)
	line := ghostLine
	if same {
		line.color = faded(line.color, 0.4)
	}
	p.strokeBody(&ghost.Body, 0, line)
	p.captions.bodies.mark(p.camera.boundsToScreen(ghost.Area()))
	if twin != nil && twin.Middle() != ghost.Middle() {
		from, to := p.camera.ToScreen(ghost.Middle()), p.camera.ToScreen(twin.Middle())
		p.line(solid(faded(ghostColor, 0.7), 1), from, to)
		p.circle(from, p.px(3), ghostColor, 1)
		p.circle(to, p.px(2.5), ghostColor, 0)
	}
}
