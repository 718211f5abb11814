package debugger

import (
	"context"
	"errors"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// crowdedSlots is the size of world from which a seek may take longer than a frame of the window.
const crowdedSlots = 12_000

// A move takes a cursor somewhere. It may be run on another goroutine, so it must leave the session alone.
type move = func(*tape.Cursor) error

// A request is a move, and what to do on the session's goroutine once it is made.
type request struct {
	move move
	done func(error)
	// relative is set for a move that starts from the step on show, and playback for one that pausing calls off.
	relative, playback bool
}

// A seeker moves the cursor that is on show. In a crowded world it moves a spare
// one in the background, and then swaps their contents; otherwise it needs no time.
type seeker struct {
	shown, spare *tape.Cursor
	waiting      []request
	job          *Job
	forPlayback  bool // of the job
	rehearse     Rehearsal
}

// A Rehearsal does, in the background of a seek, whatever would hold up showing its end. It is given
// the step on show and the spare cursor. If show is not nil, it is called with the cursor that has arrived.
type Rehearsal = func(from tape.Pos, spare *tape.Cursor) (show func(*tape.Cursor))

// Rehearse sets what is rehearsed for the cursor, and for the ghost's.
func (s *Session) Rehearse(cursor, ghost Rehearsal) {
	s.seeker.rehearse, s.ghostSeeker.rehearse = cursor, ghost
}

// show forgets all that was asked, and takes a cursor to show.
func (k *seeker) show(c *tape.Cursor) {
	k.job.Cancel()
	k.shown, k.spare, k.waiting = c, nil, nil
}

func (k *seeker) busy() bool { return k.job != nil || len(k.waiting) > 0 }

// ask makes a move, now or later. One that is under way still shows, so that scrubbing is seen.
func (k *seeker) ask(s *Session, r request) {
	if !r.relative {
		k.waiting = nil
	}
	if !k.busy() && !s.isCrowded() {
		r.done(r.move(k.shown))
		return
	}
	k.waiting = append(k.waiting, r)
	s.mail.wake()
}

// stopPlayback keeps the cursor at what the user saw when pausing.
func (k *seeker) stopPlayback() {
	if k.forPlayback {
		k.job.Cancel()
	}
}

// work starts on all the moves that wait, unless it is still making others.
func (k *seeker) work(s *Session) {
	if k.job != nil || len(k.waiting) == 0 {
		return
	}
	requests, spare, from := k.waiting, k.spare, k.shown.Pos()
	if spare == nil {
		spare = k.shown.Recording().Cursor()
	}
	catchUp := requests[0].relative && k.shown.Placed()
	k.waiting, k.spare, k.forPlayback = nil, spare, requests[0].playback
	k.job = start(s.ctx, s, "", func(context.Context, tape.Progress) (show func(*tape.Cursor), err error) {
		if catchUp {
			err = spare.SeekNear(from)
		}
		for i := 0; i < len(requests) && err == nil; i++ {
			err = requests[i].move(spare)
		}
		// The window will ask for these, which are worked out on first use.
		spare.FrameEvents()
		spare.State().Slot(value.None)
		if err == nil && k.rehearse != nil {
			show = k.rehearse(from, spare)
		}
		return show, err
	}, func(show func(*tape.Cursor), err error) {
		k.job, k.forPlayback = nil, false
		if errors.Is(err, context.Canceled) {
			return
		}
		if err == nil {
			k.shown.Swap(spare)
		}
		if show != nil {
			show(k.shown)
		}
		for _, r := range requests {
			r.done(err)
		}
	})
}

// isCrowded goes by the last moment that was shown, also while there is none.
func (s *Session) isCrowded() bool {
	if s.cursor.Placed() {
		s.crowded = len(s.cursor.State().IDs) > crowdedSlots
	}
	return s.crowded
}

// Seeking reports whether the cursor has yet to get to where it was sent. Playback does not count.
func (s *Session) Seeking() bool {
	return len(s.seeker.waiting) > 0 || s.seeker.job != nil && !s.seeker.forPlayback
}

// seek sends the cursor somewhere, wherever it is now.
func (s *Session) seek(m move) {
	s.seeker.ask(s, request{move: m, done: func(err error) {
		s.checkSeek(err)
		s.lens.Refresh()
	}})
}

// showCursor takes a cursor on the current branch, such as one that a job has placed.
func (s *Session) showCursor(c *tape.Cursor) {
	s.cursor = c
	s.seeker.show(c)
}

func near(pos tape.Pos) move { return func(c *tape.Cursor) error { return c.SeekNear(pos) } }

// sameMoment moves to the frame and system at which another recording's cursor now stands.
func sameMoment(like *tape.Cursor) move {
	frame, system, endsFrame := like.Frame(), like.Step().System, like.EndsFrame()
	return func(c *tape.Cursor) error {
		if !endsFrame && c.SeekSystem(frame, system) == nil {
			return nil
		}
		return c.SeekNear(tape.EndOf(frame))
	}
}
