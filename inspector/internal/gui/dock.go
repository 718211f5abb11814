//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"cmp"
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
)

// The panels' titles, by which the saved layout also knows them.
const (
	viewportPanel    = "Viewport"
	timelinePanel    = "Timeline"
	entitiesPanel    = "Entities"
	systemsPanel     = "Systems"
	inspectorPanel   = "Inspector"
	rolesPanelTitle  = "Roles"
	whyPanelTitle    = "Why did it move?"
	findingsPanel    = "Findings"
	meterPanel       = "Frame meter"
	eventsPanel      = "Events"
	plotsPanel       = "Plots"
	breakpointsPanel = "Breakpoints"
	branchesPanel    = "Branches"
	huntPanelTitle   = "Hunt"
)

type panel struct {
	title string
	draw  func(*window)
	// empty says what the panel would show if something were open.
	empty string
	// badge, if set, gives a number for the tab.
	badge func() int
	// bare panels paint all of themselves: no padding, no scrolling.
	bare bool
}

func (w *window) definePanels() []panel {
	return []panel{
		{title: entitiesPanel, draw: w.entities.draw, empty: "The entities of the open file."},
		{title: systemsPanel, draw: w.systems.draw, empty: "The game's systems, in the order that they run."},
		{title: inspectorPanel, draw: w.inspector.draw, empty: "The components of the selected entity."},
		{title: rolesPanelTitle, draw: w.roles.draw, empty: "Which fields are the position, the collider and so on."},
		{title: whyPanelTitle, draw: w.why.draw, empty: "Which systems moved the selected entity, and because of what."},
		{title: findingsPanel, draw: w.findings.draw, empty: "Collision bugs that the checks find.", badge: func() int { return len(w.Branch().Findings) }},
		{title: meterPanel, draw: w.meter.draw, empty: "Input, state, hitboxes and hits of the selected entity, frame by frame."},
		{title: eventsPanel, draw: w.events.draw, empty: "What the game reported: collisions, damage, deaths."},
		{title: plotsPanel, draw: w.plots.draw, empty: "Fields over time."},
		{title: breakpointsPanel, draw: w.breakpoints.draw, empty: "Conditions to stop on or search for.", badge: func() int { return len(w.Breakpoints) }},
		{title: branchesPanel, draw: w.branches.draw, empty: "Other runs of the same game, to compare with."},
		{title: huntPanelTitle, draw: w.hunts.draw, empty: "Plays the game to find bugs.", badge: func() int { return w.hunts.count(w) }},
		{title: timelinePanel, draw: w.timeline.draw, empty: "Contacts, knockbacks and findings over time.", bare: true},
		{title: viewportPanel, draw: w.viewport.draw, bare: true},
	}
}

type dock struct {
	panels []panel
	reset  bool
	// wanted lists tabs to bring to the front, one each frame, since only one window can take the focus.
	wanted []string
}

func (d *dock) show(title string) { d.wanted = append(d.wanted, title) }

func (d *dock) draw(w *window) {
	id := imgui.IDStr("dock")
	if d.reset || imgui.InternalDockBuilderGetNode(id).CData == nil {
		d.arrange(id)
	}
	class := imgui.NewWindowClass()
	imgui.DockSpaceOverViewportV(id, imgui.MainViewport(), 0, class)
	class.Destroy()
	front := ""
	if len(d.wanted) > 0 {
		front, d.wanted = d.wanted[0], d.wanted[1:]
		w.host.Wake()
	}
	for _, p := range d.panels {
		if p.title == front {
			imgui.SetNextWindowFocus()
		}
		p.frame(w)
	}
}

// windowName keeps a panel's identity while the count on its tab changes.
func windowName(shown, title string) string { return shown + "###" + title }

func (p panel) frame(w *window) {
	shown, flags := p.title, imgui.WindowFlagsNoCollapse|imgui.WindowFlagsNoFocusOnAppearing
	if p.badge != nil && w.Ready() && p.badge() > 0 {
		shown = fmt.Sprintf("%s (%d)", p.title, p.badge())
	}
	bare := p.bare && (w.Ready() || p.title == viewportPanel)
	if bare {
		flags |= imgui.WindowFlagsNoScrollbar | imgui.WindowFlagsNoScrollWithMouse
		imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, ui.V(0, 0))
	}
	visible := imgui.BeginV(windowName(shown, p.title), nil, flags)
	if bare {
		imgui.PopStyleVar()
	}
	// Just after Begin, the last item is the panel's tab.
	ui.NameTab(p.title)
	switch {
	case !visible:
	case w.Ready() || p.title == viewportPanel:
		p.draw(w)
	default:
		ui.Hint(p.empty)
	}
	imgui.End()
}

func (d *dock) arrange(root imgui.ID) {
	d.reset = false
	imgui.InternalDockBuilderRemoveNode(root)
	imgui.InternalDockBuilderAddNodeV(root, imgui.DockNodeFlags(imgui.DockNodeFlagsDockSpace))
	size := imgui.MainViewport().WorkSize()
	imgui.InternalDockBuilderSetNodeSize(root, size)
	// split cuts a node of the given length off one side, and leaves the rest in *from.
	split := func(from *imgui.ID, side imgui.Dir, length, of float32) imgui.ID {
		var part imgui.ID
		imgui.InternalDockBuilderSplitNode(*from, side, length/of, &part, from)
		return part
	}
	leftWidth := min(max(size.X*0.17, ui.Em(15)), ui.Em(19))
	rightWidth := min(max(size.X*0.24, ui.Em(20)), ui.Em(28))
	lowerHeight := min(max(size.Y*0.25, ui.Em(10.5)), ui.Em(17))
	centre := root
	left := split(&centre, imgui.DirLeft, leftWidth, size.X)
	right := split(&centre, imgui.DirRight, rightWidth, size.X-leftWidth)
	lower := split(&centre, imgui.DirDown, lowerHeight, size.Y)
	strip := split(&centre, imgui.DirDown, ui.Em(timelineHeight), size.Y-lowerHeight)
	lowerLeft := split(&left, imgui.DirDown, min(size.Y*0.62, ui.Em(27.5)), size.Y)
	lowerRight := split(&right, imgui.DirDown, min(size.Y*0.4, ui.Em(23)), size.Y)
	for _, node := range []imgui.ID{centre, strip} {
		flags := imgui.InternalDockBuilderGetNode(node)
		flags.InternalSetLocalFlags(flags.LocalFlags() | imgui.DockNodeFlags(imgui.DockNodeFlagsNoTabBar))
	}
	places := map[string]imgui.ID{
		entitiesPanel: left, systemsPanel: lowerLeft, inspectorPanel: right, rolesPanelTitle: right,
		whyPanelTitle: lowerRight, viewportPanel: centre, timelinePanel: strip,
	}
	for _, p := range d.panels {
		imgui.InternalDockBuilderDockWindow(windowName(p.title, p.title), cmp.Or(places[p.title], lower))
	}
	imgui.InternalDockBuilderFinish(root)
	d.wanted = append([]string{"", inspectorPanel, findingsPanel}, d.wanted...)
}
