package expression

import (
	"errors"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/value"
)

func TestValues(t *testing.T) {
	for source, want := range map[string]string{
		"1 + 2 * 3 ** 2":                  "19",
		"7 % 4 - -1":                      "4",
		"[1, 2] * 3 + [1, 1]":             "[4,7]",
		"length([3, 4])":                  "5",
		"max(abs(-2), floor(1.9))":        "2",
		"bitand(12, 6)":                   "4",
		"not 1 < 2":                       "false",
		"3 in 1..5 && 'b' in ['a', 'b']":  "true",
		"'sword' startsWith 'SW' ? 1 : 2": "1",
		"finite(1 / 0)":                   "false",
		"frame + 1":                       "13",
	} {
		e, err := Compile(source, Names{})
		if err != nil {
			t.Errorf("%s: %v", source, err)
			continue
		}
		if got := string(e.Value(&Scope{Frame: value.OfInt(12)}).AppendJSON(nil)); got != want {
			t.Errorf("%s is %s, want %s", source, got, want)
		}
	}
}

func TestMistakesNameTheirColumn(t *testing.T) {
	for _, c := range []struct {
		source string
		names  Names
		column int
		says   string
	}{
		{"", Names{}, 1, "empty"},
		{"1 + lenght([1, 2])", Names{}, 5, `did you mean "length"`},
		{"min(1)", Names{}, 1, "two arguments"},
		{"1 < Health.hp", Names{}, 5, "Health"},
		{"pressed(1 + 2)", Names{}, 9, "a name in quotes"},
		{"true && old(Health.hp)", Names{Ahead: true, Timeless: true}, 9, "asks about a step"},
	} {
		_, err := Compile(c.source, c.names)
		mistake, ok := errors.AsType[*Error](err)
		if !ok || mistake.Column < c.column || mistake.Column > c.column+2 || !strings.Contains(mistake.Message, c.says) {
			t.Errorf("%q gave %v, want column %d and %q", c.source, err, c.column, c.says)
		}
	}
}

func TestOnlyAPressThatDecidesCountsAsOccurring(t *testing.T) {
	e, err := Compile("pressed('z') && held('x') || label in ['bat', 'rat'] && overlaps('sword')", Names{})
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(e.Labels, " "); got != "bat rat sword" {
		t.Errorf("it names the labels %q", got)
	}
	for _, isHeld := range []bool{false, true} {
		label := []value.Value{value.OfString("hero")}
		scope := Scope{Facts: []bool{true, isHeld, false}, Now: label, Old: label}
		if holds := e.Holds(&scope); holds != isHeld || scope.Occurred != isHeld {
			t.Errorf("with x held %v, it holds %v and occurred %v", isHeld, holds, scope.Occurred)
		}
	}
}
