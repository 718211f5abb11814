package hunt

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/plane"
)

// compass has keys that no game has. The tactics steer with them, and drive turns that into turning and thrust, or into moves of the pointer.
var compass = [...]struct {
	key
	way plane.Vec
}{
	{key{name: "\x00east"}, plane.Vec{X: 1}}, {key{name: "\x00west"}, plane.Vec{X: -1}},
	{key{name: "\x00south"}, plane.Vec{Y: 1}}, {key{name: "\x00north"}, plane.Vec{Y: -1}},
}

// A tank is how to steer a player that turns and thrusts, as a tank, a car or a ship does. The zero value is any other player.
type tank struct {
	thrust key
	// angle is the path of the player's variable that says where it points. The heading, in radians, is that times scale, plus offset.
	angle         string
	scale, offset float64
	// turns has the keys that raise and lower the variable, each by step in a frame.
	turns [2]key
	step  float64
	// tests counts the times that the player has been tried as one, and nextTest is the hunt's frame for the next.
	tests    int
	nextTest int64
}

func (t *tank) known() bool { return t.scale != 0 }

// angleBetween is the shortest turn from one direction to another.
func angleBetween(from, to plane.Vec) float64 {
	return math.Remainder(math.Atan2(to.Y, to.X)-math.Atan2(from.Y, from.X), 2*math.Pi)
}

// mayBeTank reports whether it is time to try that, for a player that does not jump.
func (x *explorer) mayBeTank() bool {
	const mostTests = 5
	t := &x.gait.tank
	x.mu.Lock()
	defer x.mu.Unlock()
	return !x.gait.usesCompass() && t.tests < mostTests && x.budget.frames >= t.nextTest && !x.gait.jump.known()
}

// push holds a key briefly, and returns the velocity that this gave the player. It goes by the median frame, as a hit may throw the player in any.
func (x *explorer) push(ctx context.Context, k key) (plane.Vec, error) {
	me := x.me
	if me == nil {
		return plane.Vec{}, errInterrupted
	}
	median := func(input target.Input, frames int) (plane.Vec, error) {
		var travels []plane.Vec
		err := x.advance(ctx, input, frames, func() { travels = append(travels, me.Travel()) })
		if err != nil || x.me != me {
			return plane.Vec{}, cmp.Or(err, errInterrupted)
		}
		slices.SortFunc(travels, func(a, b plane.Vec) int { return cmp.Compare(a.Len(), b.Len()) })
		return travels[len(travels)/2], nil
	}
	coasting, err := median(target.Input{}, releaseFrames)
	if err != nil {
		return coasting, err
	}
	pushed, err := median(k.alone(), shortestHold)
	return pushed.Sub(coasting), err
}

// numbers returns the player's numeric variables, by path.
func (x *explorer) numbers() map[string]float64 {
	all := map[string]float64{}
	if x.me == nil {
		return all
	}
	for _, v := range variablesOf(x.world, x.me) {
		if v.isNumber {
			all[v.path] = math.Float64frombits(v.bits)
		}
	}
	return all
}

// testTank looks for a variable that two keys turn, and a key that pushes the player the way that it says.
func (x *explorer) testTank(ctx context.Context) error {
	t := &x.gait.tank
	t.tests++
	var pushers, others []key
	x.mu.Lock()
	t.nextTest = x.budget.frames + int64(t.tests*t.tests*oddsFrames/2)
	for _, k := range x.keys {
		if x.responses.oftenMovesOn(k) {
			pushers = append(pushers, k)
		}
		if x.notesOn(k).hasEffect && x.keypad.effect[k].Len() < plainEffect {
			others = append(others, k)
		}
	}
	x.mu.Unlock()
	if len(pushers) == 0 || len(others) < len(t.turns) {
		return nil
	}
	found, err := x.findTurns(ctx, others)
	if !found {
		return err
	}
	return x.findThrust(ctx, slices.DeleteFunc(pushers, func(k key) bool { return slices.Contains(t.turns[:], k) }))
}

// findTurns looks for a variable that changes steadily under one key, and as fast the other way under another.
func (x *explorer) findTurns(ctx context.Context, keys []key) (bool, error) {
	const agreement = 0.1
	steps := make([]map[string]float64, len(keys))
	for i, k := range keys {
		var frames []map[string]float64
		err := x.advance(ctx, k.alone(), testFrames, func() { frames = append(frames, x.numbers()) })
		if err != nil || x.me == nil {
			return false, cmp.Or(err, errInterrupted)
		}
		steps[i] = steadySteps(frames[len(frames)/2-1:], agreement)
		for _, path := range slices.Sorted(maps.Keys(steps[i])) {
			step := steps[i][path]
			for j := range i {
				if math.Abs(steps[j][path]+step) > agreement*math.Abs(step) {
					continue
				}
				t := &x.gait.tank
				t.angle, t.step, t.turns = path, math.Abs(step), [2]key{k, keys[j]}
				if step < 0 {
					t.turns = [2]key{keys[j], k}
				}
				return true, nil
			}
		}
	}
	return false, nil
}

