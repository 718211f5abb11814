package hunt

import (
	"context"
	"errors"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A round of probing holds each key alone, and nothing, for probeFrames each.
const (
	probeFrames = 12
	// leastRounds and clearObedience make it very unlikely that luck picks out another entity.
	leastRounds    = 6
	clearObedience = 3.5
	// leastRoundsIfNamed will do for one that is named like the player, and plainly steered.
	leastRoundsIfNamed = 3
	// After patientRounds weaker signs will do.
	patientRounds  = 16
	faintObedience = 2.2
	// probePatience is how many frames the first trip goes on with no new screen. Each later one has as many more.
	probePatience = 1200
)

// probing is what is known while the player is being looked for.
type probing struct {
	rounds, trips int
	// turns are the keys that this round has yet to try. The zero key is no input.
	turns      []key
	candidates map[candidateID]*candidate
	// orphans has, for each kind, the best record of one that has died. One that is born takes it over, as a player that respawns must.
	orphans map[string]*candidate
	screens map[string]bool
	// stillTurns counts the latest turns in which nothing moved.
	stillTurns int
	lastKey    key
	// nextLesson is the hunt's frame from which the keys that steer may be looked for again.
	nextLesson int64
}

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
	// entry is the path from which it first moved, and starter the key that was pressed just before.
	entry    *path
	starter  key
	hasMoved bool
}

// probe tries the keys and the buttons one at a time, until some entity is seen to answer them.
func (x *explorer) probe(ctx context.Context) error {
	p := &x.probing
	if p.candidates == nil {
		p.candidates, p.orphans, p.screens = map[candidateID]*candidate{}, map[string]*candidate{}, map[string]bool{}
	}
	p.trips++
	p.lastKey = key{}
	x.sight = newSight(x.sight)
	patience := int64(probePatience * p.trips)
	for giveUpAt, roundsWithoutLead := x.now()+patience, 0; x.now() < giveUpAt; {
		screens := len(p.screens)
		if err := x.probeRound(ctx); err != nil {
			return err
		}
		// Kinds that come and go make new screens without end.
		const mostScreens = 32
		if len(p.screens) > screens && screens < mostScreens {
			giveUpAt = x.now() + patience
		}
		if c := x.likeliestPlayer(); c != nil {
			return x.beginPlay(ctx, c)
		}
		if err := x.judgeIfDue(ctx); err != nil {
			return err
		}
		roundsWithoutLead++
		if !x.hasLostItsLead() {
			roundsWithoutLead = 0
		}
		// A game that can be restored is quicker to start again than to bring back from its game over.
		const respawnRounds = 4
		if roundsWithoutLead >= respawnRounds || (roundsWithoutLead > 0 && x.driver.restores()) {
			break
		}
	}
	return nil
}

// probeRound finishes the round that is under way, which a key that quits may have cut short.
func (x *explorer) probeRound(ctx context.Context) error {
	p := &x.probing
	if len(p.turns) == 0 {
		p.turns = append(x.allKeys(), key{})
		x.random.Shuffle(len(p.turns), func(i, j int) { p.turns[i], p.turns[j] = p.turns[j], p.turns[i] })
	}
	if err := x.probeButtons(ctx); err != nil {
		return err
	}
	for len(p.turns) > 0 {
		k := p.turns[0]
		p.turns = p.turns[1:]
		// A key that has quit is tried ever more seldom but never given up, as Enter quits on one line of a menu and starts on another.
		notes := x.notes(k)
		suspicion := max(1+notes.disruptions-notes.resumes, 1)
		if x.random.IntN(suspicion*suspicion*suspicion) > 0 {
			continue
		}
		if err := x.probeKey(ctx, k); err != nil {
			return err
		}
	}
	p.rounds++
	return nil
}

// probeButtons clicks a button that is new. While nothing answers to the keys it also clicks old ones, or anywhere.
func (x *explorer) probeButtons(ctx context.Context) error {
	if _, hasMouse := x.mouseButton(); !hasMouse {
		return nil
	}
	lead := x.leadingCandidate(true)
	isStuck := x.probing.rounds > 0 && (lead == nil || lead.obedience() < faintObedience/2 || x.isFrozen())
	buttons := x.buttons()
	var b button
	switch {
	case len(buttons) > 0:
		b = x.bestButton(buttons)
		if x.notes(b.key).presses > 0 && !isStuck && x.now() > x.opening.length()+probeFrames {
			return nil
		}
	case isStuck:
		b = x.blindButton()
	default:
		return nil
	}
	before := x.screen()
	err := x.click(ctx, b)
	x.probing.lastKey = b.key
	x.noteScreen(b.key, before)
	return err
}

func (x *explorer) isFrozen() bool { return x.probing.stillTurns > len(x.allKeys()) }

func (x *explorer) noteScreen(k key, before string) {
	now := x.screen()
	x.probing.screens[now] = true
	if now != before {
		x.note(k, func(n *keyNotes) { n.hasEffect = n.hasEffect || k.isOnScreen })
	}
}

