package source

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/tape/tapetest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, name, contents string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(contents), 0o666))
	return path
}

func runEmptyScene(_ context.Context, _ string, _ []byte, sink tape.Sink, _ tape.Progress) error {
	p := tape.NewPipeline(sink, tape.Meta{})
	p.Commit(0, tape.StepStart, 0)
	return p.Close()
}

func TestKindComesFromContent(t *testing.T) {
	recording, _ := tapetest.Record(t, tapetest.Options{Seed: 3, Frames: 130, Crowd: 2})
	for _, c := range []struct {
		contents string
		want     Kind
	}{
		{string(recording), Recording},
		{string(slices.Concat(make([]byte, 512), recording[512:])), Recording},
		{`{"frame": 0}`, Trace},
		{"\n\n{\"TickRate\": 30}\n{\"FRAME\": 0}\n", Trace},
		{`{"set": {"1": {"Level": {"entities": 3, "seed": 1}}}, "frame": 0}`, Trace},
		{`{"frame": 0, "resources": {"Level": {"entities": 3, "seed": 1}}}` + "\n" + `{"frame": 1}`, Trace},
		{`{"tickRate": 30, "about": "a \"seed\": 1"}` + "\n" + `{"frame": 1}`, Trace},
		{"\xFF\xFE" + strings.Join(strings.Split(`{"frame": 0}`, ""), "\x00") + "\x00", Trace},
		{"Engine 3.2 [debug] { \"x\n" + `{"frame": 0}`, Trace},
		{`{"seed": 42}` + "\r" + `{"frame": 0}`, Trace},
		{"[\n {\n  \"frame\": 0\n }\n]", Trace},
		{`{"entities": [{"Hp": {}}}], "inputs": [{"frame": 3}]}`, Scene},
		{`{"tickRate": 60, "entities": [{"Animation": {"frame": 1}}]}`, Scene},
		{"\uFEFF// \"system\": none\n{\n\"Entities\": [],\n}", Scene},
		{`{"frame": 600, "entities": []}`, Scene},
	} {
		for _, name := range []string{"file", "file.hsr", "file.json", "file.jsonl"} {
			file, err := Open(t.Context(), save(t, name, c.contents), Options{RunScene: runEmptyScene, Roles: map[string]string{"size": "Box"}})
			if err != nil {
				t.Errorf("%.40q as %s: %v", c.contents, name, err)
				continue
			}
			if file.Kind != c.want || file.Meta().Roles["size"] != "Box" || !file.Cursor().Next() {
				t.Errorf("%.40q as %s is a %s with the roles %v", c.contents, name, file.Kind, file.Meta().Roles)
			}
			check(t, file.Close())
		}
	}
}

func TestErrorsNameFileAndCause(t *testing.T) {
	for path, want := range map[string]string{
		filepath.Join(t.TempDir(), "gone"):        "cannot read",
		t.TempDir():                               "it is a folder",
		save(t, "a.hsr", ""):                      "the file is empty",
		save(t, "a.png", "\x89PNG\r\n\x1a\n"):     "not a recording, a trace or a scene",
		save(t, "a.hsr", "\x89HSR"):               "cut off before its first frame",
		save(t, "a.hsr", strings.Repeat("x", 99)): "no frame in it can be read",
		save(t, "a.jsonl", "hello\n"):             `it holds no frames (`,
		save(t, "a", `{"trace": 1}`):              "it holds no frames",
		save(t, "a", `{"frame": 0, "se`):          "the last line is cut off",
		save(t, "a", `{"entities": []}`):          "only its game can run",
	} {
		if _, err := Open(t.Context(), path, Options{}); err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
	if _, err := ReadScene(save(t, "a.json", `{"frame": 0}`)); err == nil || !strings.Contains(err.Error(), "it is a trace, and this needs a scene") {
		t.Errorf("a trace as a scene gives the error %v", err)
	}
}

func TestOpenBytesFindsDamage(t *testing.T) {
	recording, game := tapetest.Record(t, tapetest.Options{Seed: 3, Frames: 130, Crowd: 2, Flushes: 0.1})
	file, err := OpenBytes(t.Context(), "cut", recording[:len(recording)/2], Options{})
	check(t, err)
	frames, _ := file.Frames()
	check(t, game.Match(file.Recording, frames))
	if damage := file.Damage(); !damage.Any() || !damage.Unfinished {
		t.Errorf("the damage is %+v", damage)
	}
}

func TestOpenCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := OpenBytes(ctx, "long", []byte(strings.Repeat(`{"frame": 0}`+"\n", 50_000)), Options{Progress: func(_, _ int64) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got the error %v", err)
	}
}
