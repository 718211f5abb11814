package asserts

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/query/condition"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A watch follows one assert through one recording.
type watch struct {
	Assert
	recording *tape.Recording
	// trigger finds After, if there is one, and rule Never or Expect.
	trigger, rule *condition.Watcher
	// unmet lists the labels that the conditions name and no entity has had yet, and met those that entities have.
	unmet []string
	met   map[string]bool
	// open holds the matches of After whose entities are still held to the rule.
	open []condition.Match
	// triggered is set once After has held.
	triggered bool
}

type reporter = func(message string, entities ...value.ID)

func (a *watch) start(r *tape.Recording) {
	a.recording, a.met = r, map[string]bool{}
	watcher := func(source string) *condition.Watcher {
		c, err := condition.CompileAhead(source, r)
		if err != nil {
			return nil // Lacks tells of it
		}
		a.unmet = append(a.unmet, c.Labels()...)
		return c.Watch()
	}
	a.trigger, a.rule = watcher(a.After), watcher(cmp.Or(a.Never, a.Expect))
}

func (a *watch) Look(w *world.World, report reporter) {
	if a.recording == nil {
		a.start(w.Cursor.Recording())
	}
	a.noteLabels(w)
	switch {
	case a.rule == nil || a.trigger == nil && a.After != "":
	case a.After == "":
		for _, m := range a.rule.Check(w.Cursor) {
			report(a.Never+" came true"+forWhom(m)+".", entitiesOf(m)...)
		}
	case a.Never != "":
		// The step that opens a window is not yet in it.
		a.judge(w.Cursor, report)
		a.openWindows(w.Cursor)
	default:
		a.openWindows(w.Cursor)
		a.judge(w.Cursor, report)
	}
}

func forWhom(m condition.Match) string {
	if m.Name == "" {
		return ""
	}
	return " for " + m.Name
}

func entitiesOf(m condition.Match) []value.ID {
	if m.Entity == value.None {
		return nil
	}
	return []value.ID{m.Entity}
}

func (a *watch) openWindows(c *tape.Cursor) {
	for _, m := range a.trigger.Check(c) {
		a.triggered = true
		// An expectation that is still open keeps its deadline, and a prohibition gets the later one.
		i := slices.IndexFunc(a.open, func(o condition.Match) bool { return o.Entity == m.Entity })
		if i < 0 {
			a.open = append(a.open, m)
		} else if a.Never != "" {
			a.open[i] = m
		}
	}
}

func (a *watch) judge(c *tape.Cursor, report reporter) {
	a.open = slices.DeleteFunc(a.open, func(o condition.Match) bool {
		age := c.Frame() - o.Pos.Frame
		isOver := a.Within != Forever && age > a.Within
		holds := !isOver && a.holds(c, o.Entity)
		isLast := isOver || age == a.Within && c.EndsFrame()
		_, alive := c.State().Slot(o.Entity)
		switch {
		case a.Never != "" && holds:
			report(fmt.Sprintf("%s held%s, %s after %s did in frame %d.", a.Never, forWhom(o), text.Count(int(age), "frame"), a.After, o.Pos.Frame), entitiesOf(o)...)
		case a.Expect != "" && !holds && isLast:
			report(fmt.Sprintf("%s did not hold%s within %s of frame %d, in which %s did.", a.Expect, forWhom(o), text.Count(int(a.Within), "frame"), o.Pos.Frame, a.After), entitiesOf(o)...)
		}
		return holds || isLast || !alive && o.Entity != value.None
	})
}

// holds judges the rule for the entity that After matched, or for any if it matched none.
func (a *watch) holds(c *tape.Cursor, id value.ID) bool {
	if id != value.None {
		return a.rule.HoldsFor(c, id)
	}
	return a.rule.HoldsFor(c, id) || slices.ContainsFunc(c.State().Entities(), func(slot tape.Slot) bool { return a.rule.HoldsFor(c, c.State().ID(slot)) })
}

func (a *watch) noteLabels(w *world.World) {
	step := w.Cursor.Step()
	relabels := slices.ContainsFunc(step.Changes, func(c tape.Change) bool { return w.Lens.PlayedBy(c.Layout).Has(roles.Label) })
	if len(a.unmet) == 0 || !step.IsFresh() && !relabels && len(step.Born) == 0 {
		return
	}
	for e := range w.All() {
		if label := w.LabelOf(e); label != "" && !a.met[label] {
			a.met[label] = true
			a.unmet = slices.DeleteFunc(a.unmet, func(name string) bool { return text.IsLabel(name, label) })
		}
	}
}

func (a *watch) Lacks() (lacks string, isMistake bool) {
	if a.recording == nil {
		return "", false
	}
	for _, source := range a.conditions() {
		if _, err := condition.Compile(source, a.recording); err != nil {
			return fmt.Sprintf("match for %s, %v", text.Quote(source), err), true
		}
	}
	if len(a.unmet) > 0 {
		return "such entity: " + text.Unknown("label", a.unmet[0], slices.Sorted(maps.Keys(a.met))).Error(), true
	}
	if a.After != "" && !a.triggered {
		return "step in which " + text.Quote(a.After) + " comes true", false
	}
	return "", false
}
