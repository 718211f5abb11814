//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

// An entityRow is one line under Entities: an entity, or a fold that stands for all of one kind.
type entityRow struct {
	id value.ID
	// depth is how far it is indented: a part under its owner, or a member under its fold.
	depth  int
	isPart bool
	// fold is the kind's label, and members how many it stands for. They are set only for a fold.
	fold    string
	members int
}

const (
	// leastFoldedScenery and leastFoldedCrowd are how many of a kind get a fold, among solids and among the rest.
	leastFoldedScenery, leastFoldedCrowd = 4, 16
	// mostInTree is the largest world in which reading every label is quick enough.
	mostInTree = 20000
)

// arrange makes a tree of some entities. The actors come first, each with its parts, and then the folds.
func (l *entityList) arrange(w *window, ids []value.ID) {
	l.rows = l.rows[:0]
	if l.search != "" || len(ids) > mostInTree {
		for _, id := range ids {
			l.rows = append(l.rows, entityRow{id: id})
		}
		return
	}
	state, lens := w.Cursor().State(), w.Lens()
	parts, kinds := map[value.ID][]value.ID{}, map[string][]value.ID{}
	var wholes []value.ID
	kindOf := map[value.ID]string{}
	for _, id := range ids {
		slot, _ := state.Slot(id)
		if owner, isPart := lens.OwnerOf(state, slot); isPart {
			parts[state.ID(owner)] = append(parts[state.ID(owner)], id)
			continue
		}
		kindOf[id] = roles.KindName(lens.Label(state, slot))
		wholes, kinds[kindOf[id]] = append(wholes, id), append(kinds[kindOf[id]], id)
	}
	add := func(id value.ID, depth int) {
		l.rows = append(l.rows, entityRow{id: id, depth: depth})
		for _, part := range parts[id] {
			l.rows = append(l.rows, entityRow{id: part, depth: depth + 1, isPart: true})
		}
	}
	var folded []string
	for _, id := range wholes {
		switch kind := kindOf[id]; {
		case kind == "" || !isFolded(w, kinds[kind]):
			add(id, 0)
		case id == kinds[kind][0]:
			folded = append(folded, kind)
		}
	}
	if slot, alive := state.Slot(w.Selected); alive && w.Selected != l.revealed {
		owner, _ := lens.OwnerOf(state, slot)
		l.unfolded[kindOf[state.ID(owner)]] = true
	}
	for _, kind := range folded {
		l.rows = append(l.rows, entityRow{id: kinds[kind][0], fold: kind, members: len(kinds[kind])})
		for i := 0; l.unfolded[kind] && i < len(kinds[kind]); i++ {
			add(kinds[kind][i], 1)
		}
	}
}

func isFolded(w *window, kind []value.ID) bool {
	if len(kind) < leastFoldedScenery || len(kind) >= leastFoldedCrowd {
		return len(kind) >= leastFoldedCrowd
	}
	e := w.viewport.stage.Entity(kind[0])
	return e != nil && e.Solid
}
