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

// A terrain is what the player would meet with its middle in a cell. The later outranks the earlier.
type terrain uint8

const (
	open terrain = iota
	// On a ledge its feet are in a one-way platform.
	ledge
	// In a tight cell its middle is clear but its edge is not.
	tight
	blocked
)

// A ground remembers where the walls are.
type ground struct {
	cells map[cell]terrain
	// gone is the explorer's as of those cells, since what has gone may be a door.
	gone   int
	solids []*world.Entity
}

func (x *explorer) pitch() float64 { return x.player.side / stepsInSide }

// gapsAt lists the solids that would stop the player, within a margin of it, were its middle at a point.
func (x *explorer) gapsAt(at plane.Vec, margin float64) iter.Seq2[*world.Entity, world.Gap] {
	me := x.me.Moved(at.Sub(x.me.Middle()))
	if me.Collider == nil {
		me = world.Dot(at, x.player.side/2)
	}
	stops := func(a *world.Body, sa *world.Shape, b *world.Body, sb *world.Shape) bool {
		return !sb.Sensor && x.world.Rule.Meet(a, sa, b, sb)
	}
	return func(yield func(*world.Entity, world.Gap) bool) {
		x.ground.solids = x.world.SolidsIn(me.Area().Grown(margin), x.ground.solids[:0])
		for _, solid := range x.ground.solids {
			if solid == x.me {
				continue
			}
			for gap := range world.Gaps(&me, &solid.Body, margin, stops) {
				if !yield(solid, gap) {
					return
				}
			}
		}
	}
}

// terrainOf leaves out the solids that move.
func (x *explorer) terrainOf(c cell) terrain {
	g := &x.ground
	if g.cells == nil || g.gone != x.gone {
		g.cells, g.gone = map[cell]terrain{}, x.gone
	}
	t, known := g.cells[c]
	if known {
		return t
	}
	at := c.middle(x.pitch())
	for solid, gap := range x.gapsAt(at, 0) {
		switch clear, _ := gap.B.DistanceTo(at.Sub(solid.Position).Sub(gap.B.Offset)); {
		case isRestless(solid) || gap.Depth() <= x.world.Slop(&x.me.Body, &solid.Body):
		case !gap.B.OneWay.IsZero():
			if gap.Normal.Dot(gap.B.OneWay) > floorCosine && gap.Depth() <= x.pitch() {
				t = max(t, ledge)
			}
		case clear < clearSides*x.player.side:
			t = blocked
		default:
			t = max(t, tight)
		}
	}
	g.cells[c] = t
	return t
}

// isClear reports whether no wall stands between two points.
func (x *explorer) isClear(from, to plane.Vec) bool {
	way := to.Sub(from)
	// Either end may lie close to a wall of its own.
	for along := x.pitch(); along < way.Len()-x.player.side; along += x.pitch() / 2 {
		if x.terrainOf(cellOf(from.Add(way.Unit().Scale(along)), x.pitch())) == blocked {
			return false
		}
	}
	return true
}

// isFoothold reports whether the player can stand with its middle in a cell.
func (x *explorer) isFoothold(c cell) bool {
	return x.terrainOf(c) == open && x.terrainOf(cell{c.x, c.y + x.jump.down}) != open
}

// standsOn reports whether a solid holds the player up, if that way along y is down.
func (x *explorer) standsOn(down int) bool {
	margin := touchSides * x.player.side
	for _, gap := range x.gapsAt(x.me.Middle(), margin) {
		if -gap.Normal.Y*float64(down) > floorCosine && gap.Depth() < 2*margin {
			return true
		}
	}
	return false
}

// isOnFoot reports whether the game has jumps, and the player could make one now.
func (x *explorer) isOnFoot() bool { return x.me != nil && x.jump.known() && x.standsOn(x.jump.down) }

// foothold is the cell of a player who is on foot.
func (x *explorer) foothold() cell {
	c := cellOf(x.me.Middle(), x.pitch())
	for _, near := range [...]cell{{0, 0}, {0, -1}, {1, 0}, {-1, 0}, {1, -1}, {-1, -1}, {0, 1}} {
		if other := (cell{c.x + near.x, c.y + near.y*x.jump.down}); x.isFoothold(other) {
			return other
		}
	}
	return c
}

func isRestless(e *world.Entity) bool { return e.EverMoved || !e.Velocity.IsZero() }
