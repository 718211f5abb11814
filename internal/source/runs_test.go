package source

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/tape/tapetest"
	"github.com/hitstop-go/hitstop/internal/testkit/mutate"
)

func runsOf(f *File) (runs []string) {
	for _, r := range f.Runs {
		frames, _ := r.Frames()
		runs = append(runs, fmt.Sprintf("%d-%d@%v", frames.From, frames.To, r.Meta().TickRate))
	}
	return runs
}

const header = `{"tickRate": 30}` + "\n"

func TestSeveralRuns(t *testing.T) {
	recording, _ := tapetest.Record(t, tapetest.Options{Seed: 3, Frames: 70, Crowd: 2, Calm: true})
	rate := tapetest.Open(t, recording).Meta().TickRate
	for contents, want := range map[string]string{
		header + lines(0, 5) + header + lines(0, 2):                                     "0-5@30 0-2@30",
		header + lines(0, 5) + "You died\n" + lines(0, 2):                               "0-5@30 0-2@30",
		header + lines(0, 5) + `{"frame": 6, "se` + header + lines(7, 9):                "0-5@30 7-9@30",
		header + lines(0, 5) + `{"tickRate": 50}` + lines(6, 9):                         "0-5@30 6-9@50",
		header + lines(0, 5) + header + `{"frame": 6, "system": "(start)"}`:             "0-5@30 6-6@30",
		header + lines(0, 5) + header + lines(6, 9):                                     "0-9@30",
		header + lines(40, 45) + lines(0, 2):                                            "40-45@30 0-2@30",
		header + lines(0, 5) + `{"tickRate": 50}`:                                       "0-5@30",
		"{\n \"frame\": 0\n}\n{\n \"frame\": 1\n}\n{\n \"frame\":\n{\n \"frame\": 0\n}": "0-1@0 0-0@0",
		string(recording) + string(recording):                                           fmt.Sprintf("0-69@%v 0-69@%[1]v", rate),
	} {
		f, err := OpenBytes(t.Context(), "runs", []byte(contents), Options{})
		if err != nil {
			t.Errorf("%.200q: %v", contents, err)
			continue
		}
		if got := strings.Join(runsOf(f), " "); got != want || f.Number != len(f.Runs) || f.Damage().Any() {
			t.Errorf("%.200q holds %s, want %s", contents, got, want)
		}
		for _, name := range []string{"again.hsr", "again.jsonl.gz"} {
			var out bytes.Buffer
			for _, run := range f.EachRun() {
				check(t, Write(t.Context(), &out, name, run.Recording, tape.AllFrames, nil))
			}
			back, err := OpenBytes(t.Context(), name, out.Bytes(), Options{})
			check(t, err)
			if got := strings.Join(runsOf(back), " "); got != want || back.Kind != KindNamed(name) || isGzip(out.Bytes()) != (back.Kind == Trace) {
				t.Errorf("%.200q, as %s, holds %s", contents, name, got)
			}
		}
		check(t, f.Close())
	}
}

func TestPickingARun(t *testing.T) {
	contents := []byte(lines(0, 5) + lines(0, 2))
	f, err := OpenBytes(t.Context(), "runs", contents, Options{Run: 1})
	check(t, err)
	if got := fmt.Sprint(runsOf(f), f.Number, f.Count); got != "[0-5@0] 1 2" {
		t.Errorf("got %s", got)
	}
	if _, err := OpenBytes(t.Context(), "runs", contents, Options{Run: 3}); err == nil || err.Error() != "runs: there is no run 3: it holds 2 runs" {
		t.Errorf("got the error %v", err)
	}
}

func TestARecordingThatIsWrittenOver(t *testing.T) {
	first, game := tapetest.Record(t, tapetest.Options{Seed: 3, Frames: 200, Crowd: 2})
	second, _ := tapetest.Record(t, tapetest.Options{Seed: 4, Frames: 300, Crowd: 3})
	for _, replacement := range [][]byte{second, second[:100], nil} {
		path := save(t, "run.hsr", string(first))
		private, err := Open(t.Context(), path, Options{Private: true})
		check(t, err)
		direct, err := Open(t.Context(), path, Options{})
		check(t, err)
		check(t, os.WriteFile(path, replacement, 0o666))
		check(t, game.Match(private.Recording, tape.AllFrames))
		if err := direct.Cursor().SeekText("end"); !errors.Is(err, ErrRewritten) {
			t.Errorf("reading the new bytes gives the error %v", err)
		}
		check(t, errors.Join(private.Close(), direct.Close()))
	}
}

// A later version may add roles, field types and records. They are named once, and outlive any conversion.
func TestWhatIsNotKnownIsKept(t *testing.T) {
	kept := []string{`"aura":"Mage.aura"`, `"filter":"sideways"`, `"shape":{"tint":"rgba"}`, `{"kind":9,"from":1,"to":1,"payload":"aGk="}`}
	data := fmt.Appendf(nil, `{"trace":1,"roles":{%s,%s},"types":[{"name":"Mage",%s}],"records":[%s]}`+"\n", kept[0], kept[1], kept[2], kept[3])
	data = append(data, `{"frame":0,"set":{"1":{"Mage":{"tint":[1,2,3]}}}}{"frame":1}`...)
	kept = append(kept, `"tint":[1,2,3]`)
	for _, name := range []string{"a.hsr", "b.hsr", "c.jsonl", "d.jsonl"} {
		f, err := OpenBytes(t.Context(), "later", data, Options{})
		check(t, err)
		check(t, f.Verify())
		if said := strings.Join(append(f.Warnings, f.Unknown()...), "\n"); f.Damage().Any() ||
			!strings.Contains(said, `"aura"`) || !strings.Contains(said, `"sideways"`) || !strings.Contains(said, `"rgba"`) || !strings.Contains(said, "1 record of a kind") {
			t.Errorf("before %s: the damage is %+v, and it says\n%s", name, f.Damage(), said)
		}
		var out bytes.Buffer
		check(t, Write(t.Context(), &out, name, f.Recording, tape.AllFrames, nil))
		data = out.Bytes()
	}
	for _, part := range kept {
		if !bytes.Contains(data, []byte(part)) {
			t.Errorf("%s is lost from\n%s", part, data)
		}
	}
}

func FuzzOpen(f *testing.F) {
	text := "Engine 1.0\n" + header + lines(0, 2) + "I/Game: " + lines(0, 1)
	const withoutRoles = `{"frame":0,"set":{"1":{"Hero":{"pos":"(1, 2)","vx":"2","vy":null,"type":"wall","hitbox":{"x":0,"y":0,"w":2,"h":2}}}}}`
	mutate.Add(f, text, string(packed(f, text)), withoutRoles)
	f.Fuzz(func(t *testing.T, contents string) {
		file, err := OpenBytes(t.Context(), "fuzz", []byte(contents), Options{})
		if err != nil {
			if !strings.Contains(err.Error(), "fuzz") {
				t.Fatalf("the error %q does not name the file", err)
			}
			return
		}
		if _, err := roles.Canonical(roles.Guess(file.Recording)); err != nil {
			t.Fatalf("a guess cannot be used: %v", err)
		}
		var out bytes.Buffer
		if Write(t.Context(), &out, "out.jsonl", file.Recording, tape.AllFrames, nil) == nil {
			back, err := OpenBytes(t.Context(), "out.jsonl", out.Bytes(), Options{})
			check(t, err)
			check(t, back.Close())
		}
		check(t, file.Close())
	})
}
