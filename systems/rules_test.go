package systems

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/ecs/scene"
	"github.com/hitstop-go/hitstop/geom"
)

func TestInputCapsTheMoveAndFires(t *testing.T) {
	s := play(t, 20, `"inputs": [{"from": 1, "to": 20, "move": [3, 4], "fire": true}],`, `{"prefab": "player", "Input": {"speed": 30}}`)
	s.wantAt(1, 6, 8)
	want(t, "bullets", s.projectiles.Len(), 2)
	want(t, "the owner's health", get[Health](s, 1).HP, 50)
}

func TestKnockbackDistance(t *testing.T) {
	for members, distance := range map[string]float32{
		``: 17.5, `"tickRate": 120,`: 16.25,
		`"rules": {"clampKnockback": true},`: 15, `"rules": {"clampKnockback": true}, "tickRate": 24,`: 15,
	} {
		s := play(t, 30, members, `{"Transform": {}, "Knockback": {"velocity": [0, 150], "remainingTime": 0.1}}`)
		s.wantAt(1, 0, distance)
		want(t, "still under knockback", has[Knockback](s, 1), false)
	}
}

func TestKnockbackSilencesEverythingElse(t *testing.T) {
	s := play(t, 6, `"inputs": [{"from": 1, "to": 6, "move": [0, 1], "fire": true}],`,
		`{"prefab": "box", "Input": {}, "EnemyAI": {}, "Physics": {"gravity": [0, 9]}, "Velocity": {"linear": [0, 7]}, "Knockback": {"velocity": [10, 0]}}`)
	s.wantAt(1, 1, 0)
	want(t, "velocity", get[Velocity](s, 1).Linear, geom.Vec{Y: 7})
	want(t, "entities", s.World.Len(), 1)
}

func TestGravityThenFriction(t *testing.T) {
	play(t, 1, `"tickRate": 2,`, `{"prefab": "box", "Velocity": {"linear": [8, 0]}, "Physics": {"gravity": [0, 8], "friction": 1}}`).wantAt(1, 2, 1)
}

func TestEnemiesChaseUntilTheyLoseThePlayer(t *testing.T) {
	s := play(t, 0, `"disable": ["Movement"],`, `{"prefab": "enemy", "EnemyAI": {}}, {"prefab": "player", "Transform": {"position": [0, 999]}}, {"prefab": "player"}`)
	for _, step := range []struct {
		x       float32
		chasing bool
	}{{151, false}, {150, true}, {225, true}, {226, false}, {200, false}} {
		s.transforms.Get(3).Position.X = step.x
		velocity := get[Velocity](s.run(1), 1).Linear
		want(t, fmt.Sprint("chasing at ", step.x), velocity == geom.Vec{X: 70}, step.chasing)
		want(t, "wandering at 40", velocity.Len() > 39.9 && velocity.Len() < 40.1, !step.chasing)
	}
}

func TestWanderingIgnoresBystanders(t *testing.T) {
	const wanderer = `{"id": 7, "Transform": {}, "Velocity": {}, "EnemyAI": {}}`
	alone := get[Transform](play(t, 400, ``, wanderer), 7)
	want(t, "among others", get[Transform](play(t, 400, ``, `{"prefab": "box", "EnemyAI": {}},`+wanderer), 7), alone)
	want(t, "same with another seed", get[Transform](play(t, 400, `"seed": 2,`, wanderer), 7) == alone, false)
}

func TestWhichPairsCollide(t *testing.T) {
	for entities, count := range map[string]int{
		`{"prefab": "box"}, {"prefab": "box"}, {"prefab": "box"}`:                                                 3,
		`{"prefab": "wall"}, {"prefab": "wall"}`:                                                                  0,
		`{"prefab": "box"}, {"prefab": "box", "Transform": null}`:                                                 0,
		`{"prefab": "box", "Collider": {"layer": 1, "mask": 2}}, {"prefab": "box", "Collider": {"layer": 2}}`:     1,
		`{"prefab": "box", "Collider": {"layer": 1}}, {"prefab": "box", "Collider": {"mask": 2}}`:                 0,
		`{"prefab": "box"}, {"prefab": "box", "Transform": {"position": [11, 0]}}`:                                0,
		`{"prefab": "box"}, {"prefab": "box", "Transform": {"position": [11, 0], "rotation": 0.78}}`:              1,
		`{"prefab": "box"}, {"prefab": "box", "Transform": {"position": ["NaN", 0]}, "Enemy": {}, "EnemyAI": {}}`: 0,
	} {
		want(t, entities, len(events[Collision](play(t, 1, ``, entities))), count)
	}
}

