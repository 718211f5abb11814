package debugger

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Mode is what moves the cursor.
type Mode uint8

// The modes.
const (
	Paused Mode = iota
	Playing
	Reversing
	// Live runs the linked-in game on the user's input.
	Live
	// Tailing stays at the end of what a game outside is writing. A linked game runs only in this mode.
	Tailing
)

// playBudget bounds the work of one Tick. A heavy game plays slowly rather than freezing the window.
const playBudget = 25 * time.Millisecond

// Mode returns what is moving the cursor.
func (s *Session) Mode() Mode { return s.mode }

// Pause stops the cursor where it is.
func (s *Session) Pause() {
	s.mode, s.owed, s.tailed = Paused, 0, -1
	s.seeker.stopPlayback()
}

// TogglePlay pauses, or plays forwards. At the end it goes on with a game that
// the user was playing or watching, and otherwise starts over.
func (s *Session) TogglePlay() {
	if s.mode != Paused {
		if r := s.branch.remote; r != nil && s.mode == Tailing {
			r.pausedAt = new(s.cursor.Pos())
		}
		s.Pause()
		return
	}
	s.mode, s.Notice = Playing, ""
	switch {
	case !s.atEnd() || s.branch.rerun != nil || s.branch.watched:
	case s.branch.played && s.branch.world != nil:
		s.mode = Live
	default:
		s.seek(near(tape.Pos{Frame: -tape.MaxFrame}))
	}
}

// ToggleReverse pauses, or plays backwards.
func (s *Session) ToggleReverse() {
	was := s.mode
	s.Pause()
	if was != Reversing {
		s.mode, s.Notice = Reversing, ""
	}
}

func (s *Session) atEnd() bool {
	frames, _ := s.branch.Recording.Frames()
	return s.cursor.Pos().Frame == frames.To && s.cursor.Pos().Step >= len(s.cursor.FrameSteps())-1
}

// Jump pauses at a step, or at the nearest that the recording has.
func (s *Session) Jump(pos tape.Pos) {
	s.Pause()
	s.Notice = ""
	s.seek(near(pos))
}

// JumpToText is Jump for a position as people write it.
func (s *Session) JumpToText(position string, refused func(error)) {
	s.Pause()
	before := s.cursor.Pos()
	s.seeker.ask(s, request{move: func(c *tape.Cursor) error { return c.SeekText(position) }, done: func(err error) {
		if err != nil {
			s.Jump(before)
			refused(err)
		}
	}})
}

// JumpToStart goes to the first step.
func (s *Session) JumpToStart() { s.Jump(tape.Pos{Frame: -tape.MaxFrame}) }

// JumpToEnd goes to the last step, and stays with the end of a watched file.
func (s *Session) JumpToEnd() {
	s.Jump(tape.EndOf(tape.MaxFrame))
	if r := s.branch.remote; r != nil {
		r.pausedAt = new(s.cursor.Pos())
	} else if s.branch.watched {
		s.mode = Tailing
	}
}

// StepSystem moves one step either way. Past the end, it runs the game's next system.
func (s *Session) StepSystem(forward bool) {
	s.stepOrExtend(func(c *tape.Cursor) bool { return step(c, forward) || !forward },
		func(w target.World) error { return w.Step(target.Input{}) })
}

// StepFrame moves to the next end of a frame either way. Past the end, it runs the game's next frame.
func (s *Session) StepFrame(forward bool) {
	s.stepOrExtend(func(c *tape.Cursor) bool { return stepFrame(c, forward, nil) || !forward },
		func(w target.World) error { return target.RunFrame(w, target.Input{}) })
}

// stepOrExtend runs the game if the recording did not suffice for the step.
func (s *Session) stepOrExtend(suffices func(*tape.Cursor) bool, run func(target.World) error) {
	s.Pause()
	var sufficed bool
	s.seeker.ask(s, request{relative: true, move: func(c *tape.Cursor) error {
		sufficed = suffices(c)
		return c.Err()
	}, done: func(err error) {
		switch {
		case !s.Check(err) || sufficed:
		case s.branch.remote != nil:
			// A linked game can only play a whole frame, into which the cursor then steps.
			s.advance(func() { s.stepOrExtend(suffices, run) })
		default:
			s.extend(run)
		}
	}})
}

