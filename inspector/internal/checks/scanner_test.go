package checks

import (
	"bytes"
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/trace"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/testdata/gallery"
)

// twoFaults has a penetration that starts before a stale entity is named, but is recognised after.
func twoFaults() []byte {
	return thinWall(mover(3, 0, 90)).then(1, "Move", set(to(1, 25, 0)), destroy(3)).then(2, "Poison", events(damaged(3, 1))).idle(3, 4).bytes()
}

func scanner(t *testing.T, rec *tape.Recording) *Scanner {
	t.Helper()
	s, err := NewScanner(rec, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func scan(t *testing.T, s *Scanner) {
	t.Helper()
	if err := s.Scan(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
}

func TestOptions(t *testing.T) {
	const sunk, stale = "penetration 1:Move 1", "stale-entity 2:Poison 3"
	rec := open(t, twoFaults())
	for _, test := range []struct {
		options Options
		want    string
	}{
		{Options{}, sunk + "; " + stale},
		{Options{Enable: []string{"PENETRATION"}}, sunk},
		{Options{Disable: []string{"Penetration"}}, stale},
		{Options{Penetration: 0.3}, stale},
	} {
		if got := summary(run(t, rec, test.options).Findings); got != test.want {
			t.Errorf("%+v: found %q, want %q", test.options, got, test.want)
		}
	}
}

func TestTolerancesAdjust(t *testing.T) {
	shaking := begin(mover(1, 0, 0)).each(1, 9, func(s *story, f int) { s.then(f, "Move", set(to(1, float64(f%2), 0))) })
	for _, test := range []struct {
		story   *story
		lenient Options
	}{
		{overlapping().then(1, "Collide", events(collision(1, 2, -5, 0))), Options{Slop: 0.2}},
		{begin(mover(1, 0, 51), wall(2, 30, 0, 4, 100)).then(1, "Move", set(to(1, 60, 51))), Options{Graze: 0.5}},
		{shaking, Options{Jitter: 0.2}},
	} {
		rec := open(t, test.story.bytes())
		if usual, lenient := run(t, rec, Options{}).Findings, run(t, rec, test.lenient).Findings; len(usual) != 1 || len(lenient) != 0 {
			t.Errorf("found %q by default, and %q with %+v", summary(usual), summary(lenient), test.lenient)
		}
	}
}

func TestBadOptions(t *testing.T) {
	for want, options := range map[string]Options{
		`did you mean "tunnelling"`: {Disable: []string{"tunneling"}},
		"slop tolerance":            {Slop: -1},
		"graze tolerance":           {Graze: math.NaN()},
		"has no name":               {Custom: []Custom{{}}},
		"no function":               {Custom: []Custom{{Info: Info{Name: "mine"}}}},
		"already a check":           {Custom: []Custom{custom("Jitter", nil)}},
	} {
		if _, err := NewScanner(open(t, twoFaults()), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestSkippedSaysWhatIsLacking(t *testing.T) {
	skipped := run(t, open(t, overlapping().then(1, "Collide", events(`{"type": "Collision", "a": 1, "b": 2}`)).bytes()), Options{}).Skipped
	lacks := map[string]string{}
	for _, s := range skipped {
		lacks[s.Check] = s.Lacks
	}
	for check, want := range map[string]string{"tunnelling": "solids", "bad-mtv": "mtv field", "knockback-reset": "Knockback.remainingTime", "jitter": "", "missed-contact": ""} {
		if got := lacks[check]; !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s lacks %q, want %q", check, got, want)
		}
	}
}

func TestGrowingRecordingGivesTheSameFindings(t *testing.T) {
	for _, item := range gallery.All() {
		if !strings.HasSuffix(item.File, ".jsonl") {
			continue
		}
		spool := tape.NewSpool()
		importer, s := trace.NewImporter(item.File, tape.ToFile(spool)), scanner(t, spool.Recording())
		scan(t, s)
		for line := range bytes.Lines(item.Data) {
			if _, err := importer.Write(line); err != nil {
				t.Fatal(err)
			}
			// A frame that was shown unfinished is judged only when the next begins.
			if bytes.Contains(line, []byte(`"system"`)) && !bytes.HasSuffix(item.Data, line) {
				if err := importer.Sync(); err != nil {
					t.Fatal(err)
				}
				scan(t, s)
			}
		}
		if err := importer.Close(); err != nil {
			t.Fatal(err)
		}
		scan(t, s)
		if got, want := s.Report(), run(t, open(t, item.Data), Options{}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: found %+v while it grew,\nand %+v at once", item.File, got, want)
		}
		if err := spool.Close(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestReadingAheadStopsAtItsFrameAndChangesNoFinding(t *testing.T) {
	rec := open(t, twoFaults())
	s := scanner(t, rec)
	for frame, want := range []int{0, 0, 1, 2} {
		if err := s.ReadTo(t.Context(), int64(frame)); err != nil || len(s.Report().Findings) != want {
			t.Fatalf("to frame %d: got %v and %q", frame, err, summary(s.Report().Findings))
		}
	}
	scan(t, s)
	if got, want := s.Report(), run(t, rec, Options{}); !reflect.DeepEqual(got, want) {
		t.Errorf("found %+v in parts,\nand %+v at once", got, want)
	}
}

func TestAnOverlapMissedBeforeTheFirstReportIsFoundAsTheRecordingGrows(t *testing.T) {
	game := overlapping().each(1, 5, func(s *story, f int) { s.then(f, "Collide") }).
		each(6, 8, func(s *story, f int) { s.then(f, "Collide", events(collision(1, 2, -4, 0))) })
	spool := tape.NewSpool()
	importer, s := trace.NewImporter("game", tape.ToFile(spool)), scanner(t, spool.Recording())
	for line := range bytes.Lines(game.bytes()) {
		_, err := importer.Write(line)
		frames, _ := spool.Recording().Frames()
		if err := errors.Join(err, importer.Sync(), s.ReadTo(t.Context(), frames.To)); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(importer.Close(), s.Scan(t.Context(), nil), spool.Close()); err != nil {
		t.Fatal(err)
	}
	if got := summary(s.Report().Findings); got != "missed-contact 1:Collide 1" {
		t.Errorf("found %q", got)
	}
}

func TestScanResumesAfterCancel(t *testing.T) {
	s := scanner(t, open(t, twoFaults()))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := s.Scan(ctx, func(int64, int64) { cancel() }); !errors.Is(err, context.Canceled) || len(s.Report().Findings) != 0 {
		t.Fatalf("got %v and %q", err, summary(s.Report().Findings))
	}
	if scan(t, s); len(s.Report().Findings) != 2 {
		t.Errorf("found %q", summary(s.Report().Findings))
	}
}

func TestScanStartsOverWithNewRoles(t *testing.T) {
	rec := open(t, begin(mover(1, 0, 0), with(2, at(30, 0), box(4, 100), `"Rock": {}`)).then(1, "Move", set(to(1, 60, 0))).bytes())
	s := scanner(t, rec)
	scan(t, s)
	before := summary(s.Report().Findings)
	rec.SetRoles(map[string]string{"solid": "Rock"})
	if scan(t, s); before != "" || summary(s.Report().Findings) != "tunnelling 1:Move 1" {
		t.Errorf("found %q and then %q", before, summary(s.Report().Findings))
	}
}

type reportFunc = func(string, ...value.ID)

func custom(name string, look func(*tape.Cursor, reportFunc)) Custom {
	return Custom{Info: Info{Name: name, Cure: "Fix it."}, New: func() func(*world.World, reportFunc) {
		return func(w *world.World, report reportFunc) { look(w.Cursor, report) }
	}}
}

func TestCustomCheckFoldsEpisodes(t *testing.T) {
	mine := custom("mine", func(c *tape.Cursor, report reportFunc) {
		if c.Frame() != 3 {
			report("bad\x1b", 1, 2)
			report("the same", 2, 1)
		}
	})
	found := run(t, open(t, twoFaults()), Options{Enable: []string{"MINE"}, Custom: []Custom{mine}}).Findings
	if got := summary(found); got != "mine 1:Move 1; mine 4:Idle 1" {
		t.Fatalf("found %q", got)
	}
	if f := found[0]; strings.Contains(f.Message, "\x1b") || f.Cure != "Fix it." || len(f.Evidence.Outlines) != 2 {
		t.Errorf("got %+v", f)
	}
}

func TestMisbehavingCustomCheckIsAnError(t *testing.T) {
	for want, look := range map[string]func(*tape.Cursor, reportFunc){
		"oops":             func(*tape.Cursor, reportFunc) { panic("oops") },
		"moved the cursor": func(c *tape.Cursor, _ reportFunc) { c.Next() },
	} {
		_, err := Run(t.Context(), open(t, twoFaults()), Options{Custom: []Custom{custom("mine", look)}}, nil)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), `"mine"`) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestFloodIsCountedAndHidesNoOtherCheck(t *testing.T) {
	flood := custom("flood", func(_ *tape.Cursor, report reportFunc) {
		for id := range value.ID(MaxFindings + 5) {
			report("bad", id)
		}
	})
	report := run(t, open(t, twoFaults()), Options{Custom: []Custom{flood}})
	if got := checksIn(report.Findings); len(report.Findings) != MaxFindings+2 || report.Omitted != 5 || len(got) != 3 {
		t.Errorf("kept %d of %v and omitted %d", len(report.Findings), got, report.Omitted)
	}
}

func TestEvidence(t *testing.T) {
	through := run(t, open(t, thinWall().then(1, "Move", set(to(1, 60, 0))).bytes()), Options{}).Findings[0].Evidence
	if path := []vec{{}, {X: 60}}; !slices.Equal(through.Path, path) || through.Outlines[0].Position != path[0] || through.Outlines[1].Position != path[1] {
		t.Errorf("tunnelling: %+v", through)
	}
	arrows := run(t, open(t, overlapping().then(1, "Collide", events(collision(1, 2, 4, 0))).bytes()), Options{}).Findings[0].Evidence.Arrows
	if want := []Arrow{{By: vec{X: 4}, Label: "reported MTV", Wrong: true}, {By: vec{X: -4}, Label: "right MTV"}}; !slices.Equal(arrows, want) {
		t.Errorf("bad-mtv: %+v", arrows)
	}
}
