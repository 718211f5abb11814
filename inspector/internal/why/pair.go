package why

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Reason is why two bodies did or did not collide.
type Reason string

// The reasons. The first that applies is given.
const (
	Collided   Reason = "collided"
	Absent     Reason = "absent"
	NoCollider Reason = "no-collider"
	Apart      Reason = "apart"
	Filtered   Reason = "filtered"
	Disabled   Reason = "disabled"
	Sensor     Reason = "sensor"
	OneWay     Reason = "one-way"
	Skipped    Reason = "skipped"
	Unreported Reason = "unreported"
)

// A Verdict is a reason, and a few sentences that give its numbers.
type Verdict struct {
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
}

func verdict(reason Reason, format string, args ...any) Verdict {
	return Verdict{reason, fmt.Sprintf(format, args...)}
}

// A Meeting is what passed between two entities in one frame.
type Meeting struct {
	Verdict
	// Outcome is what came of the whole overlap that the frame is part of, and Source the handler that ran for it.
	Outcome Outcome  `json:"outcome"`
	Source  string   `json:"source,omitempty"`
	A       value.ID `json:"-"`
	B       value.ID `json:"-"`
	Frame   int64    `json:"frame"`
	// Nearest is how the pair lay when nearest in this frame, if both have colliders.
	Nearest *world.Approach `json:"-"`
	// Closest is set for a pair that was apart, if another frame brought it closer.
	Closest *Closest `json:"closest,omitempty"`
	// Rays judges, against the second entity, the rays that the first or nobody cast.
	Rays []RayVerdict `json:"rays,omitempty"`
}

// Closest is the frame in which a pair came closest. The gap is below zero for an overlap.
type Closest struct {
	Frame int64   `json:"frame"`
	Gap   float64 `json:"gap"`
}

// searchedFrames is how far either way to look for the closest approach, which is less in a large world.
func searchedFrames(entities int) int64 {
	const most, least, work = 600, 30, 2_000_000
	return int64(max(least, min(most, work/max(entities, 1))))
}

func met(ctx context.Context, r *tape.Recording, a, b value.ID, frame int64) (Meeting, error) {
	m := Meeting{A: a, B: b, Frame: frame}
	at, err := query.NewWalker(ctx, r, tape.EndOf(frame), nil)
	if err != nil {
		return m, err
	}
	if a == b {
		return m, fmt.Errorf("%s cannot collide with itself; name two entities", at.NameOf(a))
	}
	reach := searchedFrames(at.State().Len())
	if !at.Return(tape.EndOf(frame - reach)) {
		return m, at.Failure()
	}
	search := pairSearch{worldWalker: withWorld(at), a: a, b: b, closest: Closest{Gap: math.Inf(1)}, frame: frame}
	from := at.Pos().Frame
	search.through(frame)
	search.world.SkipTo(frame)
	h := m.judge(&search)
	t := search.touch
	for late := frame + 1; t.outcome == world.Unheard && h.matters && late <= frame+lateFrames; late++ {
		search.through(late)
		if search.touch.outcome > t.outcome {
			t = search.touch
		}
	}
	m.tellOutcome(t, h)
	if m.Reason == Apart {
		search.through(frame + reach)
		m.tellClosest(&search, tape.Range{From: from, To: max(frame, at.Pos().Frame)})
	}
	return m, at.Failure()
}

// A pairSearch follows two entities through the frames around one.
type pairSearch struct {
	worldWalker
	a, b    value.ID
	frame   int64
	closest Closest
	touch   touch
	// reported is the frame nearest to the one in question in which the game reported the pair, if any.
	reported *int64
}

func (s *pairSearch) through(frame int64) {
	s.world.Hooks.EndFrame = s.look
	for s.look(); s.advanceIn(frame); {
		continue
	}
	s.world.EndFrame()
}

