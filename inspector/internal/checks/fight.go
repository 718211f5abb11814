package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// knockbackFight finds a body that walks on while it is knocked back.
//
// For example, the player's input still sets a velocity, which cancels half of the knockback.
//
// It lets pass a push by a collision, and what its excuses name.
var knockbackFight = check{
	Info: Info{
		Name:  "knockback-fight",
		Finds: "An entity under knockback is moved by its own velocity as well.",
		Cure:  "Have input, AI and movement skip an entity while it is under knockback.",
	},
	needs:   []need{needPositions, needVelocities, needKnockbacks},
	excuses: []*Excuse{blended},
	start: func(p *pass) world.Hooks {
		c := &fightCheck{pass: p, record: map[*world.System]int{}}
		return world.Hooks{AfterStep: c.afterStep, EndFrame: c.endFrame}
	},
}

var (
	blended = &Excuse{"blended", "Its knockback has no timer and fades, and games add such a one to the walk on purpose."}
)

type fightCheck struct {
	*pass
	moves []knockedMove
	// changed is the latest step to write each entity's knockback.
	changed perEntity[tape.Pos]
	// record counts up when a system moves a body by its own velocity, and down when by something else.
	// A collision response matches now and then by luck, but never mostly.
	record map[*world.System]int
}

// A knockedMove is a move of an entity that was under knockback as the step began.
type knockedMove struct {
	entity       *entity
	step         int
	by, own, was vec
	// now is the knockback after the step, and fall how far the step counted it down.
	now  world.Knock
	fall float64
}

func (c *fightCheck) afterStep() {
	here := c.Cursor.Pos()
	for i := range c.KnockChanges {
		change := &c.KnockChanges[i]
		*c.changed.of(change.Entity) = here
		if change.Was.Running && change.Was.Throw == nil && change.Was.HasTimeLeft(c.Dt) {
			c.note(change.Entity, &change.Was)
		}
	}
	for _, e := range c.MovedNow {
		if e.IsKnocked() && e.Knock.Throw == nil && *c.changed.of(e) != here {
			c.note(e, e.Knock)
		}
	}
}

func (c *fightCheck) note(e *entity, was *world.Knock) {
	step := c.StepNow()
	m := knockedMove{e, step, e.MovedBy(step, step), e.Velocity, was.Velocity, *e.Knock, was.Left - e.Knock.Left}
	// A collision response can push a body any way at all.
	if !m.by.IsZero() && (m.fall > 0 || !c.TouchedBy(e, step) || c.movesFreely(e, m.by)) {
		c.moves = append(c.moves, m)
	}
}

// movesFreely reports whether a body whose only contact came before a move was plainly not pushed by it.
func (c *fightCheck) movesFreely(e *entity, by vec) bool {
	const roughly = 0.9 // the cosine of about 25 degrees, and the part of all its pushes that this one must be
	k := c.FirstContact(e)
	mtv := k.MTVOf(e)
	return k.HasMTV && c.OtherPushes(e, mtv) <= (1-roughly)*mtv.Len() && mtv.Dot(by) < roughly*mtv.Len()*by.Len()
}

func (c *fightCheck) endFrame() {
	slices.SortStableFunc(c.moves, func(a, b knockedMove) int { return cmp.Compare(a.entity.Slot, b.entity.Slot) })
	for rest := c.moves; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].entity == rest[0].entity {
			count++
		}
		c.judge(rest[0].entity, rest[:count])
		rest = rest[count:]
	}
	c.moves = c.moves[:0]
}

func (c *fightCheck) judge(e *entity, moves []knockedMove) {
	if e.Jumped == c.Tick || !e.Placed {
		return
	}
	noise := c.Noise(&e.Body)
	for i := range moves {
		m := &moves[i]
		// With no timer, a knockback that has all but faded cannot be told from one that is over.
		if !m.now.Running || !m.now.HasTimeLeft(c.Dt) || !m.now.Timed && m.was.Len() < m.own.Len() {
			continue
		}
		own, ok := m.by, c.trust(m, c.isBesideKnock(m, moves, noise))
		if !ok && (len(moves) == 1 || m.fall > 0) {
			own, ok = c.withKnock(m, noise)
		}
		if ok {
			c.reportUnless(c.given(blended, !m.now.Timed && c.IsRealGame()), alone(e), func() Finding { return c.describe(m, own) })
		}
	}
}

