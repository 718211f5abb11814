package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// staleEntity finds an event about an entity that is gone.
//
// For example, a homing missile keeps the id of a target that has died, and damages it.
//
// It lets pass what an engine or a logger says, and an id that is used again.
var staleEntity = check{
	Info: Info{
		Name:  "stale-entity",
		Finds: "An event names an entity that was destroyed in an earlier frame.",
		Cure:  "Check that a stored id is still alive before using it, or drop the references to an entity when it is destroyed.",
	},
	needs: []need{needEvents},
	start: func(p *pass) world.Hooks {
		c := &staleCheck{pass: p, reported: map[*entity]bool{}}
		return world.Hooks{AfterStep: c.afterStep, EndFrame: c.endFrame}
	},
}

type staleCheck struct {
	*pass
	named    []value.ID
	mentions []mention
	reported map[*entity]bool
}

// A mention is an event that names a dead entity. It waits for the end of the frame, in case the id is being reused.
type mention struct {
	dead  *entity
	step  int
	event string
}

func (c *staleCheck) afterStep() {
	if !c.AnyDeparted() {
		return
	}
	for _, i := range c.OtherEvents {
		c.examine(c.Cursor.Events().At(i))
	}
}

func (c *staleCheck) examine(event tape.Event) {
	kind := c.Lens.Kind(event)
	// Without an adapter, such an event is the game's own.
	isOwn := !c.Lens.HasIdentities() && (kind == roles.Handled || kind == roles.Overlap)
	if !kind.IsGamePlay() && !isOwn {
		return // an engine or a logger may speak of what has gone
	}
	if c.Lens.HasIdentities() && kind == roles.OtherEvent {
		return // it is the adapter's own
	}
	c.named = c.Lens.Entities(c.named[:0], event)
	for _, id := range c.named {
		if e := c.Departed(id); e != nil && !c.reported[e] && e.Death.Pos.Frame < c.Frame && e.Death.System != tape.StepEdit {
			c.reported[e], c.mentions = true, append(c.mentions, mention{e, c.StepNow(), event.Layout.Name})
		}
	}
}

func (c *staleCheck) endFrame() {
	for _, m := range c.mentions {
		if c.Departed(m.dead.ID) == m.dead {
			c.add(func() Finding { return c.describe(m) })
		}
	}
	c.mentions = c.mentions[:0]
	if len(c.reported) > world.RememberedDeaths {
		clear(c.reported)
	}
}

func (c *staleCheck) describe(m mention) Finding {
	when, death := c.MomentOf(m.step), m.dead.Death
	message := fmt.Sprintf("%s was named in a %s event from %s, though %s destroyed it in frame %d.",
		death.Name, text.Clean(text.Shorten(m.event, 60)), when.Actor(), death.Actor(), death.Pos.Frame)
	return finding(when, message, outlines(m.dead), m.dead)
}
