package query

import (
	"context"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

const (
	// EffectFrames is how many frames after an event Effects looks. Nothing in
	// a recording says that an event has had its last effect.
	EffectFrames = 600
	// MostRelated caps a list of causes or effects.
	MostRelated = 1000
)

// Causes returns the event that caused e, the one that caused that, and so on,
// across frames. If the last has a Cause, that is not in the recording or the
// list has reached MostRelated.
func Causes(ctx context.Context, r *tape.Recording, e Event, progress tape.Progress) ([]Event, error) {
	w, err := NewWalker(ctx, r, e.Pos, progress)
	if err != nil {
		return nil, err
	}
	chain := w.Ancestry(func(i int, _ tape.Event) bool { return i == e.Index })
	if len(chain) == 0 {
		return nil, w.Failure()
	}
	return chain[1:], w.Failure()
}

// Ancestry returns the current step's chosen events and all their causes, latest
// first. It follows every chain in one walk back. Since a trace may use an id
// again, a cause is the nearest earlier event that has the id.
func (w *Walker) Ancestry(chosen func(int, tape.Event) bool) (found []Event) {
	wanted := map[value.EventID]bool{}
	for first := true; first || len(wanted) > 0 && w.Back(); first = false {
		events := w.Events()
		for i := events.Len() - 1; i >= 0; i-- {
			e := events.At(i)
			if !wanted[e.ID()] && (!first || !chosen(i, e)) {
				continue
			}
			found = append(found, Detach(w.Cursor, w.Lens, i))
			if len(found) > MostRelated {
				return found
			}
			delete(wanted, e.ID())
			if e.Cause() != 0 {
				wanted[e.Cause()] = true
			}
		}
	}
	return found
}

// An Effect is an event that follows from another.
type Effect struct {
	Event
	// Depth is 1 for a direct effect, 2 for an effect of that, and so on.
	Depth int
}

// An EffectList is what followed from an event, in the order in which it happened.
type EffectList struct {
	Effects []Effect
	// Through is the last frame that was searched.
	Through int64
	// Note says where the search stopped, if that was before the recording's end.
	Note string
}

// Effects returns the events that e caused, directly or not, within EffectFrames.
func Effects(ctx context.Context, r *tape.Recording, e Event, progress tape.Progress) (EffectList, error) {
	w, err := NewWalker(ctx, r, e.Pos, progress)
	if err != nil {
		return EffectList{}, err
	}
	var list EffectList
	depths, from := map[value.EventID]int{e.ID: 0}, e.Index+1
	for more := true; more && len(depths) > 0; more, from = w.Forward(), 0 {
		if w.Pos().Frame > e.Pos.Frame+EffectFrames {
			list.Through = e.Pos.Frame + EffectFrames
			list.Note = "The search for effects stopped " + InFrame(list.Through) + "."
			break
		}
		list.Through = w.Pos().Frame
		for events, i := w.Events(), from; i < events.Len(); i++ {
			later := events.At(i)
			depth, follows := depths[later.Cause()]
			if !follows || later.Cause() == 0 {
				delete(depths, later.ID()) // the id now means another event
				continue
			}
			if len(list.Effects) == MostRelated {
				list.Note = "There are more effects, from those " + InFrame(list.Through) + " on."
				return list, w.Failure()
			}
			depths[later.ID()] = depth + 1
			list.Effects = append(list.Effects, Effect{Detach(w.Cursor, w.Lens, i), depth + 1})
		}
	}
	return list, w.Failure()
}
