package checks

import (
	"cmp"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/text"
)

// This file follows bodies through solids, for the checks that judge how one came out on the far side.

var (
	teleport    = &Excuse{"teleport", "It was put there: the game says so, or it went back to where it began, changed level, or jumped many times its size."}
	dropThrough = &Excuse{"drop-through", "It was resting on a one-way platform, and games let the player step down through those."}
	noticed     = &Excuse{"noticed", "The game reported the collision, and chose not to stop it."}
	destroyed   = &Excuse{"destroyed", "It was destroyed in that frame, in a game that reports no collisions, so the wall may be what did that."}
)

// A passage is a body's stay inside one fixture of a solid. Its points are offsets from the solid.
type passage struct {
	began world.Tick
	// normal is that of the surface where the body went in, at entry, on a move from start.
	normal, entry, start vec
	deepest              float64
	// fromOutside is set if it started clear of all solids, and noticed once the game has reported the pair.
	fromOutside, noticed bool
	// carrier made the longest move inwards, and pusher the first push towards the far side.
	carrier, pusher blamedLeg
	// excuse is why it may go through, as that was when it went in.
	excuse *Excuse
}

type blamedLeg struct {
	world.Moment
	world.Leg
	exists bool
}

// An outcome says what a crossing was. Of a body's crossings in one frame, only the highest counts.
type outcome uint8

const (
	uncrossed outcome = iota
	tunnelled
	// permitted is a crossing that the game noticed, and chose not to stop.
	permitted
	ejected
)

// A crossing is a passage that ended on the far side, in this frame.
type crossing struct {
	passage
	outcome outcome
	body    *entity
	wall    world.Wall
	// outward is the normal of the surface where the body came out, at exit.
	outward, exit vec
}

type crossings struct {
	tick  world.Tick
	found []crossing
	legs  []world.Leg
	// inside holds the bodies that are part of the way through a solid.
	inside, wereInside map[passageKey]passage
}

type passageKey struct {
	body, solid *entity
	fixture     world.Fixture
}

// crossings returns this frame's. A check that asks must do so at the end of every frame.
func (p *pass) crossings() []crossing {
	all := &p.shared.crossings
	if all.tick == p.Tick {
		return all.found
	}
	all.tick, all.found = p.Tick, all.found[:0]
	all.inside, all.wereInside = all.wereInside, all.inside
	clear(all.inside)
	for _, n := range p.Encounters() {
		var best crossing
		for i := range n.Walls {
			if x := &n.Walls[i]; p.mayCross(n.Body, x) {
				t := p.track(n, x)
				t.follow(&best)
			}
		}
		if best.outcome != uncrossed {
			all.found = append(all.found, best)
		}
	}
	return all.found
}

// A tracker follows the main part of one body past one wall for one frame.
type tracker struct {
	*pass
	world.Encounter
	wall world.Wall
	// slop is the overlap that counts as none, and graze the one that is not yet a way in.
	slop, graze float64
}

// mayCross reports whether a body has a path past a wall that can be judged, and that may take it well inside.
func (p *pass) mayCross(e *entity, x *world.Wall) bool {
	solid := x.Solid
	if !x.Blocks() || x.A.Part != e.Main || e.Jumped == p.Tick && !p.wasTeleported(e) || solid.Jumped == p.Tick || solid.Born == p.Tick || solid.Reshaped == p.Tick {
		return false
	}
	if e.Reshaped == p.Tick || x.LeastDistance(e) <= -p.Tolerances.Graze*e.Side {
		return true
	}
	_, wasInside := p.shared.crossings.wereInside[passageKey{e, solid, x.B}]
	return wasInside
}

func (p *pass) track(n world.Encounter, x *world.Wall) tracker {
	e, solid := n.Body, x.Solid
	t := tracker{p, n, *x, min(p.Slop(&e.Body, &solid.Body), e.Side/4), p.Tolerances.Graze * e.Side}
	if e.Reshaped == p.Tick {
		// Only as much as was there before and after it turned, or changed its shape, is sure to have made the move.
		middle := e.Main.Middle()
		now, _ := e.Main.DistanceTo(middle)
		formerly, _ := e.Former.Main.DistanceTo(middle)
		radius := max(-max(now, formerly), 0)
		t.wall.A.Part, t.graze = &world.Part{Piece: plane.Disc(middle, radius), Shape: e.Main.Shape}, p.Tolerances.Graze*2*radius
	}
	t.graze = max(t.graze, t.slop)
	return t
}

