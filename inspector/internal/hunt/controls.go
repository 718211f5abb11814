package hunt

import (
	"math"
	"regexp"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/plane"
)

// A key is one thing that a player can hold: a button, or an axis pushed one way.
type key struct {
	name string
	axis float64 // 0 for a button
}

// notPlay matches the inputs that lead out of the game, and would only waste frames.
// By custom P pauses and R starts again.
var notPlay = regexp.MustCompile(`(?i)^(key_?)?(p|r|f\d+)$|(^|[^a-z]|toggle)(pause|esc|escape|quit|exit|menu|cancel|restart|reset|fullscreen|screenshot|debug)($|[^a-z]|game|menu|level)`)

func keysOf(controls target.Controls, all bool) (keys []key) {
	for _, button := range controls.Buttons {
		if all || !notPlay.MatchString(button) {
			keys = append(keys, key{name: button})
		}
	}
	for _, axis := range controls.Axes {
		keys = append(keys, key{axis, -1}, key{axis, 1})
	}
	return keys
}

// learnKeys adds the inputs that the game has named since, as many do only when they first read one.
func (x *explorer) learnKeys(all bool) {
	for _, k := range keysOf(x.seat.run.Controls(), all) {
		if !slices.Contains(x.keys, k) && x.quits[k] < mostQuits {
			x.keys = append(x.keys, k)
		}
	}
}

// mostQuits is how often the game may quit on a key before that is left alone.
const mostQuits = 2

// blameQuit suspects the keys that went down just as the game quit.
func (x *explorer) blameQuit(lastFrame int64) {
	const soon = 2
	last := x.seat.path
	if last == nil || lastFrame > last.before.length()+soon {
		return
	}
	x.keys = slices.DeleteFunc(x.keys, func(k key) bool {
		if k.isIn(last.input) && (last.before == nil || !k.isIn(last.before.input)) && !x.hand.steers[k] && k != x.jump.key {
			x.quits[k]++
		}
		return x.quits[k] >= mostQuits
	})
}

// inputOf holds some keys, with the axes at a part of their travel. Buttons keep their order.
func inputOf(keys []key, held func(key) bool, tilt float64) (in target.Input) {
	for _, k := range keys {
		if isHeld := held(k); isHeld && k.axis == 0 {
			in.Hold = append(in.Hold, k.name)
		} else if isHeld {
			in = in.WithAxis(k.name, k.axis*tilt)
		}
	}
	return in
}

func (k key) isIn(in target.Input) bool {
	return k.axis == 0 && in.Held(k.name) || k.axis*in.Axes[k.name] > 0
}

// A tally sums directions of travel, each of length 1, or 0 for standing still. Directions
// and not distances, so that a knockback or a respawn weighs no more than a step.
type tally struct {
	sum          plane.Vec
	count, moved float64
}

func (t *tally) add(direction plane.Vec) {
	t.sum, t.count, t.moved = t.sum.Add(direction), t.count+1, t.moved+direction.Dot(direction)
}

func (t tally) mean() plane.Vec { return t.sum.Scale(1 / max(t.count, 1)) }

// answers is how one entity has moved under inputs that were chosen by chance.
type answers struct {
	all  tally
	keys []key
	held []tally // for each key
}

func (a *answers) add(keys []key, in target.Input, direction plane.Vec) {
	a.all.add(direction)
	for _, k := range keys {
		if !k.isIn(in) {
			continue
		}
		i := slices.Index(a.keys, k)
		if i < 0 {
			i, a.keys, a.held = len(a.keys), append(a.keys, k), append(a.held, tally{})
		}
		a.held[i].add(direction)
	}
}

func (a *answers) effect(i int) plane.Vec { return a.held[i].mean().Sub(a.all.mean()) }

// obedience is the F statistic of the keys: about 1 for an entity that ignores them. For one that
// does just as they say, it is about the number of times that each has been tried.
func (a *answers) obedience() float64 {
	mean, explained := a.all.mean(), 0.0
	for i, held := range a.held {
		explained += held.count * a.effect(i).Dot(a.effect(i))
	}
	const noVariance = 1e-6
	if variance := a.all.moved/a.all.count - mean.Dot(mean); variance > noVariance && len(a.keys) > 0 {
		return explained / variance / float64(len(a.keys))
	}
	return 0
}

// A pad is what the keys have been seen to do.
type pad struct {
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
	// alongCosine lets a direction use the two keys that it lies between, unless it is within 22° of one.
	alongCosine = 0.38
)

func (a *answers) pad() pad {
	p := pad{map[key]plane.Vec{}, map[key]plane.Vec{}, map[key]bool{}}
	for i, k := range a.keys {
		effect := a.effect(i)
		// The two ends of an axis bear each other out, unless one is idle, as when up is the jump.
		if j := slices.Index(a.keys, key{k.name, -k.axis}); k.axis != 0 && j >= 0 && a.effect(j).Dot(effect) < 0 {
			effect = effect.Sub(a.effect(j)).Scale(0.5)
		}
		p.effect[k] = effect
	}
	for k, effect := range p.effect {
		if effect.Len() < leastEffect {
			continue
		}
		p.way[k] = squared(effect)
		// Momentum and chance give an idle key some effect too, but not as much as the key that really goes that way.
		const outdone = 1.4
		opposed, rivalled := false, false
		for _, other := range p.effect {
			along := other.Dot(p.way[k])
			opposed, rivalled = opposed || along <= -leastEffect, rivalled || along > outdone*effect.Len()
		}
		if rivalled {
			delete(p.way, k)
		} else if opposed {
			p.steers[k] = true
		}
	}
	return p
}

// squared turns a measured direction to the nearest axis, unless it is plainly a diagonal.
func squared(v plane.Vec) plane.Vec {
	const diagonal = 0.7
	switch x, y := math.Abs(v.X), math.Abs(v.Y); {
	case y < diagonal*x:
		v.Y = 0
	case x < diagonal*y:
		v.X = 0
	}
	return v.Unit()
}

// leads reports whether a key moves the player in a direction.
func (p pad) leads(k key, direction plane.Vec) bool {
	return p.way[k].Dot(direction.Unit()) > alongCosine
}
