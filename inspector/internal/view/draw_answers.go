package view

import (
	"github.com/hitstop-go/hitstop/inspector/internal/why"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// LegsOf returns the moves of a motion up to a step, as arrows.
func LegsOf(motion *why.Motion, upTo tape.Pos) (legs []Leg) {
	for _, move := range motion.Moves {
		if !upTo.Before(move.Pos) {
			leg := Leg{Label: text.Clean(move.System), From: move.From, By: move.Delta}
			if sources := move.Links[0].Sources; len(sources) == 1 {
				leg.Source = sources[0]
			}
			legs = append(legs, leg)
		}
	}
	return legs
}

func (p *painter) drawHolds() {
	for i := range p.Holds {
		h := &p.Holds[i]
		from, to := p.camera.ToScreen(h.Face[0]), p.camera.ToScreen(h.Face[1])
		if !plane.Around(from, to).Touches(p.screen) {
			continue
		}
		p.drawHold(from, to)
		p.shown.add(holdKey)
		p.captions.arrows.markLine(p.clip.Nearest(from), p.clip.Nearest(to), p.px(4))
		behind := from.Lerp(to, 0.5).Sub(p.camera.facing(h.Normal).Scale(p.px(4)))
		p.say(caption{rank: evidenceRank, title: "against " + printable(h.Name, longestCaption), color: wrongColor, target: spot(behind).Grown(p.px(4))})
	}
}

func (p *pen) drawHold(from, to vec) {
	p.line(solid(haloColor, 6), from, to)
	p.line(solid(wrongColor, 3.5), from, to)
}

// MeetingBounds returns what holds the place where a pair came nearest, if it has one.
func MeetingBounds(m *why.Meeting) (plane.Bounds, bool) {
	if m == nil || m.Nearest == nil {
		return plane.Nowhere, false
	}
	near := m.Nearest
	onA, onB := near.Ends(&near.First, &near.Second)
	small := near.First
	if near.Second.Bounds.LongerSide() < small.Bounds.LongerSide() {
		small = near.Second
	}
	all := plane.Around(onA, onB).Union(small.Area())
	return all.Grown(max(all.LongerSide(), near.Move.Len())), true
}

// drawMeeting shows a pair as it lay when nearest, with the gap or the overlap between them.
func (p *painter) drawMeeting() {
	m := p.Meeting
	if m == nil {
		return
	}
	if e := p.stage.Entity(m.B); e != nil && e.Area().Touches(p.area) {
		p.drawBrackets(p.camera.boundsToScreen(e.Area()), rightColor)
	}
	near := m.Nearest
	if near == nil {
		return
	}
	p.strokeBody(new(near.First.Only(near.A)), 0, nearestLine)
	p.strokeBody(new(near.Second.Only(near.B)), 0, nearestLine)
	p.shown.add(nearestKey)
	onA, onB := near.Ends(&near.First, &near.Second)
	from, to := p.camera.ToScreen(onA), p.camera.ToScreen(onB)
	detail := "gap " + text.Number(near.Distance)
	if near.Distance < 0 {
		detail = "overlap " + text.Number(-near.Distance)
	} else {
		bar := p.camera.facing(near.Normal).Perp().Scale(p.px(5))
		p.line(solid(rightColor, 1.5), from, to)
		p.line(solid(rightColor, 1.5), from.Sub(bar), from.Add(bar))
		p.line(solid(rightColor, 1.5), to.Sub(bar), to.Add(bar))
	}
	if near.Passing {
		detail += ", between two steps"
		for _, path := range near.Paths {
			if path[0] != path[1] {
				p.drawPath([]vec{p.camera.ToScreen(path[0]), p.camera.ToScreen(path[1])})
				p.shown.add(pathKey)
			}
		}
	}
	p.say(caption{rank: evidenceRank, title: string(m.Reason), detail: detail, color: rightColor, target: spot(from.Lerp(to, 0.5)).Grown(p.px(6))})
}
