//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// entityList is the searchable list of what is alive.
type entityList struct {
	search string
	focus  bool

	ids  []value.ID
	rows []entityRow
	// unfolded holds the kinds whose members are listed.
	unfolded map[string]bool
	listed   moment
	searched string
	// notBefore spaces out relisting while playing, since it takes a while for a large world.
	notBefore time.Time
	revealed  value.ID
}

func (l *entityList) draw(w *window) {
	if l.focus {
		imgui.SetKeyboardFocusHere()
		l.focus = false
	}
	ui.Field("Search entities", "Label, id or component", &l.search, -1, w.actions.search.tip()...)
	reveal := -1
	if l.search != l.searched {
		reveal = 0
	}
	l.relist(w)
	if w.Selected != l.revealed {
		l.revealed = w.Selected
		if i := slices.IndexFunc(l.rows, func(row entityRow) bool { return row.id == w.Selected && row.members == 0 }); i >= 0 {
			reveal = i + 1
		}
	}
	ui.Child("list", ui.V(0, 0), func() {
		idWidth := ui.Em(1.8)
		// Numbered ids are longest at the end of the list, and few enough have names to measure them all.
		const measured = 64
		state := w.Cursor().State()
		for _, id := range l.ids[max(len(l.ids)-measured, 0):] {
			if slot, alive := state.Slot(id); !alive || w.Lens().Label(state, slot) != id.String() {
				idWidth = min(max(idWidth, ui.Width(idText(id))), imgui.ContentRegionAvail().X*0.45)
			}
		}
		ui.Table("entities", 0, []float32{idWidth, -1, ui.Em(0.8)}, func() {
			for i := range ui.Rows(len(l.rows)+1, reveal) {
				if i == 0 {
					l.drawResources(w)
				} else if row := l.rows[i-1]; row.members > 0 {
					l.drawFold(row)
				} else {
					l.drawRow(w, row)
				}
			}
		})
		if len(l.ids) == 0 && l.search != "" {
			ui.Hint("No entity has that label, id or component.")
		} else if len(l.ids) == 0 {
			ui.Hint("Nothing is alive at this moment.")
		}
	})
}

func idText(id value.ID) string { return value.OfEntity(id).String() }

func (l *entityList) relist(w *window) {
	isNew := l.search != l.searched || l.listed.cursor != w.Cursor() || w.Selected != l.revealed
	if !isNew && (l.listed == w.moment() || w.Mode() != debugger.Paused && time.Now().Before(l.notBefore)) {
		return
	}
	began := time.Now()
	state, words := w.Cursor().State(), strings.Fields(strings.ToLower(l.search))
	l.ids, l.listed, l.searched = l.ids[:0], w.moment(), l.search
	// Whether a component's name matches is worked out once for each table.
	tables := make([][]*tape.Table, len(words))
	for i, word := range words {
		for _, t := range state.Tables {
			if t != nil && strings.Contains(strings.ToLower(t.Layout.Name), word) {
				tables[i] = append(tables[i], t)
			}
		}
	}
	for _, slot := range state.Entities() {
		matches := true
		for i, word := range words {
			matches = matches && (slices.ContainsFunc(tables[i], func(t *tape.Table) bool { return t.Present.Has(slot) }) ||
				strings.HasPrefix(strings.ToLower(state.IDs[slot].String()), strings.TrimPrefix(word, "#")) ||
				strings.Contains(strings.ToLower(w.Lens().Label(state, slot)), word))
		}
		if matches {
			l.ids = append(l.ids, state.IDs[slot])
		}
	}
	sortNamesByNumber(l.ids)
	if l.unfolded == nil {
		l.unfolded = map[string]bool{}
	}
	l.arrange(w, l.ids)
	l.notBefore = time.Now().Add(10 * time.Since(began))
}

// sortNamesByNumber puts Enemy-2 before Enemy-10, among the ids that are words.
func sortNamesByNumber(ids []value.ID) {
	slices.SortStableFunc(ids, func(a, b value.ID) int {
		nameA, isWordA := value.Spelling(uint64(a))
		nameB, isWordB := value.Spelling(uint64(b))
		if !isWordA || !isWordB {
			return a.Compare(b)
		}
		const digits = "0123456789"
		return cmp.Or(strings.Compare(strings.TrimRight(nameA, digits), strings.TrimRight(nameB, digits)), len(nameA)-len(nameB))
	})
}

func (l *entityList) drawResources(w *window) {
	if ui.Row(w.Selected == value.World) {
		w.Selected = value.World
	}
	ui.Tip("What belongs to the whole game, such as the input")
	imgui.TableNextColumn()
	ui.Text(ui.Dim, "Resources")
}

func (l *entityList) drawFold(row entityRow) {
	if ui.Row(false) {
		l.unfolded[row.fold] = !l.unfolded[row.fold]
		l.listed = moment{}
	}
	ui.Tip("Click to list them, or to fold them again")
	mark := "+"
	if l.unfolded[row.fold] {
		mark = "−"
	}
	ui.Text(ui.Accent, mark)
	imgui.TableNextColumn()
	ui.Fitted(ui.Dim, fmt.Sprintf("%s × %d", row.fold, row.members))
}

func (l *entityList) drawRow(w *window, row entityRow) {
	id, state := row.id, w.Cursor().State()
	slot, alive := state.Slot(id)
	if ui.Row(id == w.Selected) {
		w.choose(id)
		l.revealed = w.Selected
	}
	if imgui.IsItemHovered() && imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft) {
		w.Aim = &debugger.Aim{Entities: []value.ID{id}}
	}
	c, words, note := ui.Faint, "gone", ""
	if alive {
		c, words = ui.Plain, w.Lens().Label(state, slot)
		if words == "" {
			c, words, note = ui.Dim, "~ "+w.Lens().Describe(state, slot), "It has no label; ~ marks a description inferred from its components."
		}
	}
	path := ""
	if alive {
		path, _ = w.Lens().Identity(state, slot).Member("path").Text()
	}
	e := w.viewport.stage.Entity(id)
	knocked := e != nil && e.IsKnocked()
	if knocked {
		note += " K: it is under a knockback."
	}
	ui.Tip(idText(id)+"  "+words, path, strings.TrimSpace(note), "Double-click to zoom in on it  (Z)")
	if words != id.String() { // many engines' ids are their names
		ui.Fitted(ui.Dim, idText(id))
	}
	imgui.TableNextColumn()
	if row.isPart && alive {
		c, words = ui.Dim, cmp.Or(w.Lens().OwnLabel(state, slot), words)
	}
	imgui.SetCursorPosX(imgui.CursorPosX() + ui.Em(0.8)*float32(row.depth))
	ui.Fitted(c, words)
	imgui.TableNextColumn()
	if knocked {
		ui.Text(ui.Knockback, "K")
	}
}
