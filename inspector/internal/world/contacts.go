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
		isPair := w.readEvent(events.At(i), i)
		if !isPair {
			w.OtherEvents = append(w.OtherEvents, i)
		}
	}
}

// readEvent reports whether the event is about a pair of known entities.
func (w *World) readEvent(event tape.Event, index int) (isPair bool) {
	switch kind := w.Lens.Kind(event); kind {
	case roles.Collision, roles.EngineContact:
		c, ok := w.Lens.Contact(event)
		return ok && w.addContact(&c, index, kind == roles.EngineContact)
	case roles.Separated, roles.ContactDisabled, roles.Handled, roles.Overlap:
		return w.readPair(event, kind)
	case roles.Damaged:
		w.reportDamage(w.Lens.Subject(event), w.Lens.Source(event))
	case roles.KnockbackApplied:
		w.reportKnockback(event)
	case roles.Teleported:
		if e := w.Entity(w.Lens.Subject(event)); e != nil {
			e.Jumped = w.Tick
			w.note(e, saidTeleported)
		}
	}
	return false
}

func (w *World) readPair(event tape.Event, kind roles.EventKind) (known bool) {
	idA, idB := w.Lens.Pair(event)
	if idA == value.None { // as the adapters write an Overlap
		idA = w.Lens.Subject(event)
		idB, _ = event.Fields().Member("other").ID()
	}
	a, b := w.Entity(idA), w.Entity(idB)
	switch {
	case a == nil || b == nil:
		return false
	case kind == roles.Separated:
		a.separated.add(w.Tick, w.StepNow())
		b.separated.add(w.Tick, w.StepNow())
	case kind == roles.ContactDisabled:
		w.waive(a, b)
	default:
		w.Heard = append(w.Heard, Heard{a, b, w.StepNow(), textOf(event.Fields(), "signal"), textOf(event.Fields(), "source")})
	}
	return true
}

func (w *World) addContact(event *roles.Contact, index int, engine bool) (known bool) {
	a, b := w.Entity(event.A), w.Entity(event.B)
	if a == nil || b == nil || a == b {
		return false
	}
	// It is filled in where it lies, since a copy of one so large is a good part of a frame's cost.
	w.Contacts = append(w.Contacts, Contact{})
	c, pushed := &w.Contacts[len(w.Contacts)-1], 0.0
	c.A, c.B, c.MTV = a, b, event.MTV
	c.Step, c.Event = int32(w.StepNow()), int32(index)
	c.Engine, c.HasMTV, c.Swept, c.Stated = engine, event.HasMTV, event.IsSwept, event.HasPositions
	c.seenAs[0], c.seenAs[1] = a.Collider, b.Collider
	c.seenAt[0], c.seenAt[1] = a.Position, b.Position
	if c.Stated {
		c.seenAt[0], c.seenAt[1] = event.PosA, event.PosB
	}
	if engine {
		c.MTV = c.MTV.Unit()
	} else {
		pushed = math.Abs(c.MTV.X) + math.Abs(c.MTV.Y)
		w.mtvs.learn(c.MTV)
		system := w.Steps[c.Step].System
		c.Agrees, system.Reports = w.agrees(c), system.Reports || !c.Swept
	}
	c.earlier[0], c.earlier[1] = w.touch(a, pushed), w.touch(b, pushed)
	return true
}

// touch makes the latest contact the entity's latest, and returns the one that was.
func (w *World) touch(e *Entity, pushed float64) (earlier int32) {
	t := &e.touches[w.Tick%2]
	if t.tick != w.Tick {
		*t = touches{tick: w.Tick}
	}
	earlier, t.latest = t.latest, int32(len(w.Contacts))
	t.count++
	t.pushed += float32(pushed)
	return earlier
}

// agrees is the quick test that nearly every contact passes.
func (w *World) agrees(c *Contact) bool {
	a, b := c.seenAs[0], c.seenAs[1]
	depth, normal := overlap(a, c.seenAt[0], b, c.seenAt[1])
	if depth == 0 || !c.HasMTV || c.Swept {
		return depth > 0
	}
	off, slop := c.MTV.Sub(normal.Scale(depth)), w.Tolerances.Slop*min(a.Side, b.Side)
	return off.Dot(off) <= slop*slop
}

func (e *Entity) touchesIn(tick Tick) touches {
	if t := &e.touches[tick%2]; t.tick == tick {
		return *t
	}
	return touches{}
}

// before returns the entity's contact before this one, counted from 1.
func (c *Contact) before(e *Entity) int32 {
	if c.A == e {
		return c.earlier[0]
	}
	return c.earlier[1]
}

// latestBetween returns a pair's latest contact in a frame, or nil.
func latestBetween(all []Contact, a, b *Entity, tick Tick) *Contact {
	ofA, ofB := a.touchesIn(tick), b.touchesIn(tick)
	if ofB.count < ofA.count {
		return findBetween(all, b, a, ofB.latest)
	}
	return findBetween(all, a, b, ofA.latest)
}

// findBetween goes back through a's contacts from one of them, and returns the first that is with b, or nil.
func findBetween(all []Contact, a, b *Entity, from int32) *Contact {
	for from != 0 {
		c := &all[from-1]
		if c.Other(a) == b {
			return c
		}
		from = c.before(a)
	}
	return nil
}

// ContactsOf yields an entity's contacts in this frame, latest first.
func (w *World) ContactsOf(e *Entity) iter.Seq[*Contact] {
	return func(yield func(*Contact) bool) {
		for i := e.touchesIn(w.Tick).latest; i != 0; i = w.Contacts[i-1].before(e) {
			if !yield(&w.Contacts[i-1]) {
				return
			}
		}
	}
}

// Between yields a pair's contacts in this frame, latest first.
func (w *World) Between(a, b *Entity) iter.Seq[*Contact] {
	return func(yield func(*Contact) bool) {
		for c := latestBetween(w.Contacts, a, b, w.Tick); c != nil; c = findBetween(w.Contacts, a, b, c.before(a)) {
			if !yield(c) {
				return
			}
		}
	}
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

// Met reports whether a contact in this frame names the pair.
func (w *World) Met(a, b *Entity) bool { return latestBetween(w.Contacts, a, b, w.Tick) != nil }

// MetLastFrame reports whether a contact in the frame before named the pair.
func (w *World) MetLastFrame(a, b *Entity) bool {
	return latestBetween(w.lastContacts, a, b, w.Tick-1) != nil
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
