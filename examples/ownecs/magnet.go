package main

import (
	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/systems"
)

// A Magnet pulls on everything that is Metal, by the inverse square of the distance.
type Magnet struct {
	Strength float32 `json:"strength"`
	// Core is the radius within which the rule "softCore" stops the pull from growing.
	Core float32 `json:"core"`
}

// Metal marks what a Magnet pulls.
type Metal struct{}

// Game is the bundled game, with magnets.
func Game() ecs.Game { return ecs.Game{Name: "scrapyard", Setup: setup} }

func setup(w *ecs.World) {
	systems.Setup(w)
	magnets := ecs.RegisterComponent(w, "Magnet", Magnet{Strength: 2e6, Core: 30})
	metal := ecs.RegisterComponent(w, "Metal", Metal{})
	transforms, velocities := ecs.StoreOf[systems.Transform](w), ecs.StoreOf[systems.Velocity](w)
	softCore := w.AddRule("softCore")

	// Priority 18 is just before Movement.
	w.AddSystem(ecs.System{Name: "Magnetism", Priority: 18, Run: func(w *ecs.World) {
		for source, magnet := range magnets.ReadAll() {
			centre, _ := transforms.Read(source)
			for e, row := range ecs.JoinRead(velocities, metal) {
				at, _ := transforms.Read(e)
				offset := centre.Position.Sub(at.Position)
				squared := offset.Dot(offset)
				if softCore.On() {
					squared += geom.Mul(magnet.Core, magnet.Core)
				}
				row.A.Linear = row.A.Linear.Add(offset.Unit().Scale(magnet.Strength / squared * w.Dt()))
			}
		}
	}})
}
