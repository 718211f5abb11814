package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// idsOf returns the ids that an ENTITY may spell: people copy them from output that writes "#7".
func idsOf(name string) []value.ID {
	return []value.ID{value.ParseID(name), value.ParseID(strings.TrimPrefix(name, "#"))}
}

// living returns the entities that an ENTITY names in a state: the one with that
// id, or else those with that label, or else those with it in another letter case.
func living(state *tape.State, lens *roles.Lens, name string) []value.ID {
	for _, id := range idsOf(name) {
		if _, alive := state.Slot(id); alive && id != value.World {
			return []value.ID{id}
		}
	}
	var exact, folded []value.ID
	for _, slot := range state.Entities() {
		if label := lens.Label(state, slot); label == name {
			exact = append(exact, state.IDs[slot])
		} else if strings.EqualFold(label, name) {
			folded = append(folded, state.IDs[slot])
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return folded
}

// entitiesAt resolves an ENTITY at the cursor. One that died earlier in the
// same frame still counts, since that frame's events are about it.
func entitiesAt(ctx context.Context, c *tape.Cursor, lens *roles.Lens, name string) ([]value.ID, error) {
	if ids := living(c.State(), lens, name); len(ids) > 0 {
		return ids, nil
	}
	back := c.Recording().Cursor()
	for more := back.Seek(c.Pos()) == nil; more && back.Pos().Frame == c.Frame(); {
		died := len(back.Step().Died) > 0
		if more = back.Prev(); more && died {
			if ids := living(back.State(), lens, name); len(ids) > 0 {
				return ids, nil
			}
		}
	}
	lives, err := livesOf(ctx, c.Recording(), name)
	if err != nil {
		return nil, err
	}
	nearest := lives[0]
	for _, life := range lives {
		if life.frames.From <= c.Frame() {
			nearest = life
		}
	}
	return nil, fmt.Errorf("entity %s does not exist at %s; it does in %v", text.Quote(name), momentText(c), nearest.frames)
}

// oneEntityAt is entitiesAt for a command that cannot do with several.
func oneEntityAt(ctx context.Context, c *tape.Cursor, lens *roles.Lens, name string) (value.ID, error) {
	ids, err := entitiesAt(ctx, c, lens, name)
	if err != nil {
		return value.None, err
	}
	if len(ids) > 1 {
		const mostListed = 10
		return value.None, fmt.Errorf("%d entities have the label %s; name one by its id, such as %s",
			len(ids), text.Quote(name), strings.Join(idStrings(ids[:min(len(ids), mostListed)]), ", "))
	}
	return ids[0], nil
}

// A life is the frames in which one entity existed.
type life struct {
	id     value.ID
	frames tape.Range
}

// livesOf goes through a whole recording for the entities that an ENTITY names. It fails if there are none.
func livesOf(ctx context.Context, r *tape.Recording, name string) ([]life, error) {
	const mostLabels = 1000
	var lives []life
	var labels []string
	all, _ := r.Frames()
	c, lens, ids, current := r.Cursor(), roles.NewLens(r), idsOf(name), map[value.ID]int{}
	for ctx.Err() == nil && c.Next() {
		lens.Refresh()
		step, state := c.Step(), c.State()
		for _, died := range step.Died {
			if i, ok := current[died.ID]; ok {
				lives[i].frames.To = step.Frame
				delete(current, died.ID)
			}
		}
		for _, slot := range newlyNamed(step, state, lens) {
			id, label := state.IDs[slot], lens.Label(state, slot)
			if _, known := current[id]; !known && (slices.Contains(ids, id) || strings.EqualFold(label, name)) {
				current[id], lives = len(lives), append(lives, life{id, tape.Range{From: step.Frame, To: all.To}})
			}
			if label != "" && len(labels) < mostLabels && !slices.Contains(labels, label) {
				labels = append(labels, label)
			}
		}
	}
	if err := errors.Join(ctx.Err(), c.Err()); err != nil || len(lives) > 0 {
		return lives, err
	}
	if len(labels) == 0 {
		return nil, fmt.Errorf("no entity has the id %s, and none has a label", text.Quote(name))
	}
	return nil, text.Unknown("entity", name, labels)
}

// newlyNamed lists the slots to which a step may have given an id or a label.
func newlyNamed(step *tape.Step, state *tape.State, lens *roles.Lens) (slots []tape.Slot) {
	if step.IsFresh() {
		return state.Entities()
	}
	for _, born := range step.Born {
		slots = append(slots, born.Slot)
	}
	for i := range step.Changes {
		if change := &step.Changes[i]; lens.PlayedBy(change.Layout).Has(roles.Label) {
			slots = append(append(slots, change.Added.Slots...), change.Changed.Slots...)
		}
	}
	return slots
}

// everNamed returns the ids of every entity that an ENTITY names at some time. An id comes before a label.
func everNamed(ctx context.Context, r *tape.Recording, name string) ([]value.ID, error) {
	lives, err := livesOf(ctx, r, name)
	ids := make([]value.ID, len(lives))
	for i, life := range lives {
		if ids[i] = life.id; slices.Contains(idsOf(name), life.id) {
			return ids[i : i+1], err
		}
	}
	return ids, err
}

func idStrings(ids []value.ID) []string {
	words := make([]string, len(ids))
	for i, id := range ids {
		words[i] = id.String()
	}
	return words
}
