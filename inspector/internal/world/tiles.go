package world

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A TileMap is a grid of colliders, each relative to the centre of its cell.
type TileMap struct {
	CellSize Vec
	// Kinds are the colliders that its cells have.
	Kinds []*Collider
	// rows hold places in Kinds, counted from 1, or 0, or onlyDrawn. They may differ in length.
	rows [][]int32
	// axis is the direction of a row.
	axis Vec
	// reach holds the shapes of every kind.
	reach plane.Bounds
}

// onlyDrawn is a cell that has a picture and no shape.
const onlyDrawn = -1

// IsOnlyDrawn reports whether a cell has a picture and no shape.
func (m *TileMap) IsOnlyDrawn(column, row int) bool {
	return row >= 0 && row < len(m.rows) && column >= 0 && column < len(m.rows[row]) && m.rows[row][column] == onlyDrawn
}

// CellAt returns the column and the row at a point, which is relative to the map's position. They may be outside the map.
func (m *TileMap) CellAt(p Vec) (column, row int) {
	p = p.Turned(plane.XY(m.axis.X, -m.axis.Y))
	index := func(x float64) int { return int(math.Floor(max(-1, min(x, math.MaxInt32)))) }
	return index(p.X / m.CellSize.X), index(p.Y / m.CellSize.Y)
}

// At returns the collider of a cell, or nil if that is empty.
func (m *TileMap) At(column, row int) *Collider {
	if row < 0 || row >= len(m.rows) || column < 0 || column >= len(m.rows[row]) || m.rows[row][column] <= 0 {
		return nil
	}
	return m.Kinds[m.rows[row][column]-1]
}

// CenterOf returns the middle of a cell, relative to the map's position.
func (m *TileMap) CenterOf(c Cell) Vec {
	return plane.XY((float64(c.Column)+0.5)*m.CellSize.X, (float64(c.Row)+0.5)*m.CellSize.Y).Turned(m.axis)
}

// In yields, row by row, the tiles that may touch an area, which is relative to the map's position.
func (m *TileMap) In(area plane.Bounds) iter.Seq2[Cell, *Collider] { return m.Sample(area, 1) }

// Sample is In for the rows and columns whose numbers are multiples of a stride.
func (m *TileMap) Sample(area plane.Bounds, stride int) iter.Seq2[Cell, *Collider] {
	return func(yield func(Cell, *Collider) bool) {
		cells, back := plane.Nowhere, plane.XY(m.axis.X, -m.axis.Y)
		for _, corner := range (plane.Bounds{Min: area.Min.Sub(m.reach.Max), Max: area.Max.Sub(m.reach.Min)}).Corners() {
			p := plane.XY(max(-Limit, min(corner.X, Limit)), max(-Limit, min(corner.Y, Limit))).Turned(back)
			cells = cells.Union(plane.Around(plane.XY(p.X/m.CellSize.X-0.5, p.Y/m.CellSize.Y-0.5)))
		}
		if !area.Exists() || !cells.Exists() {
			return
		}
		const rounding = 1e-6
		cells = cells.Grown(rounding)
		first := func(x float64) int { return stride * int(math.Ceil(max(0, min(x, math.MaxInt32))/float64(stride))) }
		for row := first(cells.Min.Y); row < len(m.rows) && float64(row) <= cells.Max.Y; row += stride {
			for column := first(cells.Min.X); column < len(m.rows[row]) && float64(column) <= cells.Max.X; column += stride {
				if tile := m.At(column, row); tile != nil && !yield(Cell{int32(column), int32(row), true}, tile) {
					return
				}
			}
		}
	}
}

func (m *TileMap) turned(by Vec) *TileMap {
	t := &TileMap{CellSize: m.CellSize, rows: m.rows, axis: by}
	for _, kind := range m.Kinds {
		t.Kinds = append(t.Kinds, kind.turned(by, Vec{}))
	}
	return t
}

func (c *Collider) setTiles(m *TileMap) {
	m.reach = plane.Nowhere
	for _, kind := range m.Kinds {
		m.reach = m.reach.Union(kind.Bounds)
	}
	c.Tiles, c.Bounds, c.Side = m, plane.Nowhere, min(math.Abs(m.CellSize.X), math.Abs(m.CellSize.Y))
	for row, cells := range m.rows {
		for column := range cells {
			if tile := m.At(column, row); tile != nil {
				c.Bounds = c.Bounds.Union(tile.Bounds.Moved(m.CenterOf(Cell{Column: int32(column), Row: int32(row)})))
			}
		}
	}
	if !c.Bounds.Exists() {
		c.Bounds = plane.Bounds{}
	}
	c.Center = c.Bounds.Center()
}

