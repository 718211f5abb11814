package query

import (
	"context"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// defaultListed is the cap of a listing that sets none.
const defaultListed = 10000

// An EventFilter chooses events. The zero value chooses all.
type EventFilter struct {
	// Words must each be part of the event's type, its system or the label of an
	// entity that it names, or be such an entity's id. Letter case does not matter.
	Words string
	// Entities, if there are any, keeps the events that name one of them.
	Entities []value.ID
	// Limit caps the listing; zero means 10,000.
	Limit int
}

// ListEvents returns the chosen events of some frames in order, and whether the limit cut the list short.
func ListEvents(ctx context.Context, r *tape.Recording, frames tape.Range, filter EventFilter, progress tape.Progress) (events []Event, more bool, err error) {
	w, err := NewWalker(ctx, r, tape.Pos{Frame: frames.From}, progress)
	if err != nil {
		return nil, false, err
	}
	if filter.Limit <= 0 {
		filter.Limit = defaultListed
	}
	words := strings.Fields(strings.ToLower(filter.Words))
	var named []value.ID
	lookup := world.NewLookup(r, world.InferredKinds...)
	for ok := true; ok && w.Pos().Frame <= frames.To; ok = w.Forward() {
		if w.Pos().Frame < frames.From {
			continue
		}
		for list, i := w.Events(), 0; i < list.Len(); i++ {
			e := list.At(i)
			// There are so many of these that they are listed only when asked for by name.
			if kind := w.Lens.Kind(e); (kind == roles.Source || kind == roles.Picture || kind == roles.Draw) && !slices.Contains(words, strings.ToLower(e.Layout.Name)) {
				continue
			}
			named = w.Lens.Entities(named[:0], e)
			if !anyAmong(named, filter.Entities) || !w.matchesWords(e.Layout.Name, named, words) {
				continue
			}
			if len(events) == filter.Limit {
				return events, true, w.Failure()
			}
			events = append(events, Detach(w.Cursor, w.Lens, i))
		}
		if !w.Lens.HasIdentities() && w.Lens.KnowsEvent(roles.Collision) {
			continue // such a game reports what matters itself, and may be far too large to follow body by body
		}
		for _, inference := range lookup.In(w.Pos()) {
			e := InferredEvent(lookup.World(), inference)
			if !anyAmong(e.Entities, filter.Entities) || !w.matchesWords(e.Type+" inferred", e.Entities, words) {
				continue
			}
			if len(events) == filter.Limit {
				return events, true, w.Failure()
			}
			events = append(events, e)
		}
	}
	return events, false, w.Failure()
}

// anyAmong reports whether one of ids is wanted. An empty list wants everything.
func anyAmong(ids, wanted []value.ID) bool {
	return len(wanted) == 0 || slices.ContainsFunc(ids, func(id value.ID) bool { return slices.Contains(wanted, id) })
}

func (w *Walker) matchesWords(eventType string, named []value.ID, words []string) bool {
	for _, word := range words {
		holds := func(s string) bool { return strings.Contains(strings.ToLower(s), word) }
		isEntity := func(id value.ID) bool {
			return strings.EqualFold(id.String(), strings.TrimPrefix(word, "#")) || holds(w.label(id))
		}
		if !holds(eventType) && !holds(w.Step().System) && !slices.ContainsFunc(named, isEntity) {
			return false
		}
	}
	return true
}

// label returns an entity's label as of the current step, even if the step destroyed it.
func (w *Walker) label(id value.ID) (label string) {
	read := func(s *tape.State) {
		if slot, alive := s.Slot(id); alive {
			label = w.Lens.Label(s, slot)
		}
	}
	read(w.State())
	if label == "" && hasLife(w.Step().Died, id) {
		w.Before(read)
	}
	return label
}
