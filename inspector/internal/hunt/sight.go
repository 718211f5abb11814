package hunt

import (
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

const (
	// teleportSides is the shortest move in one frame that is taken for a teleport, in widths of the player.
	teleportSides = 4
	// loadFrames is how far apart a game may build a room and put the player in it.
	loadFrames = 90
	// lastingFrames is how long a thing must have stood for its going to be progress, and not the end of an effect.
	lastingFrames = 120
)

// A sight is what an explorer keeps from frame to frame while it watches a trip.
type sight struct {
	kinds map[*world.Entity]string
	// touching has the bodies that the player touches, and touched those that it did in the frame before.
	touching, touched map[*world.Entity]bool
	near              []*world.Entity
	place             *place
	// hasMoved and wasDisplaced are of the present move. To be displaced is to be teleported, replaced or in another room.
	hasMoved, wasDisplaced bool
	// These are the last frames in which the player was displaced, and the level's solids changed.
	displacedAt, rebuiltAt int64
	// rooms lists those that the trip has entered.
	rooms []roomEntry
}

type roomEntry struct {
	frame int64
	room  *room
}

// newSight forgets the entities of a world that has been read anew.
func newSight(old sight) sight {
	return sight{
		kinds: map[*world.Entity]string{}, touching: map[*world.Entity]bool{}, touched: map[*world.Entity]bool{},
		displacedAt: -loadFrames, rebuiltAt: -loadFrames, rooms: old.rooms,
	}
}

func (s *sight) beginMove() { s.hasMoved, s.wasDisplaced, s.place = false, false, nil }

// kindOf says what sort of thing an entity is. "Wall12" and "wall 3" are of one kind.
func kindOf(w *world.World, e *world.Entity) string {
	if label := w.LabelOf(e); label != "" || e.Dead {
		names := strings.Split(label, text.PartSeparator)
		for i, name := range names {
			names[i] = roles.KindName(name)
		}
		return strings.Join(names, text.PartSeparator)
	}
	return w.Lens.Describe(w.Cursor.State(), e.Slot)
}

// kindOf remembers each answer, as labels are slow to read.
func (x *explorer) kindOf(e *world.Entity) string {
	kind, known := x.sight.kinds[e]
	if !known {
		kind = kindOf(x.world, e)
		x.sight.kinds[e] = kind
	}
	return kind
}

// watchFrame reads the frame that the world has just come to the end of.
func (x *explorer) watchFrame() {
	x.watchHits()
	rebuilt := x.watchLevel()
	displaced := x.watchPlayer()
	s, frame := &x.sight, x.world.Frame
	if displaced {
		s.wasDisplaced, s.displacedAt = true, frame
	}
	if rebuilt > 0 {
		s.rebuiltAt = frame
		x.terrain.forget()
	}
	if x.me == nil {
		return
	}
	cameWithLevel := (displaced || rebuilt > 0) && frame-min(s.displacedAt, s.rebuiltAt) < loadFrames
	if cameWithLevel || x.isRebuiltBy(rebuilt) {
		x.enterRoom()
	}
	x.growRoom()
	x.flight.watch(x.body.Middle())
	x.watchTouches()
	x.watchPlace()
}

// watchPlayer reports whether the player was teleported or replaced.
func (x *explorer) watchPlayer() (displaced bool) {
	if x.me == nil || !x.player.isPlayable(x.world, x.me) || x.body.Dead {
		hadPlayer := x.me != nil
		// Looking for one that has been gone for a while means reading every label.
		if !hadPlayer && len(x.world.Born) == 0 && x.world.Entity(x.myID) == nil {
			return false
		}
		changed := x.findMe()
		if !changed {
			return false
		}
		if hadPlayer {
			x.blame(x.world.Frame, leaves)
		}
		x.gone = 0 // the level has most likely been built again with it
		return true
	}
	travel := x.me.Travel().Len()
	// stillSides is well below what the slowest walk covers in a frame.
	const stillSides = 1e-3
	x.sight.hasMoved = x.sight.hasMoved || travel > stillSides*x.player.side
	if travel < teleportSides*x.player.side || 2*x.me.LastTravel().Len() > travel {
		return false
	}
	if x.me.Position.Sub(x.player.spawn).Len() < teleportSides*x.player.side {
		x.blame(x.world.Frame, leaves)
	}
	return true
}

// watchLevel notes what came and went, and returns how many of the level's still solids did.
func (x *explorer) watchLevel() (rebuilt int) {
	w := x.world
	for _, e := range w.Died {
		hasLasted := !e.EverMoved && w.Tick-e.Born > lastingFrames
		if (hasLasted || x.player.company[e.ID]) && !e.Projectile && !e.IsPart {
			x.gone++
		}
		delete(x.sight.kinds, e)
	}
	for _, e := range w.Changed() {
		isNew := e.Born == w.Tick
		isRedrawn := e.Collider != nil && e.Tiles != nil && (e.Reshaped == w.Tick || e.Jumped == w.Tick)
		if isLevelGeometry(e) && (isNew || e.Dead || isRedrawn) {
			rebuilt++
		}
	}
	for _, e := range w.Born {
		x.noteKind(e)
	}
	return rebuilt
}

// growRoom takes in new solids, as a level may be built while the player goes.
func (x *explorer) growRoom() {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, e := range x.world.Born {
		if e.Solid && e.Collider != nil && !e.Dead && !isBoundless(e, x.player.side) {
			x.room.include(e.Area())
		}
	}
}

func (x *explorer) watchPlace() {
	var foothold cell
	onFoot := x.isOnFoot()
	if onFoot {
		foothold = x.foothold()
	}
	// floorPlaces is what a new floor is worth, with the places above it.
	const floorPlaces = 3
	news := 0
	x.mu.Lock()
	if onFoot {
		floor := x.room.floorAt(foothold)
		floor.visits++
		if floor.visits == 1 {
			news += floorPlaces
		}
	}
	// With no walls to go by, the level is wherever the player can steer.
	if len(x.room.solids) == 0 && x.keypad.steersBothWays() {
		x.room.include(x.body.Area())
	}
	if p := x.room.placeAt(x.body.Middle()); p != x.sight.place {
		x.sight.place = p
		isNew := x.atlas.visit(p)
		// Where there are jumps, a place in the air is too easily reached by falling into a pit.
		if isNew && !p.outside && !x.gait.jump.known() {
			news++
		}
	}
	x.mu.Unlock()
	if news > 0 {
		x.reward(placeReward * float64(news))
		x.dullAt, x.barrenTrips = x.world.Frame+x.patience, 0
	}
}
