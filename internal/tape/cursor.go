package tape

import (
	"errors"
	"fmt"
	"iter"

	"github.com/hitstop-go/hitstop/internal/value"
)

// A Cursor holds the state at one step of a recording. It starts before the
// first step. It keeps one chunk in memory, within which going back costs the
// same as going forward. A cursor is for one goroutine.
//
// What its methods return is valid until it moves, and must not be changed.
type Cursor struct {
	recording *Recording
	log       chunkLog
	loaded    bool
	placed    bool
	pos       Pos
	frame     int64
	err       error
}

// Cursor returns a new cursor.
func (r *Recording) Cursor() *Cursor {
	c := &Cursor{recording: r}
	c.log.src, c.log.trends, c.log.names = r.src, trends{}, map[string]string{}
	c.log.state.reset()
	return c
}

// Swap makes each of two cursors stand where the other did, in no time. It counts as a move of both.
func (c *Cursor) Swap(other *Cursor) { *c, *other = *other, *c }

// Recording returns what the cursor reads.
func (c *Cursor) Recording() *Recording { return c.recording }

// Err returns the failure that made Next or Prev return false, or the events
// come out empty. The next move clears it.
func (c *Cursor) Err() error { return c.err }

// Placed reports whether the cursor is on a step.
func (c *Cursor) Placed() bool { return c.loaded }

// Pos returns the position of the current step.
func (c *Cursor) Pos() Pos { return c.pos }

// Frame returns the current frame. It is later than Pos's after a seek to a frame in which nothing happened.
func (c *Cursor) Frame() int64 { return c.frame }

// State returns the game just after the current step.
func (c *Cursor) State() *State { return &c.log.state }

// Step returns the current step, or an empty one if the cursor is not placed.
func (c *Cursor) Step() *Step {
	if !c.loaded {
		return new(Step)
	}
	return &c.log.steps[c.log.at].Step
}

// Before calls look with the state as it was before the current step.
func (c *Cursor) Before(look func(*State)) {
	step := c.Step()
	step.undo(&c.log.state)
	defer step.redo(&c.log.state)
	look(&c.log.state)
}

// A LostError reports a seek to a frame that the file has lost.
type LostError struct{ Range }

func (e *LostError) Error() string { return fmt.Sprintf("damage to the file lost %v", e.Range) }

// Seek moves to the last step at or before pos, or to the first step of all.
// It fails for a frame outside the recording, or lost from it.
func (c *Cursor) Seek(pos Pos) error {
	err := c.seekExactly(pos)
	if was, frame := c.pos, c.frame; err != nil && c.placed && !c.loaded {
		// Finding damage on the way has dropped the state; a failed seek should leave the cursor where it was.
		if c.SeekNear(was) == nil && c.pos == was {
			c.frame = frame
		}
		c.err = err
	}
	return err
}

func (c *Cursor) seekExactly(pos Pos) error {
	return c.attempt(func() error {
		for _, lost := range c.recording.Missing() {
			if lost.Has(pos.Frame) {
				return &LostError{lost}
			}
		}
		if frames, ok := c.recording.Frames(); ok && !frames.Has(pos.Frame) {
			return fmt.Errorf("there is no frame %d: the recording has %v", pos.Frame, frames)
		}
		if err := c.seek(pos); err != nil {
			return err
		}
		c.arrive()
		c.frame = pos.Frame
		return nil
	})
}

// SeekNear is Seek for scrubbing: from a frame that is not there it goes to
// the last step before it, or to the first step of all.
func (c *Cursor) SeekNear(pos Pos) error {
	return c.attempt(func() error {
		err := c.seek(pos)
		if err == nil {
			c.arrive()
		}
		return err
	})
}

// Next moves one step on. It returns false at the end, where it may be tried
// again once the recording has grown.
func (c *Cursor) Next() bool { return c.move(c.next, 1) }

// Prev moves one step back. It returns false at the start.
func (c *Cursor) Prev() bool { return c.placed && c.move(c.prev, -1) }

func (c *Cursor) move(step func() (bool, error), direction int) (moved bool) {
	err := c.attempt(func() error {
		drift, err := c.recover()
		moved = drift == direction
		if err == nil && !moved {
			moved, err = step()
		}
		if err == nil && (moved || drift != 0) {
			c.arrive()
		}
		return err
	})
	if errors.Is(err, ErrEmpty) {
		c.err = nil
	}
	return moved && err == nil
}

// recover gets back to the cursor's step after its chunk was dropped. If that
// step is lost, drift is 1 for having gone to a later one, or -1 for an earlier.
func (c *Cursor) recover() (drift int, err error) {
	if c.loaded {
		return 0, nil
	}
	if !c.placed {
		return 1, c.seek(Pos{Frame: -MaxFrame - 1})
	}
	if err := c.seek(c.pos); err != nil {
		return 0, err
	}
	return c.Step().Compare(c.pos), nil
}

func (c *Cursor) arrive() {
	c.placed, c.pos = true, c.Step().Pos
	c.frame = c.pos.Frame
}

// attempt runs op, and again each time that it trips over a bad record, once the recording has dropped that record.
func (c *Cursor) attempt(op func() error) error {
	const mostRejections = 1000
	for rejections := 0; ; rejections++ {
		if c.loaded {
			view := c.recording.chunkNumber(c.log.chunk.number)
			c.loaded = view.generation == c.log.chunk.generation
			c.log.chunk, c.log.layouts = view, view.layouts
		}
		c.err = op()
		if c.err == nil {
			return nil
		}
		var bad *badRecord
		if !errors.As(c.err, &bad) {
			return c.err
		}
		c.loaded = false
		c.log.state.reset()
		if rejections == mostRejections {
			return c.err
		}
		c.err = c.recording.reject(bad)
		if c.err != nil {
			return c.err
		}
	}
}