// follow puts a crossing in best, if there is one and it is the higher.
func (t *tracker) follow(best *crossing) {
	all, key := &t.shared.crossings, passageKey{t.Body, t.wall.Solid, t.wall.B}
	p, inside := all.wereInside[key]
	inside = inside && !t.AfterGap
	all.legs = world.Legs(t.Body, t.wall.Solid, all.legs[:0])
	var found *crossing
	for i := range all.legs {
		l := &all.legs[i]
		if t.solidLeapt(l) {
			return
		}
		if !inside && !t.enter(&p, l) {
			continue
		}
		inside = t.wall.DepthAt(l.To) > t.slop
		p.deepest = max(p.deepest, -t.wall.Closest(l.From, l.To).Gap)
		if p.deepest <= t.graze { // until it is well inside, the side that it is on may still change
			inside = false
			continue
		}
		t.blame(&p, l, !inside)
		if inside {
			continue
		}
		if c, through := t.leave(&p, l); through && found == nil {
			found = &c
		} else if through {
			found = nil // going back through, as a game does to undo a move, cancels the first crossing
		}
	}
	if t.Body.Jumped == t.Tick {
		p.excuse = teleport
	}
	if inside {
		if all.inside == nil {
			all.inside = map[passageKey]passage{}
		}
		p.noticed = p.noticed || t.isNoticed(t.wall.Solid)
		all.inside[key] = p
	}
	if found != nil {
		found.excuse = cmp.Or(p.excuse, found.excuse)
		found.outcome = t.judge(found)
		if found.outcome > best.outcome {
			*best = *found
		}
	}
}

// isNoticed reports whether the game has claimed an overlap with a solid. An engine's contact is no such claim, but for a sensor.
func (t *tracker) isNoticed(solid *entity) bool {
	for c := range t.Between(t.Body, solid) {
		if !c.Engine || t.Body.IsSensor() {
			return true
		}
	}
	return false
}

// solidLeapt reports a solid that was put somewhere else, as scrolling scenery is when it wraps round.
func (t *tracker) solidLeapt(l *world.Leg) bool {
	by := l.Own.Sub(l.By())
	return by.Len() > t.Body.Side+t.wall.Solid.Side && !t.isOwnMove(t.wall.Solid, l.Step)
}

// enter starts a passage, unless the leg misses the wall or begins so deep inside that it came from no known side.
func (t *tracker) enter(p *passage, l *world.Leg) bool {
	hit, ok := t.wall.Sweep(l.From, l.To, -t.slop)
	if !ok || hit.Time == 0 && -hit.Gap > t.graze {
		return false
	}
	*p = passage{began: t.Tick, normal: hit.Normal, entry: l.From.Lerp(l.To, hit.Time), start: l.From}
	if t.dropsThrough(l) {
		p.excuse = dropThrough
	}
	return true
}

// dropsThrough reports a body that was resting on a one-way wall, as games let the player step down through those.
func (t *tracker) dropsThrough(l *world.Leg) bool {
	side := t.wall.B.OneWay
	if side.IsZero() {
		return false
	}
	approach := t.wall.Solid.LastTravel().Sub(t.Body.LastTravel()).Dot(side)
	return t.wall.DistanceAt(l.From) <= t.Skin(&t.Body.Body) && approach <= t.graze
}

// blame notes a leg's part in a passage.
func (t *tracker) blame(p *passage, l *world.Leg, leaves bool) {
	if p.pusher.exists || l.By().Dot(p.normal) >= 0 {
		return
	}
	if !p.carrier.exists {
		p.fromOutside = t.isOutsideBefore(l.Step)
	}
	this := blamedLeg{t.MomentOf(l.Step), *l, true}
	if t.isPush(p, l, leaves) {
		p.pusher = this
	}
	if !p.carrier.exists || !p.pusher.exists && l.By().Dot(p.normal) < p.carrier.By().Dot(p.normal) {
		p.carrier = this
	}
}

func (t *tracker) isOutsideBefore(step int) bool {
	return !slices.ContainsFunc(t.Walls, func(x world.Wall) bool {
		return x.Blocks() && x.DepthAt(world.OffsetBefore(t.Body, x.Solid, step)) > t.graze
	})
}

// isPush tells a collision response from a body that goes on its own way.
func (t *tracker) isPush(p *passage, l *world.Leg, leaves bool) bool {
	if l.Own.Dot(p.normal) >= 0 || t.Body.IsSensor() {
		return false
	}
	another := p.carrier.exists && p.carrier.System != t.Steps[l.Step].Name
	reported := false
	for c := range t.Between(t.Body, t.wall.Solid) {
		if mtv := c.MTVOf(t.Body); int(c.Step) <= l.Step && !c.Swept && (!c.HasMTV || mtv.Dot(p.normal) < 0) {
			reported = true
			if another && c.HasMTV && !c.Engine && l.Own.Sub(mtv).Len() <= t.slop {
				return true
			}
		}
	}
	flush := leaves && t.wall.DistanceAt(l.To) < 2*t.slop
	if likely := another && (reported || flush) || reported && flush; !likely {
		return false
	}
	// A push may be about as long as the body's own move, but that move is made only once in a frame.
	hasMoved := p.carrier.exists && p.carrier.Pos.Frame == t.Frame && t.isOwnMove(t.Body, p.carrier.Step)
	walksOn := !another && world.Resembles(l.Own, t.Body.Velocity.Scale(t.Dt), 0)
	return flush && hasMoved || !walksOn && !t.isOwnMove(t.Body, l.Step)
}

