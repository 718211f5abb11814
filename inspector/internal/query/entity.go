package query

import (
	"context"
	"fmt"
	"slices"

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
