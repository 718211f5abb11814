package debugger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// CanRun returns nil if the built-in game can run the current branch from any step, with any edit, and otherwise the reason.
func (s *Session) CanRun() error {
	if s.Ready() && s.Game().Linked() {
		return target.ErrNeedsECS
	}
	return s.CanRerun()
}

// Edit forks at the cursor, makes the edits, and re-runs with the recorded
// inputs. The branch that it came from is drawn over the new one.
// A linked game that waits in the cursor's frame is changed in place.
func (s *Session) Edit(edits ...target.Edit) {
	if !s.Game().Linked() {
		s.editAt(s.cursor.Pos(), edits, nil)
	} else if s.Check(s.CanRerun()) {
		s.editLinked(edits)
	}
}

// TryBefore is Edit from a little before the cursor, to which it comes back.
// A fix has to be in place before the harm is done.
func (s *Session) TryBefore(edits ...target.Edit) {
	const lead = 0.5 // seconds
	frame := s.cursor.Frame()
	from := tape.EndOf(frame - 1 - int64(lead*s.branch.Recording.Meta().Rate()))
	s.editAt(from, edits, func() { s.Jump(tape.EndOf(frame)) })
}

func (s *Session) editAt(pos tape.Pos, edits []target.Edit, afterRerun func()) {
	if !s.Check(s.CanRun()) {
		return
	}
	s.forkToRerun(pos, edits, func(b *Branch) {
		s.Compare(b.listedOrigin(s))
		before := s.cursor.Pos()
		s.rerun(b, b.forkedAt, func() {
			if s.branch != b {
				return
			}
			if afterRerun != nil && s.cursor.Pos() == before {
				afterRerun()
			}
			s.Notice = fmt.Sprintf("Re-ran from frame %d with %s. The dashed ghosts are the run before.", b.forkedAt.Frame, b.Name)
		})
	})
}

var errStillRerunning = errors.New("this branch is still being re-run: wait for that, or cancel it, and then make the change again")

// forkToRerun refuses a branch that is still being re-run, since the inputs that it has yet to reach would be lost.
func (s *Session) forkToRerun(pos tape.Pos, edits []target.Edit, then func(*Branch)) {
	if s.branch.rerun != nil {
		s.Failure = errStillRerunning
		return
	}
	s.fork(pos, edits, then)
}

func (b *Branch) listedOrigin(s *Session) *Branch {
	o := b.origin
	for o != nil && !slices.Contains(s.branches, o) {
		o = o.origin
	}
	return o
}

// forked is a new branch's parts, before the session has taken them.
type forked struct {
	world target.World
	spool *tape.Spool
	file  string
	at    tape.Pos
	end   *tape.Cursor
}

func (s *Session) fork(pos tape.Pos, edits []target.Edit, then func(*Branch)) {
	if s.loading != nil {
		s.Notice = "Wait for the last change to finish."
		return
	}
	s.Pause()
	origin, g, dir := s.branch, s.Program.Game, s.recoveryDir
	var job *Job
	job = start(origin.ctx, s, "Forking", func(ctx context.Context, _ tape.Progress) (f forked, err error) {
		c := origin.Recording.Cursor()
		if err := c.SeekNear(pos); err != nil {
			return f, err
		}
		if f.world, err = g.Restore(c); err != nil {
			return f, err
		}
		f.at = c.Pos()
		f.spool, f.file = recoverableSpool(dir)
		if err = f.world.Fork(ctx, tape.ToFile(f.spool), c); err == nil && len(edits) > 0 {
			err = f.world.Edit(edits...)
		}
		if err = errors.Join(err, f.world.Sync()); err != nil {
			return f, err
		}
		f.end = f.spool.Recording().Cursor()
		return f, f.end.SeekNear(tape.EndOf(tape.MaxFrame))
	}, func(f forked, err error) {
		if s.loading == job {
			s.loading = nil
		}
		if f.spool == nil {
			s.Check(err)
			return
		}
		b := s.newBranch("", f.spool.Recording())
		b.world, b.recoveryFile, b.origin, b.forkedAt, b.edits, b.Unsaved = f.world, f.file, origin, f.at, edits, true
		if !s.Check(err) {
			b.close(false)
			return
		}
		s.adopt(b, f.end)
		then(b)
	})
	s.loading = job
}

// adopt lists a fork and switches to its end. Edits in a row make one branch,
// which takes the place of the last; the earlier ones are kept for undo.
func (s *Session) adopt(b *Branch, end *tape.Cursor) {
	origin := b.origin
	at := slices.Index(s.branches, origin)
	if len(b.edits) > 0 && len(origin.edits) > 0 && origin.Unsaved && !origin.played && at >= 0 {
		b.edits, s.branches[at] = slices.Concat(origin.edits, b.edits), b
		origin.dropRecoveryFile()
	} else {
		s.branches = append(s.branches, b)
	}
	b.Name = s.freeName(describe(b.edits))
	s.Switch(b)
	s.showCursor(end)
	s.Notice = ""
}

func describe(edits []target.Edit) string {
	if len(edits) == 0 {
		return "live"
	}
	words := make([]string, len(edits))
	for i, edit := range edits {
		words[i] = edit.String()
	}
	return text.Shorten(strings.Join(words, ", "), 80)
}

func (s *Session) freeName(wanted string) string {
	name := wanted
	for n := 2; slices.ContainsFunc(s.branches, func(b *Branch) bool { return b.Name == name }); n++ {
		name = fmt.Sprintf("%s (%d)", wanted, n)
	}
	return name
}

// rerun lends the branch's world to a job that plays it its origin's inputs and edits after a step.
func (s *Session) rerun(b *Branch, after tape.Pos, then func()) {
	world, c, shift := b.world, b.origin.Recording.Cursor(), b.shift
	frames, _ := b.origin.Recording.Frames()
	b.world = nil
	b.rerun = start(b.ctx, s, "Re-running", func(ctx context.Context, progress tape.Progress) (struct{}, error) {
		err := c.SeekNear(after)
		if err == nil {
			err = lab.ReplayShifted(ctx, world, c, frames.To, shift, progress)
		}
		return struct{}{}, errors.Join(err, world.Sync())
	}, func(_ struct{}, err error) {
		b.rerun, b.world = nil, world
		if b.ctx.Err() != nil {
			_ = world.Close() // the branch was closed meanwhile
			b.world = nil
			return
		}
		if s.Check(err) {
			then()
		}
	})
}
