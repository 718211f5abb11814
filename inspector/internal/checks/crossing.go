package checks

import (
	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/internal/roles"
)

// A passage is a body's stay inside one solid. Its points are offsets from the solid.
type passage struct {
	began tick
	// normal is that of the surface where the body went in, at entry, on a move from start.
	normal, entry, start vec
	deepest              float64
	// carrier made the longest move inwards, and pusher the first push towards the far side.
	carrier, pusher shove
}

type shove struct {
	moment
	leg
	happened bool
}

// A verdict says what a crossing was. Of a body's crossings in one frame, only the highest counts.
type verdict uint8

const (
	uncrossed verdict = iota
	tunnelled
	// permitted is a crossing that the game noticed, and chose not to stop.
	permitted
	ejected
)

// A crossing is a passage that ended on the far side, in this frame.
type crossing struct {
	passage
	verdict     verdict
	body, solid slot
	// outward is the normal of the surface where the body came out, at exit.
	outward, exit vec
	// joined is set if it went on through neighbouring solids, and noticed if a Collision names any of them.
	joined, noticed bool
}

// opposed is the cosine beyond which two surfaces are opposite sides.
const opposed = -0.5

func (w *world) findCrossings() {
	ws := &w.walls
	ws.crossings = ws.crossings[:0]
	ws.passages, ws.oldPassages = ws.oldPassages, ws.passages
	clear(ws.passages)
	for _, meeting := range ws.encounters {
		var best crossing
		for _, solid := range meeting.solids {
			if t, ok := w.track(meeting.body, solid); ok {
				if c := t.follow(); c.verdict > best.verdict {
					best = c
				}
			}
		}
		if best.verdict != uncrossed {
			ws.crossings = append(ws.crossings, best)
		}
	}
}

// A tracker follows one body past one solid for one frame.
type tracker struct {
	*world
	body, solid slot
	// core is the body less the overlap that counts as none, and wall the solid.
	core, wall  geom.Shape
	slop, graze float64
}

func (w *world) track(body, solid slot) (tracker, bool) {
	e, s := &w.entities[body], &w.entities[solid]
	if e.jumped == w.tick || s.jumped == w.tick || s.born == w.tick || s.turned == w.tick {
		return tracker{}, false
	}
	t := tracker{world: w, body: body, solid: solid, core: e.shape, wall: s.shape, slop: w.tolerance(&e.Body, &s.Body)}
	if e.turned == w.tick { // this much of it is there at any angle
		t.core = geom.Circle(geom.Vec{}, float32(e.side/2))
	}
	thinning := min(t.slop, e.side/4)
	t.core, t.graze = t.core.Grown(float32(-thinning)), max(w.options.Graze*e.side-thinning, 0)
	return t, true
}

func (t *tracker) follow() (found crossing) {
	ws := &t.walls
	p, inside := ws.oldPassages[pairOf(t.body, t.solid)]
	inside = inside && !t.afterGap && t.entities[t.body].born != t.tick
	ws.legs = t.legs(t.body, t.solid, ws.legs)
	crossed := false
	for i := range ws.legs {
		l := &ws.legs[i]
		if t.solidLeapt(l) {
			return crossing{}
		}
		if !inside {
			if p, inside = t.enter(l); !inside {
				continue
			}
		}
		inside = depth(t.core, l.to, t.wall) > 0
		p.deepest = max(p.deepest, deepest(t.core, l, t.wall))
		t.blame(&p, l, !inside)
		if inside {
			// Until it is well inside, the side that it is on may still change.
			inside = p.deepest > t.graze
		} else if c, through := t.leave(&p, l); through {
			// Going back through, as a game does to undo a move, cancels the first crossing.
			found, crossed = c, !crossed
		}
	}
	if inside {
		if ws.passages == nil {
			ws.passages = map[pair]passage{}
		}
		ws.passages[pairOf(t.body, t.solid)] = p
	}
	if crossed {
		found.verdict = t.judge(&found)
	}
	return found
}

// solidLeapt reports a solid that was put somewhere else, as scrolling scenery is when it wraps round.
func (t *tracker) solidLeapt(l *leg) bool {
	by := l.own.Sub(l.by())
	return by.Len() > t.entities[t.body].side+t.entities[t.solid].side && !t.drifted(t.solid, by)
}

// enter starts a passage, unless the leg misses the solid or begins so deep inside that it came from no known side.
func (t *tracker) enter(l *leg) (passage, bool) {
	if depth(t.core, l.from, t.wall) > t.graze {
		return passage{}, false
	}
	hit, ok := sweep(t.core, l.from, l.to, t.wall)
	return passage{began: t.tick, normal: roles.VecOf(hit.Normal), entry: l.at(float64(hit.Time)), start: l.from}, ok
}

// deepest samples the stretch of a leg that lies inside the solid.
func deepest(core geom.Shape, l *leg, wall geom.Shape) (most float64) {
	const samples = 4
	in, _ := sweep(core, l.from, l.to, wall)
	out, _ := sweep(core, l.to, l.from, wall)
	first, last := float64(in.Time), 1-float64(out.Time)
	for i := range samples + 1 {
		most = max(most, depth(core, l.at(first+(last-first)*float64(i)/samples), wall))
	}
	return most
}

