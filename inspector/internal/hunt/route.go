package hunt

import (
	"container/heap"
	"context"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
)

const (
	// stepsInSide is how fine the grid of routes is. At 2 a corridor that the player fits has a line of
	// cells, and a wall of any thinness has a cell within clearSides of it.
	stepsInSide = 2
	clearSides  = 0.27
	// mostCells bounds the work of finding one route.
	mostCells = 5000
	// lookAhead is how many steps along its route the player aims at, and mostStalls when it gives up.
	lookAhead, mostStalls = 2, 5
)

// What it costs to step onto a cell. In a tight one the player's middle is clear but its edge is not.
const (
	blocked   = 0
	openCost  = 1
	tightCost = 5
)

// A ground remembers where the walls are. It takes no account of gravity: a route through the
// air only says which way to run and when to jump, and the atlas learns from what comes of it.
type ground struct {
	costs map[cell]float64
	// gone is the explorer's as of those costs, since what has gone may be a door.
	gone   int
	solids []*world.Entity
}

func (x *explorer) costOf(c cell) float64 {
	g := &x.ground
	if cost, known := g.costs[c]; known {
		return cost
	}
	at, cost := c.middle(x.player.side/stepsInSide), float64(openCost)
	me := x.me.Moved(at.Sub(x.me.Middle()))
	if me.Collider == nil {
		me = world.Dot(at, x.player.side/2)
	}
	stops := func(a *world.Body, sa *world.Shape, b *world.Body, sb *world.Shape) bool {
		return !sb.Sensor && x.world.Rule.Meet(a, sa, b, sb)
	}
	g.solids = x.world.SolidsIn(me.Area(), g.solids[:0])
	for _, solid := range g.solids {
		if solid == x.me || isRestless(solid) {
			continue
		}
		for gap := range world.Gaps(&me, &solid.Body, 0, stops) {
			if !gap.B.OneWay.IsZero() || gap.Depth() <= x.world.Slop(&me, &solid.Body) {
				continue
			}
			if clear, _ := gap.B.DistanceTo(at.Sub(solid.Position).Sub(gap.B.Offset)); clear < clearSides*x.player.side {
				cost = blocked
			} else if cost != blocked {
				cost = tightCost
			}
		}
	}
	g.costs[c] = cost
	return cost
}

// A step is a cell as Dijkstra's search has reached it.
type step struct {
	cell
	cost float64
	from *step
}

type frontier []*step

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].cost < f[j].cost }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(s any)        { *f = append(*f, s.(*step)) }
func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

// routeTo returns the points from the player to wherever the way there plus the penalty is least.
func (x *explorer) routeTo(penalty func(at plane.Vec) float64) (route []plane.Vec) {
	if x.ground.costs == nil || x.ground.gone != x.gone {
		x.ground.costs, x.ground.gone = map[cell]float64{}, x.gone
	}
	x.mu.Lock()
	level := x.atlas.level
	x.mu.Unlock()
	pitch := x.player.side / stepsInSide
	start := &step{cell: cellOf(x.me.Middle(), pitch)}
	open, seen := frontier{start}, map[cell]bool{start.cell: true}
	best, least := start, math.Inf(1)
	for len(open) > 0 && open[0].cost < least && len(seen) < mostCells {
		s := heap.Pop(&open).(*step)
		if total := s.cost + penalty(s.middle(pitch)); total < least {
			best, least = s, total
		}
		for _, c := range [...]cell{{s.x + 1, s.y}, {s.x - 1, s.y}, {s.x, s.y + 1}, {s.x, s.y - 1}} {
			if seen[c] || !level.Touches(plane.Around(c.middle(pitch))) {
				continue
			}
			if seen[c] = true; x.costOf(c) != blocked {
				heap.Push(&open, &step{c, s.cost + x.costOf(c), s})
			}
		}
	}
	for s := best; s != nil; s = s.from {
		route = append(route, s.middle(pitch))
	}
	slices.Reverse(route)
	return route
}

// follow steers along a route until the player arrives, or stops getting further.
func (x *explorer) follow(ctx context.Context, route []plane.Vec) (arrived bool, err error) {
	const window = 16 // steps of the route that one move may cover
	for done, stalls := 0, 0; err == nil && x.me != nil && stalls < mostStalls; {
		at, before := x.me.Middle(), done
		for i := before; i < min(before+window, len(route)); i++ {
			if route[i].Sub(at).Len() < route[done].Sub(at).Len() {
				done = i
			}
		}
		if done == len(route)-1 && stalls+done > 0 {
			return true, nil
		}
		if stalls++; done > before {
			stalls = 0
		}
		aim := min(done+lookAhead, len(route)-1)
		// On a straight, look further and hold for longer.
		for aim+1 < min(done+window, len(route)) && (route[aim+1].X == route[done].X || route[aim+1].Y == route[done].Y) {
			aim++
		}
		direction := route[aim].Sub(at)
		if stalls > 1 { // caught on a corner, so try a little to one side
			direction = direction.Turned(plane.Direction((x.random.Float64() - 0.5) * math.Pi))
		}
		err = x.head(ctx, direction, x.framesFor(direction.Len()))
	}
	return false, err
}
