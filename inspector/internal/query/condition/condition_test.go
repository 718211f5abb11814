package condition

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/testkit/mutate"
	"github.com/hitstop-go/hitstop/internal/value"
)

const fight = `{"frame":0,"set":{"1":{"DebugType":{"label":"Hero"},"Health":{"hp":20},"Transform":{"position":[0,0]}},"2":{"DebugType":{"label":"orc"},"Health":{"hp":12},"Transform":{"position":{"x":9,"y":0}}},"3":{"Solid":{}}},"resources":{"Game":{"phase":"play"}}}
{"frame":1,"system":"Move","set":{"1":{"Transform":{"position":[3,4]}}}}
{"frame":1,"system":"Damage","set":{"2":{"Health":{"hp":8}}},"events":[{"type":"Damaged","entity":2,"source":1}]}
{"frame":2,"system":"Hit","set":{"2":{"Knockback":{"remainingTime":0.1}}},"events":[{"type":"Sound"}]}
{"frame":2,"system":"Damage","set":{"2":{"Health":{"hp":4}}}}
{"frame":3,"system":"Hit","remove":{"2":["Knockback"]}}
{"frame":9,"system":"Damage","set":{"2":{"Health":{"hp":0}}},"events":[{"type":"Died","entity":2}]}
{"frame":9,"system":"Death","destroy":[2],"set":{"4":{"Health":{"hp":1}}}}
{"frame":9,"system":"Rules","resources":{"Game":{"phase":"won"}}}
`

func open(tb testing.TB) *tape.Recording {
	tb.Helper()
	file, err := source.OpenBytes(context.Background(), "fight", []byte(fight), source.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := file.Close(); err != nil {
			tb.Error(err)
		}
	})
	return file.Recording
}

