package hunt

import (
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

const (
	// mostKinds bounds the record of a game that gives each entity a name of its own.
	mostKinds = 500
	// besideSides is how near a wall or a ledge must be for a hit to throw a body against or over it.
	besideSides = 1.5
	// swingFrames is how long after a press a hit is put down to it.
	swingFrames = 25
	// mostRewarded is how many times an encounter counts as news.
	mostRewarded = 3
)

// encounters is what the player has met, and how.
type encounters struct {
	kinds map[string]*kindNotes
	// counts says how often each encounter has happened.
	counts map[encounter]int
	// approaches counts the times that each body has been gone for, and isMet has those that were reached.
	approaches map[bodyID]int
	isMet      map[bodyID]bool
}

func newEncounters() encounters {
	return encounters{map[string]*kindNotes{}, map[encounter]int{}, map[bodyID]int{}, map[bodyID]bool{}}
}

// kindNotes is what has happened between the player and one kind of body.
type kindNotes struct{ touched, wasHit, hurtPlayer bool }

// An encounter is one way in which the game's collision code can be put to work. A new one is worth more than a new place.
type encounter struct {
	how  contact
	kind string
	// way is the direction of a touch, or of a run at a wall of some thickness.
	way       plane.Vec
	thickness int
	// byWall and byLedge say where the one that was hit stood.
	byWall, byLedge bool
}

type contact uint8

const (
	touch contact = iota
	hitDealt
	hitTaken
	wallRammed
)

// noteEncounter rewards the first few of each, ever less. A run at a thick wall earns only what comes of it.
func (x *explorer) noteEncounter(e encounter) {
	x.mu.Lock()
	x.encounters.counts[e]++
	count := x.encounters.counts[e]
	x.mu.Unlock()
	switch {
	case e.how == wallRammed && ramsWorthMaking(e) < mostRewarded:
	case count <= mostRewarded:
		x.reward(encounterReward / float64(count))
	}
}

// noteKind returns the notes on the kind of a body's owner. They are a blank if that is not one to be met. Change them under the lock.
func (x *explorer) noteKind(e *world.Entity) *kindNotes {
	owner := x.world.OwnerOf(e)
	if e.Collider == nil || owner.ID == x.myID {
		return new(kindNotes)
	}
	kind := x.kindOf(owner)
	x.mu.Lock()
	defer x.mu.Unlock()
	notes := x.encounters.kinds[kind]
	if notes == nil {
		notes = new(kindNotes)
		if kind != x.player.kind && len(x.encounters.kinds) < mostKinds {
			x.encounters.kinds[kind] = notes
		}
	}
	return notes
}

// watchTouches notes each body that the player has just come to touch.
func (x *explorer) watchTouches() {
	s, margin := &x.sight, touchSides*x.player.side
	s.touching, s.touched = s.touched, s.touching
	clear(s.touching)
	me := x.terrain.bodyAt(x.body.Middle())
	s.near = x.world.In(me.Area().Grown(margin), s.near[:0])
	// What is picked up is gone by the end of the frame.
	s.near = append(s.near, x.world.Died...)
	for _, e := range s.near {
		if e.Collider == nil || x.terrain.isOwn(e) {
			continue
		}
		gap, touches := world.Nearest(&me, &e.Body, margin, nil)
		if !touches {
			continue
		}
		s.touching[e] = true
		if s.touched[e] {
			continue
		}
		notes := x.noteKind(e)
		x.mu.Lock()
		notes.touched = true
		x.mu.Unlock()
		if !e.Projectile {
			x.noteEncounter(encounter{how: touch, kind: x.kindOf(e), way: squared(gap.Normal)})
		}
	}
}

// watchHits notes who was hurt in this frame.
func (x *explorer) watchHits() {
	for _, d := range x.world.Damage {
		victim := x.world.Entity(d.Victim)
		if victim == nil || x.me == nil {
			continue
		}
		victim = x.world.OwnerOf(victim)
		e := encounter{how: hitDealt, kind: x.kindOf(victim), byWall: x.isByWall(bodyOf(x.world, victim))}
		if victim == x.me {
			e.how, e.kind, e.byLedge = hitTaken, x.noteHitTaken(d.Source), x.isOnFoot() && x.isByLedge(x.foothold())
		} else {
			x.noteHitDealt(victim)
		}
		x.noteEncounter(e)
	}
}

// noteHitTaken returns the kind of the source, if that is known.
func (x *explorer) noteHitTaken(source value.ID) string {
	e := x.world.Entity(source)
	if source == value.None || e == nil {
		return ""
	}
	notes := x.noteKind(e)
	x.mu.Lock()
	notes.touched, notes.hurtPlayer = true, true
	x.mu.Unlock()
	return x.kindOf(x.world.OwnerOf(e))
}

func (x *explorer) noteHitDealt(victim *world.Entity) {
	notes := x.noteKind(bodyOf(x.world, victim))
	pressed := x.driver.path.pressedIn(x.actions(), x.world.Frame-swingFrames, x.world.Frame)
	x.mu.Lock()
	defer x.mu.Unlock()
	notes.wasHit = true
	for _, k := range pressed {
		x.notesOn(k).hits++
	}
}

// isByWall reports whether a solid other than its floor stands close to a body.
func (x *explorer) isByWall(e *world.Entity) bool {
	for _, way := range x.knockWays() {
		for sides := 0.5; sides <= besideSides; sides += 0.5 {
			if x.terrain.at(cellOf(e.Middle().Add(way.Scale(sides*x.player.side)), x.pitch())) == blocked {
				return true
			}
		}
	}
	return false
}

// knockWays lists the directions in which a hit may throw a body.
func (x *explorer) knockWays() []plane.Vec {
	ways := []plane.Vec{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}}
	if x.gait.jump.known() {
		return ways[:2]
	}
	return ways
}

// isByLedge reports whether the floor ends in a drop close to a foothold.
func (x *explorer) isByLedge(c cell) bool {
	const cells = besideSides * stepsInSide
	for _, beside := range [...]cell{{c.x - cells, c.y}, {c.x + cells, c.y}} {
		below := cell{beside.x, beside.y + x.gait.jump.down}
		if x.terrain.at(beside) == open && !x.isFoothold(beside) && !x.isFoothold(below) {
			return true
		}
	}
	return false
}
