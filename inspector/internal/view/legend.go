package view

import (
	"math"

	"github.com/hitstop-go/hitstop/internal/plane"
)

// A legendKey is one kind of mark.
type legendKey uint8

const (
	mtvKey legendKey = iota
	computedKey
	contactKey
	overlapKey
	measuredKey
	damageKey
	knockbackKey
	landingKey
	ignoredKey
	velocityKey
	trailKey
	hitKey
	missKey
	drawingKey
	legKey
	holdKey
	nearestKey
	wrongKey
	rightKey
	pathKey
	evidenceKey
	stretchedKey
	cutKey
	colliderKey
	solidKey
	oneWayKey
	sensorKey
	hitboxKey
	hurtboxKey
	disabledKey
	projectileKey
	pointKey
	reachedKey
	bugKey
	ghostKey
	artKey
	inferredKey
	keyCount
)

var keyNames = [keyCount]string{
	mtvKey: "MTV", computedKey: "MTV, computed", reachedKey: "reached", bugKey: "bug", overlapKey: "overlap", measuredKey: "at contact",
	knockbackKey: "knockback", landingKey: "where it ends", ignoredKey: "ignored", velocityKey: "velocity × 0.1 s",
	trailKey: "trail", legKey: "moved by", wrongKey: "what happened", rightKey: "expected", pathKey: "path taken",
	evidenceKey: "evidence", stretchedKey: "drawn longer", cutKey: "drawn shorter", colliderKey: "collider",
	solidKey: "solid", projectileKey: "projectile", pointKey: "no collider", ghostKey: "other run", artKey: "what is drawn",
	inferredKey: "inferred label", contactKey: "contact normal", hitKey: "ray, hit", missKey: "ray, no hit", drawingKey: "game's drawing",
	holdKey: "face it is against", nearestKey: "when nearest", oneWayKey: "one-way", sensorKey: "sensor", disabledKey: "disabled",
	damageKey: "hit", hitboxKey: "hitbox", hurtboxKey: "hurtbox",
}

// legendKeys is the set of marks that a picture holds.
type legendKeys uint64

func (k *legendKeys) add(key legendKey) { *k |= 1 << key }

func (k legendKeys) has(key legendKey) bool { return k>>key&1 != 0 }

// recentKeys keeps a mark in the legend for a while after it has gone.
// A contact lasts one frame, so the legend would otherwise flicker during play.
type recentKeys struct {
	keys     legendKeys
	seen     [keyCount]int64
	frame    int64
	overlays Overlays
}

func (r *recentKeys) with(shown legendKeys, frame int64, overlays Overlays) legendKeys {
	const lingerFrames = 120
	if overlays != r.overlays || max(frame-r.frame, r.frame-frame) > longestStride {
		r.keys = 0
	}
	r.frame, r.overlays = frame, overlays
	kept := shown
	for key := range keyCount {
		if age := max(frame-r.seen[key], r.seen[key]-frame); shown.has(key) {
			r.seen[key] = frame
		} else if r.keys.has(key) && age > 0 && age <= lingerFrames {
			kept.add(key)
		}
	}
	r.keys = kept
	return kept
}

// The legend's measures, before the display's scale.
const (
	sampleWidth = 26
	legendRow   = 18
	legendGap   = 7
)

// drawLegend lists the marks in the bottom-right corner, in as few rows as fit beside the scale bar.
func (p *painter) drawLegend() {
	var room [keyCount]legendKey
	keys := room[:0]
	if !p.Playing {
		p.recent.keys = 0
	}
	listed := p.recent.with(p.shown, p.stage.moment.frame, p.Overlays)
	for key := range keyCount {
		if listed.has(key) {
			keys = append(keys, key)
		}
	}
	if !p.Legend || len(keys) == 0 {
		return
	}
	corner := snapped(spot(p.screen.Max.Sub(xy(p.px(inset), p.px(inset))))).Min
	for rows := min(len(keys), 3); rows <= len(keys); rows++ {
		size := xy(math.Round(p.px(legendGap)), float64(rows)*p.font(legendRow)+4*p.padding().Y)
		for i := 0; i < len(keys); i += rows {
			size.X += p.columnWidth(keys[i:min(i+rows, len(keys))])
		}
		if size.X*size.Y > p.screen.Max.X*p.screen.Max.Y/4 {
			return // it would hide what it explains
		}
		if box := rect(corner.Sub(size), corner); p.reserve(box) {
			p.drawKeys(keys, rows, box)
			return
		}
	}
}

func (p *painter) columnWidth(keys []legendKey) (width float64) {
	for _, key := range keys {
		width = max(width, p.measure(keyNames[key], p.font(smallSize)))
	}
	return width + math.Round(p.px(sampleWidth+2.5*legendGap))
}

