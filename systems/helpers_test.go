package systems

import (
	"fmt"
	"hash/fnv"
	"testing"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/ecs/scene"
	"github.com/hitstop-go/hitstop/geom"
)

const testPrefabs = `{
  "box": {"Transform": {}, "Collider": {"size": [10, 10]}, "Velocity": {}},
  "player": {"prefab": "box", "Player": {}, "Health": {"hp": 50}},
  "enemy": {"prefab": "box", "Enemy": {}, "Health": {"hp": 50}},
  "wall": {"Transform": {}, "Collider": {"size": [2, 400]}, "Solid": {}},
  "bullet": {"prefab": "box", "Collider": {"size": [2, 2]}, "Projectile": {"damage": 5}}
}`

const sweepOn = `"rules": {"sweep": true},`

// stage is a loaded scene with the stores and queues at hand.
type stage struct {
	*scene.Scene
	*game
	t testing.TB
}

func load(t testing.TB, source []byte) stage {
	t.Helper()
	s, err := scene.Parse(Game(), "test.json", source)
	if err != nil {
		t.Fatal(err)
	}
	w := s.World
	return stage{s, &game{world: w, stores: stores{
		transforms: ecs.StoreOf[Transform](w), colliders: ecs.StoreOf[Collider](w), solids: ecs.StoreOf[Solid](w),
		velocities: ecs.StoreOf[Velocity](w), projectiles: ecs.StoreOf[Projectile](w),
	}}, t}
}

// play runs a scene, made of extra members and entities that may use testPrefabs.
func play(t *testing.T, frames int, members, entities string) stage {
	t.Helper()
	return load(t, fmt.Appendf(nil, `{%s "prefabs": %s, "entities": [%s]}`, members, testPrefabs, entities)).run(frames)
}

func (s stage) run(frames int) stage {
	for range frames {
		s.RunFrame()
	}
	return s
}

func (s stage) wantAt(e ecs.Entity, x, y float32) {
	s.t.Helper()
	if t, ok := s.transforms.Read(e); !ok || !(t.Position.Sub(geom.Vec{X: x, Y: y}).Len() <= 1e-3) {
		s.t.Errorf("entity %d is at %v (alive: %v), want {%v %v}", e, t.Position, ok, x, y)
	}
}

func get[T any](s stage, e ecs.Entity) T {
	value, _ := ecs.StoreOf[T](s.World).Read(e)
	return value
}

func has[T any](s stage, e ecs.Entity) bool { return ecs.StoreOf[T](s.World).Has(e) }

func events[T any](s stage) (all []T) {
	for _, event := range ecs.EventsOf[T](s.World).All() {
		all = append(all, event)
	}
	return all
}

func want[T comparable](t testing.TB, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

// fingerprint hashes the whole state of a world between frames, and the last frame's events.
func (s stage) fingerprint() uint64 {
	s.t.Helper()
	state, err := scene.Format(s.World, scene.Script{})
	if err != nil {
		s.t.Fatal(err)
	}
	hash := fnv.New64a()
	fmt.Fprintf(hash, "%s", state)
	for _, q := range s.World.Queues() {
		if len(q.IDs()) > 0 {
			fmt.Fprint(hash, q.IDs(), q.Causes(), q.Values())
		}
	}
	return hash.Sum64()
}
