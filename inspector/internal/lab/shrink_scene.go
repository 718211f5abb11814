package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

const (
	// How long after its first frame an episode may take to count as a finding: most take the first.
	shortEpisode, longEpisode = 12, 300
	// sceneParts is how finely a scene's inputs are cut.
	sceneParts = 32
	sceneName  = "the shrunk scene"
)

// ShrinkScene cuts frames, entities and inputs for as long as the finding's check
// still fires on its entity. No single entity can be taken from the result.
//
// It starts no later than the last moment at which that entity was free of
// knockbacks and walls. A scene that began with the harm already under way
// would be smaller, but would go on failing after the cause was fixed.
func ShrinkScene(ctx context.Context, g target.Game, r *tape.Recording, finding checks.Finding, options ShrinkOptions, progress tape.Progress) (Shrunk, error) {
	if err := target.CanRun(g, r); err != nil {
		return Shrunk{}, err
	}
	s := &sceneShrinker{shrinker: newShrinker(ctx, finding, options, progress), game: g}
	s.trial = s.runScene
	start, err := s.findStart(r, finding)
	if err != nil {
		return Shrunk{}, err
	}
	frames, _ := r.Frames()
	before := len(start)
	for kept := start[:before-len(s.removed)]; ; {
		size := len(kept) + len(s.turns)
		kept = s.cutEntities(kept)
		s.cutEnd()
		s.cutInputs(sceneParts)
		if s.err != nil || len(kept)+len(s.turns) == size {
			s.about = fmt.Sprintf("%s: %s", s.finding.Check, s.finding.Message)
			s.try(nil, s.turns)
			return Shrunk{s.data, s.finding, len(kept), before, int64(len(s.turns) - 1), frames.To - frames.From, nil}, s.err
		}
	}
}

type sceneShrinker struct {
	*shrinker
	game  target.Game
	about string
	// restored, while set, is the world to try in place of the best scene so far.
	restored target.World
}

// runScene judges the scene's own text, so that what is kept is exactly what was seen to work.
func (s *sceneShrinker) runScene(without []value.ID, turns []turn) (scene []byte, r *tape.Recording, err error) {
	w := s.restored
	if w == nil {
		if w, _, err = s.game.Load(sceneName, s.data); err != nil {
			return nil, nil, err
		}
	}
	if err := w.Edit(deletions(without)...); err != nil {
		return nil, nil, err
	}
	if scene, err = w.Export(s.about, inputsIn(turns[1:])); err != nil {
		return nil, nil, err
	}
	r, _ = RecordScene(s.ctx, s.game, sceneName, scene) // cutting an entity can leave a scene that does not load
	return scene, r, nil
}

func deletions(ids []value.ID) []target.Edit {
	edits := make([]target.Edit, len(ids))
	for i, id := range ids {
		edits[i] = target.Delete{Entity: id}
	}
	return edits
}

// ErrNotAgain is shrinking's error for a finding that a re-run does not show.
var ErrNotAgain = errors.New("running the recording's inputs again does not give")

// findStart first tries a crowded world without all but the finding's neighbours, since one trial of the whole can cost more than all the others.
func (s *sceneShrinker) findStart(r *tape.Recording, finding checks.Finding) (entities []value.ID, err error) {
	const neighbours, everyone = 256, math.MaxInt
	c := r.Cursor()
	if err := c.SeekNear(finding.Pos); err != nil {
		return nil, err
	}
	if err = ErrNotAgain; c.State().Len() > 4*neighbours {
		entities, err = s.cutStart(r, finding, shortEpisode, neighbours)
	}
	for _, episode := range []int64{shortEpisode, longEpisode} {
		if errors.Is(err, ErrNotAgain) {
			entities, err = s.cutStart(r, finding, episode, everyone)
		}
	}
	return entities, err
}

