package view

import (
	"image/color"
	"math"
	"slices"
)

var kindKeys = [bodyKinds]legendKey{solidKey, pointKey, colliderKey, projectileKey}

func (p *painter) drawBodies() {
	var counts [bodyKinds]int
	for _, i := range p.visible {
		counts[p.stage.bodies[i].kind]++
	}
	if len(p.visible) > maxDetailedBodies {
		p.drawPlainBodies()
		return
	}
	for kind := range bodyKinds {
		for _, i := range p.visible {
			if b := &p.stage.bodies[i]; b.kind == kind {
				s := p.camera.shapeToScreen(b.shape)
				p.drawBody(s, kind, p.stage.tint(b), counts[solidBody] <= maxHatchedSolids)
				p.shown.add(kindKeys[kind])
				if kind != solidBody {
					p.captions.bodies.mark(s.bounds())
				}
			}
		}
	}
}

func (p *painter) drawBody(s shape, kind bodyKind, tint color.NRGBA, hatched bool) {
	switch {
	case kind == pointBody:
		arm, thickness := math.Round(p.px(3)), math.Round(p.px(1))
		dot := snapped(spot(s.center)).Min
		middle := Bounds{dot, dot.Add(xy(thickness, thickness))}
		p.quad(Bounds{middle.Min.Sub(xy(arm, 0)), middle.Max.Add(xy(arm, 0))}, tint)
		p.quad(Bounds{middle.Min.Sub(xy(0, arm)), middle.Max.Add(xy(0, arm))}, tint)
	case s.bounds().longerSide() < p.px(4):
		p.quad(s.bounds().Union(spot(s.center).Grown(p.px(1))), tint)
	case kind == solidBody:
		p.fillShape(s, faded(tint, 0.2))
		if hatched && s.smallerSide() >= p.px(4) {
			p.hatch(s, p.camera.ToScreen(vec{}), p.px(10), solid(faded(tint, 0.4), 1))
		}
		p.strokeShape(s, solid(tint, 1))
	case kind == projectileBody:
		p.fillShape(s, faded(tint, clamp(p.px(12)/s.smallerSide(), 0.4, 1))) // arrows must show on a large one
		p.strokeShape(s.grown(p.px(2.5)), solid(faded(tint, 0.45), 1))
	default:
		p.fillShape(s, faded(tint, 0.2))
		p.strokeShape(s, solid(tint, clamp(s.smallerSide()/p.px(16), 1, 2)))
	}
}

// drawPlainBodies draws each body as one quad. Of a multitude it draws one for every few pixels.
func (p *painter) drawPlainBodies() {
	p.dropped |= someShapes
	binned := len(p.visible) > maxPlainBodies
	p.bins.reset(p.screen.Max, max(p.px(2), math.Sqrt(p.screen.Max.X*p.screen.Max.Y/(2*maxPlainBodies))))
	large := 0
	for _, solids := range [...]bool{true, false} {
		for _, i := range p.visible {
			b := &p.stage.bodies[i]
			if (b.kind == solidBody) != solids {
				continue
			}
			box := p.camera.boundsToScreen(p.stage.bodyIndex.boxes[i])
			switch {
			case box.longerSide() > p.px(24) && large < maxDetailedBodies:
				large++
				p.drawBody(p.camera.shapeToScreen(b.shape), b.kind, p.stage.tint(b), false)
			case !binned:
				p.quad(box, faded(p.stage.tint(b), 0.7))
			case p.bins.claim(box.Center()):
				p.quad(box.Union(spot(box.Center()).Grown(p.bins.cell/3)), faded(p.stage.tint(b), 0.7))
			}
		}
	}
}

func (p *painter) drawSelection() {
	if b := p.stage.body(p.Hovered); b != nil && p.Hovered != p.Selected {
		s := p.camera.shapeToScreen(b.shape)
		p.fillShape(s, faded(white, 0.08))
		p.strokeShape(s.grown(max(p.px(3), p.px(6)-s.smallerSide()/2)), solid(faded(white, 0.7), 1))
	}
	if b := p.stage.body(p.Selected); b != nil && b.bounds().touches(p.area) {
		p.drawBrackets(p.camera.boundsToScreen(b.bounds()))
		p.captions.bodies.mark(p.camera.boundsToScreen(b.bounds()).Grown(p.px(5)))
	}
}

