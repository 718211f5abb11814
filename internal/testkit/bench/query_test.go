package bench

import (
	"strconv"
	"testing"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/systems"
)

// BenchmarkQuery adds velocity to position, through a two-component query and over plain slices.
func BenchmarkQuery(b *testing.B) {
	for _, n := range []int{1000, 10000, 100000} {
		w := systems.Game().NewWorld(ecs.Config{})
		transforms, velocities := ecs.StoreOf[systems.Transform](w), ecs.StoreOf[systems.Velocity](w)
		plainTransforms, plainVelocities := make([]systems.Transform, n), make([]systems.Velocity, n)
		for i := range n {
			plainVelocities[i].Linear = geom.Vec{X: float32(i % 7), Y: 1}
			e := w.Spawn()
			transforms.Set(e, plainTransforms[i])
			velocities.Set(e, plainVelocities[i])
		}
		w.RunFrame()
		b.Run(strconv.Itoa(n)+"/ours", func(b *testing.B) {
			for b.Loop() {
				moveByQuery(transforms, velocities, w.Dt())
			}
		})
		b.Run(strconv.Itoa(n)+"/baseline", func(b *testing.B) {
			for b.Loop() {
				moveBySlices(plainTransforms, plainVelocities, w.Dt())
			}
		})
	}
}

func moveByQuery(transforms *ecs.Store[systems.Transform], velocities *ecs.Store[systems.Velocity], dt float32) {
	for _, row := range ecs.JoinRead(transforms, velocities) {
		row.A.Position = row.A.Position.Add(row.B.Linear.Scale(dt))
	}
}

func moveBySlices(transforms []systems.Transform, velocities []systems.Velocity, dt float32) {
	velocities = velocities[:len(transforms)]
	for i := range transforms {
		t := &transforms[i]
		t.Position = t.Position.Add(velocities[i].Linear.Scale(dt))
	}
}
