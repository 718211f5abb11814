package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// wallEjection finds a body that a wall pushes out of its far side.
//
// For example, a knockback carries an enemy past the middle of a thin wall, from where the shortest way out is onwards.
//
// It lets pass a body that started deep inside, and so came from no known side, and what its excuses name.
var wallEjection = check{
	Info: Info{
		Name:  "wall-ejection",
		Finds: "A collider meets a solid on one side and is pushed out of the opposite side.",
		Cure:  "Past the middle of a wall the shortest way out is the far side: sweep moves and pushes against solids, or push back to the side the body came from.",
	},
	needs:   needWalls,
	excuses: []*Excuse{teleport, dropThrough, neverBlocked, dead, deathFall, climbing},
	start: func(p *pass) world.Hooks {
		return world.Hooks{EndFrame: func() { p.reportCrossings(describeEjection, ejected) }}
	},
}

func describeEjection(p *pass, c *crossing) Finding {
	evidence := c.evidence(&c.pusher, p.Tick)
	how := fmt.Sprintf("%s carried it %s, into the solid and out again", c.pusher.Actor(), text.Number(c.pusher.By().Len()))
	if c.carrier.Pos != c.pusher.Pos {
		how = fmt.Sprintf("%s carried it %s into the solid, and %s pushed it %s further",
			c.carrier.Actor(), text.Number(c.carrier.By().Len()), c.pusher.Actor(), text.Number(c.pusher.Own.Len()))
		inside := c.at(c.pusher.From)
		back := Arrow{From: inside.Middle(), By: c.normal.Scale(c.entry.Sub(c.pusher.From).Dot(c.normal)), Label: "the way back"}
		evidence.Arrows, evidence.Outlines = append(evidence.Arrows, back), append(evidence.Outlines, inside)
	}
	message := fmt.Sprintf("%s came out of the far side of %s, %s: %s.", p.Name(c.body.ID), p.wallName(&c.wall), c.thickness(), how)
	return finding(c.pusher.Moment, message, evidence, c.body, c.wall.Solid)
}
