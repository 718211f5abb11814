//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"fmt"
	"math"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/backend"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// plotList draws pinned fields against the timeline's axis.
type plotList struct {
	plots  []*plot
	byStep bool
}

// A plot is a field, or with other set the depth by which two entities overlap.
type plot struct {
	title   string
	field   query.Field
	other   value.ID
	isDepth bool

	// own is the current branch's curve, and ghost that of the run that is drawn as ghosts.
	own, ghost curve
}

// A curve is a plot's values on one branch. It has no series while there is no such branch.
type curve struct {
	series    *query.Series
	seriesFor seriesKey
	upkeep    debugger.Upkeep
}

type seriesKey struct {
	branch *debugger.Branch
	marks  *query.Marks // renewed when the roles change
	byStep bool
}

func (l *plotList) pin(w *window, p plot) {
	if !slices.ContainsFunc(l.plots, func(old *plot) bool { return old.title == p.title }) {
		l.plots = append(l.plots, &p)
	}
	w.dock.show(plotsPanel)
}

func (l *plotList) pinDepth(w *window, a, b value.ID) {
	l.byStep = true // a game parts the pair within the frame, so the ends of frames would all show 0
	l.pin(w, plot{title: "Depth of " + w.nameOf(a) + " in " + w.nameOf(b), field: query.Field{Entity: a}, other: b, isDepth: true})
}

func (l *plotList) draw(w *window) {
	if len(l.plots) == 0 {
		ui.Hint("Click a number or a vector in the Inspector and choose Plot it, to see it over time. " +
			"For how deep a pair overlaps, click its Collision under Events and choose Plot depth.")
		return
	}
	height := max(imgui.ContentRegionAvail().Y/float32(len(l.plots))-ui.Em(0.25), ui.Em(4.4))
	for i, p := range l.plots {
		imgui.PushIDInt(int32(i))
		p.refresh(w, l.byStep)
		removed := l.drawHeading(w, p, i == 0)
		p.draw(w, height-imgui.TextLineHeightWithSpacing())
		imgui.PopID()
		if removed {
			p.own.upkeep.Stop()
			p.ghost.upkeep.Stop()
			l.plots = slices.Delete(l.plots, i, i+1)
			return
		}
	}
}

func (p *plot) refresh(w *window, byStep bool) {
	ghost, _ := w.Ghost()
	p.own.refresh(w, p, w.Branch(), byStep)
	p.ghost.refresh(w, p, ghost, byStep)
}

func (c *curve) refresh(w *window, p *plot, b *debugger.Branch, byStep bool) {
	if b == nil {
		c.upkeep.Stop()
		*c = curve{}
		return
	}
	if key := (seriesKey{b, b.Marks, byStep}); key != c.seriesFor {
		c.upkeep.Stop()
		options := query.SeriesOptions{ByStep: byStep}
		c.seriesFor, c.series = key, query.FieldSeries(b.Recording, p.field, options)
		if p.isDepth {
			c.series = query.DepthSeries(b.Recording, p.field.Entity, p.other, options)
		}
	}
	c.upkeep.Keep(w.Session, "Plotting", c.series.Extend)
}

func (c *curve) buckets(r ruler) []query.Bucket {
	if c.series == nil {
		return nil
	}
	return c.series.Buckets(r.firstFrame()-1, r.lastFrame()+1, int(r.width/2)+1)
}

// ghostAlpha fades the other run's curve.
const ghostAlpha = 80

var axisColors = [2]ui.Color{ui.Changed, ui.Good}

func (l *plotList) drawHeading(w *window, p *plot, first bool) (removed bool) {
	right := imgui.CursorPosX() + imgui.ContentRegionAvail().X
	ui.Text(ui.Plain, ui.Fit(p.title, imgui.ContentRegionAvail().X*0.5))
	if now := w.Cursor().Get(p.field.Entity, p.field.Path); !p.isDepth && now.Exists() {
		parts := []string{now.Brief()}
		if x, y, ok := now.Vector(); ok {
			parts = []string{"x " + text.Number(x), "y " + text.Number(y)}
		}
		for i, part := range parts {
			imgui.SameLine()
			ui.Text(axisColors[i], part)
		}
	}
	if first {
		imgui.SameLineV(right-ui.Em(10.5), 0)
		imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, ui.V(0, 0))
		ui.Checkbox("By system", &l.byStep, "Sample after every system, not only at the end of each frame")
		imgui.PopStyleVar()
	}
	imgui.SameLineV(right-ui.Width("Remove")-1, 0)
	return ui.Link(ui.Accent, "Remove", "Remove this plot")
}

// chart maps a plot's values to pixels.
type chart struct {
	ruler
	top, bottom float32
	low, high   float64
	steps       int
}

func (c chart) at(p query.Point) imgui.Vec2 {
	return ui.V(c.x(timeOf(p.Pos, c.steps)), c.bottom-float32((p.Value-c.low)/(c.high-c.low))*(c.bottom-c.top))
}

