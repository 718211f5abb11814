package debugger

import (
	"context"
	"errors"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/hunt"
	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/inspector/internal/view"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// Hunt prepares a hunt in the game.
func (g *Game) Hunt(options hunt.Options) (*hunt.Hunt, error) {
	options.Roles, options.Settings = g.Settings.RolesUnder(g.roles), g.Settings
	return hunt.New(g.Target, options)
}

// Hunting is a session's latest hunt.
type Hunting struct {
	hunt.Status
	Coverage view.Coverage
	// Job is nil once the hunt is over.
	Job *Job

	seed int64
	// branches has one for each bug that has been listed, by its number.
	branches map[int]*Branch
	// frames is how long each was when it was listed.
	frames map[int]int64
}

// CanHunt returns nil if StartHunt can be done, and otherwise the reason.
func (s *Session) CanHunt() error {
	if s.Game().Linked() && s.Ready() {
		if s.Ticket != "" {
			return errors.New("this starts the game many times, so the inspector must be given its command, after --")
		}
		return nil
	}
	return s.CanRerun()
}

// StartHunt plays the game in the background, and lists each bug as a branch. A game that is built in is
// played from where the current branch begins or was forked, so that its edits count. Until may be empty.
func (s *Session) StartHunt(until, player string) {
	if !s.Check(s.CanHunt()) {
		return
	}
	now := &Hunting{branches: map[int]*Branch{}, frames: map[int]int64{}}
	options := hunt.Options{Until: until, Player: player, Checks: checks.Options{Custom: s.Program.Checks}}
	if last := s.Hunting; last != nil {
		// Hunting again is a wish to find something else.
		last.Job.Cancel()
		now.seed = last.seed + 1
	}
	options.Seed, s.Hunting, s.Aim = now.seed, now, &Aim{}
	g, b := *s.Game(), s.branch
	g.roles, g.Settings = b.Recording.Meta().Roles, s.Settings
	from := tape.Pos{Frame: -tape.MaxFrame}
	if len(b.edits) > 0 {
		from = tape.EndOf(b.forkedAt.Frame)
	}
	now.Job = start(s.ctx, s, "Hunting", func(ctx context.Context, progress tape.Progress) (struct{}, error) {
		if !g.Linked() {
			scene, err := lab.ExportScene(ctx, g.program.Game, b.Recording, from, "Found by a hunt.")
			if err == nil {
				_, err = g.UseScene(b.Name, scene)
			}
			if err != nil {
				return struct{}{}, err
			}
		}
		h, err := g.Hunt(options)
		if err != nil {
			return struct{}{}, err
		}
		const steps, often = 1000, 250 * time.Millisecond
		return struct{}{}, h.Watch(ctx, often, func(status hunt.Status) {
			coverage := h.Coverage()
			progress(int64(steps*status.Done), steps)
			s.mail.post(func() {
				now.Status, now.Coverage = status, coverage
				s.listBugs(now)
			})
		})
	}, func(_ struct{}, err error) {
		now.Job, now.Shrinking = nil, ""
		s.listBugs(now)
		if s.Check(err) {
			s.Notice = now.Summary()
		}
	})
}

// listBugs gives each bug a branch once it is confirmed, and another when it has been shrunk. That replaces the first, unless the user is on it.
func (s *Session) listBugs(h *Hunting) {
	if s.branch == nil || h.branches == nil {
		return
	}
	for _, bug := range h.Bugs {
		old := h.branches[bug.Number]
		isCurrent := old != nil && (h.frames[bug.Number] <= bug.Frames || old.ctx.Err() != nil)
		if isCurrent || (bug.Unconfirmed && h.Job != nil) {
			continue
		}
		if old != nil && old != s.branch {
			s.Discard(old)
		}
		spool, file := recoverableSpool(s.recoveryDir)
		_, err := spool.Write(bug.Data)
		b := s.newBranch(s.freeName(bug.Name()), spool.Recording())
		b.recoveryFile, b.Unsaved, b.Findings = file, true, []checks.Finding{bug.Finding}
		b.Recording.SetRoles(s.branch.Recording.Meta().Roles)
		h.branches[bug.Number], h.frames[bug.Number] = b, bug.Frames
		if s.Check(err) {
			s.branches = append(s.branches, b)
		} else {
			b.close(false)
		}
	}
}

// BranchOf returns the branch of one of the latest hunt's bugs, or nil if that is yet to be listed or has been closed.
func (s *Session) BranchOf(bug hunt.Bug) *Branch {
	if b := s.Hunting.branches[bug.Number]; b != nil && b.ctx.Err() == nil {
		return b
	}
	return nil
}

// forgetHunt is for when its level is closed.
func (s *Session) forgetHunt() {
	if s.Hunting != nil {
		s.Hunting.Job.Cancel()
		s.Hunting.branches, s.Hunting = nil, nil
	}
}
