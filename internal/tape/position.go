package tape

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hitstop-go/hitstop/internal/text"
)

// SeekText moves to a position as people write it: "12" for the end of frame
// 12, "12:Collision" for just after that system, and "start" or "end".
func (c *Cursor) SeekText(position string) error {
	number, system, hasSystem := strings.Cut(strings.TrimSpace(position), ":")
	frame, err := strconv.ParseInt(number, 10, 64)
	if frames, _ := c.recording.Frames(); strings.EqualFold(number, "start") {
		frame = frames.From
	} else if strings.EqualFold(number, "end") {
		frame = frames.To
	} else if err != nil || hasSystem && system == "" {
		return fmt.Errorf("%s is not a position: write a frame, as in 12, or a frame and a system, as in 12:Collision", text.Quote(position))
	}
	if !hasSystem {
		return c.Seek(EndOf(frame))
	}
	return c.SeekSystem(frame, system)
}

// SeekSystem moves to just after a system, named in any letter case.
func (c *Cursor) SeekSystem(frame int64, system string) error {
	if err := c.Seek(EndOf(frame)); err != nil {
		return err
	}
	step, err := c.stepNamed(system)
	if err != nil {
		return err
	}
	return c.Seek(Pos{frame, step})
}

// stepNamed finds the system's last run in the frame. A trace may leave out a
// system that did nothing, so then it finds the last step that precedes it.
func (c *Cursor) stepNamed(system string) (int, error) {
	heads := c.FrameSteps()
	ran := make([]string, len(heads))
	for i, head := range heads {
		ran[len(heads)-1-i] = head.System
	}
	if i := text.Match(system, ran); i >= 0 {
		return len(heads) - 1 - i, nil
	}
	systems := c.recording.Meta().SystemNames()
	place := text.Match(system, systems)
	if place < 0 && system != StepStart && system != StepResync {
		return 0, text.Unknown("system", system, systems)
	}
	if place < 0 {
		return -1, nil
	}
	later := slices.IndexFunc(heads, func(h StepHead) bool { return slices.Index(systems, h.System) > place })
	if later < 0 {
		later = len(heads)
	}
	return later - 1, nil
}

// Text writes the position of a step as SeekText reads it.
func (s *Step) Text() string { return fmt.Sprintf("%d:%s", s.Frame, text.Clean(s.System)) }
