package workload

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	healthyFrames = 180
	// The room is a ring of tiles round a grid of cells. A cell holds at most one
	// thing, so nothing overlaps at the start and any body fits between two obstacles.
	cellSize, cellColumns, cellRows = 80, 5, 4
	tileSize                        = 16
)

// Healthy returns a small random scene with both optional rules on and no bug built
// in: a tiled room with obstacles, a player who moves and fires, enemies and pickups.
func Healthy(seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	cells := random.Perm(cellColumns * cellRows)
	var entities lines
	place := func(rotation float64, format string, args ...any) {
		x, y := cells[0]%cellColumns*cellSize+cellSize/2, cells[0]/cellColumns*cellSize+cellSize/2
		cells = cells[1:]
		entities.add(`{"Transform": {"position": [%d, %d], "rotation": %v}, %s}`, x, y, rotation, fmt.Sprintf(format, args...))
	}
	place(0, `"DebugType": {"label": "player"}, "Collider": %s, "Velocity": {}, "Player": {}, "Input": {}, "Health": {"hp": 500}`,
		randomCollider(random, 12, 20))
	for range 1 + random.IntN(5) {
		place(randomTurn(random), `"Collider": %s, "Velocity": {}, "Enemy": {"points": 1, "contactDamage": 1}, "EnemyAI": {}, `+
			`"Mass": {"value": %d}, "Health": {"hp": %d}`, randomCollider(random, 10, 20), 1<<random.IntN(6), 10+random.IntN(40))
	}
	for range random.IntN(5) {
		place(randomTurn(random), `"Collider": %s, "Solid": {}`, randomCollider(random, 2, 24))
	}
	for range random.IntN(3) {
		place(0, `"Collider": {"radius": 4}, "Pickup": {"value": 1, "heal": 5}`)
	}
	return fmt.Appendf(nil, `{
  "frames": %d, "seed": %d, "rules": {"sweep": true, "clampKnockback": true},
  "entities": %s,
  "tiles": {"size": %d, "origin": [-%[4]d, -%[4]d], "legend": {"#": {"Collider": {"size": [%[4]d, %[4]d]}, "Solid": {}}}, "rows": %s},
  "inputs": %s
}
`, healthyFrames, seed, entities.list(), tileSize, room().list(), randomInputs(random).list())
}

func randomCollider(random *rand.Rand, smallest, largest int) string {
	side := func() int { return smallest + random.IntN(largest-smallest+1) }
	if random.IntN(3) == 0 {
		return fmt.Sprintf(`{"radius": %d}`, side()/2)
	}
	return fmt.Sprintf(`{"size": [%d, %d]}`, side(), side())
}

func randomTurn(random *rand.Rand) float64 {
	if random.IntN(3) == 0 {
		return float64(random.IntN(314)) / 100
	}
	return 0
}

func room() (rows lines) {
	const width, height = cellColumns * cellSize / tileSize, cellRows * cellSize / tileSize
	edge, floor := strings.Repeat("#", width), strings.Repeat(".", width)
	rows.add(`"#%s#"`, edge)
	for range height {
		rows.add(`"#%s#"`, floor)
	}
	rows.add(`"#%s#"`, edge)
	return rows
}

func randomInputs(random *rand.Rand) (inputs lines) {
	for from := 1; from <= healthyFrames; {
		to := from + 20 + random.IntN(60)
		inputs.add(`{"from": %d, "to": %d, "move": [%d, %d], "fire": %t}`,
			from, to, random.IntN(3)-1, random.IntN(3)-1, random.IntN(2) == 0)
		from = to + 1
	}
	return inputs
}
