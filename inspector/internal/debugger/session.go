// Package debugger is the state of one debugging session: its branches, the
// cursor, playback, breakpoints and background work. It has no UI in it; the
// window shows its fields and calls its methods, all from one goroutine.
package debugger

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Session has any number of branches, and a cursor on one of them.
type Session struct {
	Program program.Program
	// Selected is an entity, value.World for the resources, or value.None.
	Selected value.ID
	preferences
	// Finding is the one whose evidence is on show, or nil.
	Finding *checks.Finding
	// Aim asks the viewport to look at something. The viewport clears it.
	Aim *Aim
	// Notice says what just happened. Failure is an error that stays until the user dismisses it.
	Notice  string
	Failure error
	// Speed multiplies the recording's own rate.
	Speed       float64
	Breakpoints []*Breakpoint
	// Hunting is nil until a hunt is started.
	Hunting *Hunting
	linking

	ctx    context.Context
	cancel context.CancelFunc
	mail   mailbox
	// recoveryDir holds the files of unsaved branches. If empty, they are not kept.
	// after paces slow motion. Tests replace it.
	after       func(time.Duration) <-chan time.Time
	recoveryDir string
	roles       map[string]string

	branches []*Branch
	branch   *Branch
	cursor   *tape.Cursor
	lens     *roles.Lens
	ghost    *Branch
	// seeker moves the cursor. ghostSeeker's follows that, frame by frame and system by system.
	seeker, ghostSeeker seeker
	ghostFor            ghostKey
	crowded             bool
	// carried is the moment that a switch of branch keeps.
	carried move

	mode      Mode
	owed      float64 // frames of playback that are due
	tailed    int     // the revision of the recording whose end has been reached
	cues      []string
	loading   *Job
	following *Job
	// Followed is the file being watched, if any.
	Followed string
}

// An Aim is something to bring into view. With neither field set, it is the whole world.
type Aim struct {
	Entities []value.ID
	Evidence *checks.Evidence
}

// New starts an empty session. Wake is called, from any goroutine, when Tick has something to do.
func New(p program.Program, recoveryDir string, wake func()) *Session {
	s := &Session{Program: p, Selected: value.None, Speed: 1, after: time.After, recoveryDir: recoveryDir}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.mail.wake = wake
	return s
}

// Tick takes in finished work, and plays for the time that has passed. The input steers a live game.
func (s *Session) Tick(elapsed time.Duration, input target.Input) {
	s.mail.deliver()
	if s.branch == nil {
		return
	}
	if _, begun := s.branch.Recording.Frames(); begun && !s.cursor.Placed() && !s.seeker.busy() {
		// What is wrong with a recording that cannot be entered is told by examine.
		s.seeker.ask(s, request{move: near(tape.Pos{Frame: -tape.MaxFrame - 1}), done: func(error) {}})
	}
	s.play(elapsed, input)
	s.seeker.work(s)
	s.ghostSeeker.work(s)
	s.settleRoles()
	s.branch.examine(s)
	s.drive()
}

// Branch returns the current branch, or nil if nothing is open.
func (s *Session) Branch() *Branch { return s.branch }

// Branches lists what can be switched to or compared with.
func (s *Session) Branches() []*Branch { return s.branches }

// Ready reports whether there is a moment to show.
func (s *Session) Ready() bool { return s.branch != nil && s.cursor.Placed() }

// Cursor returns the current moment, for reading. Move it through the session.
func (s *Session) Cursor() *tape.Cursor { return s.cursor }

// Lens reads the current branch by role.
func (s *Session) Lens() *roles.Lens { return s.lens }

// Switch makes a branch current, at the same moment as far as it has that.
func (s *Session) Switch(b *Branch) {
	if b == s.branch {
		return
	}
	s.Pause()
	if s.Ready() {
		s.carried = sameMoment(s.cursor)
	}
	was := s.branch
	s.branch, s.lens, s.Finding = b, roles.NewLens(b.Recording), nil
	s.showCursor(b.Recording.Cursor())
	if s.ghost == b {
		s.Compare(was)
	}
	if was != nil && s.carried != nil {
		s.seek(s.carried)
	}
}

func (s *Session) checkSeek(err error) bool {
	return errors.Is(err, tape.ErrEmpty) || s.Check(err)
}

// Compare draws a branch over the current one as ghosts. Nil stops that.
func (s *Session) Compare(b *Branch) {
	s.ghost, s.ghostFor = b, ghostKey{}
	s.ghostSeeker.show(nil)
	if b != nil {
		s.ghostSeeker.show(b.Recording.Cursor())
	}
}

type ghostKey struct {
	cursor   *tape.Cursor
	pos      tape.Pos
	revision int
}

// Ghost returns the branch being compared with, or nil, and its cursor at the
// current moment, which is nil if it has no such frame. In a crowded world it may lag for a moment.
func (s *Session) Ghost() (*Branch, *tape.Cursor) {
	if s.ghost == nil || !s.Ready() {
		return s.ghost, nil
	}
	if frames, ok := s.ghost.Recording.Frames(); !ok || !frames.Has(s.cursor.Frame()) {
		return s.ghost, nil
	}
	if key := (ghostKey{s.cursor, s.cursor.Pos(), s.ghost.Recording.Revision()}); key != s.ghostFor {
		s.ghostFor = key
		s.ghostSeeker.ask(s, request{move: sameMoment(s.cursor), done: func(err error) { s.Check(err) }})
	}
	if c := s.ghostSeeker.shown; c.Placed() {
		return s.ghost, c
	}
	return s.ghost, nil
}

// ShowFinding seeks to a finding, selects its entity and aims at its evidence.
func (s *Session) ShowFinding(f checks.Finding) {
	s.Jump(f.Pos)
	if len(f.Entities) > 0 {
		s.Selected = f.Entities[0]
	}
	s.Finding, s.Aim = &f, &Aim{f.Entities[:min(len(f.Entities), 1)], &f.Evidence}
}

// Show seeks to a step and aims at some entities. It selects the first, unless one of them is selected already.
func (s *Session) Show(pos tape.Pos, entities ...value.ID) {
	s.Jump(pos)
	if len(entities) == 0 || entities[0] == value.None {
		return
	}
	s.Aim = &Aim{Entities: entities}
	for _, id := range entities {
		if id == s.Selected {
			return
		}
	}
	s.Selected = entities[0]
}

// Unsaved lists the branches that closing would lose.
func (s *Session) Unsaved() (unsaved []*Branch) {
	for _, b := range s.branches {
		if b.Unsaved {
			unsaved = append(unsaved, b)
		}
	}
	return unsaved
}

// Close ends all work. With keepUnsaved, as when the user was not asked,
// unsaved branches are left to be offered at the next start.
func (s *Session) Close(keepUnsaved bool) {
	s.cancel()
	s.mail.running.Wait()
	s.mail.deliver()
	s.mail.running.Wait() // for a game that had just started
	if s.linked != nil {
		s.linked.Close()
	}
	for _, b := range s.branches {
		b.close(keepUnsaved)
		// The branches that are kept only for undo are open too, and Windows cannot delete their files until they close.
		for origin := b.origin; origin != nil; origin = origin.origin {
			if !slices.Contains(s.branches, origin) {
				origin.close(false)
			}
		}
	}
	s.branches, s.branch = nil, nil
}
