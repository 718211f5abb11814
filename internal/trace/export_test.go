package trace

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/tape/tapetest"
	"github.com/hitstop-go/hitstop/internal/testkit/mutate"
	"github.com/hitstop-go/hitstop/internal/value"
)

func export(t testing.TB, r *tape.Recording, frames tape.Range) string {
	t.Helper()
	var out strings.Builder
	check(t, Export(t.Context(), &out, r, frames, nil))
	for line := range strings.Lines(out.String()) {
		if !json.Valid([]byte(line)) || strings.ContainsAny(line, "\x1b\r") {
			t.Fatalf("the line %q is not strict JSON that is safe to print", line)
		}
	}
	return out.String()
}

// The model compares field types and bits, those of NaNs too.
func TestRoundTripLosesNothing(t *testing.T) {
	for seed, crowd := range []int{0, 1, 2, 3, 5, 8, 60} {
		file, game := tapetest.Record(t, tapetest.Options{Seed: uint64(seed), Frames: 200, Crowd: crowd})
		r := tapetest.Open(t, file)
		text := export(t, r, tape.AllFrames)
		back := mustImport(t, text)
		steps, err := tapetest.Walk(back)
		check(t, err)
		check(t, game.Match(back, tape.AllFrames))
		if !slices.Equal(steps, game.Steps) || !slices.Equal(back.Meta().Systems, r.Meta().Systems) {
			t.Fatalf("seed %d: %d steps came back, of %d, with the systems %v", seed, len(steps), len(game.Steps), back.Meta().Systems)
		}
		frames := tape.Range{From: game.Frames().From + 61, To: game.Frames().From + 150}
		trimmed := mustImport(t, export(t, r, frames))
		if got, _ := trimmed.Frames(); got != frames {
			t.Fatalf("seed %d: the trimmed trace has %v, want %v", seed, got, frames)
		}
		check(t, game.Match(trimmed, frames))
	}
}

func TestExportSalvages(t *testing.T) {
	file, game := tapetest.Record(t, tapetest.Options{Seed: 3, Frames: 250, Crowd: 4, Flushes: 0.05})
	for _, at := range []int{len(file) / 3, len(file) / 2, len(file) * 2 / 3} {
		damaged := slices.Clone(file)
		clear(damaged[at : at+1500])
		r := tapetest.Open(t, damaged)
		back := mustImport(t, export(t, r, tape.AllFrames))
		if len(r.Missing()) == 0 || !slices.Equal(back.Missing(), r.Missing()) {
			t.Fatalf("the damage took %v, and the trace names %v", r.Missing(), back.Missing())
		}
		check(t, game.Match(back, tape.AllFrames))
	}
}

