package hunt

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A round of probing holds each key alone, and nothing, for probeFrames each.
const (
	probeFrames = 10
	// leastRounds and clearObedience make it very unlikely that chance picks out another entity.
	leastRounds    = 6
	clearObedience = 3.5
	// After patientRounds, weaker signs will do, and the keys for menus are tried too.
	patientRounds  = 16
	faintObedience = 2.2
	// roundsInTrip is when to start over, in case the game is stuck.
	roundsInTrip = 24
)

// A player is the entity that the inputs move.
type player struct {
	id value.ID
	// kind finds it again if it comes back with another id.
	kind, name string
	// side is its width, which sets the scale of the search.
	side float64
	// company has the other entities that were there when it was found.
	company map[value.ID]bool
	// thinWalls has a few of each thickness that is less than its own, to be sought out like bodies.
	thinWalls map[value.ID]bool
}

// in returns the player, or nil while it is gone.
func (p *player) in(w *world.World, last value.ID) *world.Entity {
	for _, id := range [...]value.ID{last, p.id} {
		if e := w.Entity(id); e != nil && e.Placed && !e.Dead && e.Position.Finite() {
			return e
		}
	}
	for e := range w.All() {
		if e.Placed && e.Position.Finite() && !p.company[e.ID] && kindOf(w.Lens, w.Cursor.State(), e.Slot) == p.kind {
			return e
		}
	}
	return nil
}

var numbering = regexp.MustCompile(`[\d\s_@#-]+`)

// kindOf says what sort of thing an entity is. "Wall12" and "wall 3" are of one kind.
func kindOf(lens *roles.Lens, state *tape.State, slot tape.Slot) string {
	if label := lens.Label(state, slot); label != "" {
		return strings.ToLower(numbering.ReplaceAllString(label, ""))
	}
	return lens.Describe(state, slot)
}

// probing is what is known while the player is being looked for.
type probing struct {
	rounds  int
	answers map[value.ID]*answers
}

// probe tries the keys one at a time, until some entity is seen to answer them.
func (x *explorer) probe(ctx context.Context) error {
	if x.probing.answers == nil {
		x.probing.answers = map[value.ID]*answers{}
	}
	for range roundsInTrip {
		x.learnKeys(x.probing.rounds >= patientRounds)
		for _, turn := range x.random.Perm(len(x.keys) + 1) {
			if err := x.try(ctx, inputOf(x.keys, func(k key) bool { return turn < len(x.keys) && k == x.keys[turn] }, 1)); err != nil {
				return err
			}
		}
		if x.probing.rounds++; x.probing.rounds >= leastRounds {
			if e := x.likeliestPlayer(); e != nil {
				x.adopt(e)
				return nil
			}
		}
		if x.hasLostItsLead() {
			break
		}
	}
	return nil
}

func (x *explorer) try(ctx context.Context, input target.Input) error {
	from := map[*world.Entity]plane.Vec{}
	for e := range x.world.All() {
		if e.Placed && !e.Projectile && (e.EverMoved || !e.Solid || e.HasVelocity) {
			from[e] = e.Position
		}
	}
	if err := x.advance(ctx, input, probeFrames); err != nil {
		return err
	}
	for e, was := range from {
		if x.probing.answers[e.ID] == nil {
			x.probing.answers[e.ID] = new(answers)
		}
		if !e.Dead {
			x.probing.answers[e.ID].add(x.keys, input, x.directionOf(e, was))
		}
	}
	return nil
}

func (x *explorer) directionOf(e *world.Entity, from plane.Vec) plane.Vec {
	if travel := e.Position.Sub(from); travel.Finite() && (e.Collider == nil || travel.Len() > x.world.Still(&e.Body)) {
		return travel.Unit()
	}
	return plane.Vec{}
}

// hasLostItsLead reports whether the entity that answered best so far is gone, as when the player has died.
func (x *explorer) hasLostItsLead() bool {
	best, living := 0.0, 0.0
	for id, a := range x.probing.answers {
		// A bullet or a spark that lived for a move or two can seem to obey by chance.
		if a.all.count < float64(len(x.keys)) {
			continue
		}
		best = max(best, a.obedience())
		if e := x.world.Entity(id); e != nil && !e.Dead {
			living = max(living, a.obedience())
		}
	}
	return living < best && x.probing.rounds < patientRounds
}

var playerLike = regexp.MustCompile(`player|hero`)

func (x *explorer) likeliestPlayer() *world.Entity {
	obedience := func(e *world.Entity) float64 {
		if a := x.probing.answers[e.ID]; a != nil && e.Placed {
			return a.obedience()
		}
		return 0
	}
	state, patient := x.world.Cursor.State(), x.probing.rounds >= patientRounds
	all := slices.DeleteFunc(slices.Collect(x.world.All()), func(e *world.Entity) bool {
		name := x.options.Player
		return !e.Placed || name != "" && strings.TrimPrefix(name, "#") != e.ID.String() && !strings.EqualFold(name, x.world.Lens.Label(state, e.Slot))
	})
	best := 0.0
	for _, e := range all {
		best = max(best, obedience(e))
	}
	// A camera, a sprite or a hitbox obeys as well as the body that it follows.
	const nearlyAsGood = 0.7
	var chosen *world.Entity
	chosenRank := -1.0
	for _, e := range all {
		clear := obedience(e) >= nearlyAsGood*best && (best >= clearObedience || patient && best >= faintObedience)
		if !clear && x.options.Player == "" && (!patient || !playerLike.MatchString(kindOf(x.world.Lens, state, e.Slot))) {
			continue
		}
		rank := obedience(e) / (best + 1)
		for _, sign := range [...]bool{clear, e.Collider != nil, e.Collider != nil && !e.IsSensor()} {
			if sign {
				rank++
			}
		}
		if rank > chosenRank {
			chosen, chosenRank = e, rank
		}
	}
	return chosen
}

// adopt ends the probing.
func (x *explorer) adopt(e *world.Entity) {
	w := x.world
	p := &player{id: e.ID, kind: kindOf(w.Lens, w.Cursor.State(), e.Slot), name: w.Name(e.ID), company: map[value.ID]bool{}}
	bounds := e.Area()
	for other := range w.All() {
		if p.company[other.ID] = other != e; other.Placed && other.Collider != nil && !other.Projectile {
			bounds = bounds.Union(other.Area())
		}
	}
	// A player with no collider is taken to be a small part of the level.
	const playersAcross = 64
	if p.side = bounds.LongerSide() / playersAcross; e.Collider != nil {
		p.side = e.Side
	}
	if !(p.side > 0) {
		p.side = 1
	}
	p.thinWalls = thinWallsOf(w, p.side)
	x.keys = slices.DeleteFunc(x.keys, func(k key) bool { return k.axis == 0 && notPlay.MatchString(k.name) })
	x.mu.Lock()
	defer x.mu.Unlock()
	x.player, x.atlas = p, newAtlas(p.side, bounds)
	if a := x.probing.answers[e.ID]; a != nil {
		x.answers = *a
	}
	// The start shows the level best, if the player is already there.
	if c, err := x.seat.reel.open(nil, 0); err == nil {
		if _, there := c.State().Slot(e.ID); !there {
			x.level = &reel{data: x.seat.reel.bytes(), shownAt: w.Frame}
		}
	}
}
