package debugger

import (
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/inspector/internal/meter"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Meter returns the frame meter of an entity, which has yet to be extended. Pinned names more fields to give lanes.
func (a Answers) Meter(entity value.ID, pinned []string) *meter.Meter {
	return meter.New(a.recording, entity, pinned)
}

// MovePress runs the game again on a new branch, with one press of a lane's button some frames later or earlier.
func (s *Session) MovePress(lane meter.Lane, press tape.Range, by int64) {
	if !s.Check(s.CanRerun()) {
		return
	}
	frames, _ := s.branch.Recording.Frames()
	by = min(max(by, frames.From+1-press.From), frames.To-press.From)
	if by == 0 {
		return
	}
	shift, name := lab.Shift{Buttons: lane.Buttons, Held: press, By: by}, fmt.Sprintf("%s at frame %d", lane.Name, press.From+by)
	if s.Game().Linked() {
		s.playAgain(secondRun{name: name, shift: shift, editAt: tape.MaxFrame, last: tape.MaxFrame})
		return
	}
	looking := s.cursor.Frame()
	s.forkToRerun(tape.EndOf(shift.First()-1), nil, func(b *Branch) {
		b.Name, b.shift = s.freeName(name), shift
		s.Compare(b.listedOrigin(s))
		s.rerun(b, b.forkedAt, func() {
			if s.branch == b {
				s.Jump(tape.EndOf(looking))
				s.Notice = fmt.Sprintf("Re-ran with %s. The dashed ghosts are the run before.", name)
			}
		})
	})
}
