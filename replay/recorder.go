package replay

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hitstop-go/hitstop/internal/capture"
	"github.com/hitstop-go/hitstop/internal/clock"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Recorder writes down what each system of a game changes. It copies state
// on the caller's goroutine and encodes on another.
//
// Any goroutine may call it. The Track functions, System, EndFrame and Close
// read the game's state, which no other goroutine may be writing meanwhile.
//
// It never stops the game: after an error it does nothing, and what it had
// recorded stays readable.
type Recorder struct {
	guard
	pipe      *tape.Pipeline
	planner   capture.Planner
	file      io.Closer
	flight    *flight
	onError   func(error)
	onWarning func(string)
	err       error
	stopped   bool

	tracking
	budget   budget
	pictures pictures
	inputs   inputs
	link     *link
	tester   *tester

	events    map[eventKey]*eventPlan
	lastEvent atomic.Uint64
	// unnamed counts the recorder's own events, which take no id from the game's.
	unnamed value.EventID
	lines   map[uintptr]string

	frame        int64
	system       string
	began        time.Time
	marksSystems bool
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
func New(out io.Writer, options Options) *Recorder {
	r := start(tape.ToFile(guardedWriter{cmp.Or(out, io.Discard)}), options)
	if out == nil {
		r.stop(errors.New("the writer is nil"))
	}
	return r
}

func start(sink tape.Sink, options Options) *Recorder {
	meta, err := options.meta()
	r := &Recorder{
		pipe: tape.NewPipeline(sink, meta), onError: options.OnError, onWarning: options.OnWarning,
		tracking: newTracking(options, meta), budget: newBudget(options, meta), pictures: newPictures(options),
		events: map[eventKey]*eventPlan{}, lines: map[uintptr]string{},
	}
	r.planner = capture.Planner{
		Builder: r.pipe.Builder, ID: reflect.TypeFor[ID](), EventID: reflect.TypeFor[EventID](), Sparse: reflect.TypeFor[Shape](),
		Owner: r.owner, Pruning: capture.NewPruning(options.Omit, options.Keep, meta.Roles),
	}
	r.planner.StartLook()
	r.stop(err)
	return r
}

// stop is fail for a caller that has not entered.
func (r *Recorder) stop(err error) {
	if r.enter() {
		defer r.leave()
		r.fail(err)
	}
}

// Err returns the error that stopped the recorder, if any has.
func (r *Recorder) Err() error {
	if r == nil {
		return nil
	}
	if !r.lock() {
		return errStuck
	}
	defer r.leave()
	if r.pipe == nil {
		r.fail(errZero)
	} else {
		r.fail(r.pipe.Err())
	}
	return r.err
}

// System says that the named system is about to run. What changes from here
// to the next call of System or EndFrame is that system's doing. Marking
// systems is optional, but it is what lets the debugger say who moved a body,
// and go to this line of the code.
func (r *Recorder) System(name string) {
	if r != nil {
		r.startSystem(name, caller())
	}
}

func (r *Recorder) startSystem(name string, from uintptr) {
	if !r.enterFrame() {
		return
	}
	defer r.leave()
	arrived := clock.Now()
	r.endStep(arrived)
	if name != "" {
		r.marksSystems = true
		emitUnnamed(r, sourceEventType, sourceEvent{r.line(from)})
	}
	r.system, r.began = name, clock.Now()
	r.budget.spent += r.began.Sub(arrived)
}

// EndFrame says that the frame is over. The first frame is 1; frame 0 is the
// state at the first call of System, or else as it was when tracked.
func (r *Recorder) EndFrame() {
	if r.enter() {
		defer r.leave()
		r.endFrame()
	}
}

func (r *Recorder) endFrame() {
	r.leaveFrameZero()
	unannounced := r.awaitFrame()
	arrived := clock.Now()
	r.inputs.releaseUnread(r.frame)
	r.system = cmp.Or(r.system, tape.StepFrame)
	r.endStep(arrived)
	r.budget.spent += clock.Since(arrived)
	r.budget.waitFor(r.pipe.EndFrame)
	r.fail(r.pipe.Err())
	r.saveForTester()
	r.frame++
	r.scheduleAudit()
	r.judgeCost()
	r.reportFrame(unannounced)
}

func (r *Recorder) leaveFrameZero() {
	if r.frame == 0 {
		r.pipe.Commit(0, tape.StepStart, 0)
		r.frame = 1
	}
}

func (r *Recorder) endStep(now time.Time) {
	var nanos int64
	if !r.began.IsZero() {
		nanos = max(int64(now.Sub(r.began)), 1)
	}
	r.writeInputs()
	r.look()
	if !r.stopped && (r.system != "" || r.pipe.HasWrites() || r.pipe.HasEvents()) {
		r.emitPicture()
		r.pipe.Commit(r.frame, cmp.Or(r.system, tape.StepOutside), nanos)
	}
	r.system, r.began = "", time.Time{}
}

// Close records the unfinished frame, if any, and finishes the file. Deferred,
// it keeps what a panicking system had done. It returns Err, and may be called again.
func (r *Recorder) Close() error {
	if r.enter() {
		r.finishSteps()
		r.warnOfUnusedOptions()
		r.stopped = true
		r.leave()
	}
	if r == nil || r.pipe == nil || !r.lock() {
		return r.Err()
	}
	defer r.leave()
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
	} else if r.system != "" || r.pipe.HasEvents() || r.inputs.controlsChanged {
		r.endStep(clock.Now())
	}
}

// warnOfUnusedOptions comes last, since a type behind an interface may first be met at any time.
func (r *Recorder) warnOfUnusedOptions() {
	untracked := slices.DeleteFunc(slices.Clone(r.static), func(name string) bool { return len(r.trackersOf(name)) > 0 })
	if unused := append(r.planner.Pruning.Unused(), untracked...); len(unused) > 0 {
		r.warn("Options.Omit, Keep or Static names what was never recorded: %s", strings.Join(unused, ", "))
	}
}