func (s *pairSearch) look() {
	w := s.world
	a, b := w.Entity(s.a), w.Entity(s.b)
	if a == nil || b == nil || a.Collider == nil || b.Collider == nil {
		s.touch = touch{}
		return
	}
	s.touch.follow(w, a, b)
	distance := func(frame int64) int64 { return max(frame-s.frame, s.frame-frame) }
	if a.SweptArea().Grown(w.Skin(&a.Body) + w.Skin(&b.Body)).Touches(b.SweptArea()) {
		w.Encounters() // which keeps track of who is on the way through a one-way shape
	}
	if firstContact(w, a, b) != nil && (s.reported == nil || distance(w.Frame) < distance(*s.reported)) {
		s.reported = new(w.Frame)
	}
	near, ok := w.Approach(a, b, nil)
	if gain, noise := s.closest.Gap-near.Distance, w.PairNoise(&a.Body, &b.Body); ok && (gain > noise || gain >= 0 && distance(w.Frame) < distance(s.closest.Frame)) {
		s.closest = Closest{w.Frame, near.Distance}
	}
}

func firstContact(w *world.World, a, b *world.Entity) (first *world.Contact) {
	for first = range w.Between(a, b) {
		continue
	}
	return first
}

func (m *Meeting) tellClosest(s *pairSearch, searched tape.Range) {
	if c := s.closest; c.Frame != m.Frame && c.Gap < m.Nearest.Distance-s.world.Slop(&m.Nearest.First, &m.Nearest.Second) {
		how := "a gap of " + text.Number(c.Gap)
		m.Closest = &c
		if c.Gap < 0 {
			how = "an overlap of " + text.Number(-c.Gap)
		}
		m.Message += fmt.Sprintf(" In %v they came closest %s, with %s.", searched, query.InFrame(c.Frame), how)
	} else {
		m.Message += fmt.Sprintf(" They came no closer in %v.", searched)
	}
	if s.reported != nil {
		m.Message += " The game reported a contact between them " + query.InFrame(*s.reported) + "."
	}
}

// A pair is two entities that both have colliders, at the end of the frame in question.
type pair struct {
	*world.World
	a, b *world.Entity
	// both names them, and when is "in frame 12".
	both, when string
}

func (m *Meeting) judge(s *pairSearch) (h hearing) {
	w := s.world
	a, b := w.Entity(m.A), w.Entity(m.B)
	if a == nil || b == nil {
		id := m.A
		if a != nil {
			id = m.B
		}
		m.Verdict = verdict(Absent, "%s does not exist %s: %s.", w.Name(id), query.InFrame(m.Frame), s.Life(id).Sentence)
		return h
	}
	m.Rays = judgeRays(w, a, b)
	p := pair{w, a, b, w.Name(a.ID) + " and " + w.Name(b.ID), query.InFrame(m.Frame)}
	near, measured := w.Approach(a, b, nil)
	if measured {
		m.Nearest = &near
	}
	switch c := firstContact(w, a, b); {
	case c != nil:
		m.Verdict = p.reported(c)
	case a.Death != nil && b.Born == w.Tick && a.Death.Step <= b.BirthStep, b.Death != nil && a.Born == w.Tick && b.Death.Step <= a.BirthStep:
		m.Verdict = verdict(Absent, "Of %s, one was destroyed before the other was created, %s.", p.both, p.when)
	case a.Collider == nil:
		m.Verdict = noCollider(w, a)
	case !measured:
		m.Verdict = noCollider(w, b)
	default:
		m.Verdict = p.judge(m.Nearest)
	}
	if measured {
		h = p.hearing(m.Nearest)
	}
	if h.filtered && m.Nearest.Depth() > 0 && !m.Nearest.Passing {
		m.Verdict = verdict(Filtered, "%s %s", h.overlap, h.broken)
	}
	return h
}