func TestPairsFollowIDsNotSlots(t *testing.T) {
	var pairs [][2]ecs.Entity
	for _, c := range events[Collision](play(t, 1, ``, `{"id": 10000001, "prefab": "box"}, {"id": 5, "prefab": "box"}, {"id": 9, "prefab": "box"}`)) {
		pairs = append(pairs, [2]ecs.Entity{c.A, c.B})
	}
	want(t, "pairs", fmt.Sprint(pairs), "[[5 9] [5 10000001] [9 10000001]]")
}

func TestAHitIsSharedByMassAndHurtsOnce(t *testing.T) {
	s := play(t, 1, ``, `{"prefab": "enemy", "Enemy": {"contactDamage": 3}, "Mass": {"value": 30}, "Transform": {"position": [0, 6]}}, {"prefab": "player"}`)
	s.wantAt(1, 0, 7)
	s.wantAt(2, 0, -3)
	want(t, "the enemy's knockback", get[Knockback](s, 1).Velocity, geom.Vec{Y: 50})
	want(t, "the player's knockback", get[Knockback](s, 2).Velocity, geom.Vec{Y: -150})
	s.transforms.Get(2).Position.Y = 5
	want(t, "ignored knockbacks", len(events[KnockbackIgnored](s.run(1))), 2)
	want(t, "hp", get[Health](s, 2).HP, 47)
}

func TestASolidEnemyKnocksButIsNotKnocked(t *testing.T) {
	for _, members := range []string{``, sweepOn} {
		s := play(t, 1, members, `{"prefab": "player", "Velocity": {"linear": [120, 0]}}, {"prefab": "enemy", "Solid": {}, "Transform": {"position": [11, 0]}}`)
		s.wantAt(1, 1, 0)
		s.wantAt(2, 11, 0)
		want(t, "the player's knockback", get[Knockback](s, 1).Velocity, geom.Vec{X: -150})
		want(t, "the solid has a knockback", has[Knockback](s, 2), false)
	}
}

func TestSolidsPushLastAndOnlyMovers(t *testing.T) {
	s := play(t, 1, ``, `{"prefab": "wall"}, {"prefab": "enemy", "Transform": {"position": [5, 0]}}, {"prefab": "enemy", "Transform": {"position": [11, 0]}},
		{"prefab": "box", "Velocity": null, "Transform": {"position": [5, 50]}}`)
	s.wantAt(2, 6, 0)
	s.wantAt(3, 13, 0)
	s.wantAt(4, 5, 50)
}

func TestSeamsNeverSnag(t *testing.T) {
	const floor = `"tiles": {"size": 10, "origin": [-20, 5], "legend": {"#": {"prefab": "wall", "Collider": {"size": [10, 10]}}}, "rows": ["############"]},`
	for _, members := range []string{floor, floor + sweepOn} {
		for _, collider := range []string{`{}`, `{"size": [0, 0], "radius": 5}`} {
			for _, speed := range []float32{7, 60, 77} {
				entity := fmt.Sprintf(`{"prefab": "box", "Collider": %s, "Velocity": {"linear": [%v, 120]}}`, collider, speed)
				play(t, 60, members, entity).wantAt(1, speed, 0)
			}
		}
	}
}

func TestBoundsKeepMoversIn(t *testing.T) {
	s := play(t, 60, `"bounds": {"min": [-20, -20], "max": [20, 20]},`,
		`{"prefab": "box", "Velocity": {"linear": [99, -99]}}, {"prefab": "wall", "Transform": {"position": [50, 0]}}`)
	s.wantAt(1, 15, -15)
	s.wantAt(2, 50, 0)
}

func TestProjectiles(t *testing.T) {
	s := play(t, 1, ``, `{"prefab": "player"}, {"prefab": "wall"}, {"prefab": "box", "Health": {"hp": 9}}, {"prefab": "box", "Health": {"hp": 9}},
		{"prefab": "bullet", "Projectile": {"owner": 1}}`)
	want(t, "damage", fmt.Sprint(events[Damaged](s)), "[{3 5 5 4}]")
	want(t, "the spent one is alive", s.World.Alive(5), false)

	s = play(t, 1, `"tickRate": 4,`, `{"Projectile": {"lifetime": 0.5}}, {"Projectile": {}}, {"prefab": "bullet"}, {"prefab": "wall"}`)
	want(t, "after a frame", [3]bool{s.World.Alive(1), s.World.Alive(2), s.World.Alive(3)}, [3]bool{true, true, false})
	s.run(1)
	want(t, "after two", [2]bool{s.World.Alive(1), s.World.Alive(2)}, [2]bool{false, true})
}

