package checks

import (
	"fmt"
	"math"

	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

var missedContact = check{
	Info: Info{
		Name:  "missed-contact",
		Finds: "A pair overlaps as the system that reports collisions starts, and goes unreported.",
		Cure:  "Look for a cap on the number of contacts, a loop that stops early, or a broad phase that files a body under one cell only.",
	},
	needs: []need{needPositions, needColliders, needReporter},
	start: func(w *world, l *log) hooks {
		c := &missedCheck{world: w, log: l, held: map[pair][]Finding{}}
		return hooks{beforeStep: c.beforeStep, endFrame: c.endFrame}
	},
}

// Findings about a sort of pair that the game has not yet reported are held back in case it does, within these limits.
const (
	heldPerSort = 8
	heldSorts   = 1024
)

type missedCheck struct {
	*world
	log *log
	// reported holds the sorts of pair that the game is known to report.
	reported pairTable
	held     map[pair][]Finding
	// repeats is set once the game has reported a pair on two frames running. Until then it may report only the start of a contact.
	repeats bool
	// excused holds overlaps that need no report for as long as they last.
	excused, wasExcused pairTable
	suspects            []suspect

	slots []slot
	boxes []geom.AABB
	grid  geom.Grid
}

// A suspect is a pair that overlapped as a step began, and that the step did not report.
type suspect struct {
	a, b slot
	step int32
	// sort is the pair's own, and plain what that would be if neither were a solid or a projectile.
	sort, plain  pair
	bodyA, bodyB roles.Body
}

// sortOf stands for a system and the kinds of two bodies, since many games report only some pairs, such as bullets with enemies.
func sortOf(s *system, a, b *entity) pair { return pair(s.key+sortOfBody(a)+sortOfBody(b)) | 1 }

func plainSortOf(s *system, a, b *entity) pair {
	return pair(s.key+scramble(layeredKind(a))+scramble(layeredKind(b))) | 1
}

func sortOfBody(e *entity) uint64 {
	sort := layeredKind(e)
	if e.Solid {
		sort ^= 1
	}
	if e.Projectile {
		sort ^= 2
	}
	return scramble(sort)
}

func layeredKind(e *entity) uint64 {
	if e.Mask == math.MaxUint64 { // with no mask to say who meets whom, the layer may decide
		return e.kind ^ e.Layer<<2
	}
	return e.kind
}

func (c *missedCheck) beforeStep() {
	step := c.stepIndex()
	reporter := c.steps[step].system
	var learnt pair
	for i := c.contacts.stepStart; i < len(c.contacts.list); i++ {
		if k := &c.contacts.list[i]; !k.swept {
			if k.sort != learnt {
				learnt = k.sort
				c.learn(learnt)
			}
			c.repeats = c.repeats || c.contacts.lastFrame.get(pairOf(k.a, k.b)) != 0
		}
	}
	if reporter.reports && (step == 0 || c.steps[step-1].system != reporter) {
		c.findSuspects(step)
	}
}

func (c *missedCheck) learn(sort pair) {
	if c.reported.get(sort) != 0 {
		return
	}
	c.reported.put(sort, 1)
	for _, f := range c.held[sort] {
		c.log.add(func() Finding { return f })
	}
	delete(c.held, sort)
}

func (c *missedCheck) findSuspects(step int32) {
	c.slots, c.boxes = c.slots[:0], c.boxes[:0]
	for s := range c.entities {
		if e := &c.entities[s]; e.collides && !e.dead && !e.Solid {
			c.slots, c.boxes = append(c.slots, slot(s)), append(c.boxes, e.bounds())
		}
	}
	c.grid.Build(c.boxes)
	// Games tend to report pairs in this same order, which saves looking most of them up.
	reported := c.contacts.list[c.contacts.stepStart:]
	for _, p := range c.grid.Pairs() {
		a, b := c.slots[p.I], c.slots[p.J]
		if len(reported) > 0 && pairOf(reported[0].a, reported[0].b) == pairOf(a, b) {
			reported = reported[1:]
		} else if at := c.consider(a, b, step); at != 0 {
			reported = c.contacts.list[at:]
		}
	}
	if !c.hasSolids() {
		return
	}
	var solids []slot
	for i, s := range c.slots {
		solids = c.solidsIn(c.boxes[i], &c.entities[s].Body, solids[:0])
		for _, solid := range solids {
			c.consider(s, solid, step)
		}
	}
}

// consider makes a suspect of a pair that overlaps unreported. For one that was reported it returns the contact, counted from 1.
func (c *missedCheck) consider(a, b slot, step int32) int32 {
	ea, eb := &c.entities[a], &c.entities[b]
	mtv, overlap := geom.MTV(ea.shape.At(ea.Center.Sub(eb.Center).Geom()), eb.shape)
	if !overlap || !ea.Meets(&eb.Body) {
		return 0
	}
	key := pairOf(a, b)
	if at := c.contacts.latest.get(key); at != 0 {
		return at
	}
	sort, plain := sortOf(c.steps[step].system, ea, eb), plainSortOf(c.steps[step].system, ea, eb)
	switch {
	case c.wasExcused.get(key) != 0, !c.repeats && c.contacts.lastFrame.get(key) != 0, c.justFired(ea), c.justFired(eb):
		c.excused.put(key, 1)
	case (c.wants(sort) || c.reported.get(plain) != 0) && float64(mtv.Len()) > c.tolerance(&ea.Body, &eb.Body):
		c.suspects = append(c.suspects, suspect{a, b, step, sort, plain, ea.Body, eb.Body})
	}
	return 0
}

// justFired reports a new projectile, which starts inside its owner and is seldom meant to touch it.
func (c *missedCheck) justFired(e *entity) bool { return e.Projectile && e.born >= c.tick-1 }

func (c *missedCheck) wants(sort pair) bool {
	if c.reported.get(sort) != 0 {
		return true
	}
	held, ok := c.held[sort]
	return len(held) < heldPerSort && (ok || len(c.held) < heldSorts)
}

func (c *missedCheck) endFrame() {
	for i := range c.suspects {
		s := &c.suspects[i]
		// Another system may deal with walls or shots in silence, but then the overlap does not outlast the frame.
		if c.reported.get(s.plain) != 0 && c.stillOverlaps(s) {
			s.sort = s.plain
		}
		switch {
		case !c.wants(s.sort) || !c.wasMissed(s) || !c.log.begins(both(s.bodyA.ID, s.bodyB.ID)):
		case c.reported.get(s.sort) != 0:
			c.log.add(func() Finding { return c.describe(s) })
		default:
			c.held[s.sort] = append(c.held[s.sort], c.describe(s))
		}
	}
	c.suspects = c.suspects[:0]
	c.excused, c.wasExcused = c.wasExcused, c.excused
	c.excused.reset()
}

func (c *missedCheck) stillOverlaps(s *suspect) bool {
	a, b := &c.entities[s.a], &c.entities[s.b]
	return !a.dead && !b.dead && remaining(a.Body, &b.Body, vec{}) > c.tolerance(&a.Body, &b.Body)
}

func (c *missedCheck) wasMissed(s *suspect) bool {
	if c.contacts.names(s.a, s.b) || !c.judgeable(s.a, &s.bodyA, s.step) || !c.judgeable(s.b, &s.bodyB, s.step) {
		return false
	}
	_, last := c.runOf(s.step)
	for _, at := range [...]slot{s.a, s.b} {
		e := &c.entities[at]
		spent := e.dead && (e.Projectile && e.touched == c.tick || e.diedAt <= last)
		// A push out of another pair may have parted these two by the time their turn came.
		pushed := c.touchedBy(at, last) && c.steps[s.step].moves && !e.Solid
		if spent || pushed {
			return false
		}
	}
	a, b := placedAt(s.bodyA, c.centerBefore(s.a, last+1)), placedAt(s.bodyB, c.centerBefore(s.b, last+1))
	return remaining(a, &b, vec{}) > c.tolerance(&a, &b)
}

func (c *missedCheck) describe(s *suspect) Finding {
	when := c.momentOf(s.step)
	mtv, _ := s.bodyA.MTV(&s.bodyB)
	message := fmt.Sprintf("%s and %s overlapped by %s, but %s, which reports other such pairs, did not report them.",
		c.name(s.bodyA.ID), c.name(s.bodyB.ID), text.Number(mtv.Len()), when.actor())
	return when.finding(message, Evidence{
		Outlines: []roles.Body{s.bodyA, s.bodyB},
		Arrows:   []Arrow{{From: s.bodyA.Center, By: mtv, Label: "unreported MTV"}},
	}, s.bodyA.ID, s.bodyB.ID)
}
