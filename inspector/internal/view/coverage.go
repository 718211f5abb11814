package view

import "github.com/hitstop-go/hitstop/internal/plane"

// Coverage is what a hunt has seen of a level.
type Coverage struct {
	// Places are the squares that the player has reached.
	Places []plane.Bounds
	Marks  []Mark
}

// A Mark is where a bug is.
type Mark struct {
	At    plane.Vec
	Label string
}

// Bounds holds the places and the marks.
func (c Coverage) Bounds() (plane.Bounds, bool) {
	all := plane.Nowhere
	for _, place := range c.Places {
		all = all.Union(place)
	}
	for _, mark := range c.Marks {
		all = all.Union(plane.Around(mark.At))
	}
	return all, all.Exists()
}

var reachedColor = faded(velocityColor, 0.17)

const markRadius, markWidth = 11, 2.5

// drawReached goes under the bodies, and drawMarks over them.
func (p *painter) drawReached() {
	for _, place := range p.Coverage.Places {
		p.quad(p.camera.boundsToScreen(place), reachedColor)
		p.shown.add(reachedKey)
	}
}

func (p *painter) drawMarks() {
	for _, mark := range p.Coverage.Marks {
		if at := p.camera.ToScreen(mark.At); p.screen.Touches(spot(at)) {
			p.circle(at, p.px(markRadius), wrongColor, p.px(markWidth))
			p.say(caption{rank: evidenceRank, title: printable(mark.Label, longestCaption), color: wrongColor, target: spot(at).Grown(p.px(markRadius))})
			p.shown.add(bugKey)
		}
	}
}