func noCollider(w *world.World, e *world.Entity) Verdict {
	why := "nothing gives it shapes, a polygon, a radius or a size"
	switch {
	case !world.InWorld(e.Position):
		why = "its position is " + e.Position.String()
	case !e.Placed:
		why = "it has no position (" + text.Clean(w.Lens.Path(roles.Position)) + ")"
	case e.Collider != nil:
		why = "its tile map is empty"
	}
	return verdict(NoCollider, "%s has no collider %s: %s.", w.Name(e.ID), query.InFrame(w.Frame), why)
}

func (p pair) reported(c *world.Contact) Verdict {
	e := query.ContactEvent(p.World, c)
	v := verdict(Collided, "%s collided %s: %s reported a %s%s.", p.both, p.when, p.MomentOf(int(c.Step)).Actor(), text.Clean(e.Type), measures(&e, p.a.ID))
	if near, ok := p.Approach(p.a, p.b, p.Rule.Block); ok && near.Depth() > 0 {
		if open, is := p.oneWay(&near); is {
			v.Message += " But " + open.Message
		}
	}
	return v
}

// judge tries the shapes that block, then those that meet at all, and then the rest. It leaves in near those that decided.
func (p pair) judge(near *world.Approach) Verdict {
	slop := p.Slop(&p.a.Body, &p.b.Body)
	if blocking, ok := p.Approach(p.a, p.b, p.Rule.Block); ok && (blocking.Depth() > slop || p.isPressed(&blocking)) {
		*near = blocking
		return p.judgeBlocking(near)
	}
	meeting, canMeet := p.Approach(p.a, p.b, p.Rule.Meet)
	if canMeet && meeting.Depth() > slop {
		*near = meeting
		if near.Passing {
			return p.skipped(near)
		}
		return p.sensor(near)
	}
	excuse := p.excluded(near)
	if near.Depth() > slop {
		return verdict(excuse.Reason, "%s overlap by %s %s, but %s.", p.both, text.Number(near.Depth()), p.when, excuse.Message)
	}
	v := verdict(Apart, "%s are %s apart at their nearest %s.", p.both, text.Number(near.Distance), p.when)
	if near.Distance <= 0 {
		v = verdict(Apart, "%s only touch %s, and do not overlap.", p.both, p.when)
	}
	if !canMeet {
		v.Message += " They would not meet anyway: " + excuse.Message + "."
	}
	return v
}

// mover returns the pair with the one that is not solid first, and the approach as that one sees it.
func (p pair) mover(near *world.Approach) (e, other *world.Entity, wall world.Fixture, normal plane.Vec) {
	if p.a.Solid {
		return p.b, p.a, near.A, near.Normal.Neg()
	}
	return p.a, p.b, near.B, near.Normal
}

// isPressed reports whether one lies against the other and is heading into it, or rests in it.
func (p pair) isPressed(near *world.Approach) bool {
	e, other, _, normal := p.mover(near)
	into := func(way plane.Vec) bool { return way.Unit().Dot(normal) < -world.Aslant }
	// What was only on its way is still heading there as fast.
	stopped := e.Travel().Dot(normal) >= -p.Still(&e.Body) || !into(e.Velocity)
	return !near.Passing && near.Distance <= p.Skin(&e.Body) && stopped && (other.Solid && slices.ContainsFunc(p.Headings(e), into) || p.hasSunk(near))
}

// hasSunk reports whether they overlap only as far as an engine lets resting bodies, whose contacts it may not go on reporting.
func (p pair) hasSunk(near *world.Approach) bool {
	e, other, _, _ := p.mover(near)
	return near.Depth() > 0 && near.Depth() <= p.Skin(&e.Body) && !p.Lens.KnowsEvent(roles.Collision) && (other.Solid || p.Lens.KnowsEvent(roles.EngineContact))
}