func (p *plot) draw(w *window, height float32) {
	list, top := imgui.WindowDrawList(), imgui.CursorScreenPos().Y
	r := w.ruler(imgui.WindowPos().X, imgui.WindowPos().X+imgui.WindowWidth())
	imgui.SetCursorScreenPos(ui.V(r.left, top))
	imgui.InvisibleButtonV("plot", ui.V(r.width, height), anyMouseButton)
	ui.Name("Plot of " + p.title)
	imgui.SetItemKeyOwner(imgui.KeyMouseWheelY)
	list.AddRectFilled(ui.V(r.left, top), ui.V(r.left+r.width, top+height), ui.Canvas)

	info, buckets := p.own.series.Info(), p.own.buckets(r)
	ghosts := p.ghost.buckets(r)
	c := chart{r, top + ui.Em(0.25), top + height - ui.Em(0.25), math.Inf(1), math.Inf(-1), info.Steps}
	for _, b := range slices.Concat(buckets, ghosts) {
		for axis := 0; axis < info.Axes && b.Present; axis++ {
			c.low, c.high = min(c.low, b.Axes[axis].Min.Value), max(c.high, b.Axes[axis].Max.Value)
		}
	}
	label := func(y float32, v float64) {
		ui.Draw(ui.V(r.left-ui.Width(text.Number(v))-ui.Em(0.4), y), ui.Dim, text.Number(v))
	}
	switch {
	case c.low > c.high:
		ui.Draw(ui.V(r.left+ui.Em(0.5), top+ui.Em(0.3)), ui.Dim, "It has no value in these frames.")
	case c.low == c.high:
		label(top+(height-ui.Em(1))/2, c.low)
		c.low, c.high = c.low-max(1, math.Abs(c.low)), c.high+max(1, math.Abs(c.high))
	default:
		label(top, c.high)
		label(top+height-ui.Em(1), c.low)
	}
	imgui.PushClipRect(ui.V(r.left, top), ui.V(r.left+r.width+2, top+height), true)
	r.drawCursor(w, top, top+height) // first, or it would hide the spike that it stands on
	var nearest *query.Point
	for axis := range info.Axes {
		c.drawLine(ghosts, axis, ui.Fade(axisColors[axis], ghostAlpha), nil)
		nearest = c.drawLine(buckets, axis, axisColors[axis], nearest)
	}
	imgui.PopClipRect()
	c.interact(w, nearest)
}

// drawLine joins each bucket's extremes in time order, so that a spike of one
// step shows at any zoom. It returns the point nearest the pointer, of these and the one given.
func (c chart) drawLine(buckets []query.Bucket, axis int, color ui.Color, nearest *query.Point) *query.Point {
	list, mouse := imgui.WindowDrawList(), imgui.MousePos()
	distance := func(p query.Point) float64 { return pixel(c.at(p).Sub(mouse)).Len() }
	var line []imgui.Vec2
	flush := func() {
		if len(line) == 1 {
			list.AddCircleFilled(line[0], ui.Em(0.15), color)
		}
		// Separate segments, since ImGui's mitred joins shoot out at a spike.
		for i := 1; i < len(line); i++ {
			backend.AddPolyline(list, line[i-1:i+1], color, false, ui.Em(0.1))
		}
		line = line[:0]
	}
	for _, b := range buckets {
		if b.NonFinite {
			x := c.x(timeOf(b.From, c.steps))
			list.AddRectFilled(ui.V(x-1, c.top), ui.V(x+1, c.bottom), ui.Fade(ui.Bad, 120))
		}
		if b.Present {
			points := []query.Point{b.Axes[axis].Min, b.Axes[axis].Max, b.Axes[axis].Last}
			slices.SortFunc(points, func(p, q query.Point) int { return p.Pos.Compare(q.Pos) })
			for _, p := range slices.Compact(points) {
				line = append(line, c.at(p))
				if distance(p) < float64(ui.Em(0.6)) && (nearest == nil || distance(p) < distance(*nearest)) {
					nearest = &p
				}
			}
		}
		if b.Gap {
			flush()
		}
	}
	flush()
	return nearest
}

func (c chart) interact(w *window, nearest *query.Point) {
	c.navigate()
	pressed := imgui.IsItemActive() && imgui.IsMouseDown(imgui.MouseButtonLeft)
	switch {
	case pressed && nearest != nil:
		w.Jump(nearest.Pos)
	case pressed:
		c.scrub(w)
	case nearest != nil && imgui.IsItemHovered():
		imgui.WindowDrawList().AddCircleFilled(c.at(*nearest), ui.Em(0.22), ui.Plain)
		ui.Tooltip(fmt.Sprintf("%s in frame %d", text.Number(nearest.Value), nearest.Pos.Frame), "Click to go there")
	default:
		ui.Tip("Drag to scrub. The wheel zooms, and a right drag pans, as on the timeline.")
	}
}
