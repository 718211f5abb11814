package query

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/trace"
	"github.com/hitstop-go/hitstop/systems"
)

func play(t *testing.T, scene string) *tape.Recording {
	t.Helper()
	return openBytes(t, []byte(scene), source.Options{RunScene: live.New(systems.Game()).RunScene})
}

func arena(t *testing.T) string {
	t.Helper()
	scene, err := os.ReadFile("../../../systems/arena.json")
	check(t, err)
	return string(scene)
}

// wallBug has the player walk into a light enemy in frame 4, which is knocked through a wall.
const wallBug = `{"frames": 12, "rules": {"sweep": false}, "inputs": [{"from": 1, "to": 4, "move": [1, 0]}], "entities": [
	{"DebugType": {"label": "player"}, "Transform": {"position": [0, 0]}, "Collider": {"size": [20, 20]}, "Velocity": {}, "Player": {}, "Input": {}},
	{"DebugType": {"label": "imp"}, "Transform": {"position": [25, 0]}, "Collider": {"size": [20, 20]}, "Velocity": {}, "Enemy": {}, "Mass": {"value": 1}},
	{"DebugType": {"label": "wall"}, "Transform": {"position": [72, 0]}, "Collider": {"size": [8, 200]}, "Solid": {}}]}`

func TestADeathLeadsBackToTheContact(t *testing.T) {
	r := play(t, arena(t))
	deaths, _, err := ListEvents(t.Context(), r, tape.AllFrames, EventFilter{Words: "DIED charger"}, nil)
	check(t, err)
	if len(deaths) != 1 {
		t.Fatalf("deaths: %v", deaths)
	}
	causes, err := Causes(t.Context(), r, deaths[0], nil)
	check(t, err)
	expect(t, "causes", typesOf(causes), "Damaged Collision")
	effects, err := Effects(t.Context(), r, causes[len(causes)-1], nil)
	check(t, err)
	expect(t, "the death is an effect", slices.ContainsFunc(effects.Effects, func(e Effect) bool { return e.ID == deaths[0].ID && e.Depth == 2 }), true)
}

func TestARecordingEqualsItsRerunAndItsTrace(t *testing.T) {
	r := play(t, arena(t))
	expect(t, "rerun", diff(t, r, play(t, arena(t)), DiffOptions{}).Explanation, "The recordings are equal.")
	for _, frames := range []tape.Range{tape.AllFrames, {From: 230, To: 300}} {
		var out bytes.Buffer
		check(t, trace.Export(t.Context(), &out, r, frames, nil))
		d := diff(t, r, openBytes(t, out.Bytes(), source.Options{}), DiffOptions{CommonFramesOnly: true})
		expect(t, "trace", d.Explanation, "The recordings are equal.")
	}
}

func TestDiffPassesOverDamage(t *testing.T) {
	r := play(t, arena(t))
	var out bytes.Buffer
	check(t, tape.Save(t.Context(), &out, r, nil))
	whole := out.Bytes()
	for tenth := 3; tenth < 9; tenth++ {
		damaged := bytes.Clone(whole)
		damaged[len(damaged)*tenth/10] ^= 0xFF
		for _, data := range [][]byte{damaged, whole[:len(whole)*tenth/10]} {
			d := diff(t, r, openBytes(t, data, source.Options{}), DiffOptions{})
			expect(t, d.Explanation, d.Kind, DifferentFrames)
		}
	}
}

func TestDiffNamesTheRuleThatChanged(t *testing.T) {
	swept := play(t, strings.Replace(wallBug, "false", "true", 1))
	d := diff(t, play(t, wallBug), swept, DiffOptions{})
	expect(t, "difference", summary(d), "state 6 Knockback 2 Transform.position")
	expectText(t, strings.Join(d.Notes, ""), "sweep")
}
