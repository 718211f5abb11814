package replay

import (
	"errors"
	"fmt"
	"io"
	"log"
	"sync"
	"sync/atomic"
	"time"
)

// A guard lets a recorder be called from any goroutine, and even from the game's own listings.
type guard struct {
	mu sync.Mutex
	// listing is set while the holder of mu runs the game's code, which may be waiting for the caller, or be the caller.
	listing atomic.Bool
	// stuck is set once a caller has given up waiting for a listing.
	stuck atomic.Bool
	// notices are calls of the game's own handlers, made once mu is free.
	notices []func()

	// postponed holds events that came during a listing.
	postponedMu  sync.Mutex
	postponed    []func()
	hasPostponed atomic.Bool
}

const (
	// longestListing is how long a listing may run before it is taken to be waiting for the recorder.
	longestListing = 2 * time.Second
	listingPoll    = 50 * time.Microsecond
)

var (
	errZero  = errors.New("this Recorder is a zero value: make one with Create, New or NewFlight, or use a nil pointer")
	errStuck = errors.New("a tracked iterator or id function called the recorder, or waited for a goroutine that did")
)

// lock takes the recorder for a call, which must end with leave. It fails only if the recorder is stuck.
func (r *Recorder) lock() bool {
	for since := (time.Time{}); !r.mu.TryLock(); time.Sleep(listingPoll) {
		switch {
		case !r.listing.Load():
			r.mu.Lock()
			return true
		case since.IsZero():
			since = time.Now()
		case r.stuck.Load() || time.Since(since) > longestListing:
			r.stuck.Store(true)
			return false
		}
	}
	return true
}

// enter is lock for a call that records. It fails if the recorder is nil or has stopped.
func (r *Recorder) enter() bool {
	if r == nil || !r.lock() {
		return false
	}
	if r.pipe == nil {
		r.fail(errZero)
	}
	if r.stopped {
		r.leave()
		return false
	}
	r.emitPostponed()
	return true
}

func (r *Recorder) leave() {
	if r.stuck.Load() {
		r.fail(errStuck)
	}
	notices := r.notices
	r.notices = nil
	r.mu.Unlock()
	for _, notice := range notices {
		notice()
	}
}

func (r *Recorder) postpone(emit func()) {
	r.postponedMu.Lock()
	defer r.postponedMu.Unlock()
	r.postponed = append(r.postponed, emit)
	r.hasPostponed.Store(true)
}

func (r *Recorder) emitPostponed() {
	if !r.hasPostponed.Load() {
		return
	}
	r.postponedMu.Lock()
	waiting := r.postponed
	r.postponed = nil
	r.hasPostponed.Store(false)
	r.postponedMu.Unlock()
	for _, emit := range waiting {
		emit()
	}
}

// call runs the game's own code. A panic there stops the recorder, and not the game.
func (r *Recorder) call(what string, f func()) {
	r.listing.Store(true)
	defer func() {
		r.listing.Store(false)
		if cause := recover(); cause != nil {
			r.fail(fmt.Errorf("reading %s panicked: %v", what, cause))
		}
	}()
	f()
}

func (r *Recorder) fail(err error) {
	if err == nil || r.err != nil {
		return
	}
	err = fmt.Errorf("replay: recording stopped in frame %d: %w", r.frame, err)
	r.stopped, r.err = true, err
	if r.onError != nil {
		r.notices = append(r.notices, func() { r.onError(err) })
	} else {
		log.Print(err)
	}
	if l := r.link; l != nil {
		r.notices = append(r.notices, func() { l.abandon(1) })
	}
}

func (r *Recorder) warn(format string, args ...any) {
	message := "replay: " + fmt.Sprintf(format, args...)
	if r.onWarning != nil {
		r.notices = append(r.notices, func() { r.onWarning(message) })
	} else {
		log.Print(message)
	}
}

// A guardedWriter turns a panic into an error, since nothing could recover it on the encoder's goroutine.
type guardedWriter struct{ io.Writer }

func (w guardedWriter) Write(data []byte) (n int, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the writer, a %T, panicked: %v", w.Writer, cause)
		}
	}()
	return w.Writer.Write(data)
}
