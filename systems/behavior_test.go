package systems

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/ecs/scene"
	"github.com/hitstop-go/hitstop/geom"
)

// touching is a player, #1, that overlaps a box with rules, #2.
func touching(rules string) string {
	return `{"prefab": "player"}, {"prefab": "box", "Transform": {"position": [8, 0]}, "Behavior": {"rules": [` + rules + `]}}`
}

// story lists the types of the frame's last event of type T and of its causes.
func story[T any](s stage) string {
	type link struct {
		name  string
		cause ecs.EventID
	}
	links := map[ecs.EventID]link{}
	for _, q := range s.World.Queues() {
		for i, id := range q.IDs() {
			links[id] = link{q.Name(), q.Causes()[i]}
		}
	}
	var last ecs.EventID
	for id := range ecs.EventsOf[T](s.World).All() {
		last = id
	}
	var names []string
	for ; last != 0; last = links[last].cause {
		names = append(names, links[last].name)
	}
	return strings.Join(names, " ")
}

func TestAMineHurtsOnceAndOnlyAPlayer(t *testing.T) {
	const mine = `{"on": "Collision", "with": "%s", "do": [{"destroy": "self"}, {"damage": 50, "to": "other"}]}`
	s := play(t, 1, "", touching(fmt.Sprintf(mine, "Player")))
	want(t, "causes", story[Died](s), "Died Damaged Collision")
	want(t, "entities but particles", s.World.Len()-burstSize, 0)
	want(t, "hp", get[Health](play(t, 1, "", touching(fmt.Sprintf(mine, "Enemy"))), 1).HP, 50)
}

func TestActions(t *testing.T) {
	do := func(action string) stage {
		return play(t, 1, "", touching(`{"on": "collision", "do": [`+action+`]}`))
	}
	want(t, "healed", get[Health](do(`{"heal": 5, "to": "other"}`), 1).HP, 55)
	want(t, "knocked", get[Knockback](do(`{"knockback": 60, "to": "other"}`), 1).Velocity, geom.Vec{X: -60})
	want(t, "recoiled", get[Knockback](do(`{"knockback": 60}`), 2).Velocity, geom.Vec{X: 60})
	want(t, "sounded", story[Sound](do(`{"sound": "boing"}`)), "Sound Collision")

	s := do(`{"spawn": "bullet"}`)
	s.wantAt(3, 8, 0)
	want(t, "spawned", get[Projectile](s, 3), Projectile{Damage: 5, Owner: 2, Lifetime: Endless})

	s = do(`{"set": {"Collider": {"mask": 0}, "Velocity": null, "Transform": {"position": [0, 99]}, "GameState": {"status": "won"}}, "to": "other"}`)
	want(t, "collider", get[Collider](s, 1), Collider{Size: geom.Vec{X: 10, Y: 10}, Layer: AllLayers})
	want(t, "velocity", has[Velocity](s, 1), false)
	want(t, "status", ecs.ResourceOf[GameState](s.World).Status, Won)
	want(t, "causes", story[Teleported](s), "Teleported Collision")
}

func TestRulesAnswerEventsAfterTheSystemsTurn(t *testing.T) {
	s := play(t, 1, "", `{"prefab": "player"}, {"prefab": "bullet"},
		{"prefab": "enemy", "Transform": {"position": [50, 0]}, "DebugType": {"label": "twin"},
		 "Behavior": {"rules": [{"on": "Died", "do": [{"spawn": "wall"}]}]}},
		{"prefab": "box", "Pickup": {}, "Behavior": {"rules": [{"on": "PickupCollected", "do": [{"emit": "go", "to": "relay"}]}]}},
		{"DebugType": {"label": "relay"}, "Behavior": {"rules": [
		 {"on": "Signal", "name": "stay", "do": [{"destroy": "self"}]},
		 {"on": "Signal", "as": "source", "do": [{"destroy": "self"}]},
		 {"on": "Signal", "name": "go", "do": [{"damage": 99, "to": "twin"}]}]}}`)
	want(t, "causes", story[Spawned](s), "Spawned Died Damaged Signal PickupCollected Collision")
	want(t, "the relay lives", s.World.Alive(5), true)
}

func TestRunawayRulesAreStopped(t *testing.T) {
	for source, reason := range map[string]string{
		`{"on": "Collision", "do": [{"emit": "a"}]}, {"on": "Signal", "do": [{"emit": "a"}, {"emit": "b"}]}`: "feed each other",
		`{"on": "Collision", "do": [{"set": {"Mass": {"value": -1}}}]}`:                                      "above 0",
	} {
		s := play(t, 1, "", touching(source))
		if logs := events[logLine](s); len(logs) != 1 || !strings.Contains(logs[0].Message, reason) {
			t.Errorf("%s logged %v", source, logs)
		}
		want(t, "events in the next frame", len(s.run(1).World.EventOrder()), 1)
	}
	s := load(t, []byte(`{"entities": [{"prefab": "slime"}, {"prefab": "slime"}], "prefabs": {"slime":
		{"Transform": {}, "Collider": {"radius": 1}, "Behavior": {"rules": [{"on": "Collision", "do": [{"spawn": "slime"}]}]}}}}`))
	if n := s.run(8).World.Len(); n < mostSpawns || n > 2*mostSpawns {
		t.Errorf("there are %d slimes", n)
	}
}

func TestAMistakeInARuleHasItsPlace(t *testing.T) {
	// The mistake is at the ^.
	for rule, reason := range map[string]string{
		`{"on": ^"Colision", "do": [{"heal": 1}]}`:                   `did you mean "Collision"`,
		`{"on": "Collision", "with": ^"Playr", "do": [{"heal": 1}]}`: `did you mean "Player"`,
		`{"on": "Damaged", "as": ^"victim", "do": [{"heal": 1}]}`:    "known: entity, source",
		`{"on": "Died", "do": ^[{"heal": 1, "to": "other"}]}`:        "no other entity",
		`^{"on": "Died"}`: "at least one action",
		`{"on": "Died", "do": [{"heal": 1}, ^{"heal": 1, "damage": 1}]}`: "exactly one",
		`{"on": "Died", "do": [{"heal": ^-1}]}`:                          "0 or more",
		`{"on": "Died", "do": [{"destroy": ^"dor"}]}`:                    `unknown label "dor"`,
		`{"on": "Died", "do": [{"spawn": ^"ghost"}]}`:                    "unknown prefab",
		`{"on": "Died", "do": [{"set": {"Health": {^"hq": 1}}}]}`:        `did you mean "hp"`,
	} {
		source := `{"entities": [{"Behavior": {"rules": [` + rule + `]}}]}`
		_, err := scene.Parse(Game(), "s", []byte(strings.Replace(source, "^", "", 1)))
		if place := fmt.Sprintf("s:1:%d: ", strings.Index(source, "^")+1); err == nil || !strings.HasPrefix(err.Error(), place) || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: got %v, want %s%s", rule, err, place, reason)
		}
	}
}

func TestAnExportedSceneKeepsItsRules(t *testing.T) {
	original := load(t, Vault()).run(20)
	var script scene.Script
	for frame := range int64(400) {
		script.Inputs = append(script.Inputs, original.Input(21+frame))
	}
	exported, err := scene.Format(original.World, script)
	must(t, err)
	want(t, "state", load(t, exported).run(400).fingerprint(), original.run(400).fingerprint())
	want(t, "status", ecs.ResourceOf[GameState](original.World).Status, Won)
}
