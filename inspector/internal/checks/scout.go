package checks

import (
	"context"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// scoutSteps bounds the extra reading, for a game in which nothing collides for a long time.
const scoutSteps = 5000

// A scout reads ahead to the first reported overlap, to learn which system
// reports them. Without it, those missed before the first could not be found.
type scout struct {
	cursor *tape.Cursor
	steps  int
}

func (w *world) scoutReporter(ctx context.Context) {
	s := &w.scout
	if w.lens.Refresh(); s.steps == scoutSteps || !w.lens.KnowsEvent(roles.Collision) {
		return
	}
	if s.cursor == nil {
		s.cursor = w.cursor.Recording().Cursor()
	}
	for ; s.steps < scoutSteps; s.steps++ {
		if ctx.Err() != nil || !s.cursor.Next() {
			return
		}
		if w.reportsOverlap(s.cursor.Events()) {
			w.system(s.cursor.Step().System).reports = true
			break
		}
	}
	*s = scout{steps: scoutSteps}
}

func (w *world) reportsOverlap(events tape.EventList) bool {
	for event := range events.All() {
		if c, ok := w.lens.Contact(event); ok && !c.IsSwept && w.lens.Kind(event) == roles.Collision {
			return true
		}
	}
	return false
}
