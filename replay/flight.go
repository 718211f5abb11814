package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"runtime/debug"
	"time"

	"github.com/hitstop-go/hitstop/internal/clock"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// flightMemory bounds a flight recorder's encoded frames.
const flightMemory = 256 << 20

type flight struct {
	ring   *tape.Ring
	frames int64
}

// NewFlight returns a flight recorder, which writes nothing until asked. It
// keeps the last stretch of game time in memory, or as much of it as fits in 256 MiB.
// Beside that, ids that are strings cost their text once each, for the life of the process.
func NewFlight(keep time.Duration, options Options) *Recorder {
	frames := max(int64(math.Ceil(keep.Seconds()*tape.Meta{TickRate: options.TickRate}.Rate())), 1)
	f := &flight{tape.NewRing(frames, flightMemory), frames}
	r := start(f.ring, options)
	r.flight = f
	return r
}

// Save writes what a flight recorder holds to a file, and goes on recording.
func (r *Recorder) Save(path string) error {
	if r == nil {
		return nil
	}
	if r.pipe == nil {
		return r.Err()
	}
	if r.flight == nil {
		return errors.New("replay: only a flight recorder can Save; this one already writes its own file")
	}
	if !r.lock() {
		return errStuck
	}
	if !r.stopped && r.frame == 0 {
		r.leaveFrameZero()
	}
	var snapshot func(io.Writer) error
	err := r.pipe.Do(func(w *tape.Writer) error {
		defer func() { snapshot = r.flight.ring.Snapshot() }()
		return w.Flush()
	})
	if snapshot == nil {
		// The encoder has stopped, so the ring is still.
		snapshot = r.flight.ring.Snapshot()
	}
	r.leave()
	if saveErr := r.flight.save(path, snapshot); saveErr != nil {
		return fmt.Errorf("replay: %w", errors.Join(saveErr, err))
	}
	return nil
}

func (f *flight) save(path string, snapshot func(io.Writer) error) error {
	spool := tape.NewSpool()
	err := snapshot(spool)
	if frames, _ := spool.Recording().Frames(); err == nil {
		frames.From = frames.To - f.frames + 1
		if frames.From == 1 {
			frames.From = 0
		}
		err = outfile.Write(path, func(out io.Writer) error {
			return tape.Copy(context.Background(), out, spool.Recording(), frames, nil)
		})
	}
	return errors.Join(err, spool.Close())
}

// endStepAfterPanic keeps the step even if the game's own listings panic too, as they may when its state is broken.
func (r *Recorder) endStepAfterPanic() {
	if !r.enter() {
		return
	}
	defer r.leave()
	system := cmp.Or(r.system, tape.StepFrame)
	r.system = system
	r.endStep(clock.Now())
	if r.stopped {
		r.pipe.Commit(r.frame, system, 0)
	}
}

// SaveOnPanic is to be deferred in the function that runs the systems. It records
// a panic as an event of the running system, saves the flight recorder to path,
// and lets the panic go on. Any other recorder is closed instead.
func (r *Recorder) SaveOnPanic(path string) {
	if r == nil {
		return
	}
	cause := recover()
	if cause == nil {
		return
	}
	defer panic(cause)
	Emit(r, roles.PanicEvent, 0, roles.PanicFields{Message: fmt.Sprint(cause), Stack: string(debug.Stack())})
	r.endStepAfterPanic()
	if r.flight == nil {
		_ = r.Close() // any error has gone to OnError
	} else if err := r.Save(path); err != nil {
		log.Print(err)
	} else {
		log.Printf("replay: the frames before the panic are in %s", path)
	}
}
