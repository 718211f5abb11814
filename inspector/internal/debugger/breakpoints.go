package debugger

import (
	"context"
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/query/condition"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Breakpoint stops playback, in either direction, at the step that makes its condition true.
type Breakpoint struct {
	Condition *condition.Condition
	// Entities, if there are any, are the only ones that it watches.
	Entities []value.ID
	Enabled  bool
	watcher  *condition.Watcher
}

// Compile checks a condition against the current branch. A mistake gives a *condition.Error.
func (s *Session) Compile(source string, entities ...value.ID) (*Breakpoint, error) {
	c, err := condition.Compile(source, s.branch.Recording)
	if unseen := err; unseen != nil && s.branch.watched {
		// A running game may yet produce the name, but it may also be a slip.
		if c, err = condition.CompileAhead(source, s.branch.Recording); err == nil {
			s.Notice = "Check the spelling, since the game has not produced this yet: " + unseen.Error()
		}
	}
	if err != nil {
		return nil, err
	}
	return &Breakpoint{Condition: c, Entities: entities, Enabled: true, watcher: c.Watch(entities...)}, nil
}

// AddBreakpoint keeps a breakpoint, in place of any that is the same.
func (s *Session) AddBreakpoint(b *Breakpoint) {
	s.Breakpoints = append(slices.DeleteFunc(s.Breakpoints, func(old *Breakpoint) bool {
		return old.Condition.String() == b.Condition.String() && slices.Equal(old.Entities, b.Entities)
	}), b)
}

// ShowMatch pauses where a condition became true, and says so.
func (s *Session) ShowMatch(b *Breakpoint, m condition.Match) {
	s.Jump(m.Pos)
	who := ""
	if m.Entity != value.None {
		s.Selected, who = m.Entity, " for "+m.Name
	}
	s.Notice = fmt.Sprintf("%s became true%s in frame %d, at %s.", text.Clean(b.Condition.String()), who, m.Pos.Frame, text.Clean(m.System))
}

// RunTo searches from the cursor, in the background, and goes to the first match.
func (s *Session) RunTo(b *Breakpoint, forward bool) {
	s.Pause()
	r, from := s.branch.Recording, s.cursor.Pos()
	Start(s, "Searching", func(ctx context.Context, progress tape.Progress) ([]condition.Match, error) {
		return condition.Find(ctx, r, b.Condition, condition.Search{From: &from, Backward: !forward, Entities: b.Entities, Limit: 1}, progress)
	}, func(matches []condition.Match) {
		if len(matches) > 0 {
			s.ShowMatch(b, matches[0])
		} else {
			s.Notice = "There is no further match that way."
		}
	})
}
