package hunt

import (
	"cmp"

	"github.com/hitstop-go/hitstop/inspector/internal/query/condition"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// An untilCondition is Options.Until, compiled.
type untilCondition struct {
	*condition.Condition
	// misfit is why it does not fit the game, until some recording has had all its names.
	misfit error
}

// compileUntil is strict once it can be: a linked game may only show a component or an event after a while.
func (h *Hunt) compileUntil(r *tape.Recording) (err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	isSettled := h.until.Condition != nil && h.until.misfit == nil
	if h.options.Until == "" || isSettled {
		return nil
	}
	_, h.until.misfit = condition.Compile(h.options.Until, r)
	if h.until.Condition == nil {
		h.until.Condition, err = condition.CompileAhead(h.options.Until, r)
	}
	if _, namesAllAtOnce := h.target.(target.Rewinder); namesAllAtOnce {
		return cmp.Or(err, h.until.misfit)
	}
	return err
}

// watchUntil makes the condition a check, so that it is confirmed and shrunk like any other.
func (h *Hunt) watchUntil() func(*world.World, func(string, ...value.ID)) {
	watcher := h.until.Watch()
	var matches []condition.Match
	return func(w *world.World, report func(string, ...value.ID)) {
		matches = append(matches, watcher.Check(w.Cursor)...)
		// What is true from the start waits a step, since no check may blame a start.
		if len(matches) == 0 || w.Cursor.Step().IsFresh() {
			return
		}
		if m := matches[0]; m.Entity == value.None || m.Entity == value.World {
			report(h.options.Until + " came true.")
		} else {
			report(h.options.Until+" came true for "+m.Name+".", m.Entity)
		}
		matches = nil
	}
}
