package debugger

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// showEvery is how often a running game's new frames are shown.
const showEvery = 15 * time.Millisecond

// A remote is the linked game that is writing a branch. One rule drives it: the game
// runs while the cursor is tailing that branch, and otherwise it waits.
type remote struct {
	run  target.Playable
	stop context.CancelFunc
	// free is set if it was last told to run by itself.
	free bool
	// orders counts those under way. Each waits for the one before, whose end closes lastOrder.
	orders    int
	lastOrder chan struct{}
	// expected is set while the game ought to be sending frames or answers.
	expected atomic.Bool
	// pausedAt is where the user paused, from which the cursor goes on to the frame at which the game did stop.
	pausedAt *tape.Pos
	// seen holds the bugs that it has been paused for, or played through.
	seen map[checks.Bug]bool
}

// control gives a branch its remote, and watches the game until it or the branch ends.
func (s *Session) control(b *Branch, run target.Playable) {
	ctx, stop := context.WithCancel(b.ctx)
	r := &remote{run: run, stop: stop, lastOrder: make(chan struct{}), seen: map[checks.Bug]bool{}}
	close(r.lastOrder)
	b.remote = r
	s.mail.running.Go(func() {
		s.watch(ctx, r)
		stop()
		err, warnings := errors.Join(run.Err(), run.Close()), run.Warnings()
		s.mail.post(func() {
			if b.ctx.Err() == nil {
				s.gameEnded(b, err, warnings)
			}
		})
	})
}

func (s *Session) watch(ctx context.Context, r *remote) {
	ticker := time.NewTicker(showEvery)
	defer ticker.Stop()
	quiet, shown := silence{limit: s.linked.launcher.AnswerTimeout()}, int64(-1)
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.run.Done():
			return
		case <-ticker.C:
		}
		if frame := r.run.Frame(); frame != shown {
			shown = frame
			if r.run.Sync() != nil {
				return
			}
			s.mail.wake()
		}
		if !r.expected.Load() {
			quiet.since = time.Time{}
		} else if warning := quiet.look(r.run); warning != "" {
			s.linked.Warn(warning)
		}
	}
}

func (s *Session) gameEnded(b *Branch, err error, warnings []string) {
	wasRunning := b.remote != nil
	b.remote, b.watched, b.Warnings = nil, false, warnings
	if s.branch == b && s.mode == Tailing {
		s.mode = Playing // to the end, since a breakpoint may lie in the last frames
	}
	s.Check(b.oddities())
	if stopped, ok := errors.AsType[*target.Stopped](err); ok && stopped.How == target.Quit {
		if wasRunning {
			s.Notice = fmt.Sprintf("The game quit after frame %d. Its run is still here.", stopped.Frame)
		}
	} else {
		s.Check(err)
	}
}

// letGameGo stops controlling the running game, if there is one, and returns it. It is then closed in the background.
func (s *Session) letGameGo() target.Run {
	for _, b := range s.branches {
		if r := b.remote; r != nil {
			b.remote, b.watched = nil, false
			r.stop()
			return r.run
		}
	}
	return nil
}

// order has the game do some work, which holds it, after any that it has been given. Then it calls done, which may be nil.
func (s *Session) order(b *Branch, title string, work func(context.Context, tape.Progress) error, done func(error)) *Job {
	r := b.remote
	before, finished := r.lastOrder, make(chan struct{})
	r.orders, r.lastOrder, r.free = r.orders+1, finished, false
	r.expected.Store(true)
	return start(b.ctx, s, title, func(ctx context.Context, progress tape.Progress) (struct{}, error) {
		defer close(finished)
		<-before
		return struct{}{}, errors.Join(work(ctx, progress), r.run.Sync())
	}, func(_ struct{}, err error) {
		// The game's own end is told once, by gameEnded.
		r.orders--
		if b.remote == r && r.run.Err() == nil {
			s.Check(err)
		}
		if done != nil {
			done(err)
		}
	})
}

// drive makes each linked game run, crawl or wait, as the cursor does.
func (s *Session) drive() {
	for _, b := range s.branches {
		r := b.remote
		if r == nil {
			continue
		}
		s.stopAtNewFinding(b)
		if r.orders > 0 || r.run.Err() != nil {
			continue
		}
		switch tailing := b == s.branch && s.mode == Tailing; {
		case tailing && s.Speed < 1:
			s.crawl(b)
		case tailing && !r.free:
			s.order(b, "", func(context.Context, tape.Progress) error { return r.run.Resume() }, nil)
			r.free = true
		case !tailing && r.free:
			s.order(b, "Pausing the game", func(ctx context.Context, _ tape.Progress) error { return r.run.Pause(ctx) }, nil)
		default:
			r.expected.Store(r.free)
			if at := r.pausedAt; at != nil && b == s.branch && s.mode == Paused && s.cursor.Pos() == *at {
				s.Jump(tape.EndOf(tape.MaxFrame))
			}
			r.pausedAt = nil
		}
	}
}

// crawl plays one frame of slow motion.
func (s *Session) crawl(b *Branch) {
	run, next := b.remote.run, s.after(time.Duration(float64(time.Second)/(b.Recording.Meta().Rate()*s.Speed)))
	s.order(b, "", func(ctx context.Context, _ tape.Progress) error {
		err := run.Advance(ctx)
		select {
		case <-next:
		case <-ctx.Done():
		}
		return err
	}, nil)
}

// advance has the game play one more frame, on the player's input, and then moves the cursor.
func (s *Session) advance(move func()) {
	b := s.branch
	if r := b.remote; r.orders == 0 {
		s.order(b, "Stepping the game", func(ctx context.Context, _ tape.Progress) error { return r.run.Advance(ctx) }, func(err error) {
			if err == nil && s.branch == b && s.mode == Paused {
				move()
			}
		})
	}
}

func (s *Session) stopAtNewFinding(b *Branch) {
	seen := b.remote.seen
	var fresh []checks.Finding
	for _, f := range b.Findings {
		if !seen[f.Bug()] {
			seen[f.Bug()] = true
			fresh = append(fresh, f)
		}
	}
	if len(fresh) > 0 && b == s.branch && s.mode == Tailing && !s.PlayThroughFindings {
		s.ShowFinding(fresh[0])
		s.PausedOn = s.Finding
		s.Notice = fmt.Sprintf("Paused the game on a new finding: %s in frame %d.", fresh[0].Check, fresh[0].Pos.Frame)
	}
}

// Running reports whether a linked game is still writing the branch, and the last frame that it played.
func (b *Branch) Running() (frame int64, running bool) {
	if b == nil || b.remote == nil {
		return 0, false
	}
	return b.remote.run.Frame(), true
}