func TestADeathTracesBackToItsContact(t *testing.T) {
	s := play(t, 1, ``, `{"prefab": "player", "Transform": {"position": [99, 0]}}, {"prefab": "bullet"},
		{"prefab": "enemy", "Enemy": {"points": 4}, "Health": {"hp": 5}}`)
	var chain []string
	for id := s.World.Counters().LastEvent; id != 0; {
		ref := s.World.EventOrder()[id-1]
		q := s.World.Queues()[ref.Queue]
		chain, id = append(chain, q.Name()), q.Causes()[ref.Index]
	}
	want(t, "causes", strings.Join(chain, " "), "Sound Died Damaged Collision")
	want(t, "score", get[Player](s, 1).Score, 4)
	want(t, "status", ecs.ResourceOf[GameState](s.World).Status, Won)
	want(t, "entities with the burst", s.World.Len(), 1+burstSize)
	want(t, "entities after it", s.run(30).World.Len(), 1)
}

func TestTheDeadScoreOnceEvenIfNotRemoved(t *testing.T) {
	s := play(t, 5, `"disable": ["Death"],`, `{"Player": {}}, {"Enemy": {"points": 4}, "Health": {"hp": 0}}`)
	want(t, "score", get[Player](s, 1).Score, 4)
	want(t, "alive", s.World.Alive(2), true)
}

func TestOnePlayerGetsAPickup(t *testing.T) {
	s := play(t, 1, ``, `{"prefab": "box", "Pickup": {"value": 2, "heal": 3}}, {"prefab": "player"}, {"prefab": "player"}`)
	want(t, "scores", [2]float32{get[Player](s, 2).Score, get[Player](s, 3).Score}, [2]float32{2, 0})
	want(t, "hp", get[Health](s, 2).HP, 53)
	want(t, "the pickup is alive", s.World.Alive(1), false)
}

func TestPortalsTeleport(t *testing.T) {
	s := play(t, 1, sweepOn, `{"prefab": "player"}, {"prefab": "box", "Velocity": null, "Portal": {"to": [90, 0]}}, {"prefab": "wall", "Transform": {"position": [40, 0]}}`)
	s.wantAt(1, 90, 0)
	want(t, "events", len(events[Teleported](s)), 1)
}

func TestFeedback(t *testing.T) {
	s := play(t, 1, ``, `{"prefab": "player", "Transform": {"position": [1, 2]}, "Sprite": {"layer": 2}}, {"prefab": "bullet"},
		{"Transform": {}, "Sprite": {"layer": 1, "color": "#102030"}}, {"Transform": {}, "Sprite": {"hidden": true}}`)
	want(t, "flashing", get[Sprite](s, 1).Flash > 0, true)
	want(t, "colour", get[Sprite](s, 3).Color, 0x102030)
	want(t, "camera", ecs.ResourceOf[Camera](s.World).Position, geom.Vec{X: 1, Y: 2})
	want(t, "in order", get[Sprite](s, 4).Order == 0 && slices.IsSorted([]uint32{1, get[Sprite](s, 3).Order, get[Sprite](s, 1).Order}), true)
	want(t, "flash at the end", get[Sprite](s.run(10), 1).Flash, 0)
}

func TestImpossibleValuesAreRefusedAtTheirLine(t *testing.T) {
	for component, field := range map[string]string{
		"Mass": `"value": 0`, "Collider": `"size": [4, -1]`, "collider": `"radius": "Inf"`, "COLLIDER": `"size": [1, 1], "radius": 1`,
		"Physics": `"friction": -1`, "Knockback": `"remainingTime": -1`, "Input": `"speed": "NaN"`, "Enemy": `"contactDamage": -1`,
		"EnemyAI": `"loseRadius": -1`, "Projectile": `"lifetime": -2`, "Sprite": `"color": "red"`,
	} {
		_, err := scene.Parse(Game(), "s.json", fmt.Appendf(nil, "{\"entities\": [{%q: {\n%s}}]}", component, field))
		if err == nil || !strings.HasPrefix(err.Error(), "s.json:2:") {
			t.Errorf("%s with %s: got %v", component, field, err)
		}
	}
}

func TestTheManualsSceneRuns(t *testing.T) {
	page, err := os.ReadFile("../docs/scenes.md")
	must(t, err)
	_, source, _ := strings.Cut(string(page), "```json")
	source, _, _ = strings.Cut(source, "```")
	s := load(t, []byte(source))
	want(t, "entities", s.World.Len(), 10)
	want(t, "bullets after the shot", s.run(30).projectiles.Len(), 1)
}
