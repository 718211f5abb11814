package workload

import (
	"fmt"
	"strings"
)

// Walled returns a scene in which 50 bodies wander and chase a firing player, in a room of 100 wall
// tiles. The rest of the walls, in hundreds, are a level around them that nothing touches.
func Walled(walls int) []byte {
	const side, rowOfWalls = 26, 100
	edge := `"` + strings.Repeat("#", side) + `"`
	rows := lines{edge}
	for range side - 2 {
		rows.add(`"#%s#"`, strings.Repeat(".", side-2))
	}
	rows.add("%s", edge)
	for range walls/rowOfWalls - 1 {
		rows.add(`"%s"`, strings.Repeat(".#", rowOfWalls))
	}
	return fmt.Appendf(nil, `{
  "bounds": {"min": [0, 0], "max": [9999, 9999]},
  "entities": [{"DebugType": {"label": "player"}, "Transform": {"position": [150, 150]}, "Collider": {"size": [12, 12]},
    "Velocity": {}, "Player": {}, "Input": {}, "Sprite": {}}],
  "tiles": {"legend": {"#": {"DebugType": {"label": "wall"}, "Collider": {"size": [16, 16]}, "Solid": {}, "Sprite": {}}}, "rows": %s},
  "crowds": [{"count": 49, "area": {"min": [30, 30], "max": [386, 386]}, "Collider": {"radius": 5}, "Velocity": {},
    "Enemy": {}, "EnemyAI": {"detectRadius": 80, "loseRadius": 120}, "Sprite": {}}],
  "inputs": [{"from": 1, "to": %d, "fire": true}, {"from": 1, "to": 90, "move": [1, 0]}, {"from": 91, "to": 180, "move": [0, 1]}]
}
`, rows.list(), scriptedFrames)
}
