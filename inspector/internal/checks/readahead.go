package checks

import (
	"context"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// readAheadSteps bounds the extra reading, for a game in which nothing collides for a long time.
const readAheadSteps = 5000

// A readAhead goes on to the first reported overlap, to learn which system
// reports them. Without it, those missed before the first could not be found.
type readAhead struct {
	cursor *tape.Cursor
	steps  int
}

// findReporter reports whether it has just found one.
func (r *readAhead) findReporter(ctx context.Context, w *world.World) (found bool) {
	w.Lens.Refresh()
	if r.steps == readAheadSteps || !w.Lens.KnowsEvent(roles.Collision) {
		return false
	}
	if r.cursor == nil {
		r.cursor = w.Cursor.Recording().Cursor()
	}
	for ; r.steps < readAheadSteps; r.steps++ {
		if ctx.Err() != nil || !r.cursor.Next() {
			return false
		}
		if reportsOverlap(w.Lens, r.cursor.Events()) {
			w.System(r.cursor.Step().System).Reports, found = true, true
			break
		}
	}
	*r = readAhead{steps: readAheadSteps}
	return found
}

func reportsOverlap(lens *roles.Lens, events tape.EventList) bool {
	for event := range events.All() {
		if c, ok := lens.Contact(event); ok && !c.IsSwept && lens.Kind(event) == roles.Collision {
			return true
		}
	}
	return false
}
