package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

const jitterFrames = 6

var jitter = check{
	Info: Info{
		Name:  "jitter",
		Finds: "The end-of-frame position reverses direction on 6 frames in a row.",
		Cure:  "Something overshoots: measure each overlap again before correcting it, and stop a chaser short of its target.",
	},
	needs: []need{needPositions, needColliders},
	start: func(w *world, l *log) hooks { return hooks{endFrame: (&jitterCheck{world: w, log: l}).endFrame} },
}

type jitterCheck struct {
	*world
	log    *log
	shakes []shake // by slot
}

// A shake is a run of frames on which a body turned back.
type shake struct {
	last      tick
	reversals int32
	first     moment
}

func (c *jitterCheck) endFrame() {
	if c.afterGap {
		return
	}
	c.shakes = cover(c.shakes, len(c.entities))
	for _, s := range c.moved {
		e := &c.entities[s]
		if e.strode != c.tick-1 || e.jumped >= c.tick-1 || !e.collides || e.dead {
			continue
		}
		if stride := e.Center.Sub(c.centerBefore(s, 0)); stride.Dot(e.stride) < 0 && c.visible(e, stride) {
			c.reverse(s, stride)
		}
	}
}

func (c *jitterCheck) visible(e *entity, stride vec) bool {
	shorter, least := min(stride.Dot(stride), e.stride.Dot(e.stride)), c.options.Jitter*e.side
	if shorter <= least*least {
		return false
	}
	noise := floatNoise(&e.Body) // printing few decimals never makes a steady move turn back
	return shorter > noise*noise
}

func (c *jitterCheck) reverse(s slot, stride vec) {
	sh := &c.shakes[s]
	if sh.last != c.tick-1 {
		*sh = shake{first: c.lastMover(s)}
	}
	sh.last = c.tick
	if sh.reversals++; sh.reversals == jitterFrames {
		c.log.add(func() Finding { return c.describe(&c.entities[s], sh.first, stride) })
	}
}

func (c *jitterCheck) describe(e *entity, first moment, stride vec) Finding {
	turn := e.Center.Sub(stride)
	message := fmt.Sprintf("%s shook back and forth by about %s, turning round on %s in a row.",
		c.name(e.ID), text.Number((stride.Len()+e.stride.Len())/2), text.Count(jitterFrames, "frame"))
	return first.finding(message, Evidence{
		Path:     []vec{turn.Sub(e.stride), turn, e.Center},
		Outlines: []roles.Body{placedAt(e.Body, turn), e.Body},
	}, e.ID)
}
