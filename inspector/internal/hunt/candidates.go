package hunt

import (
	"cmp"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

type candidateID struct {
	id   value.ID
	kind string
}

// A candidate is an entity that may be the player.
type candidate struct {
	responses
	// entity is its life in a trip, and the rest is of that life.
	entity *world.Entity
	trip   int
	spawn  plane.Vec
	// entry is the path from which it has been answering, and starter the key that was pressed just before.
	entry   *path
	starter key
	// isAnswering is set while it has lately answered to some key, and unanswered lists those that it has ignored since.
	isAnswering bool
	unanswered  []key
}

// take notes its answer to a key. Two rounds with none are a title screen, a dialogue or a death, which says nothing about the keys.
func (c *candidate) take(keys []key, k key, answer plane.Vec) {
	// A game with very few keys has rounds too short to tell by.
	const fewestKeys = 4
	if answer.IsZero() {
		c.unanswered = append(c.unanswered, k)
		c.isAnswering = c.isAnswering && len(c.unanswered) <= 2*max(len(keys), fewestKeys)
		return
	}
	if c.isAnswering {
		for _, ignored := range c.unanswered {
			c.add(keys, ignored.alone(), plane.Vec{})
		}
	}
	c.add(keys, k.alone(), answer)
	c.isAnswering, c.unanswered = true, nil
}

// candidateFor returns an entity's record, or nil. Most of a level never moves, so it gets none until it moves or is named like the player.
func (x *explorer) candidateFor(e *world.Entity, t turn) *candidate {
	p := &x.probing
	id := candidateID{e.ID, x.kindOf(e)}
	c := p.candidates[id]
	if c == nil && t.motions[e] == nil && !x.isNamedPlayer(e) {
		return nil
	}
	if c == nil {
		c = cmp.Or(p.orphans[id.kind], new(candidate))
		delete(p.orphans, id.kind)
		p.candidates[id] = c
	}
	if c.entity != e {
		*c = candidate{responses: c.responses, entity: e, trip: p.trips, spawn: e.Position.Sub(t.travelOf(e)), entry: x.driver.path}
	}
	return c
}

func (x *explorer) buryCandidates() {
	p := &x.probing
	var dead []candidateID
	for id, c := range p.candidates {
		if c.entity.Dead {
			dead = append(dead, id)
		}
	}
	slices.SortFunc(dead, func(a, b candidateID) int { return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.kind, b.kind)) })
	for _, id := range dead {
		if old, c := p.orphans[id.kind], p.candidates[id]; old == nil || c.obedience() > old.obedience() {
			p.orphans[id.kind] = c
		}
		delete(p.candidates, id)
	}
}

// livingCandidates is in the world's order, so that ties always fall the same way.
func (x *explorer) livingCandidates() (living []*candidate) {
	for e := range x.world.All() {
		if c := x.probing.candidates[candidateID{e.ID, x.kindOf(e)}]; c != nil && c.entity == e {
			living = append(living, c)
		}
	}
	return living
}

// leadingCandidate returns the one that has obeyed best, or nil.
func (x *explorer) leadingCandidate(onlyLiving bool) (lead *candidate) {
	all := x.livingCandidates()
	if !onlyLiving {
		for _, c := range x.probing.orphans {
			all = append(all, c)
		}
	}
	keys := float64(len(x.allKeys()))
	for _, c := range all {
		// A spark that lived for a move or two can seem to obey by luck.
		if c.all.count >= keys && (lead == nil || c.obedience() > lead.obedience()) {
			lead = c
		}
	}
	return lead
}

// hasLostItsLead reports whether the entity that answered best so far is gone or has stopped answering, as when the player has died.
func (x *explorer) hasLostItsLead() bool {
	best, living := x.leadingCandidate(false), x.leadingCandidate(true)
	if best == nil || best.obedience() < hintOfObedience {
		return false
	}
	return living == nil || living.obedience() < best.obedience() || !living.isAnswering
}
