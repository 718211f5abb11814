package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/internal/text"
)

var wallEjection = check{
	Info: Info{
		Name:  "wall-ejection",
		Finds: "A collider meets a solid on one side and is pushed out of the opposite side.",
		Cure:  "Past the middle of a wall the shortest way out is the far side: sweep moves and pushes against solids, or push back to the side the body came from.",
	},
	needs: []need{needPositions, needColliders, needSolids},
	start: func(w *world, l *log) hooks { return hooks{endFrame: watchCrossings(w, l, ejected, describeEjection)} },
}

func describeEjection(w *world, c *crossing) Finding {
	body, solid := &w.entities[c.body], &w.entities[c.solid]
	evidence := w.crossingEvidence(c)
	evidence.Arrows = []Arrow{w.shoveArrow(c, &c.pusher)}
	how := fmt.Sprintf("%s carried it %s, into the solid and out again", c.pusher.actor(), text.Number(c.pusher.by().Len()))
	if c.carrier.pos != c.pusher.pos {
		how = fmt.Sprintf("%s carried it %s into the solid, and %s pushed it %s further",
			c.carrier.actor(), text.Number(c.carrier.by().Len()), c.pusher.actor(), text.Number(c.pusher.own.Len()))
		inside := solid.Center.Add(c.pusher.from)
		back := Arrow{From: inside, By: c.normal.Scale(c.entry.Sub(c.pusher.from).Dot(c.normal)), Label: "the way back"}
		evidence.Arrows = append(evidence.Arrows, back)
		evidence.Outlines = append(evidence.Outlines, placedAt(body.Body, inside))
	}
	message := fmt.Sprintf("%s came out of the far side of %s, which is %s thick: %s.",
		w.name(body.ID), w.name(solid.ID), text.Number(w.thickness(c)), how)
	return c.pusher.finding(message, evidence, body.ID, solid.ID)
}