func (s *Session) play(elapsed time.Duration, input target.Input) {
	const longestLag = 0.25 // seconds
	perSecond := s.branch.Recording.Meta().Rate() * s.Speed
	s.owed = min(s.owed+elapsed.Seconds()*perSecond, 1+longestLag*perSecond)
	switch {
	case s.mode == Paused || s.seeker.busy():
	case s.mode == Tailing:
		s.tail()
	case s.mode == Live:
		for deadline := time.Now().Add(playBudget); s.mode == Live && s.owed >= 1 && time.Now().Before(deadline); {
			s.owed--
			s.playLive(input)
		}
	case s.owed >= 1:
		t, due := s.newStride(s.mode == Playing), int(s.owed)
		s.seeker.ask(s, request{relative: true, playback: true, move: func(c *tape.Cursor) error { return t.play(c, due) }, done: func(err error) {
			s.owed -= float64(t.frames)
			if s.finish(t, err) && t.atEdge {
				s.reachedEdge()
			}
		}})
	}
}

// tail plays what the recording has gained, and skips what there is no time for, unless a breakpoint may lie in that.
func (s *Session) tail() {
	revision := s.branch.Recording.Revision()
	if revision == s.tailed {
		return
	}
	s.tailed = revision
	t := s.newStride(true)
	s.seeker.ask(s, request{relative: true, playback: true, move: func(c *tape.Cursor) error {
		if err := t.play(c, math.MaxInt); err != nil || t.atEdge || len(t.breakpoints) > 0 {
			return err
		}
		return c.SeekNear(tape.EndOf(tape.MaxFrame))
	}, done: func(err error) {
		if s.finish(t, err) && !t.atEdge {
			s.tailed = -1
			s.mail.wake()
		}
	}})
}

func (s *Session) reachedEdge() {
	switch {
	case s.mode == Playing && s.branch.watched && s.branch.rerun == nil:
		s.mode = Tailing
	case s.mode == Reversing || s.mode == Playing && s.branch.rerun == nil:
		s.Pause()
	}
}

func (s *Session) playLive(input target.Input) {
	if s.runWorld(func(w target.World) error { return target.RunFrame(w, input) }) {
		t := s.newStride(true)
		s.finish(t, t.play(s.cursor, 1))
	}
}

// runWorld extends the current branch, and reports whether the game can go on.
func (s *Session) runWorld(run func(target.World) error) bool {
	b := s.branch
	b.Unsaved = true
	err := errors.Join(run(b.world), b.world.Sync())
	if err == nil {
		return true
	}
	s.Jump(tape.EndOf(tape.MaxFrame))
	if !target.IsPanic(err) {
		s.Failure = fmt.Errorf("the live recording stopped, and what came before can still be saved: %w", err)
		_ = b.world.Close() // it would repeat the error
		b.world = nil
	}
	return false
}

// extend runs the game on from the end of the recording, on a fork if the branch cannot grow.
func (s *Session) extend(run func(target.World) error) {
	if s.CanRun() != nil || s.branch.rerun != nil {
		return
	}
	s.withWorld(func() {
		if s.runWorld(run) {
			s.Jump(tape.EndOf(tape.MaxFrame))
		}
	})
}

// withWorld calls then once the current branch ends at the cursor and has a world.
func (s *Session) withWorld(then func()) {
	if s.branch.world != nil && s.atEnd() {
		then()
		return
	}
	s.fork(s.cursor.Pos(), nil, func(*Branch) { then() })
}

// TakeOver plays the game live from the cursor, on a new branch unless this one can simply grow.
func (s *Session) TakeOver() {
	if s.mode == Live {
		s.Pause()
	} else if s.Game().Linked() && s.CanRerun() == nil {
		s.takeOverLinked()
	} else if s.Check(s.CanRerun()) {
		s.withWorld(func() { s.branch.played, s.mode, s.owed, s.Notice, s.Finding = true, Live, 0, "", nil })
	}
}

// JumpToContact goes to the next or previous frame with a contact, of the selection if there is one.
func (s *Session) JumpToContact(forward bool) {
	s.Pause()
	r, frame := s.branch.Recording, s.cursor.Frame()
	var entities []value.ID
	if s.Selected != value.None && s.Selected != value.World {
		entities = []value.ID{s.Selected}
	}
	search, from := query.PreviousContact, tape.Pos{Frame: frame, Step: -1}
	if forward {
		search, from = query.NextContact, tape.EndOf(frame)
	}
	Start(s, "Looking for a contact", func(ctx context.Context, progress tape.Progress) (*query.Event, error) {
		event, found, err := search(ctx, r, from, entities, progress)
		if !found {
			return nil, err
		}
		return &event, err
	}, func(event *query.Event) {
		if event == nil {
			s.Notice = "There is no further contact that way."
			return
		}
		s.Show(tape.EndOf(event.Pos.Frame), event.Entities...)
		s.Notice = event.Description
	})
}
