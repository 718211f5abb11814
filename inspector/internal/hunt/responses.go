package hunt

import (
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/plane"
)

// A tally sums directions of travel, each of length 1, or 0 for standing still. Directions
// and not distances, so that a knockback or a respawn weighs no more than a step.
type tally struct {
	sum          plane.Vec
	count, moved float64
}

func (t *tally) add(direction plane.Vec) {
	t.sum = t.sum.Add(direction)
	t.count++
	t.moved += direction.Dot(direction)
}

func (t tally) mean() plane.Vec { return t.sum.Scale(1 / max(t.count, 1)) }

// isConsistent reports whether the moves that there were mostly went one way. A key that was only down while the player fell or was thrown fails that.
func (t tally) isConsistent() bool {
	const leastMoves, leastAgreement = 1.5, 0.65
	return t.moved >= leastMoves && t.sum.Len() >= leastAgreement*t.moved
}

// responses is how one entity has answered to each key.
type responses struct {
	all  tally
	keys []key
	held []tally // for each key
}

func (r *responses) add(keys []key, in target.Input, direction plane.Vec) {
	r.all.add(direction)
	for _, k := range keys {
		if !k.isIn(in) {
			continue
		}
		i := slices.Index(r.keys, k)
		if i < 0 {
			i = len(r.keys)
			r.keys = append(r.keys, k)
			r.held = append(r.held, tally{})
		}
		r.held[i].add(direction)
	}
}

// forget takes out the turns of the keys that are not kept.
func (r *responses) forget(kept map[key]bool) {
	for i, held := range r.held {
		if !kept[r.keys[i]] {
			r.all = tally{r.all.sum.Sub(held.sum), r.all.count - held.count, r.all.moved - held.moved}
			r.held[i] = tally{}
		}
	}
}

func (r *responses) effect(i int) plane.Vec { return r.held[i].mean().Sub(r.all.mean()) }

// obedience is the F statistic of the keys: about 1 for an entity that ignores them. For one that
// does just as they say, it is about the number of times that each has been tried.
func (r *responses) obedience() float64 {
	mean, explained := r.all.mean(), 0.0
	for i, held := range r.held {
		explained += held.count * r.effect(i).Dot(r.effect(i))
	}
	const noVariance = 1e-6
	if variance := r.all.moved/r.all.count - mean.Dot(mean); variance > noVariance && len(r.keys) > 0 {
		return explained / variance / float64(len(r.keys))
	}
	return 0
}

// oftenMovesOn reports whether the entity has answered a key in most of its turns, whichever way.
func (r *responses) oftenMovesOn(k key) bool {
	i := slices.Index(r.keys, k)
	return i >= 0 && 2*r.held[i].moved > r.held[i].count
}

// turnsOf counts those that a key has had.
func (r *responses) turnsOf(k key) int {
	if i := slices.Index(r.keys, k); i >= 0 {
		return int(r.held[i].count)
	}
	return 0
}

// A scheme is what the keys have been seen to do.
type scheme struct {
	// effect is how much each key shifts the player's mean direction.
	effect map[key]plane.Vec
	// way is the direction in which each key tends to move the player, for those that do.
	way map[key]plane.Vec
	// steers has the keys that another undoes, as right undoes left. The rest, such as jump and fire, are actions.
	steers map[key]bool
}

const (
	// leastEffect is the shift in the mean direction that counts as moving the player.
	leastEffect = 0.25
	// plainEffect is more than luck gives a key that does nothing.
	plainEffect = 0.45
	// alongCosine lets a direction use the two keys that it lies between, unless it is within 22° of one.
	alongCosine = 0.38
)

func (r *responses) scheme() scheme {
	s := scheme{map[key]plane.Vec{}, map[key]plane.Vec{}, map[key]bool{}}
	for i, k := range r.keys {
		effect := r.effect(i)
		// The two ends of an axis bear each other out, unless one is idle, as when up is the jump.
		if j := slices.Index(r.keys, key{name: k.name, axis: -k.axis}); k.axis != 0 && j >= 0 && r.effect(j).Dot(effect) < 0 {
			effect = effect.Sub(r.effect(j)).Scale(0.5)
		}
		s.effect[k] = effect
	}
	for k, effect := range s.effect {
		if effect.Len() < leastEffect {
			continue
		}
		s.way[k] = squared(effect)
		// Momentum and luck give an idle key some effect too, but not as much as the key that really goes that way.
		const outdone = 1.4
		opposed, rivalled := false, false
		for _, other := range s.effect {
			along := other.Dot(s.way[k])
			opposed = opposed || along <= -leastEffect
			rivalled = rivalled || (along > outdone*effect.Len() && effect.Len() < plainEffect)
		}
		if rivalled {
			delete(s.way, k)
		} else if opposed && r.held[slices.Index(r.keys, k)].isConsistent() {
			s.steers[k] = true
		}
	}
	return s
}

// squared turns a measured direction to the nearest axis, unless it is plainly a diagonal.
func squared(v plane.Vec) plane.Vec {
	const diagonal = 0.8
	switch x, y := math.Abs(v.X), math.Abs(v.Y); {
	case y < diagonal*x:
		v.Y = 0
	case x < diagonal*y:
		v.X = 0
	}
	return v.Unit()
}

// isLopsided reports whether some key plainly leads one way along x, and none the other.
func (s scheme) isLopsided() bool {
	var left, right bool
	for k, way := range s.way {
		isPlain := s.steers[k] || s.effect[k].Len() >= plainEffect
		left = left || (isPlain && way.X < -alongCosine)
		right = right || (isPlain && way.X > alongCosine)
	}
	return left != right
}

// steersAlong reports whether some key steers one way or the other along an axis.
func (s scheme) steersAlong(axis plane.Vec) bool {
	for k := range s.steers {
		if s.way[k].Dot(axis) != 0 {
			return true
		}
	}
	return false
}

// leads reports whether a key moves the player in a direction.
func (s scheme) leads(k key, direction plane.Vec) bool {
	return s.way[k].Dot(direction.Unit()) > alongCosine
}
