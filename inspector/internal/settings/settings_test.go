package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/internal/testkit/mutate"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheNearestFileIsFound(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"game/" + FileName, "game/runs/old/a.hsr", "game/vendored/.git", "game/vendored/b.hsr", "here/c.hsr", "other/d.hsr"} {
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, nil, 0o666))
	}
	want := func(path string) func(Settings, error) {
		return func(s Settings, err error) {
			t.Helper()
			if must(t, err); filepath.ToSlash(s.Path) != path {
				t.Errorf("got %s, want %s", s.Path, path)
			}
		}
	}
	want("game/hitstop.json")(Find("", "game/runs/old/a.hsr"))
	want("game/hitstop.json")(Find("", "game/runs/yet-to-come.jsonl"))
	want("game/vendored/hitstop.json")(Find("", "game/vendored/b.hsr"))
	want("")(Find(None, "game/runs/old/a.hsr"))
	want("game/hitstop.json")(ForCommand("", []string{"love", "game"}))
	want("other/hitstop.json")(ForCommand("", []string{"love", "other"}))
	want("hitstop.json")(ForCommand("", []string{"other/d.hsr", "--fast"}))
	t.Chdir("game/runs")
	want("../hitstop.json")(Find("", "../../other/d.hsr"))
}

func TestMistakesNameTheirPlace(t *testing.T) {
	for source, want := range map[string]string{
		`{"roles": `:                       `1:11: the settings are not JSON`,
		`[]`:                               `1:1: the settings must be an object, not a list`,
		`{"roles": {"size": [1, 2]}}`:      `1:20: a role, such as`,
		`{"roles": {"up": "north"}}`:       `1:18: the up must be "-y" or "+y"`,
		`{"tolerances": {"slop": -1}}`:     `1:25: a tolerance must be a part`,
		`{"checks": {"jitter": "off"}}`:    `1:23: a check must be true or false`,
		`{"mutes": [{"check": "jitter"}]}`: `1:12: a mute needs a "reason"`,
		`{"mutes": [], "mutes": []}`:       `1:15: "mutes" is given twice`,
		`{"mutes": [{"check": "jitter", "reason": "x", "when": "id = 3"}]}`: `1:12: the condition "id = 3": column 4`,
	} {
		if _, err := parse("s", source); err == nil || !strings.HasPrefix(err.Error(), "s:"+want) {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
	}
}

func TestOptionsThatAreGivenWin(t *testing.T) {
	s, err := parse("s", `{"tolerances": {"slop": 0, "graze": 0.5}, "checks": {"wall-stick": true, "jitter": false, "snap": false, "later": true}}`)
	must(t, err)
	got := s.Options(checks.Options{Enable: []string{"Snap"}, Graze: 0.2})
	want := checks.Options{Enable: []string{"Snap"}, Disable: []string{"jitter"}, Raise: []string{"wall-stick"}, Slop: LeastTolerance, Graze: 0.2}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

const byHand = `// Ours.
{
	"roles": {"Size": "Old"}, // for now
	"colours": {"wall": "grey"},
	"mutes": [
		{"check": "jitter", "reason": "It shivers", "frames": [1, 5]},
		{"check": "snap", "reason": "Ledges"} // ask first
	]
}
`

func TestEditsKeepWhatTheUserWrote(t *testing.T) {
	path := filepath.Join(t.TempDir(), FileName)
	s := Settings{Path: path}
	must(t, os.WriteFile(path, []byte(byHand), 0o666))
	s, err := s.WithRoles(map[string]string{"size": `=["a", 2]`, "up": "+y"})
	must(t, err)
	s, err = s.WithMute(Mute{Check: "tunnelling", Label: "ghost", Reason: "It haunts"})
	must(t, err)
	s, err = s.WithoutMute(Mute{Check: "snap", Reason: "Ledges"})
	must(t, err)
	const want = `// Ours.
{
	"roles": {"Size": "=[\"a\", 2]",
	  "up": "+y"}, // for now
	"colours": {"wall": "grey"},
	"mutes": [
		{"check": "jitter", "reason": "It shivers", "frames": [1, 5]},
		 // ask first
		{"check": "tunnelling", "label": "ghost", "reason": "It haunts"}
	]
}
`
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("the file is\n%s", got)
	}
	// A mute with a key that is not known might hide more than was meant.
	if len(s.Mutes) != 1 || len(s.Warnings) != 2 {
		t.Errorf("the mutes are %v, and the warnings %q", s.Mutes, s.Warnings)
	}
}

func FuzzSettings(f *testing.F) {
	mutate.Add(f, byHand, "", "{}", strings.ReplaceAll(byHand, "\n", "\r\n"), `{"checks":{"snap":true,},"tolerances":{"slop":0},"mutes":[/**/],}`)
	f.Fuzz(func(t *testing.T, source string) {
		before, err := parse("", source)
		if err != nil {
			return
		}
		m := Mute{Check: "new", When: `label == "x"`, Reason: "\"\n"}
		s, err := before.WithMute(m)
		must(t, err)
		s, err = s.WithRoles(map[string]string{"size": "New"})
		must(t, err)
		if !slices.Equal(s.Mutes, append(before.Mutes, m)) || s.Roles["size"] != "New" || len(s.Warnings) != len(before.Warnings) {
			t.Fatalf("after adding, it is\n%s", s.text)
		}
		for _, old := range s.Mutes {
			s, err = s.WithoutMute(old)
			must(t, err)
		}
		if len(s.Mutes) > 0 {
			t.Fatalf("after removing, it is\n%s", s.text)
		}
	})
}
