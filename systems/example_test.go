package systems_test

import (
	"fmt"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/ecs/scene"
	"github.com/hitstop-go/hitstop/systems"
)

// A game of your own can start from the bundled one.
func Example() {
	type Poison struct {
		PerSecond float32 `json:"perSecond"`
	}
	game := ecs.Game{Name: "swamp", Setup: func(w *ecs.World) {
		systems.Setup(w)
		healths, poisons := ecs.StoreOf[systems.Health](w), ecs.RegisterComponent(w, "Poison", Poison{PerSecond: 4})
		w.AddSystem(ecs.System{Name: "Poison", Priority: 45, Run: func(w *ecs.World) {
			for _, row := range ecs.JoinRead(healths, poisons) {
				row.A.HP -= row.B.PerSecond * w.Dt()
			}
		}})
	}}

	s, err := scene.Parse(game, "swamp.json", []byte(`{"tickRate": 2, "entities": [{"Player": {}, "Health": {"hp": 10}, "Poison": {}}]}`))
	if err != nil {
		fmt.Println(err)
		return
	}
	state := ecs.ResourceOf[systems.GameState](s.World)
	for state.Status == systems.Playing {
		s.RunFrame()
	}
	fmt.Println(state.Status, "in frame", s.World.Frame())
	// Output: lost in frame 5
}
