package trace

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/derive"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

const adapterHeader = `{"trace":1,"tickRate":60,"adapter":{"name":"love","version":2}}` + "\n"

func atEnd(t *testing.T, lines string) *tape.Cursor {
	t.Helper()
	c := mustImport(t, lines).Cursor()
	check(t, c.SeekText("end"))
	return c
}

func wantField(t *testing.T, c *tape.Cursor, id, path, want string) {
	t.Helper()
	got := ""
	if v := c.Get(value.ParseID(id), path); v.Exists() {
		got = string(v.AppendJSON(nil))
	}
	if got != want {
		t.Errorf("%s of %s is %q, not %q", path, id, got, want)
	}
}

func TestVarsAreMergedAndRefsBecomeLinks(t *testing.T) {
	c := atEnd(t, `{"frame":0,"vars":{"1":{"hp":3,"state":"idle","target":{"ref":2}},"2":{"hp":9}}}
{"frame":1,"system":"A","function":"a.lua:4","vars":{"1":{"state":"stun","fresh":true}}}
{"frame":1,"system":"A","vars":{"1":{"state":null}}}`)
	wantField(t, c, "1", "Vars", `{"hp":3,"state":null,"target":"2","fresh":true}`)
	wantField(t, c, "1", "Health", "")
	if kind := c.Get(1, "Vars.target").Kind(); kind != value.Entity {
		t.Errorf("the reference is of kind %d", kind)
	}
	if !c.Prev() || c.Pos().Frame != 1 {
		t.Fatal("a second write of a variable hid the first")
	}
	if got := string(c.Events().At(0).Fields().AppendJSON(nil)); got != `{"source":"a.lua:4","entities":["1"],"function":true}` {
		t.Errorf("the source is %s", got)
	}
}

func TestAVariableMayHoldAReferenceAndThenAnythingElse(t *testing.T) {
	kinds := map[string]value.Kind{`{"ref":2}`: value.Entity, `"2"`: value.String, `0`: value.OfFloat64(0).Kind(), `null`: value.Null}
	for first := range kinds {
		for then, want := range kinds {
			c := atEnd(t, `{"frame":0,"vars":{"1":{"target":`+first+`}}}`+"\n"+`{"frame":1,"system":"A","vars":{"1":{"target":`+then+`}}}`)
			if got := c.Get(1, "Vars.target"); got.Kind() != want {
				t.Errorf("after %s, %s is of kind %d", first, then, got.Kind())
			}
		}
	}
}

func TestComponentsAreDerivedFromVariables(t *testing.T) {
	for vars, want := range map[string]map[string]string{
		`"hp":3,"iframes":0,"on_ground":true`:       {"Health": `{"hp":3,"invulnerable":0}`, "Body": `{"grounded":true}`},
		`"stats":{"health":4,"max_health":9}`:       {"Health": `{"hp":4}`, "Guessed": `{"health":"stats.health"}`},
		`"stats":{"health":100},"health":60`:        {"Health": `{"hp":60}`},
		`"HealthComponent":{"current":2}`:           {"Health": `{"hp":2}`},
		`"loot":{"health":25}`:                      {"Health": ""},
		`"change_x":2,"change_y":-1`:                {"Velocity": `{"linear":[2,-1]}`},
		`"speed":30,"yVel":5`:                       {"Velocity": `{"linear":[0,5]}`},
		`"speed":30`:                                {"Velocity": "", "Guessed": ""},
		`"vel":{"x":1,"y":2},"knockback":[0,0]`:     {"Velocity": `{"linear":[1,2]}`, "Knockback": `{"velocity":[0,0]}`},
		`"velocity":[1,2],"knockback":[200,-100]`:   {"Knockback": ""},
		`"damage":1,"knockback_vector":[0,0],"x":1`: {"Knockback": ""},
	} {
		c := atEnd(t, adapterHeader+`{"frame":0,"set":{"1":{"Transform":{"position":[0,0]}}},"vars":{"1":{`+vars+`}}}`)
		for component, json := range want {
			wantField(t, c, "1", component, json)
		}
	}
}

func TestWhatTheEngineStatesIsNotGuessed(t *testing.T) {
	c := atEnd(t, adapterHeader+`{"frame":0,"set":{"1":{"Transform":{"position":[0,0]},"Velocity":{"linear":[7,7]}}},"vars":{"1":{"vx":1,"vy":1},"2":{"hp":1}}}
{"frame":1,"vars":{"1":{"vx":2}}}`)
	wantField(t, c, "1", "Velocity.linear", "[7,7]")
	wantField(t, c, "2", "Health", "")
	if name, _ := c.Get(value.World, "Adapter.name").Text(); name != "love" {
		t.Errorf("the adapter is %q", name)
	}
}

func TestTheUnitOfAVelocityIsLearnt(t *testing.T) {
	for name, run := range map[string]struct {
		speeds, places []float64
		want           string
	}{
		"by the frame":                {[]float64{3, 3, 3}, []float64{0, 3, 6}, "[180,0]"},
		"one pixel a frame":           {[]float64{1, 1, 1}, []float64{0, 1, 2}, "[60,0]"},
		"by the second":               {[]float64{90, 90, 90}, []float64{0, 1.5, 3}, "[90,0]"},
		"slowly, in whole pixels":     {[]float64{0, -2, -4}, []float64{300, 299, 299}, "[-4,0]"},
		"put elsewhere, then walking": {[]float64{120, 120, 120, 120}, []float64{0, 120, 122, 124}, "[120,0]"},
	} {
		t.Run(name, func(t *testing.T) {
			lines := adapterHeader
			for frame, x := range run.places {
				lines += fmt.Sprintf(`{"frame":%d,"set":{"1":{"Transform":{"position":[%v,0]}}},"vars":{"1":{"vx":%v,"vy":0}}}`+"\n", frame, x, run.speeds[frame])
			}
			wantField(t, atEnd(t, lines), "1", "Velocity.linear", run.want)
		})
	}
}

