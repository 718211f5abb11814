//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/backend"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// timelineHeight is what the timeline needs, in Em.
const timelineHeight = 5.3

// handleWidth is that of the playhead's handle, in Em.
const handleWidth = 0.7

// timeline is the scrubber: a ruler over lanes of contacts, knockbacks and findings.
type timeline struct {
	// grabbed is set while a press that began on a finding is held, so that it does not scrub away from it.
	grabbed bool
}

type lane struct{ top, bottom float32 }

func (t *timeline) draw(w *window) {
	origin, size := imgui.CursorScreenPos(), imgui.ContentRegionAvail()
	if size.X < ui.Em(gutter+2) || size.Y < ui.Em(2) {
		return
	}
	r, top := w.ruler(origin.X, origin.X+size.X), origin.Y+ui.Em(1.45)
	height := (origin.Y + size.Y - top - ui.Em(0.2)) / 3
	var lanes [3]lane
	for i, name := range []string{"Contacts", "Knockbacks", "Findings"} {
		lanes[i] = lane{top + float32(i)*height + 1, top + float32(i+1)*height - 1}
		ui.Draw(ui.V(origin.X+ui.Em(0.55), lanes[i].top+(height-ui.Em(1.15))/2), ui.Dim, name)
		imgui.WindowDrawList().AddRectFilled(ui.V(r.left, lanes[i].top), ui.V(r.left+r.width, lanes[i].bottom), ui.Canvas)
	}
	all := lane{lanes[0].top, lanes[2].bottom}

	imgui.SetCursorScreenPos(ui.V(r.left-ui.Em(0.4), origin.Y))
	imgui.InvisibleButtonV("scrubber", ui.V(r.width+ui.Em(0.8), size.Y), anyMouseButton)
	ui.Name("Scrubber")
	imgui.PushClipRect(ui.V(r.left-ui.Em(0.4), origin.Y), ui.V(r.left+r.width+ui.Em(0.8), origin.Y+size.Y), true)
	drawTicks(r, origin.Y, top, r.x(w.now()))
	drawMarks(w.Branch().Marks, r, lanes[0], lanes[1])
	drawGaps(w.Branch(), r, all)
	bookmark := drawBookmarks(w.Bookmarks(), r, all)
	drawPlayhead(w, r, all)
	pointed := drawFindings(w.Branch().Occurrences, r, lanes[2])
	imgui.PopClipRect()
	t.interact(w, r, pointed, bookmark)

	if r.zoomed {
		imgui.SetCursorScreenPos(origin.Add(ui.V(ui.Em(0.55), ui.Em(0.2))))
		r.zoomed = !ui.Link(ui.Accent, "Show all", "Zoom out to the whole recording")
	}
}

func (t *timeline) interact(w *window, r ruler, pointed *checks.Finding, bookmark string) {
	r.navigate()
	if imgui.IsItemActivated() {
		t.grabbed = pointed != nil && imgui.IsMouseDown(imgui.MouseButtonLeft)
		if t.grabbed {
			w.ShowFinding(*pointed)
			w.dock.show(findingsPanel)
		}
	}
	frame := r.frameAt(imgui.MousePos().X)
	switch {
	case imgui.IsItemActive() && imgui.IsMouseDown(imgui.MouseButtonLeft) && !t.grabbed:
		r.scrub(w)
	case imgui.IsItemActive():
	case pointed != nil && imgui.IsItemHovered():
		ui.Tooltip(fmt.Sprintf("%s in frame %d", pointed.Check, pointed.Pos.Frame), pointed.Message)
	case bookmark != "":
		ui.Tip("Bookmark", bookmark)
	case slices.ContainsFunc(w.Branch().Recording.Missing(), func(lost tape.Range) bool { return lost.Has(frame) }):
		ui.Tip(fmt.Sprintf("Frame %d was lost to damage in the file", frame))
	case slices.ContainsFunc(w.Branch().Marks.Buckets(frame, frame, 1), func(m query.Mark) bool { return m.Logs > 0 }):
		ui.Tip(fmt.Sprintf("Frame %d", frame), "The game logged something here.")
	default:
		ui.Tip(fmt.Sprintf("Frame %d", frame), "Drag to scrub. The wheel zooms, and a right drag pans.")
	}
}

// roundStep returns the smallest of 1, 2, 5, 10, 20 and so on that is at least n.
func roundStep(n float64) float64 {
	decade := math.Pow(10, math.Floor(math.Log10(n)))
	for _, step := range []float64{1, 2, 5} {
		if decade*step >= n {
			return decade * step
		}
	}
	return decade * 10
}

// drawPlayhead draws a thin line under a handle, so that it hides little of the marks that it stands on.
func drawPlayhead(w *window, r ruler, all lane) {
	x, half, list := float32(math.Round(float64(r.x(w.now())))), ui.Em(handleWidth/2), imgui.WindowDrawList()
	if x < r.left-1 || x > r.left+r.width+1 {
		return
	}
	thickness := max(float32(int(ui.Em(0.08))), 1)
	list.AddRectFilled(ui.V(x, all.top-half), ui.V(x+thickness, all.bottom), ui.Accent)
	x += thickness / 2
	list.AddTriangleFilled(ui.V(x-half, all.top-2*half), ui.V(x+half, all.top-2*half), ui.V(x, all.top), ui.Accent)
}

