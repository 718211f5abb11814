package checks

import (
	"cmp"
	"fmt"
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// missedContact finds an overlap that the game's own collision system fails to report.
//
// For example, a grid files each body under one cell only, and so misses a pair that lies across a border.
//
// It lets pass one-way platforms, a pair that a push had already parted, and what its excuses name.
var missedContact = check{
	Info: Info{
		Name:  "missed-contact",
		Finds: "A pair overlaps as the system that reports collisions starts, and goes unreported.",
		Cure:  "Look for a cap on the number of contacts, a loop that stops early, or a broad phase that files a body under one cell only.",
	},
	needs:   []need{needPositions, needColliders, needReporter},
	excuses: []*Excuse{neverReported, reportsStarts, justFired, partedBetween},
	start: func(p *pass) world.Hooks {
		c := &missedCheck{pass: p, reported: map[pairSort]bool{}, held: map[pairSort]int{},
			examined: map[*world.System]world.Tick{}, excused: map[subject]*Excuse{}, wereExcused: map[subject]*Excuse{}}
		return world.Hooks{BeforeStep: c.beforeStep, EndFrame: c.endFrame}
	},
}

var (
	neverReported = &Excuse{"never-reported", "The system never reports that kind of pair."}
	reportsStarts = &Excuse{"reports-starts", "The game reports a contact only in the frame in which it starts."}
	justFired     = &Excuse{"just-fired", "It is a new projectile that has not yet left its owner."}
	partedBetween = &Excuse{"parted-between", "The system runs several times a frame, and the pair was moved between its turns."}
)

// Findings about a sort of pair that the game has not yet reported are kept in case it does, within these limits.
const (
	heldPerSort = 8
	heldSorts   = 1024
)

type missedCheck struct {
	*pass
	// reported holds the sorts of pair that the game is known to report, and learnt counts the frame's contacts that are in it.
	reported map[pairSort]bool
	learnt   int
	held     map[pairSort]int
	// repeats is set once the game has reported a pair on two frames running. Until then it may report only the start of a contact.
	repeats bool
	// examined is when each system last had its pairs looked at. Once a frame keeps the work linear in a game that detects body by body.
	examined map[*world.System]world.Tick
	// excused holds overlaps that need no report for as long as they last.
	excused, wereExcused map[subject]*Excuse
	suspects             []suspect
}

// A suspect is a pair that overlapped as a step began, and that the step did not report.
type suspect struct {
	a, b         *entity
	seenA, seenB world.Body
	gap          world.Gap
	step         int
	// sort is the pair's own, and plain what that would be if neither were a solid or a projectile.
	sort, plain pairSort
	excuse      *Excuse
}

// A pairSort stands for a system and the kinds of two bodies, since many games report only some pairs, such as bullets with enemies.
type pairSort uint64

func sortOf(s *world.System, a, b *entity, kind func(*entity) uint64) pairSort {
	return pairSort(uint64(s.Number) + scramble(kind(a)) + scramble(kind(b)))
}

func fullKind(e *entity) uint64 {
	kind := plainKind(e)
	if e.Solid {
		kind ^= 1
	}
	if e.Projectile {
		kind ^= 2
	}
	return kind
}

func plainKind(e *entity) uint64 {
	if e.Collider == nil || e.Main == nil {
		return e.Kind ^ 4
	}
	kind, shape := e.Kind, e.Main.Shape
	if shape.Sensor {
		kind ^= 8
	}
	if shape.Mask == math.MaxUint64 { // with no mask to say who meets whom, the layer may decide
		kind ^= shape.Layer << 4
	}
	return kind
}

func (c *missedCheck) beforeStep() {
	step := c.StepNow()
	reporter := c.Steps[step].System
	var latest pairSort
	for ; c.learnt < len(c.Contacts); c.learnt++ {
		if k := &c.Contacts[c.learnt]; !k.Swept && !k.Engine {
			if sort := sortOf(c.Steps[k.Step].System, k.A, k.B, fullKind); sort != latest {
				latest = sort
				c.reported[sort] = true
				delete(c.held, sort)
			}
			c.repeats = c.repeats || c.MetLastFrame(k.A, k.B)
		}
	}
	if reporter.Reports && c.examined[reporter] != c.Tick {
		c.examined[reporter] = c.Tick
		for a, b := range c.NearPairs() {
			c.consider(a, b, step)
		}
	}
}

// consider makes a suspect of a pair that overlaps unreported.
func (c *missedCheck) consider(a, b *entity, step int) {
	if c.Collided(a, b) || world.Depth(&a.Body, &b.Body) == 0 {
		return
	}
	g, _ := world.Nearest(&a.Body, &b.Body, 0, nil)
	if !a.IsConvex() || !b.IsConvex() || !c.Rule.Meet(a.Body, g.A.Shape, b.Body, g.B.Shape) {
		g, _ = world.Nearest(&a.Body, &b.Body, 0, c.mustReport(a, b))
	}
	if g.Depth() == 0 || !g.A.OneWay.IsZero() || !g.B.OneWay.IsZero() {
		return
	}
	reporter := c.Steps[step].System
	s := suspect{a, b, a.Body, b.Body, g, step, sortOf(reporter, a, b, fullKind), sortOf(reporter, a, b, plainKind), nil}
	s.excuse = cmp.Or(
		c.wereExcused[both(a, b)],
		c.given(reportsStarts, !c.repeats && c.MetLastFrame(a, b)),
		c.given(justFired, c.isNewShot(a) || c.isNewShot(b)),
	)
	if s.excuse != nil {
		c.excused[both(a, b)] = s.excuse
	}
	if (c.wants(s.sort) || c.reported[s.plain]) && g.Depth() > c.Slop(&a.Body, &b.Body) {
		c.suspects = append(c.suspects, s)
	}
}

// mustReport leaves out a sensor on a body that has other shapes, such as a foot, which games treat apart.
func (c *missedCheck) mustReport(a, b *entity) world.Choice {
	if a.IsSensor() || b.IsSensor() {
		return c.Rule.Meet
	}
	return c.Rule.Block
}

// isNewShot reports a new projectile, which starts inside its owner and is seldom meant to touch it.
func (c *missedCheck) isNewShot(e *entity) bool { return e.Projectile && e.Born >= c.Tick-1 }

func (c *missedCheck) wants(sort pairSort) bool {
	held, ok := c.held[sort]
	return c.reported[sort] || held < heldPerSort && (ok || len(c.held) < heldSorts)
}

func (c *missedCheck) endFrame() {
	for i := range c.suspects {
		s := &c.suspects[i]
		// Another system may deal with walls or shots in silence, but then the overlap does not outlast the frame.
		if c.reported[s.plain] && !s.a.Dead && !s.b.Dead && c.overlapAfter(s, c.StepNow()) {
			s.sort = s.plain
		}
		if !c.wants(s.sort) || !c.wasMissed(s) {
			continue
		}
		excuse, sort := cmp.Or(s.excuse, c.given(partedBetween, c.isInterleaved(s))), s.sort
		c.reportUnless(excuse, both(s.a, s.b), func() Finding {
			f := c.describe(s)
			if !c.reported[sort] {
				c.held[sort]++
			}
			f.judge = func() verdict { return verdict{excuse: c.given(neverReported, !c.reported[sort])} }
			return f
		})
	}
	c.suspects, c.learnt = c.suspects[:0], 0
	c.excused, c.wereExcused = c.wereExcused, c.excused
	clear(c.excused)
}

func (c *missedCheck) overlapAfter(s *suspect, step int) bool {
	return s.gap.DepthAt(world.OffsetBefore(s.a, s.b, step+1)) > c.Slop(&s.seenA, &s.seenB)
}

func (c *missedCheck) wasMissed(s *suspect) bool {
	if c.Collided(s.a, s.b) || !c.isAsSeen(s.a, &s.seenA, s.step) || !c.isAsSeen(s.b, &s.seenB, s.step) {
		return false
	}
	reporter := c.Steps[s.step]
	for _, e := range [...]*entity{s.a, s.b} {
		spent := e.Dead && (e.Projectile && c.FirstContact(e) != nil || e.Death.Step <= reporter.Last)
		// A push out of another pair may have parted these two by the time their turn came.
		pushed := c.TouchedBy(e, reporter.Last) && reporter.Moves && !e.Solid
		if spent || pushed {
			return false
		}
	}
	return c.overlapAfter(s, reporter.Last)
}

// isInterleaved reports whether either body was moved between the turns of a system that runs several times.
func (c *missedCheck) isInterleaved(s *suspect) bool {
	_, runEnd := c.RunOf(s.step)
	last := c.Steps[s.step].Last
	return runEnd != last && (!s.a.MovedBy(runEnd+1, last).IsZero() || !s.b.MovedBy(runEnd+1, last).IsZero())
}

func (c *missedCheck) describe(s *suspect) Finding {
	when, a := c.MomentOf(s.step), s.seenA.Only(s.gap.A)
	message := fmt.Sprintf("%s and %s overlapped by %s, but %s, which reports other such pairs, did not report them.",
		c.Name(s.a.ID), c.NameOf(s.b.ID, s.gap.B), text.Number(s.gap.Depth()), when.Actor())
	return finding(when, message, Evidence{
		Outlines: []world.Body{a, s.seenB.Only(s.gap.B)},
		Arrows:   []Arrow{{From: a.Middle(), By: s.gap.MTV(), Label: "unreported MTV"}},
	}, s.a, s.b)
}
