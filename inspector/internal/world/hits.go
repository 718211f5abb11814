package world

import (
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Damage is a Damaged event, or a fall in health that the game did not report. Either id may be value.None.
type Damage struct {
	Victim, Source value.ID
	Step           int
	// Amount is how far the health fell, and is known only if Inferred.
	Amount   float64
	Inferred bool
}

// hits follows health, and what a hit does to its victim.
type hits struct {
	// fallen lists the entities whose health the current step lowered.
	fallen []Damage
	// reported holds the victims that the game named in the frame before, whose health it may lower late.
	reported []value.ID
	// struck lists the victims that may yet be thrown, and thrown those that are flying.
	struck []*blow
	thrown []*Entity
	// begun lists this frame's knockbacks.
	begun []begun
}

func (w *World) readHealth(state *tape.State, e *Entity, edit bool) {
	was, had := e.Health, e.HasHealth
	e.Health, e.HasHealth = w.Lens.Number(roles.Health, state, e.Slot)
	if had && e.HasHealth && e.Health < was && !edit {
		w.hits.fallen = append(w.hits.fallen, Damage{Victim: e.ID, Step: w.StepNow(), Amount: was - e.Health, Inferred: true})
	}
}

// reportDamage takes the game's word, in place of what was inferred earlier in the frame.
func (w *World) reportDamage(victim, source value.ID) {
	if w.Lens.HasIdentities() {
		w.Damage = slices.DeleteFunc(w.Damage, func(d Damage) bool { return d.Inferred && d.Victim == victim })
		w.awaitThrow(victim, source)
	}
	w.Damage = append(w.Damage, Damage{Victim: victim, Source: source, Step: w.StepNow()})
}

// InfersDamage reports whether a fall in health counts as a hit. It does not in a game that writes its own
// events and reports hits among them. With an adapter, a game may declare some hits and not others.
func (w *World) InfersDamage() bool {
	return w.Lens.Knows(roles.Health) && (w.Lens.HasIdentities() || !w.Lens.KnowsEvent(roles.Damaged))
}

// inferHits looks at the step that has just been read.
func (w *World) inferHits() {
	if len(w.hits.fallen) > 0 && w.InfersDamage() {
		reported := w.reportedVictims()
		for _, d := range w.hits.fallen {
			if victim := w.Entity(d.Victim); victim != nil && !reported[d.Victim] {
				d.Source = w.likeliestSource(victim)
				w.Damage = append(w.Damage, d)
				w.awaitThrow(d.Victim, d.Source)
			}
		}
	}
	w.hits.fallen = w.hits.fallen[:0]
	w.followThrows()
}

// reportedVictims returns those that the game named in this frame or the one before.
func (w *World) reportedVictims() map[value.ID]bool {
	victims := map[value.ID]bool{}
	for _, victim := range w.hits.reported {
		victims[victim] = true
	}
	for _, d := range w.Damage {
		if !d.Inferred {
			victims[d.Victim] = true
		}
	}
	return victims
}

func (w *World) endFrameOfHits() {
	w.endFrameOfThrows()
	w.hits.begun, w.hits.reported = w.hits.begun[:0], w.hits.reported[:0]
	for _, d := range w.Damage {
		if !d.Inferred && w.Lens.HasIdentities() {
			w.hits.reported = append(w.hits.reported, d.Victim)
		}
	}
}

// likeliestSource returns what touched a victim or its parts, and looks most like a weapon, or value.None.
func (w *World) likeliestSource(victim *Entity) value.ID {
	var best *Entity
	bestScore := 0
	for _, target := range append(w.PartsOf(victim), victim) {
		if target.Collider == nil {
			continue
		}
		near := w.In(target.SweptArea().Grown(w.Skin(&target.Body)), nil)
		for _, h := range w.Heard {
			if h.Listener == target || h.Other == target {
				near = append(near, h.Listener, h.Other)
			}
		}
		for _, other := range append(near, w.Died...) {
			score := w.scoreAsSource(other, target)
			isSmaller := best != nil && score == bestScore && other.Bounds.LongerSide() < best.Bounds.LongerSide()
			if score > bestScore || isSmaller {
				best, bestScore = other, score
			}
		}
	}
	if best == nil {
		return value.None
	}
	return best.ID
}

// scoreAsSource says how likely it is that one entity hurt another in this frame. Zero rules it out.
func (w *World) scoreAsSource(source, target *Entity) (score int) {
	// Each sign outweighs all those after it.
	const heard, weapon, notHurtbox, meets, touches = 16, 8, 4, 2, 1
	if source == target || source.Collider == nil || Related(&source.Body, &target.Body) {
		return 0
	}
	gap, touched := w.touchedInFrame(source, target)
	// The game's own test may use other rectangles than those that block.
	if slices.ContainsFunc(w.Heard, func(h Heard) bool { return h.Step == w.StepNow() && h.isOf(source, target) }) && (touched || !source.Solid) {
		score += heard
	} else if !touched || gap.A.Shape.Disabled && source.Jumped != w.Tick {
		return 0
	}
	if source.Projectile || w.IsNamed(source, roles.HitboxNoun) {
		score += weapon
	}
	isScenery := source.Solid || source.Bounds.LongerSide() > largestHitbox*target.Bounds.LongerSide()
	isEffect := source.Born == w.Tick && source.BirthStep == w.StepNow()
	isMet := touched && w.Rule.Meet(source.Body, gap.A.Shape, target.Body, gap.B.Shape)
	if score == 0 && (isScenery || isEffect || !isMet && source.Jumped != w.Tick) {
		return 0
	}
	if !w.IsNamed(source, roles.HurtboxNoun) {
		score += notHurtbox
	}
	if isMet {
		score += meets
	}
	return score + touches
}

func (h Heard) isOf(a, b *Entity) bool {
	return h.Listener == a && h.Other == b || h.Listener == b && h.Other == a
}

// touchedInFrame tries the two where they are, and where they began the frame, since engines tell of an overlap a frame late.
func (w *World) touchedInFrame(source, target *Entity) (Gap, bool) {
	if source.Collider == nil || target.Collider == nil {
		return Gap{}, false
	}
	reach := w.Skin(&target.Body)
	if source.Dead {
		reach += source.LastTravel().Len() // its last move may have been in the step that destroyed it
	}
	if gap, touches := Nearest(&source.Body, &target.Body, reach, nil); touches {
		return gap, true
	}
	sourceThen, targetThen := source.Before(0), target.Before(0)
	return Nearest(&sourceThen, &targetThen, reach, nil)
}
