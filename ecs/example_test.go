package ecs_test

import (
	"fmt"

	"github.com/hitstop-go/hitstop/ecs"
)

func Example() {
	type Height struct{ Metres float32 }
	type Falling struct{ Speed float32 }
	type Landed struct{ Entity ecs.Entity }

	game := ecs.Game{Name: "drop", Setup: func(w *ecs.World) {
		heights := ecs.RegisterComponent(w, "Height", Height{})
		falling := ecs.RegisterComponent(w, "Falling", Falling{})
		landed := ecs.RegisterEvent[Landed](w, "Landed")
		w.AddSystem(ecs.System{Name: "Fall", Run: func(w *ecs.World) {
			for e, row := range ecs.JoinRead(heights, falling) {
				if row.A.Metres -= row.B.Speed * w.Dt(); row.A.Metres <= 0 {
					falling.Remove(e)
					landed.Emit(0, Landed{e})
				}
			}
		}})
	}}

	w := game.NewWorld(ecs.Config{TickRate: 2})
	stone := w.Spawn()
	ecs.StoreOf[Height](w).Set(stone, Height{3})
	ecs.StoreOf[Falling](w).Set(stone, Falling{2})
	ecs.EventsOf[Landed](w).Listen(func(_ ecs.EventID, l Landed) {
		fmt.Println("entity", l.Entity, "landed in frame", w.Frame())
	})
	for range 5 {
		w.RunFrame()
	}
	// Output: entity 1 landed in frame 3
}
