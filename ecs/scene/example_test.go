package scene_test

import (
	"fmt"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/ecs/scene"
)

func Example() {
	type Fuse struct {
		Length int `json:"length"`
	}
	game := ecs.Game{Setup: func(w *ecs.World) { ecs.RegisterComponent(w, "Fuse", Fuse{Length: 3}) }}

	s, err := scene.Parse(game, "bombs.json", []byte(`{"entities": [{"Fuse": {}}, {"Fuse": {"length": 9}}]}`))
	if err != nil {
		fmt.Println(err)
		return
	}
	for e, fuse := range ecs.StoreOf[Fuse](s.World).ReadAll() {
		fmt.Println(e, fuse.Length)
	}

	_, err = scene.Parse(game, "typo.json", []byte(`{"entities": [{"Fuse": {"lenght": 9}}]}`))
	fmt.Println(err)
	// Output:
	// 1 3
	// 2 9
	// typo.json:1:25: unknown Fuse field "lenght" (did you mean "length"?)
}
