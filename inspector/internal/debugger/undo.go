package debugger

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/internal/tape"
)

var errNothingToUndo = errors.New("this branch has no edit to undo")

// CanUndo returns nil if the current branch was made by an edit or a take-over,
// or is from a file that may hold edits, and otherwise the reason.
func (s *Session) CanUndo() error {
	switch {
	case s.branch == nil:
		return errNothingToUndo
	case s.branch.linked:
		return errors.New("a linked game cannot take an edit back; go to before it, and play live from there")
	case s.branch.mayHoldEdits:
		return s.CanRun()
	case s.branch.origin == nil:
		return errNothingToUndo
	}
	return nil
}

// UndoLosesPlay reports whether Undo would discard frames that the user played.
func (s *Session) UndoLosesPlay() bool {
	return s.branch.played && s.branch.Unsaved && !s.branch.mayHoldEdits
}

// Undo goes back to the branch as it was before the last edit.
func (s *Session) Undo() {
	if !s.Check(s.CanUndo()) {
		return
	}
	b := s.branch
	if b.mayHoldEdits {
		s.undoRecordedEdit()
		return
	}
	if !slices.Contains(s.branches, b.origin) {
		s.branches = slices.Insert(s.branches, slices.Index(s.branches, b), b.origin)
	}
	s.Switch(b.origin)
	s.Discard(b)
	s.Notice = "Back on " + s.branch.Name + "."
}

// A recordedEdit is an edit's step, and the step before it.
type recordedEdit struct{ before, at tape.Pos }

// undoRecordedEdit re-runs without the last edit in the recording, since the run from before it is not at hand.
func (s *Session) undoRecordedEdit() {
	origin := s.branch
	Start(s, "Looking for the last edit", func(ctx context.Context, progress tape.Progress) (*recordedEdit, error) {
		return lastEdit(ctx, origin.Recording, progress)
	}, func(edit *recordedEdit) {
		if edit == nil {
			origin.mayHoldEdits, s.Notice = false, "This recording has no edit to undo."
			return
		}
		if s.branch != origin {
			return
		}
		s.forkToRerun(edit.before, nil, func(b *Branch) {
			b.Name, b.mayHoldEdits = s.freeName(fmt.Sprintf("edit of frame %d undone", edit.at.Frame)), true
			s.Compare(origin)
			s.rerun(b, edit.at, func() {
				s.Notice = fmt.Sprintf("Re-ran without the edit of frame %d. The dashed ghosts are the run with it.", edit.at.Frame)
			})
		})
	})
}

// lastEdit returns nil if the recording has no edit.
func lastEdit(ctx context.Context, r *tape.Recording, progress tape.Progress) (*recordedEdit, error) {
	frames, _ := r.Frames()
	c := r.Cursor()
	if err := c.SeekNear(tape.EndOf(tape.MaxFrame)); err != nil {
		return nil, err
	}
	for ctx.Err() == nil {
		at, isEdit := c.Pos(), c.Step().System == tape.StepEdit
		if !c.Prev() {
			return nil, c.Err()
		}
		if isEdit {
			return &recordedEdit{c.Pos(), at}, nil
		}
		progress.Report(frames.To-at.Frame, frames.To-frames.From)
	}
	return nil, ctx.Err()
}
