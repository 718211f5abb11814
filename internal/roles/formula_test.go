package roles_test

import (
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

const cast = `"resources":{"Clock":{"ms":20}},"set":{` +
	`"1":{"DebugType":{"label":"Wall 3"},"Transform":{"position":[1,2]},"Hero":{"speedX":1,"speedY":-2,"r":3},"Object":{"tags":["wall"],"kind":1}},` +
	`"2":{"Transform":{"position":[0,0]},"Object":{"tags":[],"kind":0}},"3":{"Music":{}}}`

func TestRolesThatAreExpressions(t *testing.T) {
	for _, c := range []struct {
		role          roles.Role
		setting, want string // for the world, and then each entity
	}{
		{roles.Size, "=[12, 16]", "-|(12, 16)|(12, 16)|-"},
		{roles.Velocity, "=[Hero.speedX * 60, hero.SPEEDY * 60]", "-|(60, -120)|-|-"},
		{roles.Velocity, "=Transform.position * 1000 / Clock.ms", "-|(50, 100)|(0, 0)|-"},
		{roles.Solid, "='wall' in Object.tags", "-|true|false|-"},
		{roles.Solid, "=!Hero.r", "-|false|-|-"},
		{roles.Solid, "=!has(Hero)", "-|false|true|-"},
		{roles.Solid, "=label startsWith 'wall' || id == 2", "-|true|true|-"},
		{roles.Radius, "=Hero.r ?? 8", "-|3|8|-"},
		{roles.Radius, "=Hero.r ?? Enemy.r ?? Object.kind", "-|3|0|-"},
		{roles.Layer, "=[4, 16][Object.kind]", "-|16|4|-"},
		{roles.Mask, "=has(Hero) ? 2 ** Hero.r : -1", "-|8|-1|-"},
		{roles.Shapes, "=[{circle: Hero.r}]", "-|[{circle: 3}]|-|-"},
		{roles.Label, "='kind ' + Object.kind", `-|"kind 1"|"kind 0"|-`},
		{roles.Dt, "=Clock.ms / 1000", "0.02|-|-|-"},
	} {
		lens, cursor := look(t, `"`+c.role.String()+`":"`+c.setting+`"`, cast)
		var got []string
		for slot := range tape.Slot(4) {
			got = append(got, strings.Replace(lens.Value(c.role, cursor.State(), slot).String(), "(absent)", "-", 1))
		}
		if strings.Join(got, "|") != c.want || !lens.Knows(c.role) {
			t.Errorf("%s: got %q, want %s", c.setting, got, c.want)
		}
	}
}

func TestAnExpressionIsPlayedByAllThatItReads(t *testing.T) {
	lens, c := look(t, `"solid":"=Hero.r > Object.kind || label == 'x'","radius":"=Gone.r"`, cast)
	for _, l := range c.Recording().Layouts() {
		if got, want := lens.PlayedBy(l).Has(roles.Solid), strings.Contains("Hero Object DebugType", l.Name); got != want {
			t.Errorf("%s plays it: %v", l.Name, got)
		}
	}
	if lens.Knows(roles.Radius) {
		t.Error("a role is known by a field that nothing has")
	}
}

func TestMistakesInExpressions(t *testing.T) {
	for setting, want := range map[string]string{
		"=[1, 2":      "column 7: the expression ends too soon",
		"=old(A.b)":   "column 2: old() asks about a step",
		"=A.b = 'on'": `column 6: write "==" to compare`,
	} {
		if _, err := roles.Canonical(map[string]string{"size": setting}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", setting, err, want)
		}
	}
}
