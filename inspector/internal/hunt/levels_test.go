package hunt

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/systems"
)

func sceneOf(g ecs.Game, format string, args ...any) target.Target {
	return target.Scene{Game: live.New(g), File: "level.json", Data: fmt.Appendf(nil, format, args...)}
}

// A maze is 8 by 8 rooms between thin walls, with an enemy 45 rooms along the way. If it is light, a knock throws it through a wall.
type maze struct {
	seed      uint64
	room      float64
	enemyMass float64
	sweep     bool
}

func (m maze) target() target.Target {
	const rooms, enemyDepth, thickness = 8, 45, 6
	for random := rand.New(rand.NewPCG(m.seed, 0)); ; {
		depth, open := map[cell]int{}, map[[2]cell]bool{}
		var den *cell
		var dig func(c cell, steps int)
		dig = func(c cell, steps int) {
			if depth[c] = steps; steps == enemyDepth && den == nil {
				den = &c
			}
			for _, i := range random.Perm(4) {
				next := [...]cell{{c.x + 1, c.y}, {c.x - 1, c.y}, {c.x, c.y + 1}, {c.x, c.y - 1}}[i]
				if _, dug := depth[next]; !dug && min(next.x, next.y) >= 0 && max(next.x, next.y) < rooms {
					open[[2]cell{c, next}], open[[2]cell{next, c}] = true, true
					dig(next, steps+1)
				}
			}
		}
		if dig(cell{}, 0); den == nil {
			continue
		}
		var walls strings.Builder
		const wall = `, {"prefab": "wall", "Transform": {"position": [%v, %v]}, "Collider": {"size": [%v, %v]}}`
		for i := range rooms + 1 {
			for j := range rooms {
				across, along := float64(i)*m.room, (float64(j)+0.5)*m.room
				if !open[[2]cell{{i - 1, j}, {i, j}}] {
					fmt.Fprintf(&walls, wall, across, along, thickness, m.room+thickness)
				}
				if !open[[2]cell{{j, i - 1}, {j, i}}] {
					fmt.Fprintf(&walls, wall, along, across, m.room+thickness, thickness)
				}
			}
		}
		at := den.middle(m.room)
		return sceneOf(systems.Game(), `{"rules": {"sweep": %v}, "prefabs": {"wall": {"DebugType": {"label": "wall"}, "Solid": {}}}, "entities": [
			{"DebugType": {"label": "imp"}, "Transform": {"position": [%v, %v]}, "Collider": {"size": [10, 10]}, "Velocity": {},
			 "Enemy": {}, "Mass": {"value": %v}, "Health": {"hp": 10}},
			{"DebugType": {"label": "ada"}, "Transform": {"position": [%v, %[5]v]}, "Collider": {"size": [12, 12]}, "Velocity": {},
			 "Player": {}, "Input": {}} %s]}`, m.sweep, at.X, at.Y, m.enemyMass, m.room/2, walls.String())
	}
}

// cliffs is a platformer with pits and ledges, whose far end has a light enemy in front of a thin wall.
func cliffs() target.Target {
	game := ecs.Game{Name: "cliffs", Setup: func(w *ecs.World) {
		systems.Setup(w)
		type jumper struct{ Grounded, Held bool }
		jumpers, velocities := ecs.RegisterComponent(w, "Jumper", jumper{}), ecs.StoreOf[systems.Velocity](w)
		w.AddSystem(ecs.System{Name: "Run", Priority: 10, Run: func(w *ecs.World) {
			for _, hero := range ecs.Join(jumpers, velocities) {
				v := &hero.B.Linear
				if v.X, v.Y = 110*w.Input().Move[0], min(v.Y+900*w.Dt(), 300); w.Input().Fire && !hero.A.Held && hero.A.Grounded {
					v.Y = -290
				}
				*hero.A = jumper{Held: w.Input().Fire}
			}
		}})
		w.AddSystem(ecs.System{Name: "Land", Priority: 32, Run: func(w *ecs.World) {
			for _, s := range ecs.EventsOf[systems.Separated](w).All() {
				if hero := jumpers.Get(s.A); hero != nil && s.MTV.Y != 0 {
					hero.Grounded, velocities.Get(s.A).Linear.Y = s.MTV.Y < 0, 0
				}
			}
		}})
	}}
	return sceneOf(game, `{"entities": [{"DebugType": {"label": "ada"}, "Transform": {"position": [40, 170]}, "Collider": {"size": [12, 12]},
		"Velocity": {}, "Player": {}, "Jumper": {}}],
	"tiles": {"legend": {"#": {"DebugType": {"label": "rock"}, "Collider": {"size": [16, 16]}, "Solid": {}},
		"|": {"DebugType": {"label": "fence"}, "Collider": {"size": [6, 16]}, "Solid": {}},
		"e": {"DebugType": {"label": "imp"}, "Collider": {"size": [10, 10]}, "Velocity": {}, "Enemy": {}, "Mass": {"value": 1}}}, "rows": [
		"#........................................................................|.#",
		"#.......................................................................e|.#",
		"#...............................................#####...####...###...#######",
		"#..........................................................................#",
		"#........................................####..............................#",
		"#..........................................................................#",
		"#..............................................###.........................#",
		"#..........................................................................#",
		"#........................................####..............................#",
		"#.............#.............###............................................#",
		"#.............#.......###...###...####.....................................#",
		"#########...######....###...###...####.....................................#"]}}`)
}

// replayed hides that a game can be restored, as most linked games cannot.
type replayed struct{ target.Target }

func (r replayed) Start(ctx context.Context, _ target.Start, out io.Writer) (target.Run, error) {
	return r.Target.Start(ctx, target.Start{}, out)
}

var mazes = []maze{{0, 48, 1, false}, {1, 32, 1, false}, {2, 64, 1, false}, {3, 24, 1, false}, {4, 40, 1, false}}
