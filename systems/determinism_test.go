package systems

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/ecs/scene"
	"github.com/hitstop-go/hitstop/internal/testkit/workload"
)

// brawl has turned boxes, circles, friction, wandering, bullets, deaths and turned walls.
const brawl = `{
  "tickRate": 50, "seed": 7, "bounds": {"min": [-150, -150], "max": [150, 150]},
  "prefabs": {"enemy": {"Velocity": {}, "Enemy": {"points": 1}, "EnemyAI": {"detectRadius": 80}, "Health": {"hp": 10}}},
  "entities": [{"Transform": {}, "Collider": {"radius": 9}, "Velocity": {}, "Player": {}, "Input": {}, "Mass": {"value": 33}}],
  "crowds": [
    {"prefab": "enemy", "count": 25, "area": {"min": [-140, -140], "max": [140, 140]}, "Collider": {"size": [13, 7]}, "Transform": {"rotation": 0.7}},
    {"prefab": "enemy", "count": 25, "area": {"min": [-140, -140], "max": [140, 140]}, "Collider": {"radius": 4.3}, "Mass": {"value": 1.7}},
    {"count": 9, "area": {"min": [-140, -140], "max": [140, 0]}, "Collider": {"size": [5, 6]}, "Velocity": {}, "Physics": {"gravity": [3, 98], "friction": 0.3}},
    {"count": 6, "area": {"min": [-140, -140], "max": [140, 140]}, "Collider": {"size": [61, 3]}, "Transform": {"rotation": -2.2}, "Solid": {}},
    {"count": 9, "area": {"min": [-140, -140], "max": [140, 140]}, "Input": {}}
  ],
  "inputs": [{"from": 1, "to": 999, "move": [0.9, 0.7], "fire": true}, {"from": 90, "to": 200, "move": [-0.3, -0.8]}]
}`

// loadBrawl starts the ids near the end of a generation, so that slots are soon reused.
func loadBrawl(t *testing.T, rules bool) stage {
	s := load(t, []byte(strings.Replace(brawl, `"seed"`, `"lastEntity": 1090, "seed"`, 1)))
	for _, rule := range s.World.Rules() {
		must(t, s.World.SetRule(rule.Name(), rules))
	}
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A deliberate change to the rules or the components changes these hashes.
func TestStateHash(t *testing.T) {
	want(t, "by default", loadBrawl(t, false).run(300).fingerprint(), 7734781494070624725)
	want(t, "with the rules on", loadBrawl(t, true).run(300).fingerprint(), 2764771226236016005)
}

// The compiler fuses multiplications and additions on both of these targets.
func TestSameBitsOnOtherProcessors(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs Linux on amd64; TestStateHash covers this machine")
	}
	t.Run("amd64v3", func(t *testing.T) {
		output, err := exec.Command(buildTests(t, "GOAMD64=v3"), "-test.run=^TestStateHash$", "-test.v").CombinedOutput()
		if strings.Contains(string(output), "microarchitecture support") {
			skipUnlessCI(t, "this processor cannot run GOAMD64=v3")
		}
		wantPass(t, output, err)
	})
	t.Run("arm64", func(t *testing.T) {
		qemu, err := exec.LookPath("qemu-aarch64")
		if err != nil {
			skipUnlessCI(t, "qemu-aarch64 is missing: apt-get install qemu-user")
		}
		output, err := exec.Command(qemu, buildTests(t, "GOARCH=arm64"), "-test.run=^TestStateHash$", "-test.v").CombinedOutput()
		wantPass(t, output, err)
	})
}

func buildTests(t *testing.T, target string) string {
	binary := filepath.Join(t.TempDir(), "systems.test")
	build := exec.Command("go", "test", "-c", "-vet=off", "-o", binary, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", target)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building with %s: %v\n%s", target, err, output)
	}
	return binary
}

func wantPass(t *testing.T, output []byte, err error) {
	if err != nil || !strings.Contains(string(output), "--- PASS: TestStateHash") {
		t.Errorf("%v\n%s", err, output)
	}
}

func skipUnlessCI(t *testing.T, reason string) {
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// restore copies one world into a fresh one through the tool interface alone.
func restore(t *testing.T, to, from *ecs.World) {
	for _, e := range to.Slots() {
		to.Destroy(e)
	}
	for slot, e := range from.Slots() {
		if e == 0 {
			continue
		}
		must(t, to.Place(e))
		for c, column := range from.Columns() {
			if column.Has(e) {
				to.Columns()[c].Set(e, column.Values().Index(slot))
			}
		}
	}
	for i, resource := range from.Resources() {
		to.Resources()[i].Value().Set(resource.Value())
	}
	for _, ref := range from.EventOrder() {
		q := from.Queues()[ref.Queue]
		to.Queues()[ref.Queue].Push(q.IDs()[ref.Index], q.Causes()[ref.Index], q.Values().Index(int(ref.Index)))
	}
	must(t, to.SetCounters(from.Counters()))
}

func TestRestoringAtAnyBoundaryChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, rules := range []bool{false, true} {
		for steps := range len(loadBrawl(t, rules).World.Systems()) {
			original, restored := loadBrawl(t, rules).run(1+random.IntN(60)), loadBrawl(t, rules)
			for range steps {
				original.World.Step()
			}
			restore(t, restored.World, original.World)
			want(t, "state", restored.run(30).fingerprint(), original.run(30).fingerprint())
		}
	}
}

func TestAnExportedSceneRunsOnTheSame(t *testing.T) {
	original := loadBrawl(t, true).run(70)
	var script scene.Script
	for frame := range int64(80) {
		script.Inputs = append(script.Inputs, original.Input(71+frame))
	}
	exported, err := scene.Format(original.World, script)
	must(t, err)
	want(t, "state", load(t, exported).run(80).fingerprint(), original.run(80).fingerprint())
}

func TestAnySystemMayBeOffAndFeedbackChangesNothing(t *testing.T) {
	normal := loadBrawl(t, true).run(100)
	for _, system := range normal.World.Systems() {
		s := loadBrawl(t, true)
		must(t, s.World.SetSystemEnabled(system.Name, false))
		s.run(100)
		if system.Phase == ecs.PhaseFeedback || system.Phase == ecs.PhaseRender {
			for e := ecs.Entity(1); e <= 60; e++ {
				want(t, "without "+system.Name, get[Transform](s, e), get[Transform](normal, e))
			}
		}
	}
}

func TestNoEventNamesAnEntityThatWasAlreadyGone(t *testing.T) {
	s := loadBrawl(t, true)
	for range 200 {
		before, newest := map[ecs.Entity]bool{}, s.World.Counters().LastEntity
		for _, e := range s.World.Slots() {
			before[e] = true
		}
		s.RunFrame()
		for _, ref := range s.World.EventOrder() {
			event := s.World.Queues()[ref.Queue].Values().Index(int(ref.Index))
			for _, field := range event.Fields() {
				if e, ok := field.Interface().(ecs.Entity); ok && e <= newest && !before[e] {
					t.Fatalf("frame %d: %#v", s.World.Frame(), event)
				}
			}
		}
	}
}

func TestFramesDoNotAllocatePerEntity(t *testing.T) {
	for _, sweep := range []bool{false, true} {
		s := load(t, workload.Crowd(2000))
		must(t, s.World.SetRule("sweep", sweep))
		if allocs := testing.AllocsPerRun(30, s.run(60).RunFrame); allocs > 2 {
			t.Errorf("%v allocations a frame, with sweep %v", allocs, sweep)
		}
	}
}
