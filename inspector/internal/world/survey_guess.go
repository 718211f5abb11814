package world

import (
	"maps"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/roles"
)

// What it takes to say that an obstacle blocks. A wall that a bug let a body through must stay a wall.
const (
	// stopsForEachEntry is how many times as often it must stop a body as let it in.
	stopsForEachEntry = 3
	// A single stop counts from so many frames, and outweighs a single entry from so many.
	briefStop, longStop = 3, 10
	// A tile map in which bodies go through this many cell values is mostly scenery.
	muchScenery = 8
)

func (m *meeting) blocks() bool {
	hasHeld := m.halts > 0 || m.stopsOnTop > 0 && m.framesStopped >= briefStop
	isSeldomEntered := m.stops >= stopsForEachEntry*m.entries || m.framesStopped >= longStop && m.entries == 1
	return hasHeld && isSeldomEntered
}

func (m *meeting) blocksFromAbove() bool {
	return m.stopsOnTop == m.stops && m.framesStopped >= longStop && m.entries > 0 && m.entriesFromAbove == 0
}

// Guesses returns, as roles, how each kind that was only found seems to take part in collisions.
func (s *Survey) Guesses() map[string]string {
	guesses, solids := map[string]string{}, map[obstacle]bool{}
	for name, k := range s.kinds {
		switch {
		case k.declared:
			solids[obstacle{kind: name}] = k.isSolid
		case k.cellValues != nil:
			values := s.solidCells(name, k)
			guesses[roles.TilesPrefix+name] = strings.Join(values, " ")
			for _, v := range values {
				solids[obstacle{name, v}] = true
			}
		case k.found:
			if behavior, isSolid := s.asSolid(name, k); isSolid {
				guesses[roles.KindPrefix+name], solids[obstacle{kind: name}] = string(behavior), true
			}
		}
	}
	for name, k := range s.kinds {
		if k.found && !k.declared && k.cellValues == nil && !solids[obstacle{kind: name}] {
			guesses[roles.KindPrefix+name] = string(s.asMover(name, k, solids))
		}
	}
	return guesses
}

// against sums up how bodies fared against an obstacle.
func (s *Survey) against(o obstacle) (blocks, fromAbove bool, entries int) {
	// Smoke goes through every wall, so only those that something stops have a say.
	isStoppable := map[string]bool{}
	for pair, m := range s.meetings {
		isStoppable[pair.mover] = isStoppable[pair.mover] || m.blocks()
	}
	var all meeting
	for pair, m := range s.meetings {
		if pair.obstacle != o || pair.mover == o.kind {
			continue
		}
		if isStoppable[pair.mover] {
			all.add(m)
		}
		fromAbove, entries = fromAbove || m.blocksFromAbove(), entries+m.entries
	}
	return all.blocks() && !all.blocksFromAbove(), fromAbove, entries
}

func (m *meeting) add(o *meeting) {
	m.stops += o.stops
	m.stopsOnTop += o.stopsOnTop
	m.framesStopped += o.framesStopped
	m.halts += o.halts
	m.flushHalts += o.flushHalts
	m.entries += o.entries
	m.entriesFromAbove += o.entriesFromAbove
}

func (s *Survey) asSolid(name string, k *kindRecord) (roles.Behavior, bool) {
	isNamed := roles.Suggests(k.label, roles.SolidNoun)
	isActor := k.hasHealth || k.moves > 0 || k.isProjectile || roles.Suggests(k.label, roles.PlayerNoun)
	if k.isPart || isActor && !isNamed {
		return "", false
	}
	switch blocks, fromAbove, _ := s.against(obstacle{kind: name}); {
	case roles.Suggests(k.label, roles.PlatformNoun) && s.isOnlyLandedOn(name):
		return roles.AsOneWay, true
	case blocks:
		return roles.AsSolid, true
	case fromAbove:
		return roles.AsOneWay, true
	}
	return roles.AsSolid, isNamed && !s.isWalkedThrough(name)
}

// isOnlyLandedOn reports whether a kind has let bodies in from below or from the side more often than it seemed to stop
// them there. It may seem to by luck, as at the top of a jump.
func (s *Survey) isOnlyLandedOn(name string) bool {
	var all meeting
	for pair, m := range s.meetings {
		// Smoke goes through every wall, so only those that have landed on it have a say.
		if pair.kind == name && pair.mover != name && m.stopsOnTop > 0 {
			all.add(m)
		}
	}
	return all.entries-all.entriesFromAbove > all.stops-all.stopsOnTop
}

// isWalkedThrough overrules a name: the "floor" of a game that is seen from above blocks nobody.
func (s *Survey) isWalkedThrough(name string) bool {
	for pair, m := range s.meetings {
		mover := s.kinds[pair.mover]
		if pair.kind == name && m.entries >= stopsForEachEntry && roles.Suggests(mover.label, roles.PlayerNoun) {
			return true
		}
	}
	return false
}

// solidCells takes values that nobody came near to be like the rest, if all but one of those block.
func (s *Survey) solidCells(name string, k *kindRecord) (solid []string) {
	var untried []string
	open := 0
	for _, v := range slices.Sorted(maps.Keys(k.cellValues)) {
		switch blocks, _, entries := s.against(obstacle{name, v}); {
		case isEmptyCell(v) || strings.ContainsAny(v, " \t"):
			open++
		case blocks:
			solid = append(solid, v)
		case entries > 0:
			open++
		default:
			untried = append(untried, v)
		}
	}
	if open >= muchScenery {
		solid = slices.DeleteFunc(solid, func(v string) bool { return s.isHaltedAtByAccident(obstacle{name, v}) })
	}
	if open <= 1 && (len(solid) > 0 || len(untried) == 1) {
		solid = slices.Sorted(slices.Values(append(solid, untried...)))
	}
	return solid
}

// isHaltedAtByAccident tells scenery from a wall: a body that a door stops, or that turns round, is at the edge of some cell too.
// One that slows to a stop is a little way into one.
func (s *Survey) isHaltedAtByAccident(o obstacle) bool {
	var all meeting
	for pair, m := range s.meetings {
		if pair.obstacle == o {
			all.add(m)
		}
	}
	return all.stopsOnTop == 0 && all.flushHalts <= all.entries
}

func (s *Survey) asMover(name string, k *kindRecord, solids map[obstacle]bool) roles.Behavior {
	var all meeting
	for pair, m := range s.meetings {
		if pair.mover == name && solids[pair.obstacle] {
			all.add(m)
		}
	}
	switch {
	case k.isProjectile:
		return roles.AsProjectile
	case k.isPart, k.testsOtherShapes && !k.testsRectangles: // the rectangle is then not what the game tests
		return roles.AsSensor
	case roles.Suggests(k.label, roles.EffectNoun) && !k.hasHealth: // nobody minds where debris lands
		return roles.AsSensor
	case (all.halts > 0 || all.framesStopped >= briefStop) && all.stops >= all.entries, roles.Suggests(k.label, roles.PlayerNoun):
		return roles.AsBody
	case k.moves >= longStop && (k.testsRectangles || k.hasHealth) && all.entries <= 1:
		return roles.AsBody
	}
	return roles.AsSensor
}
