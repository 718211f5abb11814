package checks

import (
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/geom"
)

// A move is one step's displacement of one entity. It ends where the entity's next begins.
type move struct {
	from vec
	step int32
	// earlier is the entity's move before this one, counted from 1.
	earlier int32
}

func (w *world) moveTo(s slot, center vec) {
	e := &w.entities[s]
	if center == e.Center {
		return
	}
	if !w.blamable {
		e.jumped = w.tick
	} else if step := w.stepIndex(); e.lastMove == 0 || w.moves[e.lastMove-1].step != step {
		if e.lastMove == 0 {
			w.moved = append(w.moved, s)
		}
		w.moves = append(w.moves, move{e.Center, step, e.lastMove})
		e.lastMove = int32(len(w.moves))
		w.steps[step].moves = true
	}
	e.Center, e.everMoved = center, true
	if e.Solid || !w.blamable {
		w.walls.note(s, e)
	}
}

// centerBefore returns where an entity was as a step of this frame began.
func (w *world) centerBefore(s slot, step int32) vec {
	e := &w.entities[s]
	center := e.Center
	for i := e.lastMove; i != 0 && w.moves[i-1].step >= step; i = w.moves[i-1].earlier {
		center = w.moves[i-1].from
	}
	return center
}

// movedBetween returns an entity's displacement by the steps from first to last.
func (w *world) movedBetween(s slot, first, last int32) vec {
	return w.centerBefore(s, last+1).Sub(w.centerBefore(s, first))
}

// lastMover returns the step that put an entity where it is, or failing that the frame's last.
func (w *world) lastMover(s slot) moment {
	if i := w.entities[s].lastMove; i != 0 {
		return w.momentOf(w.moves[i-1].step)
	}
	return w.now()
}

// path returns the points that an entity's centre has been at in this frame.
func (w *world) path(s slot) []vec {
	e := &w.entities[s]
	points := []vec{e.Center}
	for i := e.lastMove; i != 0; i = w.moves[i-1].earlier {
		points = append(points, w.moves[i-1].from)
	}
	slices.Reverse(points)
	return points
}

// sweptBounds holds an entity's collider all along this frame's path.
func (w *world) sweptBounds(s slot) geom.AABB {
	e := &w.entities[s]
	here := e.bounds()
	all := here
	for i := e.lastMove; i != 0; i = w.moves[i-1].earlier {
		all = all.Union(here.Swept(w.moves[i-1].from.Sub(e.Center).Geom()))
	}
	return all
}

// A leg is one step's part of a body's path, as seen from another body.
type leg struct {
	step     int32
	from, to vec
	// own is how far the first body itself moved.
	own vec
}

func (l *leg) by() vec { return l.to.Sub(l.from) }

// at returns the point that is a part t of the way along.
func (l *leg) at(t float64) vec { return l.from.Add(l.by().Scale(t)) }

// legs returns a leg for each step of this frame that moved a or b, in order, reusing buffer.
func (w *world) legs(a, b slot, buffer []leg) []leg {
	legs := buffer[:0]
	atA, atB := w.entities[a].Center, w.entities[b].Center
	i, j := w.entities[a].lastMove, w.entities[b].lastMove
	stepOf := func(i int32) int32 {
		if i == 0 {
			return math.MinInt32
		}
		return w.moves[i-1].step
	}
	for i != 0 || j != 0 {
		l := leg{step: max(stepOf(i), stepOf(j)), to: atA.Sub(atB)}
		if stepOf(i) == l.step {
			m := &w.moves[i-1]
			l.own, atA, i = atA.Sub(m.from), m.from, m.earlier
		}
		if stepOf(j) == l.step {
			atB, j = w.moves[j-1].from, w.moves[j-1].earlier
		}
		l.from = atA.Sub(atB)
		legs = append(legs, l)
	}
	slices.Reverse(legs)
	return legs
}

// sweep moves a shape from one offset to another, past a shape that is at the origin.
func sweep(a geom.Shape, from, to vec, b geom.Shape) (geom.Hit, bool) {
	return geom.Sweep(a.At(from.Geom()), to.Sub(from).Geom(), b)
}
