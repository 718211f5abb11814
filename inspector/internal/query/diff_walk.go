package query

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A side is one of two recordings that are walked in step.
type side struct {
	name   string
	cursor *tape.Cursor
	lens   *roles.Lens
	// ahead is set while the cursor stands on a step that has not been taken. Only by
	// moving there can one learn its frame, and going back might decode a chunk again.
	ahead bool
	taken tape.Pos
	// steps names the frame's steps that are still to be taken.
	steps []string
	// events are those of the steps taken since the last comparison.
	events []tape.EventList
	err    error
}

// peek moves onto the next step, without taking it.
func (s *side) peek() {
	if !s.ahead && s.err == nil {
		s.ahead, s.err = s.cursor.Next(), s.cursor.Err()
	}
}

// look calls f with the state after the steps taken.
func (s *side) look(f func(*tape.State)) {
	if s.ahead {
		s.cursor.Before(f)
		return
	}
	f(s.cursor.State())
}

func (s *side) isAt(frame int64) bool { return s.ahead && s.cursor.Pos().Frame == frame }

// has reports whether the recording knows what happened in a frame, if only that nothing did.
func (s *side) has(frame int64) bool {
	r := s.cursor.Recording()
	frames, _ := r.Frames()
	beforeKey := s.ahead && s.cursor.Pos().Step < 0 && frame < s.cursor.Pos().Frame
	return frames.Has(frame) && !beforeKey && !slices.ContainsFunc(r.Missing(), func(lost tape.Range) bool { return lost.Has(frame) })
}

// list notes the names of the frame's steps.
func (s *side) list(frame int64) {
	s.steps = nil
	if !s.isAt(frame) {
		return
	}
	if s.cursor.Pos().Step < 0 {
		s.steps = append(s.steps, s.cursor.Step().System)
	}
	for _, head := range s.cursor.FrameSteps() {
		s.steps = append(s.steps, strings.ToLower(head.System))
	}
}

// run counts the next steps that have this name. A trace may take several to tell what one system did.
func (s *side) run(name string) (n int) {
	for n < len(s.steps) && s.steps[n] == name {
		n++
	}
	return n
}

func (s *side) startsFresh() bool {
	return len(s.steps) > 0 && (s.steps[0] == tape.StepStart || s.steps[0] == tape.StepResync)
}

func (s *side) marksNoSystems() bool {
	return slices.Contains(s.steps, tape.StepFrame) && !slices.ContainsFunc(s.steps, tape.IsSystem)
}

// A differ walks two recordings and compares what each stretch of steps wrote.
type differ struct {
	comparer
	commonOnly bool
	// stale is set when the states must be compared whole, since they were not followed up to here.
	stale    bool
	compared int64
	found    *Difference
	// lacking is the first frame that only one side has.
	lacking *Difference
	setup   string
}

func newDiffer(a, b *tape.Recording, options DiffOptions) *differ {
	return &differ{
		comparer: newComparer(options,
			&side{name: "A", cursor: a.Cursor(), lens: roles.NewLens(a)},
			&side{name: "B", cursor: b.Cursor(), lens: roles.NewLens(b)}),
		commonOnly: options.CommonFramesOnly,
		stale:      true,
	}
}

func (d *differ) err() error {
	for _, s := range d.sides {
		if s.err != nil {
			return fmt.Errorf("recording %s: %w", s.name, s.err)
		}
	}
	return nil
}

// nextFrame returns the next frame in which either side has a step, unless one has ended.
func (d *differ) nextFrame() (frame int64, more bool) {
	frame = math.MaxInt64
	for _, s := range d.sides {
		s.peek()
		if s.ahead {
			frame = min(frame, s.cursor.Pos().Frame)
		}
	}
	for i, s := range d.sides {
		if !s.ahead && d.sides[1-i].ahead {
			d.noteLack(s, frame, "ends sooner")
		}
	}
	return frame, d.sides[0].ahead && d.sides[1].ahead
}

func (d *differ) frame(frame int64) {
	a, b := d.sides[0], d.sides[1]
	a.list(frame)
	b.list(frame)
	if !a.has(frame) || !b.has(frame) {
		d.skip(frame)
		return
	}
	d.compared++
	if a.startsFresh() || b.startsFresh() {
		d.freshSteps(frame)
	}
	whole := a.marksNoSystems() != b.marksNoSystems()
	for d.found == nil && len(a.steps)+len(b.steps) > 0 {
		counts := [2]int{len(a.steps), len(b.steps)}
		if !whole {
			counts = align(a, b)
		}
		if d.cutShort(frame, counts) {
			return
		}
		d.compare(frame, counts, true)
	}
}

