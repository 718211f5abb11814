package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/internal/text"
)

var tunnelling = check{
	Info: Info{
		Name:  "tunnelling",
		Finds: "In one frame a collider passes through a solid, and no Collision names the pair.",
		Cure:  "Sweep the move against solids, or split it into steps shorter than the thinnest wall. If the jump is meant, emit Teleported.",
	},
	needs: []need{needPositions, needColliders, needSolids},
	start: func(w *world, l *log) hooks {
		return hooks{endFrame: watchCrossings(w, l, tunnelled, describeTunnelling)}
	},
}

func watchCrossings(w *world, l *log, wanted verdict, describe func(*world, *crossing) Finding) func() {
	return func() {
		for i := range w.walls.crossings {
			if c := &w.walls.crossings[i]; c.verdict == wanted && l.begins(both(w.entities[c.body].ID, w.entities[c.solid].ID)) {
				l.add(func() Finding { return describe(w, c) })
			}
		}
	}
}

func describeTunnelling(w *world, c *crossing) Finding {
	body, solid := w.entities[c.body].ID, w.entities[c.solid].ID
	evidence := w.crossingEvidence(c)
	evidence.Arrows = []Arrow{w.shoveArrow(c, &c.carrier)}
	message := fmt.Sprintf("%s passed through %s, which is %s thick, when %s carried it %s in one step, and no Collision names the pair.",
		w.name(body), w.name(solid), text.Number(w.thickness(c)), c.carrier.actor(), text.Number(c.carrier.by().Len()))
	return c.carrier.finding(message, evidence, body, solid)
}

func (w *world) shoveArrow(c *crossing, s *shove) Arrow {
	return Arrow{From: w.entities[c.solid].Center.Add(s.from), By: s.by(), Label: s.actor(), Wrong: true}
}