func TestADeclaredUnitWinsOverTheGuess(t *testing.T) {
	for perFrame, want := range map[bool]string{true: "[180,0]", false: "[3,0]"} {
		// The move suits the other unit.
		move := map[bool]float64{true: 0.05, false: 3}[perFrame]
		c := atEnd(t, adapterHeader+fmt.Sprintf(`{"frame":0,"set":{"1":{"Identity":{"perFrame":%v},"Transform":{"position":[0,0]}}},"vars":{"1":{"vx":3,"vy":0}}}
{"frame":1,"set":{"1":{"Transform":{"position":[%v,0]}}}}`, perFrame, move))
		wantField(t, c, "1", "Velocity.linear", want)
	}
}

func TestPartsAreToldFromThingsThatLieInAParent(t *testing.T) {
	const area, body = `,"Collider":{"radius":4,"sensor":true}`, `,"Collider":{"radius":4}`
	nodes := []struct{ label, identity, collider, want string }{
		{"Level", `"root":true`, "", "Level"},
		{"Spike", `"parent":0`, area, "Spike"},
		{"Wasp", `"parent":0`, body, "Wasp"},
		{"Hurtbox", `"parent":2`, area, "Wasp/Hurtbox"},
		{"Rider", `"parent":2`, body, "Rider"},
		{"Bullet3", `"parent":0`, "", "Bullet3"},
		{"Hitbox", `"parent":5`, area, "Bullet3/Hitbox, a projectile"},
		{"Coins", `"parent":0`, "", "Coins"},
		{"Coin", `"parent":7,"scene":"res://coin.tscn"`, area, "Coin"},
		{"Slime", `"parent":0,"scene":"res://slime.tscn"`, "", "Slime"},
		{"Killzone", `"parent":9,"scene":"res://killzone.tscn"`, area, "Slime/Killzone"},
		{"Sting", `"parent":2,"groups":["enemy_shots"]`, area, "Sting, a projectile"},
		{"sword", `"parent":2,"found":true`, body, "Wasp/sword"},
		{"BulletSpawner", `"owner":2`, body, "Wasp/BulletSpawner"},
	}
	var set []string
	for id, n := range nodes {
		set = append(set, fmt.Sprintf(`"%d":{"DebugType":{"label":%q},"Identity":{%s},"Transform":{"position":[0,0]}%s}`, id, n.label, n.identity, n.collider))
	}
	c := atEnd(t, adapterHeader+`{"frame":0,"set":{`+strings.Join(set, ",")+"}}")
	lens := roles.NewLens(c.Recording())
	for id, n := range nodes {
		slot, _ := c.State().Slot(value.ID(id))
		got := lens.Label(c.State(), slot)
		if lens.Is(roles.Projectile, c.State(), slot) {
			got += ", a projectile"
		}
		if got != n.want {
			t.Errorf("%s is %q, not %q", n.label, got, n.want)
		}
	}
}

func TestAnEditOfADerivedFieldGoesToItsVariables(t *testing.T) {
	c := atEnd(t, adapterHeader+`{"frame":0,"set":{"1":{"Transform":{"position":[0,0]}}},"vars":{"1":{"dx":2,"dy":0,"stats":{"hp":3}}}}
{"frame":1,"set":{"1":{"Transform":{"position":[2,0]}}}}`)
	slot, _ := c.State().Slot(1)
	for path, want := range map[string]string{
		"velocity.linear.1":    `{"dx":2,"dy":2,"stats":{"hp":3}}`,
		"Health.hp":            `{"dx":2,"dy":0,"stats":{"hp":120}}`,
		"Transform.position.0": "",
		"Vars.dx":              "",
	} {
		got := ""
		if vars, derived := derive.EditVars(c.State().Components(slot), path, value.OfFloat64(120)); derived {
			got = string(vars.AppendJSON(nil))
		}
		if got != want {
			t.Errorf("setting %s gives %q, not %q", path, got, want)
		}
	}
}

func TestDerivedComponentsFollowEachVariableThatTheyAreMadeOf(t *testing.T) {
	const start = `{"frame":0,"set":{"1":{"Transform":{"position":[0,0]}}},"vars":{"1":{"x":0,"vx":0,"hp":3,"iframes":0,"on_ground":true,"knockback":[0,0]}}}
{"frame":1,"system":"A","vars":{"1":{"x":1}}}
`
	for change, want := range map[string][2]string{
		`"vars":{"1":{"vx":2}}`:            {"Velocity.linear", `[2,0]`},
		`"vars":{"1":{"hp":2}}`:            {"Health.hp", `2`},
		`"vars":{"1":{"iframes":9}}`:       {"Health.invulnerable", `9`},
		`"vars":{"1":{"on_ground":false}}`: {"Body.grounded", `false`},
		`"vars":{"1":{"knockback":[5,0]}}`: {"Knockback.velocity", `[5,0]`},
		`"vars":{"1":{"vy":4}}`:            {"Velocity.linear", `[0,4]`},
		// What the adapter sends itself is no longer a guess.
		`"set":{"1":{"Health":{"hp":7}}},"vars":{"1":{"x":2}}`: {"Guessed.health", ""},
	} {
		wantField(t, atEnd(t, adapterHeader+start+`{"frame":2,"system":"A",`+change+`}`), "1", want[0], want[1])
	}
}
