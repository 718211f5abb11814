package tape

import (
	"cmp"
	"errors"
	"sync/atomic"
	"time"
)

const (
	// flushAfter is the longest that a finished frame waits to reach the sink.
	// It bounds both what a crash loses and how far a follower lags.
	flushAfter = 200 * time.Millisecond
	// batchesInFlight bounds memory: a game that outruns the encoder waits for it.
	batchesInFlight = 4
	stepsInBatch    = 256
)

// A Pipeline is a Builder whose steps are encoded on another goroutine. Its
// methods are for one goroutine, which must end with Close.
type Pipeline struct {
	*Builder
	current *batch
	work    chan *batch
	spare   chan *batch
	failure atomic.Pointer[error]
	closed  bool
}

// A batch is the unit of hand-over, so that a frame costs one wake-up rather than one for each system.
type batch struct {
	steps     []*Step
	used      int
	endsFrame bool
	first     []func()
	then      func(*Writer) error
	done      chan struct{}
}

// NewPipeline starts the encoder.
func NewPipeline(sink Sink, meta Meta) *Pipeline {
	p := &Pipeline{
		Builder: NewBuilder(), current: new(batch),
		work: make(chan *batch, batchesInFlight), spare: make(chan *batch, batchesInFlight),
	}
	for range batchesInFlight - 1 {
		p.spare <- new(batch)
	}
	go p.encode(NewWriter(sink, meta))
	return p
}

// Err returns the first failure of the builder or the encoder. The encoder's show up a little late.
func (p *Pipeline) Err() error { return cmp.Or(p.Builder.Err(), p.encoderErr()) }

func (p *Pipeline) encoderErr() error {
	if err := p.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// Commit ends a step with everything written to the builder since the last.
func (p *Pipeline) Commit(frame int64, system string, nanos int64) {
	if p.Builder.Err() != nil || p.closed {
		return
	}
	if p.current.used == stepsInBatch {
		p.send()
	}
	b := p.current
	if b.used == len(b.steps) {
		b.steps = append(b.steps, new(Step))
	}
	step := b.steps[b.used]
	b.used++
	step.Frame, step.System, step.Nanos = frame, system, nanos
	p.Builder.Commit(step)
}

// Later runs f on the encoder's goroutine, before the next step to be committed is written. It may fill in that step's blobs.
func (p *Pipeline) Later(f func()) { p.current.first = append(p.current.first, f) }

// EndFrame says that the last step committed was its frame's last.
func (p *Pipeline) EndFrame() {
	if !p.closed {
		p.current.endsFrame = true
		p.send()
	}
}

func (p *Pipeline) send() {
	p.work <- p.current
	p.current = <-p.spare
}

var errClosed = errors.New("the recording is closed")

// Do runs f on the encoder's goroutine after every step committed so far, and waits for it.
func (p *Pipeline) Do(f func(*Writer) error) error {
	if p.closed {
		return cmp.Or(p.Err(), errClosed)
	}
	done := make(chan struct{})
	p.current.then, p.current.done = f, done
	p.send()
	<-done
	return p.Err()
}

// Sync waits until every step committed so far has reached the sink.
func (p *Pipeline) Sync() error { return p.Do((*Writer).Flush) }

// Close finishes the file and stops the encoder. It may be called again.
func (p *Pipeline) Close() error {
	if p.closed {
		return p.Err()
	}
	err := p.Do((*Writer).Close)
	p.closed = true
	close(p.work)
	return err
}

func (p *Pipeline) encode(w *Writer) {
	var due <-chan time.Time
	for {
		select {
		case b, more := <-p.work:
			if !more {
				return
			}
			p.attempt(func() error { return b.writeTo(w) })
			if b.done != nil {
				close(b.done)
			}
			*b = batch{steps: b.steps}
			p.spare <- b
			if due == nil && w.runSteps > 0 {
				due = time.After(flushAfter)
			}
		case <-due:
			due = nil
			p.attempt(w.Flush)
		}
	}
}

// attempt stops writing at the first error, so that the file ends with at most one broken record.
func (p *Pipeline) attempt(write func() error) {
	if p.encoderErr() != nil {
		return
	}
	if err := write(); err != nil {
		p.failure.Store(&err)
	}
}

func (b *batch) writeTo(w *Writer) error {
	for _, f := range b.first {
		f()
	}
	for _, step := range b.steps[:b.used] {
		if err := w.Write(step); err != nil {
			return err
		}
	}
	if b.endsFrame {
		if err := w.EndFrame(); err != nil {
			return err
		}
	}
	if b.then != nil {
		return b.then(w)
	}
	return nil
}
