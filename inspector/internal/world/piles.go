package world

import (
	"cmp"
	"math"
	"slices"
)

// PileSize is how many colliders on one spot make a pile. Their pairs grow as the square, so none are looked at.
const PileSize = 200

// A spot is a square of the plane, about the size of the bodies that are counted in it.
type spot struct {
	x, y  int64
	scale int
}

func spotOf(e *Entity) spot {
	side := cmp.Or(e.Bounds.LongerSide(), 0.5)
	fraction, scale := math.Frexp(side)
	// The offset keeps round coordinates, on which bodies often stand, off the borders.
	const offset = 0.382
	perUnit, at := fraction/side, e.Position.Add(e.Center)
	return spot{int64(math.Floor(at.X*perUnit + offset)), int64(math.Floor(at.Y*perUnit + offset)), scale}
}

func (s spot) hash() uint64 {
	return (uint64(s.x)*0x9E3779B97F4A7C15 ^ uint64(s.y)*0xC2B2AE3D27D4EB4F + uint64(s.scale)) * 0xBF58476D1CE4E5B9 >> 52
}

type piles struct {
	all    [][]*Entity
	tick   Tick
	filled bool
	// candidates is kept for its room.
	candidates []*Entity
}

// Piles returns the piles, and marks their members. They are found once a frame, when first asked for.
func (w *World) Piles() [][]*Entity {
	p := &w.encounters.piles
	if p.tick == w.Tick || p.filled && len(w.space.changed) == 0 {
		return p.all
	}
	// Still scenery is counted once; a pile that forms later is made of bodies that came there.
	candidates := append(p.candidates[:0], slices.Concat(p.all...)...)
	if !p.filled {
		candidates = slices.AppendSeq(candidates, w.All())
	}
	for _, kind := range [...]uint8{looseShelf, looseShelf | solidShelf} {
		for _, e := range w.space.shelves[kind].entities {
			if p.filled && !e.Piled {
				candidates = append(candidates, e)
			}
		}
	}
	p.all, p.candidates, p.tick, p.filled = pilesAmong(candidates), candidates, w.Tick, true
	return p.all
}

func pilesAmong(candidates []*Entity) (all [][]*Entity) {
	candidates = slices.DeleteFunc(candidates, func(e *Entity) bool {
		e.Piled = false
		return e.Dead || e.Collider == nil
	})
	if len(candidates) < PileSize {
		return nil
	}
	// Counting by hash rules out nearly all of them, several times as fast as a map.
	var counts [1 << 12]int32
	crowded := false
	for _, e := range candidates {
		count := &counts[spotOf(e).hash()]
		*count++
		crowded = crowded || *count >= PileSize
	}
	places := map[spot]int{}
	for i := 0; crowded && i < len(candidates); i++ {
		if s := spotOf(candidates[i]); counts[s.hash()] >= PileSize {
			if places[s] == 0 {
				all = append(all, nil)
				places[s] = len(all)
			}
			all[places[s]-1] = append(all[places[s]-1], candidates[i])
		}
	}
	all = slices.DeleteFunc(all, func(pile []*Entity) bool { return len(pile) < PileSize })
	for _, e := range slices.Concat(all...) {
		e.Piled = true
	}
	return all
}
