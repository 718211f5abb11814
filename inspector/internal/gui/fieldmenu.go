//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// fieldMenu is what a click on a field or component opens.
type fieldMenu struct {
	field   query.Field
	current value.Value
	typed   string
	problem string
	adding  bool
	opening bool
	writer  debugger.Query[writerKey, *query.Change]
}

type writerKey struct {
	moment
	field query.Field
}

func (m *fieldMenu) open(w *window, path string, current value.Value) {
	w.Pause()
	m.field, m.current, m.problem = query.Field{Entity: subject(w), Path: path}, current, ""
	m.adding, m.opening = false, true
	m.typed = forTyping(w.Lens(), path, current)
}

// openToAdd lets the user see a new component's defaults first, since they may not be valid as they are.
func (m *fieldMenu) openToAdd(w *window, id value.ID, component value.Field) {
	m.open(w, component.Name, component.Value)
	m.field.Entity, m.adding = id, true
}

func (m *fieldMenu) draw(w *window) {
	if m.opening {
		imgui.OpenPopupStr("field")
	}
	if !imgui.BeginPopup("field") {
		return
	}
	defer imgui.EndPopup()
	ui.Text(ui.Accent, m.field.Path)
	m.drawEditor(w)
	ui.CloseOnEscape()
	m.opening = false
	if m.adding {
		return
	}
	imgui.Separator()
	m.drawWriter(w)
	if ui.MenuItem("Previous change", "", false, nil, "Go to the last step before this one that changed it") {
		m.jump(w, query.PreviousChange)
	}
	if ui.MenuItem("Next change", "", false, nil, "Go to the next step that changes it") {
		m.jump(w, query.NextChange)
	}
	imgui.Separator()
	m.drawCommands(w)
}

func (m *fieldMenu) drawEditor(w *window) {
	reason := w.CanSet(m.field.Entity, m.field.Path)
	if m.field.Entity == value.World && strings.HasPrefix(m.field.Path, target.SetupResource) && !w.Game().Linked() {
		reason = cmp.Or(reason, errors.New("switch rules and systems in the Systems panel"))
	}
	if m.opening && reason == nil {
		imgui.SetKeyboardFocusHere()
	}
	imgui.BeginDisabledV(reason != nil)
	entered := ui.Field("New value", "", &m.typed, ui.Em(20))
	imgui.EndDisabled()
	switch {
	case reason != nil:
		ui.WrappedTo(ui.Em(20), ui.Dim, "It cannot be edited: "+reason.Error()+".")
	case m.problem != "":
		ui.WrappedTo(ui.Em(20), ui.Bad, m.problem)
	default:
		ui.Text(ui.Dim, w.editEffect())
	}
	if !entered {
		return
	}
	v, err := parseTyped(m.typed, m.current)
	m.problem = ui.Sentence(err)
	if err == nil {
		w.Edit(target.Set{Entity: m.field.Entity, Path: m.field.Path, Value: v})
		imgui.CloseCurrentPopup()
	}
}

type changeSearch = func(context.Context, *tape.Recording, query.Field, tape.Pos, tape.Progress) (query.Change, bool, error)

func (m *fieldMenu) searching(w *window, search changeSearch) debugger.Work[*query.Change] {
	r, field, pos := w.Branch().Recording, m.field, w.Cursor().Pos()
	return func(ctx context.Context, progress tape.Progress) (*query.Change, error) {
		change, found, err := search(ctx, r, field, pos, progress)
		if !found {
			return nil, err
		}
		return &change, err
	}
}

func (m *fieldMenu) drawWriter(w *window) {
	answered := m.writer.Ask(w.Session, writerKey{w.moment(), m.field}, "Looking for the writer", m.searching(w, query.LastWrite))
	switch change := m.writer.Answer; {
	case !answered:
		ui.Text(ui.Dim, "Looking for who wrote it…")
	case change == nil || change.Fresh:
		ui.Text(ui.Dim, "No system has written it yet.")
	case ui.MenuItem(fmt.Sprintf("Last written by %s in frame %d", change.System, change.Pos.Frame), "", false, nil, describeChange(w, m.field.Path, change)):
		w.Jump(change.Pos)
	}
}

func describeChange(w *window, path string, c *query.Change) string {
	old, now := distinct(w.Lens(), path, c.Old, c.New)
	return old + " → " + now
}

func (m *fieldMenu) jump(w *window, search changeSearch) {
	path := m.field.Path
	debugger.Start(w.Session, "Looking for a change", m.searching(w, search), func(change *query.Change) {
		if change == nil {
			w.Notice = path + " does not change again that way."
			return
		}
		w.Jump(change.Pos)
		w.Notice = fmt.Sprintf("%s changed %s in frame %d: %s", change.System, path, change.Pos.Frame, describeChange(w, path, change))
	})
}

func (m *fieldMenu) drawCommands(w *window) {
	var unplottable error
	_, isNumber := m.current.Float()
	if _, _, isVector := m.current.Vector(); !isNumber && !isVector && m.current.Kind() != value.Bool {
		unplottable = errors.New("only numbers and vectors can be plotted")
	}
	if ui.MenuItem("Plot it", "", false, unplottable, "Pin it under Plots") {
		w.plots.pin(w, plot{title: w.nameOf(m.field.Entity) + " " + m.field.Path, field: m.field})
	}
	if m.field.Entity != value.World && ui.MenuItem("Pin it as a lane", "", false, nil, "Show it frame by frame in the frame meter") {
		w.meter.pin(w, m.field.Path)
	}
	isComponent := !strings.Contains(m.field.Path, ".")
	if ui.MenuItem("Break when it changes", "", false, nil, "Stop playing at the system that changes it") {
		m.breakOn(w, "changed")
	}
	if isComponent && m.field.Entity != value.World && ui.MenuItem("Break when it is removed", "", false, nil, "Stop playing at the system that removes it") {
		m.breakOn(w, "removed")
	}
	if ui.MenuItem("Make an assert…", "", false, nil, "A check of your own about this field, kept in the settings") {
		w.askToAssert(conditionOn(w, m.field, m.current))
	}
	if ui.MenuItem("Copy the value", "", false, nil, "As JSON, with every digit") {
		w.copy(m.field.Path, string(m.current.AppendJSON(nil)))
	}
	if id, ok := m.current.ID(); ok && m.current.Kind() == value.Entity && ui.MenuItem("Select "+w.nameOf(id), "", false, nil, "") {
		w.Selected = id
	}
	if m.field.Entity != value.World {
		component, _, _ := strings.Cut(m.field.Path, ".")
		if ui.MenuItem("Remove "+component, "", false, w.CanRun(), "Take the component away, and re-run on a new branch") {
			w.Edit(target.Remove{Entity: m.field.Entity, Component: component})
		}
	}
}

func (m *fieldMenu) breakOn(w *window, function string) {
	var entities []value.ID
	if m.field.Entity != value.World {
		entities = append(entities, m.field.Entity)
	}
	if b, err := w.Compile(fmt.Sprintf("%s(%q)", function, m.field.Path), entities...); w.Check(err) {
		w.AddBreakpoint(b)
		w.dock.show(breakpointsPanel)
	}
}
