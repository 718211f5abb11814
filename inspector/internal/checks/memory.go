package checks

import (
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
)

// This file holds what checks remember things in, from one frame to the next.

// perEntity is a check's own state for each entity. A new life starts from the zero value.
type perEntity[T any] struct {
	owners []*entity
	states []T
}

func (t *perEntity[T]) of(e *entity) *T {
	if more := int(e.Slot) + 1 - len(t.owners); more > 0 {
		t.owners, t.states = append(t.owners, make([]*entity, more)...), append(t.states, make([]T, more)...)
	}
	if t.owners[e.Slot] != e {
		var fresh T
		t.owners[e.Slot], t.states[e.Slot] = e, fresh
	}
	return &t.states[e.Slot]
}

// A watchlist is a check's state for the few entities that it is following, in the order in which it began to.
type watchlist[T any] struct {
	order  []*entity
	states map[*entity]*T
}

// of returns nil for an entity that is not on the list.
func (l *watchlist[T]) of(e *entity) *T { return l.states[e] }

func (l *watchlist[T]) put(e *entity, state T) *T {
	if l.states == nil {
		l.states = map[*entity]*T{}
	}
	if l.states[e] == nil {
		l.order = append(l.order, e)
	}
	l.states[e] = &state
	return &state
}

// keepIf calls follow for each entity, and drops those for which it returns false.
func (l *watchlist[T]) keepIf(follow func(*entity, *T) bool) {
	l.order = slices.DeleteFunc(l.order, func(e *entity) bool {
		keep := follow(e, l.states[e])
		if !keep {
			delete(l.states, e)
		}
		return !keep
	})
}

// A streak is a run of frames in a row.
type streak struct {
	last   world.Tick
	frames int32
}

// isBroken reports whether a frame has passed without the streak, so that this one would start another.
func (s *streak) isBroken(now world.Tick) bool { return s.frames == 0 || s.last+1 < now }

// extend adds this frame, and returns how many there are.
func (s *streak) extend(now world.Tick) int {
	if s.isBroken(now) {
		s.frames = 0
	}
	s.last = now
	s.frames++
	return int(s.frames)
}
