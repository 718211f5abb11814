package scene

import (
	"unicode/utf8"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/text"
)

const defaultTileSize = 16

// generate creates the entities of the tile map and the crowds.
func (l *loader) generate(root *node) error {
	crowds, err := l.list(root.Member("crowds"))
	if err != nil {
		return err
	}
	// Counting first refuses an oversized scene before any of it is built.
	var total int64
	for i := range crowds {
		var count uint32
		if err := member(l, &crowds[i], "count", &count); err != nil {
			return err
		}
		total += int64(count)
		if err := l.checkRoom(crowds[i].Member("count"), total); err != nil {
			return err
		}
	}
	if tiles := root.Member("tiles"); tiles != nil {
		if err := l.tiles(tiles, total); err != nil {
			return err
		}
	}
	for i := range crowds {
		if err := l.crowd(&crowds[i], i); err != nil {
			return err
		}
	}
	return nil
}

// tiles creates the tile map, leaving room for a number of entities that come later.
func (l *loader) tiles(n *node, later int64) error {
	size, origin := float32(defaultTileSize), point{}
	var rows []string
	if err := firstError(
		l.checkKeys(n, "tiles", "field", []string{"size", "origin", "legend", "rows"}), l.require(n, "tiles", "legend", "rows"),
		member(l, n, "size", &size), member(l, n, "origin", &origin), member(l, n, "rows", &rows),
	); err != nil {
		return err
	}
	if !(size > 0) || !(point{size, size}).finite() {
		return l.errorf(n.Member("size"), "the size of a tile must be a finite number above 0")
	}
	if !origin.finite() {
		return l.errorf(n.Member("origin"), "origin must be finite")
	}
	legend, err := l.legend(n.Member("legend"))
	if err != nil {
		return err
	}
	if err := l.checkRows(n.Member("rows"), legend, later); err != nil {
		return err
	}
	for y, row := range rows {
		x := -1
		for _, symbol := range row {
			if x++; legend[symbol] == nil {
				continue
			}
			at := point{origin.X + float32((float32(x)+0.5)*size), origin.Y + float32((float32(y)+0.5)*size)}
			if err := l.press(legend[symbol], at); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loader) checkRows(rows *node, legend map[rune]*stamp, count int64) error {
	for i := range rows.Kids {
		row := &rows.Kids[i]
		for _, symbol := range row.Text {
			if legend[symbol] != nil {
				count++
			} else if symbol != '.' && symbol != ' ' {
				return l.errorf(row, "the tile %s is not in the legend", text.Quote(string(symbol)))
			}
		}
		if err := l.checkRoom(row, count); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) legend(n *node) (map[rune]*stamp, error) {
	if err := l.expect(n, "legend", jsontree.Object); err != nil {
		return nil, err
	}
	if len(n.Kids) > maxPrefabs {
		return nil, l.errorf(n, "the legend has more than the limit of %d symbols", maxPrefabs)
	}
	legend := map[rune]*stamp{}
	for i := range n.Kids {
		entry := &n.Kids[i]
		if utf8.RuneCountInString(entry.Key) != 1 {
			return nil, l.errorf(entry, "a key of the legend must be one character, not %s", text.Quote(entry.Key))
		}
		symbol, _ := utf8.DecodeRuneInString(entry.Key)
		if legend[symbol] != nil {
			return nil, l.repeated(entry)
		}
		r, err := l.tileRecipe(entry)
		if err != nil {
			return nil, err
		}
		if legend[symbol], err = l.newStamp(entry, r); err != nil {
			return nil, err
		}
	}
	return legend, nil
}

func (l *loader) tileRecipe(n *node) (recipe, error) {
	if n.Kind == jsontree.Object {
		return l.recipeOf(n, "a tile")
	}
	p, err := l.prefabNamed(n, 0)
	if err != nil {
		return nil, err
	}
	return p.recipe, nil
}

func (l *loader) crowd(n *node, index int) error {
	r, err := l.recipeOf(n, "a crowd", "count", "area", "seed")
	if err != nil {
		return err
	}
	var count uint32
	var area struct{ Min, Max point }
	stream := uint64(index)
	if err := firstError(
		l.require(n, "a crowd", "count", "area"),
		member(l, n, "count", &count), member(l, n, "area", &area), member(l, n, "seed", &stream),
	); err != nil {
		return err
	}
	size := point{area.Max.X - area.Min.X, area.Max.Y - area.Min.Y}
	if !size.finite() || size.X < 0 || size.Y < 0 {
		return l.errorf(n.Member("area"), "area must be finite, with max no lower than min")
	}
	s, err := l.newStamp(n, r)
	if err != nil {
		return err
	}
	random := ecs.NewRandom(l.world.Seed(), ^stream) // apart from the streams that games number by entity
	for range count {
		if err := l.press(s, point{random.Between(area.Min.X, area.Max.X), random.Between(area.Min.Y, area.Max.Y)}); err != nil {
			return err
		}
	}
	return nil
}
