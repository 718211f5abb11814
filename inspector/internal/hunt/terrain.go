package hunt

import (
	"iter"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
)

const (
	// stepsInSide is how fine the grid of routes is. At 2 a corridor that the player fits has a line of
	// cells, and a wall of any thinness has a cell within clearSides of it.
	stepsInSide = 2
	clearSides  = 0.27
	// touchSides is how far a body may hover over its floor, or sink into it.
	touchSides = 0.15
	// floorCosine lets a floor be as steep as 60°.
	floorCosine = 0.5
)

// A clearance is what the player would meet with its middle in a cell. The later outranks the earlier.
type clearance uint8

const (
	open clearance = iota
	// On a ledge its feet are in a one-way platform.
	ledge
	// In a tight cell its middle is clear but its edge is not.
	tight
	blocked
)

// A terrain says where in a room the player's body fits.
type terrain struct {
	world *world.World
	body  *world.Entity
	side  float64
	// cells is what has been worked out in a room, with so many things gone from it.
	cells  map[cell]clearance
	room   *room
	gone   int
	solids []*world.Entity
}

// follow keeps the cells that are known if the level is likely to be the same.
func (t *terrain) follow(w *world.World, body *world.Entity, side float64, r *room, gone int) {
	if t.cells == nil || t.room != r || t.gone != gone {
		t.forget()
	}
	t.world, t.body, t.side, t.room, t.gone = w, body, side, r, gone
}

func (t *terrain) forget() { t.cells, t.gone = map[cell]clearance{}, -1 }

// pitch is the width of a cell.
func (t *terrain) pitch() float64 { return t.side / stepsInSide }

// bodyAt is the player with its middle at a point. One that has no shape is taken to be round.
func (t *terrain) bodyAt(at plane.Vec) world.Body {
	if t.body.Collider == nil {
		return world.Dot(at, t.side/2)
	}
	return t.body.Moved(at.Sub(t.body.Middle()))
}

func (t *terrain) isOwn(e *world.Entity) bool { return e.Whole() == t.body.Whole() }

// gapsOf lists the solids that would stop the player's body, within a margin of it.
func (t *terrain) gapsOf(me *world.Body, margin float64) iter.Seq2[*world.Entity, world.Gap] {
	stops := func(a world.Body, sa *world.Shape, b world.Body, sb *world.Shape) bool {
		return !sb.Sensor && t.world.Rule.Meet(a, sa, b, sb)
	}
	return func(yield func(*world.Entity, world.Gap) bool) {
		t.solids = t.world.SolidsIn(me.Area().Grown(margin), t.solids[:0])
		for _, solid := range t.solids {
			if t.isOwn(solid) || solid.Collider == nil {
				continue
			}
			for gap := range world.Gaps(me, &solid.Body, margin, stops) {
				if !yield(solid, gap) {
					return
				}
			}
		}
	}
}

// at leaves out the solids that move.
func (t *terrain) at(c cell) clearance {
	worst, known := t.cells[c]
	if known {
		return worst
	}
	middle := c.middle(t.pitch())
	me := t.bodyAt(middle)
	for solid, gap := range t.gapsOf(&me, 0) {
		distance, _ := gap.B.DistanceTo(middle.Sub(solid.Position).Sub(gap.B.Offset))
		switch {
		case isMobile(solid) || gap.Depth() <= t.world.Slop(&me, &solid.Body):
		case !gap.B.OneWay.IsZero():
			if gap.Normal.Dot(gap.B.OneWay) > floorCosine && gap.Depth() <= t.pitch() {
				worst = max(worst, ledge)
			}
		case distance < clearSides*t.side:
			worst = blocked
		default:
			worst = max(worst, tight)
		}
	}
	t.cells[c] = worst
	return worst
}

// isClear reports whether no wall stands between two points.
func (t *terrain) isClear(from, to plane.Vec) bool {
	way := to.Sub(from)
	// Either end may lie close to a wall of its own.
	for along := t.pitch(); along < way.Len()-t.side; along += t.pitch() / 2 {
		if t.at(cellOf(from.Add(way.Unit().Scale(along)), t.pitch())) == blocked {
			return false
		}
	}
	return true
}

// isFoothold reports whether the player can stand with its middle in a cell, if that way along y is down.
func (t *terrain) isFoothold(c cell, down int) bool {
	return t.at(c) == open && t.at(cell{c.x, c.y + down}) != open
}

// supports reports whether a solid holds the player up, if that way along y is down.
func (t *terrain) supports(down int) bool {
	margin := touchSides * t.side
	me := t.bodyAt(t.body.Middle())
	for _, gap := range t.gapsOf(&me, margin) {
		if -gap.Normal.Y*float64(down) > floorCosine && gap.Depth() < 2*margin {
			return true
		}
	}
	return false
}

func (x *explorer) pitch() float64 { return x.terrain.pitch() }

func (x *explorer) isFoothold(c cell) bool { return x.terrain.isFoothold(c, x.gait.jump.down) }

// isOnFoot reports whether the game has jumps, and the player could make one now.
func (x *explorer) isOnFoot() bool {
	return x.gait.jump.known() && x.terrain.supports(x.gait.jump.down)
}

// foothold is the cell of a player who is on foot.
func (x *explorer) foothold() cell {
	c := cellOf(x.body.Middle(), x.pitch())
	for _, near := range [...]cell{{0, 0}, {0, -1}, {1, 0}, {-1, 0}, {1, -1}, {-1, -1}, {0, 1}} {
		if other := (cell{c.x + near.x, c.y + near.y*x.gait.jump.down}); x.isFoothold(other) {
			return other
		}
	}
	return c
}

func isMobile(e *world.Entity) bool { return e.EverMoved || !e.Velocity.IsZero() }
