package query

import (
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

// A LifeStage says whether an entity exists at some moment.
type LifeStage uint8

// The stages.
const (
	NeverLives LifeStage = iota
	Unborn
	Alive
	Dead
)

// A Life says where a moment lies in the life of an entity.
type Life struct {
	Stage LifeStage
	// Pos and System are the step that destroyed a Dead entity, or that will create an Unborn one.
	Pos    tape.Pos
	System string
	// Sentence says the same, as in "bullet (#7) was destroyed in frame 12, by Damage".
	Sentence string
}

// Lifespan says whether an entity exists at pos, and if not, when it died or will be born.
func Lifespan(ctx context.Context, r *tape.Recording, id value.ID, pos tape.Pos, progress tape.Progress) (Life, error) {
	w, err := newWalker(ctx, r, pos, progress)
	if err != nil {
		return Life{}, err
	}
	life := w.life(id)
	return life, w.err()
}

func (w *walker) alive(id value.ID) bool {
	_, alive := w.State().Slot(id)
	return alive
}

func (w *walker) life(id value.ID) Life {
	if w.alive(id) {
		return Life{Stage: Alive, Sentence: w.name(id) + " is alive"}
	}
	origin := w.Pos()
	for later := w.stepHere(); w.prev(); later = w.stepHere() {
		if w.alive(id) {
			later.Stage, later.Sentence = Dead, w.name(id)+" was destroyed "+when(later.Pos, later.System)
			return later
		}
	}
	for more := w.seek(origin); more; more = w.next() {
		if w.alive(id) {
			life := w.stepHere()
			life.Stage, life.Sentence = Unborn, w.name(id)+" is created "+when(life.Pos, life.System)
			return life
		}
	}
	return Life{Sentence: w.name(id) + " is not in the recording"}
}

func (w *walker) stepHere() Life { return Life{Pos: w.Pos(), System: w.Step().System} }

// when words a step for the end of a sentence: "in frame 12, by Damage".
func when(pos tape.Pos, system string) string {
	switch {
	case system == tape.StepStart:
		return "at the start"
	case system == tape.StepResync:
		return fmt.Sprintf("in the frames lost before frame %d", pos.Frame)
	case system == tape.StepEdit:
		return inFrame(pos.Frame) + ", by an edit"
	case tape.IsSystem(system):
		return inFrame(pos.Frame) + ", by " + text.Clean(system)
	}
	return inFrame(pos.Frame)
}

// Resolve finds the entity that a user means by an id, "#" and an id, or a
// label, in any letter case. It looks among those alive at pos first, and then
// through the whole recording. An id wins over a label.
func Resolve(ctx context.Context, r *tape.Recording, name string, pos tape.Pos, progress tape.Progress) (value.ID, error) {
	w, err := newWalker(ctx, r, pos, nil)
	if err != nil {
		return value.None, err
	}
	search := newNameSearch(name)
	for _, slot := range w.State().Entities() {
		search.consider(w, slot)
	}
	if search.best() == nil {
		return ResolveAnywhere(ctx, r, name, progress)
	}
	return search.result()
}

// ResolveAnywhere is Resolve with no moment to prefer.
func ResolveAnywhere(ctx context.Context, r *tape.Recording, name string, progress tape.Progress) (value.ID, error) {
	w, err := newWalker(ctx, r, startOfAll, progress)
	if err != nil {
		return value.None, err
	}
	search := newNameSearch(name)
	for more := true; more && len(search.matches[exactID]) == 0; more = w.next() {
		for _, life := range w.Step().Born {
			search.consider(w, life.Slot)
		}
		for _, slot := range written(w.Step(), w.lens, roles.SetOf(roles.Label)) {
			search.consider(w, slot)
		}
	}
	if err := w.err(); err != nil {
		return value.None, err
	}
	return search.result()
}

// written lists the slots in which a step added or changed a component that plays one of some roles.
func written(step *tape.Step, lens *roles.Lens, wanted roles.Set) (slots []tape.Slot) {
	for i := range step.Changes {
		if change := &step.Changes[i]; lens.PlayedBy(change.Layout)&wanted != 0 {
			slots = append(append(slots, change.Added.Slots...), change.Changed.Slots...)
		}
	}
	slices.Sort(slots)
	return slices.Compact(slots)
}

// How well a name fits an entity, best first.
const (
	exactID = iota
	exactLabel
	foldedID
	foldedLabel
	fits
)

const (
	mostIDsListed = 10
	mostLabels    = 10000
)

type nameSearch struct {
	name string
	// ids are the ids that the name may spell: itself, and itself without a leading "#".
	ids     [2]string
	matches [fits][]value.ID
	labels  map[string]bool
}

func newNameSearch(name string) *nameSearch {
	return &nameSearch{name: name, ids: [2]string{name, strings.TrimPrefix(name, "#")}, labels: map[string]bool{}}
}

func (n *nameSearch) consider(w *walker, slot tape.Slot) {
	id, label := w.State().ID(slot), w.lens.Label(w.State(), slot)
	if id == value.World {
		return
	}
	spelled := id.String()
	if _, isText := value.Spelling(uint64(id)); isText {
		n.offer(spelled)
	}
	n.offer(label)
	for fit, holds := range [fits]bool{
		exactID:     spelled == n.ids[0] || spelled == n.ids[1],
		exactLabel:  label != "" && label == n.name,
		foldedID:    strings.EqualFold(spelled, n.ids[1]),
		foldedLabel: label != "" && strings.EqualFold(label, n.name),
	} {
		if holds && len(n.matches[fit]) <= mostIDsListed && !slices.Contains(n.matches[fit], id) {
			n.matches[fit] = append(n.matches[fit], id)
		}
	}
}

// offer keeps a name to suggest, should none fit.
func (n *nameSearch) offer(name string) {
	if name != "" && len(n.labels) < mostLabels {
		n.labels[name] = true
	}
}

func (n *nameSearch) best() []value.ID {
	for _, ids := range n.matches {
		if len(ids) > 0 {
			return ids
		}
	}
	return nil
}

func (n *nameSearch) result() (value.ID, error) {
	ids := n.best()
	switch {
	case len(ids) == 1:
		return ids[0], nil
	case len(ids) == 0 && (len(n.labels) == 0 || strings.Trim(n.name, "#0123456789") == ""):
		return value.None, fmt.Errorf("unknown entity %s: none has that id or label", text.Quote(n.name))
	case len(ids) == 0:
		return value.None, text.Unknown("entity", n.name, slices.Sorted(maps.Keys(n.labels)))
	}
	slices.SortFunc(ids, value.ID.Compare)
	listed := make([]string, len(ids))
	for i, id := range ids {
		listed[i] = text.Clean(id.String())
	}
	if len(listed) > mostIDsListed {
		listed[mostIDsListed] = "..."
	}
	return value.None, fmt.Errorf("%s names several entities: give one of the ids %s", text.Quote(n.name), strings.Join(listed, ", "))
}
