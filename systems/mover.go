package systems

import (
	"math"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
)

const (
	// maxSlides is how many surfaces one move may be turned by.
	maxSlides = 4
	// skin is the part of its size by which a body is thinned for a sweep. Without
	// it, a body that rounding has left a hair inside a floor would catch on every seam.
	skin = 2e-4
	// rounding is two steps of float32, relative to the value.
	rounding = 0x1p-22
)

// mover changes positions for a system, and is where the "sweep" rule applies.
type mover struct {
	*game
	waiting []waitingMove
	// Beside the still walls, looseWalls are the solids, and targets all that a projectile can hit.
	// Each is indexed when a run first needs it, after the solids have made their own moves.
	looseWalls, targets      bodyIndex
	wallsReady, targetsReady bool
}

type waitingMove struct {
	entity ecs.Entity
	delta  geom.Vec
	cause  ecs.EventID
}

// begin forgets the last run.
func (m *mover) begin() { m.waiting, m.wallsReady, m.targetsReady = m.waiting[:0], false, false }

// move displaces an entity, at the latest when finish is called.
func (m *mover) move(e ecs.Entity, t *Transform, delta geom.Vec, cause ecs.EventID) {
	if m.sweep.On() && !m.solids.Has(e) {
		m.waiting = append(m.waiting, waitingMove{e, delta, cause})
		return
	}
	t.Position = t.Position.Add(delta)
}

// finish makes the swept moves: projectiles last, so that they meet their targets where those end up.
func (m *mover) finish() {
	for _, projectiles := range [...]bool{false, true} {
		for _, w := range m.waiting {
			if m.projectiles.Has(w.entity) == projectiles {
				m.push(w.entity, w.delta, w.cause)
			}
		}
	}
}

// push displaces at once an entity that is not solid.
func (m *mover) push(e ecs.Entity, delta geom.Vec, cause ecs.EventID) {
	to, stopped := geom.Vec{}, false
	if m.sweep.On() && delta != (geom.Vec{}) {
		to, stopped = m.sweepMove(e, delta, cause)
	}
	// A listener to the swept collision may have destroyed the entity.
	if t := m.transforms.Get(e); t != nil {
		if !stopped {
			to = t.Position.Add(delta)
		}
		t.Position = to
	}
}

// sweepMove returns where a move really ends, or false if nothing can be in its way.
func (m *mover) sweepMove(e ecs.Entity, delta geom.Vec, cause ecs.EventID) (geom.Vec, bool) {
	b, ok := m.bodyOf(e)
	if !ok {
		return geom.Vec{}, false
	}
	if projectile, ok := m.projectiles.Read(e); ok {
		return m.fly(b, delta, projectile.Owner, cause), true
	}
	return m.slide(b, delta, cause), true
}

// slide moves a body up to the first solid in its way and then along it.
func (m *mover) slide(b body, delta geom.Vec, cause ecs.EventID) geom.Vec {
	var lastNormal geom.Vec
	intended := delta
	for range maxSlides {
		core := thinned(b.shape)
		wall, hit := m.firstWall(&b, core, delta)
		if wall == nil {
			return b.shape.Center().Add(delta)
		}
		rest := delta.Scale(1 - hit.Time)
		if _, embedded := geom.MTV(core, wall.shape); !embedded { // if it is, the Collision system reports it
			gap := b.shape.Reach(hit.Normal) - core.Reach(hit.Normal) + clearance(b.shape, wall.shape, delta, hit.Normal)
			b.shape = b.shape.Moved(delta.Scale(hit.Time).Add(hit.Normal.Scale(gap)))
			m.report(&b, wall, hit, rest, cause)
		}
		tangent := hit.Normal.Perp()
		delta = tangent.Scale(rest.Dot(tangent))
		if delta.Dot(intended) <= 0 || delta.Dot(lastNormal) < -geom.Mul(skin, delta.Len()) {
			break // wedged: sliding along this surface leads back into the last
		}
		lastNormal = hit.Normal
	}
	return b.shape.Center()
}

