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
	w, err := NewWalker(ctx, r, pos, progress)
	if err != nil {
		return Life{}, err
	}
	life := w.Life(id)
	return life, w.Failure()
}

func (w *Walker) alive(id value.ID) bool {
	_, alive := w.State().Slot(id)
	return alive
}

// Life says where the current step lies in the life of an entity. It may move the walker.
func (w *Walker) Life(id value.ID) Life {
	if w.alive(id) {
		return Life{Stage: Alive, Sentence: w.NameOf(id) + " is alive"}
	}
	origin := w.Pos()
	for later := w.stepHere(); w.Back(); later = w.stepHere() {
		if w.alive(id) {
			later.Stage, later.Sentence = Dead, w.NameOf(id)+" was destroyed "+When(later.Pos, later.System)
			return later
		}
	}
	for more := w.Return(origin); more; more = w.Forward() {
		if w.alive(id) {
			life := w.stepHere()
			life.Stage, life.Sentence = Unborn, w.NameOf(id)+" is created "+When(life.Pos, life.System)
			return life
		}
	}
	return Life{Sentence: w.NameOf(id) + " is not in the recording"}
}

func (w *Walker) stepHere() Life { return Life{Pos: w.Pos(), System: w.Step().System} }

// When words a step for the end of a sentence: "in frame 12, by Damage".
func When(pos tape.Pos, system string) string {
	switch {
	case system == tape.StepStart:
		return "at the start"
	case system == tape.StepResync:
		return fmt.Sprintf("in the frames lost before frame %d", pos.Frame)
	case system == tape.StepEdit:
		return InFrame(pos.Frame) + ", by an edit"
	case tape.IsSystem(system):
		return InFrame(pos.Frame) + ", by " + text.Clean(system)
	}
	return InFrame(pos.Frame)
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