func (p *painter) drawKeys(keys []legendKey, rows int, box plane.Bounds) {
	p.panel(box, faded(rgb(0x0A0D12), 0.94))
	size, row := p.font(smallSize), p.font(legendRow)
	at := box.Min.Add(xy(math.Round(p.px(legendGap+2)), 2*p.padding().Y))
	for i := 0; i < len(keys); i += rows {
		column := keys[i:min(i+rows, len(keys))]
		for j, key := range column {
			middle := at.Y + (float64(j)+0.5)*row
			p.drawSample(key, xy(at.X+p.px(sampleWidth/2), middle))
			p.text(xy(at.X+p.px(sampleWidth+legendGap), middle-size/2), size, quietColor, keyNames[key])
		}
		at.X += p.columnWidth(column)
	}
}

// drawSample draws a mark with the code that draws it in the picture.
func (p *painter) drawSample(key legendKey, center vec) {
	half := xy(p.px(9), p.px(5.5))
	corners := rect(center.Sub(half), center.Add(half)).Corners()
	box := figure{core: corners[:]}
	a := arrow{tail: center.Sub(xy(p.px(sampleWidth/2), 0)), direction: xy(1, 0), length: p.px(sampleWidth)}
	a.stretched, a.cut = key == stretchedKey, key == cutKey
	if style, ok := sampleArrow(key); ok {
		style.width, style.headSize = min(style.width, 1.9), min(style.headSize*0.75, 8)
		p.drawArrow(&style, a)
	} else if line, ok := sampleLine(key); ok {
		p.strokeFigure(box, line)
	}
	switch key {
	case overlapKey:
		p.drawRegion(corners[:])
	case reachedKey:
		p.quad(rect(center.Sub(half), center.Add(half)), faded(velocityColor, 0.3))
	case bugKey:
		p.circle(center, half.Y, wrongColor, p.px(2))
	case trailKey:
		p.drawTrail([]vec{a.tip(), a.along(a.length * 0.7), a.along(a.length * 0.4), a.along(a.length * 0.1)}, white)
	case pathKey:
		p.drawPath([]vec{a.along(p.px(3)), a.along(a.length - p.px(3))})
	case colliderKey:
		p.drawSampleBody(box, p.lookOf(movingBody, bodyColor, 0))
	case solidKey:
		p.drawSampleBody(box, p.lookOf(solidBody, solidColor, 0))
	case projectileKey:
		p.drawSampleBody(figure{[]vec{center}, p.px(3)}, p.lookOf(projectileBody, projectileColor, 0))
	case sensorKey:
		p.drawSampleBody(box, sensorLook)
	case hitboxKey:
		p.drawSampleBody(box, boxLook(hitboxColor, hitboxColor))
	case hurtboxKey:
		p.drawSampleBody(box, boxLook(hurtboxColor, hurtboxColor))
	case damageKey:
		p.drawBurst(center, p.px(7))
	case disabledKey:
		p.drawSampleBody(box, disabledLook)
	case oneWayKey:
		p.drawOneWay(a.along(p.px(3)), a.along(a.length-p.px(3)), xy(0, -1))
	case hitKey, missKey:
		p.drawRay(a.tail, a.along(a.length-p.px(3)), a.along(a.length-p.px(3)), key == hitKey)
	case holdKey:
		p.drawHold(a.along(p.px(3)), a.along(a.length-p.px(3)))
	case pointKey:
		p.drawCross(center, pointColor)
	case inferredKey:
		size := p.font(textSize)
		p.text(center.Sub(xy(p.measure(inferredMark, size), size).Scale(0.5)), size, quietColor, inferredMark)
	}
}

func (p *pen) drawSampleBody(f figure, l look) {
	p.fillFigure(f, l.fill)
	if l.hatch.width > 0 {
		p.hatch(f, vec{}, l.hatch)
	}
	p.strokeFigure(f.grown(l.margin), l.line)
}

func sampleArrow(key legendKey) (style arrowStyle, ok bool) {
	switch key {
	case mtvKey:
		style = mtvArrow
	case computedKey:
		style = mtvArrow
		style.head = hollowHead
	case contactKey:
		style = normalArrow
	case knockbackKey:
		style = knockbackArrow
	case ignoredKey:
		style = ignoredArrow
	case velocityKey:
		style = velocityArrow
	case legKey:
		style = legArrow
	case wrongKey:
		style = wrongArrow
	case rightKey:
		style = rightArrow
	case stretchedKey, cutKey:
		style = arrowStyle{color: quietColor, head: triangleHead, width: 2, headSize: 9}
	}
	return style, style.width > 0
}

func sampleLine(key legendKey) (line stroke, ok bool) {
	switch key {
	case measuredKey:
		line = measuredLine
	case landingKey:
		line = landingLine
	case nearestKey:
		line = nearestLine
	case drawingKey:
		line = solid(drawingColor, 1.5)
	case artKey:
		line = artLine
	case ghostKey:
		line = ghostLine
	case evidenceKey:
		line = evidenceLine
	}
	return line, line.width > 0
}
