package check_test

import (
	"fmt"
	"image"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/check"
	"github.com/hitstop-go/hitstop/replay"
)

// sunkCrate is a crate that falls a fifth of its height into the floor and stays there, with a post some way off.
func sunkCrate(t *testing.T) *replay.Recording {
	t.Helper()
	type thing struct {
		Box  image.Rectangle
		Wall bool
	}
	path := filepath.Join(t.TempDir(), "crate.hsr")
	r, err := replay.Create(path, replay.Options{Roles: replay.Roles{Position: "Thing.Box", Size: "Thing.Box", Solid: "Thing.Wall"}})
	if err != nil {
		t.Fatal(err)
	}
	crate := &thing{Box: image.Rect(0, -10, 10, 0)}
	replay.TrackMap(r, "Thing", &map[int]*thing{1: crate, 2: {image.Rect(-50, 0, 50, 20), true}, 3: {image.Rect(17, -30, 20, 0), true}})
	for frame := range 60 {
		if r.System("Fall"); frame == 0 {
			crate.Box = crate.Box.Add(image.Pt(0, 2))
		}
		if r.System("Collide"); frame == 0 {
			r.Contact(1, 2, 0, -2)
			r.Touch(3, 1, replay.Vec{X: 1})
		}
		r.System("Draw")
		r.EndFrame()
	}
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	recording, err := replay.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = recording.Close() })
	return recording
}

func scan(t *testing.T, options check.Options) check.Result {
	t.Helper()
	result, err := check.Scan(t.Context(), sunkCrate(t), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestScanTakesTolerancesAndListsWhatItSkipped(t *testing.T) {
	options := check.Options{Enable: []string{"penetration", "double-hit"}}
	result := scan(t, options)
	if len(result.Findings) != 1 || result.Findings[0].Check != "penetration" || result.Findings[0].Until != 60 {
		t.Errorf("found %+v", result.Findings)
	}
	if len(result.Skipped) != 1 || result.Skipped[0].Check != "double-hit" || !strings.HasPrefix(result.Skipped[0].Reason, "the recording has no ") {
		t.Errorf("skipped %+v", result.Skipped)
	}
	options.Tolerances.Penetration = 0.25
	if found := scan(t, options).Findings; len(found) > 0 {
		t.Errorf("a wider tolerance finds %+v", found)
	}
}

func TestACheckSeesBodiesAndContacts(t *testing.T) {
	var seen []string
	look := func(now *check.World, report check.Report) {
		contacts := now.Contacts()
		if len(contacts) == 0 {
			return
		}
		crate, _ := now.Body(1)
		seen = append(seen, now.Moment().System(), fmt.Sprint(contacts), fmt.Sprint(crate.Position, crate.Min, crate.Max, crate.Solid),
			fmt.Sprint(len(slices.Collect(now.Bodies())), len(now.Near(1, -3)), len(now.Near(1, 6))), fmt.Sprint(now.Near(1, math.Inf(1))))
		report(now.Name(1)+" has landed.", 1)
	}
	mine := check.Check{Name: "landed", Watch: func() func(*check.World, check.Report) { return look }}
	found := scan(t, check.Options{Enable: []string{"landed"}, Custom: []check.Check{mine}}).Findings
	want := []string{"Collide", "[{1 2 {0 -1} {0 -2}} {3 1 {1 0} {0 0}}]", "{5 -3} {0 -8} {10 2} false", "3 0 1", "[{2 -2 {0 -1}} {3 7 {-1 0}}]"}
	if got := strings.ReplaceAll(strings.Join(seen, "\n"), "-0", "0"); got != strings.Join(want, "\n") {
		t.Errorf("it saw\n%s", got)
	}
	if len(found) != 1 || !strings.HasSuffix(found[0].Message, "1 has landed.") {
		t.Errorf("found %+v", found)
	}
}
