package world

import (
	"iter"
	"math"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Vec is a point or a vector.
type Vec = plane.Vec

// A Body is an entity that has a position, at one moment. A copy stays as it is.
type Body struct {
	ID value.ID
	// Position is as the game states it. The collider allows for the anchor.
	Position Vec
	// Collider is nil for a mere point.
	*Collider
	Solid, Projectile bool
	// IsPart is set if it belongs to the entity Owner, as a hurtbox does to its enemy.
	IsPart bool
	Owner  value.ID
	// Waived lists the bodies that the game's own callback is letting it pass through.
	Waived []value.ID
}

// Whole returns the id of the body's owner, or its own if it is no part.
func (b *Body) Whole() value.ID {
	if b.IsPart {
		return b.Owner
	}
	return b.ID
}

// Related reports whether one body is a part of the other, or both are of the same owner.
func Related(a, b *Body) bool { return (a.IsPart || b.IsPart) && a.Whole() == b.Whole() }

// At returns the body at another position.
func (b Body) At(position Vec) Body {
	b.Position = position
	return b
}

// Moved returns the body shifted by a vector.
func (b Body) Moved(by Vec) Body { return b.At(b.Position.Add(by)) }

// Only returns the body cut down to one fixture, if it is a tile map or a chain.
func (b Body) Only(f Fixture) Body {
	if f.Part != nil && (f.Cell.Exists || f.Shape.Chain) {
		b.Collider = f.Alone()
	}
	return b
}

// Middle returns the centre of the collider, or the position if there is none.
func (b Body) Middle() Vec {
	if b.Collider == nil {
		return b.Position
	}
	return b.Position.Add(b.Center)
}

// Area returns bounds that hold the body, in the world.
func (b Body) Area() plane.Bounds {
	if b.Collider == nil {
		return plane.Bounds{Min: b.Position, Max: b.Position}
	}
	return b.Bounds.Moved(b.Position)
}

// A Gap is how a fixture of one body lies to a fixture of another.
type Gap struct {
	A, B Fixture
	// Distance is below zero by the depth of an overlap. Normal is the unit direction that moves A off B.
	Distance float64
	Normal   Vec
}

// Depth returns how far the two overlap, or 0.
func (g Gap) Depth() float64 { return max(-g.Distance, 0) }

// MTV returns the shortest move of A that parts the two, or zero.
func (g Gap) MTV() Vec { return Vec{}.Add(g.Normal.Scale(g.Depth())) }

// measure fills in the gap for bodies whose positions differ by an offset.
func (g *Gap) measure(offset Vec) {
	g.Distance, g.Normal = plane.Distance(&g.A.Piece, g.between(offset), &g.B.Piece)
}

// GapAt measures the two fixtures with their bodies at another offset, A's position less B's.
func (g Gap) GapAt(offset Vec) Gap {
	g.measure(offset)
	return g
}

// DistanceAt is the Distance of GapAt, without the cost of a copy.
func (g *Gap) DistanceAt(offset Vec) float64 {
	distance, _ := plane.Distance(&g.A.Piece, g.between(offset), &g.B.Piece)
	return distance
}

// DepthAt is its Depth.
func (g *Gap) DepthAt(offset Vec) float64 {
	depth, _ := plane.Overlap(&g.A.Piece, g.between(offset), &g.B.Piece)
	return depth
}

// Along returns how far apart the two fixtures lie along a direction from B, with their bodies at an offset.
func (g *Gap) Along(direction, offset Vec) float64 {
	return g.between(offset).Dot(direction) - g.A.Reach(direction.Neg()) - g.B.Reach(direction)
}

// Sweep is [plane.Sweep] for the two fixtures, as their bodies go from one offset to another.
func (g *Gap) Sweep(from, to Vec, clearance float64) (plane.Hit, bool) {
	return plane.Sweep(&g.A.Piece, g.between(from), g.between(to), &g.B.Piece, clearance)
}

// Closest is [plane.Closest] in the same way.
func (g *Gap) Closest(from, to Vec) plane.Hit {
	return plane.Closest(&g.A.Piece, g.between(from), g.between(to), &g.B.Piece)
}

// between turns an offset between the two bodies into one between the two pieces.
func (g *Gap) between(offset Vec) Vec { return offset.Add(g.A.Offset).Sub(g.B.Offset) }

// A Choice picks the pairs of shapes to measure. Nil picks them all.
// It takes copies, since a pointer given to an unknown function would put every caller's bodies on the heap.
type Choice func(a Body, sa *Shape, b Body, sb *Shape) bool

// Meet is the Choice of the shapes that the rule lets meet.
func (r Rule) Meet(a Body, sa *Shape, b Body, sb *Shape) bool {
	return r.Excludes(&a, sa, &b, sb) == NotExcluded
}

// Block is the Choice of the shapes that meet and are not sensors.
func (r Rule) Block(a Body, sa *Shape, b Body, sb *Shape) bool {
	return !sa.Sensor && !sb.Sensor && r.Excludes(&a, sa, &b, sb) == NotExcluded
}

// fixturePairs yields the chosen pairs that may come within a margin while a is at offsets from b inside some bounds.
func fixturePairs(a, b *Body, offsets plane.Bounds, margin float64, choose Choice) iter.Seq[Gap] {
	return func(yield func(Gap) bool) {
		if a.Collider == nil || b.Collider == nil {
			return
		}
		offsets = offsets.Grown(margin)
		for fa := range a.FixturesIn(plane.Bounds{Min: b.Bounds.Min.Sub(offsets.Max), Max: b.Bounds.Max.Sub(offsets.Min)}) {
			own := fa.Bounds.Moved(fa.Offset)
			for fb := range b.FixturesIn(plane.Bounds{Min: own.Min.Add(offsets.Min), Max: own.Max.Add(offsets.Max)}) {
				if (choose == nil || choose(*a, fa.Shape, *b, fb.Shape)) && !yield(Gap{A: fa, B: fb}) {
					return
				}
			}
		}
	}
}

// Gaps yields the gaps between the chosen fixtures of two bodies that are no wider than a margin.
func Gaps(a, b *Body, margin float64, choose Choice) iter.Seq[Gap] {
	return func(yield func(Gap) bool) {
		offset := a.Position.Sub(b.Position)
		for g := range fixturePairs(a, b, plane.Bounds{Min: offset, Max: offset}, margin, choose) {
			g.measure(offset)
			if g.Distance <= margin && !yield(g) {
				return
			}
		}
	}
}

// Nearest returns the deepest or narrowest of the Gaps, if there are any. The margin may be infinite.
func Nearest(a, b *Body, margin float64, choose Choice) (nearest Gap, ok bool) {
	if a.Collider == nil || b.Collider == nil {
		return nearest, false
	}
	if a.IsConvex() && b.IsConvex() {
		nearest.A.Part, nearest.B.Part = a.Main, b.Main
		if choose != nil && !choose(*a, a.Main.Shape, *b, b.Main.Shape) {
			return Gap{}, false
		}
		nearest.measure(a.Position.Sub(b.Position))
		return nearest, nearest.Distance <= margin
	}
	return nearestAmongParts(*a, *b, margin, choose)
}

// nearestAmongParts stands apart because its loop puts its variables on the heap, which the common case must not pay for.
func nearestAmongParts(a, b Body, margin float64, choose Choice) (nearest Gap, ok bool) {
	// A wide search of a large map is slow, so it widens by stages.
	const widening = 8
	furthest := min(margin, a.Area().Union(b.Area()).Size().Len())
	for reach := min(furthest, max(a.Side, b.Side)); ; reach = min(widening*reach, furthest) {
		for g := range Gaps(&a, &b, reach, choose) {
			if !ok || g.Distance < nearest.Distance {
				nearest, ok = g, true
			}
		}
		if ok || !(reach < furthest) || reach <= 0 {
			return nearest, ok
		}
	}
}

// Depth returns how far two bodies overlap, whatever their filters, or 0.
func Depth(a, b *Body) float64 {
	depth, _ := overlap(a.Collider, a.Position, b.Collider, b.Position)
	return depth
}

// overlap is the Depth and the Normal of Nearest, for those who ask it of every pair in a frame and need no fixtures.
func overlap(a *Collider, atA Vec, b *Collider, atB Vec) (depth float64, normal Vec) {
	if a != nil && b != nil && a.IsConvex() && b.IsConvex() {
		return plane.Overlap(&a.Main.Piece, atA.Sub(atB), &b.Main.Piece)
	}
	g, _ := Nearest(&Body{Position: atA, Collider: a}, &Body{Position: atB, Collider: b}, 0, nil)
	return g.Depth(), g.Normal
}

// A Pass is a moment in the move of one body past another.
type Pass struct {
	Gap
	// Time runs from 0 to 1.
	Time float64
}

// Sweep moves a from one offset from b to another, and returns the first moment at which
// chosen fixtures come within a clearance. One below zero asks for an overlap that deep.
func Sweep(a *Body, from, to Vec, b *Body, clearance float64, choose Choice) (first Pass, ok bool) {
	for g := range fixturePairs(a, b, plane.Around(from, to), max(clearance, 0), choose) {
		if hit, hits := g.Sweep(from, to, clearance); hits && (!ok || hit.Time < first.Time) {
			g.Distance, g.Normal = hit.Gap, hit.Normal
			first, ok = Pass{g, hit.Time}, true
		}
	}
	return first, ok
}

// Closest is like Sweep, but returns the moment of the least gap, if that is within a margin.
func Closest(a *Body, from, to Vec, b *Body, margin float64, choose Choice) (least Pass, ok bool) {
	least.Distance = math.Inf(1)
	for g := range fixturePairs(a, b, plane.Around(from, to), margin, choose) {
		if hit := g.Closest(from, to); hit.Gap < least.Distance {
			g.Distance, g.Normal = hit.Gap, hit.Normal
			least = Pass{g, hit.Time}
		}
	}
	return least, least.A.Part != nil && least.Distance <= margin
}

// Dot returns a body that is a single point or circle and meets everything, for picking and for rays.
func Dot(position Vec, radius float64) Body {
	return Body{ID: value.None, Position: position, Collider: newCollider([]*Shape{{Filter: meetsAll, Outline: []Vec{{}}, Radius: radius}})}
}

// Box returns a body that fills some bounds, to show them among colliders.
func Box(b plane.Bounds) Body {
	return Body{ID: value.None, Position: b.Center(), Collider: newCollider([]*Shape{{Filter: meetsAll, Outline: plane.Box(b.Size())}})}
}
