//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/derive"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// inspector shows every field of the selection, and what the current step did to each.
type inspector struct {
	sheet    sheet
	sheetFor sheetKey
	absence  debugger.Query[sheetKey, absence]
	menu     fieldMenu
	// name is that of the entity in namedFor when it was last seen alive.
	name     string
	namedFor sheetKey
}

// An absence says why an entity is not there, and what it is called while it is.
type absence struct {
	query.Life
	name string
}

func explainAbsence(ctx context.Context, r *tape.Recording, answers debugger.Answers, key sheetKey, progress tape.Progress) (a absence, err error) {
	if a.Life, err = query.Lifespan(ctx, r, key.id, key.pos, progress); err != nil || a.Stage != query.Dead && a.Stage != query.Unborn {
		return a, err
	}
	c := r.Cursor()
	if err := c.SeekNear(a.Pos); err != nil {
		return a, err
	}
	if a.Stage == query.Dead {
		c.Prev()
	}
	a.name = answers.Lens().Name(c.State(), key.id)
	return a, nil
}

type sheetKey struct {
	moment
	id     value.ID
	paused bool
}

// A sheet is one entity's components now, and before the current step.
type sheet struct {
	alive       bool
	now, before value.Value
	// writers names, for each component, the systems that wrote it so far in this frame.
	writers map[string][]string
}

func subject(w *window) value.ID {
	if w.Selected == value.None {
		return value.World
	}
	return w.Selected
}

func componentsOf(state *tape.State, id value.ID) value.Value {
	if slot, alive := state.Slot(id); alive {
		return state.Components(slot)
	}
	return value.Value{}
}

func readSheet(c *tape.Cursor, id value.ID, withHistory bool) (s sheet) {
	s.now = componentsOf(c.State(), id)
	s.alive, s.before = s.now.Exists(), s.now
	slot, _ := c.State().Slot(id)
	if !s.alive || !withHistory || c.Frame() != c.Pos().Frame {
		return s
	}
	if step := c.Step(); step.Touches(slot) && !step.IsFresh() {
		c.Before(func(state *tape.State) { s.before = componentsOf(state, id) })
	}
	s.writers = map[string][]string{}
	for step := range c.FrameSoFar() {
		for i := range step.Changes {
			if change := &step.Changes[i]; change.Touches(slot) && !step.IsFresh() {
				s.writers[change.Layout.Name] = append(s.writers[change.Layout.Name], step.System)
			}
		}
	}
	return s
}

func (p *inspector) draw(w *window) {
	id := subject(w)
	key := sheetKey{w.moment(), id, w.Mode() == debugger.Paused}
	if key != p.sheetFor {
		p.sheet, p.sheetFor = readSheet(w.Cursor(), id, key.paused), key
	}
	p.drawHeading(w, id)
	if !p.sheet.alive {
		p.drawAbsence(w, key)
		return
	}
	var other value.Value
	if _, ghost := w.Ghost(); ghost != nil {
		other = componentsOf(ghost.State(), id)
		if !other.Exists() {
			ui.Wrapped(ui.Good, "It does not exist in the other run.")
		}
	}
	ui.Child("components", ui.V(0, 0), func() {
		for _, name := range p.componentOrder(w, other) {
			imgui.PushIDStr(name)
			p.drawComponent(w, name, other)
			imgui.PopID()
		}
		if w.Selected == value.None {
			ui.Hint("Click a body, or a line under Entities, to see its components.")
		} else if id != value.World {
			p.drawAdd(w, id)
		}
	})
	p.menu.draw(w)
}

// componentOrder puts first the game's own variables and then what bears on movement, and takes in those that only the past or the other run has.
func (p *inspector) componentOrder(w *window, other value.Value) (names []string) {
	for _, f := range slices.Concat(p.sheet.now.Fields(), p.sheet.before.Fields(), other.Fields()) {
		if !slices.Contains(names, f.Name) && (f.Name != target.CountersResource || subject(w) != value.World) {
			names = append(names, f.Name)
		}
	}
	order := []roles.Role{roles.Position, roles.KnockbackVelocity, roles.Velocity, roles.Size, roles.Radius}
	rank := func(name string) int {
		holds := func(r roles.Role) bool { _, ok := tape.CutComponent(w.Lens().Path(r), name); return ok }
		if name == derive.Vars {
			return -1
		}
		if i := slices.IndexFunc(order, holds); i >= 0 {
			return i
		} else if holds(roles.Label) || isAboutOrigin(name) {
			return len(order) + 1
		}
		return len(order)
	}
	slices.SortStableFunc(names, func(a, b string) int { return rank(a) - rank(b) })
	return names
}