// blame notes a leg's part in a passage.
func (t *tracker) blame(p *passage, l *leg, leaves bool) {
	if p.pusher.happened || l.by().Dot(p.normal) >= 0 {
		return
	}
	this := shove{t.momentOf(l.step), *l, true}
	if p.deepest > t.graze && t.isPush(p, l, leaves) {
		p.pusher = this
	}
	if !p.carrier.happened || !p.pusher.happened && l.by().Dot(p.normal) < p.carrier.by().Dot(p.normal) {
		p.carrier = this
	}
}

// isPush tells a collision response from a body that goes on its own way.
func (t *tracker) isPush(p *passage, l *leg, leaves bool) bool {
	if l.own.Dot(p.normal) >= 0 {
		return false
	}
	another := p.carrier.happened && p.carrier.system != t.steps[l.step].name
	reported := false
	for c := range t.contacts.between(t.body, t.solid) {
		if mtv := c.mtvOf(t.body); c.step <= l.step && !c.swept && (!c.hasMTV || mtv.Dot(p.normal) < 0) {
			if reported = true; another && c.hasMTV && l.own.Sub(mtv).Len() <= t.slop {
				return true
			}
		}
	}
	flush := leaves && depth(t.entities[t.body].shape.Grown(float32(2*t.slop)), l.to, t.wall) > 0
	// A push may be about as long as the body's own move, but that move is made only once in a frame.
	hasDrifted := p.carrier.happened && p.carrier.pos.Frame == t.frame && t.drifted(t.body, p.carrier.own)
	return (another && (reported || flush) || reported && flush) && (flush && hasDrifted || !t.drifted(t.body, l.own))
}

// leave ends a passage, and reports whether it went through.
func (t *tracker) leave(p *passage, l *leg) (c crossing, through bool) {
	c = crossing{passage: *p, body: t.body, solid: t.solid}
	if !t.findExit(&c, l) || c.deepest <= t.graze {
		return c, false
	}
	facing := c.normal.Dot(c.outward)
	// In by one side and out by the next is a cut corner, unless it is through the thick of the solid.
	engulfed := p.start == l.from && c.deepest > max(t.entities[t.body].side, t.entities[t.solid].side/4)
	return c, facing < opposed || facing < -opposed && engulfed
}

// findExit follows a leg on through any solids that adjoin this one, as tiles do. It fails if the leg ends in one.
func (t *tracker) findExit(c *crossing, l *leg) bool {
	const mostTiles = 256
	current := t.solid
	for range mostTiles {
		wall := &t.entities[current]
		shift := t.entities[t.solid].Center.Sub(wall.Center)
		local := leg{from: l.from.Add(shift), to: l.to.Add(shift)}
		back, ok := sweep(t.core, local.to, local.from, wall.shape)
		if depth(t.core, local.to, wall.shape) > 0 || !ok {
			return false
		}
		c.outward, c.exit = roles.VecOf(back.Normal), l.at(1-float64(back.Time))
		c.noticed = c.noticed || t.contacts.names(t.body, current)
		if c.joined {
			c.deepest = max(c.deepest, deepest(t.core, &local, wall.shape))
		}
		if current, ok = t.coveredBy(current, c.outward, &t.entities[t.body].Body, c.exit.Add(shift)); !ok {
			return true
		}
		c.joined = true
	}
	return false
}

func (t *tracker) judge(c *crossing) verdict {
	legs, e := t.walls.legs, &t.entities[t.body]
	start, end := legs[0].from, legs[len(legs)-1].to
	// A game that only looks once all its moves are made sees the straight line between the ends.
	_, straight := sweep(t.core, start, end, t.wall)
	switch {
	case end.Sub(c.exit).Dot(c.outward) < -e.side/2, c.began == t.tick && !straight:
		return uncrossed
	case t.afterGap && !t.drifted(t.body, c.carrier.own): // the move may stand for many
		return uncrossed
	case c.pusher.happened:
		return ejected
	case c.noticed:
		return permitted
	case c.began != t.tick, e.dead && !t.seen.contact: // in a game that reports nothing, the wall may be what killed it
		return uncrossed
	}
	if _, hidden := t.coveredBy(t.solid, c.normal, &e.Body, c.entry); hidden {
		return uncrossed
	}
	return tunnelled
}

// crossingEvidence is the path through the solid, with the body before and after.
func (w *world) crossingEvidence(c *crossing) Evidence {
	e, solid := &w.entities[c.body], &w.entities[c.solid]
	path := w.path(c.body)
	if c.began != w.tick {
		path = append([]vec{solid.Center.Add(c.start)}, path...)
	}
	return Evidence{Path: path, Outlines: []roles.Body{placedAt(e.Body, path[0]), e.Body, solid.Body}}
}

// thickness is the solid's extent along the way in.
func (w *world) thickness(c *crossing) float64 {
	return 2 * float64(w.entities[c.solid].shape.Reach(c.normal.Geom()))
}
