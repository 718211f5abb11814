package checks

import (
	"cmp"
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
)

var pool = &Excuse{"pool", "The tiles have a floor not far beneath them, as water, grass or a pit of spikes does."}

// mostCells bounds how far a row of tiles is followed, and poolCells how far down a floor is looked for.
const mostCells, poolCells = 256, 4

// floorCheck finds, for art-mismatch, a fall through a drawn tile that has no shape, in a floor whose other tiles block.
type floorCheck struct {
	*pass
	near []*entity
}

func (c *floorCheck) endFrame() {
	if !c.Lens.Knows(roles.TilesDrawn) {
		return
	}
	for _, e := range c.Moved {
		if !c.isSteady(e) || e.Solid || e.IsSensor() || e.Projectile || e.Travel().Dot(c.Up) >= 0 || !c.ConductOf(e).Stopped {
			continue
		}
		// The tile is beside one that blocks, but may be far from any.
		reach := vec{X: mostCells * e.Side}
		c.near = c.SolidsIn(e.Area().Union(e.Area().Moved(reach)).Union(e.Area().Moved(reach.Neg())), c.near[:0])
		for _, level := range c.near {
			if level.Collider != nil && level.Tiles != nil && c.meets(e, level) {
				c.consider(e, level)
			}
		}
	}
}

func (c *floorCheck) meets(e, level *entity) bool {
	its := level.AnyShape()
	return its != nil && c.Rule.Block(e.Body, e.Main.Shape, level.Body, its)
}

// consider looks at the cell that the body's middle has just fallen into.
func (c *floorCheck) consider(e, level *entity) {
	m := level.Tiles
	column, row := m.CellAt(e.Middle().Sub(level.Position))
	_, formerRow := m.CellAt(e.Before(0).Middle().Sub(level.Position))
	down := cmp.Compare(row, formerRow)
	isOpen := func(column int) bool { return m.At(column, row-down) == nil && !m.IsOnlyDrawn(column, row-down) }
	if down == 0 || !m.IsOnlyDrawn(column, row) || !isOpen(column) {
		return
	}
	continuesFloor := false
	for _, way := range [...]int{-1, 1} {
		end := column
		for m.IsOnlyDrawn(end, row) && isOpen(end) && way*(end-column) < mostCells {
			end += way
		}
		continuesFloor = continuesFloor || m.At(end, row) != nil && m.At(end, row-down) == nil
	}
	if !continuesFloor || !c.ConductOf(e).Kind.Falls && e.Travel().Dot(c.Up) >= e.LastTravel().Dot(c.Up) {
		return
	}
	hasBottom := false
	for depth := 1; depth <= poolCells; depth++ {
		hasBottom = hasBottom || m.At(column, row+down*depth) != nil
	}
	excuse := cmp.Or(c.given(pool, hasBottom), c.given(climbing, c.IsClimbing(e)), c.given(dead, c.IsDying(e)))
	c.addUnless(excuse, func() Finding {
		return c.describe(e, level, world.Cell{Column: int32(column), Row: int32(row), Exists: true})
	})
}

func (c *floorCheck) describe(e, level *entity, cell world.Cell) Finding {
	middle, half := level.Position.Add(level.Tiles.CenterOf(cell)), level.Tiles.CellSize.Scale(0.5)
	message := fmt.Sprintf("%s fell through %s at %v, which is drawn and has no shape, though the floor beside it blocks.", c.Name(e.ID), c.Name(level.ID), cell)
	f := finding(c.Writer(e.Moves), message, Evidence{
		Path: e.Path(), Outlines: []world.Body{e.Body, world.Box(plane.Around(middle.Sub(half), middle.Add(half)))},
	}, e, level)
	f.Cure = "Give that tile a collision shape, or add its index to those that collide."
	return f
}
