package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

var staleEntity = check{
	Info: Info{
		Name:  "stale-entity",
		Finds: "An event names an entity that was destroyed in an earlier frame.",
		Cure:  "Check that a stored id is still alive before using it, or drop the references to an entity when it is destroyed.",
	},
	needs: []need{needEvents},
	start: func(w *world, l *log) hooks {
		c := &staleCheck{world: w, log: l}
		return hooks{afterStep: c.afterStep, endFrame: c.endFrame}
	},
}

type staleCheck struct {
	*world
	log      *log
	named    []value.ID
	mentions []mention
}

// A mention is an event that names a dead entity. It waits for the end of the frame, in case the id is being reused.
type mention struct {
	id    value.ID
	grave *grave
	step  int32
	event string
}

func (c *staleCheck) afterStep() {
	if c.graves.young == nil {
		return
	}
	events := c.cursor.Events()
	if events.Len() == len(c.contacts.list)-c.contacts.stepStart {
		return // all are contacts, whose entities have been found already
	}
	for i := range events.Len() {
		event := events.At(i)
		c.named = c.lens.Entities(c.named[:0], event)
		for _, id := range c.named {
			if c.graves.mayHold(id) {
				c.note(id, event)
			}
		}
	}
}

func (c *staleCheck) note(id value.ID, event tape.Event) {
	if g, ok := c.graves.find(id); ok && !g.haunted && g.when.pos.Frame < c.frame && g.when.system != tape.StepEdit {
		g.haunted = true
		c.mentions = append(c.mentions, mention{id, g, c.stepIndex(), event.Layout.Name})
	}
}

func (c *staleCheck) endFrame() {
	for _, m := range c.mentions {
		if g, _ := c.graves.find(m.id); g == m.grave {
			c.log.add(func() Finding { return c.describe(m) })
		}
	}
	c.mentions = c.mentions[:0]
}

func (c *staleCheck) describe(m mention) Finding {
	when, g := c.momentOf(m.step), m.grave
	var evidence Evidence
	if g.placed {
		evidence.Outlines = []roles.Body{g.body}
	}
	message := fmt.Sprintf("%s was named in a %s event from %s, though %s destroyed it in frame %d.",
		g.name, text.Clean(text.Shorten(m.event, 60)), when.actor(), g.when.actor(), g.when.pos.Frame)
	return when.finding(message, evidence, m.id)
}