// A tileChoice overrules which cells of a tile map are full boxes.
type tileChoice struct {
	// If chosen, those are the cells with one of the values, which have spaces between.
	chosen bool
	values string
	// every fills them all, and names each one's shape after its value.
	every bool
}

// A tileReader gives each cell its kind.
type tileReader struct {
	*TileMap
	// known maps a cell's text to its kind. If listed, it is complete.
	known  map[string]int32
	listed bool
	choice tileChoice
	drawn  map[string]bool
	// box is the shape of a full cell.
	box Shape
}

func readTiles(grid, kinds, drawn value.Value, columns int, size Vec, choice tileChoice, body Shape, up Vec) (m *TileMap, err error) {
	if size.X == 0 || size.Y == 0 || !InWorld(size) {
		return nil, errors.New("tile map has no tileSize")
	}
	if choice.chosen {
		kinds = value.Value{}
	}
	r := tileReader{TileMap: &TileMap{CellSize: size, axis: Vec{X: 1}}, known: map[string]int32{}, listed: len(kinds.Fields()) > 0, choice: choice, box: body}
	r.drawn = map[string]bool{}
	for _, item := range drawn.Fields() {
		r.drawn[cellName(item.Value)] = true
	}
	for i, kind := range kinds.Fields() {
		shapes, problem := readShapes(kind.Value, body, up)
		if problem != nil {
			err = cmp.Or(err, fmt.Errorf("tile kind %s: %w", text.Quote(kinds.NameOf(i)), problem))
		}
		if len(shapes) > 0 {
			r.Kinds = append(r.Kinds, newCollider(shapes))
			r.known[kinds.NameOf(i)] = int32(len(r.Kinds))
		}
	}
	if !r.listed {
		r.box.Outline = plane.Box(plane.XY(math.Abs(size.X), math.Abs(size.Y)))
		r.Kinds = []*Collider{newCollider([]*Shape{&r.box})}
	}
	return r.TileMap, cmp.Or(r.readRows(grid, columns), err)
}

func (r *tileReader) readRows(grid value.Value, columns int) error {
	items := grid.Fields()
	if whole, ok := grid.Text(); ok {
		for line := range strings.Lines(whole) {
			r.rows = append(r.rows, r.row(value.OfString(strings.TrimRight(line, "\r\n"))))
		}
	} else if len(items) > 0 && isRow(items[0].Value, columns) {
		for _, item := range items {
			r.rows = append(r.rows, r.row(item.Value))
		}
	} else if len(items) > 0 {
		if columns <= 0 {
			return errors.New("tile map is a flat list, and has no tileColumns")
		}
		r.rows = [][]int32{r.row(grid)}
	} else {
		return nil
	}
	if len(r.rows) == 1 && columns > 0 {
		flat := r.rows[0]
		for r.rows = nil; len(flat) > 0; flat = flat[min(columns, len(flat)):] {
			r.rows = append(r.rows, flat[:min(columns, len(flat))])
		}
	}
	return nil
}

// isRow tells a list of rows from a flat list of cells by its first item.
func isRow(first value.Value, columns int) bool {
	if line, ok := first.Text(); ok {
		return columns <= 0 || utf8.RuneCountInString(line) == columns
	}
	return first.IsNested()
}

func (r *tileReader) row(v value.Value) (cells []int32) {
	line, _ := v.Text()
	for _, letter := range line {
		cells = append(cells, r.kindOf(string(letter)))
	}
	for _, item := range v.Fields() {
		cells = append(cells, r.kindOf(cellName(item.Value)))
	}
	return cells
}

func cellName(v value.Value) string {
	if n, whole := v.Integer(); whole {
		return strconv.FormatInt(int64(n), 10)
	}
	if name, ok := v.Text(); ok {
		return name
	}
	return string(v.AppendJSON(nil))
}

func (r *tileReader) kindOf(name string) int32 {
	kind, ok := r.known[name]
	if !ok && !r.listed {
		kind = r.newKind(name)
		r.known[name] = kind
	}
	if kind == 0 && r.drawn[name] {
		return onlyDrawn
	}
	return kind
}

// newKind is for a cell's value that the game has given no shapes.
func (r *tileReader) newKind(name string) int32 {
	switch {
	case r.choice.every:
		named := r.box
		named.Name = name
		r.Kinds = append(r.Kinds, newCollider([]*Shape{&named}))
		return int32(len(r.Kinds))
	case r.choice.chosen && slices.Contains(strings.Fields(r.choice.values), name), !r.choice.chosen && !isEmptyCell(name):
		return 1
	}
	return 0
}

func isEmptyCell(name string) bool {
	switch name {
	case "", " ", ".", "false", "null":
		return true
	}
	n, err := strconv.ParseFloat(name, 64)
	return err == nil && n <= 0
}
