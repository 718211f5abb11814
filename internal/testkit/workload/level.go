package workload

import "math"

// Level is Crowd among walls and slopes, one for about every five bodies. They stand in rows
// with gaps, against which the chase presses the bodies. No body starts in one.
func Level(n int) []byte { return crowd(n, ledges) }

func ledges(half float64) (walls lines, strips []string) {
	const spacing, tile, tiles, clearance, tilt = 160, 16, 4, 40, 0.5
	wall := func(x, y, width, height, turn float64) {
		walls.add(`{"Transform": {"position": [%v, %v], "rotation": %v}, "Collider": {"size": [%v, %v]}, "Solid": {}, "Sprite": {}}`,
			x, y, turn, width, height)
	}
	// An odd number of strips leaves the player, at the origin, between two rows.
	rows := 2*math.Round(half/spacing) + 1
	height := math.Floor(2 * half / rows)
	for row := range int(rows) {
		top := -half + float64(row)*height
		strips = append(strips, area(-half, top+clearance, half, top+height-clearance))
		for x := -half + tile; row > 0 && x+spacing < half; x += spacing {
			for i := range tiles {
				wall(x+float64(i*tile), top, tile, tile, 0)
			}
			wall(x+tiles*tile+tile, top, 3*tile, tile/2, tilt*float64(1-row%2*2))
		}
	}
	return walls, strips
}
