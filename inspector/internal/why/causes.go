package why

import (
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

func (s *story) link(words string, pos tape.Pos) {
	s.move.Links = append(s.move.Links, Link{Text: words, Pos: pos})
}

const inferredMark = " (inferred)"

func (s *story) infer(words string) {
	s.move.Inferred = true
	s.link(words+inferredMark, s.move.Pos)
}

// tell adds an event to the move's causes and links.
func (s *story) tell(e query.Event, clause string, inferred bool) {
	if last := s.move.Links[len(s.move.Links)-1]; last.Pos.Frame != e.Pos.Frame {
		clause += ", " + query.InFrame(e.Pos.Frame)
	}
	if inferred {
		clause, s.move.Inferred = clause+inferredMark, true
	}
	s.move.Causes = append(s.move.Causes, e)
	s.move.Links = append(s.move.Links, linkTo(e, clause))
}

func (s *story) tellContacts(contacts []*world.Contact, note string) {
	for _, c := range contacts {
		if s.move.Kind != ByPush && !c.Swept && !s.heldBack(c) {
			s.mention(c)
			continue
		}
		e := query.ContactEvent(s.World, c)
		s.tell(e, s.clause(&e)+note, int(c.Step) != s.step)
	}
}

// heldBack reports whether the body went less far into a contact than it was heading.
func (s *story) heldBack(c *world.Contact) bool {
	heading := s.e.VelocityBefore(s.step)
	if s.move.Kind == ByKnockback {
		heading = s.label.Velocity
	}
	return heading.Scale(s.Dt).Sub(s.move.Delta).Dot(c.MTVOf(s.e).Unit()) < -s.Noise(&s.was)
}

// mention tells of a contact that is not known to be a cause.
func (s *story) mention(c *world.Contact) {
	e := query.ContactEvent(s.World, c)
	words := "in contact with " + s.Name(c.Other(s.e).ID) + measures(&e, s.e.ID)
	if c.Swept {
		words = s.clause(&e)
	}
	s.move.Links = append(s.move.Links, linkTo(e, words))
}

// tellEvents follows the step's events about the entity to the causes that the game names, and reports whether they reach a Collision.
func (s *story) tellEvents() bool {
	trail := s.tracer.Ancestry(func(_ int, e tape.Event) bool {
		kind := s.Lens.Kind(e)
		return (kind == roles.Separated || kind == roles.Teleported || kind == roles.OtherEvent) && s.Lens.Names(e, s.e.ID)
	})
	s.tracer.Return(s.move.Pos)
	return s.tellTrail(trail, "")
}

// tellTrail tells of events, latest first, and reports whether one is a Collision. The detail goes after the first of those.
func (s *story) tellTrail(trail []query.Event, detail string) (collided bool) {
	for i, e := range trail {
		clause := s.clause(&e)
		switch {
		case e.Kind == roles.KnockbackApplied && i == 0 && len(trail) > 1:
			s.move.Causes = append(s.move.Causes, e) // the link to the knockback's beginning has said it
			continue
		case e.Kind == roles.OtherEvent && !slices.ContainsFunc(trail[:i], func(later query.Event) bool { return later.Cause == e.ID }):
			clause = "in a step that reported " + e.Description
		case e.Kind == roles.Collision && !collided:
			clause, collided = clause+detail, true
		}
		s.tell(e, clause, false)
	}
	return collided
}

// clause words an event as the cause of what was told before it.
func (s *story) clause(e *query.Event) string {
	a, hasA := e.Entity("a")
	other, hasB := e.Entity("b")
	if !hasA || !hasB || a != s.e.ID && other != s.e.ID || !e.Kind.IsContact() && e.Kind != roles.Separated {
		return "from " + e.Description
	}
	if other == s.e.ID {
		other = a
	}
	switch {
	case e.Kind == roles.Separated:
		return "to part it from " + e.NameOf(other)
	case e.Kind == roles.EngineContact:
		return "against " + e.NameOf(other) + measures(e, s.e.ID)
	case e.Fields.Member("toi").Exists() && e.Pos == s.move.Pos:
		return "until it hit " + e.NameOf(other)
	}
	return "from the collision with " + e.NameOf(other) + measures(e, s.e.ID)
}

// measures words a contact's numbers. The game states its vectors for a, so they are turned round for b.
func measures(e *query.Event, of value.ID) (words string) {
	a, _ := e.Entity("a")
	for _, name := range [...]string{"MTV", "normal", "depth", "impulse"} {
		v := e.Fields.Member(name)
		if x, y, ok := v.Vector(); ok && a != of && name != "impulse" {
			v = vectorValue(plane.XY(x, y).Neg())
		}
		if v.Exists() {
			words += ", " + name + " " + query.Brief(v)
		}
	}
	return words
}

// traceBack takes the tracer to the latest step, from the one that it is on, at which a reading changed in a way that counts.
// It stops at the entity's birth, and at a step that states the world anew.
func traceBack[T any](w *query.Walker, id value.ID, read func(*tape.State, tape.Slot) T, counts func(old, now T) bool) (now T, ok bool) {
	for more := true; more; more = w.Back() {
		slot, alive := w.State().Slot(id)
		if step := w.Step(); !alive || step.IsFresh() || step.Births(slot) {
			return read(w.State(), slot), alive
		} else if step.Touches(slot) {
			var old T
			w.Before(func(s *tape.State) { old = read(s, slot) })
			now = read(w.State(), slot)
			if counts(old, now) {
				return now, true
			}
		}
	}
	return now, false
}

// traceVelocity says who gave the entity the velocity that moved it.
func (s *story) traceVelocity(velocity plane.Vec) {
	t := s.tracer
	read := func(state *tape.State, slot tape.Slot) plane.Vec {
		v, _ := t.Lens.Vector(roles.Velocity, state, slot)
		return v
	}
	if _, found := traceBack(t, s.e.ID, read, func(old, now plane.Vec) bool { return now == velocity && old != now }); found {
		s.link("that velocity, "+velocity.String()+", was set "+query.When(t.Pos(), t.Step().System), t.Pos())
		s.citeLastLink()
	}
}

// citeLastLink gives it the code that wrote the entity in the tracer's step.
func (s *story) citeLastLink() {
	s.move.Links[len(s.move.Links)-1].Sources = world.Sources(s.Lens, s.tracer.Events(), s.e.ID)
}

// tellThrow tells of a knockback that the game keeps in no field of its own.
func (s *story) tellThrow(t *world.Throw) {
	words := "that knockback, " + t.Initial.String() + ", began " + query.When(t.Began.Pos, t.Began.System)
	if t.Source != value.None {
		words += ", when " + s.Name(t.Source) + " hit it"
	}
	if t.Inferred {
		words, s.move.Inferred = words+inferredMark, true
	}
	s.link(words, t.Began.Pos)
	if s.tracer.Return(t.Began.Pos) {
		s.citeLastLink()
	}
}

// tellInferredHit names what hurt the entity in the step at which the tracer stands, and reports whether anything did.
func (s *story) tellInferredHit() bool {
	if !s.InfersDamage() {
		return false
	}
	then := withWorld(s.tracer).world
	for _, inference := range then.Inferred(roles.Damaged) {
		if inference.Entity == s.e.ID && inference.Other != value.None {
			s.tell(query.InferredEvent(then, inference), "when "+then.Name(inference.Other)+" hit it", true)
			return true
		}
	}
	return false
}

// traceKnockback goes back to the step that began the knockback, and from there to its causes.
func (s *story) traceKnockback() {
	t := s.tracer
	if s.KnockBefore(s.e, s.step).Running && !t.Back() {
		return
	}
	read := func(state *tape.State, slot tape.Slot) world.Knock { return s.KnockIn(state, slot) }
	knock, found := traceBack(t, s.e.ID, read, func(old, now world.Knock) bool { return now.Replaces(&old) })
	switch step := t.Step(); {
	case !found:
	case step.System == tape.StepStart:
		s.link("that knockback began before the recording starts", step.Pos)
	case step.IsFresh() || step.System == tape.StepEdit:
		s.link("that knockback began "+query.When(step.Pos, step.System), step.Pos)
	default:
		s.link("that knockback began "+query.InFrame(step.Frame), step.Pos)
		s.citeLastLink()
		s.tellHit(knock.Velocity)
	}
}

// tellHit tells what caused the knockback that the tracer's step began.
func (s *story) tellHit(way plane.Vec) {
	t, id, pos := s.tracer, s.e.ID, s.tracer.Pos()
	trail := t.Ancestry(func(_ int, e tape.Event) bool {
		return t.Lens.Kind(e) == roles.KnockbackApplied && t.Lens.Subject(e) == id
	})
	t.Return(pos)
	if len(trail) == 0 {
		trail = t.Ancestry(func(_ int, e tape.Event) bool {
			kind := t.Lens.Kind(e)
			return (kind == roles.Damaged || kind == roles.OtherEvent) && t.Lens.Subject(e) == id
		})
	}
	mass := ""
	if len(trail) > 0 && trail[0].Kind == roles.KnockbackApplied && trail[0].Fields.Member("mass").Exists() {
		mass = ", mass " + query.Brief(trail[0].Fields.Member("mass"))
	}
	if !s.tellTrail(trail, mass) && !slices.ContainsFunc(trail, func(e query.Event) bool { return e.Cause != 0 }) && t.Return(pos) && !s.tellInferredHit() {
		for _, e := range likelyHits(t, id, way) {
			s.tell(e, s.clause(&e), true)
		}
	}
}

// likelyHits returns the entity's contacts in the frame so far that best fit a knockback: those with
// a body that is not solid, and then those that push it that way. The floor that it stands on is none.
func likelyHits(w *query.Walker, id value.ID, way plane.Vec) (hits []query.Event) {
	best := 1
	for step, head := range w.FrameSteps()[:w.Pos().Step+1] {
		for events, i := w.EventsOf(step), 0; i < events.Len() && len(hits) < query.MostRelated; i++ {
			c, ok := w.Lens.Contact(events.At(i))
			if c.B == id {
				c.A, c.B, c.MTV = c.B, c.A, c.MTV.Neg()
			}
			if !ok || c.A != id || !w.Lens.Kind(events.At(i)).IsContact() {
				continue
			}
			fit := 0
			if slot, alive := w.State().Slot(c.B); !alive || !w.Lens.Is(roles.Solid, w.State(), slot) {
				fit = 2
			}
			if c.MTV.Unit().Dot(way.Unit()) > world.Facing {
				fit++
			}
			if fit > best {
				best, hits = fit, nil
			}
			if fit == best {
				hits = append(hits, query.DetachAt(w.Cursor, w.Lens, step, head.System, i))
			}
		}
	}
	return hits
}
