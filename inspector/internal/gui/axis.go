//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"math"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// timeAxis is the stretch of time that the timeline and the plots both show.
// Frame n covers n to n+1, and its steps divide that evenly.
type timeAxis struct {
	from, to float64
	zoomed   bool
	followed tape.Pos
}

// gutter is the room at the left of a lane or plot for its name, in Em.
const gutter = 6.2

// A ruler lays the axis across some pixels.
type ruler struct {
	*timeAxis
	left, width float32
}

func (w *window) ruler(left, right float32) ruler {
	a := &w.axis
	frames, _ := w.Branch().Recording.Frames()
	first, last := float64(frames.From), float64(frames.To)+1
	span := a.to - a.from
	// A zoomed axis turns the page when the cursor moves out of it.
	if now := w.now(); a.zoomed && w.Cursor().Pos() != a.followed && (now < a.from || now > a.to) {
		a.from = now - span/2
	}
	a.followed = w.Cursor().Pos()
	a.zoomed = a.zoomed && span < last-first
	if a.zoomed {
		a.from = min(max(a.from, first), last-span)
		a.to = a.from + span
	} else {
		a.from, a.to = first, last
	}
	left += ui.Em(gutter)
	return ruler{a, left, max(right-left-ui.Em(0.8), 1)}
}

// now returns the cursor's place on the axis.
func (w *window) now() float64 {
	c := w.Cursor()
	if c.EndsFrame() {
		return float64(c.Frame()) + 1
	}
	return timeOf(c.Pos(), len(c.FrameSteps()))
}

func timeOf(pos tape.Pos, steps int) float64 {
	return float64(pos.Frame) + min(float64(pos.Step+1)/float64(max(steps, 1)), 1)
}

func (r ruler) x(t float64) float32 {
	const farOff = 1e5 // keeps float32 exact enough for what is in view
	return r.left + float32(min(max((t-r.from)/(r.to-r.from)*float64(r.width), -farOff), farOff))
}

func (r ruler) timeAt(x float32) float64 {
	return r.from + float64(min(max((x-r.left)/r.width, 0), 1))*(r.to-r.from)
}

func (r ruler) frameAt(x float32) int64 { return min(int64(math.Floor(r.timeAt(x))), r.lastFrame()) }
func (r ruler) firstFrame() int64       { return int64(math.Floor(r.from)) }
func (r ruler) lastFrame() int64        { return max(int64(math.Ceil(r.to))-1, r.firstFrame()) }
func (r ruler) frameWidth() float32     { return r.width / float32(r.to-r.from) }

// navigate zooms on the wheel and pans on a right or middle drag of the last item.
func (r ruler) navigate() {
	input, span := imgui.CurrentIO(), r.to-r.from
	if wheel := input.MouseWheel(); wheel != 0 && imgui.IsItemHovered() {
		const closest = 2 // frames
		pivot, factor := r.timeAt(imgui.MousePos().X), max(math.Pow(0.7, float64(wheel)), closest/span)
		r.from, r.to, r.zoomed = pivot-(pivot-r.from)*factor, pivot+(r.to-pivot)*factor, true
	}
	if imgui.IsItemActive() && !imgui.IsMouseDown(imgui.MouseButtonLeft) {
		by := float64(input.MouseDelta().X/r.width) * span
		r.from, r.to = r.from-by, r.to-by
	}
}

// scrub moves the cursor to the pointer: to a step if frames are wide enough to aim at one.
func (r ruler) scrub(w *window) {
	x := imgui.MousePos().X
	frame := r.frameAt(x)
	pos := tape.EndOf(frame)
	if r.frameWidth() > ui.Em(3) {
		if w.Cursor().Frame() != frame {
			w.Jump(pos)
		}
		pos.Step = max(int(math.Round((r.timeAt(x)-float64(frame))*float64(len(w.Cursor().FrameSteps()))))-1, 0)
	}
	w.Jump(pos)
}

const anyMouseButton = imgui.ButtonFlagsMouseButtonLeft | imgui.ButtonFlagsMouseButtonRight | imgui.ButtonFlagsMouseButtonMiddle

func (r ruler) drawCursor(w *window, top, bottom float32) {
	if x := r.x(w.now()); x >= r.left-1 && x <= r.left+r.width+1 {
		imgui.WindowDrawList().AddRectFilled(ui.V(x-ui.Em(0.06), top), ui.V(x+ui.Em(0.06), bottom), ui.Accent)
	}
}
