package lab

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/systems"
)

var bundled = live.New(systems.Game())

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func record(t *testing.T, g target.Game, scene []byte, edits ...target.Edit) *tape.Recording {
	t.Helper()
	r, err := RecordScene(t.Context(), g, "scene", scene, edits...)
	ok(t, err)
	t.Cleanup(func() { ok(t, r.Close()) })
	return r
}

// written opens what fill writes.
func written(t *testing.T, fill func(*bytes.Buffer) error) *tape.Recording {
	t.Helper()
	var file bytes.Buffer
	ok(t, fill(&file))
	f, err := source.OpenBytes(t.Context(), "written.hsr", file.Bytes(), source.Options{})
	ok(t, err)
	t.Cleanup(func() { ok(t, f.Close()) })
	return f.Recording
}

func mustRepeat(t *testing.T, r *tape.Recording) {
	t.Helper()
	again := written(t, func(file *bytes.Buffer) error { return Rerun(t.Context(), bundled, r, nil, file, nil) })
	d, err := query.Diff(t.Context(), r, again, query.DiffOptions{}, nil)
	if ok(t, err); !d.Equal {
		t.Errorf("rerun: %s", d.Explanation)
	}
	verdict, err := Verify(t.Context(), bundled, r, nil)
	if ok(t, err); !verdict.Equal {
		t.Errorf("verify from %d: %s", verdict.RestoredAt, verdict.Explanation)
	}
}

func TestWholeAndTrimmedFilesRepeat(t *testing.T) {
	whole := record(t, bundled, systems.Arena())
	for _, frames := range []tape.Range{tape.AllFrames, {From: 1, To: 40}, {From: 38, To: 260}, {From: 249, To: 249}} {
		t.Run(frames.String(), func(t *testing.T) {
			mustRepeat(t, written(t, func(file *bytes.Buffer) error { return tape.Copy(t.Context(), file, whole, frames, nil) }))
		})
	}
}

func TestEditsRepeatAtEveryPlaceInAFrame(t *testing.T) {
	parse := func(text string) value.Value {
		v, err := value.Parse(text)
		ok(t, err)
		return v
	}
	// One edit every 31 steps lands after a different system each time.
	edits := []target.Edit{
		target.Set{Entity: 2, Path: "Transform.position", Value: parse(`[150, 204]`)},
		target.Set{Entity: 3, Path: "Knockback", Value: parse(`{"velocity": [-90, 0]}`)},
		target.Remove{Entity: 4, Component: "EnemyAI"},
		target.Spawn{Components: parse(`{"Transform": {"position": [140, 190]}, "Collider": {"radius": 9}, "Enemy": {}, "Velocity": {}}`)},
		target.Delete{Entity: 5},
		target.SwitchRule{Name: "sweep", On: true},
		target.SwitchSystem{Name: "EnemyAI"},
		target.Set{Entity: value.World, Path: "Bounds.max", Value: parse(`[500, 300]`)},
		target.SwitchSystem{Name: "EnemyAI", On: true},
	}
	for shift := range 18 {
		t.Run(fmt.Sprint(shift), func(t *testing.T) {
			mustRepeat(t, written(t, func(file *bytes.Buffer) error {
				w, script, err := bundled.Load("arena", systems.Arena())
				ok(t, err)
				ok(t, w.Record(tape.ToFile(file), 0, ""))
				for step := 0; w.Frame() < 40 || !w.BetweenFrames(); step++ {
					if n := step - shift; n >= 0 && n%31 == 0 && n/31 < len(edits) {
						ok(t, w.Edit(edits[n/31]))
					}
					ok(t, w.Step(script.Input(w.Frame()+1)))
				}
				return w.Close()
			}))
		})
	}
}

// The commands' tests plant the same faults, and others, across two processes.
func TestVerifyNamesASystemWithStateOutsideTheWorld(t *testing.T) {
	shared := 0
	for name, counter := range map[string]func() *int{
		"shared by worlds": func() *int { return &shared },
		"in a closure":     func() *int { return new(int) },
	} {
		g := live.New(ecs.Game{Setup: func(w *ecs.World) {
			systems.Setup(w)
			n, camera := counter(), ecs.ResourceOf[systems.Camera](w)
			w.AddSystem(ecs.System{Name: "Shake", Priority: 70, Run: func(*ecs.World) { *n++; camera.Position.X += float32(*n) }})
		}})
		verdict, err := Verify(t.Context(), g, record(t, g, systems.Arena()), nil)
		if ok(t, err); verdict.Equal || verdict.System != "Shake" || verdict.Advice == "" {
			t.Errorf("%s: %+v", name, verdict)
		}
	}
}

