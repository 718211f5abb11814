package hunt

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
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
	// The frontier is so many of the newest places. It, the meetings and the start each get their own share of the trips.
	newestPlaces                            = 12
	frontierShare, meetingShare, startShare = 0.4, 0.25, 0.05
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
	// floors are the stretches that the player can stand on, in a game with jumps.
	floors map[cell]*wear
	// meetings has the quickest way to each of the level's bodies, which is likely to find it undisturbed.
	meetings []*spot
	// pestered counts the times that each body has been sought out, and met has those that were reached.
	pestered map[value.ID]int
	met      map[value.ID]bool
}

// wear counts the times that the player has been somewhere, and has set out for it.
type wear struct{ visits, aims int }

// staleness is the detour, in steps of a route, that is worth making to go somewhere fresh instead.
func (w wear) staleness() float64 {
	const visited, perVisit, perAim = 400, 4, 60
	return float64(visited*min(w.visits, 1) + perVisit*w.visits + perAim*w.aims)
}

type place struct {
	cell
	wear
	outside bool
	// quickest is the shortest way here. Richest is the one with the most gone from the level, such
	// as keys and doors, if that is more. Both are kept, since what is gone may be part of a bug.
	quickest, richest *spot
}

// A spot is a moment to go back to.
type spot struct {
	path *path
	// gone counts the level's entities that have been destroyed.
	gone, tries int
	// aloft is set in the middle of a jump or a fall, whose end is mostly settled by then.
	aloft bool
	// meets is the body to run into from here, or value.None. A restless one has more ways to go wrong.
	meets    value.ID
	restless bool
}

func start() *spot { return &spot{meets: value.None} }

func newAtlas(side float64, bodies plane.Bounds) *atlas {
	size := placeSides * side
	return &atlas{size: size, level: bodies.Grown(marginPlaces * size), places: map[cell]*place{}, floors: map[cell]*wear{},
		pestered: map[value.ID]int{}, met: map[value.ID]bool{}}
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

// reachedAround counts the reached places that border on a point's.
func (a *atlas) reachedAround(at plane.Vec) (count int) {
	c, _ := a.cellAt(at)
	for _, by := range [...]cell{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
		if p := a.places[cell{c.x + by.x, c.y + by.y}]; p != nil && p.visits > 0 {
			count++
		}
	}
	return count
}

func (a *atlas) floorAt(foothold cell) *wear {
	const footholdsLong = 4
	c := cell{int(math.Floor(float64(foothold.x) / footholdsLong)), foothold.y}
	if a.floors[c] == nil {
		a.floors[c] = new(wear)
	}
	return a.floors[c]
}

// meet keeps a spot if it is the quickest way to a body, and reports whether it did.
func (a *atlas) meet(e *world.Entity, s spot) bool {
	s.meets, s.restless = e.ID, e.HasVelocity || e.EverMoved
	i := slices.IndexFunc(a.meetings, func(old *spot) bool { return old.meets == e.ID })
	switch {
	case i < 0:
		a.meetings = append(a.meetings, &s)
	case s.isShorterThan(a.meetings[i]):
		s.tries, a.meetings[i] = a.meetings[i].tries, &s
	default:
		return false
	}
	return true
}

// isShorterThan asks for a clear gain, or the same place would be saved over and over.
func (s *spot) isShorterThan(old *spot) bool {
	const shorter = 0.9
	return float64(s.path.length()) < shorter*float64(old.path.length())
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
	beats := func(old *spot) bool {
		return s.isShorterThan(old) || old.tries >= staleTries && old.tries%staleTries == 0
	}
	switch {
	case p.quickest == nil || p.quickest.aloft && !s.aloft:
		p.quickest, p.richest = s, nil
	case s.aloft && !p.quickest.aloft:
		return false, false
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

// choose picks where the next trip starts: mostly somewhere new, seldom visited, or near another body.
func (a *atlas) choose(random *rand.Rand, replays bool) *spot {
	const restlessShare, rareShare = 4, 0.03
	chosen, total := start(), 0.0
	consider := func(s *spot, weight float64) {
		if weight /= float64(1 + s.tries); replays {
			weight /= 1 + float64(s.path.length())/replayPatience
		}
		if total += weight; random.Float64()*total < weight {
			chosen = s
		}
	}
	switch draw := random.Float64(); {
	case draw < startShare:
		return chosen
	case draw < startShare+meetingShare:
		for _, s := range a.meetings {
			if consider(s, 1); s.restless {
				consider(s, restlessShare-1)
			}
		}
	case draw < startShare+meetingShare+frontierShare:
		for i, found := len(a.reached)-1, 0; i >= 0 && found < newestPlaces; i-- {
			if p := a.reached[i]; p.quickest != nil && !p.outside && !p.quickest.aloft && p.quickest.tries < staleTries {
				consider(p.quickest, 1)
				found++
			}
		}
	}
	for i, anywhere := 0, total == 0; anywhere && i < len(a.reached); i++ {
		p := a.reached[i]
		for _, s := range [...]*spot{p.quickest, p.richest} {
			if weight := 1 / math.Sqrt(float64(p.visits)); s != nil && (p.outside || s.aloft) {
				consider(s, rareShare*weight)
			} else if s != nil {
				consider(s, weight)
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
