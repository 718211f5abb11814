package systems

import (
	"fmt"
	"testing"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/internal/testkit/workload"
)

func TestSweepKeepsBodiesOnTheirSideOfAWall(t *testing.T) {
	const wall = `{"prefab": "wall", "Transform": {"position": [7, 0]}}`
	for name, entities := range map[string]string{
		"knockback":   `{"prefab": "box", "Velocity": null, "Knockback": {"velocity": [1500, 0]}},` + wall,
		"velocity":    `{"prefab": "box", "Velocity": {"linear": [9000, 100]}},` + wall,
		"turned wall": `{"prefab": "box", "Velocity": {"linear": [3000, 0]}}, {"prefab": "wall", "Transform": {"position": [7.5, 0], "rotation": 0.01}}`,
		"circle":      `{"prefab": "box", "Collider": {"size": [0, 0], "radius": 5}, "Velocity": {"linear": [3000, 0]}},` + wall,
		"crowd": `{"prefab": "enemy"},` + wall + `, {"prefab": "enemy", "Collider": {"size": [80, 80]}, "Transform": {"position": [-45, 0]},
			"Velocity": {"linear": [1200, 0]}}`,
	} {
		want(t, name+" gets through by default", get[Transform](play(t, 3, ``, entities), 1).Position.X > 7, true)
		want(t, name+" gets through with sweep", get[Transform](play(t, 3, sweepOn, entities), 1).Position.X > 1.6, false)
	}
}

func TestSweepSlidesReportsAndHeedsLayers(t *testing.T) {
	const body = `{"prefab": "box", "Collider": {"layer": 1}, "Velocity": {"linear": [1200, 600]}},`
	s := play(t, 1, sweepOn, body+`{"prefab": "wall", "Transform": {"position": [16, 0]}}`)
	s.wantAt(1, 10, 10)
	want(t, "overlaps", len(events[Collision](s)), 0)
	hit := events[SweptCollision](s)[0]
	want(t, "the hit", fmt.Sprintf("%d %d %.1f %.1f %.1f", hit.A, hit.B, hit.MTV, hit.TOI, hit.PosA), "1 2 {-10.0 0.0} 0.5 {10.0 5.0}")
	play(t, 1, sweepOn, body+`{"prefab": "wall", "Collider": {"mask": 2}, "Transform": {"position": [9, 0]}}`).wantAt(1, 20, 10)
}

func TestSweptProjectilesHitTheFirstThingOnTheirPath(t *testing.T) {
	const shot = `{"prefab": "bullet", "Projectile": {"owner": 2}, "Velocity": {"linear": [6000, 0]}},
		{"prefab": "player", "Transform": {"position": [15, 0]}}, {"prefab": "box", "Transform": {"position": [30, 0]}},
		{"prefab": "enemy", "Transform": {"position": [100, 0]}},`
	for last, damage := range map[string]string{
		`{"prefab": "enemy", "Transform": {"position": [60, 0]}}`:  "[{5 1 5 45}]",
		`{"prefab": "enemy", "Transform": {"position": [60, 6]}}`:  "[{4 1 5 45}]",
		`{"prefab": "enemy", "Transform": {"position": [-4, 0]}}`:  "[{5 1 5 45}]",
		`{"prefab": "wall", "Transform": {"position": [60, 0]}}`:   "[]",
		`{"prefab": "wall", "Transform": {"position": [94.5, 0]}}`: "[]",
	} {
		s := play(t, 1, sweepOn, shot+last)
		want(t, last, fmt.Sprint(events[Damaged](s)), damage)
		want(t, "the bullet is alive", s.World.Alive(1), false)
	}
}

// watch judges a body's motion from its end-of-frame positions alone.
type watch struct {
	at, step  geom.Vec
	reversals int
}

// troubles runs a scene to its end, and lists the bodies that crossed a solid, stayed in one or shook.
func troubles(s stage) (found []string) {
	var walls []body
	for e := range s.solids.ReadAll() {
		wall, _ := s.bodyOf(e)
		walls = append(walls, wall)
	}
	watches := map[ecs.Entity]*watch{}
	for range s.Frames {
		s.RunFrame()
		for e := range s.velocities.ReadAll() {
			b, _ := s.bodyOf(e)
			if watches[e] == nil {
				watches[e] = &watch{at: b.shape.Center()}
			}
			if trouble := watches[e].judge(s, b, walls); trouble != "" {
				found = append(found, fmt.Sprint("frame ", s.World.Frame(), ": entity ", e, trouble))
			}
		}
	}
	return found
}

func (w *watch) judge(s stage, b body, walls []body) (trouble string) {
	step := b.shape.Center().Sub(w.at)
	if w.reversals++; step.Dot(w.step) >= 0 || step.Len() < 0.01 {
		w.reversals = 0
	}
	if w.reversals == 6 {
		trouble = " shakes"
	}
	for _, wall := range walls {
		if !s.World.Alive(wall.entity) || !wall.shape.Bounds().Touches(b.shape.Bounds().Swept(step.Neg())) {
			continue
		}
		if mtv, _ := geom.MTV(b.shape, wall.shape); mtv.Len() > 0.05 {
			trouble = fmt.Sprint(" is inside ", wall.entity)
		}
		if _, crossed := geom.Sweep(geom.Circle(w.at, 0.01), step, wall.shape); crossed {
			trouble = fmt.Sprint(" crossed ", wall.entity)
		}
	}
	w.at, w.step = b.shape.Center(), step
	return trouble
}

func TestHealthyScenesStayHealthy(t *testing.T) {
	for seed := range uint64(60) {
		if found := troubles(load(t, workload.Healthy(seed))); len(found) > 0 {
			t.Errorf("seed %d: %q", seed, found)
		}
	}
}

func TestTheArenaHasOneBugAndSweepCuresIt(t *testing.T) {
	s := load(t, Arena())
	want(t, "troubles", fmt.Sprint(troubles(s)), "[frame 249: entity 3 crossed 6]")
	want(t, "the player is alive and the door is not", s.World.Alive(1) && !s.World.Alive(7), true)
	want(t, "knockbacks in the first hit", len(events[KnockbackApplied](load(t, Arena()).run(37))), 2)

	s = load(t, Arena())
	if err := s.World.SetRule("sweep", true); err != nil {
		t.Fatal(err)
	}
	want(t, "troubles with sweep", fmt.Sprint(troubles(s)), "[]")
	want(t, "the player is alive with sweep", s.World.Alive(1), true)
}
