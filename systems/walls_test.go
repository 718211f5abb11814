package systems

import (
	"math/rand/v2"
	"testing"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/ecs/scene"
	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/internal/testkit/workload"
)

// A world that is loaded afresh has no caches, so it is the judge of one that has kept them through every kind of change.
func TestCachesChangeNoResult(t *testing.T) {
	for _, sweep := range []bool{false, true} {
		s, random := load(t, workload.Walled(200)), rand.New(rand.NewPCG(5, 6))
		must(t, s.World.SetRule("sweep", sweep))
		anywhere := func() Transform {
			return Transform{Position: geom.Vec{X: 400 * random.Float32(), Y: 400 * random.Float32()}}
		}
		changes := []func(e ecs.Entity){
			func(e ecs.Entity) { s.transforms.Set(e, anywhere()) },
			func(e ecs.Entity) { s.velocities.Set(e, Velocity{geom.Vec{X: 30}}) },
			func(e ecs.Entity) { s.solids.Set(e, Solid{}) },
			func(e ecs.Entity) { s.colliders.Set(e, Collider{Radius: 40, Layer: 1, Mask: 1}) },
			func(e ecs.Entity) { ecs.StoreOf[Health](s.World).Set(e, Health{}) },
			func(e ecs.Entity) {
				if c := s.colliders.Get(e); c != nil && c.Radius == 0 {
					c.Size.X = 90
				}
			},
			s.solids.Remove, s.colliders.Remove, s.transforms.Remove, s.World.Destroy,
			func(ecs.Entity) {
				e := s.World.Spawn()
				s.transforms.Set(e, anywhere())
				s.colliders.Set(e, Collider{Radius: 20, Layer: 1, Mask: 1})
				s.solids.Set(e, Solid{})
			},
		}
		for frame := range int64(120) {
			if e := ecs.Entity(2 + random.IntN(250)); s.World.Alive(e) {
				changes[random.IntN(len(changes))](e)
			}
			exported, err := scene.Format(s.World, scene.Script{Inputs: []ecs.Input{s.Input(frame + 1)}})
			must(t, err)
			if load(t, exported).run(1).fingerprint() != s.run(1).fingerprint() {
				t.Fatalf("frame %d differs, with sweep %v", frame+1, sweep)
			}
		}
	}
}