// drawTicks leaves out a number that the playhead's handle would cover.
func drawTicks(r ruler, top, bottom, playhead float32) {
	room := ui.Width(strconv.FormatInt(r.lastFrame(), 10)) + ui.Em(2.5)
	step := int64(max(roundStep(float64(room/r.frameWidth())), 1))
	for frame := r.firstFrame() / step * step; frame <= r.lastFrame(); frame += step {
		x, number := r.x(float64(frame)), strconv.FormatInt(frame, 10)
		if x >= r.left && x+ui.Width(number) < r.left+r.width+ui.Em(0.5) {
			imgui.WindowDrawList().AddRectFilled(ui.V(x, top+ui.Em(0.4)), ui.V(x+1, bottom), ui.Hovered)
			if left, half := x+ui.Em(0.25), ui.Em(handleWidth/2); playhead+half < left || playhead-half > left+ui.Width(number) {
				ui.Draw(ui.V(left, top+ui.Em(0.25)), ui.Dim, number)
			}
		}
	}
}

// drawMarks scales each bar by the square root of its count, so that one contact still shows beside a pile-up.
func drawMarks(marks *query.Marks, r ruler, contacts, knockbacks lane) {
	buckets := marks.Buckets(r.firstFrame(), r.lastFrame(), int(r.width/ui.Em(0.15))+1)
	var most [2]int64
	for _, b := range buckets {
		most = [2]int64{max(most[0], b.Contacts), max(most[1], b.Knockbacks)}
	}
	var quads []backend.Quad
	for _, b := range buckets {
		left := r.x(float64(b.From.Frame))
		right := r.x(float64(b.To.Frame) + 1)
		left = min(left, right-ui.Em(0.14)) // leftwards, since the playhead stands at a frame's right edge
		bar := func(l lane, count, most int64, c ui.Color) {
			if count > 0 {
				tall := 0.4 + 0.6*float32(math.Sqrt(float64(count)/float64(most)))
				quads = append(quads, backend.Rect(ui.V(left, l.bottom-(l.bottom-l.top)*tall), ui.V(right, l.bottom), c))
			}
		}
		bar(contacts, b.Contacts, most[0], ui.Changed)
		bar(knockbacks, b.Knockbacks, most[1], ui.Knockback)
		if b.Logs > 0 { // a tick that hangs from the ruler
			quads = append(quads, backend.Rect(ui.V(left, contacts.top-ui.Em(0.3)), ui.V(right, contacts.top), ui.Good))
		}
	}
	backend.AddQuads(imgui.WindowDrawList(), quads)
}

// drawGaps marks frames lost to damage, and where a fork left its origin.
func drawGaps(b *debugger.Branch, r ruler, all lane) {
	list := imgui.WindowDrawList()
	for _, lost := range b.Recording.Missing() {
		left := min(r.x(float64(lost.From)), r.left+r.width)
		right := max(r.x(float64(lost.To)+1), left+ui.Em(0.3))
		list.AddRectFilled(ui.V(left, all.top), ui.V(right, all.bottom), ui.Fade(ui.Bad, 90))
		if right-left > ui.Width("lost") {
			ui.Draw(ui.V((left+right-ui.Width("lost"))/2, (all.top+all.bottom-ui.Em(1))/2), ui.Plain, "lost")
		}
		ui.Seen("lost "+lost.String(), ui.V(left, all.top))
	}
	if origin, at := b.Origin(); origin != nil {
		x := r.x(float64(at.Frame) + 1)
		list.AddRectFilled(ui.V(max(x, r.left), all.top), ui.V(max(r.left+r.width, x), all.bottom), ui.Fade(ui.Good, 20))
		list.AddRectFilled(ui.V(x, all.top), ui.V(x+1, all.bottom), ui.Good)
	}
}

// drawFindings returns the finding under the pointer, if any.
func drawFindings(findings []checks.Finding, r ruler, l lane) (pointed *checks.Finding) {
	list, mouse := imgui.WindowDrawList(), imgui.MousePos()
	y, size := (l.top+l.bottom)/2, min((l.bottom-l.top)/2, ui.Em(0.42))
	for from := r.firstFrame(); ; {
		i := sort.Search(len(findings), func(i int) bool { return findings[i].Pos.Frame >= from })
		if i == len(findings) || findings[i].Pos.Frame > r.lastFrame() {
			return pointed
		}
		x := r.x(float64(findings[i].Pos.Frame) + 0.5)
		list.AddQuadFilled(ui.V(x, y-size), ui.V(x+size, y), ui.V(x, y+size), ui.V(x-size, y), ui.Bad)
		if mouse.Y >= l.top && mouse.Y <= l.bottom && max(mouse.X-x, x-mouse.X) <= size*1.3 {
			pointed = &findings[i]
		}
		// Those that would hide behind this one are skipped, so that thousands cost no more than a few.
		from = max(findings[i].Pos.Frame+1, r.frameAt(x+size))
	}
}
