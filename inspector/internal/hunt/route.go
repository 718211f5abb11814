package hunt

import (
	"container/heap"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/internal/plane"
)

const (
	// nearCells and farCells bound the work of finding one route. A foothold, with all its leaps, is the work of several.
	nearCells, farCells, cellsInFoothold = 5000, 60_000, 6
	// lookAhead is how many steps along its route the player aims at, and mostStalls when it gives up.
	lookAhead, mostStalls = 2, 5
	// Costs are in steps through the open. A way that has gone wrong costs more each time.
	tightCost, failureCost = 5, 25
)

// A step is a cell as Dijkstra's search has reached it.
type step struct {
	cell
	cost float64
	from *step
	// leap is how the player gets here, unless it walks.
	leap *manoeuvre
}

// An edge is one step of a route, by its two ends.
type edge struct {
	room     *room
	from, to cell
}

// A route begins where the player is. One on foot keeps to footholds, and any other takes no account of gravity.
type route struct {
	steps  []*step
	onFoot bool
}

func (r route) end() *step { return r.steps[len(r.steps)-1] }

type stepQueue []*step

func (q stepQueue) Len() int           { return len(q) }
func (q stepQueue) Less(i, j int) bool { return q[i].cost < q[j].cost }
func (q stepQueue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *stepQueue) Push(s any)        { *q = append(*q, s.(*step)) }
func (q *stepQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// routeTo leads to the cell for which the way there plus the penalty is least.
func (x *explorer) routeTo(onFoot bool, most int, penalty func(cell) float64) route {
	start, stepsFrom := &step{cell: cellOf(x.body.Middle(), x.pitch())}, x.glides
	if onFoot {
		start.cell, stepsFrom, most = x.foothold(), x.strides, most/cellsInFoothold
	}
	x.mu.Lock()
	level := x.room.reach()
	x.mu.Unlock()
	waiting, costs := stepQueue{start}, map[cell]float64{start.cell: 0}
	best, least := start, math.Inf(1)
	var next []step
	for len(waiting) > 0 && waiting[0].cost < least && len(costs) < most {
		s := heap.Pop(&waiting).(*step)
		if s.cost > costs[s.cell] {
			continue
		}
		if total := s.cost + penalty(s.cell); total < least {
			best, least = s, total
		}
		next = stepsFrom(s.cell, next[:0])
		for _, n := range next {
			old, seen := costs[n.cell]
			if seen && old <= s.cost+n.cost {
				continue
			}
			failures := float64(x.gait.failures[edge{x.room, s.cell, n.cell}])
			cost := s.cost + n.cost + failureCost*failures*failures
			if (!seen || cost < old) && level.Touches(plane.Around(n.middle(x.pitch()))) {
				costs[n.cell] = cost
				heap.Push(&waiting, &step{n.cell, cost, s, n.leap})
			}
		}
	}
	r := route{onFoot: onFoot}
	for s := best; s != nil; s = s.from {
		r.steps = append(r.steps, s)
	}
	slices.Reverse(r.steps)
	return r
}

// routeToPoint leads as near to a point as the player can get.
func (x *explorer) routeToPoint(goal plane.Vec) route {
	const stepsPerCell = 100
	return x.routeTo(x.isOnFoot(), farCells, func(c cell) float64 {
		return stepsPerCell * max(c.middle(x.pitch()).Sub(goal).Len()/x.pitch()-1, 0)
	})
}

// glides appends the steps of a player who can go any way.
func (x *explorer) glides(from cell, steps []step) []step {
	for _, c := range from.neighbours() {
		switch x.terrain.at(c) {
		case open, ledge:
			steps = append(steps, step{cell: c, cost: 1})
		case tight:
			steps = append(steps, step{cell: c, cost: tightCost})
		case blocked:
		}
	}
	return steps
}

// follow goes along a route until the player arrives, or stops getting further.
func (x *explorer) follow(ctx context.Context, r route) (arrived bool, err error) {
	travel := x.glide
	if r.onFoot {
		travel = x.stride
	}
	const blamedSteps = 4
	room := x.room
	done, err := travel(ctx, r.steps)
	// To run out of time is no fault of the way's, but to stall or to die is.
	arrived = done == len(r.steps)-1
	if !arrived && x.room == room && (err == nil || errors.Is(err, errInterrupted)) {
		for _, s := range r.steps[done+1 : min(done+1+blamedSteps, len(r.steps))] {
			x.gait.failures[edge{x.room, s.from.cell, s.cell}]++
			if s.leap != nil {
				break
			}
		}
	}
	return arrived && err == nil, err
}
