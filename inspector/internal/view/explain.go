package view

import (
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

const longestCaption = 60

// EvidenceBounds returns what holds a finding's evidence, if it has any that can be drawn.
func EvidenceBounds(e *checks.Evidence) (plane.Bounds, bool) {
	if e == nil {
		return plane.Nowhere, false
	}
	all := plane.Nowhere
	for _, at := range e.Path {
		all = including(all, spot(at))
	}
	for _, a := range e.Arrows {
		all = including(including(all, spot(a.From)), spot(a.From.Add(a.By)))
	}
	var solids []plane.Bounds
	for _, b := range e.Outlines {
		if b.Solid {
			solids = append(solids, b.Area())
		} else {
			all = including(all, b.Area())
		}
	}
	// Of a long wall, only the part near the action matters.
	near := all.Grown(all.LongerSide() / 4)
	for _, b := range solids {
		if near.LongerSide() > 0 {
			b = b.Within(near)
		}
		if b.Exists() {
			all = including(all, b)
		}
	}
	return all, all.Exists()
}

func (p *painter) drawEvidence() {
	if p.Evidence == nil {
		return
	}
	for _, b := range p.Evidence.Outlines {
		if world.InWorld(b.Position) {
			p.strokeBody(&b, 0, evidenceLine)
			p.shown.add(evidenceKey)
			p.nameIfGone(b.ID, p.camera.boundsToScreen(b.Area()))
		}
	}
	p.points = p.points[:0]
	for _, at := range p.Evidence.Path {
		if world.InWorld(at) {
			p.points = append(p.points, p.camera.ToScreen(at))
			p.shown.add(pathKey)
		}
	}
	p.drawPath(p.points)
	for _, given := range p.Evidence.Arrows {
		style, key := &rightArrow, rightKey
		if given.Wrong {
			style, key = &wrongArrow, wrongKey
		}
		from := p.camera.ToScreen(given.From)
		target := spot(from)
		if a, ok := p.arrow(style, from, given.By); ok {
			target = spot(a.along(a.length * 0.7))
			p.shown.add(key)
		}
		p.say(caption{rank: evidenceRank, title: printable(given.Label, longestCaption), color: style.color, target: target.Grown(p.px(6))})
	}
}

// nameIfGone says whose an outline is when no body is left to show that.
func (p *painter) nameIfGone(id value.ID, target plane.Bounds) {
	if id == value.None || p.stage.Entity(id) != nil {
		return
	}
	title := p.stage.shortName(id) + " was here"
	if !slices.ContainsFunc(p.captions.wanted, func(c caption) bool { return c.title == title }) {
		p.say(caption{rank: evidenceRank, title: title, color: wrongColor, target: target})
	}
}

func (p *painter) drawPath(points []vec) {
	p.line(solid(wrongColor, 1.5), points...)
	for i, at := range points {
		p.circle(at, p.px(3), wrongColor, 0)
		if from := points[max(i-1, 0)]; p.clip.Holds(plane.Around(from, at)) {
			p.captions.arrows.markLine(from, at, p.px(3))
		}
	}
}

// drawLegs draws moves head to tail. Short ones are all magnified alike, so that they still add up.
func (p *painter) drawLegs() {
	const leastLongest = 72
	longest := 0.0
	for _, leg := range p.Legs {
		_, length, _ := polar(leg.By)
		longest = max(longest, length*p.camera.Zoom)
	}
	magnified := max(1, p.px(leastLongest)/longest)
	var last arrow
	for i, leg := range p.Legs {
		from := p.camera.ToScreen(leg.From)
		if last.length > 0 && !last.cut && continues(p.Legs[i-1], leg) {
			from = last.tip()
			if direction, _, _ := polar(p.camera.facing(leg.By)); direction.Dot(last.direction) < -0.9 {
				from = from.Add(p.sidestep(last.direction))
				p.line(solid(faded(legArrow.color, 0.5), 1), last.tip(), from)
			}
		}
		var ok bool
		if last, ok = p.aim(&legArrow, from, leg.By.Scale(magnified)); !ok {
			continue
		}
		last.stretched = last.stretched || magnified > 1
		p.commit(&legArrow, last)
		p.shown.add(legKey)
		target := spot(last.along(last.length / 2)).Grown(p.px(4))
		p.say(caption{rank: legRank, title: printable(leg.Label, longestCaption), detail: p.source(leg.Source), color: legArrow.color, target: target})
	}
}

func continues(first, second Leg) bool {
	return first.From.Add(first.By).Sub(second.From).Len() <= 0.01*first.By.Len()
}

// sidestep keeps a leg that doubles back off the one before, always to the same side.
func (p *pen) sidestep(direction vec) vec {
	side := direction.Perp().Scale(p.px(14))
	if side.X+side.Y < 0 {
		return side.Scale(-1)
	}
	return side
}
