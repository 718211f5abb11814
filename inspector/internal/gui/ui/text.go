//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package ui

import (
	"sort"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/internal/text"
)

// A Reader is told of the words on the screen, and where they are. Tests use
// one to read the window and to find what to click, as a person would.
type Reader interface {
	See(words string, from, to imgui.Vec2)
	EndFrame()
}

var reader Reader

// SetReader sets the one Reader, or none.
func SetReader(r Reader) { reader = r }

// EndFrame tells the Reader that it has seen everything.
func EndFrame() {
	if reader != nil {
		reader.EndFrame()
	}
}

// Name gives the last item words by which a Reader knows it.
func Name(words string) {
	if reader != nil && imgui.IsItemVisible() {
		reader.See(words, imgui.ItemRectMin(), imgui.ItemRectMax())
	}
}

// Text shows one line.
func Text(c Color, s string) {
	imgui.PushStyleColorU32(imgui.ColText, c)
	imgui.TextUnformatted(text.Clean(s))
	imgui.PopStyleColor()
	Name(s)
}

// Wrapped shows a paragraph as wide as the panel.
func Wrapped(c Color, s string) { WrappedTo(imgui.ContentRegionAvail().X, c, s) }

// WrappedTo shows a paragraph of some width.
func WrappedTo(width float32, c Color, s string) {
	imgui.PushStyleColorU32(imgui.ColText, c)
	// ImGui's own wrapping is left with only the words that are longer than a line.
	imgui.PushTextWrapPosV(imgui.CursorPosX() + width + 1)
	imgui.TextUnformatted(breakLines(text.Clean(s), width))
	imgui.PopTextWrapPos()
	imgui.PopStyleColor()
	Name(s)
}

// WrappedHeight measures a paragraph of some width.
func WrappedHeight(width float32, s string) float32 {
	return imgui.CalcTextSizeV(breakLines(text.Clean(s), width), false, width+1).Y
}

// breakLines breaks at spaces, but not within a vector. ImGui would also break at a decimal point.
func breakLines(s string, width float32) string {
	if Width(s) <= width {
		return s
	}
	out, start, last, opened := []byte(s), 0, -1, -1
	for i, c := range []byte(s + " ") {
		const longestVector = 24
		switch {
		case c == '(':
			opened = i
		case c == ')':
			opened = -1
		case c == ' ' && (opened < 0 || i-opened > longestVector || i == len(s)):
			if last > start && Width(s[start:i]) > width {
				out[last], start = '\n', last+1
			}
			last = i
		}
	}
	return string(out)
}

// Hint says what would fill an empty panel.
func Hint(s string) {
	imgui.Spacing()
	Wrapped(Dim, s)
}

// Width measures a line.
func Width(s string) float32 { return imgui.CalcTextSizeV(s, false, -1).X }

// Fit cuts a line to a width, and marks the cut.
func Fit(s string, width float32) string {
	const longestLine = 400
	s = text.Clean(text.Shorten(s, longestLine))
	if Width(s) <= width+0.5 {
		return s
	}
	fits := sort.Search(len(s), func(n int) bool { return Width(text.Shorten(s, n+1)) > width })
	return text.Shorten(s, max(fits, 1))
}

// Fitted shows as much of a line as there is room for.
func Fitted(c Color, s string) { Text(c, Fit(s, imgui.ContentRegionAvail().X)) }

// RightAligned shows a line against the right edge of its cell or window.
func RightAligned(c Color, s string) {
	imgui.SetCursorPosX(imgui.CursorPosX() + max(imgui.ContentRegionAvail().X-Width(s), 0))
	Text(c, s)
}

// Draw paints a line at a point, as no widget.
func Draw(at imgui.Vec2, c Color, s string) {
	imgui.WindowDrawList().AddTextVec2(V(float32(int(at.X)), float32(int(at.Y))), c, text.Clean(s))
	Seen(s, at)
}

// Seen tells a Reader of words that were painted at a point.
func Seen(words string, at imgui.Vec2) {
	if reader != nil {
		reader.See(words, at, at.Add(V(Width(words), Em(1))))
	}
}

// Tip gives the last item a tooltip, also while it is disabled. Empty lines are left out.
func Tip(lines ...string) {
	if imgui.IsItemHoveredV(imgui.HoveredFlagsForTooltip | imgui.HoveredFlagsAllowWhenDisabled) {
		Tooltip(lines...)
	}
}

// Tooltip shows a tooltip now: the first line plain, and the others dim.
func Tooltip(lines ...string) {
	if !imgui.BeginTooltip() {
		return
	}
	c := Plain
	for _, line := range lines {
		if line != "" {
			WrappedTo(Em(28), c, text.Shorten(line, 2000))
			c = Dim
		}
	}
	imgui.EndTooltip()
}

// NameTab is Name for a docked window's tab, which lies outside the window. Call it just after Begin.
func NameTab(words string) {
	if reader != nil {
		reader.See(words, imgui.ItemRectMin(), imgui.ItemRectMax())
	}
}
