package debugger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/settings"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// linking is what a session knows of the game behind the link.
type linking struct {
	// linked is nil if there is none.
	linked *Game
	// Ticket is what a game that the user starts connects with, while the session listens.
	Ticket string
	// Awaiting says what the session needs of the game before it can go on, if anything.
	Awaiting string
	// PlayThroughFindings keeps a new finding from pausing the game.
	PlayThroughFindings bool
	// PausedOn is the finding that last paused the game.
	PausedOn *checks.Finding
	// lastRun still knows the game's abilities when it has ended.
	lastRun target.Run
}

// Link gives the session a game outside, on which any recording of it can be run again. It listens
// for the game if the request says so; otherwise StartGame starts it.
func (s *Session) Link(request program.Link) {
	s.linked = NewGame(s.Program, request, s.roles)
	s.linked.Warn = func(warning string) { s.mail.post(func() { s.Failure = &Warning{[]string{warning}} }) }
	if !request.Listen {
		return
	}
	ticket, err := s.linked.launcher.Listen()
	s.Ticket = ticket
	if !s.Check(err) && ticket == "" {
		return
	}
	// This is no Job, since it never ends.
	s.mail.running.Go(func() {
		for s.ctx.Err() == nil {
			started, err := s.startRun(s.ctx, target.Start{Audience: target.Player})
			s.mail.post(func() { s.follow(started, err) })
			if err != nil { // one that persists must not keep a processor busy
				select {
				case <-s.ctx.Done():
				case <-time.After(time.Second):
				}
			}
		}
	})
}

// Game returns the game that can run the current branch, if any can.
func (s *Session) Game() *Game {
	if s.linked != nil && (s.branch == nil || s.branch.Recording.Meta().Game == "") {
		return s.linked
	}
	return NewGame(s.Program, program.Link{}, s.roles)
}

var (
	errNothingOpen = errors.New("nothing is open")
	errNotLinked   = errors.New("this needs a game that is linked: give the inspector its command after --, or use --listen")
)

// CanRerun returns nil if the current branch's inputs can be played again, and otherwise the reason.
func (s *Session) CanRerun() error {
	if !s.Ready() {
		return errNothingOpen
	}
	return s.Game().Target.CanRun(s.branch.Recording)
}

// CanEdit returns nil if a field can be set, or an entity destroyed, and otherwise the reason.
func (s *Session) CanEdit(ability target.Ability) error {
	if s.Ready() && s.Game().Linked() && s.lastRun != nil {
		return cmp.Or(s.CanRerun(), s.lastRun.Can(ability))
	}
	return s.CanRerun()
}

// CanRunAgain returns nil if RunAgain can be done, and otherwise the reason.
func (s *Session) CanRunAgain() error {
	if !s.Game().Linked() {
		return errNotLinked
	}
	return s.CanRerun()
}

// CanStartGame returns nil if StartGame can be done, and otherwise the reason.
func (s *Session) CanStartGame() error {
	if s.linked == nil {
		return errNotLinked
	} else if s.Ticket != "" {
		return errors.New("the inspector is only listening, so start the game from its editor")
	}
	return nil
}

// A startedRun is a run and its recording, before the session has taken them.
type startedRun struct {
	run   target.Playable
	spool *tape.Spool
	file  string
}

// startRun is for any goroutine.
func (s *Session) startRun(ctx context.Context, how target.Start) (startedRun, error) {
	var started startedRun
	started.spool, started.file = recoverableSpool(s.recoveryDir)
	run, err := s.linked.Target.Start(ctx, how, started.spool)
	if err == nil {
		started.run = run.(target.Playable)
		err = run.Sync()
	}
	return started, err
}

// attach lists a run as a branch, in place of the game that was running. It returns nil if the run did not start.
func (s *Session) attach(started startedRun, name string, err error) *Branch {
	if s.Settings.Path == "" {
		s.useSettings(settings.ForCommand(s.Program.SettingsFile, s.linked.launcher.Command))
	}
	if started.spool == nil {
		s.Check(err)
		return nil
	}
	b := s.newBranch(s.freeName(name), started.spool.Recording())
	b.recoveryFile = started.file
	if !s.Check(cmp.Or(err, s.ctx.Err())) {
		if started.run != nil {
			s.mail.running.Go(func() { _ = started.run.Close() }) // its recording is not wanted
		}
		b.close(false)
		return nil
	}
	s.letGameGo()
	b.Unsaved, b.played, b.watched, b.linked = true, true, true, true
	s.branches, s.lastRun, s.Failure = append(s.branches, b), started.run, nil
	s.control(b, started.run)
	return b
}

// follow shows a run that a person has begun to play.
func (s *Session) follow(started startedRun, err error) {
	b := s.attach(started, s.linked.name(), err)
	if b == nil {
		return
	}
	s.Notice = ""
	if len(s.branches) == 1 {
		s.Aim = &Aim{}
	}
	s.Compare(nil)
	s.Switch(b)
	s.JumpToStart()
	b.remote.free, s.mode = true, Tailing
}

// restart ends the running game, and starts another in the background.
func (s *Session) restart(how func() (target.Start, error), then func(startedRun, error)) {
	s.loading.Cancel()
	s.Pause()
	old := s.letGameGo()
	s.Notice, s.Awaiting = "", "Starting "+s.linked.name()+"…"
	if s.Ticket != "" {
		s.Awaiting = "Waiting for the game to start again. If it does not by itself, start it from its editor."
	}
	var job *Job
	job = start(s.ctx, s, "Starting the game", func(ctx context.Context, _ tape.Progress) (startedRun, error) {
		if old != nil {
			_ = old.Close() // its branch is told of any error
		}
		start, err := how()
		if err != nil {
			return startedRun{}, err
		}
		return s.startRun(ctx, start)
	}, func(started startedRun, err error) {
		if s.loading == job || s.loading == nil {
			s.loading, s.Awaiting = nil, ""
		}
		then(started, err)
	})
	s.loading = job
}

