package checks

import (
	"iter"
	"math"

	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A contact is a Collision event between two known entities.
type contact struct {
	mtv  vec
	a, b slot
	step int32
	sort pair // see sortOf
	// earlier is the pair's previous contact in this frame, counted from 1.
	earlier       int32
	hasMTV, swept bool
}

// mtvOf returns the reported move of one of the two.
func (c *contact) mtvOf(s slot) vec {
	if s == c.a {
		return c.mtv
	}
	return vec{}.Sub(c.mtv)
}

// A doubt is a contact that does not plainly agree with the state. It is judged at the end of the frame.
type doubt struct {
	contact
	index int32
	// bodyA and bodyB are where the event says that they were if stated, or else as they were before the step.
	bodyA, bodyB roles.Body
	stated       bool
}

// contacts holds this frame's Collision events.
type contacts struct {
	list []contact
	// stepStart is where the current step's begin.
	stepStart int
	doubts    []doubt
	// latest finds a pair's latest contact, counted from 1, and lastFrame does so for the frame before.
	latest, lastFrame pairTable
	// damage holds the current step's Damaged events.
	damage []tape.Event
}

func (c *contacts) nextFrame() {
	c.list, c.doubts = c.list[:0], c.doubts[:0]
	c.latest, c.lastFrame = c.lastFrame, c.latest
	c.latest.reset()
}

// names reports whether a Collision in this frame names the pair.
func (c *contacts) names(a, b slot) bool { return c.latest.get(pairOf(a, b)) != 0 }

// between yields this frame's contacts of a pair, latest first.
func (c *contacts) between(a, b slot) iter.Seq[*contact] {
	return func(yield func(*contact) bool) {
		for i := c.latest.get(pairOf(a, b)); i != 0 && yield(&c.list[i-1]); {
			i = c.list[i-1].earlier
		}
	}
}

func (w *world) readEvents() {
	w.contacts.stepStart, w.contacts.damage = len(w.contacts.list), w.contacts.damage[:0]
	events := w.cursor.Events()
	for i := range events.Len() {
		switch event := events.At(i); w.lens.Kind(event) {
		case roles.Collision:
			if c, ok := w.lens.Contact(event); ok {
				w.addContact(&c)
			}
		case roles.Damaged:
			w.contacts.damage = append(w.contacts.damage, event)
		case roles.Teleported:
			if s, ok := w.find(w.lens.Subject(event)); ok {
				w.entities[s].jumped = w.tick
			}
		}
	}
}

func (w *world) addContact(event *roles.Contact) {
	w.seen.contact, w.seen.mtv = true, w.seen.mtv || event.HasMTV
	a, okA := w.find(event.A)
	b, okB := w.find(event.B)
	if !okA || !okB || a == b {
		return
	}
	all, index := &w.contacts, int32(len(w.contacts.list))
	ea, eb := &w.entities[a], &w.entities[b]
	c := contact{mtv: event.MTV, a: a, b: b, step: w.stepIndex(), hasMTV: event.HasMTV, swept: event.IsSwept}
	c.sort, c.earlier = sortOf(w.steps[c.step].system, ea, eb), all.latest.put(pairOf(a, b), index+1)
	all.list = append(all.list, c)
	if !c.swept {
		w.steps[c.step].reports = true
	}
	shove := float32(math.Abs(c.mtv.X) + math.Abs(c.mtv.Y))
	ea.touch(w.tick, index, shove)
	eb.touch(w.tick, index, shove)
	w.mtvs.learn(c.mtv)
	if !ea.collides || !eb.collides {
		return
	}
	offset := ea.Center.Sub(eb.Center)
	if event.HasPositions {
		offset = w.lens.Placed(ea.Body, event.PosA).Center.Sub(w.lens.Placed(eb.Body, event.PosB).Center)
	}
	if offset.Finite() && !w.agrees(&c, ea, eb, offset) {
		d := doubt{contact: c, index: index, bodyA: ea.Body, bodyB: eb.Body, stated: event.HasPositions}
		if d.stated {
			d.bodyA, d.bodyB = w.lens.Placed(ea.Body, event.PosA), w.lens.Placed(eb.Body, event.PosB)
		}
		all.doubts = append(all.doubts, d)
	}
}

func (e *entity) touch(now tick, contact int32, shove float32) {
	if e.touched != now {
		e.touched, e.firstContact, e.shoved = now, contact, 0
	}
	e.shoved += shove
}

// otherShoves bounds how far an entity's other contacts in this frame can have pushed it, given the MTV of one.
func (w *world) otherShoves(s slot, mtv vec) float64 {
	return max(float64(w.entities[s].shoved)-math.Abs(mtv.X)-math.Abs(mtv.Y), 0)
}

// agrees is the quick test that nearly every contact passes.
func (w *world) agrees(c *contact, a, b *entity, offset vec) bool {
	right, overlap := geom.MTV(a.shape.At(offset.Geom()), b.shape)
	if !overlap || !c.hasMTV || c.swept {
		return overlap
	}
	off, slop := c.mtv.Sub(roles.VecOf(right)), w.options.Slop*min(a.side, b.side)
	return off.Dot(off) <= slop*slop
}

// touchedBy reports whether a Collision has named the entity in this frame, up to and including a step.
func (w *world) touchedBy(s slot, step int32) bool {
	e := &w.entities[s]
	return e.touched == w.tick && w.contacts.list[e.firstContact].step <= step
}

// judgeable reports whether a slot still holds a body that was seen at some step of this frame,
// and the recording shows all that the step's system did to it.
func (w *world) judgeable(s slot, seen *roles.Body, step int32) bool {
	e := &w.entities[s]
	_, last := w.runOf(step)
	reshaped := e.Size != seen.Size || e.Radius != seen.Radius || e.Layer != seen.Layer || e.Mask != seen.Mask
	turned := e.Rotation != seen.Rotation && w.steps[step].moves
	vanished := e.dead && e.diedAt <= last && (w.steps[step].moves || e.lastMove == 0)
	return e.ID == seen.ID && e.collides && e.jumped != w.tick && !reshaped && !turned && !vanished
}

// foreseen returns the move of a relative to b that a step may have looked ahead by, if it ran before they moved.
func (w *world) foreseen(a, b slot, step int32) (ahead vec) {
	for i, s := range [...]slot{a, b} {
		if w.movedBetween(s, 0, step-1) == (vec{}) {
			own, knocked := w.drift(s)
			ahead = ahead.Add(own.Add(knocked).Scale(float64(1 - 2*i)))
		}
	}
	return ahead
}
