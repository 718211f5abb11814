package world

import (
	"iter"
	"math"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Contact is a Collision, or an engine's Contact, between two known entities.
type Contact struct {
	A, B *Entity
	// MTV parts the pair when added to A. For an engine's contact it is the unit normal.
	MTV Vec
	// Step is a place in Steps, and Event a place among that step's events.
	Step, Event int32
	// Engine is set for a Contact event, which claims neither an overlap nor to list every pair.
	Engine, HasMTV, Swept bool
	// Stated is set if the event gave the positions that it was measured at.
	Stated bool
	// Agrees is set for a Collision whose pair overlapped where it was Seen, by its MTV if it has one.
	Agrees bool

	// seen holds A and B, where the event says that they were, or else as they were before its step.
	seenAt [2]Vec
	seenAs [2]*Collider
	// earlier holds the contacts of A and of B before this one, counted from 1.
	earlier [2]int32
}

// A Heard is an overlap that the game's own code saw: its handler ran for the pair, or its test of them came out true.
type Heard struct {
	Listener, Other *Entity
	// Step is a place in Steps.
	Step int
	// Signal is what the handler was connected to, and Source where it is. Both are empty for a test.
	Signal, Source string
}

// touches is an entity's contacts in one frame.
type touches struct {
	tick          Tick
	latest, count int32 // latest is counted from 1
	// pushed adds up the lengths of the MTVs, as a bound.
	pushed float32
}

// Seen returns the pair where the event says that they were, or else as they were before its step.
func (c *Contact) Seen() (a, b Body) {
	a, b = c.A.At(c.seenAt[0]), c.B.At(c.seenAt[1])
	a.Collider, b.Collider = c.seenAs[0], c.seenAs[1]
	return a, b
}

// Measured returns the pair where the game most likely measured them. A step that also moved them
// may have measured first, or moved first, or moved, measured and pushed a body out of a solid.
func (c *Contact) Measured() (a, b Body) {
	a, b = c.Seen()
	if c.Stated || c.Agrees {
		return a, b
	}
	afterA, afterB := c.A.Before(int(c.Step)+1), c.B.Before(int(c.Step)+1)
	if c.Engine || !c.HasMTV {
		return afterA, afterB
	}
	unpushed := [2]Body{afterA, afterB}
	if c.B.Solid {
		unpushed[0] = afterA.Moved(c.MTV.Neg())
	} else if c.A.Solid {
		unpushed[1] = afterB.Moved(c.MTV)
	}
	const tie = 1e-3 // of the MTV, within which the earlier placing stands
	best, least := [2]Body{afterA, afterB}, math.Inf(1)
	for _, pair := range [...][2]Body{{a, b}, best, unpushed} {
		g, _ := Nearest(&pair[0], &pair[1], 0, nil)
		if off := g.MTV().Sub(c.MTV).Len(); g.Depth() > 0 && off < least-tie*c.MTV.Len() {
			best, least = pair, off
		}
	}
	return best[0], best[1]
}

// Other returns the one of the pair that e is not.
func (c *Contact) Other(e *Entity) *Entity {
	if e == c.A {
		return c.B
	}
	return c.A
}

// MTVOf returns the MTV, or the normal, that moves one of the pair off the other.
func (c *Contact) MTVOf(e *Entity) Vec {
	if e == c.A {
		return c.MTV
	}
	return c.MTV.Neg()
}

func (w *World) readEvents() {
	events := w.Cursor.Events()
	for i := range events.Len() {
		event := events.At(i)
		switch kind := w.Lens.Kind(event); kind {
		case roles.Collision, roles.EngineContact:
			if c, ok := w.Lens.Contact(event); ok {
				w.addContact(&c, i, kind == roles.EngineContact)
			}
		case roles.Damaged:
			w.reportDamage(w.Lens.Subject(event), w.Lens.Source(event))
		case roles.KnockbackApplied:
			w.reportKnockback(event)
		case roles.Teleported:
			if e := w.Entity(w.Lens.Subject(event)); e != nil {
				e.Jumped = w.Tick
				w.note(e, saidTeleported)
			}
		case roles.Separated, roles.ContactDisabled, roles.Handled, roles.Overlap:
			w.readPair(event, kind)
		}
	}
}

func (w *World) readPair(event tape.Event, kind roles.EventKind) {
	idA, idB := w.Lens.Pair(event)
	if idA == value.None { // as the adapters write an Overlap
		idA = w.Lens.Subject(event)
		idB, _ = event.Fields().Member("other").ID()
	}
	a, b := w.Entity(idA), w.Entity(idB)
	switch {
	case a == nil || b == nil:
	case kind == roles.Separated:
		a.separated.add(w.Tick, w.StepNow())
		b.separated.add(w.Tick, w.StepNow())
	case kind == roles.ContactDisabled:
		w.waive(a, b)
	default:
		w.Heard = append(w.Heard, Heard{a, b, w.StepNow(), textOf(event.Fields(), "signal"), textOf(event.Fields(), "source")})
	}
}

func (w *World) addContact(event *roles.Contact, index int, engine bool) {
	a, b := w.Entity(event.A), w.Entity(event.B)
	if a == nil || b == nil || a == b {
		return
	}
	w.Contacts = append(w.Contacts, Contact{
		A: a, B: b, MTV: event.MTV, Step: int32(w.StepNow()), Event: int32(index),
		Engine: engine, HasMTV: event.HasMTV, Swept: event.IsSwept, Stated: event.HasPositions,
		seenAt: [2]Vec{a.Position, b.Position}, seenAs: [2]*Collider{a.Collider, b.Collider},
	})
	c, pushed := &w.Contacts[len(w.Contacts)-1], 0.0
	if c.Stated {
		c.seenAt = [2]Vec{event.PosA, event.PosB}
	}
	if engine {
		c.MTV = c.MTV.Unit()
	} else {
		pushed = math.Abs(c.MTV.X) + math.Abs(c.MTV.Y)
		w.mtvs.learn(c.MTV)
		system := w.Steps[c.Step].System
		c.Agrees, system.Reports = w.agrees(c), system.Reports || !c.Swept
	}
	for i, e := range [...]*Entity{a, b} {
		t := &e.touches[w.Tick%2]
		if t.tick != w.Tick {
			*t = touches{tick: w.Tick}
		}
		c.earlier[i], t.latest = t.latest, int32(len(w.Contacts))
		t.count++
		t.pushed += float32(pushed)
	}
}

// agrees is the quick test that nearly every contact passes.
func (w *World) agrees(c *Contact) bool {
	a, b := c.Seen()
	g, _ := Nearest(&a, &b, 0, nil)
	if g.Depth() == 0 || !c.HasMTV || c.Swept {
		return g.Depth() > 0
	}
	off, slop := c.MTV.Sub(g.MTV()), w.Tolerances.Slop*min(a.Side, b.Side)
	return off.Dot(off) <= slop*slop
}

func (e *Entity) touchesIn(tick Tick) touches {
	if t := e.touches[tick%2]; t.tick == tick {
		return t
	}
	return touches{}
}

func contactsOf(all []Contact, e *Entity, tick Tick) iter.Seq[*Contact] {
	return func(yield func(*Contact) bool) {
		for i := e.touchesIn(tick).latest; i != 0; {
			c := &all[i-1]
			i = c.earlier[1]
			if c.A == e {
				i = c.earlier[0]
			}
			if !yield(c) {
				return
			}
		}
	}
}

func contactsBetween(all []Contact, a, b *Entity, tick Tick) iter.Seq[*Contact] {
	if b.touchesIn(tick).count < a.touchesIn(tick).count {
		a, b = b, a
	}
	return func(yield func(*Contact) bool) {
		for c := range contactsOf(all, a, tick) {
			if c.Other(a) == b && !yield(c) {
				return
			}
		}
	}
}

// ContactsOf yields an entity's contacts in this frame, latest first.
func (w *World) ContactsOf(e *Entity) iter.Seq[*Contact] { return contactsOf(w.Contacts, e, w.Tick) }

// Between yields a pair's contacts in this frame, latest first.
func (w *World) Between(a, b *Entity) iter.Seq[*Contact] {
	return contactsBetween(w.Contacts, a, b, w.Tick)
}

// Collided reports whether a Collision in this frame names the pair.
func (w *World) Collided(a, b *Entity) bool {
	for c := range w.Between(a, b) {
		if !c.Engine {
			return true
		}
	}
	return false
}

// MetLastFrame reports whether a contact in the frame before named the pair.
func (w *World) MetLastFrame(a, b *Entity) bool {
	for range contactsBetween(w.lastContacts, a, b, w.Tick-1) {
		return true
	}
	return false
}

// FirstContact returns the first of this frame's contacts to name an entity, or nil.
func (w *World) FirstContact(e *Entity) (first *Contact) {
	for first = range w.ContactsOf(e) {
		continue
	}
	return first
}

// TouchedBy reports whether a contact has named the entity in this frame, up to and including a step.
func (w *World) TouchedBy(e *Entity, step int) bool {
	first := w.FirstContact(e)
	return first != nil && int(first.Step) <= step
}

// OtherPushes bounds how far an entity's other Collisions in this frame can have pushed it, given the MTV of one.
func (w *World) OtherPushes(e *Entity, mtv Vec) float64 {
	return max(float64(e.touchesIn(w.Tick).pushed)-math.Abs(mtv.X)-math.Abs(mtv.Y), 0)
}
