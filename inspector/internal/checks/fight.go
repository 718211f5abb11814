package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

var knockbackFight = check{
	Info: Info{
		Name:  "knockback-fight",
		Finds: "An entity under knockback is moved by its own velocity as well.",
		Cure:  "Have input, AI and movement skip an entity while it is under knockback.",
	},
	needs: []need{needPositions, needVelocities, needKnockbacks},
	start: func(w *world, l *log) hooks {
		c := &fightCheck{world: w, log: l, record: map[*system]int{}}
		return hooks{afterStep: c.afterStep, endFrame: c.endFrame}
	},
}

type fightCheck struct {
	*world
	log    *log
	nudges []nudge
	// record counts up when a system moves a body by its own velocity, and down when by something else.
	// A collision response matches now and then by chance, but never mostly.
	record map[*system]int
}

// A nudge is a move of an entity that was under knockback as the step began.
type nudge struct {
	slot         slot
	life         uint32
	step         int32
	by, own, was vec
	// now is the knockback after the step, and fall how far the step counted it down.
	now  knock
	fall float64
}

func (c *fightCheck) afterStep() {
	step := c.stepIndex()
	if !c.steps[step].moves {
		return
	}
	changes := c.knocks.changes
	bySlot := func(k knockChange, s slot) int { return cmp.Compare(k.slot, s) }
	slices.SortStableFunc(changes, func(a, b knockChange) int { return bySlot(a, b.slot) })
	for _, change := range changes {
		c.note(change.slot, step, change.was)
	}
	for s := range c.knocks.running.All() {
		if _, changed := slices.BinarySearchFunc(changes, s, bySlot); !changed && !c.startedNow(s) {
			c.note(s, step, c.knocks.all[s])
		}
	}
}

// startedNow reports whether the current step gave the entity its knockback.
func (c *fightCheck) startedNow(s slot) bool {
	for i := 0; c.knocks.all[s].renewed == c.tick && i < len(c.step.Changes); i++ {
		if change := &c.step.Changes[i]; c.lens.PlayedBy(change.Layout)&knockRoles != 0 && change.Touches(s) {
			return true
		}
	}
	return false
}

func (c *fightCheck) note(s slot, step int32, was knock) {
	n := nudge{slot: s, life: c.entities[s].life, step: step, by: c.movedBetween(s, step, step), was: was.Velocity, now: c.knocks.all[s]}
	// A collision response can push a body any way at all.
	if n.by != (vec{}) && (!c.touchedBy(s, step) || n.now.Left < was.Left || c.movesFreely(s, n.by)) {
		n.own, _ = c.velocity(s)
		n.fall = was.Left - n.now.Left
		c.nudges = append(c.nudges, n)
	}
}

// movesFreely reports whether a body whose first contact came before a move was plainly not pushed by it.
func (c *fightCheck) movesFreely(s slot, by vec) bool {
	e := &c.entities[s]
	k := &c.contacts.list[e.firstContact]
	mtv := k.mtvOf(s)
	onlyOne := float64(e.shoved) <= 1.5*mtv.Len()
	return k.hasMTV && onlyOne && mtv.Dot(by) < 0.9*mtv.Len()*by.Len()
}

func (c *fightCheck) endFrame() {
	slices.SortStableFunc(c.nudges, func(a, b nudge) int { return cmp.Compare(a.slot, b.slot) })
	for rest := c.nudges; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].slot == rest[0].slot {
			count++
		}
		c.judge(rest[:count])
		rest = rest[count:]
	}
	c.nudges = c.nudges[:0]
}

// judge looks at one entity's nudges.
func (c *fightCheck) judge(nudges []nudge) {
	e := &c.entities[nudges[0].slot]
	if e.life != nudges[0].life || e.jumped == c.tick || !e.placed {
		return
	}
	noise := c.noise(&e.Body)
	for i := range nudges {
		n := &nudges[i]
		// With no timer, a knockback that has all but faded cannot be told from one that is over.
		if !n.now.running || !n.now.Timed && n.was.Len() < n.own.Len() {
			continue
		}
		own, ok := c.besideKnock(n, nudges, noise)
		if ok = c.trust(n, ok); !ok && (len(nudges) == 1 || n.fall > 0) {
			own, ok = c.withKnock(n, noise)
		}
		if ok && c.log.begins(alone(e.ID)) {
			c.log.add(func() Finding { return c.describe(e, n, own) })
		}
	}
}

