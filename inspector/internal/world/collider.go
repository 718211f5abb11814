package world

import (
	"fmt"
	"iter"
	"slices"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Collider is all the shapes of a body, turned as it is and relative to its position.
// Bodies that are alike share one, so it is never changed.
type Collider struct {
	// Bounds holds every shape, and Center is its middle.
	Bounds plane.Bounds
	Center Vec
	// Side is the length that tolerances scale with: the width of Main, or of a tile.
	Side float64
	// Main is the widest part, preferring those that block. A tile map has none.
	Main *Part
	// Parts are the convex pieces of the Shapes. A tile map has neither.
	Parts  []Part
	Shapes []*Shape
	Tiles  *TileMap
	// Ignores lists the bodies that it never meets. If Listed, it meets only those in Meets and those that list it.
	Ignores, Meets []value.ID
	Listed         bool

	// index is for a collider of many parts, such as a level's outline.
	index    *plane.Index
	isTurned bool
}

// A Shape is one of a collider's shapes, as the game stated it.
type Shape struct {
	Filter
	// Name may be empty. Index is its place in the game's list.
	Name  string
	Index int
	// The shape is all that lies within Radius of the Outline, and inside that unless it is a Chain.
	// A circle has one point, and a capsule two. A chain that loops ends with its first.
	Outline []Vec
	Radius  float64
	Chain   bool

	// oneWay is the outward normal of the only side that blocks. If fromAbove, it does not turn with the body.
	oneWay    Vec
	fromAbove bool
	// handed is 1 or -1 for a chain that blocks from the right or the left of its edges.
	handed float64
}

// A Part is a convex piece of a shape.
type Part struct {
	plane.Piece
	Shape *Shape
	// OneWay is the outward normal of the only side that blocks, or zero if they all do.
	OneWay Vec
}

// A Fixture is a part where it stands in its collider.
type Fixture struct {
	*Part
	// Offset places a tile's part, in the map's Cell.
	Offset Vec
	Cell   Cell
}

// A Cell is a place in a tile map. The zero Cell is none.
type Cell struct {
	Column, Row int32
	Exists      bool
}

func (c Cell) String() string { return fmt.Sprintf("row %d, column %d", c.Row, c.Column) }

// partsWorthIndexing is where looking parts up beats trying each.
const partsWorthIndexing = 32

func newCollider(shapes []*Shape) *Collider {
	c := &Collider{Shapes: shapes}
	for _, s := range shapes {
		c.Parts = s.appendParts(c.Parts)
	}
	c.measure()
	return c
}

func (s *Shape) appendParts(parts []Part) []Part {
	cores := plane.Edges
	if !s.Chain {
		cores = plane.Split
	}
	for _, core := range cores(s.Outline) {
		oneWay := s.oneWay
		if s.handed != 0 && len(core) == 2 {
			oneWay = core[0].Sub(core[1]).Unit().Perp().Scale(s.handed)
		}
		parts = append(parts, Part{plane.NewPiece(core, s.Radius), s, oneWay})
	}
	return parts
}

func (c *Collider) measure() {
	c.Bounds = plane.Nowhere
	for i := range c.Parts {
		p := &c.Parts[i]
		c.Bounds = c.Bounds.Union(p.Bounds)
		if c.Main == nil || p.outranks(c.Main) {
			c.Main = p
		}
	}
	if c.Main == nil {
		return
	}
	c.Center, c.Side = c.Bounds.Center(), c.Main.Width()
	if c.Main.Shape.Chain || c.Side < edgeWidth*c.Main.Bounds.LongerSide() {
		c.Side = c.Main.Bounds.LongerSide()
	}
	if len(c.Parts) > partsWorthIndexing {
		c.index = &plane.Index{}
		for i := range c.Parts {
			c.index.Add(c.Parts[i].Bounds)
		}
		c.index.Build() // now, as findings carry colliders to other goroutines
	}
}

func (p *Part) outranks(o *Part) bool {
	if p.Shape.Disabled != o.Shape.Disabled {
		return o.Shape.Disabled
	}
	if p.Shape.Sensor != o.Shape.Sensor {
		return o.Shape.Sensor
	}
	if p.Width() != o.Width() {
		return p.Width() > o.Width()
	}
	return p.Bounds.LongerSide() > o.Bounds.LongerSide()
}

// turned returns the collider turned about a pivot by the angle of a unit vector.
func (c *Collider) turned(by, pivot Vec) *Collider {
	turn := func(points []Vec) []Vec {
		points = slices.Clone(points)
		for i, p := range points {
			points[i] = p.Sub(pivot).Turned(by).Add(pivot)
		}
		return points
	}
	t := &Collider{Ignores: c.Ignores, Meets: c.Meets, Listed: c.Listed, Parts: make([]Part, len(c.Parts)), isTurned: true}
	if c.Tiles != nil {
		t.setTiles(c.Tiles.turned(by))
		return t
	}
	for i, p := range c.Parts {
		if i == 0 || p.Shape != c.Parts[i-1].Shape {
			shape := *p.Shape
			shape.Outline = turn(shape.Outline)
			t.Shapes = append(t.Shapes, &shape)
		}
		if !p.Shape.fromAbove {
			p.OneWay = p.OneWay.Turned(by)
		}
		t.Parts[i] = Part{plane.NewPiece(turn(p.Points), p.Radius), t.Shapes[len(t.Shapes)-1], p.OneWay}
	}
	t.measure()
	return t
}

// FixturesIn yields the fixtures whose bounds touch an area, which is relative to the body's position.
func (c *Collider) FixturesIn(area plane.Bounds) iter.Seq[Fixture] {
	return func(yield func(Fixture) bool) {
		switch {
		case c.Tiles != nil:
			for cell, tile := range c.Tiles.In(area) {
				offset := c.Tiles.CenterOf(cell)
				for i := range tile.Parts {
					if p := &tile.Parts[i]; p.Bounds.Moved(offset).Touches(area) && !yield(Fixture{p, offset, cell}) {
						return
					}
				}
			}
		case c.index != nil:
			for _, i := range c.index.Find(area, nil) {
				if !yield(Fixture{Part: &c.Parts[i]}) {
					return
				}
			}
		default:
			for i := range c.Parts {
				if p := &c.Parts[i]; p.Bounds.Touches(area) && !yield(Fixture{Part: p}) {
					return
				}
			}
		}
	}
}

// Alone returns a collider that has only this fixture, to show one tile or one edge of a large body.
func (f Fixture) Alone() *Collider {
	shape := *f.Shape
	shape.Outline = make([]Vec, len(f.Points))
	for i, p := range f.Points {
		shape.Outline[i] = p.Add(f.Offset)
	}
	c := &Collider{Shapes: []*Shape{&shape}, Parts: []Part{{plane.NewPiece(shape.Outline, f.Radius), &shape, f.OneWay}}}
	c.measure()
	return c
}

// IsConvex reports whether the collider is a single piece, so that it has one right MTV against another.
func (c *Collider) IsConvex() bool { return len(c.Parts) == 1 }

// IsSensor reports whether no shape of the collider blocks, though some detect.
func (c *Collider) IsSensor() bool {
	return c != nil && c.Main != nil && c.Main.Shape.Sensor && !c.Main.Shape.Disabled
}

// filtersAs reports whether two colliders meet the same bodies.
func (c *Collider) filtersAs(o *Collider) bool {
	if c.Main == nil || o.Main == nil {
		return c.Main == o.Main
	}
	return c.Main.Shape.Filter == o.Main.Shape.Filter && c.Main.Shape.oneWay == o.Main.Shape.oneWay &&
		slices.Equal(c.Ignores, o.Ignores) && slices.Equal(c.Meets, o.Meets)
}
