package replay

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"math/bits"
	"os"
	"reflect"
	"time"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/capture"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Recorder writes down what each system of a game changes. It copies state
// on the caller's goroutine and encodes on another. Use it from one goroutine,
// the one that runs the game.
//
// It never stops the game: after an error it does nothing, and what it had
// recorded stays readable.
type Recorder struct {
	pipe    *tape.Pipeline
	planner capture.Planner
	file    io.Closer
	flight  *flight
	onError func(error)
	err     error
	stopped bool

	sources     []func()
	trackers    []*tracker
	unlisted    []unlisted
	seen, alive tape.Bits
	events      map[eventKey]*eventPlan
	lastEvent   EventID

	frame  int64
	system string
	began  time.Time
}

// Create records into a new file at path, replacing any that is there. The
// file can be followed while it grows, and a crash loses about a fifth of a
// second. On an error the recorder is nil, which is safe to use.
func Create(path string, options Options) (*Recorder, error) {
	if _, err := options.meta(); err != nil {
		return nil, fmt.Errorf("replay: %w", err)
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("replay: %w", err)
	}
	r := New(file, options)
	r.file = file
	return r, nil
}

// New records to out, which it writes from another goroutine and does not close.
func New(out io.Writer, options Options) *Recorder { return start(tape.ToFile(out), options) }

func start(sink tape.Sink, options Options) *Recorder {
	meta, err := options.meta()
	r := &Recorder{pipe: tape.NewPipeline(sink, meta), onError: options.OnError, events: map[eventKey]*eventPlan{}}
	r.planner = capture.Planner{
		Builder: r.pipe.Builder, ID: reflect.TypeFor[ID](), EventID: reflect.TypeFor[EventID](),
		Owners: map[reflect.Type]func(unsafe.Pointer) (value.ID, bool){},
	}
	r.fail(err)
	return r
}

func (r *Recorder) off() bool { return r == nil || r.stopped }

func (r *Recorder) fail(err error) {
	if err == nil || r.err != nil {
		return
	}
	r.stopped, r.err = true, fmt.Errorf("replay: recording stopped in frame %d: %w", r.frame, err)
	if r.onError != nil {
		r.onError(r.err)
	} else {
		log.Print(r.err)
	}
}

// Err returns the error that stopped the recorder, if any has.
func (r *Recorder) Err() error {
	if r == nil {
		return nil
	}
	r.fail(r.pipe.Err())
	return r.err
}

// System says that the named system is about to run. What changes from here
// to the next call of System or EndFrame is that system's doing. Marking
// systems is optional, but it is what lets the debugger say who moved a body.
func (r *Recorder) System(name string) {
	if !r.off() {
		r.startSystem(name)
	}
}

func (r *Recorder) startSystem(name string) {
	if r.frame == 0 {
		r.look()
		r.leaveFrameZero()
	} else {
		r.endStep()
	}
	r.system, r.began = name, time.Now()
}

// EndFrame says that the frame is over. The first frame is 1; frame 0 is the
// state at the first call of System, or else as it was when tracked.
func (r *Recorder) EndFrame() {
	if !r.off() {
		r.endFrame()
	}
}

func (r *Recorder) endFrame() {
	r.leaveFrameZero()
	r.system = cmp.Or(r.system, tape.StepFrame)
	r.endStep()
	r.pipe.EndFrame()
	r.fail(r.pipe.Err())
	r.frame++
}

func (r *Recorder) leaveFrameZero() {
	if r.frame == 0 {
		r.pipe.Commit(0, tape.StepStart, 0)
		r.frame = 1
	}
}

func (r *Recorder) endStep() {
	var nanos int64
	if !r.began.IsZero() {
		nanos = max(int64(time.Since(r.began)), 1)
	}
	r.look()
	if !r.stopped && (r.system != "" || r.pipe.HasWrites() || r.pipe.HasEvents()) {
		r.pipe.Commit(r.frame, cmp.Or(r.system, tape.StepOutside), nanos)
	}
	r.system, r.began = "", time.Time{}
}

// look copies every tracked component, and ends the life of entities that have none left.
func (r *Recorder) look() {
	clear(r.seen)
	for _, source := range r.sources {
		source()
	}
	r.removeUnlisted()
	for i, word := range r.alive {
		for gone := word &^ r.seen.Word(i); gone != 0; gone &= gone - 1 {
			r.pipe.Destroy(tape.Slot(i<<6 + bits.TrailingZeros64(gone)))
		}
	}
	r.seen, r.alive = r.alive, r.seen
}

// Close records the unfinished frame, if any, and finishes the file. Deferred,
// it keeps what a panicking system had done. It returns Err, and may be called again.
func (r *Recorder) Close() error {
	if r == nil {
		return nil
	}
	if !r.stopped {
		r.finishSteps()
	}
	r.stopped = true
	r.fail(r.pipe.Close())
	if r.file != nil {
		r.fail(r.file.Close())
		r.file = nil
	}
	return r.err
}

func (r *Recorder) finishSteps() {
	if r.frame == 0 {
		r.look()
		r.leaveFrameZero()
		r.pipe.EndFrame()
	} else if r.system != "" || r.pipe.HasEvents() {
		r.endStep()
	}
}
