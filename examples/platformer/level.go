package main

import (
	"iter"
	"math"
)

const (
	tileSize = 16
	half     = tileSize / 2
)

// The tiles. A space is air.
const (
	rock     = "#"
	upRamp   = "/"
	downRamp = `\`
	ledge    = "="
)

type vec struct{ X, Y float64 }

// A box's Pos is its top-left corner.
type box struct{ Pos, Size vec }

// An outline is a solid part of a tile, clockwise about the tile's centre.
type outline struct {
	Polygon []vec
	// OneWay is set if it can be jumped through from below.
	OneWay bool
}

type level struct {
	Name  string
	Pos   vec
	Rows  []string
	Kinds map[string][]outline
}

func newLevel() *level {
	return &level{
		Name: "meadow",
		Rows: []string{
			`#                            #`,
			`#                            #`,
			`#                            #`,
			`#                            #`,
			`#                            #`,
			`#                     ===    #`,
			`#                            #`,
			`#                 ===        #`,
			`#          /##\              #`,
			`#         /####\             #`,
			`##############################`,
		},
		Kinds: map[string][]outline{
			rock:     {{Polygon: []vec{{-half, -half}, {half, -half}, {half, half}, {-half, half}}}},
			upRamp:   {{Polygon: []vec{{half, -half}, {half, half}, {-half, half}}}},
			downRamp: {{Polygon: []vec{{-half, -half}, {half, half}, {-half, half}}}},
			ledge:    {{Polygon: []vec{{-half, -half}, {half, -half}, {half, -half + 4}, {-half, -half + 4}}, OneWay: true}},
		},
	}
}

// A tile is one cell of the level.
type tile struct {
	box
	kind string
}

func (l *level) tileAt(column, row int) tile {
	t := tile{box{vec{l.Pos.X + float64(column)*tileSize, l.Pos.Y + float64(row)*tileSize}, vec{tileSize, tileSize}}, " "}
	if row >= 0 && row < len(l.Rows) && column >= 0 && column < len(l.Rows[row]) {
		t.kind = l.Rows[row][column : column+1]
	}
	return t
}

// under yields the tiles that a box touches, row by row.
func (l *level) under(b box) iter.Seq[tile] {
	cell := func(at float64) int { return int(math.Floor(at / tileSize)) }
	return func(yield func(tile) bool) {
		for row := cell(b.Pos.Y - l.Pos.Y); row <= cell(b.Pos.Y+b.Size.Y-l.Pos.Y); row++ {
			for column := cell(b.Pos.X - l.Pos.X); column <= cell(b.Pos.X+b.Size.X-l.Pos.X); column++ {
				if !yield(l.tileAt(column, row)) {
					return
				}
			}
		}
	}
}

// area is how much two boxes overlap.
func area(a, b box) float64 {
	width := min(a.Pos.X+a.Size.X, b.Pos.X+b.Size.X) - max(a.Pos.X, b.Pos.X)
	height := min(a.Pos.Y+a.Size.Y, b.Pos.Y+b.Size.Y) - max(a.Pos.Y, b.Pos.Y)
	return max(width, 0) * max(height, 0)
}

// wayOut is the shortest move of a that parts it from b.
func wayOut(a, b box) vec {
	along := func(a, aSize, b, bSize float64) float64 {
		back, forward := b-(a+aSize), b+bSize-a
		if -back < forward {
			return back
		}
		return forward
	}
	x, y := along(a.Pos.X, a.Size.X, b.Pos.X, b.Size.X), along(a.Pos.Y, a.Size.Y, b.Pos.Y, b.Size.Y)
	if math.Abs(x) <= math.Abs(y) {
		return vec{x, 0}
	}
	return vec{0, y}
}
