package asserts

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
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
	// unheld and held are the same for inputs.
	unheld      []string
	held        map[string]bool
	forbidsName bool
	// open holds the matches of After whose entities are still held to the rule.
	open []condition.Match
	// triggered is set once After has held.
	triggered bool
}

type reporter = func(message string, entities ...value.ID)

func (a *watch) start(r *tape.Recording) {
	a.recording, a.met, a.held = r, map[string]bool{}, map[string]bool{}
	watcher := func(source string) *condition.Watcher {
		c, err := condition.CompileAhead(source, r)
		if err != nil {
			return nil // Skip tells of it
		}
		a.unmet = append(a.unmet, c.Labels()...)
		a.unheld = append(a.unheld, c.Inputs()...)
		a.forbidsName = a.After == "" && c.AsksOnlyWhatExists()
		return c.Watch()
	}
	a.trigger, a.rule = watcher(a.After), watcher(cmp.Or(a.Never, a.Expect))
}

func (a *watch) Look(w *world.World, report reporter) {
	if a.recording == nil {
		a.start(w.Cursor.Recording())
	}
	a.noteLabels(w)
	a.noteInputs(w)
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
			report(fmt.Sprintf("%s was true%s, %s after frame %d, where this was true: %s.", a.Never, forWhom(o), text.Count(int(age), "frame"), o.Pos.Frame, a.After), entitiesOf(o)...)
		case a.Expect != "" && !holds && isLast:
			report(fmt.Sprintf("%s did not come true%s within %s of frame %d, where this was true: %s.", a.Expect, forWhom(o), text.Count(int(a.Within), "frame"), o.Pos.Frame, a.After), entitiesOf(o)...)
		}
		return holds || isLast || !alive && o.Entity != value.None
	})
}

// holds judges the rule for the entity that After matched, or for any if it matched none.
func (a *watch) holds(c *tape.Cursor, id value.ID) bool {
	if id != value.None {
		return a.rule.HoldsFor(c, id)
	}
	ids := []value.ID{value.None}
	for _, slot := range c.State().Entities() {
		ids = append(ids, c.State().ID(slot))
	}
	return a.rule.HoldsFor(c, ids...)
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

// noteInputs looks only at the steps that change the input.
func (a *watch) noteInputs(w *world.World) {
	if len(a.unheld) == 0 || w.InputChanged != w.Tick && !w.Cursor.Step().IsFresh() {
		return
	}
	for _, in := range w.Inputs() {
		a.held[in.Button()] = true
		a.unheld = slices.DeleteFunc(a.unheld, func(name string) bool { return strings.EqualFold(name, in.Button()) })
	}
}

func (a *watch) Skip() checks.Skip {
	if a.recording == nil {
		return checks.Skip{}
	}
	mistake := checks.Skip{IsMistake: true, ForbidsName: a.forbidsName}
	for _, source := range a.conditions() {
		if _, err := condition.Compile(source, a.recording); err != nil {
			mistake.Lacks = fmt.Sprintf("match for %s, %v", text.Quote(source), err)
			return mistake
		}
	}
	switch {
	case len(a.unmet) > 0:
		mistake.Lacks = "such entity: " + text.Unknown("label", a.unmet[0], slices.Sorted(maps.Keys(a.met))).Error()
		return mistake
	case len(a.unheld) > 0:
		// It may be misspelt, or only unused in this run.
		return checks.Skip{Lacks: "such press: " + text.Unknown("input", a.unheld[0], slices.Sorted(maps.Keys(a.held))).Error()}
	case a.After != "" && !a.triggered:
		return checks.Skip{Lacks: "step in which " + text.Quote(a.After) + " comes true"}
	}
	return checks.Skip{}
}
