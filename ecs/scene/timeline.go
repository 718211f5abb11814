package scene

import (
	"slices"

	"github.com/hitstop-go/hitstop/ecs"
)

// timeline is input over time: inputs[i] holds from frame starts[i] until starts[i+1].
type timeline struct {
	starts []int64
	inputs []ecs.Input
}

func (s timeline) at(frame int64) ecs.Input {
	after, _ := slices.BinarySearch(s.starts, frame+1)
	if after == 0 {
		return ecs.Input{}
	}
	return s.inputs[after-1]
}

// span is one item of a scene's inputs. What it leaves out is nil.
type span struct {
	From  int64  `json:"from"`
	To    int64  `json:"to"`
	Move  *point `json:"move"`
	Fire  *bool  `json:"fire"`
	Pause *bool  `json:"pause"`
}

func (l *loader) inputs(n *node) (timeline, error) {
	items, err := l.list(n)
	if err != nil {
		return timeline{}, err
	}
	spans := make([]span, len(items))
	for i := range items {
		if spans[i], err = l.span(&items[i]); err != nil {
			return timeline{}, err
		}
	}
	return newTimeline(spans), nil
}

func (l *loader) span(n *node) (span, error) {
	var s span
	if err := firstError(decodeInto(l, n, "input", &s), l.require(n, "an input", "from")); err != nil {
		return s, err
	}
	if n.Member("to") == nil {
		s.To = s.From
	}
	if s.From < 0 || s.From > maxFrames {
		return s, l.errorf(n.Member("from"), "from must be a frame from 0 to %d", maxFrames)
	}
	if s.To < s.From || s.To > maxFrames {
		return s, l.errorf(n.Member("to"), "to must be a frame from %d to %d", s.From, maxFrames)
	}
	return s, nil
}

// newTimeline flattens spans that may overlap. For each control separately, the last span wins.
func newTimeline(spans []span) timeline {
	var s timeline
	for _, span := range spans {
		s.starts = append(s.starts, span.From, span.To+1)
	}
	slices.Sort(s.starts)
	s.starts = slices.Compact(s.starts)
	s.inputs = make([]ecs.Input, len(s.starts))
	moves, fires, pauses := newUnclaimed(len(s.starts)), newUnclaimed(len(s.starts)), newUnclaimed(len(s.starts))
	for _, span := range slices.Backward(spans) {
		first, _ := slices.BinarySearch(s.starts, span.From)
		end, _ := slices.BinarySearch(s.starts, span.To+1)
		if span.Move != nil {
			moves.claim(first, end, func(i int) { s.inputs[i].Move = [2]float32{span.Move.X, span.Move.Y} })
		}
		if span.Fire != nil {
			fires.claim(first, end, func(i int) { s.inputs[i].Fire = *span.Fire })
		}
		if span.Pause != nil {
			pauses.claim(first, end, func(i int) { s.inputs[i].Pause = *span.Pause })
		}
	}
	return s
}

// unclaimed links each index towards the next that no span has claimed, so that
// many long overlapping spans do not take quadratic time.
type unclaimed []int

func newUnclaimed(n int) unclaimed {
	u := make(unclaimed, n)
	for i := range u {
		u[i] = i
	}
	return u
}

func (u unclaimed) claim(first, end int, visit func(int)) {
	for i := first; i < end; {
		next := u[i]
		if next == i {
			visit(i)
			next++
		}
		u[i], i = max(u[i], end), next
	}
}