// steadySteps returns the variables that change by the same step from each frame to the next, give or take a part of it.
func steadySteps(frames []map[string]float64, slack float64) map[string]float64 {
	steps := map[string]float64{}
	for path, first := range frames[0] {
		steps[path] = (frames[len(frames)-1][path] - first) / float64(len(frames)-1)
	}
	maps.DeleteFunc(steps, func(path string, step float64) bool {
		for i := 1; i < len(frames); i++ {
			if math.Abs(frames[i][path]-frames[i-1][path]-step) > slack*math.Abs(step) {
				return true
			}
		}
		return step == 0
	})
	return steps
}

// findThrust pushes with each key at several angles. Walls turn some of the pushes aside, so it goes by the sum.
func (x *explorer) findThrust(ctx context.Context, keys []key) error {
	// A player turns far less than half a radian in a frame, and far more than half a degree.
	const angles, mostRadians, leastAgreement = 5, 0.5, 0.6
	t, unit := &x.gait.tank, 1.0
	if t.step > mostRadians {
		unit = math.Pi / 180
	}
	type guess struct {
		thrust        key
		scale, offset float64
	}
	// The keys that fire may recoil, but are no way to get about.
	if quiet := slices.DeleteFunc(slices.Clone(keys), func(k key) bool { return x.notes(k).makesBodies }); len(quiet) > 0 {
		keys = quiet
	}
	var guesses []guess
	along, pushed := map[guess]float64{}, map[key]float64{}
	for range angles {
		for _, k := range keys {
			gain, err := x.push(ctx, k)
			if err != nil {
				return err
			}
			if gain.Len() > x.player.side/2 {
				continue // it was thrown
			}
			pushed[k] += gain.Len()
			angle := x.numbers()[t.angle]
			for _, scale := range [...]float64{unit, -unit} {
				for quarter := range 4 {
					g := guess{k, scale, float64(quarter) * math.Pi / 2}
					along[g] += gain.Dot(plane.Direction(g.scale*angle + g.offset))
					guesses = append(guesses, g)
				}
			}
		}
		if err := x.advance(ctx, t.turns[0].alone(), min(int(2*math.Pi/angles/(t.step*unit))+1, lockedFrames), nil); err != nil {
			return err
		}
	}
	if len(guesses) == 0 {
		return nil
	}
	best := slices.MaxFunc(guesses, func(a, b guess) int { return cmp.Compare(along[a], along[b]) })
	if along[best] > leastAgreement*pushed[best.thrust] {
		t.thrust, t.scale, t.offset = best.thrust, best.scale, best.offset
		x.resetKeypad()
	}
	return nil
}

// fitCompass puts the compass in the place of the keys that move the player.
func (x *explorer) fitCompass() {
	// Other keys that move or turn it, such as a second set, would only get in the way.
	x.keys = slices.DeleteFunc(x.keys, func(k key) bool { return k.isPointer() || (!x.notes(k).makesBodies && x.notes(k).hits == 0) })
	x.keypad.way, x.keypad.steers = map[key]plane.Vec{}, map[key]bool{}
	for _, point := range compass {
		x.keypad.way[point.key], x.keypad.steers[point.key] = point.way, true
		x.keys = append(x.keys, point.key)
	}
}

// drive plays an input, in which a tank is turned to where the compass points and then thrusts.
func (x *explorer) drive(ctx context.Context, input target.Input, frames int) error {
	var direction plane.Vec
	for _, point := range compass {
		if point.isIn(input) {
			direction, input = direction.Add(point.way), input.Without(point.name)
		}
	}
	if x.gait.followsPointer {
		return x.glidePointer(ctx, input, direction, frames)
	}
	if direction.IsZero() {
		return x.advance(ctx, input, frames, nil)
	}
	t := &x.gait.tank
	heading := plane.Direction(t.scale*x.numbers()[t.angle] + t.offset)
	change := angleBetween(heading, direction) / t.scale
	turn := t.turns[0]
	if change < 0 {
		turn = t.turns[1]
	}
	if turning := int(math.Round(math.Abs(change) / t.step)); turning > 0 {
		if err := x.advance(ctx, turn.alone(), min(turning, lockedFrames), nil); err != nil {
			return err
		}
	}
	return x.advance(ctx, t.thrust.addedTo(input), frames, nil)
}
