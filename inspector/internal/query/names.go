package query

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A nameSearch finds the entities that a user means by an id, "#" and an id, or a label.
type nameSearch struct {
	name string
	ids  [2]value.ID
	// best is how well those found so far fit. An entity that fits less well is left out.
	best  fit
	found []life
}

// A fit is how well a name fits an entity. Higher is better.
type fit uint8

const (
	noFit fit = iota
	asPart
	inOtherCase
	byLabel
	byID
)

// A life is the frames in which one entity existed.
type life struct {
	id     value.ID
	frames tape.Range
}

func newNameSearch(name string) *nameSearch {
	return &nameSearch{name: name, ids: [2]value.ID{value.ParseID(name), value.ParseID(strings.TrimPrefix(name, "#"))}}
}

func (n *nameSearch) fit(id value.ID, label string) fit {
	switch spelled, isText := value.Spelling(uint64(id)); {
	case id == value.None || id == value.World || n.name == "":
		return noFit
	case id == n.ids[0] || id == n.ids[1]:
		return byID
	case label == n.name:
		return byLabel
	case strings.EqualFold(label, n.name) || isText && strings.EqualFold(spelled, n.name):
		return inOtherCase
	case text.IsLabel(n.name, label):
		return asPart
	}
	return noFit
}

// consider reports whether it kept the entity, as the last of those found.
func (n *nameSearch) consider(l life, label string) bool {
	fit := n.fit(l.id, label)
	if fit == noFit || fit < n.best {
		return false
	}
	if fit > n.best {
		n.best, n.found = fit, nil
	}
	n.found = append(n.found, l)
	return true
}

func (n *nameSearch) sortedIDs() []value.ID {
	ids := make([]value.ID, len(n.found))
	for i, l := range n.found {
		ids[i] = l.id
	}
	slices.SortFunc(ids, value.ID.Compare)
	return slices.Compact(ids)
}

func living(s *tape.State, lens *roles.Lens, name string) []value.ID {
	n := newNameSearch(name)
	for _, id := range n.ids {
		if _, alive := s.Slot(id); alive && id != value.World {
			return []value.ID{id}
		}
	}
	for slot, id := range s.IDs {
		n.consider(life{id: id}, lens.Label(s, tape.Slot(slot)))
	}
	return n.sortedIDs()
}

// NamedAt returns the entities that a name means at the cursor: the one with that id, or else those with
// that label. One that died earlier in the same frame still counts, since that frame's events are about it.
func NamedAt(ctx context.Context, c *tape.Cursor, name string) ([]value.ID, error) {
	if ids := living(c.State(), roles.NewLens(c.Recording()), name); len(ids) > 0 {
		return ids, nil
	}
	w, err := NewWalker(ctx, c.Recording(), c.Pos(), nil)
	if err != nil {
		return nil, err
	}
	for more := true; more && w.Pos().Frame == c.Frame(); {
		died := len(w.Step().Died) > 0
		more = w.Back()
		if more && died {
			if ids := living(w.State(), w.Lens, name); len(ids) > 0 {
				return ids, nil
			}
		}
	}
	n, err := searchEverywhere(ctx, c.Recording(), name)
	if err != nil {
		return nil, err
	}
	nearest := n.found[0]
	for _, l := range n.found {
		if l.frames.From <= c.Frame() {
			nearest = l
		}
	}
	return nil, fmt.Errorf("entity %s does not exist at %s; it does in %v", text.Quote(name), MomentText(c), nearest.frames)
}

// EverNamed returns every entity that a name means at some time. It fails if there is none.
func EverNamed(ctx context.Context, r *tape.Recording, name string) ([]value.ID, error) {
	n, err := searchEverywhere(ctx, r, name)
	if err != nil {
		return nil, err
	}
	return n.sortedIDs(), nil
}

// Resolve finds the one entity that a name means at pos, or failing that at any time.
func Resolve(ctx context.Context, r *tape.Recording, name string, pos tape.Pos) (value.ID, error) {
	w, err := NewWalker(ctx, r, pos, nil)
	if err != nil {
		return value.None, err
	}
	if ids := living(w.State(), w.Lens, name); len(ids) > 0 {
		return OnlyOne(name, ids)
	}
	ids, err := EverNamed(ctx, r, name)
	if err != nil {
		return value.None, err
	}
	return OnlyOne(name, ids)
}