func (p pair) judgeBlocking(near *world.Approach) Verdict {
	if open, is := p.oneWay(near); is {
		return open
	}
	if near.Passing {
		return p.skipped(near)
	}
	e, other, wall, normal := p.mover(near)
	skin, depth := p.Skin(&e.Body), text.Number(near.Depth())
	end, touch := world.Nearest(&e.Body, &other.Body, skin, p.Rule.Block)
	switch {
	case near.Depth() <= p.Slop(&e.Body, &other.Body) || p.hasSunk(near):
		return verdict(Collided, "%s lies against the %s of %s %s, though the game reported no contact%s.",
			p.Name(e.ID), sideName(normal, p.Up), p.NameOf(other.ID, wall), p.when, inferredMark)
	case touch && end.Depth() < min(skin, near.Depth()/2) && end.Normal.Dot(normal) > world.Facing:
		return verdict(Collided, "%s overlapped by %s %s and were parted again, though the game reported no contact%s.", p.both, depth, p.when, inferredMark)
	case end.Depth() == 0 && !p.wasLookedAt():
		return verdict(Skipped, "%s overlapped by %s between two steps of frame %d, and were apart again before any system that reports collisions ran.", p.both, depth, p.Frame)
	}
	v := verdict(Unreported, "%s overlap by %s %s. Nothing excuses that, and the game reported no contact between them.", p.both, depth, p.when)
	if !p.Lens.KnowsEvent(roles.Collision) && !p.Lens.KnowsEvent(roles.EngineContact) {
		v.Message += " It reports none in this whole recording."
	}
	v.Message += p.otherEvent()
	return v
}

// wasLookedAt reports whether the pair overlapped as a system that reports collisions began, or whether no such system is known.
func (p pair) wasLookedAt() bool {
	for i, step := range p.Steps {
		if a, b := p.a.Before(i), p.b.Before(i); step.Reports && world.Depth(&a, &b) > 0 {
			return true
		}
	}
	return !p.AnyReports()
}

// otherEvent tells of an event of the game's own, such as a pickup, that names both.
func (p pair) otherEvent() string {
	for _, e := range query.EventsSoFar(p.Cursor) {
		names := func(id value.ID) bool {
			return slices.ContainsFunc(e.Fields().Fields(), func(f value.Field) bool {
				named, ok := f.Value.ID()
				return ok && named == id && (f.Value.Kind() == value.Entity || f.Value.Kind() == value.String || f.Name == "a" || f.Name == "b")
			})
		}
		if p.Lens.Kind(e) != roles.Ray && p.Cursor.Pos().Frame == p.Frame && names(p.a.ID) && names(p.b.ID) {
			return " Its event " + text.Clean(e.Layout.Name) + " does name both."
		}
	}
	return ""
}

func (p pair) oneWay(near *world.Approach) (Verdict, bool) {
	e, other, wall, _ := p.mover(near)
	return verdict(OneWay, "%s is one-way, and blocks only at its %s, normal %v. %s came from another side, so %s it is let through.",
		p.NameOf(other.ID, wall), sideName(wall.OneWay, p.Up), wall.OneWay, p.Name(e.ID), p.when), p.IsOpenTo(e, other, wall)
}

func (p pair) skipped(near *world.Approach) Verdict {
	names := [2]string{p.NameOf(p.a.ID, near.A), p.NameOf(p.b.ID, near.B)}
	if near.Own.Len() < near.Move.Sub(near.Own).Len() {
		names[0], names[1] = names[1], names[0]
	}
	way := near.Move.Unit()
	return verdict(Skipped, "%s skipped %s %s: it moved %s relative to it in one step, along a line on which the two together are %s thick. They overlap on the way, and neither before nor after.",
		names[0], names[1], p.when, text.Number(near.Move.Len()), text.Number(near.A.Extent(way)+near.B.Extent(way)))
}

func (p pair) sensor(near *world.Approach) Verdict {
	e, shape := p.a, near.A.Shape
	if !shape.Sensor {
		e, shape = p.b, near.B.Shape
	}
	return verdict(Sensor, "%s overlap by %s %s, but %s is a sensor, which detects and never blocks.%s",
		p.both, text.Number(near.Depth()), p.when, shapeName(p.World, e, shape), p.otherEvent())
}