// isAboutOrigin reports a component that says where an entity and its roles were found, and not how it plays.
func isAboutOrigin(component string) bool {
	return component == derive.Identity || component == derive.Guessed
}

func (p *inspector) drawHeading(w *window, id value.ID) {
	title, state := w.nameOf(id), w.Cursor().State()
	if p.sheet.alive {
		p.name, p.namedFor = title, p.sheetFor
	} else if p.namedFor.id == id && p.namedFor.cursor == w.Cursor() {
		title = p.name
	}
	if slot, alive := state.Slot(id); alive && id != value.World && w.Lens().Label(state, slot) == "" {
		title += "  ~ " + w.Lens().Describe(state, slot) + " (inferred)"
	}
	imgui.AlignTextToFramePadding()
	room := imgui.ContentRegionAvail().X - ui.Width("Copy") - 2*imgui.CurrentStyle().FramePadding().X
	ui.Text(ui.Accent, ui.Fit(title, room-ui.Em(0.5)))
	imgui.SameLineV(imgui.CurrentStyle().WindowPadding().X+room, 0)
	if ui.Button("Copy", w.actions.copy.tip()...) {
		p.copyAll(w)
	}
	if path, ok := p.sheet.now.Member(derive.Identity).Member("path").Text(); ok && !strings.HasPrefix(title, path+" ") {
		ui.Fitted(ui.Dim, path)
		ui.Tip(path)
	}
}

func (p *inspector) copyAll(w *window) {
	w.copy(w.nameOf(subject(w)), string(componentsOf(w.Cursor().State(), subject(w)).AppendJSON(nil)))
}

func (p *inspector) drawAbsence(w *window, key sheetKey) {
	r, answers := w.Branch().Recording, w.Ask()
	if key.paused {
		p.absence.Ask(w.Session, key, "", func(ctx context.Context, progress tape.Progress) (absence, error) {
			return explainAbsence(ctx, r, answers, key, progress)
		})
	}
	life := p.absence.Answer
	if p.absence.For.id != key.id || p.absence.For.cursor != key.cursor || p.absence.Err != nil {
		life = absence{Life: query.Life{Stage: query.Alive}}
	} else if life.name != "" {
		p.name, p.namedFor = life.name, key
	}
	switch life.Stage {
	case query.Dead:
		ui.Text(ui.Changed, "Already dead")
	case query.Unborn:
		ui.Text(ui.Changed, "Not yet born")
	default:
		ui.Wrapped(ui.Changed, "It does not exist at this moment.")
		return
	}
	if ui.Link(ui.Accent, life.Sentence, "Go there") {
		w.Jump(life.Pos)
	}
}

func (p *inspector) drawComponent(w *window, name string, other value.Value) {
	now, before := p.sheet.now.Member(name), p.sheet.before.Member(name)
	c, note := ui.Dim, ""
	writers, written := p.sheet.writers[name], ""
	if n := len(writers); n > 0 {
		note, written = "by "+writers[n-1], "Written so far in this frame by "+strings.Join(writers, ", then ")
	}
	if earlier := len(writers) - 1; earlier > 0 {
		note += fmt.Sprintf(" +%d", earlier)
	}
	switch system := w.Cursor().Step().System; {
	case !now.Exists() && before.Exists():
		c, note = ui.Changed, "removed by "+system
	case !now.Exists():
		c, note = ui.Good, "only in the other run"
	case !before.Exists():
		c, note = ui.Changed, "added by "+system
	case !value.Equal(now, before):
		c, note = ui.Changed, "by "+system
	case other.Exists() && !other.Member(name).Exists():
		c, note = ui.Good, "not in the other run"
	}
	open := ui.Section(name, c, note, !isAboutOrigin(name))
	ui.Tip(name+" "+note, written, "Right-click to copy, watch or remove the component")
	if imgui.IsItemClickedV(imgui.MouseButtonRight) {
		p.menu.open(w, name, now)
	}
	if f := (fieldRow{name, now, before, other.Member(name)}); open && (len(f.shown().Fields()) > 0 || !f.shown().IsNested()) {
		ui.Table("fields", 0, []float32{-0.4, -0.6}, func() {
			if f.shown().IsNested() {
				p.drawMembers(w, f, 0)
			} else {
				p.drawField(w, "value", f, 0)
			}
		})
	}
}

// A fieldRow is one path's value now, before the step, and in the other run.
type fieldRow struct {
	path               string
	now, before, other value.Value
}

func (f fieldRow) shown() value.Value {
	for _, v := range []value.Value{f.now, f.before} {
		if v.Exists() {
			return v
		}
	}
	return f.other
}

