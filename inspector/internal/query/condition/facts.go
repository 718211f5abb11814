package condition

import (
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/expression"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// readFacts appends each candidate's answers. A press reads as held, until findPresses has compared two states.
func (w *Watcher) readFacts(answers []bool, s *tape.State) []bool {
	facts, start := w.condition.Facts, len(answers)
	answers = append(answers, make([]bool, len(w.ids)*len(facts))...)
	for j, fact := range facts {
		holds := w.isHeld(s, fact.Name)
		if fact.Function == expression.Overlaps {
			holds = w.overlapsLabel(s, fact.Name)
		}
		for i, id := range w.ids {
			answers[start+i*len(facts)+j] = holds(id)
		}
	}
	return answers
}

func (w *Watcher) findPresses() {
	facts := w.condition.Facts
	for i := range w.facts {
		if facts[i%len(facts)].Function == expression.Pressed {
			w.facts[i], w.oldFacts[i] = w.facts[i] && !w.oldFacts[i], false
		}
	}
}

func (w *Watcher) isHeld(s *tape.State, name string) func(value.ID) bool {
	held := slices.ContainsFunc(w.bodies.InputsIn(s), func(in world.Input) bool { return strings.EqualFold(in.Button(), name) })
	return func(value.ID) bool { return held }
}

func (w *Watcher) overlapsLabel(s *tape.State, label string) func(value.ID) bool {
	var others []world.Body
	for _, slot := range s.Entities() {
		if !text.IsLabel(label, w.lens.Label(s, slot)) {
			continue
		}
		if b, placed := w.bodies.Body(s, slot); placed {
			others = append(others, b)
		}
	}
	return func(id value.ID) bool {
		slot, alive := slotOf(s, id)
		if !alive || len(others) == 0 {
			return false
		}
		own, placed := w.bodies.Body(s, slot)
		return placed && slices.ContainsFunc(others, func(other world.Body) bool {
			g, _ := world.Nearest(&own, &other, 0, areEnabled)
			return other.ID != id && !world.Related(&own, &other) && g.Depth() > 0
		})
	}
}

func areEnabled(_ world.Body, a *world.Shape, _ world.Body, b *world.Shape) bool {
	return !a.Disabled && !b.Disabled
}

func (w *Watcher) asks(isOverlap bool) bool {
	return slices.ContainsFunc(w.condition.Facts, func(f expression.Fact) bool { return isOverlap == (f.Function == expression.Overlaps) })
}

func (w *Watcher) inputChanged() bool {
	return w.asks(false) && slices.ContainsFunc(w.cursor.Step().Changes, func(c tape.Change) bool { return c.Layout.Name == world.InputResource })
}

func (w *Watcher) overlapsMayHaveChanged() bool {
	return w.asks(true) && slices.ContainsFunc(w.cursor.Step().Changes, func(c tape.Change) bool { return w.lens.PlayedBy(c.Layout)&world.BodyRoles != 0 })
}