// drawBrackets marks the corners of a box, and so hides none of its edges.
func (p *pen) drawBrackets(box Bounds) {
	box = snapped(box.Union(spot(box.Center()).Grown(p.px(3))).Grown(p.px(4)))
	arm := clamp(min(box.Size().X, box.Size().Y)/4, p.px(4), p.px(14))
	for _, corner := range box.corners() {
		inward := box.Center().Sub(corner)
		p.line(solid(white, 2), corner.Add(xy(math.Copysign(arm, inward.X), 0)), corner, corner.Add(xy(0, math.Copysign(arm, inward.Y))))
	}
}

func (p *painter) labelBodies() {
	const smallest, mostRepeats, mostNamesakes = 5, 3, 24
	p.chosen = p.chosen[:0]
	for _, i := range p.visible {
		b := &p.stage.bodies[i]
		if p.inFocus(b.id) {
			p.labelBody(b, selectionRank)
		} else if b.kind == pointBody || p.stage.bodyIndex.boxes[i].longerSide()*p.camera.Zoom >= p.px(smallest) {
			p.chosen = append(p.chosen, i)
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
	for _, i := range p.chosen {
		p.repeats[p.stage.label(&p.stage.bodies[i])]++
	}
	// Tiles, bullets, sparks and hordes are told by their looks.
	p.chosen = slices.DeleteFunc(p.chosen, func(i int) bool {
		b := &p.stage.bodies[i]
		if b.kind == movingBody {
			return p.repeats[b.label] > mostNamesakes || b.inferred && p.repeats[b.label] > mostRepeats
		}
		return b.inferred || p.repeats[b.label] > mostRepeats
	})
	if len(p.chosen) > maxLabels {
		p.dropped |= someLabels
		return
	}
	for _, i := range p.chosen {
		p.labelBody(&p.stage.bodies[i], labelRank)
	}
}

func (p *painter) labelBody(b *body, r rank) {
	c := caption{rank: r, title: p.stage.label(b), color: mixed(p.stage.tint(b), white, 0.55), close: r == labelRank}
	c.target, c.inside = p.camera.boundsToScreen(b.bounds()), p.camera.boundsToScreen(b.core())
	c.small = r == labelRank && (b.kind != movingBody || b.smallerSide()*p.camera.Zoom < p.px(48))
	if b.inferred {
		c.color = quietColor
		p.shown.add(inferredKey)
	}
	if b.kind == pointBody || p.inFocus(b.id) && c.target.longerSide() < p.px(48) {
		c.target = c.target.Grown(p.px(4))
	}
	p.say(c)
}

func (p *painter) drawGhosts() {
	if p.Ghost == nil {
		return
	}
	p.Ghost.catchUp()
	p.found = p.Ghost.bodyIndex.find(p.area, p.found)
	drawn := 0
	for _, i := range p.found {
		ghost := &p.Ghost.bodies[i]
		twin := p.stage.body(ghost.id)
		same := twin != nil && twin.shape == ghost.shape
		if same && (ghost.kind != movingBody || len(p.found) > maxGhosts) {
			continue
		}
		if drawn++; drawn > maxGhosts && !p.inFocus(ghost.id) {
			p.dropped |= someGhosts
			continue
		}
		p.drawGhost(ghost, twin, same)
	}
}

func (p *painter) drawGhost(ghost, twin *body, same bool) {
	p.shown.add(ghostKey)
	s, line := p.camera.shapeToScreen(ghost.shape), ghostLine
	if same {
		line.color = faded(line.color, 0.4)
	}
	p.strokeShape(s.grown(max(0, p.px(3)-s.smallerSide()/2)), line)
	p.captions.bodies.mark(s.bounds())
	if twin != nil && twin.center != ghost.center {
		to := p.camera.ToScreen(twin.center)
		p.line(solid(faded(ghostColor, 0.7), 1), s.center, to)
		p.circle(s.center, p.px(3), ghostColor, 1)
		p.circle(to, p.px(2.5), ghostColor, 0)
	}
}