// OnlyOne returns the entity that a name was found to mean, for a question that cannot do with several.
func OnlyOne(name string, ids []value.ID) (value.ID, error) {
	if len(ids) == 1 {
		return ids[0], nil
	}
	const mostListed = 10
	var listed []string
	for _, id := range ids[:min(len(ids), mostListed)] {
		listed = append(listed, text.Clean(id.String()))
	}
	return value.None, fmt.Errorf("%d entities have the label %s; name one by its id, such as %s", len(ids), text.Quote(name), strings.Join(listed, ", "))
}

func searchEverywhere(ctx context.Context, r *tape.Recording, name string) (*nameSearch, error) {
	const mostSuggested = 1000
	w, err := NewWalker(ctx, r, startOfAll, nil)
	if err != nil {
		return nil, err
	}
	all, _ := r.Frames()
	n, others, alive := newNameSearch(name), map[string]bool{}, map[value.ID]int{}
	for more := true; more; more = w.Forward() {
		step, state := w.Step(), w.State()
		for _, died := range step.Died {
			if i, ok := alive[died.ID]; ok && i < len(n.found) && n.found[i].id == died.ID {
				n.found[i].frames.To = step.Frame
			}
			delete(alive, died.ID)
		}
		for _, slot := range w.newlyNamed() {
			id, label := state.IDs[slot], w.Lens.Label(state, slot)
			if _, known := alive[id]; !known && n.consider(life{id, tape.Range{From: step.Frame, To: all.To}}, label) {
				alive[id] = len(n.found) - 1
			}
			if label != "" && len(others) < mostSuggested {
				others[label] = true
			}
		}
	}
	switch {
	case w.Failure() != nil || len(n.found) > 0:
		return n, w.Failure()
	case len(others) == 0 || strings.Trim(name, "#0123456789") == "":
		return nil, fmt.Errorf("unknown entity %s: none has that id or label", text.Quote(name))
	}
	return nil, text.Unknown("entity", name, slices.Sorted(maps.Keys(others)))
}

// newlyNamed lists the slots to which the current step may have given an id or a label.
func (w *Walker) newlyNamed() []tape.Slot {
	if w.Step().IsFresh() {
		return w.State().Entities()
	}
	slots := written(w.Step(), w.Lens, roles.SetOf(roles.Label, roles.Owner))
	for _, born := range w.Step().Born {
		slots = append(slots, born.Slot)
	}
	return slots
}

// MomentText writes where a cursor is, as SeekText reads it.
func MomentText(c *tape.Cursor) string {
	if c.Frame() != c.Pos().Frame || c.Pos().Step >= len(c.FrameSteps())-1 {
		return fmt.Sprint(c.Frame())
	}
	return c.Step().Text()
}

// NamedNear returns all that a name means at any step of the cursor's frame, or failing that the one which is nearest in time.
func NamedNear(ctx context.Context, c *tape.Cursor, name string) ([]value.ID, error) {
	w, err := NewWalker(ctx, c.Recording(), tape.EndOf(c.Frame()), nil)
	if err != nil {
		return nil, err
	}
	ids := living(w.State(), w.Lens, name)
	for more := true; more && w.Pos().Frame == c.Frame(); {
		died := len(w.Step().Died) > 0
		more = w.Back()
		if more && died {
			ids = append(ids, living(w.State(), w.Lens, name)...)
		}
	}
	slices.SortFunc(ids, value.ID.Compare)
	if len(ids) > 0 {
		return slices.Compact(ids), nil
	}
	n, err := searchEverywhere(ctx, c.Recording(), name)
	if err != nil {
		return nil, err
	}
	away := func(l life) int64 { return max(l.frames.From-c.Frame(), c.Frame()-l.frames.To) }
	return []value.ID{slices.MinFunc(n.found, func(a, b life) int { return cmp.Compare(away(a), away(b)) }).id}, nil
}
