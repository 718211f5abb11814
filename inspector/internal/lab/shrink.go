package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/game"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// episodeFrames is how long after its first frame an episode may take to count as a finding.
const episodeFrames = 12

// A Shrunk is the smallest scene found that still shows a finding.
type Shrunk struct {
	Scene []byte
	// Finding is as the scene shows it.
	Finding checks.Finding
	// Entities and Frames are what is left, of EntitiesBefore and FramesBefore.
	Entities, EntitiesBefore int
	Frames, FramesBefore     int64
}

// Shrink cuts frames, entities and inputs for as long as the finding's check
// still fires on its entity. No single entity can be taken from the result.
//
// It starts no later than the last moment at which that entity was free of
// knockbacks and walls. A scene that began with the harm already under way
// would be smaller, but would go on failing after the cause was mended.
func Shrink(ctx context.Context, g game.Game, r *tape.Recording, finding checks.Finding, checks checks.Options, progress tape.Progress) (Shrunk, error) {
	if err := game.CanRun(g, r); err != nil {
		return Shrunk{}, err
	}
	checks.Enable, checks.Disable = []string{finding.Check}, nil
	s := &shrinker{ctx: ctx, game: g, checks: checks, culprit: value.None, progress: progress}
	start, err := s.cutStart(r, finding)
	if err != nil {
		return Shrunk{}, err
	}
	frames, _ := r.Frames()
	before := len(start)
	for kept := start; ; {
		size := len(kept) + len(s.inputs)
		kept = s.cutEntities(kept)
		s.cutEnd()
		s.cutInputs()
		if s.err != nil {
			return Shrunk{}, s.err
		}
		if len(kept)+len(s.inputs) == size {
			s.about = fmt.Sprintf("%s: %s", s.finding.Check, s.finding.Message)
			s.try(nil, s.inputs)
			return Shrunk{s.scene, s.finding, len(kept), before, int64(len(s.inputs)), frames.To - frames.From}, s.err
		}
	}
}

type shrinker struct {
	ctx      context.Context
	game     game.Game
	checks   checks.Options
	culprit  value.ID // or None, if it is spawned on the way and so may get another id
	progress tape.Progress
	trials   int64
	err      error

	// The best so far.
	scene   []byte
	inputs  []game.Input
	about   string
	finding checks.Finding
}

// try keeps the best scene without some entities and with other inputs, if that still shows the finding.
func (s *shrinker) try(without []value.ID, inputs []game.Input) bool {
	if s.err != nil {
		return false
	}
	w, _, err := s.game.Load("the shrunk scene", s.scene)
	edits := make([]game.Edit, len(without))
	for i, id := range without {
		edits[i] = game.Delete{Entity: id}
	}
	if s.err = err; err == nil {
		s.err = w.Edit(edits...)
	}
	return s.err == nil && s.tryWorld(w, inputs)
}

// tryWorld judges the scene's own text, so that what is kept is exactly what was seen to work.
func (s *shrinker) tryWorld(w game.World, inputs []game.Input) bool {
	// The number of trials is not known ahead; this is about what an easy case takes.
	const usualTrials = 40
	s.trials++
	s.progress.Report(s.trials, max(s.trials+usualTrials/4, usualTrials))
	scene, err := w.Export(s.about, inputs)
	if s.err = err; err != nil {
		return false
	}
	r, _ := RecordScene(s.ctx, s.game, "the shrunk scene", scene)
	if s.err = s.ctx.Err(); r == nil {
		return false // cutting an entity can leave a scene that does not load
	}
	report, err := checks.Run(s.ctx, r, s.checks, nil)
	s.err = errors.Join(err, r.Close())
	for _, f := range report.Findings {
		if s.culprit == value.None || slices.Contains(f.Entities, s.culprit) {
			s.scene, s.inputs, s.finding = scene, inputs, f
			return true
		}
	}
	return false
}

// cutStart finds a late start from which the finding still comes, and returns
// the entities there, nearest to the finding first.
func (s *shrinker) cutStart(r *tape.Recording, finding checks.Finding) ([]value.ID, error) {
	frames, _ := r.Frames()
	c, lens := r.Cursor(), roles.NewLens(r)
	last := min(finding.Pos.Frame+episodeFrames, frames.To)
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
		w, err := s.game.Restore(c)
		if err != nil {
			return nil, err
		}
		entities := byDistance(c, lens, finding.Entities)
		if s.culprit = value.None; len(finding.Entities) > 0 && w.Has(finding.Entities[0]) {
			s.culprit = finding.Entities[0]
		}
		inputs, err := inputsOf(s.ctx, c, tape.Range{From: w.Frame() + 1, To: last})
		if err != nil {
			return nil, err
		}
		if s.tryWorld(w, inputs) || s.err != nil {
			return entities, s.err
		}
		if back = finding.Pos.Frame - frame; frame < frames.From {
			return nil, fmt.Errorf("running the recording's inputs again does not give that %s; "+
				"verify tells whether the game repeats itself", finding.Check)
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
	body, _ := lens.Body(state, slot)
	_, knocked := lens.Knockback(state, slot)
	return !knocked && !slices.ContainsFunc(entities[1:], func(id value.ID) bool {
		otherSlot, _ := state.Slot(id)
		other, _ := lens.Body(state, otherSlot)
		mtv, _ := body.MTV(&other)
		return mtv.Len() > body.SmallerSide()/100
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

// cutEntities first keeps only the nearest few, which is usually enough and
// makes every later trial cheap. Then it takes out ever smaller groups.
func (s *shrinker) cutEntities(kept []value.ID) []value.ID {
	for nearest := 16; nearest < len(kept); nearest *= 4 {
		if s.try(kept[nearest:], s.inputs) {
			kept = kept[:nearest]
		}
	}
	for group := len(kept) / 2; group > 0; group /= 2 {
		for end := len(kept); end > 0; end -= group {
			if start := max(end-group, 0); s.try(kept[start:end], s.inputs) {
				kept = slices.Delete(kept, start, end)
			}
		}
	}
	return kept
}

func (s *shrinker) cutEnd() {
	for n := int(s.finding.Pos.Frame); n < len(s.inputs); n++ {
		s.try(nil, s.inputs[:n])
	}
}

// cutInputs lets go of the fire button, then of the stick, over ever shorter stretches.
func (s *shrinker) cutInputs() {
	for _, release := range []func(*game.Input){
		func(in *game.Input) { in.Fire = false },
		func(in *game.Input) { in.Move = [2]float32{} },
	} {
		const finestCut = 32 // parts of the whole
		for stretch := len(s.inputs); stretch > len(s.inputs)/finestCut; stretch /= 2 {
			for start := 0; start < len(s.inputs); start += stretch {
				inputs := slices.Clone(s.inputs)
				for i := start; i < min(start+stretch, len(inputs)); i++ {
					release(&inputs[i])
				}
				if !slices.Equal(inputs, s.inputs) {
					s.try(nil, inputs)
				}
			}
		}
	}
}
