package main

import (
	"cmp"
	"math"
	"slices"
)

func (b *body) collideWithTiles() {
	b.grounded = false
	var rocks []tile
	for t := range b.world.level.under(b.box()) {
		switch t.kind {
		case rock:
			rocks = append(rocks, t)
		case upRamp:
			b.standOn(t, t.Pos.Y+max(t.Pos.X+tileSize-(b.Pos.X+b.Size.X), 0), vec{-math.Sqrt2 / 2, -math.Sqrt2 / 2})
		case downRamp:
			b.standOn(t, t.Pos.Y+max(b.Pos.X-t.Pos.X, 0), vec{math.Sqrt2 / 2, -math.Sqrt2 / 2})
		case ledge:
			if b.lastFeet <= t.Pos.Y {
				b.standOn(t, t.Pos.Y, vec{0, -1})
			}
		}
	}
	if b.world.fixed {
		// The rock that it mostly stands on lifts it clear of the others.
		slices.SortStableFunc(rocks, func(s, t tile) int { return cmp.Compare(area(b.box(), t.box), area(b.box(), s.box)) })
	}
	for _, t := range rocks {
		b.pushOutOf(t)
	}
}

// standOn lifts the body straight up to a height, so that it does not slide down a ramp.
func (b *body) standOn(t tile, height float64, normal vec) {
	if w := b.world; b.feet() > height && area(b.box(), t.box) > 0 {
		w.rec.Touch(w.rec.ID(b), w.rec.ID(w.level), normal)
		b.Pos.Y, b.Vel.Y, b.grounded = height-b.Size.Y, min(b.Vel.Y, 0), true
	}
}

// pushOutOf moves the body out of a tile by the shortest way.
func (b *body) pushOutOf(t tile) {
	if area(b.box(), t.box) == 0 {
		return
	}
	w, mtv := b.world, wayOut(b.box(), t.box)
	w.rec.ContactAt(w.rec.ID(b), w.rec.ID(w.level), [2]float64{mtv.X, mtv.Y}, [2]float64{b.Pos.X, b.Pos.Y}, [2]float64{w.level.Pos.X, w.level.Pos.Y})
	b.Pos = vec{b.Pos.X + mtv.X, b.Pos.Y + mtv.Y}
	if mtv.X != 0 {
		b.Vel.X = 0
	} else {
		b.Vel.Y, b.grounded = 0, mtv.Y < 0
	}
}