// wallBug is a scene with 200 bystanders, in which an imp has or gets a knockback towards a thin wall.
func wallBug(knockback string) []byte {
	return []byte(`{"frames": 200, "inputs": [{"from": 1, "to": 120, "move": [1, 0]}], "entities": [
		{"Transform": {"position": [-100, 0]}, "Collider": {"size": [20, 20]}, "Velocity": {}, "Player": {}, "Input": {}},
		{"Transform": {"position": [50, 0]}, "Collider": {"size": [20, 20]}, "Velocity": {}, "Enemy": {}, "Mass": {"value": 1}` + knockback + `},
		{"Transform": {"position": [97, 0]}, "Collider": {"size": [8, 100]}, "Solid": {}}],
		"crowds": [{"count": 200, "area": {"min": [-600, 150], "max": [600, 700]},
			"Collider": {"radius": 6}, "Velocity": {}, "Enemy": {}, "EnemyAI": {"detectRadius": 1, "loseRadius": 2}}]}`)
}

func ejections(t *testing.T, r *tape.Recording) []checks.Finding {
	t.Helper()
	report, err := checks.Run(t.Context(), r, checks.Options{Enable: []string{"wall-ejection"}}, nil)
	ok(t, err)
	return report.Findings
}

func TestShrinkDropsTheBystanders(t *testing.T) {
	for _, test := range []struct {
		name, knockback string
		entities        int
	}{
		{"hit by the player", "", 3},
		{"knocked back from the start", `, "Knockback": {"velocity": [1500, 0], "remainingTime": 0.1}`, 2},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := record(t, bundled, wallBug(test.knockback))
			findings := ejections(t, r)
			if len(findings) == 0 {
				t.Fatal("the scene has no bug")
			}
			trials := 0
			shrunk, err := ShrinkScene(t.Context(), bundled, r, findings[0], ShrinkOptions{}, func(_, _ int64) { trials++ })
			ok(t, err)
			if shrunk.Entities != test.entities || shrunk.EntitiesBefore != 203 || shrunk.Frames > 10 || trials == 0 || trials > 60 {
				t.Errorf("%d of %d entities and %d frames are left after %d trials", shrunk.Entities, shrunk.EntitiesBefore, shrunk.Frames, trials)
			}
			if len(ejections(t, record(t, bundled, shrunk.Data))) != 1 {
				t.Errorf("the bug is gone from\n%s", shrunk.Data)
			}
			if len(ejections(t, record(t, bundled, shrunk.Data, target.SwitchRule{Name: "sweep", On: true}))) != 0 {
				t.Errorf("the cure does not work on\n%s", shrunk.Data)
			}
		})
	}
}

func TestShrinkCanBeCancelled(t *testing.T) {
	r := record(t, bundled, systems.Arena())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := ShrinkScene(ctx, bundled, r, ejections(t, r)[0], ShrinkOptions{}, func(_, _ int64) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWriteTestJoinsThePackageAndReplacesNothing(t *testing.T) {
	dir := t.TempDir()
	ok(t, os.WriteFile(filepath.Join(dir, "game.go"), []byte("package dungeon\n"), 0o666))
	shrunk := Shrunk{Data: []byte("{}"), Finding: checks.Finding{Check: "through-windows", Message: "It broke."}}
	for _, name := range []string{"TestThroughWindows(", "TestThroughWindows2("} {
		files, err := WriteTest(dir, shrunk, TestSetup{})
		ok(t, err)
		test, err := os.ReadFile(files.Test)
		ok(t, err)
		if !bytes.HasPrefix(test, []byte("package dungeon\n")) || !bytes.Contains(test, []byte(name)) || strings.HasSuffix(files.Test, "_windows_test.go") {
			t.Errorf("%s is\n%s", files.Test, test)
		}
	}
}
