//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"cmp"
	"context"
	"math"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/view"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// viewport shows the world, and takes clicks and drags on it.
type viewport struct {
	camera   view.Camera
	tracking bool
	// aimed is what the camera was last asked to frame. It is framed again on a resize, until the user moves the camera.
	aimed *plane.Bounds
	// closedUp is the moment at which that was a close-up, if it was.
	closedUp *moment
	// fitted is the size of the world when it was last fitted.
	fitted plane.Vec

	stage, ghost view.Stage
	trails       debugger.Query[moment, *view.Past]
	trailsFor    moment
	list         view.List
	painter      painter
	hovered      value.ID
	dragging     bool // a body, not the view
	menuAt       plane.Vec
}

func pixel(p imgui.Vec2) plane.Vec { return plane.Vec{X: float64(p.X), Y: float64(p.Y)} }

func (v *viewport) draw(w *window) {
	origin, size := imgui.CursorScreenPos(), imgui.ContentRegionAvail()
	if size.X < 8 || size.Y < 8 {
		return
	}
	if !w.Ready() {
		imgui.WindowDrawList().AddRectFilled(origin, origin.Add(size), ui.Canvas)
		message := ui.Fit(w.whyEmpty(), size.X-ui.Em(2))
		ui.Draw(origin.Add(size.Sub(ui.V(ui.Width(message), 0)).Mul(0.5)), ui.Dim, message)
		w.drawTicket(origin.Add(size.Mul(0.5)))
		w.drawBanners(origin, size)
		return
	}
	v.stage.Update(w.Cursor())
	v.loadTrails(w)
	options := v.options(w)
	v.aim(w, pixel(size), options)

	imgui.SetNextItemAllowOverlap()
	imgui.InvisibleButtonV("world", size, imgui.ButtonFlagsMouseButtonLeft|imgui.ButtonFlagsMouseButtonMiddle)
	ui.Name("World")
	v.interact(w, pixel(imgui.MousePos().Sub(origin)), &options)
	options.Hovered = v.hovered
	v.stage.Draw(&v.list, v.camera, options)
	v.painter.paint(w.host, &v.list, origin)
	v.drawButtons(w, origin, size)
	w.drawBanners(origin, size)
	v.drawMenu(w)
}

func (w *window) whyEmpty() string {
	switch job := w.slowJob(); {
	case w.Followed != "":
		return "Waiting for the game to write " + w.Followed
	case w.Awaiting != "":
		return w.Awaiting
	case job != nil:
		return job.Title + "…"
	case len(w.Jobs()) > 0:
		return ""
	case w.Ticket != "":
		return "Listening. Start the game from its editor, and it will show here."
	case w.CanStartGame() == nil:
		return "The game is not running. Shift+F5 starts it."
	}
	return "Drop a recording, a trace or a scene here, or press Ctrl+O."
}

func (v *viewport) options(w *window) view.Options {
	options := view.DefaultOptions()
	options.Overlays, options.Legend, options.Selected = w.settings.overlays(), !w.settings.HideLegend, w.Selected
	options.Scale, options.MeasureText = float64(w.host.Scale()), v.painter.measure
	options.Playing, options.Controls = w.Mode() != debugger.Paused, pixel(buttonsSize(w))
	options.Coverage = w.hunts.coverage(w)
	options.Lost = "Nothing is in view. F fits the world."
	if ghost, c := w.Ghost(); c != nil {
		v.ghost.Update(c)
		options.Ghost, options.Title, options.Subtitle = &v.ghost, w.Branch().Name, "ghosts: "+ghost.Name
	} else if ghost != nil {
		options.Title, options.Subtitle = w.Branch().Name, ghost.Name+" does not have this frame"
	}
	if f := w.Finding; f != nil && f.Pos.Frame == w.Cursor().Frame() {
		options.Evidence, options.Title = &f.Evidence, f.Check
	} else if !w.settings.HideWhy && !w.why.wasPushed(w) {
		options.Legs = w.why.legs(w)
	}
	if motion, ok := w.why.motion(w); ok && (w.why.hovered || !w.settings.HideWhy && options.Evidence == nil) && w.Cursor().EndsFrame() {
		options.Holds = motion.Holds
	}
	if meeting, ok := w.pair.meeting(w); ok {
		options.Meeting, options.Evidence, options.Legs, options.Holds = meeting, nil, nil, nil
	} else if w.why.hovered {
		options.Evidence, options.Legs = nil, w.why.legs(w)
	}
	return options
}

