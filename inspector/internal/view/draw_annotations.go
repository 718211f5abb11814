package view

import (
	"cmp"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/why"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// source returns a line of code as a caption's detail, if those are switched on.
func (p *painter) source(source string) string {
	if !p.Overlays.Has(Sources) {
		return ""
	}
	return printable(why.ShortSource(source), longestCaption)
}

// drawEngineContacts draws each as its point and its normal. Resting bodies have them all the time, so only the selection's get words.
func (p *painter) drawEngineContacts() {
	for i := range p.contacts {
		c := &p.contacts[i]
		if !c.isEngines() {
			continue
		}
		at, normal, other := p.place(c), c.MTV, c.B.ID
		if c.bYields() || c.B.ID == p.Selected && !c.B.Solid {
			normal, other = normal.Neg(), c.A.ID
		}
		if !p.clip.Holds(spot(at)) {
			continue
		}
		p.shown.add(contactKey)
		p.circle(at, p.px(2.5), mtvColor, 0)
		if direction, _, ok := polar(p.camera.facing(normal)); ok {
			p.commit(&normalArrow, arrow{tail: at, direction: direction, length: p.px(normalArrow.shortest)})
		}
		explained := len(p.Holds) > 0 || p.Evidence != nil || p.Meeting != nil
		if !explained && (c.A.ID == p.Selected && !c.A.Solid || c.B.ID == p.Selected && !c.B.Solid) {
			p.say(caption{
				rank: contactRank, title: "contact with " + p.stage.shortName(other), detail: p.source(c.Source),
				color: mtvColor, target: spot(at).Grown(p.px(6)), small: true, below: true,
			})
		}
	}
}

func (p *painter) drawRays() {
	rays, drawn := p.stage.annotations.Rays, 0
	for i := range rays {
		r := &rays[i]
		if !plane.Around(r.From, r.To, r.End).Touches(p.area) {
			continue
		}
		mine := r.Entity != value.None && p.inFocus(r.Entity)
		drawn++
		if drawn > maxDrawings && !mine {
			p.dropped |= someArrows
			continue
		}
		end := p.camera.ToScreen(r.End)
		p.drawRay(p.camera.ToScreen(r.From), end, p.camera.ToScreen(r.To), r.Struck)
		p.line(solid(rayColor, 1), end, end.Add(p.camera.facing(r.Normal).Unit().Scale(p.px(10))))
		if !mine || drawn > maxCaptioned {
			continue
		}
		outcome := ": no hit"
		if r.Hit != value.None {
			outcome = " hit " + p.stage.shortName(r.Hit)
		} else if r.Struck {
			outcome = " hit"
		}
		p.say(caption{
			rank: knockbackRank, title: cmp.Or(printable(r.Name, longestCaption), "ray") + outcome, detail: p.source(r.Source),
			color: rayColor, target: spot(end).Grown(p.px(4)), small: true,
		})
	}
}

// drawRay draws a hit as a full line up to a dot, and a miss as a dashed one up to a ring.
func (p *painter) drawRay(from, end, to vec, struck bool) {
	if !struck {
		p.shown.add(missKey)
		p.line(stroke{rayColor, 1.25, 4, 3}, from, to)
		p.circle(to, p.px(2.5), rayColor, 1)
		return
	}
	p.shown.add(hitKey)
	p.line(solid(rayColor, 1.5), from, end)
	p.line(stroke{faded(rayColor, 0.4), 1, 2, 4}, end, to)
	p.circle(end, p.px(3), rayColor, 0)
}

// drawDrawings draws those in the world, or those on the screen.
func (p *painter) drawDrawings(onScreen bool) {
	drawings, drawn := p.stage.annotations.Drawings, 0
	for i := range drawings {
		d := &drawings[i]
		if d.OnScreen != onScreen || !onScreen && !d.Shapes.Bounds.Union(plane.Around(d.Arrow...)).Touches(p.area) && (d.Text == "" || !p.area.Holds(spot(d.At))) {
			continue
		}
		drawn++
		if drawn > maxDrawings {
			p.dropped |= someDrawings
			return
		}
		p.drawDrawing(d)
		if !onScreen {
			p.shown.add(drawingKey)
		}
	}
}

func (p *painter) drawDrawing(d *world.Drawing) {
	c, toScreen, zoom := cmp.Or(d.Color, drawingColor), p.camera.ToScreen, p.camera.Zoom
	if d.OnScreen {
		toScreen, zoom = func(at vec) vec { return xy(at.X*p.screen.Max.X, at.Y*p.screen.Max.Y) }, p.screen.Max.Y
	}
	figureOf := func(outline []vec, radius float64) figure {
		p.core = p.core[:0]
		for _, at := range outline {
			p.core = append(p.core, toScreen(at))
		}
		return clockwise(p.core, radius*zoom)
	}
	for i := 0; i < len(d.Shapes.Parts); i++ {
		switch part := &d.Shapes.Parts[i]; {
		case part.Shape.Chain:
			p.line(solid(legible(c), 1.5), figureOf(part.Points, 0).core...)
		case d.Fill:
			if f := figureOf(part.Points, part.Radius); p.spendInk(f.bounds()) || d.OnScreen {
				p.fillFigure(f, c)
			}
		case i == 0 || part.Shape != d.Shapes.Parts[i-1].Shape:
			p.strokeFigure(figureOf(part.Shape.Outline, part.Shape.Radius), solid(legible(c), 1.5))
		}
	}
	if d.OnScreen && d.Fill && d.Shapes.Bounds.Exists() {
		p.captions.text.mark(plane.Around(toScreen(d.Shapes.Bounds.Min), toScreen(d.Shapes.Bounds.Max)))
	}
	if d.Arrow != nil {
		from := toScreen(d.Arrow[0])
		p.arrow(&arrowStyle{legible(c), openHead, 1.5, 8, 10, false}, from, p.camera.ToUnits(toScreen(d.Arrow[1]).Sub(from)))
	}
	words, at := printable(d.Text, 2*longestCaption), toScreen(d.At)
	if !d.OnScreen {
		p.say(caption{rank: knockbackRank, title: words, color: legible(c), target: spot(at), small: true})
	} else if size := p.font(textSize * clamp(d.Size, 0.5, 4)); words != "" && p.screen.Holds(spot(at)) {
		extent := xy(p.measure(words, size), size)
		corner := rect(vec{}, p.screen.Max.Sub(extent)).Nearest(at.Sub(xy(d.Align*extent.X, size/2)))
		p.text(corner, size, c, words)
		p.captions.text.mark(rect(corner, corner.Add(extent)))
	}
}

// drawLog lists the frame's last lines above the scale bar.
func (p *painter) drawLog() {
	const mostLines = 5
	lines, row := p.stage.annotations.Logs, p.px(smallSize+8)
	at := xy(p.px(inset), p.screen.Max.Y-p.px(inset)-1.5*row)
	for i := len(lines) - 1; i >= 0 && i >= len(lines)-mostLines; i-- {
		c := caption{title: printable(lines[i].Message, 2*longestCaption), color: textColor, small: true}
		if level := strings.ToLower(lines[i].Level); strings.HasPrefix(level, "err") || strings.HasPrefix(level, "warn") {
			c.color = wrongColor
		}
		if lines[i].Entity != value.None {
			c.title = p.stage.shortName(lines[i].Entity) + ": " + c.title
		}
		if source := p.source(lines[i].Source); source != "" {
			c.title += "  ·  " + source
		}
		if i > 0 && i == len(lines)-mostLines {
			c = caption{title: text.Count(i+1, "more line") + " under Events", color: quietColor, small: true}
		}
		for placed := false; !placed && at.Y > p.screen.Max.Y/2; at.Y -= row {
			placed = p.pin(p.shortened(c), at, xy(0, 1))
		}
	}
}