// trust adds a move to its system's record, and reports whether it matched by more than luck.
func (c *fightCheck) trust(m *knockedMove, matched bool) bool {
	const proven = 3 // matches more than misses, which luck does not give
	switch s := c.Steps[m.step].System; {
	case !tape.IsSystem(s.Name) || m.fall > 0:
		return matched
	case matched:
		c.record[s]++
		return c.record[s] > proven || c.record[s] > 0 && (c.AnyReports() || !c.overlapsAny(m.entity, m.step))
	default:
		c.record[s]--
		return false
	}
}

// overlapsAny stands in for the contacts that a game does not report.
func (c *fightCheck) overlapsAny(e *entity, step int) bool {
	body := e.Before(step)
	return slices.ContainsFunc(c.In(body.Area(), nil), func(other *entity) bool {
		its := other.Before(step)
		g, _ := world.Nearest(&body, &its, 0, c.Rule.Meet)
		return other != e && g.Depth() > 0
	})
}

func (c *fightCheck) mayBeBlocked(m *knockedMove) bool {
	return c.TouchedBy(m.entity, m.step) || len(c.EncounterOf(m.entity).Walls) > 0
}

// isBesideKnock reports a move by the entity's own velocity, in a frame in which another step moved it by the knockback.
func (c *fightCheck) isBesideKnock(m *knockedMove, all []knockedMove, noise float64) bool {
	for i := range all {
		k := &all[i]
		// Where both moves are alike, the one that counts the timer down is the knockback's.
		if k.step == m.step || k.was.IsZero() || m.fall > 0 && k.fall <= 0 && world.Resembles(m.by, k.by, noise) {
			continue
		}
		// The knockback's own move gives the length of the frame, in whatever units the game uses.
		dt := k.by.Dot(k.was) / k.was.Dot(k.was)
		knocked := dt > 0 && world.Resembles(k.by, k.was.Scale(dt), noise) && (k.fall > 0 || !k.now.Running || !c.Timed || dt > c.Dt/2)
		own := world.Resembles(m.by, m.own.Scale(dt), noise) || world.Resembles(m.by, m.own.Scale(c.Dt), noise) && m.own != m.was
		if knocked && own && m.by.Len() > noise && !(m.by.Add(k.by).Len() <= noise && c.mayBeBlocked(m)) {
			return true
		}
	}
	return false
}

// withKnock finds one move that is the sum of both velocities.
func (c *fightCheck) withKnock(m *knockedMove, noise float64) (own vec, ok bool) {
	dt := c.Dt
	if !c.Timed && m.fall > 0 {
		dt = m.fall
	}
	own, before, after := m.own.Scale(dt), m.was.Scale(dt), m.now.Velocity.Scale(dt)
	is := func(move, want vec) bool { return world.Resembles(move, want, noise) }
	// An uneven frame, or a velocity that only mirrors the knockback, must not pass for a second move.
	distinct := !is(m.by, before) && !is(m.by, after) && !is(m.by, own) && !before.IsZero() && own.Len() > 2*noise
	sums := is(m.by.Sub(before), own) || is(m.by.Sub(after), own)
	// Nor must a knockback that something cut short, or one that ended and gave way to another within the step.
	return own, distinct && sums && !c.AfterGap && m.fall >= 0 && !c.mayBeBlocked(m)
}

func (c *fightCheck) describe(m *knockedMove, own vec) Finding {
	e, when := m.entity, c.MomentOf(m.step)
	before := e.Before(m.step)
	message := fmt.Sprintf("%s was under a knockback at %v, yet %s also moved it by %v, from its own velocity of %v.",
		c.Name(e.ID), m.was, when.Actor(), own, m.own)
	return finding(when, message, Evidence{
		Path:     e.Path(),
		Outlines: []world.Body{before},
		Arrows:   []Arrow{knockArrow(before.Middle(), &m.now, "knockback", false), {From: before.Middle(), By: own, Label: "own move", Wrong: true}},
	}, e)
}