// probeKey holds a key, and notes how each entity moves meanwhile.
func (x *explorer) probeKey(ctx context.Context, k key) error {
	p := &x.probing
	from, screen, lead := x.driver.path, x.screen(), x.leadingCandidate(true)
	starts := map[*world.Entity]plane.Vec{}
	for e := range x.world.All() {
		if e.Placed && !e.Projectile {
			starts[e] = e.Position
		}
	}
	framesMoved := map[*world.Entity]int{}
	err := x.pressToProbe(ctx, k, func() {
		for _, e := range x.world.Moved {
			if !e.Travel().IsZero() {
				framesMoved[e]++
			}
		}
		if lead != nil && lead.obedience() > faintObedience/2 && slices.Contains(x.world.Died, lead.entity) {
			x.blame(x.world.Frame, leaves)
		}
	})
	if err != nil {
		return err
	}
	dropRebuilds(framesMoved)
	p.stillTurns++
	if len(framesMoved) > 0 {
		p.stillTurns = 0
	}
	x.buryCandidates()
	keys := x.allKeys()
	for e := range x.world.All() {
		start, wasThere := starts[e]
		if !e.Placed || e.Projectile {
			continue
		}
		c := x.candidateFor(e, !wasThere || framesMoved[e] > 0, k, wasThere, start)
		if c == nil || !wasThere {
			continue
		}
		var direction plane.Vec
		if framesMoved[e] > 0 {
			direction = x.directionOf(e, start)
		}
		if !c.hasMoved && !direction.IsZero() {
			c.hasMoved, c.entry = true, from
		}
		// What it did not do behind a title screen says nothing.
		if c.hasMoved {
			c.add(keys, k.alone(), direction)
		}
	}
	p.lastKey = k
	x.noteScreen(k, screen)
	return nil
}

// pressToProbe mostly presses a button twice, so that one that pauses or opens a map also undoes that.
// It presses once while nothing moves, and in some rounds, since that is what a menu or a game that is paused needs.
func (x *explorer) pressToProbe(ctx context.Context, k key, eachFrame func()) error {
	const firstPress, singleEvery = 4, 4
	if k == (key{}) {
		return x.advance(ctx, target.Input{}, probeFrames, eachFrame)
	}
	isMenuRound := x.probing.rounds >= leastRounds && x.probing.rounds%singleEvery == 0
	if k.axis != 0 || isMenuRound || x.isFrozen() {
		return x.advance(ctx, k.alone(), probeFrames, eachFrame)
	}
	if err := x.advance(ctx, k.alone(), firstPress, eachFrame); err != nil {
		return err
	}
	if err := x.advance(ctx, target.Input{}, releaseFrames, eachFrame); err != nil {
		return err
	}
	return x.advance(ctx, k.alone(), probeFrames-firstPress-releaseFrames, eachFrame)
}

// dropRebuilds forgets single jumps that many entities made together. That is a level being dealt again, whose walls would seem to obey the key.
func dropRebuilds(framesMoved map[*world.Entity]int) {
	const mostJumpers = 3
	var jumpers []*world.Entity
	wholes := map[value.ID]bool{}
	for e, frames := range framesMoved {
		if frames == 1 {
			jumpers = append(jumpers, e)
			wholes[e.Whole()] = true
		}
	}
	if len(wholes) > mostJumpers {
		for _, e := range jumpers {
			delete(framesMoved, e)
		}
	}
}

// candidateFor returns an entity's record. Most of a level never moves, so it gets none until it is born, moves or is asked for by name.
func (x *explorer) candidateFor(e *world.Entity, isActive bool, k key, wasThere bool, start plane.Vec) *candidate {
	p := &x.probing
	id := candidateID{e.ID, x.kindOf(e)}
	c := p.candidates[id]
	if c == nil && !isActive && !x.isNamedPlayer(e) {
		return nil
	}
	if c == nil {
		c = p.orphans[id.kind]
		delete(p.orphans, id.kind)
	}
	if c == nil {
		c = new(candidate)
	}
	p.candidates[id] = c
	if c.entity != e {
		*c = candidate{responses: c.responses, entity: e, trip: p.trips, spawn: start, entry: x.driver.path, starter: p.lastKey}
		if !wasThere {
			c.spawn, c.starter = e.Position, k
		}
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
	slices.SortFunc(dead, func(a, b candidateID) int { return int(a.id) - int(b.id) })
	for _, id := range dead {
		if old, c := p.orphans[id.kind], p.candidates[id]; old == nil || c.obedience() > old.obedience() {
			p.orphans[id.kind] = c
		}
		delete(p.candidates, id)
	}
}

func (x *explorer) directionOf(e *world.Entity, from plane.Vec) plane.Vec {
	travel := e.Position.Sub(from)
	if !travel.Finite() || (e.Collider != nil && travel.Len() <= x.world.Still(&e.Body)) {
		return plane.Vec{}
	}
	return travel.Unit()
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

// hasLostItsLead reports whether the entity that answered best so far is gone, as when the player has died.
func (x *explorer) hasLostItsLead() bool {
	best, living := x.leadingCandidate(false), x.leadingCandidate(true)
	isGone := best != nil && (living == nil || living.obedience() < best.obedience())
	return isGone && x.probing.rounds < patientRounds
}

// beginPlay ends the probing. The keys are tested in this same run, so that the ways kept in the atlas are free of that.
func (x *explorer) beginPlay(ctx context.Context, c *candidate) error {
	x.adopt(c)
	x.myID = x.player.id
	x.findMe()
	x.enterRoom()
	x.takeControl()
	x.mu.Lock()
	x.atlas.entry = &spot{path: c.entry, room: x.room}
	x.room.scene.frame = max(c.entry.length(), x.driver.restored.length())
	x.mu.Unlock()
	for e := range x.world.All() {
		x.noteKind(e)
	}
	for {
		k, ok := x.nextKeyToTest()
		if !ok {
			return nil
		}
		err := x.testKey(ctx, k)
		if errors.Is(err, errInterrupted) {
			err = x.regainControl(ctx)
		}
		if err != nil {
			return err
		}
	}
}
