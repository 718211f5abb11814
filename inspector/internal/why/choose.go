package why

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// mostCandidates bounds the bodies on each side whose pairs are weighed.
const mostCandidates = 256

// MetAmong is Met for the pair that matters most in a frame, among some entities on each side and their parts.
// If that is not the only pair that was named, the answer starts by saying which it took.
func MetAmong(ctx context.Context, r *tape.Recording, firsts, seconds []value.ID, frame int64) (Meeting, error) {
	a, b, choice, err := choosePair(ctx, r, firsts, seconds, frame)
	if err != nil {
		return Meeting{}, err
	}
	m, err := met(ctx, r, a, b, frame)
	m.Message = choice + m.Message
	return m, err
}

// Met says why two entities, or their parts, did or did not collide in a frame, and what came of it.
func Met(ctx context.Context, r *tape.Recording, a, b value.ID, frame int64) (Meeting, error) {
	return MetAmong(ctx, r, []value.ID{a}, []value.ID{b}, frame)
}

func choosePair(ctx context.Context, r *tape.Recording, firsts, seconds []value.ID, frame int64) (a, b value.ID, choice string, err error) {
	a, b = firsts[0], seconds[0]
	if a == b && len(seconds) > 1 {
		b = seconds[1]
	}
	at, err := query.NewWalker(ctx, r, tape.EndOf(frame), nil)
	if err != nil {
		return a, b, "", err
	}
	w := withWorld(at).world
	w.SkipTo(frame)
	best, others := pairRank{distance: math.Inf(1)}, withParts(w, seconds)
	for _, first := range withParts(w, firsts) {
		for _, second := range others {
			isAsked := first.ID == firsts[0] && second.ID == seconds[0]
			if first == second || world.Related(&first.Body, &second.Body) && !isAsked {
				continue
			}
			if rank := rankPair(w, first, second); rank.outranks(best) {
				a, b, best = first.ID, second.ID, rank
			}
		}
	}
	switch {
	case len(firsts) > 1 || len(seconds) > 1:
		choice = fmt.Sprintf("Of the %d entities with those labels, %s and %s matter most %s. ", len(firsts)+len(seconds), w.Name(a), w.Name(b), query.InFrame(frame))
	case a != firsts[0] || b != seconds[0]:
		choice = fmt.Sprintf("Among their parts, %s and %s matter most %s. ", w.Name(a), w.Name(b), query.InFrame(frame))
	}
	return a, b, choice, at.Failure()
}

func withParts(w *world.World, ids []value.ID) (all []*world.Entity) {
	for _, id := range ids {
		e := w.Entity(id)
		if e == nil {
			continue
		}
		all = append(all, e)
		all = append(all, w.PartsOf(e)...)
		for _, dead := range w.Died {
			if dead.IsPart && dead.Owner == id {
				all = append(all, dead)
			}
		}
	}
	all = slices.DeleteFunc(all, func(e *world.Entity) bool { return e.Collider == nil })
	if len(all) > mostCandidates { // those that took part in something come first
		slices.SortStableFunc(all, func(a, b *world.Entity) int { return cmp.Compare(activity(w, b), activity(w, a)) })
	}
	return all[:min(len(all), mostCandidates)]
}

func activity(w *world.World, e *world.Entity) int {
	if e.Dead || w.FirstContact(e) != nil {
		return 2
	}
	return min(len(e.Moves), 1)
}

// A pairRank orders pairs by what came of them, then by how much they look like an attack, and then by nearness.
type pairRank struct {
	outcome  world.Outcome
	attack   int
	distance float64
}

func (r pairRank) outranks(o pairRank) bool {
	return cmp.Or(cmp.Compare(r.outcome, o.outcome), cmp.Compare(r.attack, o.attack), cmp.Compare(o.distance, r.distance)) > 0
}

func rankPair(w *world.World, a, b *world.Entity) pairRank {
	result := w.ResultOf(a, b)
	rank := pairRank{outcome: result.Outcome, distance: a.Area().GapTo(b.Area())}
	if result.Outcome == world.Handled && result.Heard == nil {
		rank.outcome = world.Unheard // a mere bump says less than a sensor that heard nothing
	}
	for _, side := range [...][2]*world.Entity{{a, b}, {b, a}} {
		weapon, target := side[0], side[1]
		overlaps := rank.outcome > world.NoOverlap
		if w.IsNamed(weapon, roles.HitboxNoun) && (weapon.IsLive() || overlaps) && !w.IsNamed(target, roles.HitboxNoun) {
			rank.attack += 2
			if w.IsNamed(target, roles.HurtboxNoun) {
				rank.attack += 2
			}
		}
		if overlaps && weapon.IsListening() {
			rank.attack++
		}
		// Where nothing else speaks for a part, the owner is what was asked about.
		if weapon.IsPart && !overlaps && !w.IsNamed(weapon, roles.HitboxNoun) {
			rank.attack--
		}
	}
	return rank
}
