package debugger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hitstop-go/hitstop/internal/tape"
)

// A Job is work on another goroutine.
type Job struct {
	// Title says what is being done. A job with none is not worth showing.
	Title   string
	Started time.Time

	cancel      context.CancelFunc
	done, total atomic.Int64
}

// Cancel stops the job. Its result is dropped.
func (j *Job) Cancel() {
	if j != nil {
		j.cancel()
	}
}

// Fraction returns how much is done, from 0 to 1.
func (j *Job) Fraction() float64 {
	return min(float64(j.done.Load())/float64(max(j.total.Load(), 1)), 1)
}

// A mailbox carries results back to the session's goroutine.
type mailbox struct {
	wake    func()
	mu      sync.Mutex
	letters []func()
	running sync.WaitGroup
	jobs    []*Job
}

func (m *mailbox) post(letter func()) {
	m.mu.Lock()
	m.letters = append(m.letters, letter)
	m.mu.Unlock()
	m.wake()
}

func (m *mailbox) deliver() {
	m.mu.Lock()
	letters := m.letters
	m.letters = nil
	m.mu.Unlock()
	for _, letter := range letters {
		letter()
	}
}

// Work is what a job does.
type Work[T any] = func(ctx context.Context, progress tape.Progress) (T, error)

// start runs work in the background, and then finish on the session's goroutine, whatever the outcome.
func start[T any](parent context.Context, s *Session, title string, work Work[T], finish func(T, error)) *Job {
	ctx, cancel := context.WithCancel(parent)
	job := &Job{Title: title, Started: time.Now(), cancel: cancel}
	s.mail.jobs = append(s.mail.jobs, job)
	var lastWake time.Time
	progress := func(done, total int64) {
		job.done.Store(done)
		job.total.Store(total)
		if now := time.Now(); title != "" && now.Sub(lastWake) > 100*time.Millisecond {
			lastWake = now
			s.mail.wake()
		}
	}
	s.mail.running.Go(func() {
		result, err := guarded(ctx, work, progress)
		s.mail.post(func() {
			s.mail.jobs = slices.DeleteFunc(s.mail.jobs, func(j *Job) bool { return j == job })
			if ctx.Err() != nil {
				err = context.Canceled
			}
			cancel()
			finish(result, err)
		})
	})
	return job
}

// guarded keeps a fault in one question from taking the window, and the user's recording, with it.
func guarded[T any](ctx context.Context, work Work[T], progress tape.Progress) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work(ctx, progress)
}

// Start runs work about the current branch in the background. If that
// succeeds, done is called on the session's goroutine; if not, the user is told.
func Start[T any](s *Session, title string, work Work[T], done func(T)) *Job {
	ctx := s.ctx
	if s.branch != nil {
		ctx = s.branch.ctx
	}
	return start(ctx, s, title, work, func(result T, err error) {
		if s.Check(err) {
			done(result)
		}
	})
}

// Jobs lists the work under way.
func (s *Session) Jobs() []*Job { return s.mail.jobs }

// A Query is the answer to a question that changes as the user moves about.
// Only the latest question is worked on.
type Query[K comparable, T any] struct {
	// Answer is the latest one, which is to the question For. It stays while the next is worked out.
	Answer T
	For    K
	Err    error

	asked   K
	started bool
	job     *Job
}

// Ask starts on the question unless it is the last one asked, and reports whether Answer is to it.
func (q *Query[K, T]) Ask(s *Session, question K, title string, work Work[T]) bool {
	if !q.started || question != q.asked {
		q.job.Cancel()
		q.asked, q.started = question, true
		var job *Job
		job = start(s.branch.ctx, s, title, work, func(answer T, err error) {
			if q.job == job {
				q.job = nil
				q.Answer, q.For, q.Err = answer, question, err
			}
		})
		q.job = job
	}
	return q.job == nil
}

// Busy reports whether a question is being worked on.
func (q *Query[K, T]) Busy() bool { return q.job != nil }

// Check shows an error to the user, unless the user cancelled, and reports whether there was none.
func (s *Session) Check(err error) bool {
	if err != nil && !errors.Is(err, context.Canceled) {
		s.Failure = err
	}
	return err == nil
}
