package query

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/trace"
	"github.com/hitstop-go/hitstop/internal/value"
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

func why(t *testing.T, r *tape.Recording, id value.ID, frame int64) Motion {
	t.Helper()
	m, err := Why(t.Context(), r, id, frame)
	check(t, err)
	return m
}

func told(m Motion) string {
	var clauses []string
	for _, move := range m.Moves {
		for _, link := range move.Links {
			clauses = append(clauses, link.Text)
		}
	}
	for _, link := range m.Notes {
		clauses = append(clauses, link.Text)
	}
	return strings.Join(clauses, "; ")
}

func TestWhyLeadsFromTheWallToTheHit(t *testing.T) {
	r := play(t, wallBug)
	m := why(t, r, 2, 6)
	expect(t, "story", told(m), "Knockback moved it 25 right; that knockback began in frame 4; "+
		"from the collision with player (#1), MTV (1, 0), mass 1; "+
		"CollisionResponse moved it 10.09 right; to part it from wall (#3); from the collision with wall (#3), MTV (10.09, 0)")
	hit, found, err := FirstHit(t.Context(), r, nil)
	check(t, err)
	expect(t, "found", found, true)
	expect(t, "hit", hit.Description, "Collision of player (#1) and imp (#2), MTV (-1, 0)")
	expect(t, "link", m.Moves[0].Links[2].Pos, hit.Pos)

	out, err := json.Marshal(m)
	check(t, err)
	expectText(t, string(out), `{"moves":[{"system":"Knockback","delta":[25`, `"type":"KnockbackApplied","system":"CollisionResponse"`,
		`"type":"Collision","system":"Collision","cause":null,"frame":4,"a":"1","b":"2","mtv":[-1,0]}`)
	expect(t, "walking", told(why(t, r, 1, 3)), "Movement moved it 1.5 right by its own velocity; that velocity, (90, 0), was set in frame 1, by Input")
}

func TestSweptKnockbackIsStillKnockback(t *testing.T) {
	swept := play(t, strings.Replace(wallBug, "false", "true", 1))
	expectText(t, told(why(t, swept, 2, 6)), "Knockback moved it", "until it hit wall", "began in frame 4", "collision with player")
	d := diff(t, play(t, wallBug), swept, DiffOptions{})
	expect(t, "difference", summary(d), "state 6 Knockback 2 Transform.position")
	expectText(t, strings.Join(d.Notes, ""), "sweep")
}

func TestSharesAddUpAndHaveReasons(t *testing.T) {
	r := play(t, arena(t))
	c, lens := r.Cursor(), roles.NewLens(r)
	center := func(id value.ID, frame int64) (plane.Vec, bool) {
		check(t, c.Seek(tape.EndOf(frame)))
		slot, alive := c.State().Slot(id)
		position, _ := lens.Vector(roles.Position, c.State(), slot)
		return position, alive
	}
	kinds := map[MoveKind]string{ByKnockback: "Knockback", ByVelocity: "Movement", ByPush: "CollisionResponse"}
	seen := map[MoveKind]bool{}
	for frame := int64(200); frame <= 280; frame++ {
		for _, id := range []value.ID{1, 3} {
			from, _ := center(id, frame-1)
			to, alive := center(id, frame)
			if !alive {
				continue
			}
			m := why(t, r, id, frame)
			if m.Total.Sub(to.Sub(from)).Len() > 1e-9 {
				t.Errorf("%s, but went from %v to %v", m.Summary, from, to)
			}
			for _, move := range m.Moves {
				seen[move.Kind] = true
				expect(t, told(m), kinds[move.Kind], move.System)
				hasContact := slices.ContainsFunc(move.Causes, func(e Event) bool { return e.Kind == roles.Collision })
				expect(t, told(m), hasContact && !move.Inferred, move.Kind != ByVelocity)
			}
		}
	}
	expect(t, "kinds of move", len(seen), len(kinds))
}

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
