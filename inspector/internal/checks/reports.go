package checks

import (
	"iter"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
)

// This file is for the checks that judge a game's own Collision events.

// disputed yields the frame's Collisions that do not plainly agree with the state, with the pair as it was seen.
func (p *pass) disputed() iter.Seq[*dispute] {
	return func(yield func(*dispute) bool) {
		var d dispute
		for i := range p.Contacts {
			c := &p.Contacts[i]
			if c.Agrees || c.Engine {
				continue
			}
			d.Contact, d.step = c, int(c.Step)
			d.a, d.b = c.Seen()
			if d.a.Collider != nil && d.b.Collider != nil && d.a.Position.Sub(d.b.Position).Finite() && !yield(&d) {
				return
			}
		}
	}
}

type dispute struct {
	*world.Contact
	a, b world.Body
	step int
}

func (p *pass) canJudge(d *dispute) bool {
	return p.isAsSeen(d.A, &d.a, d.step) && p.isAsSeen(d.B, &d.b, d.step)
}

// isAsSeen reports whether an entity still is the body that was seen at some
// step of this frame, and the recording shows all that the step's system did to it.
func (p *pass) isAsSeen(e *entity, seen *world.Body, step int) bool {
	_, last := p.RunOf(step)
	moves := p.Steps[step].Moves
	reshaped := e.Collider != seen.Collider && (moves || e.Collider == nil || e.AlteredStep <= last)
	vanished := e.Dead && e.Death.Step <= last && (moves || len(e.Moves) == 0)
	return e.Jumped != p.Tick && !reshaped && !vanished
}

// foreseen returns the move of A relative to B that a step may have looked ahead by, if it ran before they moved.
func (p *pass) foreseen(d *dispute) vec {
	ahead := func(e *entity) vec {
		if own, knocked := p.Drift(e); e.MovedBy(0, d.step-1).IsZero() {
			return own.Add(knocked)
		}
		return vec{}
	}
	return ahead(d.A).Sub(ahead(d.B))
}
