package app_test

import (
	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/inspector/app"
	"github.com/hitstop-go/hitstop/replay"
)

// This is the whole main function of a game's own inspector.
func Example() {
	type Ball struct {
		At     geom.Vec
		Radius float32
	}
	game := ecs.Game{Name: "roll", Setup: func(w *ecs.World) {
		balls := ecs.RegisterComponent(w, "Ball", Ball{Radius: 5})
		w.AddSystem(ecs.System{Name: "Roll", Run: func(w *ecs.World) {
			for _, ball := range balls.All() {
				ball.At.X += 1 + w.Input().Move[0]
			}
		}})
	}}
	app.Main(app.Options{
		Game:  game,
		Roles: replay.Roles{Position: "Ball.At", Radius: "Ball.Radius"},
		Demo:  []byte(`{"entities": [{"Ball": {}}]}`),
	})
}