// loadTrails reads the frames before a jump in the background; playing forwards needs none.
func (v *viewport) loadTrails(w *window) {
	now := moment{cursor: w.Cursor(), frame: w.Cursor().Frame()}
	if !v.stage.NeedsTrails(w.settings.overlays()) || w.Mode() != debugger.Paused || v.trailsFor == now {
		return
	}
	r := w.Branch().Recording
	if v.trails.Ask(w.Session, now, "", func(ctx context.Context, _ tape.Progress) (*view.Past, error) {
		return view.LoadTrails(ctx, r.Cursor(), now.frame)
	}) {
		if v.trails.Err == nil {
			v.stage.AddTrails(v.trails.Answer)
		}
		v.trails, v.trailsFor = debugger.Query[moment, *view.Past]{}, now
	}
}

func (v *viewport) aim(w *window, size plane.Vec, options view.Options) {
	resized := size != plane.Vec{X: v.camera.Width, Y: v.camera.Height}
	v.camera.Width, v.camera.Height, v.camera.Zoom = size.X, size.Y, cmp.Or(v.camera.Zoom, 1)
	v.camera.YUp = v.stage.YUp()
	if w.Aim == nil && v.hasLostTheAction(w) {
		w.Aim = &debugger.Aim{}
	}
	if w.Aim != nil && !w.Seeking() {
		if bounds, ok := v.boundsOf(w.Aim); ok {
			v.closedUp = nil
			if len(w.Aim.Entities) > 0 {
				v.closedUp = new(w.moment())
			}
			v.fitted = bounds.Size()
			v.aimed, v.tracking, resized = &bounds, v.tracking && len(w.Aim.Entities) > 0, true
			w.Aim = nil
		} else if len(w.Aim.Entities) > 0 {
			w.Aim = nil // only the wish to see the whole world waits for there to be one
		}
	}
	if widened := w.Mode() == debugger.Tailing && v.widen(); (resized || widened) && v.aimed != nil {
		v.camera.Frame(*v.aimed, options)
	}
	if bounds, ok := v.stage.BoundsOf(w.Selected); ok && v.tracking && !v.dragging {
		v.camera.Center = bounds.Center()
	}
}

// widen lets a fitted view grow with a world that is being written, though not so far that one runaway shrinks the rest to nothing.
func (v *viewport) widen() bool {
	const mostGrowth = 4
	if v.aimed == nil || v.closedUp != nil {
		return false
	}
	world, ok := v.stage.Bounds()
	all := v.aimed.Union(world)
	if !ok || all == *v.aimed || all.Size().Len() > mostGrowth*v.fitted.Len() {
		return false
	}
	v.aimed = &all
	return true
}

// hasLostTheAction reports whether time has moved the selection out of a
// close-up. A view that the user has panned or zoomed is left alone.
func (v *viewport) hasLostTheAction(w *window) bool {
	if v.aimed == nil || v.closedUp == nil || *v.closedUp == w.moment() {
		return false
	}
	bounds, placed := v.stage.BoundsOf(w.Selected)
	if !placed || v.tracking {
		return !placed
	}
	at := v.camera.ToScreen(bounds.Center())
	return w.Mode() == debugger.Live || at.X < 0 || at.Y < 0 || at.X > v.camera.Width || at.Y > v.camera.Height
}

