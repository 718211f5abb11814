package tapetest

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sort"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Step is what the model expects of one step. State and Events are hashes of exact bits and field types.
type Step struct {
	tape.Pos
	System        string
	Nanos         int64
	State, Events uint64
}

// A Game is every step that was written.
type Game struct{ Steps []Step }

// Frames returns the first and last frame.
func (g *Game) Frames() tape.Range {
	return tape.Range{From: g.Steps[0].Frame, To: g.Steps[len(g.Steps)-1].Frame}
}

// Index returns the last step at or before pos, or -1.
func (g *Game) Index(pos tape.Pos) int {
	return sort.Search(len(g.Steps), func(i int) bool { return pos.Before(g.Steps[i].Pos) }) - 1
}

func mix(h, word uint64) uint64 {
	h = (h + word + 1) * 0x9E3779B97F4A7C15
	return h ^ h>>29
}

func mixText(h uint64, s string) uint64 {
	for i := range len(s) {
		h = mix(h, uint64(s[i]))
	}
	return mix(h, 256)
}

func layoutPrint(l *value.Layout) uint64 {
	h := mixText(0, l.Name)
	for _, leaf := range l.Leaves {
		h = mix(mixText(h, leaf.Path), uint64(leaf.Storage))
	}
	return h
}

func rowPrint(h, layout uint64, row value.Row) uint64 {
	h = mix(mix(h, 0), layout)
	for _, w := range row.Words {
		h = mix(h, uint64(w))
	}
	for _, blob := range row.Blobs {
		h = mixText(h, blob)
	}
	return h
}

// StatePrint hashes a state, whatever slots its entities are in.
func StatePrint(s *tape.State) (sum uint64) {
	for _, id := range s.IDs {
		if id != value.None {
			sum += mix(0, uint64(id))
		}
	}
	for _, t := range s.Tables {
		if t != nil {
			layout := layoutPrint(t.Layout)
			for slot := range t.Present.All() {
				sum += rowPrint(uint64(s.IDs[slot]), layout, t.Row(slot))
			}
		}
	}
	return sum
}

// Observe describes the step that a cursor is on.
func Observe(c *tape.Cursor) Step {
	s := Step{Pos: c.Pos(), System: c.Step().System, Nanos: c.Step().Nanos, State: StatePrint(c.State())}
	for e := range c.Events().All() {
		s.Events = rowPrint(s.Events, layoutPrint(e.Layout), e.Row)
	}
	return s
}

// Walk observes every step of a recording, in order.
func Walk(r *tape.Recording) (steps []Step, err error) {
	c := r.Cursor()
	for c.Next() {
		steps = append(steps, Observe(c))
		if c.Err() != nil {
			break
		}
	}
	return steps, c.Err()
}

// Match checks that every step of a recording is the game's, and that each of
// the game's steps in frames is there unless the recording names it as missing.
// The recording may be trimmed or salvaged, and so have steps that state the world anew.
func (g *Game) Match(r *tape.Recording, frames tape.Range) error {
	steps, err := Walk(r)
	if err != nil {
		return err
	}
	seen, shift := make([]bool, len(g.Steps)), tape.Pos{}
	for _, got := range steps {
		fresh := got.System == tape.StepResync || got.System == tape.StepStart && got.Pos != g.Steps[0].Pos
		if fresh || got.System == tape.StepFrame {
			if i := g.Index(tape.Pos{Frame: got.Frame, Step: -1}); i < 0 || got.State != g.Steps[i].State {
				return fmt.Errorf("the %s step at %v has a wrong state", got.System, got.Pos)
			}
			shift = tape.Pos{Frame: got.Frame, Step: got.Step + 1}
			continue
		}
		if got.Frame == shift.Frame {
			got.Step -= shift.Step
		}
		i := g.Index(got.Pos)
		if i < 0 || got != g.Steps[i] {
			return fmt.Errorf("read %+v, want %+v", got, g.Steps[max(i, 0)])
		}
		seen[i] = true
	}
	missing := r.Missing()
	for i, want := range g.Steps {
		if !seen[i] && frames.Has(want.Frame) && !slices.ContainsFunc(missing, func(lost tape.Range) bool { return lost.Has(want.Frame) }) {
			return fmt.Errorf("step %v is neither there nor among the missing %v", want.Pos, missing)
		}
	}
	return refusesSeeks(r, missing)
}

func refusesSeeks(r *tape.Recording, missing []tape.Range) error {
	c := r.Cursor()
	for _, lost := range missing {
		for _, frame := range []int64{lost.From, lost.To} {
			if _, ok := errors.AsType[*tape.LostError](c.Seek(tape.EndOf(frame))); !ok {
				return fmt.Errorf("a seek to the lost frame %d gives the error %v", frame, fmt.Sprint(c.Err()))
			}
		}
	}
	return nil
}

type memory struct{ *bytes.Reader }

func (memory) Close() error { return nil }

// TryOpen opens a recording that is in memory.
func TryOpen(file []byte) (*tape.Recording, error) {
	return tape.Open(memory{bytes.NewReader(file)}, int64(len(file)))
}

// Open is TryOpen for a file that must open.
func Open(t testing.TB, file []byte) *tape.Recording {
	t.Helper()
	r, err := TryOpen(file)
	if err != nil {
		t.Fatal(err)
	}
	return r
}
