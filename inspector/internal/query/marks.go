package query

import (
	"context"
	"sync"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A Mark counts what happened in a span. Its ends are steps in which something did.
type Mark struct {
	Span
	// Contacts counts Collision and Contact events, Hits the damage dealt, Knockbacks the knockbacks begun, and Logs the lines logged.
	Contacts, Hits, Knockbacks, Logs int64
}

func (m Mark) merged(later Mark) Mark {
	return Mark{Span{m.From, later.To}, m.Contacts + later.Contacts, m.Hits + later.Hits, m.Knockbacks + later.Knockbacks, m.Logs + later.Logs}
}

// Marks counts contacts and knockbacks by frame, for a timeline. Like a Series
// it is filled by Extend, is safe for concurrent use, and coarsens as it grows.
// Knockbacks are found by role, so make new Marks when the roles change.
type Marks struct {
	follower *follower
	world    *world.World
	mu       sync.RWMutex
	track    track[Mark]
}

// NewMarks returns empty marks for a recording.
func NewMarks(r *tape.Recording) *Marks {
	f := newFollower(r, tape.AllFrames)
	return &Marks{follower: f, world: world.Open(f.cursor), track: track[Mark]{width: 1}}
}

// Extend counts the steps that the recording has gained since the last call.
func (m *Marks) Extend(ctx context.Context, progress tape.Progress) error {
	return m.follower.follow(ctx, progress, m.count)
}

func (m *Marks) count() {
	c, lens := m.follower.cursor, m.follower.lens
	m.world.Advance()
	mark := Mark{Span: Span{c.Pos(), c.Pos()}, Knockbacks: int64(len(m.world.KnockbacksBegun()))}
	for _, d := range m.world.Damage {
		if d.Step == m.world.StepNow() {
			mark.Hits++
		}
	}
	for e := range c.Events().All() {
		if kind := lens.Kind(e); kind.IsContact() {
			mark.Contacts++
		} else if kind == roles.Log {
			mark.Logs++
		}
	}
	if mark.Contacts+mark.Hits+mark.Knockbacks+mark.Logs > 0 {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.track.add(mark)
	}
}

// Buckets sums the frames from..to into at most n marks, in order. Quiet stretches get none.
func (m *Marks) Buckets(from, to int64, n int) []Mark {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return reduce(from, to, n, m.track.within(from, to))
}