func (v *viewport) boundsOf(aim *debugger.Aim) (plane.Bounds, bool) {
	if aim.Evidence != nil {
		if evidence, ok := view.EvidenceBounds(aim.Evidence); ok {
			if body, placed := v.stage.BoundsOf(aim.Entities...); placed {
				evidence = evidence.Union(body)
			}
			return evidence.Grown(min(evidence.Size().X, evidence.Size().Y) / 2), true
		}
	}
	bounds, ok := v.stage.CloseUp(aim.Entities...)
	if !ok && (len(aim.Entities) == 0 || v.aimed == nil) {
		return v.stage.Bounds()
	}
	return bounds, ok
}

func (v *viewport) interact(w *window, mouse plane.Vec, options *view.Options) {
	input := imgui.CurrentIO()
	v.hovered = value.None
	if imgui.IsItemHovered() {
		if id, ok := v.stage.Pick(v.camera, mouse); ok {
			v.hovered = id
		}
		if wheel := input.MouseWheel(); wheel != 0 {
			v.camera.ZoomAt(mouse, math.Pow(1.2, float64(wheel)))
			v.aimed = nil
		}
		if imgui.IsMouseClickedBool(imgui.MouseButtonRight) {
			v.menuAt = v.camera.ToWorld(mouse)
			if v.hovered != value.None {
				w.Selected = v.hovered
			}
			imgui.OpenPopupStr("world")
		}
	}
	if imgui.IsItemActivated() {
		v.dragging = imgui.IsMouseDown(imgui.MouseButtonLeft) && v.hovered != value.None && v.hovered == w.Selected &&
			w.CanEdit(target.CanSet) == nil && w.Mode() == debugger.Paused
	}
	dragged := pixel(imgui.MouseDragDeltaV(imgui.MouseButtonLeft, -1))
	switch moved := dragged != (plane.Vec{}); {
	case v.dragging && moved:
		v.dragBody(w, v.camera.ToUnits(dragged), options)
	case imgui.IsItemActive() && (moved || imgui.IsMouseDown(imgui.MouseButtonMiddle)):
		v.camera.Pan(pixel(input.MouseDelta()))
		v.aimed, v.tracking = nil, false
	case imgui.IsItemDeactivated() && imgui.IsMouseReleased(imgui.MouseButtonLeft) && !moved:
		w.choose(v.hovered)
	}
	v.dragging = v.dragging && imgui.IsItemActive()
}

func viewButtons(w *window) []*action {
	return []*action{w.actions.fit, w.actions.closeUp, w.actions.track}
}

// buttonsSize returns the room that the buttons take in the top-right corner, with their margins.
func buttonsSize(w *window) imgui.Vec2 {
	size := ui.V(ui.Em(0.7), imgui.FrameHeight()+ui.Em(0.9))
	for _, a := range viewButtons(w) {
		size.X += ui.Width(a.name) + 2*imgui.CurrentStyle().FramePadding().X + ui.Em(0.2)
	}
	return size
}

func (v *viewport) drawButtons(w *window, origin, size imgui.Vec2) {
	room := buttonsSize(w)
	corner, margin := origin.Add(ui.V(size.X-room.X, 0)), ui.V(ui.Em(0.25), ui.Em(0.25))
	// A plate keeps the world from showing between the buttons, and through a disabled one.
	imgui.WindowDrawList().AddRectFilledV(corner.Add(margin), corner.Add(room).Sub(margin), ui.Canvas, ui.Em(0.35), 0)
	imgui.SetCursorScreenPos(corner.Add(ui.V(ui.Em(0.45), ui.Em(0.45))))
	for i, a := range viewButtons(w) {
		if i > 0 {
			imgui.SameLineV(0, ui.Em(0.2))
		}
		a.button()
	}
}

func (v *viewport) drawMenu(w *window) {
	if !imgui.BeginPopup("world") {
		return
	}
	ui.CloseOnEscape()
	words := "New box here"
	if w.needsEntity() == nil {
		words = "Copy " + w.nameOf(w.Selected) + " to here"
	}
	if ui.MenuItem(words, "", false, w.CanRun(), "") {
		w.spawnAt(v.menuAt)
	}
	menuItems(w.actions.remove, nil, w.actions.closeUp, w.actions.track, w.actions.fit)
	imgui.EndPopup()
}