// enter loads a chunk and stands on its first step.
func (c *Cursor) enter(view chunkView, haveState bool) error {
	c.loaded = false
	if view.number >= view.count {
		return ErrEmpty
	}
	if err := c.log.load(view, haveState); err != nil {
		return err
	}
	if c.log.floor > 0 {
		if more, err := c.log.has(1); err != nil {
			return err
		} else if !more {
			return &badRecord{view.offset, errMalformed}
		}
		if err := c.log.forward(); err != nil {
			return err
		}
	}
	c.loaded = true
	return nil
}

func (c *Cursor) seek(pos Pos) error {
	g, view := &c.log, c.recording.chunkHolding(pos.Frame)
	if pos.Frame == view.From && pos.Step < 0 && view.number > 0 && !view.afterGap {
		view = c.recording.chunkNumber(view.number - 1)
	}
	if !c.loaded || view.number != g.chunk.number || view.generation != g.chunk.generation {
		if err := c.enter(view, false); err != nil {
			return err
		}
	}
	for g.at > g.floor && pos.Before(g.steps[g.at].Pos) {
		g.backward()
	}
	for {
		more, err := g.has(g.at + 1)
		if err != nil || !more || pos.Before(g.steps[g.at+1].Pos) {
			return err
		}
		if err := g.forward(); err != nil {
			return err
		}
	}
}

func (c *Cursor) next() (bool, error) {
	g := &c.log
	more, err := g.has(g.at + 1)
	switch {
	case err != nil:
		return false, err
	case more:
		return true, g.forward()
	case g.chunk.number+1 >= g.chunk.count:
		return false, nil
	}
	view := c.recording.chunkNumber(g.chunk.number + 1)
	if view.generation != g.chunk.generation {
		return c.seekAfter()
	}
	return true, c.enter(view, !view.afterGap)
}

// seekAfter is next for when another cursor has just had the chunks listed anew.
func (c *Cursor) seekAfter() (bool, error) {
	if err := c.seek(c.pos); err != nil || c.pos.Before(c.Step().Pos) {
		return true, err
	}
	return c.next()
}

func (c *Cursor) prev() (bool, error) {
	g := &c.log
	if g.at > g.floor {
		g.backward()
		return true, nil
	}
	if g.chunk.number == 0 {
		return false, nil
	}
	return true, c.seek(EndOf(g.chunk.From - 1))
}

// stay runs op without moving, and reports whether that could be done.
func (c *Cursor) stay(op func() error) bool {
	if !c.placed || c.frame != c.pos.Frame {
		return false
	}
	return nil == c.attempt(func() error {
		if _, err := c.recover(); err != nil {
			return err
		}
		if c.Step().Pos != c.pos {
			lost := &LostError{Range{c.pos.Frame, c.pos.Frame}}
			c.arrive()
			return lost
		}
		return op()
	})
}

// FrameEvents returns the frame's events up to and including the current step's.
func (c *Cursor) FrameEvents() EventList {
	if c.pos.Step < 0 || !c.stay(c.log.decodeEvents) {
		return EventList{}
	}
	return EventList{events: &c.log.frame.Events, to: c.log.steps[c.log.at].eventsEnd}
}

// Events returns the current step's events.
func (c *Cursor) Events() EventList { return c.EventsOf(c.pos.Step) }

// EventsOf returns the events of one of the frame's steps, up to the current one.
func (c *Cursor) EventsOf(step int) EventList {
	list := c.FrameEvents()
	if list.Len() == 0 || step < 0 || step > c.pos.Step {
		return EventList{}
	}
	steps := c.log.steps[c.log.frameStart:]
	list.to = steps[step].eventsEnd
	if step > 0 {
		list.from = steps[step-1].eventsEnd
	}
	return list
}

// A StepHead is what is known of a step without decoding it.
type StepHead struct {
	System string
	Nanos  int64
}

// FrameSteps lists all the steps of the current frame, later ones too, indexed by Pos.Step.
func (c *Cursor) FrameSteps() (heads []StepHead) {
	g := &c.log
	c.stay(func() error {
		heads = nil
		for i := g.firstInFrame(); ; i++ {
			if more, err := g.has(i); err != nil || !more || g.steps[i].Frame != c.pos.Frame {
				return err
			}
			heads = append(heads, StepHead{g.steps[i].System, g.steps[i].Nanos})
		}
	})
	return heads
}

// EndsFrame reports whether the current step is known to be its frame's last.
func (c *Cursor) EndsFrame() bool {
	g, ends := &c.log, c.frame != c.pos.Frame
	c.stay(func() error {
		more, err := g.has(g.at + 1)
		switch {
		case more:
			ends = g.steps[g.at+1].Frame != c.pos.Frame
		case g.chunk.open && g.chunk.number+1 < g.chunk.count:
			ends = !c.recording.chunkNumber(g.chunk.number + 1).afterGap
		default:
			ends = !g.chunk.open
		}
		return err
	})
	return ends
}

// Get follows a path such as "Transform.position" in one entity, or in value.World for a resource.
func (c *Cursor) Get(id value.ID, path string) value.Value {
	slot, ok := c.log.state.Slot(id)
	if !ok {
		return value.Value{}
	}
	return c.log.state.Get(slot, path)
}

// FrameSoFar yields the frame's steps up to and including the current one, to see which slots each touched.
func (c *Cursor) FrameSoFar() iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		if !c.loaded {
			return
		}
		for i := c.log.firstInFrame(); i <= c.log.at; i++ {
			if !yield(&c.log.steps[i].Step) {
				return
			}
		}
	}
}