func find(t *testing.T, r *tape.Recording, source string, search Search) (found []string) {
	t.Helper()
	c, err := Compile(source, r)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	matches, err := Find(t.Context(), r, c, search, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range matches {
		found = append(found, fmt.Sprintf("%d:%s:%v", m.Pos.Frame, m.System, m.Entity))
	}
	return found
}

var matchesOf = map[string]string{
	`Health.hp < 10`:                                   "1:Damage:2 9:Death:4",
	`health.HP < 10 && has("knockback")`:               "2:Hit:2",
	`Health.hp > 15`:                                   "0:(start):1",
	`Health.hp != 20`:                                  "0:(start):2 9:Death:4",
	`!has(Health)`:                                     "0:(start):3",
	`changed("Health.hp")`:                             "1:Damage:2 2:Damage:2 9:Damage:2",
	`Health.hp < 10 || changed(Health)`:                "1:Damage:2 2:Damage:2 9:Damage:2 9:Death:4",
	`Health.hp < 10 || changed(Health) && false`:       "1:Damage:2 9:Death:4",
	`added("Knockback")`:                               "2:Hit:2",
	`removed(Knockback)`:                               "3:Hit:2",
	`added(Health)`:                                    "9:Death:4",
	`removed(Health) && label == "ORC"`:                "9:Death:2",
	`event("died")`:                                    "9:Damage:2",
	`event("Damaged")`:                                 "1:Damage:1 1:Damage:2",
	`event("Damaged") && id == 1`:                      "1:Damage:1",
	`event(Sound)`:                                     "2:Hit:none",
	`old(Health.hp) - Health.hp == 4 && Health.hp > 0`: "1:Damage:2 2:Damage:2",
	`old(Health.hp) == 8`:                              "2:Damage:2",
	`length(Transform.position - old(Transform.position)) == 5`:  "1:Move:1",
	`Transform.position.x > 2`:                                   "0:(start):2 1:Move:1",
	`Transform.position[0] in 3..9`:                              "0:(start):2 1:Move:1",
	`Transform.position == [3, 4]`:                               "1:Move:1",
	`old(Transform.position).y < field("Transform.position[1]")`: "1:Move:1",
	`Knockback.remainingTime == 0.1`:                             "2:Hit:2",
	`Game.phase == "won"`:                                        "9:Rules:none",
	`changed(Game) && label startsWith "her"`:                    "9:Rules:1",
	`frame >= 5`:                                        "9:Damage:none",
	`frame == 2 && id in ["#1", 3]`:                     "2:Hit:1 2:Hit:3",
	`system == "hit"`:                                   "2:Hit:none 3:Hit:none",
	`frame == 2 && system == "Damage"`:                  "2:Damage:none",
	`system == "Death" && Health.hp < 10`:               "9:Death:4",
	`max(abs(-Health.hp), 5) == 8 && finite(Transform)`: "1:Damage:2",
	`not (Health.hp < 10)`:                              "0:(start):1 0:(start):2 0:(start):3",
	`not Health.hp < 10`:                                "0:(start):1 0:(start):2",
	`!Health.hp >= 10`:                                  "1:Damage:2 9:Death:4",
	`Health.hp not in [20, 12]`:                         "1:Damage:2 9:Death:4",
	`Health.hp not in 1..15`:                            "0:(start):1 9:Damage:2",
	`label not contains "r" && has(Solid)`:              "0:(start):3",
	`2 < Health.hp < 10 < 11`:                           "1:Damage:2",
	`"ER" in label`:                                     "0:(start):1",
	`Health.hp == "8"`:                                  "1:Damage:2",
	`(Health.hp ?? 99) > 50`:                            "0:(start):3",
	`(Health.hp - 20 | abs()) == 2 ** 2 ** 2`:           "2:Damage:2",
	`!finite(Transform.position)`:                       "",
}

func TestFindStopsWhereAConditionBecomesTrue(t *testing.T) {
	r := open(t)
	for source, want := range matchesOf {
		forward := find(t, r, source, Search{})
		if got := strings.Join(forward, " "); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
		backward := find(t, r, source, Search{Backward: true})
		if !slices.Equal(slices.Sorted(slices.Values(backward)), slices.Sorted(slices.Values(forward))) {
			t.Errorf("%s: backward %v, forward %v", source, backward, forward)
		}
	}
}

func TestValuesAsGamesHoldThem(t *testing.T) {
	file, err := source.OpenBytes(t.Context(), "t.jsonl", []byte(`{"frame":0,"set":{"1":{"Rect":{"x":0,"y":0,"w":9,"h":9},"At":[0,0,0],"On":0,"Tags":["a","b"]}}}
{"frame":1,"set":{"1":{"Rect":{"x":30,"y":40,"w":9,"h":9},"At":[3,4,7],"On":1,"Tags":["wall"]}}}`), source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range []string{
		`length(Rect - old(Rect)) == 50`, `Rect == [30, 40]`, `length(At) == 5`, `At.z == 7`, `On == true`, `Tags contains "wall"`, `len(Tags) == 1`,
		`bitand(Rect.y, 8) != 0`,
	} {
		if got := find(t, file.Recording, source, Search{}); !slices.Equal(got, []string{"1:(frame):1"}) {
			t.Errorf("%s: got %q", source, got)
		}
	}
}

func TestFindGoesOnFromAMatch(t *testing.T) {
	r, second := open(t), &tape.Pos{Frame: 2, Step: 1}
	for want, search := range map[string]Search{
		"9:Damage:2":            {From: second},
		"1:Damage:2":            {From: second, Backward: true},
		"9:Damage:2 2:Damage:2": {Backward: true, Limit: 2},
		"":                      {Entities: []value.ID{1}},
	} {
		if got := strings.Join(find(t, r, "changed(Health.hp)", search), " "); got != want {
			t.Errorf("%+v: got %q, want %q", search, got, want)
		}
	}
}

func TestWatcherNeedsNoHistory(t *testing.T) {
	r := open(t)
	condition, err := Compile("removed(Health)", r)
	if err != nil {
		t.Fatal(err)
	}
	c := r.Cursor()
	if err := c.SeekText("9:Death"); err != nil {
		t.Fatal(err)
	}
	matches := condition.Watch().Check(c)
	if len(matches) != 1 || matches[0].Pos.Frame != 9 || matches[0].System != "Death" || matches[0].Entity != 2 || matches[0].Name != "orc (#2)" {
		t.Errorf("got %+v", matches)
	}
}

func TestMistakesGetAColumnAndTheNearestName(t *testing.T) {
	r := open(t)
	for _, c := range []struct {
		source string
		column int
		says   string
	}{
		{`Helth.hp < 10`, 1, `"Health"`},
		{`id == 1 && Health.hpp < 10`, 19, `"hp"`},
		{`label == "é" && hass("Solid")`, 17, `"has"`},
		{`has("Knokback")`, 5, `"Knockback"`},
		{`event("Dide")`, 7, `"Died"`},
		{`system == "Damge"`, 11, `"Damage"`},
		{`lable == "orc"`, 1, `"label"`},
		{`hp < 3`, 1, `"Health.hp"`},
		{`Died`, 1, `event("Died")`},
		{`Transform.position.z > 1`, 20, `x, y`},
		{`1 < Transform.position`, 15, `length()`},
		{`Health.hp = 3`, 11, `"=="`},
		{`Health.hp <`, 12, `too soon`},
		{`Transform.position - old(Transform.position) > 20`, 20, `length()`},
		{`Health == 10`, 1, `pick a field`},
		{`length(Health) > 1`, 8, `no x and y`},
		{`Health.hp == "full"`, 14, `is a number`},
		{`Game.phase * 2 > 1`, 6, `is a text`},
		{`label == "orc" || "hero"`, 19, `compared with nothing`},
		{`Knockback == nil`, 14, `has(Knockback)`},
		{`system in ["Move", "Damge"]`, 20, `"Damage"`},
		{`has(Solid) & has(Health)`, 12, `"&&"`},
		{`has(Solid) | id == 1`, 12, `"||"`},
		{`has()`, 1, `one argument`},
		{`changed(3)`, 9, `component or field`},
		{` `, 1, `empty`},
	} {
		var mistake *Error
		if _, err := Compile(c.source, r); !errors.As(err, &mistake) || mistake.Column != c.column || !strings.Contains(mistake.Message, c.says) {
			t.Errorf("%s: got %v, want column %d and %s", c.source, err, c.column, c.says)
		}
	}
	if _, err := CompileAhead(`event("Won") || Shield.left > 0`, r); err != nil {
		t.Errorf("names yet to come: %v", err)
	}
}

func FuzzCondition(f *testing.F) {
	mutate.Add(f, slices.Sorted(maps.Keys(matchesOf))...)
	r := open(f)
	f.Fuzz(func(t *testing.T, source string) {
		c, err := CompileAhead(source, r)
		var mistake *Error
		if err == nil {
			_, err = Find(t.Context(), r, c, Search{}, nil)
		}
		if err != nil && (!errors.As(err, &mistake) || mistake.Column < 1) {
			t.Errorf("%q: %v", source, err)
		}
	})
}
