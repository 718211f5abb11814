package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// spawnInSolid finds a body that is made inside a solid.
//
// For example, a spawner picks a random place, and does not test it.
//
// It lets pass projectiles, and what its excuses name.
var spawnInSolid = check{
	Info: Info{
		Name:  "spawn-in-solid",
		Finds: "A body is born, or starts, inside a solid by over a quarter of its own smaller side.",
		Cure:  "Test the place before spawning, and try another or move the body clear. Check that the spawn point allows for the body's anchor.",
	},
	needs:   needWalls,
	excuses: []*Excuse{placed, setInLevel, effect, neverBlocked, inset},
	start: func(p *pass) world.Hooks {
		c := &spawnCheck{pass: p}
		if p.Stated.System == tape.StepStart && p.Frame <= 1 {
			for _, n := range p.Encounters() {
				c.consider(n, p.Stated, 0)
			}
		}
		return world.Hooks{EndFrame: c.endFrame}
	},
}

var (
	placed = &Excuse{"placed", "It was made anywhere, and then put where it belongs."}
	effect = &Excuse{"effect", "It, or every other of its kind, was gone within a second, as a blast or a sword's swing is."}
)

const (
	// spawnFrames is how long a body that lies still must last. A shot that starts in a wall is gone sooner.
	spawnFrames = 3
)

type spawnCheck struct {
	*pass
	births watchlist[birth]
}

// A birth is a body as it was made, inside a wall.
type birth struct {
	world.Moment
	tick   world.Tick
	body   world.Body
	wall   world.Wall
	depths world.Depths
	// withLevel is set if it came with the wall, as a torch or a lever does.
	withLevel bool
	found     *Finding
}

func (c *spawnCheck) endFrame() {
	for _, e := range c.Born {
		if c.Steps[e.BirthStep].Name != tape.StepEdit && !e.Dead && e.Jumped != c.Tick {
			c.consider(c.EncounterOf(e), c.MomentOf(e.BirthStep), e.BirthStep+1)
		}
	}
	c.births.keepIf(c.follow)
}

// consider looks at where a body was as a step began.
func (c *spawnCheck) consider(n world.Encounter, when world.Moment, step int) {
	e, deepest := n.Body, world.Wall{}
	for x := range n.Stopping() {
		if g := x.GapAt(world.OffsetBefore(e, x.Solid, step)); g.Depth() > deepest.Depth() && x.B.OneWay.IsZero() {
			deepest = world.Wall{Gap: g, Solid: x.Solid}
		}
	}
	if deepest.Solid != nil && !e.Projectile && deepest.Depth() > c.Tolerances.Graze*e.Side+c.PairNoise(&e.Body, &deepest.Solid.Body) {
		depths := c.DepthsIn(e, &deepest)
		c.births.put(e, birth{Moment: when, depths: depths, tick: c.Tick, body: e.Before(step), wall: deepest, withLevel: step == 0 || deepest.Solid.Born == c.Tick})
	}
}

func (c *spawnCheck) follow(e *entity, b *birth) bool {
	age := int(c.Tick - b.tick)
	touched := c.Collided(e, b.wall.Solid)
	describe := func() Finding { return c.describe(e, b) }
	switch {
	case b.found != nil:
		if e.Dead {
			c.excuseLater(b.found, effect)
		}
		return !e.Dead && !touched && float64(age)*c.Dt < world.BriefLife
	case e.Dead || e.Collider == nil || b.wall.Solid.Dead:
		return false
	case c.given(placed, e.Jumped == c.Tick || c.wasPlaced(e, b, touched)) != nil:
		c.addUnless(placed, describe)
		return false
	}
	stirs := touched || len(e.Moves) > 0 || len(e.Steers) > 0
	pushedOut := len(e.Moves) > 0 && b.wall.DepthAt(e.Position.Sub(b.wall.Solid.Position)) < b.wall.Depth()/2
	if !pushedOut && age+1 < spawnFrames {
		return true
	}
	if c.given(setInLevel, b.withLevel && !stirs && !e.EverMoved) != nil {
		if age+1 == spawnFrames {
			c.addUnless(setInLevel, describe)
		}
		return true // until it stirs
	}
	b.found = c.add(describe)
	return b.found != nil && !e.HasVelocity && !pushedOut && !touched
}

// wasPlaced reports a body that was made anywhere, and then put where it belongs. A push would leave it beside the wall.
func (c *spawnCheck) wasPlaced(e *entity, b *birth, touched bool) bool {
	if touched || e.Travel().Len() <= e.Side {
		return false
	}
	own, _ := c.Drift(e)
	_, beside := world.Nearest(&e.Body, &b.wall.Solid.Body, e.Side/2+own.Len(), c.Rule.Block)
	return !beside || e.Travel().Len() > 2*(b.wall.B.Extent(e.Travel().Unit())+e.Bounds.LongerSide())
}

func (c *spawnCheck) describe(e *entity, b *birth) Finding {
	how := "was made by " + b.Actor()
	if b.System == tape.StepStart {
		how = "starts"
	}
	message := fmt.Sprintf("%s %s %s deep in %s, %.0f%% of its own size.",
		c.Name(e.ID), how, text.Number(b.wall.Depth()), c.wallName(&b.wall), 100*b.wall.Depth()/b.body.Side)
	f := finding(b.Moment, message, Evidence{
		Outlines: []world.Body{b.body, wallOutline(&b.wall)},
		Arrows:   []Arrow{{From: b.body.Middle(), By: b.wall.MTV(), Label: "the way out"}},
	}, e, b.wall.Solid)
	conduct, skin := c.ConductOf(e), c.Skin(&b.body)
	f.judge = func() verdict {
		kind := conduct.Kind
		isEffect := kind.Brief > 1 && kind.Lasting == 0 && !e.EverMoved
		return verdict{excuse: c.given(effect, isEffect)}.
			or(c.learnt(neverBlocked, conduct.IsNeverBlocked())).
			or(verdict{excuse: c.asInset(kind, []world.Depths{b.depths}, skin).excuse})
	}
	return f
}
