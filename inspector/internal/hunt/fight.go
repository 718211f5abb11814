package hunt

import (
	"context"
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
)

// mayFight reports whether a body could be an enemy. Many have no health, and die at one hit.
func (x *explorer) mayFight(e *world.Entity) bool {
	owner := x.world.OwnerOf(e)
	return owner.HasHealth || (isLively(owner) && !owner.Solid)
}

// attackKey picks an action, mostly one that has hurt something, and else one that does anything at all.
func (x *explorer) attackKey() (chosen key, ok bool) {
	const idleWeight, effectWeight, hitWeight = 0.1, 1, 50
	total := 0.0
	for _, k := range x.actions() {
		notes := x.notes(k)
		weight := idleWeight + hitWeight*float64(notes.hits)/float64(1+notes.presses)
		if notes.hasEffect && !x.isForMoving(k) && k.axis == 0 {
			weight += effectWeight
		}
		total += weight
		if x.random.Float64()*total < weight {
			chosen = k
		}
	}
	return chosen, total > 0
}

// attack closes to some distance from an enemy, turns to it and strikes, several times over.
// The distance differs each time, so that both the hilt and the tip of a hitbox get to land.
func (x *explorer) attack(ctx context.Context) error {
	const mostStrikes, longestPause, mostClosingMoves = 6, 24, 8
	action, canAct := x.attackKey()
	enemy := x.chooseBody(x.mayFight)
	if !canAct || enemy == nil {
		return nil
	}
	isNear, err := x.approach(ctx, enemy, x.sideOf(enemy))
	if !isNear {
		return err
	}
	offset := func() plane.Vec { return enemy.Middle().Sub(x.body.Middle()) }
	for strikes := x.between(2, mostStrikes); err == nil && strikes > 0 && !enemy.Dead; strikes-- {
		distance := x.reachOf(enemy) + 1.5*x.random.Float64()*x.player.side
		for moves := 0; err == nil && moves < mostClosingMoves && offset().Len() > distance; moves++ {
			frames := min(max(x.framesFor(offset().Len()-distance), shortestHold), longestMove)
			err = x.move(ctx, x.steering(offset(), key{}), frames)
		}
		if err == nil {
			pause := strokesOf(target.Input{}, x.between(shortestHold, longestPause))
			err = x.moves(ctx, append(x.strike(squared(offset()), action), pause...))
		}
	}
	return err
}

// strike turns first, as many games fix the direction of an attack when it begins. A game that reads the pointer gets that aimed too.
func (x *explorer) strike(direction plane.Vec, action key) []stroke {
	const facingFrames, pointerReach = 2, 0.5
	input := x.steering(plane.Vec{}, action)
	if x.random.IntN(2) == 0 {
		input = x.steering(direction, action)
	}
	if name, hasMouse := x.mouseButton(); hasMouse && name == action.name {
		input = input.WithAxis(pointerX, pointerReach*direction.X).WithAxis(pointerY, pointerReach*direction.Y)
	}
	return []stroke{{x.steering(direction, key{}), facingFrames}, {input, shortestHold}}
}

// takeHit stands where a hit would throw the player against a wall or off a ledge, if there is such a place
// near an enemy. It waits for the enemy there, walks into one that does not come, and stays to be hit again.
func (x *explorer) takeHit(ctx context.Context) error {
	const mostWaits, mostSteps, longestStay = 8, 10, 60
	enemy := x.chooseBody(func(e *world.Entity) bool { return x.mayFight(e) || x.world.IsNamed(e, roles.HitboxNoun) })
	if enemy == nil {
		return nil
	}
	isNear, err := x.approach(ctx, enemy, x.corneredBy(enemy))
	if !isNear {
		return err
	}
	offset := func() plane.Vec { return enemy.Middle().Sub(x.body.Middle()) }
	isApart := func() bool { return !enemy.Dead && !enemy.Area().Touches(x.body.Area()) }
	for waits, last := 0, math.Inf(1); err == nil && waits < mostWaits && isApart() && offset().Len() < last; waits++ {
		last = offset().Len()
		err = x.wait(ctx, longestMove)
	}
	for steps := 0; err == nil && steps < mostSteps && isApart(); steps++ {
		err = x.move(ctx, x.steering(offset(), key{}), shortestHold)
	}
	if err != nil {
		return err
	}
	return x.wait(ctx, x.between(longestMove, longestStay))
}

// corneredBy returns a place near an enemy, with the player's back to a wall or a drop if it can be.
func (x *explorer) corneredBy(enemy *world.Entity) plane.Vec {
	ways := x.knockWays()
	first := x.random.IntN(len(ways))
	for turn := range ways {
		way := ways[(first+turn)%len(ways)]
		for along := x.reachOf(enemy); along < nearSides*x.player.side; along += x.pitch() {
			at := enemy.Middle().Add(way.Scale(along))
			c := cellOf(at, x.pitch())
			if x.terrain.at(c) == blocked {
				break
			}
			hasWallBehind := x.terrain.at(cellOf(at.Add(way.Scale(x.player.side)), x.pitch())) == blocked
			if hasWallBehind || (x.gait.jump.known() && x.isFoothold(c) && x.isByLedge(c)) {
				return at
			}
		}
	}
	return enemy.Middle().Add(ways[first].Scale(x.reachOf(enemy)))
}
