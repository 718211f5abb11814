package hunt

import (
	"cmp"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// detours lists the stretches that end where they began, the most promising first. Without
// one of those the rest of a run often goes as before, while without any other it seldom does.
func (p *player) detours(r *tape.Recording) (stretches []tape.Range) {
	const samePlaceSides, exactSides, shortest = 0.25, 0.02, 20
	type visit struct {
		frame      int64
		at, travel plane.Vec
	}
	type detour struct {
		tape.Range
		promise float64
	}
	var all []detour
	first := map[cell]visit{}
	c := r.Cursor()
	w, id := world.Open(c), p.id
	for c.Next() {
		w.Advance()
		if !c.EndsFrame() {
			continue
		}
		me := p.in(w, id)
		if me == nil {
			continue
		}
		now, here := visit{w.Frame, me.Middle(), me.Travel()}, cellOf(me.Middle(), samePlaceSides*p.side)
		id = me.ID
		if then, seen := first[here]; !seen {
			first[here] = now
		} else if now.frame-then.frame >= shortest {
			miss := now.at.Sub(then.at).Len() + now.travel.Sub(then.travel).Len()/2
			all = append(all, detour{tape.Range{From: then.frame + 1, To: now.frame}, float64(now.frame-then.frame) / (exactSides + miss/p.side)})
		}
	}
	slices.SortStableFunc(all, func(a, b detour) int { return cmp.Compare(b.promise, a.promise) })
	for _, d := range all {
		// Those that are much like a better one would mostly fail with it.
		margin := (d.To - d.From) / 8
		if !slices.ContainsFunc(stretches, func(s tape.Range) bool { return max(s.From-d.From, d.From-s.From, s.To-d.To, d.To-s.To) <= margin }) {
			stretches = append(stretches, d.Range)
		}
	}
	return stretches
}