// trust adds a move to its system's record, and reports whether it matched by more than chance.
func (c *fightCheck) trust(n *nudge, matched bool) bool {
	switch s := c.steps[n.step].system; {
	case !tape.IsSystem(s.name) || n.fall > 0:
		return matched
	case matched:
		c.record[s]++
		const proven = 3
		return c.record[s] > proven || c.record[s] > 0 && (c.seen.contact || !c.overlapsAny(n.slot, n.step))
	default:
		c.record[s]--
		return false
	}
}

// overlapsAny stands in for the contacts that a game does not report. It is slow, and seldom needed.
func (c *fightCheck) overlapsAny(s slot, step int32) bool {
	e, center := &c.entities[s], c.centerBefore(s, step)
	for i := range c.entities {
		other := &c.entities[i]
		if other != e && other.collides && e.Meets(&other.Body) && depth(e.shape, center.Sub(c.centerBefore(slot(i), step)), other.shape) > 0 {
			return true
		}
	}
	return false
}

// besideKnock finds a move by the entity's own velocity, in a frame in which another step moved it by the knockback.
func (c *fightCheck) besideKnock(n *nudge, all []nudge, noise float64) (own vec, ok bool) {
	for i := range all {
		k := &all[i]
		// Where both moves are alike, the one that counts the timer down is the knockback's.
		if k.step == n.step || k.was == (vec{}) || n.fall > 0 && k.fall <= 0 && resembles(n.by, k.by, noise) {
			continue
		}
		// The knockback's own move gives the length of the frame, in whatever units the game uses.
		dt := k.by.Dot(k.was) / k.was.Dot(k.was)
		knocked := dt > 0 && resembles(k.by, k.was.Scale(dt), noise) && (k.fall > 0 || !k.now.running || !c.timed || dt > c.dt/2)
		undone := n.by.Add(k.by).Len() <= noise && (c.cameNearSolid(n.slot) || c.touchedBy(n.slot, n.step))
		own := resembles(n.by, n.own.Scale(dt), noise) || resembles(n.by, n.own.Scale(c.dt), noise) && n.own != n.was
		if knocked && own && !undone && n.by.Len() > noise {
			return n.by, true
		}
	}
	return vec{}, false
}

// withKnock finds one move that is the sum of both velocities.
func (c *fightCheck) withKnock(n *nudge, noise float64) (own vec, ok bool) {
	dt := c.dt
	if !c.timed && n.fall > 0 {
		dt = n.fall
	}
	own = n.own.Scale(dt)
	before, after := n.by.Sub(n.was.Scale(dt)), n.by.Sub(n.now.Velocity.Scale(dt))
	// An uneven frame, or a velocity that only mirrors the knockback, must not pass for a second move.
	distinct := !resembles(n.by, n.was.Scale(dt), noise) && !resembles(n.by, n.now.Velocity.Scale(dt), noise) && !resembles(n.by, own, noise)
	sums := resembles(before, own, noise) || resembles(after, own, noise)
	// Nor must a knockback that something cut short, or one that ended and gave way to another within the step.
	free := !c.afterGap && n.fall >= 0 && !c.touchedBy(n.slot, n.step) && !c.cameNearSolid(n.slot)
	return own, distinct && sums && free && n.was != vec{} && own.Len() > 2*noise
}

func (c *fightCheck) describe(e *entity, n *nudge, own vec) Finding {
	when, from := c.momentOf(n.step), c.centerBefore(n.slot, n.step)
	message := fmt.Sprintf("%s was under a knockback at %v, yet %s also moved it by %v, from its own velocity of %v.",
		c.name(e.ID), n.was, when.actor(), own, n.own)
	return when.finding(message, Evidence{
		Path:     c.path(n.slot),
		Outlines: []roles.Body{placedAt(e.Body, from)},
		Arrows:   []Arrow{knockArrow(from, n.now.Knockback, "knockback", false), {From: from, By: own, Label: "own move", Wrong: true}},
	}, e.ID)
}