// skip passes over a frame that only one side has.
func (d *differ) skip(frame int64) {
	d.stale = true
	for i, s := range d.sides {
		if s.has(frame) {
			continue
		}
		frames, _ := s.cursor.Recording().Frames()
		if frame >= frames.From {
			d.noteLack(s, frame, "has lost frames")
			continue
		}
		d.noteLack(s, frame, "starts later")
		other := d.sides[1-i]
		other.ahead, other.err = false, other.cursor.SeekNear(tape.EndOf(frames.From-1))
		other.taken = other.cursor.Pos()
	}
	for _, s := range d.sides {
		for s.isAt(frame) {
			s.ahead, s.taken = false, s.cursor.Pos()
			s.peek()
		}
	}
}

// cutShort reports whether one side stops in mid-frame, as after a crash, where the other goes on.
func (d *differ) cutShort(frame int64, counts [2]int) bool {
	for i, s := range d.sides {
		if counts[i] == 0 && len(s.steps) == 0 && !s.ahead && !s.cursor.EndsFrame() {
			d.noteLack(s, frame, "ends sooner")
			d.skip(frame)
			return true
		}
	}
	return false
}

// freshSteps compares a world that one side or both state anew.
func (d *differ) freshSteps(frame int64) {
	var counts [2]int
	for i, s := range d.sides {
		other := d.sides[1-i]
		if s.startsFresh() {
			counts[i] = 1
		} else if len(other.steps) == 1 {
			// With no steps after it, the other's state is that at the frame's end.
			counts[i] = len(s.steps)
		}
	}
	d.stale = true
	d.compare(frame, counts, d.sides[0].startsFresh() && d.sides[1].startsFresh())
}

// align says how many steps each side must take to reach the next point that both share.
func align(a, b *side) [2]int {
	switch {
	case len(a.steps) == 0:
		return [2]int{0, b.run(b.steps[0])}
	case len(b.steps) == 0:
		return [2]int{a.run(a.steps[0]), 0}
	}
	nextA, nextB := a.steps[0], b.steps[0]
	switch {
	case nextA == nextB:
		return [2]int{a.run(nextA), b.run(nextB)}
	case nextA == tape.StepEdit || isExtra(nextA, a.steps, b.steps):
		return [2]int{a.run(nextA), 0}
	case nextB == tape.StepEdit || isExtra(nextB, b.steps, a.steps):
		return [2]int{0, b.run(nextB)}
	}
	return reordered(a.steps, b.steps)
}

// isExtra reports whether a step comes more often on its own side than on the other.
func isExtra(name string, own, other []string) bool {
	count := func(steps []string) (n int) {
		for _, step := range steps {
			if step == name {
				n++
			}
		}
		return n
	}
	return count(own) > count(other)
}

// reordered finds the shortest stretch in which both sides run the same systems, in whatever order.
func reordered(a, b []string) [2]int {
	balance := map[string]int{}
	add := func(name string, n int) {
		balance[name] += n
		if balance[name] == 0 {
			delete(balance, name)
		}
	}
	for i := range min(len(a), len(b)) {
		add(a[i], 1)
		add(b[i], -1)
		if len(balance) == 0 {
			return [2]int{i + 1, i + 1}
		}
	}
	return [2]int{len(a), len(b)}
}

// compare takes some steps on each side, and compares what they wrote.
func (d *differ) compare(frame int64, counts [2]int, withEvents bool) {
	for i, s := range d.sides {
		if !d.take(s, frame, counts[i]) {
			d.sides[0].steps, d.sides[1].steps, d.stale = nil, nil, true
			return
		}
	}
	a, b := d.sides[0], d.sides[1]
	a.look(func(stateA *tape.State) {
		b.look(func(stateB *tape.State) {
			d.states = [2]*tape.State{stateA, stateB}
			if d.stale || d.setupWritten {
				d.setup = d.setupNote()
			}
			d.found = d.stateDifference(d.stale)
			if d.found == nil && withEvents {
				d.found = d.eventDifference(counts[0] > 1 && counts[1] > 1)
			}
		})
	})
	if d.found != nil {
		d.place(frame, counts)
	}
	d.stale = false
	d.forget()
}

// take applies n steps. It fails if the file turns out to be damaged there.
func (d *differ) take(s *side, frame int64, n int) bool {
	s.events = s.events[:0]
	for range n {
		s.peek()
		if !s.isAt(frame) {
			return false
		}
		s.ahead, s.taken, s.steps = false, s.cursor.Pos(), s.steps[1:]
		s.events = append(s.events, s.cursor.Events())
		s.err = s.cursor.Err()
		if s.err != nil {
			return false
		}
		if !d.stale {
			d.note(s.cursor.Step(), s.cursor.State())
		}
	}
	return true
}