func (p *inspector) drawMembers(w *window, f fieldRow, depth int) {
	const mostShown = 64
	whole := f.shown()
	for i := range min(len(whole.Fields()), mostShown) {
		name := whole.NameOf(i)
		p.drawField(w, name, fieldRow{value.Join(f.path, name), f.now.Member(name), f.before.Member(name), f.other.Member(name)}, depth)
	}
	if more := len(whole.Fields()) - mostShown; more > 0 {
		imgui.TableNextColumn()
		imgui.TableNextColumn()
		ui.Fitted(ui.Dim, fmt.Sprintf("%d more; Copy gives them all", more))
	}
}

func (p *inspector) drawField(w *window, name string, f fieldRow, depth int) {
	whole := f.shown()
	unfolds := whole.IsNested() && !whole.IsVector() && len(whole.Fields()) > 0 &&
		(whole.Kind() == value.Object || len(whole.Brief()) > 24 || slices.ContainsFunc(whole.Fields(), func(item value.Field) bool { return isLink(item.Value) }))
	imgui.TableNextRow()
	imgui.TableNextColumn()
	imgui.PushIDStr(f.path)
	p.drawRow(w, f)
	imgui.PopID()
	ui.Fitted(ui.Dim, strings.Repeat("   ", depth)+name)
	imgui.TableNextColumn()
	if unfolds {
		p.drawMembers(w, f, depth+1)
		return
	}
	switch {
	case isLink(f.now):
		if f.before.Exists() && !value.Equal(f.now, f.before) {
			ui.Fitted(ui.Changed, f.before.Brief()+" →")
			imgui.SameLineV(0, ui.Width(" "))
		}
		ui.Fitted(ui.Accent, linkText(w, f.now))
	case f.now.Exists() && f.before.Exists() && !value.Equal(f.now, f.before):
		old, now := distinct(w.Lens(), f.path, f.before, f.now)
		ui.Fitted(ui.Dim, old)
		if ui.Width(old+" → "+now) <= imgui.ContentRegionAvail().X {
			imgui.SameLineV(0, ui.Width(" "))
		}
		ui.Fitted(ui.Changed, "→ "+now)
	case f.now.Exists() && !f.before.Exists():
		ui.Fitted(ui.Changed, brief(w.Lens(), f.path, f.now))
	case f.now.Kind() == value.Opaque:
		ui.Fitted(ui.Dim, f.now.Brief())
	case f.now.Exists():
		ui.Fitted(ui.Plain, brief(w.Lens(), f.path, f.now))
	case f.before.Exists():
		ui.Fitted(ui.Faint, brief(w.Lens(), f.path, f.before))
	}
	if f.other.Exists() && !value.Equal(f.now, f.other) && f.other.Kind() != value.Event {
		_, other := distinct(w.Lens(), f.path, f.now, f.other)
		ui.Fitted(ui.Good, "other: "+other)
	}
}

// drawRow takes the clicks on a field. One on a link's value follows it.
func (p *inspector) drawRow(w *window, f fieldRow) {
	clicked := ui.Row(false)
	ui.Name(f.path)
	onLink := isLink(f.now) && imgui.TableGetHoveredColumn() == 1
	switch {
	case clicked && onLink:
		w.Selected = value.ID(f.now.Bits())
	case clicked || imgui.IsItemClickedV(imgui.MouseButtonRight):
		p.menu.open(w, f.path, f.now)
	case imgui.IsItemHovered() && onLink:
		imgui.SetMouseCursor(imgui.MouseCursorHand)
		ui.Tip("Select " + linkText(w, f.now))
	case imgui.IsItemHovered():
		ui.Tip(f.path+" = "+f.now.String(), "Click to edit, plot or copy it, or to see who wrote it")
	}
}

func isLink(v value.Value) bool { return v.Kind() == value.Entity }

func linkText(w *window, link value.Value) string {
	if id := value.ID(link.Bits()); id != value.World {
		return w.nameOf(id)
	}
	return link.Brief()
}

func (p *inspector) drawAdd(w *window, id value.ID) {
	imgui.Spacing()
	if ui.ButtonIf(w.CanRun(), "Add a component", "Add one with its default values, and re-run on a new branch") {
		imgui.OpenPopupStr("add")
	}
	ui.Flow(w.actions.remove.name)
	w.actions.remove.button()
	if !imgui.BeginPopup("add") {
		return
	}
	ui.CloseOnEscape()
	for _, component := range w.program.Game.Components().Fields() {
		if !p.sheet.now.Member(component.Name).Exists() && ui.Choice(component.Name, false) {
			p.menu.openToAdd(w, id, component)
		}
	}
	imgui.EndPopup()
}
