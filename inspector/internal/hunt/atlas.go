package hunt

import (
	"math"
	"math/rand/v2"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

const (
	// placeSides is the width of a place, in players.
	placeSides = 1.5
	// marginPlaces is how far beyond its bodies the level is taken to reach.
	marginPlaces = 6
	// staleTries is when a place takes a longer way there, in case the one that it has is doomed.
	staleTries = 3
	// The newest places are the frontier, which gets its own share of the trips.
	newestPlaces, frontierShare = 12, 0.4
	// replayPatience is the length of a replay that halves a place's chance.
	replayPatience = 1200
)

// A cell is a square of some grid.
type cell struct{ x, y int }

func cellOf(at plane.Vec, size float64) cell {
	return cell{int(math.Floor(at.X / size)), int(math.Floor(at.Y / size))}
}

func (c cell) middle(size float64) plane.Vec {
	return plane.XY(float64(c.x)+0.5, float64(c.y)+0.5).Scale(size)
}

// An atlas is the archive of places that the player has reached, and how.
type atlas struct {
	size   float64
	level  plane.Bounds
	places map[cell]*place
	// reached is in the order of discovery.
	reached []*place
	// pestered counts the times that each body has been sought out.
	pestered map[value.ID]int
}

type place struct {
	cell
	outside bool
	// visits counts the moves that passed through, and aims the times that it was a goal.
	visits, aims int
	// quickest is the shortest way here. Richest is the one with the most gone from the level, such
	// as keys and doors, if that is more. Both are kept, since what is gone may be part of a bug.
	quickest, richest *spot
}

// A spot is a moment to go back to.
type spot struct {
	path *path
	// gone counts the level's entities that have been destroyed, and near the restless bodies close by.
	gone, near int
	tries      int
}

func newAtlas(side float64, bodies plane.Bounds) *atlas {
	size := placeSides * side
	return &atlas{size: size, level: bodies.Grown(marginPlaces * size), places: map[cell]*place{}, pestered: map[value.ID]int{}}
}

// cellAt makes places outside the level ever larger, so that an endless fall is not endlessly new.
func (a *atlas) cellAt(at plane.Vec) (c cell, outside bool) {
	inside := plane.XY(min(max(at.X, a.level.Min.X), a.level.Max.X), min(max(at.Y, a.level.Min.Y), a.level.Max.Y))
	squeeze := func(beyond float64) float64 {
		return math.Copysign(a.size*math.Log2(1+math.Abs(beyond)/a.size), beyond)
	}
	return cellOf(inside.Add(plane.XY(squeeze(at.X-inside.X), squeeze(at.Y-inside.Y))), a.size), inside != at
}

func (a *atlas) at(at plane.Vec) *place {
	c, outside := a.cellAt(at)
	if a.places[c] == nil {
		a.places[c] = &place{cell: c, outside: outside}
	}
	return a.places[c]
}

// visit reports whether the place is new.
func (a *atlas) visit(p *place) bool {
	if p.visits++; p.visits == 1 {
		a.reached = append(a.reached, p)
	}
	return p.visits == 1
}

// offer keeps a spot if it is a better way to its place, and reports whether it is richer than any before.
func (p *place) offer(s *spot) (kept, richer bool) {
	// A way must be clearly shorter, or the same place would be saved over and over.
	const shorter = 0.9
	beats := func(old *spot) bool {
		return float64(s.path.length()) < shorter*float64(old.path.length()) || old.tries >= staleTries && old.tries%staleTries == 0
	}
	switch {
	case p.quickest == nil:
		p.quickest = s
	case s.gone > p.quickest.gone && (p.richest == nil || s.gone > p.richest.gone):
		p.richest = s
		return true, true
	case p.richest != nil && s.gone == p.richest.gone && beats(p.richest):
		s.tries, p.richest = p.richest.tries+1, s
	case s.gone <= p.quickest.gone && beats(p.quickest):
		s.tries, p.quickest = p.quickest.tries+1, s
	default:
		return false, false
	}
	return true, false
}

// choose picks where the next trip starts: mostly somewhere new, seldom visited, or near other bodies.
func (a *atlas) choose(random *rand.Rand, replays bool) *spot {
	among := a.reached
	if random.Float64() < frontierShare {
		among = among[max(len(among)-newestPlaces, 0):]
	}
	chosen, total := &spot{}, 0.0
	if replays {
		total = 1 // the start costs nothing to reach, and gives short ways to all the rest
	}
	for _, p := range among {
		for _, s := range [...]*spot{p.quickest, p.richest} {
			if s == nil {
				continue
			}
			const nearBonus, outsideShare = 3, 0.05
			weight := float64(1+nearBonus*min(s.near, 1)) / float64(1+s.tries) / math.Sqrt(float64(p.visits))
			if replays {
				weight /= 1 + float64(s.path.length())/replayPatience
			}
			if p.outside {
				weight *= outsideShare
			}
			if total += weight; random.Float64()*total < weight {
				chosen = s
			}
		}
	}
	chosen.tries++
	return chosen
}

// areas returns the places that have been reached within the level.
func (a *atlas) areas() (all []plane.Bounds) {
	for _, p := range a.reached {
		if !p.outside {
			all = append(all, plane.Around(p.middle(a.size)).Grown(a.size/2))
		}
	}
	return all
}
