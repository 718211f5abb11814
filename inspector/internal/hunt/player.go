package hunt

import (
	"math"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A player is the entity that the inputs move.
type player struct {
	id value.ID
	// kind finds it again if it comes back with another id.
	kind, name string
	// side is its width, which sets the scale of the search.
	side  float64
	spawn plane.Vec
	// hasShape is set if it has one while it is alive.
	hasShape bool
	// foundAfter is how many frames the hunt had played.
	foundAfter int64
	// company has the other entities that were there when it was found.
	company map[value.ID]bool
}

// in returns the player, or nil while it is gone.
func (p *player) in(w *world.World, last value.ID) *world.Entity {
	// Ids are used again, and may differ from run to run.
	for _, id := range [...]value.ID{last, p.id} {
		if e := w.Entity(id); e != nil && p.isPlayable(w, e) && kindOf(w, e) == p.kind {
			return e
		}
	}
	var found *world.Entity
	for e := range w.All() {
		if e.IsPart || !p.isPlayable(w, e) || kindOf(w, e) != p.kind {
			continue
		}
		// Where many are of its kind, as when nothing has a label, it is one that is new and of its size.
		isSameSize := e.Collider == nil || (e.Side > p.side/2 && e.Side < 2*p.side)
		if !p.company[e.ID] && isSameSize && !e.Projectile && (found == nil || e.Born > found.Born) {
			found = e
		}
	}
	return found
}

// isPlayable is false of a corpse, which many games leave to fall or fade with no shape. Health is no sign, as some let it run below zero.
func (p *player) isPlayable(w *world.World, e *world.Entity) bool {
	if e.Dead || !e.Placed || !e.Position.Finite() {
		return false
	}
	return !p.hasShape || bodyOf(w, e).Collider != nil
}

// bodyOf returns the entity if it has a shape, and otherwise the part that is most like its body, if there is one.
func bodyOf(w *world.World, e *world.Entity) *world.Entity {
	if e.Collider != nil {
		return e
	}
	body := e
	for _, part := range w.PartsOf(e) {
		if part.Collider == nil || w.IsNamed(part, roles.HitboxNoun) {
			continue
		}
		if body == e || (body.IsSensor() && !part.IsSensor()) {
			body = part
		}
	}
	return body
}

// isNamedPlayer goes by Options.Player, or without that by the usual names.
func (x *explorer) isNamedPlayer(e *world.Entity) bool {
	name := x.options.Player
	if name == "" {
		return !e.IsPart && roles.Suggests(x.kindOf(e), roles.PlayerNoun)
	}
	return strings.TrimPrefix(name, "#") == e.ID.String() || strings.EqualFold(name, x.world.LabelOf(e))
}

// likeliestPlayer returns nil until the signs are clear.
func (x *explorer) likeliestPlayer() *candidate {
	if x.probing.rounds < leastRoundsIfNamed {
		return nil
	}
	living := x.livingCandidates()
	if x.probing.rounds < leastRounds && x.options.Player == "" {
		living = slices.DeleteFunc(living, func(c *candidate) bool {
			return !x.isNamedPlayer(c.entity) || len(c.scheme().steers) < 2
		})
	}
	if x.options.Player != "" {
		living = slices.DeleteFunc(living, func(c *candidate) bool { return !x.isNamedPlayer(c.entity) })
	}
	best, mostTurns := 0.0, 1.0
	for _, c := range living {
		// One that came late must have been tried about as often as one that was there from the start.
		const turnsOfEachKey = 3
		if c.all.count >= float64(turnsOfEachKey*len(c.keys)) {
			best = max(best, c.obedience())
		}
		mostTurns = max(mostTurns, c.all.count)
	}
	var chosen *candidate
	chosenRank := 0.0
	for _, c := range living {
		if !x.mayBePlayer(c, best) {
			continue
		}
		c = x.ownerOf(c)
		if rank := x.rankAsPlayer(c) + c.obedience()/(best+1) + c.all.count/mostTurns; rank > chosenRank {
			chosen, chosenRank = c, rank
		}
	}
	// One that has gone quiet may be dead, or behind a menu, which is no state to start from.
	if chosen == nil || (!chosen.isAnswering && !x.isNamedPlayer(chosen.entity)) {
		return nil
	}
	// One whose position is not a number is in no room.
	if !chosen.entity.Position.Finite() {
		return nil
	}
	return chosen
}

// mayBePlayer asks for less of an entity that is named like the player, and of all once probing has gone on for long.
func (x *explorer) mayBePlayer(c *candidate, best float64) bool {
	// A sword or a camera may obey better than a body that has momentum.
	const nearlyAsGood = 0.5
	obedience, isPatient := c.obedience(), x.probing.rounds >= patientRounds
	if x.isNamedPlayer(c.entity) {
		isChosen := x.options.Player != "" && (c.isAnswering || x.probing.rounds >= leastRounds)
		isSteered := c.isAnswering && obedience >= hintOfObedience && len(c.scheme().steers) >= 2
		return isChosen || isSteered || (c.isAnswering && obedience >= faintObedience) || x.probing.rounds >= 2*patientRounds
	}
	if c.all.count < float64(len(c.keys)) || obedience < nearlyAsGood*best {
		return false
	}
	return best >= clearObedience || (isPatient && best >= faintObedience)
}

// ownerOf returns the candidate that a part belongs to, if that moves too.
func (x *explorer) ownerOf(c *candidate) *candidate {
	owner := x.world.OwnerOf(c.entity)
	if its := x.probing.candidates[candidateID{owner.ID, x.kindOf(owner)}]; its != nil && its.entity == owner && its.all.moved > 0 {
		return its
	}
	return c
}

// rankAsPlayer tells the body from the camera, the sprite or the hitbox that follows it.
func (x *explorer) rankAsPlayer(c *candidate) (rank float64) {
	e := c.entity
	body := bodyOf(x.world, e)
	for _, sign := range [...]bool{
		x.isNamedPlayer(e), !e.IsPart, !x.world.IsNamed(e, roles.HitboxNoun), body.Collider != nil, body.Collider != nil && !body.IsSensor(),
	} {
		if sign {
			rank++
		}
	}
	return rank
}

// adopt makes a candidate the player.
func (x *explorer) adopt(c *candidate) {
	w, e := x.world, c.entity
	body := bodyOf(w, e)
	p := &player{
		id: e.ID, kind: kindOf(w, e), name: w.Name(e.ID), spawn: c.spawn, hasShape: body.Collider != nil,
		company: map[value.ID]bool{},
	}
	for other := range w.All() {
		p.company[other.ID] = other != e
	}
	if p.hasShape {
		p.side = body.Side
	} else {
		// A player with no collider is taken to be a small part of the level.
		const playersAcross = 64
		_, bounds := layoutOf(w, math.Inf(1))
		p.side = bounds.Union(e.Area()).LongerSide() / playersAcross
	}
	if !(p.side > 0) {
		p.side = 1
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	p.foundAfter = x.budget.frames
	x.player, x.atlas, x.responses = p, &atlas{placeSize: placeSides * p.side, deaths: map[*path]int{}}, c.responses
	if c.starter != (key{}) && !c.starter.isOnScreen && c.entry.length() > x.opening.length() {
		x.notesOn(c.starter).resumes++
	}
}
