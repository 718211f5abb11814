package checks

import (
	"cmp"
	"fmt"
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// snap finds a push out of a solid that takes the long way.
//
// For example, a player who walks into the side of a block is taken to have landed on it, and is put on top.
//
// It lets pass a step up by half the body or less, a push back to the side that it came from, one-way platforms, and what its excuses name.
var snap = check{
	Info: Info{
		Name:  "snap",
		Finds: "A step moves a body out of a solid by another face than the nearest, over twice as far as need be and over half its own size.",
		Cure:  "Part the pair by the MTV, or choose the face by where the body was before its move, not by the sign of its velocity.",
	},
	needs:   needWalls,
	excuses: []*Excuse{climbing, putAway},
	start:   func(p *pass) world.Hooks { return world.Hooks{EndFrame: snapCheck{p}.endFrame} },
}

type snapCheck struct{ *pass }

func (c snapCheck) endFrame() {
	for _, n := range c.Encounters() {
		e := n.Body
		for i, m := range e.Moves {
			by := m.By()
			if 4*by.Dot(by) <= e.Side*e.Side || !c.isSteady(e) || e.Reshaped == c.Tick || c.isOwnMove(e, m.Step) || c.judge(n, m) {
				continue
			}
			// A step that moves and resolves at once hides the overlap. The velocity says where that was, unless an earlier step has used it.
			if i == 0 {
				m.From = m.From.Add(e.VelocityBefore(m.Step).Scale(c.Dt))
				c.judge(n, m)
			}
		}
	}
}

// judge reports a push if it is a snap, and returns whether it is.
func (c snapCheck) judge(n world.Encounter, push world.Write) bool {
	e, way, length := n.Body, push.By().Unit(), push.By().Len()
	if length <= e.Main.Extent(way)/2 {
		return false
	}
	var cause world.Wall
	var longest float64
	var through, flush bool
	for x := range n.Stopping() {
		if !x.B.OneWay.IsZero() || x.Solid.Jumped == c.Tick || x.Solid.Born == c.Tick {
			continue
		}
		solid := x.Solid.PositionBefore(push.Step + 1)
		g := x.GapAt(push.From.Sub(solid))
		longest = max(longest, g.Depth())
		if g.Depth() > max(cause.Depth(), c.Noise(&e.Body)) && g.Normal.Dot(way) < world.Facing {
			cause = world.Wall{Gap: g, Solid: x.Solid}
		}
		through = through || x.DepthAt(push.From.Lerp(push.To, 0.5).Sub(solid)) > 0
		flush = flush || c.endsOnNewSide(e, x, push.To.Sub(solid), way)
	}
	// A body that the last frame buried came in by no face, so it need not end against one.
	wasBuried := push.From == e.PositionBefore(0) && !e.LastTravel().IsZero() && longest > e.Side/2 && length > e.Side
	tookLongWay := through && flush || wasBuried
	if cause.Solid == nil || !tookLongWay || length <= 2*longest {
		return false
	}
	excuse := cmp.Or(c.given(climbing, c.IsClimbing(e)), c.given(putAway, c.isPutAway(e)))
	c.reportUnless(excuse, alone(e), func() Finding { return c.describe(e, &cause, push) })
	return true
}

// endsOnNewSide reports a body that was left against a face which it did not come in by. Going back the way that it came is always right.
func (c snapCheck) endsOnNewSide(e *entity, x *world.Wall, end, way vec) bool {
	const straightOut = 0.9
	g, skin := x.GapAt(end), c.Skin(&e.Body)
	return math.Abs(g.Distance) <= skin && g.Normal.Dot(way) > straightOut && x.Along(g.Normal, world.OffsetBefore(e, x.Solid, 0)) < -e.Side/4
}

func (c snapCheck) describe(e *entity, x *world.Wall, push world.Write) Finding {
	when, before := c.MomentOf(push.Step), e.At(push.From)
	message := fmt.Sprintf("%s overlapped %s by only %s, yet %s moved it %s, by %v, to another side of it.",
		c.Name(e.ID), c.wallName(x), text.Number(x.Depth()), when.Actor(), text.Number(push.By().Len()), push.By())
	return finding(when, message, Evidence{
		Outlines: []world.Body{before, e.At(push.To), wallOutline(x)},
		Arrows:   []Arrow{{From: before.Middle(), By: push.By(), Label: when.Actor(), Wrong: true}, {From: before.Middle(), By: x.MTV(), Label: "right MTV"}},
	}, e, x.Solid)
}