// StartGame starts the linked game from its beginning, for the user to play, as a new branch.
func (s *Session) StartGame() {
	if s.Check(s.CanStartGame()) {
		s.restart(func() (target.Start, error) { return target.Start{Audience: target.Player}, nil }, s.follow)
	}
}

// RunAgain restarts the linked game on the current branch's inputs, and draws that branch as ghosts.
func (s *Session) RunAgain() {
	if s.Check(s.CanRunAgain()) {
		s.playAgain(secondRun{name: "today's code", editAt: tape.MaxFrame, last: tape.MaxFrame})
	}
}

// A secondRun plays a branch's inputs up to the last frame, with some more edits at the end of one.
type secondRun struct {
	name         string
	edits        []target.Edit
	shift        lab.Shift
	editAt, last int64
}

func (again secondRun) play(ctx context.Context, run target.Playable, c *tape.Cursor, progress tape.Progress) error {
	err := lab.ReplayShifted(ctx, run, c, min(again.editAt, again.last), again.shift, progress)
	if err != nil || len(again.edits) == 0 {
		return err
	}
	if err := errors.Join(c.SeekNear(tape.EndOf(again.editAt)), run.(target.Editor).Edit(again.edits...)); err != nil {
		return err
	}
	return lab.Replay(ctx, run, c, again.last, progress)
}

func (s *Session) playAgain(again secondRun) {
	origin, at := s.branch, s.cursor.Frame()
	if origin.rerun != nil {
		s.Failure = errStillRerunning
		return
	}
	var c *tape.Cursor
	s.restart(func() (how target.Start, err error) {
		c, err = lab.Beginning(s.linked.Target, origin.Recording)
		return target.Start{From: c, Audience: target.Watcher}, err
	}, func(started startedRun, err error) {
		b := s.attach(started, again.name, cmp.Or(err, origin.ctx.Err()))
		if b == nil {
			return
		}
		b.origin, b.forkedAt = origin, c.Pos()
		s.Switch(b)
		s.Compare(origin)
		b.rerun = s.order(b, "Re-running", func(ctx context.Context, progress tape.Progress) error {
			return again.play(ctx, started.run, c, progress)
		}, func(err error) {
			b.rerun = nil
			if s.branch == b {
				s.arrive(again, at, err == nil)
			}
			if err == nil && s.Ticket == "" && again.last == tape.MaxFrame {
				s.warnIfUnsteady(b)
			}
		})
	})
}

// warnIfUnsteady plays a fresh branch once more, headless, so that luck is not taken for a fix.
func (s *Session) warnIfUnsteady(b *Branch) {
	size := b.Recording.Size()
	start(b.ctx, s, "Checking that the game is deterministic", func(ctx context.Context, progress tape.Progress) (*query.Difference, error) {
		return lab.Unsteady(ctx, s.linked.Target, b.Recording, progress)
	}, func(d *query.Difference, err error) {
		// A game that cannot run headless is no fault here, and one that has been edited since would differ for that.
		if err == nil && b.Recording.Size() == size {
			s.linked.warnIfUnsteady(d)
		}
	})
}

// arrive goes back to the frame that the user was looking at, or hands over to the player.
func (s *Session) arrive(again secondRun, frame int64, whole bool) {
	s.Jump(tape.EndOf(frame))
	switch {
	case !whole:
	case again.last != tape.MaxFrame:
		s.mode = Tailing
	default:
		s.Notice = fmt.Sprintf("Ran the same inputs with %s. The dashed ghosts are the run before.", again.name)
	}
}

// atGamesFrame reports whether the cursor is in the frame at which the linked game waits.
func (s *Session) atGamesFrame() bool {
	r := s.branch.remote
	return r != nil && s.branch.rerun == nil && (s.mode == Tailing || s.cursor.Frame() >= r.run.Frame())
}

// EditsInPlace reports whether Edit would change the running game, rather than make a new branch.
func (s *Session) EditsInPlace() bool { return s.Ready() && s.atGamesFrame() }

func (s *Session) editLinked(edits []target.Edit) {
	if !s.atGamesFrame() {
		s.playAgain(secondRun{name: describe(edits), edits: edits, editAt: s.cursor.Frame(), last: tape.MaxFrame})
		return
	}
	b := s.branch
	editor := b.remote.run.(target.Editor)
	s.order(b, "Editing", func(context.Context, tape.Progress) error { return editor.Edit(edits...) }, func(err error) {
		if err == nil && s.branch == b {
			if s.mode == Paused {
				s.Jump(tape.EndOf(tape.MaxFrame))
			}
			s.Notice = "Changed the running game: " + describe(edits) + "."
		}
	})
}

// takeOverLinked lets the user play on from the cursor's frame, in the game's own window.
func (s *Session) takeOverLinked() {
	switch {
	case s.mode == Tailing:
		s.TogglePlay()
	case s.atGamesFrame():
		s.mode, s.Notice, s.Finding = Tailing, "", nil
	default:
		s.playAgain(secondRun{name: fmt.Sprint("live from frame ", s.cursor.Frame()), editAt: tape.MaxFrame, last: s.cursor.Frame()})
	}
}

// name is short enough for a branch.
func (g *Game) name() string {
	command := g.launcher.Command
	if len(command) == 0 {
		return "the game"
	}
	return text.Shorten(text.Clean(strings.Join(slices.Concat([]string{filepath.Base(command[0])}, command[1:]), " ")), 40)
}