// cutStart finds a late start from which the finding still comes, and returns
// the entities there, nearest to the finding first, of which it has kept only so many.
func (s *sceneShrinker) cutStart(r *tape.Recording, finding checks.Finding, episode int64, nearest int) (entities []value.ID, err error) {
	defer func() { s.restored = nil }()
	frames, _ := r.Frames()
	c, lens := r.Cursor(), roles.NewLens(r)
	for back := int64(2); ; back *= 2 {
		frame := finding.Pos.Frame - back
		for ; ; frame-- {
			if err := errors.Join(s.ctx.Err(), c.SeekNear(tape.EndOf(frame))); err != nil {
				return nil, err
			}
			if frame < frames.From || isCalm(c, lens, finding.Entities) {
				break
			}
		}
		if s.restored, err = s.game.Restore(c); err != nil {
			return nil, err
		}
		entities = byDistance(c, lens, finding.Entities)
		// One that is spawned on the way may get another id.
		known := len(finding.Entities) > 0 && s.restored.Has(finding.Entities[0])
		s.same = func(f checks.Finding) bool { return !known || slices.Contains(f.Entities, finding.Entities[0]) }
		inputs, err := inputsOf(s.ctx, c, tape.Range{From: s.restored.Frame() + 1, To: min(finding.Pos.Frame+episode, frames.To)})
		if err != nil {
			return nil, err
		}
		turns := make([]turn, len(inputs)+1)
		for i, input := range inputs {
			turns[i+1].input = input
		}
		if s.try(entities[min(nearest, len(entities)):], turns) || s.err != nil {
			return entities, s.err
		}
		back = finding.Pos.Frame - frame
		if frame < frames.From {
			return nil, fmt.Errorf("%w that %s; run verify to see whether the game is deterministic", ErrNotAgain, finding.Check)
		}
	}
}

// isCalm reports whether the first entity is neither under a knockback nor overlapping the others.
func isCalm(c *tape.Cursor, lens *roles.Lens, entities []value.ID) bool {
	if len(entities) == 0 {
		return true
	}
	state := c.State()
	slot, alive := state.Slot(entities[0])
	if !alive {
		return true
	}
	reader := world.Reader{Lens: lens}
	body, _ := reader.Body(state, slot)
	_, knocked := lens.Knockback(state, slot)
	return !knocked && !slices.ContainsFunc(entities[1:], func(id value.ID) bool {
		otherSlot, _ := state.Slot(id)
		other, _ := reader.Body(state, otherSlot)
		depth := world.Depth(&body, &other)
		return depth > 0 && depth > world.DefaultSlop*body.Side
	})
}

func byDistance(c *tape.Cursor, lens *roles.Lens, involved []value.ID) []value.ID {
	state := c.State()
	var centre roles.Vec
	for _, id := range slices.Backward(involved) {
		if slot, alive := state.Slot(id); alive {
			centre, _ = lens.Vector(roles.Position, state, slot)
		}
	}
	isRare := rarity(state)
	ids, distance := []value.ID{}, map[value.ID]float64{}
	for _, slot := range state.Entities() {
		id := state.IDs[slot]
		ids, distance[id] = append(ids, id), math.Inf(1)
		if slices.Contains(involved, id) {
			distance[id] = -2
		} else if isRare(slot) {
			distance[id] = -1
		} else if position, ok := lens.Vector(roles.Position, state, slot); ok {
			distance[id] = position.Sub(centre).Len()
		}
	}
	slices.SortStableFunc(ids, func(a, b value.ID) int { return cmp.Compare(distance[a], distance[b]) })
	return ids
}

// rarity tells which entities have a component that hardly any other has. Such a one, like the
// player whom everything chases, may matter from any distance.
func rarity(state *tape.State) func(tape.Slot) bool {
	const fewHolders = 2
	var rare tape.Bits
	for _, t := range state.Tables {
		if t == nil {
			continue
		}
		if holders := slices.Collect(t.Present.All()); len(holders) <= fewHolders {
			for _, slot := range holders {
				rare.Add(slot)
			}
		}
	}
	return rare.Has
}
