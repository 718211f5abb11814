package workload

import (
	"fmt"
	"math"
)

const (
	coverage     = 0.2
	bodiesPerGun = 100
	// scriptedFrames is how long the player keeps moving and firing: an hour.
	scriptedFrames = 60 * 60 * 60
	legFrames      = 90
)

// kind is one sort of enemy in a crowd.
type kind struct {
	percent                 int
	collider                string
	area, turn, mass, speed float64
}

var kinds = []kind{
	{30, `"radius": 5`, 25 * math.Pi, 0, 3, 60},
	{25, `"size": [12, 12]`, 144, 0, 5, 50},
	{20, `"radius": 9`, 81 * math.Pi, 0, 10, 40},
	{12, `"size": [24, 14]`, 336, 0, 15, 35},
	{10, `"size": [20, 10]`, 200, 0.6, 8, 45},
	{3, `"size": [32, 32]`, 1024, 0.3, 40, 25},
}

// Crowd returns a scene of n bodies, at least 2, of mixed shapes and sizes that cover
// a fifth of the floor and chase a moving player who cannot die. One body in a hundred
// is a gun that fires with the player, so spawns and deaths grow with n. It runs for
// 600 frames, and has input for an hour.
func Crowd(n int) []byte { return crowd(n, openFloor) }

// A layout furnishes a square floor about the origin, and leaves strips of it for the bodies to start in.
type layout func(half float64) (walls lines, strips []string)

func openFloor(half float64) (lines, []string) { return nil, []string{area(-half, -half, half, half)} }

func area(left, top, right, bottom float64) string {
	return fmt.Sprintf(`{"min": [%v, %v], "max": [%v, %v]}`, left, top, right, bottom)
}

func crowd(n int, furnish layout) []byte {
	guns := n / bodiesPerGun
	enemies := max(n-guns-1, 1)
	counts := make([]int, len(kinds))
	counts[0] = enemies
	for i, k := range kinds[1:] {
		counts[i+1] = enemies * k.percent / 100
		counts[0] -= counts[i+1]
	}
	covered := 20*20 + float64(guns)*10*10
	for i, k := range kinds {
		covered += float64(float64(counts[i]) * k.area)
	}
	half := math.Round(math.Sqrt(covered/coverage) / 2)
	walls, strips := furnish(half)

	var crowds lines
	for j, strip := range strips {
		share := func(count int) int { return count*(j+1)/len(strips) - count*j/len(strips) }
		for i, k := range kinds {
			crowds.add(`{"prefab": "enemy", "count": %d, "area": %s, "Collider": {%s}, "Transform": {"rotation": %v}, `+
				`"Mass": {"value": %v}, "EnemyAI": {"chaseSpeed": %v}}`, share(counts[i]), strip, k.collider, k.turn, k.mass, k.speed)
		}
		crowds.add(`{"count": %d, "area": %s, "Collider": {"size": [10, 10]}, "Input": {}, "Sprite": {"color": "#80ed99"}}`, share(guns), strip)
	}
	entities := append(lines{`{"DebugType": {"label": "player"}, "Transform": {}, "Collider": {"size": [20, 20]}, "Velocity": {},
    "Player": {}, "Input": {}, "Mass": {"value": 50}, "Sprite": {"color": "#4cc9f0", "layer": 1}}`}, walls...)
	return fmt.Appendf(nil, `{
  "about": "%d bodies chase the player.",
  "bounds": %s,
  "prefabs": {"enemy": {"Velocity": {}, "Enemy": {"points": 1}, "Health": {"hp": 20},
    "EnemyAI": {"detectRadius": 1e9, "loseRadius": 1e9}, "Sprite": {"color": "#ef6f6c"}}},
  "entities": %s,
  "crowds": %s,
  "inputs": %s
}
`, n, area(-half, -half, half, half), entities.list(), crowds.list(), patrol().list())
}

// patrol walks the player round a square, firing all the time.
func patrol() (inputs lines) {
	legs := [...]string{"1, 0", "0, 1", "-1, 0", "0, -1"}
	inputs.add(`{"from": 1, "to": %d, "fire": true}`, scriptedFrames)
	for leg := range scriptedFrames / legFrames {
		inputs.add(`{"from": %d, "to": %d, "move": [%s]}`, leg*legFrames+1, (leg+1)*legFrames, legs[leg%len(legs)])
	}
	return inputs
}
