package why

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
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
	m, err := Moved(t.Context(), r, id, frame)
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
	hit, found, err := query.FirstHit(t.Context(), r, nil)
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
				hasContact := slices.ContainsFunc(move.Causes, func(e query.Event) bool { return e.Kind == roles.Collision })
				expect(t, told(m), hasContact && !move.Inferred, move.Kind != ByVelocity)
			}
		}
	}
	expect(t, "kinds of move", len(seen), len(kinds))
}

// foreign is a game with no causes and no knockback events, which skips frames and uses event ids again.
func foreign(t *testing.T) *tape.Recording {
	const box = `'Collider':{'size':[10,10]}`
	place := func(x int) string { return fmt.Sprintf(`'Transform':{'position':[%d,0]}`, x) }
	knocked := func(left string) string { return `'Knockback':{'velocity':[100,0],'remainingTime':` + left + `}` }
	return open(t, `{'trace':1,'tickRate':10}`,
		`{'frame':10,'set':{'1':{'DebugType':{'label':'Hero'},`+place(0)+`,`+box+`},'2':{'DebugType':{'label':'orc'},`+place(8)+`,`+box+`}}}`,
		step(11, "Detect", `,'events':[{'id':1,'type':'Collision','a':1,'b':2,'mtv':[-2,0]}]`),
		step(11, "Resolve", `,'set':{'2':{`+place(10)+`,`+knocked("0.2")+`}}`),
		step(12, "Physics", `,'set':{'2':{`+place(20)+`,`+knocked("0.1")+`}},'events':[{'id':2,'type':'Grunt','cause':1}]`),
		step(13, "Physics", `,'set':{'2':{`+place(30)+`}},'remove':{'2':['Knockback']},'events':[{'id':1,'type':'Tick'},{'id':3,'type':'Tock','cause':1}]`),
		step(13, "Reap", `,'destroy':[2]`),
		step(20, "Spawn", `,'set':{'Bat':{'DebugType':{'label':'orc'},`+place(1)+`}}`),
		step(20, "Warp", `,'set':{'Bat':{`+place(-4)+`}},'events':[{'type':'Teleported','entity':'Bat'}]`),
		step(5000, "Idle", ""))
}

func TestWhyInfersWhatAGameLeavesOut(t *testing.T) {
	r := foreign(t)
	const collision = "from the collision with Hero (#1), MTV (2, 0) (inferred)"
	expect(t, "push", told(why(t, r, 2, 11)), "Resolve moved it 2 right; "+collision)
	expect(t, "last frame", told(why(t, r, 2, 13)),
		"Physics moved it 10 right by its knockback; that knockback began in frame 11; "+collision+"; Reap destroyed it")
	expect(t, "first frame", told(why(t, r, value.ParseID("Bat"), 20)), "Warp moved it 5 left; from Teleported: orc (#Bat); Spawn created it at (1, 0)")
	expect(t, "start", why(t, r, 1, 10).Summary, "Hero (#1) did not move in frame 10.")
	expect(t, "skipped frame", why(t, r, 1, 15).Summary, "Hero (#1) did not move in frame 15.")
	expectText(t, told(why(t, trim(t, r, 12, 13), 2, 13)), "began before the recording starts")

	_, err := Moved(t.Context(), r, 2, 14)
	expectText(t, fmt.Sprint(err), "orc (#2) was destroyed in frame 13, by Reap")
	_, err = Moved(t.Context(), r, 2, 9)
	expectText(t, fmt.Sprint(err), "no frame 9")
}
