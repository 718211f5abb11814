package hunt

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hitstop-go/hitstop/internal/plane"
)

const (
	// placeSides is the width of a place, in players.
	placeSides = 1.5
	// staleTries is when a place takes a longer way there, in case the one that it has is doomed.
	staleTries = 3
	// newestPlaces is how many places make the frontier.
	newestPlaces = 12
	// The frontier, the meetings, the player's states and the entry each get a share of the trips. The rest start anywhere.
	frontierShare, meetingShare, stateShare, entryShare = 0.35, 0.25, 0.1, 0.05
	// replayPatience is the length of a replay that halves a spot's odds.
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

func (c cell) neighbours() [4]cell {
	return [...]cell{{c.x + 1, c.y}, {c.x - 1, c.y}, {c.x, c.y + 1}, {c.x, c.y - 1}}
}

// An atlas is the archive of places that the player has reached, and how.
type atlas struct {
	placeSize float64
	// entry is where play begins, after any menus.
	entry *spot
	rooms []*room
	// reached is in the order of discovery.
	reached []*place
	// meetings has the quickest way to each of the level's bodies, which is likely to find it undisturbed.
	meetings []*spot
	states   states
	// deaths counts, for a moment of a path, the times that the player was lost for good soon after it.
	deaths map[*path]int
}

// usage counts the times that the player has been somewhere, and has set out for it.
type usage struct{ visits, aims int }

// staleness is the detour, in steps of a route, that is worth making to go somewhere fresh instead.
func (u usage) staleness() float64 {
	const visited, perVisit, perAim = 400, 4, 60
	return float64(visited*min(u.visits, 1) + perVisit*u.visits + perAim*u.aims)
}

type place struct {
	cell
	usage
	room    *room
	outside bool
	// quickest is the shortest way here. Richest is the one with the most gone from the level, such
	// as keys and doors, if that is more. Both are kept, since what is gone may be part of a bug.
	quickest, richest *spot
}

// A spot is a moment to go back to.
type spot struct {
	path *path
	room *room
	at   plane.Vec
	// gone counts the level's entities that have been destroyed.
	gone, tries int
	// airborne is set in the middle of a jump or a fall, whose end is mostly settled by then.
	airborne bool
	// meets is the body to go for from here, or nil.
	meets *meeting
}

// meet keeps a spot if it is the quickest way to a body, and reports whether it did.
func (a *atlas) meet(m *meeting, s spot) bool {
	s.meets = m
	i := slices.IndexFunc(a.meetings, func(old *spot) bool { return old.meets.body == m.body })
	switch {
	case i < 0:
		a.meetings = append(a.meetings, &s)
	case s.isShorterThan(a.meetings[i]):
		s.tries = a.meetings[i].tries
		a.meetings[i] = &s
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

func (s *spot) beats(old *spot) bool {
	isStale := old.tries >= staleTries && old.tries%staleTries == 0
	return isStale || s.isShorterThan(old)
}

// visit reports whether the place is new.
func (a *atlas) visit(p *place) bool {
	p.visits++
	if p.visits == 1 {
		a.reached = append(a.reached, p)
	}
	return p.visits == 1
}

// offer keeps a spot if it is a better way to its place, and reports whether it is richer than any before.
func (p *place) offer(s spot) (kept, richer bool) {
	switch {
	case p.quickest == nil, p.quickest.airborne && !s.airborne:
		p.quickest, p.richest = &s, nil
	case s.airborne && !p.quickest.airborne:
		return false, false
	case s.gone > p.quickest.gone && (p.richest == nil || s.gone > p.richest.gone):
		p.richest = &s
		return true, true
	case p.richest != nil && s.gone == p.richest.gone && s.beats(p.richest):
		s.tries = p.richest.tries + 1
		p.richest = &s
	case s.gone <= p.quickest.gone && s.beats(p.quickest):
		s.tries = p.quickest.tries + 1
		p.quickest = &s
	default:
		return false, false
	}
	return true, false
}

// choose picks where the next trip starts: mostly somewhere new, seldom visited, or near another body.
// If the game replays, a long way costs more, but for the frames of the opening, which every way has.
func (a *atlas) choose(random *rand.Rand, replays bool, opening int64) *spot {
	// A body that moves has more ways to go wrong. A spot that is outside or in the air has few ways on.
	const mobileWeight, doomedWeight = 4, 0.03
	chosen, total := a.entry, 0.0
	consider := func(s *spot, weight float64) {
		weight *= math.Pow(doomedWeight, float64(a.deaths[s.path])) / float64(1+s.tries)
		if replays {
			weight /= 1 + float64(s.path.length()-opening)/replayPatience
		}
		total += weight
		if random.Float64()*total < weight {
			chosen = s
		}
	}
	switch draw := random.Float64(); {
	case draw < entryShare:
		return chosen
	case draw < entryShare+meetingShare:
		for _, s := range a.meetings {
			if s.meets.isMobile {
				consider(s, mobileWeight)
			} else {
				consider(s, 1)
			}
		}
	case draw < entryShare+meetingShare+stateShare:
		for _, s := range a.states.spots() {
			consider(s, 1)
		}
	case draw < entryShare+meetingShare+stateShare+frontierShare:
		for _, s := range a.frontier() {
			consider(s, 1)
		}
	}
	// A share whose spots are all doomed gives way to the rest.
	if total < doomedWeight/2 {
		for _, p := range a.reached {
			for _, s := range [...]*spot{p.quickest, p.richest} {
				weight := 1 / math.Sqrt(float64(p.visits))
				switch {
				case s == nil:
				case p.outside || s.airborne:
					consider(s, doomedWeight*weight)
				default:
					consider(s, weight)
				}
			}
		}
	}
	chosen.tries++
	return chosen
}

// noteDeath marks the end of a path, since a player who is nearly dead or already falling makes a poor start.
func (a *atlas) noteDeath(p *path) {
	const doomedFrames = 90
	for last := p.length(); p != nil && p != a.entry.path && p.end > last-doomedFrames; p = p.before {
		a.deaths[p]++
	}
}

// frontier lists the ways to the newest places that are still worth starting from.
func (a *atlas) frontier() (spots []*spot) {
	for _, p := range slices.Backward(a.reached) {
		if s := p.quickest; s != nil && !p.outside && !s.airborne && s.tries < staleTries && !p.room.isExplored {
			spots = append(spots, s)
		}
		if len(spots) == newestPlaces {
			break
		}
	}
	return spots
}

// areas returns the places that have been reached within a room.
func (a *atlas) areas(r *room) (all []plane.Bounds) {
	for _, p := range a.reached {
		if p.room == r && !p.outside {
			all = append(all, plane.Around(p.middle(a.placeSize)).Grown(a.placeSize/2))
		}
	}
	return all
}