func (m *mover) firstWall(b *body, core geom.Shape, delta geom.Vec) (first *body, firstHit geom.Hit) {
	if !m.wallsReady {
		m.indexSolids(&m.looseWalls)
		m.looseWalls.build()
		m.wallsReady = true
	}
	for wall := range m.walls.along(core, delta, &m.looseWalls) {
		if hit, ok := geom.Sweep(core, delta, wall.shape); ok && b.meets(wall) && earlier(wall, hit, first, firstHit) {
			first, firstHit = wall, hit
		}
	}
	return first, firstHit
}

// fly moves a projectile up to the first thing that it can hit, and leaves it there for the Damage system.
func (m *mover) fly(b body, delta geom.Vec, owner ecs.Entity, cause ecs.EventID) geom.Vec {
	m.indexTargets()
	var first *body
	var firstHit geom.Hit
	for target := range m.walls.along(b.shape, delta, &m.targets) {
		if target.entity == b.entity || target.entity == owner || !b.meets(target) {
			continue
		}
		if _, overlap := geom.MTV(b.shape, target.shape); overlap {
			return b.shape.Center() // it has already hit, as the Collision system will report
		}
		if hit, ok := geom.Sweep(b.shape, delta, target.shape); ok && earlier(target, hit, first, firstHit) {
			first, firstHit = target, hit
		}
	}
	if first == nil {
		return b.shape.Center().Add(delta)
	}
	gap := clearance(b.shape, first.shape, delta, firstHit.Normal)
	b.shape = b.shape.Moved(delta.Scale(firstHit.Time).Add(firstHit.Normal.Scale(gap)))
	m.report(&b, first, firstHit, delta.Scale(1-firstHit.Time), cause)
	return b.shape.Center()
}

func (m *mover) indexSolids(index *bodyIndex) {
	index.reset()
	m.walls.refresh(m.game)
	for _, e := range m.walls.loose { // their order decides nothing
		index.add(m.game, e)
	}
}

func (m *mover) indexTargets() {
	if m.targetsReady {
		return
	}
	m.indexSolids(&m.targets)
	for e := range ecs.Without(m.healths, m.solids) {
		m.targets.add(m.game, e)
	}
	m.targets.build()
	m.targetsReady = true
}

// report emits a swept hit, given the part of the move that was still to go.
func (m *mover) report(moving, other *body, hit geom.Hit, rest geom.Vec, cause ecs.EventID) {
	a, b, mtv := moving, other, hit.Normal.Scale(-rest.Dot(hit.Normal))
	if b.entity < a.entity {
		a, b, mtv = b, a, mtv.Neg()
	}
	m.sweptCollisions.Emit(cause, SweptCollision{a.entity, b.entity, mtv, hit.Time, a.shape.Center(), b.shape.Center()})
}

// earlier reports whether a hit beats the best so far. The lower id wins a tie.
func earlier(b *body, hit geom.Hit, best *body, bestHit geom.Hit) bool {
	return best == nil || hit.Time < bestHit.Time || hit.Time == bestHit.Time && b.entity < best.entity
}

// thinned returns the shape less its skin, which far from the origin must also cover rounding.
func thinned(s geom.Shape) geom.Shape {
	size := s.Size()
	side := min(size.X, size.Y)
	return s.Grown(-min(geom.Mul(skin, side)+geom.Mul(2*rounding, s.Center().Len()), geom.Mul(0.25, side)))
}

// clearance is the gap to leave at a contact so that rounding cannot make it an overlap.
func clearance(a, b geom.Shape, move, normal geom.Vec) float32 {
	along := func(v geom.Vec) float32 {
		return float32(math.Abs(float64(geom.Mul(v.X, normal.X))) + math.Abs(float64(geom.Mul(v.Y, normal.Y))))
	}
	return geom.Mul(rounding, along(a.Center())+along(move)+along(a.Center().Sub(b.Center())))
}
