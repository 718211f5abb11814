package tape

import (
	"errors"
	"fmt"
)

// Then runs f on the encoder's goroutine after every step committed so far, and does not wait for it.
func (p *Pipeline) Then(f func(*Writer) error) {
	if !p.closed {
		p.current.then = f
		p.send()
	}
}

// A Relay reads a recording as its bytes arrive from a running game, and writes it again. The copy
// has been checked, is not cut into a record a frame, and can be finished whatever becomes of the game.
type Relay struct {
	spool  *Spool
	cursor *Cursor
	copier copier
	frame  int64
	begun  bool
}

// NewRelay returns a relay that must end with Abort.
func NewRelay(sink Sink) *Relay {
	spool := NewSpool()
	return &Relay{spool: spool, cursor: spool.Recording().Cursor(), copier: copier{Pipeline: NewPipeline(sink, Meta{})}}
}

// Write copies every step that b completes.
func (r *Relay) Write(b []byte) (int, error) {
	if _, err := r.spool.Write(b); err != nil {
		return 0, err
	}
	for r.cursor.Next() && r.cursor.Step().Step >= 0 {
		if err := r.copyStep(); err != nil {
			return 0, err
		}
	}
	if damage := r.spool.Recording().Damage(); damage.Any() {
		return 0, fmt.Errorf("its recording is damaged: %v", damage.Problems)
	}
	return len(b), r.cursor.Err()
}

func (r *Relay) copyStep() error {
	if !r.begun {
		meta := r.spool.Recording().Meta()
		r.copier.Then(func(w *Writer) error { w.SetMeta(meta); return nil })
	}
	r.begun, r.frame = true, r.cursor.Step().Frame
	return r.copier.WriteStep(r.cursor)
}

// EndFrame checks that a frame which the game calls finished has arrived.
func (r *Relay) EndFrame(frame int64) error {
	if !r.begun || r.frame < frame {
		return errors.New("its recording does not reach the frame that it ended")
	}
	r.copier.EndFrame()
	return nil
}

// Pipeline returns what the relay writes to.
func (r *Relay) Pipeline() *Pipeline { return r.copier.Pipeline }

// Stop returns the last step's frame.
func (r *Relay) Stop() int64 { return r.frame }

// Abort finishes the copy with the steps so far. The pipeline's Err says whether that worked.
func (r *Relay) Abort() {
	r.copier.EndFrame()
	_ = r.copier.Close()
	_ = r.spool.Close() // it was only a buffer
}