// leave ends a passage, and reports whether it went through.
func (t *tracker) leave(p *passage, l *world.Leg) (c crossing, through bool) {
	c = crossing{passage: *p, body: t.Body, wall: t.wall}
	if !t.findExit(&c, l) {
		return c, false
	}
	facing := c.normal.Dot(c.outward)
	// In by one side and out by the next is a cut corner, unless it is through the thick of the solid.
	engulfed := p.start == l.From && c.deepest > max(t.Body.Side, t.wall.B.Width()/4)+t.slop
	return c, facing < -world.Facing || facing < world.Facing && engulfed
}

// findExit follows a leg on through any fixtures that adjoin this one, as tiles do. It fails if the leg ends in one.
func (t *tracker) findExit(c *crossing, l *world.Leg) bool {
	const mostTiles = 256
	x := t.wall
	for range mostTiles {
		shift := t.wall.Solid.Position.Sub(x.Solid.Position)
		from, to := l.From.Add(shift), l.To.Add(shift)
		back, ok := x.Sweep(to, from, -t.slop)
		if !ok || back.Time == 0 {
			return false
		}
		c.outward, c.exit = back.Normal, l.To.Lerp(l.From, back.Time)
		c.noticed, c.deepest = c.noticed || t.isNoticed(x.Solid), max(c.deepest, -x.Closest(from, to).Gap)
		if x, ok = t.Cover(t.Body, &x, c.outward, c.exit.Add(shift)); !ok {
			return true
		}
	}
	return false
}

func (t *tracker) judge(c *crossing) outcome {
	legs, e, atOnce := t.shared.crossings.legs, t.Body, c.began == t.Tick
	start, end := legs[0].From, legs[len(legs)-1].To
	// A game that only looks once all its moves are made sees the straight line between the ends.
	_, straight := t.wall.Sweep(start, end, -t.slop)
	switch {
	case end.Sub(c.exit).Dot(c.outward) < -e.Side/2, atOnce && !straight:
		return uncrossed
	case t.AfterGap && (c.carrier.Pos.Frame != t.Frame || !t.isOwnMove(e, c.carrier.Step)): // the move may stand for many
		return uncrossed
	case c.pusher.exists:
		return ejected
	case c.noticed:
		return permitted
	case c.began < t.Tick-1, !atOnce && (e.IsSensor() || !c.fromOutside): // the game had time to look
		return uncrossed
	}
	if _, hidden := t.Cover(e, &t.wall, c.normal, c.entry); hidden && atOnce {
		return uncrossed // the tile that it went in by tells of it
	}
	return tunnelled
}

// reportCrossings reports those of the frame that have one of some outcomes.
func (p *pass) reportCrossings(describe func(*pass, *crossing) Finding, wanted ...outcome) {
	for _, c := range p.crossings() {
		if !slices.Contains(wanted, c.outcome) {
			continue
		}
		excuse := cmp.Or(
			p.given(c.excuse, c.excuse != nil),
			p.given(noticed, c.outcome == permitted),
			p.given(destroyed, c.outcome == tunnelled && c.body.Dead && !p.AnyReports()),
			p.letInByState(c.body),
		)
		p.reportUnless(excuse, both(c.body, c.wall.Solid), func() Finding { return p.unlessNeverBlocked(describe(p, &c), c.body) })
	}
}

// at returns the body at an offset from the solid.
func (c *crossing) at(offset vec) world.Body { return c.body.At(c.wall.Solid.Position.Add(offset)) }

// evidence is the path through the solid, with the body before and after, and the leg to blame.
func (c *crossing) evidence(blamed *blamedLeg, now world.Tick) Evidence {
	before, path := c.body.Before(0), c.body.Path()
	if c.began != now {
		before = c.at(c.start)
		path = slices.Insert(path, 0, before.Middle())
	}
	return Evidence{
		Path: path, Outlines: []world.Body{before, c.body.Body, wallOutline(&c.wall)},
		Arrows: []Arrow{{From: c.at(blamed.From).Middle(), By: blamed.By(), Label: blamed.Actor(), Wrong: true}},
	}
}

// thinnestWall is the part of its length below which a wall is only an edge.
const thinnestWall = 1e-4

// thickness words the wall's extent along the way in.
func (c *crossing) thickness() string {
	if extent := c.wall.B.Extent(c.normal); extent > thinnestWall*c.wall.B.Bounds.LongerSide() {
		return "which is " + text.Number(extent) + " thick"
	}
	return "which is an edge with no thickness"
}
