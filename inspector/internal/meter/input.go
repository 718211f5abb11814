package meter

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/wire"
)

func (m *Meter) readInput() {
	for _, in := range m.world.Inputs() {
		// The pointer is always somewhere, so its place makes no span.
		if wire.IsBookkeeping(in.Name) || in.Name == "mouseX" || in.Name == "mouseY" {
			continue
		}
		words := ""
		if in.Tilt != 0 {
			words = map[bool]string{true: "+", false: "-"}[in.Tilt > 0]
		}
		l := m.mark(Input, text.Clean(in.Button()), words)
		if l != nil && in.IsButton && !slices.Contains(l.Buttons, in.Name) {
			l.Buttons = append(l.Buttons, in.Name)
		}
	}
}

// mergeTwins makes one lane of a key and the action that it is bound to, which Godot records both of.
func mergeTwins(lanes []Lane) (merged []Lane) {
	isRaw := func(l Lane) bool {
		return strings.HasPrefix(l.Name, "KEY_") || strings.HasPrefix(l.Name, "scancode:") || strings.HasPrefix(l.Name, "ui_")
	}
	for _, l := range lanes {
		i := slices.IndexFunc(merged, func(o Lane) bool {
			return l.Kind == Input && o.Kind == Input && (isRaw(l) || isRaw(o)) && slices.Equal(l.Spans, o.Spans)
		})
		if i < 0 {
			merged = append(merged, l)
			continue
		}
		merged[i].Buttons = append(merged[i].Buttons, l.Buttons...)
		if !isRaw(l) {
			merged[i].Name = l.Name
		}
	}
	return merged
}

// reactionFrames is how soon after a press the state that it starts must begin.
const reactionFrames = 2

// markIgnoredPresses finds the state that each button starts, such as a jump, and marks the presses after which that did not begin.
func markIgnoredPresses(lanes []Lane) {
	at := slices.IndexFunc(lanes, func(l Lane) bool { return l.Kind == State })
	if at < 0 {
		return
	}
	states := lanes[at].Spans
	for _, l := range lanes {
		if len(l.Buttons) == 0 {
			continue
		}
		usual := stateStartedBy(l.Spans, states)
		for i, press := range l.Spans {
			// A direction that is held through an attack starts its walk late, and one pressed in mid-air never does.
			isHeld := press.Frames() > longestTap
			if usual != "" && !isHeld && startedAfter(press, states) != usual {
				l.Spans[i].Missing = usual
			}
		}
	}
}

// longestTap is the longest press, in frames, that asks for one action.
const longestTap = 20

// startedAfter returns the state that began with a press or just after it, or "".
func startedAfter(press Span, states []Span) string {
	next, _ := slices.BinarySearchFunc(states, press.From, func(s Span, frame int64) int { return cmp.Compare(s.From, frame) })
	if next == len(states) || states[next].From > press.From+reactionFrames {
		return ""
	}
	return states[next].Text
}

// stateStartedBy returns the state that seldom begins but after the button, and follows at least a third of its presses, or "".
func stateStartedBy(presses, states []Span) (usual string) {
	afterPress, ever := map[string]int{}, map[string]int{}
	for _, s := range states {
		ever[s.Text]++
	}
	for _, press := range presses {
		if name := startedAfter(press, states); name != "" {
			afterPress[name]++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(afterPress)) {
		count := afterPress[name]
		if 4*count >= 3*ever[name] && 3*count >= len(presses) && count > afterPress[usual] {
			usual = name
		}
	}
	return usual
}
