package geom_test

import (
	"fmt"

	"github.com/hitstop-go/hitstop/geom"
)

func Example() {
	player := geom.Box(geom.Vec{}, geom.Vec{X: 20, Y: 20}, 0)
	enemy := geom.Circle(geom.Vec{X: 15}, 10)
	wall := geom.Box(geom.Vec{X: 42}, geom.Vec{X: 4, Y: 100}, 0)

	shapes := []geom.Shape{player, enemy, wall}
	var grid geom.Grid
	grid.Build([]geom.AABB{player.Bounds(), enemy.Bounds(), wall.Bounds()})
	for _, pair := range grid.Pairs() {
		if mtv, ok := geom.MTV(shapes[pair.I], shapes[pair.J]); ok {
			fmt.Println("overlap", pair, "MTV", mtv)
		}
	}
	if hit, ok := geom.Sweep(enemy, geom.Vec{X: 60}, wall); ok {
		fmt.Println("hit at", hit.Time, "normal", hit.Normal)
	}
	// Output:
	// overlap {0 1} MTV {-5 0}
	// hit at 0.25 normal {-1 0}
}