func TestExactIsWrittenOnlyWhereNeeded(t *testing.T) {
	spool := tape.NewSpool()
	p := tape.NewPipeline(tape.ToFile(spool), tape.Meta{})
	number, err := p.Layout("X", false, value.StoreF32.Shape())
	check(t, err)
	pointer, err := p.Layout("Target", false, value.StoreAny.Shape())
	check(t, err)
	for frame, bits := range []uint32{0x7FC00000, 0xFFC00001} {
		p.Column(number).Set(p.Entity(1), value.Row{Words: []uint32{bits}})
		p.Commit(int64(frame), "S", 0)
	}
	p.Column(pointer).Set(tape.WorldSlot, value.Row{Blobs: []string{string(value.OfNull().AppendBlob(nil))}})
	p.Commit(2, "S", 0)
	check(t, p.Close())
	_, got, _ := strings.Cut(export(t, spool.Recording(), tape.AllFrames), "\n")
	want := `{"frame":0,"system":"S","set":{"1":{"X":"NaN"}}}
{"frame":1,"system":"S","set":{"1":{"X":"NaN"}},"exact":[{"type":0,"entity":"1","nan":["ffc00001"]}]}
{"frame":2,"system":"S","resources":{"Target":null},"exact":[{"type":1}]}
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestHostileTextSurvives(t *testing.T) {
	for _, hostile := range []string{"100%s%n", "a##b", `"quoted" \`, "two\nlines\r", "\x1b[2J\u009b", "敵 🗡 שלום\u202e", "\xff\xc3", "\x00", "</script>"} {
		quoted := string(value.OfString(hostile).AppendJSON(nil))
		r := mustImport(t, strings.ReplaceAll(`{"frame":0,"system":@,"set":{@:{@:{@:@}}},"events":[{"id":@,"type":@,"entity":@}]}`, "@", quoted))
		back := mustImport(t, export(t, r, tape.AllFrames))
		c := back.Cursor()
		c.Next()
		label, _ := c.Get(value.ParseID(hostile), hostile).Member(hostile).Text()
		if label != hostile || c.Step().System != hostile || c.Events().At(0).Layout.Name != hostile || !slices.Equal(back.Meta().SystemNames(), []string{hostile}) {
			t.Errorf("%q came back as the label %q and the systems %q", hostile, label, back.Meta().SystemNames())
		}
		if len(back.Layouts()) != 2 {
			t.Errorf("%q gives %d layouts", hostile, len(back.Layouts()))
		}
	}
}

func TestLongStepSpansLines(t *testing.T) {
	var text strings.Builder
	for id := range 50 {
		fmt.Fprintf(&text, `{"frame":0,"set":{"%d":{"Text":"%s"}}}`+"\n", id, strings.Repeat("x", lineBytes/20))
	}
	r := mustImport(t, text.String())
	exported := export(t, r, tape.AllFrames)
	if lines := strings.Count(exported, `"continues":true`); lines != 2 || story(t, mustImport(t, exported)) != story(t, r) {
		t.Errorf("the step goes on in %d more lines, or comes back changed", lines)
	}
}

// Whatever is read must come back the same through a trace of its own.
func FuzzTrace(f *testing.F) {
	for _, name := range []string{"an array", "indented, in logcat", "Python's print", "a structured log"} {
		mutate.Add(f, printings[name](clean))
	}
	mutate.Add(f, clean, oddNumbers, `{"trace":1,"types":[{"name":"A","shape":["f32","any"]}],"lost":[{"from":2,"to":2}]}
{"frame":1,"ns":5,"set":{"x":{"A":["NaN",{"k":[]}]}},"resources":{"R":-inf},"exact":[{"type":0,"entity":"x","nan":["ffc00000"]}]}
{"frame":3,"system":"(resync)","destroy":["x"],"events":[{"type":"Damaged","id":0,"cause":0,"source":-1}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		r, _, err := tryImport(text, 64)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "t.jsonl") {
				t.Fatalf("the error %q does not name the file", err)
			}
			return
		}
		if _, ok := r.Frames(); !ok || len(r.Missing()) > 0 {
			return
		}
		again := func(text string) string {
			r, _, err := tryImport(text, 1<<16)
			check(t, err)
			return export(t, r, tape.AllFrames)
		}
		once := again(export(t, r, tape.AllFrames))
		if twice := again(once); once != twice {
			t.Fatalf("the trace\n%s\ncomes back as\n%s", once, twice)
		}
	})
}

func TestEachLineKeepsItsSource(t *testing.T) {
	first := export(t, mustImport(t, `{"frame":1,"system":"S","source":"a.gd:1","set":{"1":{"N":1},"imp":{"N":2}}}
{"frame":1,"system":"S","source":"b.gd:2","set":{"3":{"N":1}}}`), tape.AllFrames)
	want := `"events":[{"id":"~1","type":"Source","source":"a.gd:1","entities":["1","imp"]},{"id":"~2","type":"Source","source":"b.gd:2","entities":["3"]}]}`
	if second := export(t, mustImport(t, first), tape.AllFrames); !strings.Contains(first, want) || second != first {
		t.Errorf("got\n%s\nand then\n%s", first, second)
	}
}
